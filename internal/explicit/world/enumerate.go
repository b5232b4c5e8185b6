package world

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/scratch"
)

// enumerator lists the active instances of an action. Parameters that no condition ties together, like
// what to move and where to, are searched apart and multiplied out.
type enumerator struct {
	factors []*factor
}

// factor is a group of parameters, with their values in the present world.
type factor struct {
	search test
	found  []Tuple
	open   bool // it has the parameters of infinite sorts
	_      scratch.Pad
}

func (c *compiler) enumerator(a *theory.Action, active theory.Formula) enumerator {
	var e enumerator
	for _, group := range independent(a.Params, theory.Conjuncts(active)) {
		f := &factor{found: scratch.Buffer[Tuple](), open: slices.ContainsFunc(group.params, isOpen)}
		move := c.template(&c.program.Moves.relations[a.Index], theory.Terms(a.Params), group.params)
		f.search = c.join(group.goals, group.params, nil, func() bool {
			if len(f.found) == cap(f.found) && !c.grow(f) {
				return true
			}
			found := move.fill()
			if f.open {
				found = c.program.Moves.Renumber(found, Slot(c.slots))
			}
			f.found = append(f.found, found)
			return false
		})
		e.factors = append(e.factors, f)
	}
	return e
}

// grow doubles the room for a factor's values, and reports whether the limits allow that.
func (m *Machine) grow(f *factor) bool {
	const most = 2 * maxMoves // repeats included
	room := min(2*len(f.found), most)
	if len(f.found) == most {
		m.meter.Stop(errManyMoves)
	} else if room > longList {
		m.meter.Stop(limit.Afford(m.meter.Context(), 8*int64(room)))
	}
	if m.meter.Err() == nil {
		f.found = append(make([]Tuple, 0, room), f.found...)
	}
	return m.meter.Err() == nil
}

func isOpen(v *theory.Variable) bool { return !v.Sort.Finite }

type group struct {
	params []*theory.Variable
	goals  []theory.Formula
}

// independent partitions parameters and goals. The parameters of infinite sorts stay together, since new
// objects may or may not be equal, and with them the goals that mention no parameter.
func independent(params []*theory.Variable, goals []theory.Formula) []group {
	groups := []group{{}}
	home := func(v *theory.Variable) int {
		return slices.IndexFunc(groups, func(g group) bool { return slices.Contains(g.params, v) })
	}
	for _, p := range params {
		if isOpen(p) {
			groups[0].params = append(groups[0].params, p)
		} else {
			groups = append(groups, group{params: []*theory.Variable{p}})
		}
	}
	for _, goal := range goals {
		first := 0
		for i, v := range theory.FreeVariables(goal) {
			other := home(v)
			if i > 0 && other != first {
				first, other = min(first, other), max(first, other)
				groups[first] = group{params: append(groups[first].params, groups[other].params...), goals: append(groups[first].goals, groups[other].goals...)}
				groups = slices.Delete(groups, other, other+1)
			} else {
				first = other
			}
		}
		groups[first].goals = append(groups[first].goals, goal)
	}
	return groups
}

const (
	maxMoves = 1 << 24 // bounds the instances of one action in one world
	longList = 1 << 16 // a longer list could fill the memory between two checks of the limit, so it asks for room first
)

const errManyMoves = limit.TooLarge("an action has more than 16,777,216 instances in one world")

// appendActive appends the instances, without repeats. Slots past the world's own stand for new objects.
func (m *Machine) appendActive(moves []Tuple, e *enumerator) []Tuple {
	start := len(moves)
	moves = append(moves, 0)
	for _, f := range e.factors {
		f.found, m.objects = f.found[:0], m.objects[:m.slots]
		if f.search(); m.meter.Err() != nil {
			return moves[:start]
		}
		if !isStrictlySorted(f.found) {
			slices.Sort(f.found)
			f.found = slices.Compact(f.found)
		}
		partial := moves[start:]
		if count := len(partial) * len(f.found); count > maxMoves {
			m.meter.Stop(errManyMoves)
		} else if count > longList && start+count > cap(moves) && m.meter.Err() == nil {
			if m.meter.Stop(limit.Afford(m.meter.Context(), 8*int64(start+count))); m.meter.Err() == nil {
				moves = slices.Grow(moves, count-len(partial))
			}
		}
		if len(f.found) == 0 || m.meter.Err() != nil {
			return moves[:start]
		}
		for _, value := range f.found[1:] {
			for _, move := range partial {
				moves = append(moves, move|value)
			}
		}
		for i := range partial {
			moves[start+i] |= f.found[0]
		}
	}
	return moves
}

func isStrictlySorted(tuples []Tuple) bool {
	for i := 1; i < len(tuples); i++ {
		if tuples[i-1] >= tuples[i] {
			return false
		}
	}
	return true
}
