package reference

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// maxFacts is the most facts that the work limit pays for.
const maxFacts = workLimit / atomCost

// narrow is the size of a range that is cheap to go through.
const narrow = 256

func isWide(v *theory.Variable) bool { return v.Sort.Numeric && v.Sort.Size() > narrow }

func hasWideVariable(terms []theory.Term) bool {
	return slices.ContainsFunc(theory.FreeVariables(theory.Reading(terms...)), isWide)
}

// listFacts finds the facts about the constants and the pool that a part may make true. A fluent is sparse
// if the part lists its tuples, as P = {A, B} does, or confines them, as forall x. P(x) -> Q(x) does once Q
// is sparse. Any other fluent gets every tuple.
func (g *grounder) listFacts(p *part) {
	sparse := map[*theory.Fluent]bool{}
	g.isSparse = func(f *theory.Fluent) bool { return sparse[f] }
	listed := listings(p.sentence)
	for _, f := range p.fluents {
		tuples, ok := listed[f]
		if sparse[f] = ok && !slices.ContainsFunc(tuples, hasWideVariable); sparse[f] {
			for _, tuple := range tuples {
				g.addInstances(theory.Atom{Fluent: f, Args: tuple})
			}
		}
	}
	g.facts = worldOf(g.facts)
	// A fluent that waits for another to be sparse should not go through a wide range meanwhile.
	for _, patient := range []bool{false, true} {
		if patient && !slices.ContainsFunc(p.fluents, func(f *theory.Fluent) bool { return slices.ContainsFunc(f.Params, isWide) }) {
			break
		}
		for progress := true; progress; {
			progress = false
			for _, f := range p.fluents {
				if !sparse[f] && g.confine(f, p.sentence, patient) {
					sparse[f], progress = true, true
				}
			}
		}
	}
	for _, f := range p.fluents {
		if !sparse[f] {
			g.addInstances(theory.Atom{Fluent: f, Args: theory.Terms(f.Params)})
		}
	}
	g.facts = worldOf(g.facts)
}

// addInstances adds the facts that an atom gives for all values of its variables.
func (g *grounder) addInstances(a theory.Atom) {
	vars := theory.FreeVariables(a)
	tuples := g.tuples(vars)
	if len(g.facts)+tuples > maxFacts && a.Fluent.IsFunction {
		g.work.Stop(TooLarge(a.Fluent.Name + " may have too many values for the self-check to list; in init, give it fewer"))
	} else if len(g.facts)+tuples > maxFacts {
		g.work.Stop(TooLarge(fmt.Sprintf("%[1]s may hold of too many tuples for the self-check to list; in init, write %[1]s = {…}, "+
			"or confine every argument to a few constants, as in forall x. %[1]s(x%[2]s) -> x = A | x = B",
			a.Fluent.Name, strings.Repeat(", _", max(len(a.Args)-1, 0)))))
	}
	if !g.work.Spend(atomCost * tuples) {
		return
	}
	g.each(vars, theory.Bool(true), func() {
		if f := g.fact(a); !hasSpare(f) && strayArgument(f.Fluent, f.Args) == "" {
			g.facts = append(g.facts, f)
		}
	})
}

// tuples counts the values of vars among the constants and the pool, but stops a little past maxFacts.
func (g *grounder) tuples(vars []*theory.Variable) int {
	n := 1
	for _, v := range vars {
		members := min(v.Sort.Size(), maxFacts+1)
		if !v.Sort.Finite {
			members = len(membersOf(v.Sort, g.present))
		}
		n = min(n*members, maxFacts+1)
	}
	return n
}

func hasSpare(f theory.Fact) bool { return slices.ContainsFunc(f.Args, isSpare) }

// confine reports whether the sentences leave a fluent no facts outside the pool, and at most half of
// those within it. If so, it adds them. Unless it is patient, it gives up early on a wide range.
func (g *grounder) confine(f *theory.Fluent, sentences theory.And, patient bool) bool {
	params := seq.Map(f.Params, func(v *theory.Variable) *theory.Variable { return new(*v) }) // in no sentence
	head := theory.Atom{Fluent: f, Args: theory.Terms(params)}
	condition := necessaryFor(head, sentences)
	if len(condition) == 0 {
		return false
	}
	var found []theory.Fact
	most := g.tuples(params) / 2
	if !patient && slices.ContainsFunc(params, isWide) {
		most = min(most, narrow*g.tuples(slices.DeleteFunc(slices.Clone(params), isWide)))
	}
	failed := g.some(params, condition, func() bool {
		if !g.work.Spend(1) {
			return true
		} else if g.excludes(condition) {
			return false
		}
		fact := g.fact(head)
		found = append(found, fact)
		return hasSpare(fact) || len(found) > most
	})
	if failed || !g.work.Spend(atomCost*len(found)) {
		return false
	}
	g.facts = worldOf(append(g.facts, found...))
	return true
}

// listings gives, for each fluent that has an extension however f is satisfied, the tuples of those
// extensions. Every fact of the fluent is an instance of one.
func listings(f theory.Formula) map[*theory.Fluent][][]theory.Term {
	listed := map[*theory.Fluent][][]theory.Term{}
	switch f := f.(type) {
	case theory.Extension:
		if countsIn(theory.Arguments(f)...) == nil {
			listed[f.Fluent] = slices.Clip(f.Tuples)
		}
	case theory.Exists:
		return listings(f.Body)
	case theory.And:
		for _, part := range slices.Backward(f) {
			maps.Copy(listed, listings(part))
		}
	case theory.Or:
		for i, part := range f {
			more := listings(part)
			if i == 0 {
				listed = more
				continue
			}
			for fluent := range listed {
				if tuples, ok := more[fluent]; ok {
					listed[fluent] = append(listed[fluent], tuples...)
				} else {
					delete(listed, fluent)
				}
			}
		}
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Does, theory.Not, theory.Iff, theory.Forall, theory.AtLeast:
	}
	return listed
}
