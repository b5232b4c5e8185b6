package reference

import (
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/seq"
)

// Position is a place on a suggested path. Many positions may be in one state.
type Position struct {
	State int
	Next  int // in Model.Positions, or Anywhere
	Move  int // among those of the state, if several lead there
}

// Anywhere is the Next of a position after which the path may go on in any way.
const Anywhere = -1

// suggestedPaths evaluates path formulas on the suggested paths. One path leaves nothing to choose, so the time is
// linear in the formula, where that of a tableau is exponential.
type suggestedPaths struct {
	*checker
	positions []Position // the last is beyond, and repeats
	taken     []step     // by position
	previous  [][]int
	known     map[claim][]bool // by position
}

// newSuggestedPaths ends a path, by sending it to the unknown state, at any step that the graph does not have, and
// where it enters a cycle that is not fair.
func newSuggestedPaths(c *checker) *suggestedPaths {
	last := len(c.Positions)
	t := &suggestedPaths{checker: c, previous: make([][]int, last+1), known: map[claim][]bool{}}
	t.positions = append(slices.Clone(c.Positions), Position{State: c.beyond, Next: Anywhere})
	t.taken = seq.Map(t.positions, t.stepAt)
	nodes := seq.Map(t.positions, func(p Position) *node { return &node{state: p.State} })
	for i, p := range t.positions {
		if t.taken[i].move != unlisted {
			nodes[i].arcs = []arc{{step: &t.taken[i], target: nodes[p.Next]}}
		}
	}
	for _, cycle := range components(nodes) {
		if hasCycle(cycle) && !c.hasFairCycle(cycle, c.due) {
			for _, n := range cycle {
				n.arcs = nil
			}
		}
	}
	for i := range t.positions {
		p := &t.positions[i]
		if nodes[i].arcs == nil {
			p.Next, t.taken[i].move = last, unlisted
		}
		t.previous[p.Next] = append(t.previous[p.Next], i)
	}
	return t
}

// stepAt finds the step of the graph that a position suggests. If there is none, it is unlisted.
func (t *suggestedPaths) stepAt(p Position) step {
	found := step{move: unlisted}
	if p.Next == Anywhere {
		return found
	}
	for _, s := range t.steps(p.State) {
		if s.to == t.positions[p.Next].State && (found.move == unlisted || s.move == p.Move) {
			found = s
		}
	}
	return found
}

// starts is the set of states from which a suggested path surely makes the claim good.
func (t *suggestedPaths) starts(goal claim) stateSet {
	set := make(stateSet, len(t.states))
	for i, holds := range t.along(goal.formula, goal.value) {
		set[t.positions[i].State] = set[t.positions[i].State] || holds
	}
	return set
}

func (t *suggestedPaths) at(test func(position int) bool) []bool {
	set := make([]bool, len(t.positions))
	for i := range set {
		set[i] = test(i)
	}
	return set
}

// along is the set of positions from which the path surely gives f the value.
func (t *suggestedPaths) along(f *property.Formula, value bool) []bool {
	c := claim{formula: f, value: value}
	if t.known[c] == nil {
		t.known[c] = t.evaluate(f, value)
	}
	return t.known[c]
}

func (t *suggestedPaths) evaluate(f *property.Formula, value bool) []bool {
	if !isPathFormula(f) {
		set := t.sure(f, value)
		return t.at(func(i int) bool { return set[t.positions[i].State] })
	}
	join := func(both bool, left, right []bool) []bool {
		return t.at(func(i int) bool { return left[i] && right[i] || !both && (left[i] || right[i]) })
	}
	switch f.Op {
	case property.Not:
		return t.along(f.Left, !value)
	case property.And, property.Or:
		return join((f.Op == property.And) == value, t.along(f.Left, value), t.along(f.Right, value))
	case property.Implies:
		return join(!value, t.along(f.Left, !value), t.along(f.Right, value))
	case property.Iff:
		return join(false,
			join(true, t.along(f.Left, true), t.along(f.Right, value)),
			join(true, t.along(f.Left, false), t.along(f.Right, !value)))
	case property.Expansion, property.Instance:
		return t.along(f.Left, value)
	case property.Does:
		return t.at(func(i int) bool { return t.does(t.taken[i], f.Index) == property.Definite(value) })
	case property.WeakUntil: // a W b is b R (a | b)
		left, right := t.along(f.Left, value), t.along(f.Right, value)
		return t.untilOrRelease(!value, right, join(!value, left, right))
	case property.Next:
		then := t.along(f.Left, value)
		return t.at(func(i int) bool { return then[t.positions[i].Next] })
	case property.Finally, property.Globally:
		until := (f.Op == property.Finally) == value
		return t.untilOrRelease(until, t.at(func(int) bool { return until }), t.along(f.Left, value))
	default:
		return t.untilOrRelease((f.Op == property.Until) == value, t.along(f.Left, value), t.along(f.Right, value))
	}
}

// untilOrRelease is left U right if until, else left R right. Truth spreads backwards in the one, falsity in the other.
func (t *suggestedPaths) untilOrRelease(until bool, left, right []bool) []bool {
	set := slices.Clone(right)
	var queue []int
	for i := range set {
		if set[i] == until {
			queue = append(queue, i)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, i := range t.previous[queue[0]] {
			if set[i] != until && left[i] == until {
				set[i], queue = until, append(queue, i)
			}
		}
	}
	return set
}
