package theory_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/internal/testkit/testtheory"
)

// formulaMaker draws formulas over a finite and an infinite sort.
type formulaMaker struct {
	*rand.Rand
	*theory.Theory
}

func pick[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

func (m formulaMaker) term(sort *theory.Sort, scope []*theory.Variable) theory.Term {
	terms := []theory.Term{pick(m.Rand, sort.Constants)}
	for _, v := range scope {
		if v.Sort == sort {
			terms = append(terms, v, v)
		}
	}
	return pick(m.Rand, terms)
}

func (m formulaMaker) formula(depth int, scope []*theory.Variable) theory.Formula {
	f, sort := pick(m.Rand, m.Fluents), pick(m.Rand, m.Sorts)
	args := seq.Map(f.Params, func(p *theory.Variable) theory.Term { return m.term(p.Sort, scope) })
	if depth == 0 {
		atom, equal := theory.Atom{Fluent: f, Args: args}, theory.Equal{Left: m.term(sort, scope), Right: m.term(sort, scope)}
		return pick(m.Rand, []theory.Formula{atom, atom, atom, equal, equal, theory.Bool(m.IntN(2) == 0), theory.Extension{Fluent: f, Tuples: [][]theory.Term{args}}})
	}
	vars := []*theory.Variable{{Name: "x", Sort: sort}, {Name: "y", Sort: pick(m.Rand, m.Sorts)}}[:1+m.IntN(4)/3]
	part := func(bound ...*theory.Variable) theory.Formula { return m.formula(depth-1, slices.Concat(scope, bound)) }
	switch m.IntN(7) {
	case 0:
		return theory.Not{Body: part()}
	case 1:
		return theory.And{part(), part()}
	case 2:
		return theory.Or{part(), part()}
	case 3:
		return theory.Iff{Left: part(), Right: part()}
	case 4:
		return theory.Exists{Vars: vars, Body: part(vars...)}
	case 5:
		return theory.Forall{Vars: vars, Body: part(vars...)}
	}
	return theory.AtLeast{N: 1 + m.IntN(3), Vars: vars, Body: part(vars...)}
}

func (m formulaMaker) world() (w theory.World) {
	for range m.IntN(8) {
		f := pick(m.Rand, m.Fluents)
		args := seq.Map(f.Params, func(p *theory.Variable) theory.Object { return pick(m.Rand, p.Sort.Constants).Object() })
		w = append(w, theory.Fact{Fluent: f, Args: args})
	}
	return tidy(w)
}

func tidy(w theory.World) theory.World {
	return slices.CompactFunc(slices.SortedFunc(slices.Values(w), theory.Fact.Compare), theory.Fact.Equal)
}

func isNormal(f theory.Formula) bool {
	for part := range theory.Subformulas(f) {
		not, _ := part.(theory.Not)
		switch not.Body.(type) {
		case theory.Bool, theory.Not, theory.And, theory.Or, theory.Iff, theory.Exists, theory.Forall:
			return false
		case theory.Atom, theory.Equal, theory.Less, theory.AtLeast, theory.Extension, theory.Does:
		}
	}
	return len(theory.FreeVariables(f)) == 0
}

func TestNormalFormsKeepTheMeaning(t *testing.T) {
	th := testtheory.Parse(t, `sort S = {A, B}  const C, D  fluent P(x), Q(s: S), R(x, y)  init P = {} & Q = {} & R = {}`)
	m := formulaMaker{Rand: rand.New(rand.NewPCG(1, 2)), Theory: th}
	for i := range 3000 {
		f := m.formula(1+i%4, nil)
		normal, negation := theory.Normal(f), theory.Negation(f)
		if !isNormal(normal) || !isNormal(negation) {
			t.Fatalf("formula %d: %v or %v is not a sentence in normal form", i, normal, negation)
		}
		for range 4 {
			w := m.world()
			if want := reference.Holds(w, f); reference.Holds(w, normal) != want || reference.Holds(w, negation) == want {
				t.Fatalf("formula %d changes its meaning in %v", i, w)
			}
		}
	}
}

// forRandomTheories runs a test on theories over finite sorts, with their initial beliefs.
func forRandomTheories(t *testing.T, test func(*testing.T, *rand.Rand, *theory.Theory, *reference.Semantics, theory.Belief)) {
	t.Helper()
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 3))
		text := randomtheory.Generate(r, randomtheory.Options{FiniteSorts: true, Unknowns: true, Either: true, Senses: true, Derived: seed%3 == 0, Costs: seed%2 == 0}).Text
		th := testtheory.Parse(t, text)
		whole := must.Get(reference.New(th, th.AllFluents()))(t)
		test(t, r, th, whole, must.Get(whole.Initial(t.Context()))(t))
		if t.Failed() {
			t.Fatalf("seed %d:\n%s", seed, text)
		}
	}
}

// spell writes a set of worlds, on the kept fluents.
func spell(kept theory.FluentSet, worlds ...theory.World) string {
	return fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(seq.Map(worlds, func(w theory.World) string { return fmt.Sprint(project(kept, w)) })))))
}

func project(kept theory.FluentSet, w theory.World) theory.World {
	return slices.DeleteFunc(slices.Clone(w), func(f theory.Fact) bool { return !kept.Has(f.Fluent) })
}

// walk visits each move of the worlds on a random run, with the worlds that it leads to.
func walk(r *rand.Rand, whole *reference.Semantics, start theory.Belief, visit func(theory.World, theory.Move, []theory.World)) {
	next := start.Worlds
	for step := 0; step < 6 && len(next) > 0; step++ {
		w := pick(r, next)
		next = nil
		for _, move := range whole.Moves(reference.Name(w), true) {
			after := whole.DoOffline(w, move)
			visit(w, move, after)
			next = append(next, after...)
		}
	}
}

func TestASliceEvolvesByItself(t *testing.T) {
	proper := 0
	forRandomTheories(t, func(t *testing.T, r *rand.Rand, th *theory.Theory, whole *reference.Semantics, start theory.Belief) {
		kept := th.Slice(th.Goal)
		if slices.Contains(kept, false) {
			proper++
		}
		sliced := must.Get(reference.New(th, kept))(t) // which checks that the slice is closed
		walk(r, whole, start, func(w theory.World, move theory.Move, after []theory.World) {
			if got, want := spell(kept, sliced.DoOffline(project(kept, w), move)...), spell(kept, after...); got != want {
				t.Errorf("%v in %v gives %s, want %s", move, w, got, want)
			}
			if reference.Holds(project(kept, w), th.Goal) != reference.Holds(w, th.Goal) {
				t.Errorf("the slice does not decide the goal in %v", w)
			}
		})
	})
	if proper < 10 {
		t.Errorf("only %d slices leave out a fluent", proper)
	}
}

type binding = map[*theory.Variable]theory.Term

// changes are what one outcome of a rule adds, deletes and pays.
type changes struct {
	adds, dels theory.World
	costs      []theory.Term
}

// run extends each outcome by what a rule does in w, as the comment on Rule says.
func run(r theory.Rule, w theory.World, values binding, outcomes []changes) []changes {
	if len(r.Vars) > 0 {
		v, rest := r.Vars[0], r
		rest.Vars = r.Vars[1:]
		for _, c := range v.Sort.Constants {
			values[v] = c
			outcomes = run(rest, w, values, outcomes)
		}
		delete(values, v)
		return outcomes
	}
	if !reference.Holds(w, theory.Substitute(r.Cond, values)) {
		return outcomes
	}
	ground := func(a theory.Atom) theory.Fact {
		args := theory.Substitute(a, values).(theory.Atom).Args
		return theory.Fact{Fluent: a.Fluent, Args: seq.Map(args, func(t theory.Term) theory.Object { return t.(*theory.Constant).Object() })}
	}
	outcomes = seq.Map(outcomes, func(c changes) changes {
		return changes{adds: slices.Concat(c.adds, seq.Map(r.Adds, ground)), dels: slices.Concat(c.dels, seq.Map(r.Dels, ground)), costs: slices.Concat(c.costs, r.Costs)}
	})
	for _, inner := range r.Nested {
		outcomes = run(inner, w, values, outcomes)
	}
	for _, choice := range r.Choices {
		outcomes = slices.Concat(seq.Map(choice, func(branch theory.Rule) []changes { return run(branch, w, values, outcomes) })...)
	}
	return outcomes
}

func (c changes) apply(w theory.World) theory.World {
	isDeleted := func(f theory.Fact) bool { return slices.ContainsFunc(c.dels, f.Equal) }
	return tidy(append(slices.DeleteFunc(slices.Clone(w), isDeleted), c.adds...))
}

func TestACostedRuleCountsEveryTurn(t *testing.T) {
	th := testtheory.Parse(t, `sort S = {A, B, C}  fluent P(s: S), Q, Idle  rigid Toll: 0..9  init P = {A, B} & !Q & Idle & Toll = 4
		action go { forall s: S where P(s) { cost 2 }  forall s: S { cost 10 }  when Q { cost 100 } else { cost Toll } }`)
	if kept := th.Slice(); !th.HasCosts() || slices.Contains(kept, true) || len(th.Rule(th.Actions[0], kept).Nested) > 0 {
		t.Errorf("a check has to keep %v", kept)
	}
	kept := th.CostedSlice()
	if want := (theory.FluentSet{true, true, false, true}); !slices.Equal(kept, want) {
		t.Errorf("got the slice %v, want %v", kept, want)
	}
	var paid []string
	w := must.Get(reference.NewInit(th).Belief(t.Context(), kept))(t).Worlds[0]
	for _, c := range run(th.CostedRule(th.Actions[0], kept), w, binding{}, []changes{{}})[0].costs {
		if apply, ok := c.(*theory.Apply); ok {
			paid = append(paid, apply.Function.Name)
		} else {
			paid = append(paid, fmt.Sprint(c))
		}
	}
	if got := fmt.Sprint(paid); got != "[2 2 10 10 10 Toll]" {
		t.Errorf("it pays %s", got)
	}
}

func TestRulesDoWhatEffectsAndAxiomsSay(t *testing.T) {
	steps := 0
	forRandomTheories(t, func(t *testing.T, r *rand.Rand, th *theory.Theory, whole *reference.Semantics, start theory.Belief) {
		kept := pick(r, []theory.FluentSet{th.AllFluents(), th.Slice(th.Goal)})
		walk(r, whole, start, func(w theory.World, move theory.Move, after []theory.World) {
			values := binding{}
			for i, p := range move.Action.Params {
				values[p] = p.Sort.Constants[move.Args[i].Index]
			}
			w = project(kept, w)
			worlds := seq.Map(run(th.Rule(move.Action, kept), w, values, []changes{{}}), func(c changes) theory.World { return c.apply(w) })
			if got, want := spell(th.AllFluents(), worlds...), spell(kept, after...); got != want {
				t.Errorf("%v in %v gives %s, want %s", move, w, got, want)
			}
			steps++
		})
	})
	if steps < 1000 {
		t.Errorf("only %d steps were compared", steps)
	}
}
