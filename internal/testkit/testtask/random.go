package testtask

import (
	"fmt"
	"math/rand/v2"

	"ken.example/ken/internal/finite/task"
)

// Options say what a random task may have. With none it is classical: one initial world, no choice, and steps that cost 1.
type Options struct {
	Unknowns bool // several initial worlds
	Choices  bool
	Axioms   bool // recursive ones too, in up to three strata
	Costs    bool // zero and conditional ones too
	// Strips leaves only conjunctions of literals in the goal and the preconditions, and no condition on an effect.
	Strips bool
}

// Random returns a task with four to eight atoms that actions change, and up to five derived ones. It does not sense.
func Random(r *rand.Rand, o Options) *task.Task {
	g := generator{Rand: r, Options: o, basic: 4 + r.IntN(5)}
	t := &task.Task{HasCosts: o.Costs}
	for a := range task.Atom(g.basic) {
		if kind := r.IntN(4); kind == 0 {
			t.True = append(t.True, a)
		} else if kind == 1 && o.Unknowns {
			t.Open = append(t.Open, a)
		}
	}
	if o.Axioms {
		t.Axioms = g.axioms()
	}
	g.atoms = g.basic + len(t.Axioms)
	for a := range g.atoms {
		t.Atoms = append(t.Atoms, fmt.Sprint("p", a))
	}
	for i := range 5 + r.IntN(10) {
		t.Actions = append(t.Actions, g.action(fmt.Sprint("a", i)))
	}
	// A goal that holds at the start tests little.
	for try := 0; try == 0 || try < 4 && Initial(t).Knows(t.Goal); try++ {
		t.Goal = g.condition(1 + r.IntN(4))
	}
	return t
}

type generator struct {
	*rand.Rand
	Options
	basic, atoms int // the derived atoms come after the basic ones
}

func (g *generator) axioms() []task.Axiom {
	axioms, stratum := make([]task.Axiom, 1+g.IntN(5)), 0
	for i := range axioms {
		if axioms[i] = (task.Axiom{Head: task.Atom(g.basic + i), Stratum: stratum}); stratum < 2 && g.IntN(3) == 0 {
			stratum++
		}
	}
	for i := range axioms {
		axioms[i].Body = g.formula(2, func() task.Literal {
			if other := axioms[g.IntN(len(axioms))]; g.IntN(2) == 0 && other.Stratum <= axioms[i].Stratum {
				return other.Head.Is(other.Stratum == axioms[i].Stratum || g.IntN(2) == 0)
			}
			return g.literalBelow(g.basic)
		})
	}
	return axioms
}

func (g *generator) literalBelow(atoms int) task.Literal {
	return task.Atom(g.IntN(atoms)).Is(g.IntN(3) > 0)
}

func (g *generator) formula(depth int, literal func() task.Literal) task.Formula {
	if depth == 0 || g.IntN(4) == 0 {
		return literal().Formula()
	}
	operands := make([]task.Formula, 2+g.IntN(2))
	for i := range operands {
		operands[i] = g.formula(depth-1, literal)
	}
	return task.AtLeast(1+g.IntN(len(operands)), operands...)
}

func (g *generator) condition(conjuncts int) task.Formula {
	operands := make([]task.Formula, conjuncts)
	for i := range operands {
		depth := 0
		if !g.Strips {
			depth = g.IntN(4) / 2 * (1 + g.IntN(2))
		}
		operands[i] = g.formula(depth, func() task.Literal { return g.literalBelow(g.atoms) })
	}
	return task.All(operands...)
}

func (g *generator) action(name string) task.Action {
	a := task.Action{Name: name, Pre: g.condition(g.IntN(3))}
	for g.Choices && len(a.Choices) < 2 && g.IntN(2+2*len(a.Choices)) == 0 {
		a.Choices = append(a.Choices, 2+g.IntN(2))
	}
	for range 1 + g.IntN(3) + len(a.Choices) {
		var e task.Effect
		if !g.Strips && g.IntN(3) == 0 {
			e.Cond = g.condition(1 + g.IntN(2))
		}
		for choice, branches := range a.Choices {
			if g.IntN(3) > 0 {
				e.Branches = append(e.Branches, task.Branch{Choice: choice, Number: g.IntN(branches)})
			}
		}
		if g.Costs && g.IntN(2) == 0 {
			e.Cost = 1 + g.IntN(1+g.IntN(9))
		}
		for changes := g.IntN(3); changes > 0 || e.Cost+len(e.Adds)+len(e.Dels) == 0; changes-- {
			if l := g.literalBelow(g.basic); l.Value() {
				e.Adds = append(e.Adds, l.Atom())
			} else {
				e.Dels = append(e.Dels, l.Atom())
			}
		}
		a.Effects = append(a.Effects, e)
	}
	return a
}
