package fond

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/finite/task"
)

// policy writes out what the entry leads to.
func (c *controller) policy() task.Policy {
	nodes, places := []*node{c.entry.to}, map[*node]int{c.entry.to: 0}
	var policy task.Policy
	for at := 0; at < len(nodes) && c.world.meter.Spend(256); at++ {
		written := task.Node{Action: int(nodes[at].action)}
		for _, x := range c.exits(nodes[at]) {
			if _, isPlaced := places[x.to]; !isPlaced {
				places[x.to], nodes = len(nodes), append(nodes, x.to)
			}
			written.Next = append(written.Next, task.Edge{When: x.when, To: places[x.to]})
		}
		policy = append(policy, written)
	}
	return policy
}

// exit takes the states in which some literals hold to a node that serves them.
type exit struct {
	when []task.Literal
	to   *node
}

// result is what is known after an edge of the atoms that its action may change, as sorted literals.
type result struct {
	known []task.Literal
	to    *node
}

func (r *result) has(l task.Literal) bool {
	_, found := slices.BinarySearch(r.known, l)
	return found
}

// exits has one for each target of a node. Low ranks come first, so a lead outcome reaches a lower rank even if it
// takes another's exit.
func (c *controller) exits(n *node) (exits []exit) {
	if len(n.edges) == 1 {
		return []exit{{to: n.edges[0].to}}
	}
	var rest []result
	for _, e := range n.edges {
		rest = append(rest, result{known: c.knownAfter(e), to: e.to})
	}
	slices.SortStableFunc(rest, func(a, b result) int { return cmp.Compare(a.to.rank, b.to.rank) })
	for len(rest) > 0 && c.world.meter.Spend(16*len(rest)*len(rest[0].known)) {
		target, common := rest[0].to, slices.Clone(rest[0].known)
		needed := slices.DeleteFunc(slices.Clone(common), func(l task.Literal) bool { return !target.has(l) })
		rest = slices.DeleteFunc(rest, func(r result) bool {
			isServed := !slices.ContainsFunc(needed, func(l task.Literal) bool { return !r.has(l) })
			if isServed {
				common = slices.DeleteFunc(common, func(l task.Literal) bool { return !r.has(l) })
			}
			return isServed
		})
		exits = append(exits, exit{when: tellApart(common, needed, rest), to: target})
	}
	return exits
}

// tellApart picks few of the common literals, so that a state of another result has them only if it has all that are needed.
func tellApart(common, needed []task.Literal, others []result) (when []task.Literal) {
	others = slices.Clone(others)
	for len(others) > 0 {
		best, most := task.Literal(0), 0
		for _, l := range common {
			worth := 0
			for i := range others {
				if others[i].has(l.Not()) {
					worth += 2
				}
			}
			if worth > 0 && l.Value() {
				worth++ // it reads better
			}
			if worth > most {
				best, most = l, worth
			}
		}
		if most == 0 {
			break
		}
		when = append(when, best)
		others = slices.DeleteFunc(others, func(r result) bool { return r.has(best.Not()) })
	}
	for _, l := range needed {
		if slices.ContainsFunc(others, func(r result) bool { return !r.has(l) }) {
			when = append(when, l)
		}
	}
	slices.Sort(when)
	return slices.Compact(when)
}

// knownAfter runs an action in three values, on the node's partial state and the edge's pinned choices.
func (c *controller) knownAfter(e *edge) (known []task.Literal) {
	n, effects := e.from, c.world.effects(e.from.action)
	may, must := map[task.Literal]bool{}, map[task.Literal]bool{}
	var changed []task.Atom
	for i := range effects {
		effect := &effects[i]
		isPossible, isSure := !settles(&effect.Cond, false, n.has), settles(&effect.Cond, true, n.has)
		for _, b := range effect.Branches {
			isPinned, isTaken := e.pinned.Has(b.Choice), e.outcome[b.Choice] == b.Number
			isPossible, isSure = isPossible && (isTaken || !isPinned), isSure && isTaken && isPinned
		}
		for j, a := range effect.Changed() {
			l := a.Is(j < len(effect.Adds))
			may[l], must[l], changed = may[l] || isPossible, must[l] || isSure, append(changed, a)
		}
	}
	c.world.meter.Add(128 * len(changed))
	slices.Sort(changed)
	for _, a := range slices.Compact(changed) {
		yes, no := a.Is(true), a.Is(false)
		if e.to.has(yes) || must[yes] || n.has(yes) && !may[no] {
			known = append(known, yes)
		} else if e.to.has(no) || !may[yes] && (must[no] || n.has(no)) {
			known = append(known, no)
		}
	}
	return known
}
