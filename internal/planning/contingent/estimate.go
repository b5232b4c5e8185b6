package contingent

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/heap"
)

// estimate guesses how far a belief is from the goal, if each sensing action gives the value that is wanted.
type estimate struct {
	deadEnd bool  // the goal is out of reach in every world: that is certain
	later   int   // conjuncts of the goal from the first that is not known
	next    int   // steps to that conjunct
	all     int   // steps to the whole goal
	unknown int   // atoms
	helpful []int // the possible actions among the steps to that conjunct
}

const (
	// guessCost is the price of an unknown literal that the relaxation has no way to. There may still be one.
	guessCost = 1 << 8
	// deductionCost is the price of each link in a chain of constraints from a sensed atom to a deduced one.
	deductionCost = 2
	maxCost       = 1 << 30
)

// relaxation is the task without deletes, as a network of gates. The first gates are the literals. Costs spread as in
// the additive heuristic (Bonet and Geffner, AIJ 2001), and an estimate counts the relaxed plan that the cheapest
// supporters make, as FF does with its planning graph (Hoffmann and Nebel, JAIR 2001).
type relaxation struct {
	atoms         int
	gates         []gate
	goals         []int32
	preconditions []int32 // by action, ascending
	// whileUnknown gives, by atom, the gate that is open while the atom is unknown, or 0 if no gate needs that.
	whileUnknown []int32

	states, fresh []gateState
	sources       []int32                                // gates that need nothing
	pending       heap.Binary[int64, [1]int64, struct{}] // see postpone
	free          []int32                                // the counted gates, other than literals, that cost nothing
}

// gate opens when enough of its inputs have, at the sum of their costs and its price.
type gate struct {
	inputs, outputs []int32
	price           int32
}

type gateState struct {
	missing, cost int32
	opened        int32 // its place in the order of opening, from 1; 0 while it is closed
	counted       bool
}

func newRelaxation(t *task.Task) *relaxation {
	r := &relaxation{atoms: len(t.Atoms), whileUnknown: make([]int32, len(t.Atoms))}
	for range 2 * len(t.Atoms) {
		r.gate(1, 0)
	}
	for i := range t.Actions {
		r.action(&t.Actions[i])
	}
	r.deductions(t)
	if t.Goal.IsConjunction() {
		r.goals = r.operands(&t.Goal)
	} else {
		r.goals = []int32{r.formula(&t.Goal)}
	}
	return r
}

func (r *relaxation) gate(need int, price int32, inputs ...int32) int32 {
	g := int32(len(r.gates))
	r.gates, r.fresh = append(r.gates, gate{price: price}), append(r.fresh, gateState{missing: int32(need)})
	if need <= 0 {
		r.sources = append(r.sources, g)
	}
	for _, input := range inputs {
		r.connect(input, g)
	}
	return g
}

func (r *relaxation) connect(from, to int32) {
	r.gates[from].outputs, r.gates[to].inputs = append(r.gates[from].outputs, to), append(r.gates[to].inputs, from)
}

func (r *relaxation) operands(f *task.Formula) (gates []int32) {
	for _, l := range f.Literals {
		gates = append(gates, int32(l))
	}
	for i := range f.Parts {
		gates = append(gates, r.formula(&f.Parts[i]))
	}
	return gates
}

func (r *relaxation) formula(f *task.Formula) int32 {
	return r.gate(f.Need, 0, r.operands(f)...)
}

func (r *relaxation) action(a *task.Action) {
	possible := r.formula(&a.Pre)
	r.preconditions = append(r.preconditions, possible)
	done := r.gate(1, 1, possible)
	for i := range a.Effects {
		e, fired := &a.Effects[i], done
		if !e.Cond.IsTrue() {
			// Each has its own price: a chain of one action's effects takes as many steps.
			fired = r.gate(2, 1, possible, r.formula(&e.Cond))
		}
		for _, atom := range e.Adds {
			r.connect(fired, int32(atom.Is(true)))
		}
		for _, atom := range e.Dels {
			r.connect(fired, int32(atom.Is(false)))
		}
	}
	for i := range a.Senses {
		a.Senses[i].Formula.Each(func(l task.Literal) { r.learn(l.Atom(), done, 0) })
	}
}

func (r *relaxation) unknown(atom task.Atom) int32 {
	if r.whileUnknown[atom] == 0 {
		r.whileUnknown[atom] = r.gate(1, 0)
	}
	return r.whileUnknown[atom]
}

// learn lets a gate give an unknown atom whichever value is wanted.
func (r *relaxation) learn(atom task.Atom, from, price int32) {
	learnt := r.gate(2, price, from, r.unknown(atom))
	r.connect(learnt, int32(atom.Is(true)))
	r.connect(learnt, int32(atom.Is(false)))
}

// deductions lets a static atom that nothing senses be learnt from any other that shares a constraint with it. That
// leads the search to the sensing that bears on the atom, where a guess would leave it to try all.
func (r *relaxation) deductions(t *task.Task) {
	static, sensed := staticAtoms(t), slices.Clone(r.whileUnknown)
	learnt, clues := make([]int32, r.atoms), make([]int32, r.atoms) // gates, by atom
	for i := range t.Constraints {
		clue := r.gate(1, 0)
		t.Constraints[i].Each(func(l task.Literal) {
			atom := l.Atom()
			if !static.mentions(atom) {
				return
			}
			if learnt[atom] == 0 {
				learnt[atom], clues[atom] = r.gate(2, 0, int32(l), r.unknown(atom)), r.gate(1, 0)
				if sensed[atom] == 0 {
					r.learn(atom, clues[atom], deductionCost)
				}
			}
			r.connect(learnt[atom], clue)
			r.connect(clue, clues[atom])
		})
	}
}

func (r *relaxation) estimate(known literals) *estimate {
	e := &estimate{unknown: r.atoms - known.count()}
	r.explore(known)
	r.free = r.free[:0]
	for i, goal := range r.goals {
		if r.states[goal].opened == 0 {
			return &estimate{deadEnd: true}
		}
		if e.all += r.count(goal); e.later == 0 && e.all > 0 {
			e.later, e.next = len(r.goals)-i, e.all
			for _, g := range r.free {
				if action, ok := slices.BinarySearch(r.preconditions, g); ok {
					e.helpful = append(e.helpful, action)
				}
			}
		}
	}
	return e
}

// explore opens gates, cheapest first, until the goals are open or no more can be.
func (r *relaxation) explore(known literals) {
	r.states = append(r.states[:0], r.fresh...)
	r.pending = r.pending[:0]
	turn := int32(0)
	var open func(g, cost int32)
	open = func(g, cost int32) {
		turn++
		r.states[g].opened, r.states[g].cost = turn, cost
		for _, output := range r.gates[g].outputs {
			state := &r.states[output]
			if int(output) < 2*r.atoms {
				if state.opened == 0 && (state.missing > 0 || cost < state.cost) {
					state.missing, state.cost = 0, cost
					r.postpone(cost, output)
				}
			} else if state.missing--; state.missing >= 0 {
				if state.cost = int32(min(int64(state.cost)+int64(cost), maxCost)); state.missing == 0 {
					open(output, state.cost+r.gates[output].price)
				}
			}
		}
	}
	for atom := range task.Atom(r.atoms) {
		for _, l := range [2]task.Literal{atom.Is(true), atom.Is(false)} {
			if known.has(l) {
				r.states[l] = gateState{counted: true}
			} else if !known.has(l.Not()) {
				r.states[l] = gateState{cost: guessCost}
				r.postpone(guessCost, int32(l))
			}
		}
	}
	for atom := range task.Atom(r.atoms) {
		if known.mentions(atom) {
			open(int32(atom.Is(known.has(atom.Is(true)))), 0)
		} else if r.whileUnknown[atom] != 0 {
			open(r.whileUnknown[atom], 0)
		}
	}
	for _, g := range r.sources {
		open(g, r.gates[g].price)
	}
	for _, goal := range r.goals {
		for r.states[goal].opened == 0 && len(r.pending) > 0 {
			key, _ := r.pending.Pop()
			if cost, l := int32(key[0]>>32), int32(key[0]); r.states[l].opened == 0 {
				open(l, cost)
			}
		}
	}
}

// count returns the price of the relaxed plan for an open gate, leaving out the gates that are already counted.
func (r *relaxation) count(g int32) int {
	state := &r.states[g]
	if state.counted {
		return 0
	}
	state.counted = true
	earlier := func(input int32) bool { return 0 < r.states[input].opened && r.states[input].opened < state.opened }
	inputs := r.gates[g].inputs
	if int(g) < 2*r.atoms {
		cause := slices.IndexFunc(inputs, func(input int32) bool { return earlier(input) && r.states[input].cost == state.cost })
		if cause < 0 {
			return guessCost
		}
		return r.count(inputs[cause])
	}
	if state.cost == 0 {
		r.free = append(r.free, g)
	}
	total := int(r.gates[g].price)
	for _, input := range inputs {
		if earlier(input) {
			total += r.count(input)
		}
	}
	return total
}

// postpone queues a gate at a cost. The queue is the estimate's inner loop, so the two are packed into one word.
func (r *relaxation) postpone(cost, g int32) {
	r.pending.Push([1]int64{int64(cost)<<32 | int64(g)}, struct{}{})
}
