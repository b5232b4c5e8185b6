package forward

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/meter"
)

// axioms finds the derived atoms in linear time. Each formula in a body is a gate that counts down its true operands,
// as Dowling and Gallier (1984) do for Horn clauses.
type axioms struct {
	derived bitset.Set
	strata  []stratum
	gates   []gate
	needs   []int32   // by gate
	inner   [][]int32 // by derived atom, the gates of its own stratum that read it
	left    []int32   // by gate, how many more operands it needs in this state
	fired   []int32   // gates that are true, and have yet to say so
}

// gate is an operand of its parent or, if that is negative, the body of its head.
type gate struct {
	parent int32
	head   task.Atom
}

type stratum struct {
	constant []int32 // gates that need nothing
	inputs   []input
}

// input is a literal that is settled before its stratum, with the gates there that read it.
type input struct {
	literal task.Literal
	gates   []int32
}

func newAxioms(t *task.Task, m *meter.Meter) axioms {
	x := axioms{derived: bitset.New(len(t.Atoms))}
	if len(t.Axioms) > 0 {
		x.inner = make([][]int32, len(t.Atoms))
	}
	for rest := t.Axioms; len(rest) > 0; {
		size := slices.IndexFunc(rest, func(a task.Axiom) bool { return a.Stratum != rest[0].Stratum })
		if size < 0 {
			size = len(rest)
		}
		x.addStratum(rest[:size], m)
		rest = rest[size:]
	}
	x.left = make([]int32, len(x.needs))
	return x
}

func (x *axioms) addStratum(rules []task.Axiom, m *meter.Meter) {
	var s stratum
	isHead, places := map[task.Atom]bool{}, map[task.Literal]int{}
	for i := range rules {
		isHead[rules[i].Head] = true
		x.derived.Add(int(rules[i].Head))
	}
	var add func(f *task.Formula, g gate)
	add = func(f *task.Formula, g gate) {
		number := int32(len(x.gates))
		x.gates, x.needs = append(x.gates, g), append(x.needs, int32(f.Need))
		if f.IsTrue() {
			s.constant = append(s.constant, number)
		}
		for _, l := range f.Literals {
			if isHead[l.Atom()] {
				x.inner[l.Atom()] = append(x.inner[l.Atom()], number)
				continue
			}
			if _, isPlaced := places[l]; !isPlaced {
				places[l], s.inputs = len(s.inputs), append(s.inputs, input{literal: l})
			}
			in := &s.inputs[places[l]]
			in.gates = append(in.gates, number)
		}
		for i := 0; m.Spend(32*len(f.Literals)) && i < len(f.Parts); i++ {
			add(&f.Parts[i], gate{parent: number})
		}
	}
	for i := 0; i < len(rules) && m.Spend(32); i++ {
		add(&rules[i].Body, gate{parent: -1, head: rules[i].Head})
	}
	x.strata = append(x.strata, s)
}

func (x *axioms) derive(state State) (work int) {
	if len(x.strata) == 0 {
		return 0
	}
	bitset.Set(state).RemoveAll(x.derived)
	copy(x.left, x.needs)
	for i := range x.strata {
		x.fired = append(x.fired, x.strata[i].constant...)
		for _, in := range x.strata[i].inputs {
			if work += 2; state.Holds(in.literal) {
				work += x.countDown(in.gates...)
			}
		}
		for last := len(x.fired) - 1; last >= 0; last = len(x.fired) - 1 {
			g := x.gates[x.fired[last]]
			if x.fired = x.fired[:last]; g.parent >= 0 {
				work += x.countDown(g.parent)
			} else {
				state.Set(g.head, true)
				work += x.countDown(x.inner[g.head]...)
			}
		}
	}
	return work + len(x.needs)/8
}

func (x *axioms) countDown(gates ...int32) (work int) {
	for _, g := range gates {
		if x.left[g]--; x.left[g] == 0 {
			x.fired = append(x.fired, g)
		}
	}
	return 4 + 2*len(gates)
}
