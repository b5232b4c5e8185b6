package inductive

// search goes backwards within a set by constrained saturation (Zhao and Ciardo, "Symbolic CTL Model Checking of
// Asynchronous Systems Using Constrained Saturation", 2009). A condition is saturated at a level, within a bound, if
// it has each world of the bound from which a step that starts at that level or below leads into it.
//
// Here the preimages of a round are joined before they are saturated. One by one they can be far less regular.
type search struct {
	*Invariant
	into                 [][][]edge // by level and value, the edges to it of the steps that start there
	saturated, preimages map[[3]ref]ref
}

// reaching returns the worlds of the set from which a path leads to a condition.
func (inv *Invariant) reaching(goal ref) ref {
	s := search{Invariant: inv, saturated: map[[3]ref]ref{}, preimages: map[[3]ref]ref{}}
	for level, relation := range inv.relations {
		into, moves := make([][]edge, len(inv.states[level])), inv.fan(relation, int32(level))
		for _, e := range moves.edges {
			if e.to != outside {
				into[e.to] = append(into[e.to], edge{from: e.from, to: e.to, child: moves.child(e)})
			}
		}
		s.into = append(s.into, into)
	}
	return s.saturate(0, inv.set, inv.and(inv.set, goal))
}

// saturate needs a target that is within the bound.
func (s *search) saturate(level int32, bound, target ref) ref {
	if target == never || target == bound {
		return target
	}
	key := [3]ref{ref(level), bound, target}
	if r, ok := s.saturated[key]; ok {
		return r
	}
	bounds, targets := s.fan(bound, level), s.fan(target, level)
	children := make([]ref, len(bounds.edges)) // saturated below
	grown := make([]ref, len(bounds.edges))    // the same, with what this round has added
	var changed []int
	for _, e := range targets.edges {
		i := bounds.seek(e.from)
		if i < len(grown) {
			grown[i], changed = targets.child(e), append(changed, i)
		}
	}
	for len(changed) > 0 && s.meter.Spend(len(changed)) {
		for _, i := range changed {
			grown[i] = s.saturate(level+1, bounds.child(bounds.edges[i]), grown[i])
			children[i] = grown[i]
		}
		round := changed
		changed = nil
		for _, j := range round {
			for _, move := range s.into[level][bounds.edges[j].from] {
				i := bounds.seek(move.from)
				if i == len(grown) || bounds.edges[i].from != move.from || grown[i] == bounds.child(bounds.edges[i]) {
					continue
				}
				more := s.or(grown[i], s.preimage(bounds.child(bounds.edges[i]), move.child, children[j]))
				if grown[i] == children[i] && more != children[i] {
					changed = append(changed, i)
				}
				grown[i] = more
			}
		}
	}
	height := len(s.stack)
	for i, e := range bounds.edges {
		s.push(e.from, e.from, children[i])
	}
	r := s.pop(level, height)
	s.saturated[key], s.saturated[[3]ref{ref(level), bound, r}] = r, r
	return r
}

// preimage returns the worlds of the bound that a relation takes to the target.
func (s *search) preimage(bound, relation, target ref) ref {
	if bound == never || target == never {
		return never
	} else if relation == always {
		return s.and(bound, target)
	}
	key := [3]ref{bound, relation, target}
	if r, ok := s.preimages[key]; ok {
		return r
	}
	level, height := min(s.level(bound), s.level(relation), s.level(target)), len(s.stack)
	bounds, moves, targets := s.fan(bound, level), s.fan(relation, level), s.fan(target, level)
	if !s.meter.Spend(len(bounds.edges)) {
		return never
	}
	for _, e := range bounds.edges {
		child := never
		for _, move := range moves.from(e.from) {
			child = s.or(child, s.preimage(bounds.child(e), moves.child(move), targets.at(move.to)))
		}
		s.push(e.from, e.from, child)
	}
	r := s.pop(level, height)
	s.preimages[key] = r
	return r
}
