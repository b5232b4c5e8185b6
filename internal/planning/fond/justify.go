package fond

import (
	"math"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/meter"
)

// reasons collects literals that hold in a state.
type reasons interface {
	has(task.Literal) bool
	add(task.Literal)
}

// justifier finds literals of a state that are enough to give a formula the value that it has there. None is derived.
type justifier struct {
	meter  *meter.Meter
	axioms []task.Axiom
	bodies []*task.Formula // by atom; nil unless it is derived
	reads  []int32         // by atom, how many preconditions read it

	state     forward.State
	reasons   reasons
	justified bitset.Set // derived atoms
	order     []int32    // by true derived atom, from 1: its body holds by earlier ones alone
	isOrdered bool
}

const anyOrder = math.MaxInt32

func newJustifier(t *task.Task, m *meter.Meter) *justifier {
	atoms := len(t.Atoms)
	j := &justifier{
		meter: m, axioms: t.Axioms, bodies: make([]*task.Formula, atoms), reads: make([]int32, atoms),
		justified: bitset.New(atoms), order: make([]int32, atoms),
	}
	for i := range t.Axioms {
		j.bodies[t.Axioms[i].Head] = &t.Axioms[i].Body
	}
	for i := range t.Actions {
		t.Actions[i].Pre.Each(func(l task.Literal) { j.reads[l.Atom()]++ })
	}
	return j
}

func (j *justifier) isDerived(a task.Atom) bool { return j.bodies[a] != nil }

// begin says which state the next formulas are read in, and where their reasons go.
func (j *justifier) begin(state forward.State, r reasons) {
	j.state, j.reasons, j.isOrdered = state, r, false
	clear(j.justified)
}

// justify adds reasons for the value of a formula.
func (j *justifier) justify(f *task.Formula) { j.formula(f, j.state.Satisfies(f), anyOrder) }

// formula justifies a value with the derived atoms that come before some place in the order.
func (j *justifier) formula(f *task.Formula, value bool, before int32) {
	j.meter.Add(16 + 8*f.Operands())
	need := quorum(f, value)
	usable := make([]task.Literal, 0, 16)
	for _, l := range f.Literals {
		if l = signed(l, value); j.isGiven(l) {
			need--
		} else if j.isUsable(l, before) {
			usable = append(usable, l)
		}
	}
	var parts []*task.Formula
	for i := 0; i < len(f.Parts) && need > 0; i++ {
		if part := &f.Parts[i]; settles(part, value, j.isGiven) {
			need--
		} else if settles(part, value, func(l task.Literal) bool { return j.isUsable(l, before) }) {
			parts = append(parts, part)
		}
	}
	if 0 < need && need < len(usable) {
		// A literal that many actions read is the likeliest to serve as a reason again.
		slices.SortStableFunc(usable, func(a, b task.Literal) int { return int(j.reads[b.Atom()] - j.reads[a.Atom()]) })
	}
	for i := range need {
		if i < len(usable) {
			j.literal(usable[i])
		} else {
			j.formula(parts[i-len(usable)], value, before)
		}
	}
}

func (j *justifier) literal(l task.Literal) {
	a := l.Atom()
	if !j.isDerived(a) {
		j.reasons.add(l)
		return
	} else if j.justified.Has(int(a)) {
		return
	}
	j.justified.Add(int(a))
	// False atoms may justify each other, as an unfounded set. True ones may not.
	before := int32(anyOrder)
	if l.Value() {
		j.putInOrder()
		before = j.order[a]
	}
	j.formula(j.bodies[a], l.Value(), before)
}

func (j *justifier) isGiven(l task.Literal) bool { return j.state.Holds(l) && j.reasons.has(l) }

func (j *justifier) isUsable(l task.Literal, before int32) bool {
	return j.state.Holds(l) && (before == anyOrder || !l.Value() || !j.isDerived(l.Atom()) || j.order[l.Atom()] < before)
}

// putInOrder derives the true atoms again, to find an order in which that can be done.
func (j *justifier) putInOrder() {
	if j.isOrdered {
		return
	}
	j.isOrdered = true
	var waiting []task.Atom
	for i := range j.axioms {
		if head := j.axioms[i].Head; j.state.Has(head) {
			j.order[head], waiting = anyOrder, append(waiting, head)
		}
	}
	for next := int32(1); len(waiting) > 0; slices.Reverse(waiting) { // a chain may run either way
		waiting = slices.DeleteFunc(waiting, func(head task.Atom) bool {
			j.meter.Add(16 + 8*j.bodies[head].Operands())
			if !j.bodies[head].Given(func(l task.Literal) bool { return j.isUsable(l, next) }) {
				return false
			}
			j.order[head], next = next, next+1
			return true
		})
	}
}

// quorum returns how many operands must have a value for a formula to have it.
func quorum(f *task.Formula, value bool) int {
	if value {
		return f.Need
	}
	return f.Operands() - f.Need + 1
}

// signed returns the literal that says that another has a value.
func signed(l task.Literal, value bool) task.Literal {
	if value {
		return l
	}
	return l.Not()
}

// settles reports whether the literals that count give a formula a value, whatever the others are.
func settles(f *task.Formula, value bool, counts func(task.Literal) bool) bool {
	if value {
		return f.Given(counts)
	}
	return !f.Given(func(l task.Literal) bool { return !counts(l.Not()) })
}
