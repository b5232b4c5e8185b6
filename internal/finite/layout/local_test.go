package layout

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/testkit/testtask"
)

const randomAtoms = 7

func someAtoms(r *rand.Rand, most int) (atoms []task.Atom) {
	for _, atom := range r.Perm(randomAtoms)[:r.IntN(most+1)] {
		atoms = append(atoms, task.Atom(atom))
	}
	return atoms
}

func randomFormula(r *rand.Rand, depth int) task.Formula {
	var operands []task.Formula
	for _, atom := range someAtoms(r, 2) {
		operands = append(operands, atom.Is(r.IntN(2) == 0).Formula())
	}
	for range r.IntN(depth + 1) {
		operands = append(operands, randomFormula(r, depth-1))
	}
	return task.AtLeast(1+r.IntN(len(operands)+1)-r.IntN(2), operands...)
}

// randomSystem also returns its reachable states. Its cells are sets that happen to be exclusive in them.
func randomSystem(r *rand.Rand) (*task.System, testtask.Belief) {
	s := &task.System{Facts: make([][]theory.Fact, randomAtoms), Constraints: []task.Formula{randomFormula(r, 1)}}
	initial := someAtoms(r, 4)
	s.True, s.Open = initial[:len(initial)/3], initial[len(initial)/3:]
	for range 1 + r.IntN(3) {
		step := task.Step{Pre: randomFormula(r, 1), Choices: []int{2, 3}[:r.IntN(3)]}
		for range 1 + r.IntN(4) {
			e := task.Effect{Cond: randomFormula(r, 2), Adds: someAtoms(r, 2), Dels: someAtoms(r, 5)}
			for choice, branches := range step.Choices {
				if r.IntN(3) == 0 {
					e.Branches = append(e.Branches, task.Branch{Choice: choice, Number: r.IntN(branches)})
				}
			}
			step.Effects = append(step.Effects, e)
		}
		s.Steps = append(s.Steps, step)
	}
	reached := testtask.Initial(&task.Task{True: s.True, Open: s.Open, Constraints: s.Constraints})
	for i := 0; i < len(reached); i++ {
		for _, step := range s.Steps {
			for _, next := range reached[i : i+1].After(task.Action{Effects: step.Effects, Choices: step.Choices}) {
				if reached[i:i+1].Knows(step.Pre) && !slices.Contains(reached, next) {
					reached = append(reached, next)
				}
			}
		}
	}
	var used testtask.World
	for range 6 {
		cell := someAtoms(r, 3)
		mask := maskOf(cell)
		if mask&used == 0 && !slices.ContainsFunc(reached, func(w testtask.World) bool { return bits.OnesCount64(uint64(w&mask)) > 1 }) {
			s.Cells, used = append(s.Cells, cell), used|mask
		}
	}
	return s, reached
}

func maskOf(atoms []task.Atom) (w testtask.World) {
	for _, atom := range atoms {
		w |= 1 << atom
	}
	return w
}

func TestLocalStatesCoverWhatIsReachableAndAreExactForAllAtoms(t *testing.T) {
	for seed := range uint64(5000) {
		r := rand.New(rand.NewPCG(seed, 0))
		s, reached := randomSystem(r)
		m := meter.New(t.Context(), meter.Options{Interval: 1 << 20})
		c := newClosure(&m, s)
		for _, mask := range []testtask.World{maskOf(someAtoms(r, 2)), maskOf(someAtoms(r, 5)), 1<<randomAtoms - 1} {
			for _, cell := range s.Cells {
				if maskOf(cell)&mask != 0 {
					mask |= maskOf(cell)
				}
			}
			var atoms []task.Atom
			for atom := range task.Atom(randomAtoms) {
				if mask>>atom&1 != 0 {
					atoms = append(atoms, atom)
				}
			}
			states, ok := c.states(atoms, MaxStates)
			if !ok {
				continue
			}
			for _, w := range reached {
				if !slices.ContainsFunc(states, func(state []task.Atom) bool { return maskOf(state) == w&mask }) {
					t.Fatalf("seed %d: the local states of %v are %v, but %b is reachable", seed, atoms, states, w)
				}
			}
			if len(atoms) == randomAtoms && len(reached) > 0 && len(states) != len(reached) {
				t.Fatalf("seed %d: %d local states of all atoms, but %d are reachable", seed, len(states), len(reached))
			}
		}
	}
}
