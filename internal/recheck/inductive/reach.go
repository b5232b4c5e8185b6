package inductive

// search goes backwards within a set by constrained saturation (Zhao and Ciardo, "Symbolic CTL Model Checking of
// Asynchronous Systems Using Constrained Saturation", 2009). A condition is saturated at a level, within a bound, if
// it has each world of the bound from which a step that starts at that level or below leads into it.
type search struct {
	*Invariant
	into [][][]edge // by level and value, the edges to it of the steps that start there
	memo map[searchKey]ref
}

type searchKey struct {
	level                   int32
	bound, relation, target ref
}

// reaching returns the worlds of the set from which a path leads to a condition.
func (inv *Invariant) reaching(goal ref) ref {
	s := search{Invariant: inv, memo: map[searchKey]ref{}}
	for level, relation := range inv.relations {
		into, moves := make([][]edge, len(inv.states[level])), inv.fan(relation, int32(level))
		for _, e := range moves.edges {
			if e.to != outside {
				into[e.to] = append(into[e.to], edge{from: e.from, to: e.to, child: moves.child(e)})
			}
		}
		s.into = append(s.into, into)
	}
	return s.back(0, inv.set, always, goal)
}

// back returns the worlds of the bound that a relation takes to the target, saturated at a level.
func (s *search) back(level int32, bound, relation, target ref) ref {
	if bound == never || relation == never || target == never {
		return never
	} else if relation == always && (target == always || target == bound) {
		return bound
	}
	key := searchKey{level: level, bound: bound, relation: relation, target: target}
	if r, ok := s.memo[key]; ok {
		return r
	}
	bounds, moves, targets := s.fan(bound, level), s.fan(relation, level), s.fan(target, level)
	if !s.meter.Spend(len(bounds.edges)) {
		return never
	}
	children, isPending := make([]ref, len(bounds.edges)), make([]bool, len(bounds.edges))
	var pending []int // the children that have grown since the steps into them were taken
	lacking := len(children)
	take := func(i int, relation, target ref) {
		limit := bounds.child(bounds.edges[i])
		if children[i] == limit {
			return
		}
		if grown := s.or(children[i], s.back(level+1, limit, relation, target)); grown != children[i] {
			if children[i] = grown; grown == limit {
				lacking--
			}
			if !isPending[i] {
				pending, isPending[i] = append(pending, i), true
			}
		}
	}
	for i, e := range bounds.edges {
		for _, move := range moves.from(e.from) {
			take(i, moves.child(move), targets.at(move.to))
		}
	}
	for ; len(pending) > 0 && lacking > 0 && s.meter.Spend(1); pending = pending[1:] {
		j := pending[0]
		isPending[j] = false
		for _, move := range s.into[level][bounds.edges[j].from] {
			if i := bounds.seek(move.from); i < len(children) && bounds.edges[i].from == move.from {
				take(i, move.child, children[j])
			}
		}
	}
	height := len(s.stack)
	for i, e := range bounds.edges {
		s.push(e.from, e.from, children[i])
	}
	r := s.pop(level, height)
	s.memo[key] = r
	return r
}
