package certify_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/internal/testkit/testtheory"
)

// receipts restates the cost statements of a theory as facts, so that the reference, which knows nothing of costs, can tell
// what a step has cost on each branch. A statement adds its amount and the values of the loops around it to a fluent of
// its own.
type receipts struct {
	*theory.Theory
	first int // of those fluents
}

// addReceipts changes the theory itself.
func addReceipts(t *theory.Theory) receipts {
	r := receipts{Theory: t, first: len(t.Fluents)}
	for _, a := range r.Actions {
		a.Effects = r.restate(a.Effects, nil)
	}
	return r
}

func (r receipts) restate(effects []theory.Effect, loops []*theory.Variable) []theory.Effect {
	return seq.Map(effects, func(e theory.Effect) theory.Effect {
		switch e := e.(type) {
		case theory.Cost:
			amount := &theory.Variable{Sort: &theory.Sort{Finite: true, Numeric: true, Range: theory.Interval{High: 1 << 20}}}
			f := &theory.Fluent{Name: "paid", Index: len(r.Fluents), Params: append([]*theory.Variable{amount}, loops...)}
			r.Fluents = append(r.Fluents, f)
			add := theory.Add{Fluent: f, Args: append([]theory.Term{e.Amount}, theory.Terms(loops)...)}
			return theory.When{Cond: theory.Equal{Left: e.Amount, Right: theory.None{}}, Else: []theory.Effect{add}}
		case theory.When:
			return theory.When{Cond: e.Cond, Then: r.restate(e.Then, loops), Else: r.restate(e.Else, loops)}
		case theory.ForEach:
			return theory.ForEach{Vars: e.Vars, Body: r.restate(e.Body, slices.Concat(loops, e.Vars))}
		case theory.Either:
			return theory.Either(seq.Map(e, func(branch []theory.Effect) []theory.Effect { return r.restate(branch, loops) }))
		case theory.EitherOf:
			return theory.EitherOf{Vars: e.Vars, Cond: e.Cond, Body: r.restate(e.Body, loops)}
		case theory.Add, theory.Del, theory.Assign:
		}
		return e
	})
}

// dearest returns the most that a run from a world costs, or -1 if none ends. It reports false if a step is not possible.
func (r receipts) dearest(s *reference.Semantics, w theory.World, nodes []certify.Node, at int) (most int, isValid bool) {
	if nodes[at].Move.Action == nil {
		return 0, true
	}
	outcomes, refusal, _ := s.Do(theory.Belief{Worlds: []theory.World{w}}, nodes[at].Move)
	most = -1
	for _, o := range outcomes {
		edge := slices.IndexFunc(nodes[at].Next, func(e certify.Edge) bool { return e.Sensed == nil || slices.Equal(e.Sensed, o.Sensed) })
		for i := 0; i < len(o.Belief.Worlds) && edge >= 0; i++ {
			paid := 0
			after := slices.DeleteFunc(slices.Clone(o.Belief.Worlds[i]), func(f theory.Fact) bool {
				if f.Fluent.Index >= r.first {
					paid += f.Args[0].Index
				}
				return f.Fluent.Index >= r.first
			})
			if rest, isValid := r.dearest(s, after, nodes, nodes[at].Next[edge].To); !isValid {
				return 0, false
			} else if rest >= 0 {
				most = max(most, paid+rest)
			}
		}
	}
	return most, refusal == nil
}

func TestCostsAgreeWithReference(t *testing.T) {
	compared, varied := 0, 0
	for seed := range uint64(250) {
		s := subject{Rand: rand.New(rand.NewPCG(seed, 5))}
		text := randomtheory.Generate(s.Rand, randomtheory.Options{
			FiniteSorts: true, Costs: true, Senses: true, Either: seed%2 == 0, Numbers: seed%3 == 0, Derived: seed%5 == 0,
		}).Text
		s.theory = testtheory.Parse(t, text)
		s.Semantics = must.Get(reference.New(s.theory, s.theory.AllFluents()))(t)
		s.initial = must.Get(s.Initial(t.Context()))(t)
		if !s.theory.HasCosts() || len(s.initial.Worlds) > 32 || s.Branching() > 8 {
			continue
		}
		policies := [][]certify.Node{s.policy(), s.policy(), s.policy(), s.policy()}
		costs := seq.Map(policies, func(nodes []certify.Node) int { return must.Get(certify.Cost(t.Context(), s.theory, nodes))(t) })
		r := addReceipts(s.theory)
		paying := must.Get(reference.New(r.Theory, r.AllFluents()))(t)
		for i, nodes := range policies {
			var byWorld []int
			for _, w := range s.initial.Worlds {
				if most, isValid := r.dearest(paying, w, nodes, 0); isValid {
					byWorld = append(byWorld, most)
				}
			}
			if len(byWorld) < len(s.initial.Worlds) || slices.Max(byWorld) < 0 {
				continue
			} else if compared++; slices.Min(byWorld) < slices.Max(byWorld) {
				varied++
			}
			if costs[i] != slices.Max(byWorld) {
				t.Fatalf("seed %d: %v costs %d, want the most of %v\n%s", seed, nodes, costs[i], byWorld, text)
			}
		}
	}
	if compared < 300 || varied < 30 {
		t.Errorf("only %d policies were compared, and %d depend on the initial world", compared, varied)
	}
}

func TestTheCostOfASharedPolicyIsNotUnfolded(t *testing.T) {
	const n = 300
	names := seq.Map(seq.Range(0, n), func(i int) string { return fmt.Sprint("l", i) })
	th := testtheory.Parse(t, "sort Lamp = {"+strings.Join(names, ", ")+`}
fluent On(l: Lamp)
init On(l0) | On(l1)
action look(l: Lamp) { senses On(l) }
action press(l: Lamp) { add On(l)  cost 5 }`)
	var nodes []certify.Node
	for i, lamp := range th.Fluents[0].Params[0].Sort.Constants {
		args := []theory.Object{lamp.Object()}
		nodes = append(nodes,
			certify.Node{Move: theory.Move{Action: th.Actions[0], Args: args}, Next: []certify.Edge{{Sensed: []theory.Object{theory.True}, To: 2*i + 2}, {To: 2*i + 1}}},
			certify.Node{Move: theory.Move{Action: th.Actions[1], Args: args}, Next: []certify.Edge{{To: 2*i + 2}}})
	}
	if got, err := certify.Cost(t.Context(), th, append(nodes, certify.Node{})); got != 5*(n-1) || err != nil {
		t.Errorf("got %d, %v; want %d", got, err, 5*(n-1))
	}
}

func TestCostsSoFarEndWhereRunsDiffer(t *testing.T) {
	th := testtheory.Parse(t, `fluent Tired, Wet
init !Tired & (Wet | !Wet)
action walk { cost 2  when Tired { cost 1 }  add Tired }
action dry { when Wet { cost 7 } }`)
	walk, dry := certify.Step{Move: theory.Move{Action: th.Actions[0]}}, certify.Step{Move: theory.Move{Action: th.Actions[1]}}
	if got, err := certify.CostsSoFar(t.Context(), th, []certify.Step{walk, walk, dry, walk}); !slices.Equal(got, []int{2, 5}) || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}

func TestAPlanWithANameHasNoCost(t *testing.T) {
	th := testtheory.Parse(t, "fluent P  init !P  action take(x) { add P  cost 2 }")
	take := theory.Move{Action: th.Actions[0], Args: []theory.Object{{Sort: th.Sorts[0], Kind: theory.Named, Index: 1}}}
	if got, err := certify.Cost(t.Context(), th, certify.Chain([]certify.Step{{Move: take}})); !errors.Is(err, certify.ErrInfinite) {
		t.Errorf("got %d, %v", got, err)
	}
}

func TestEachStepCostsOneInATheoryWithoutCosts(t *testing.T) {
	th := lamps(t, 1)
	press := certify.Step{Move: theory.Move{Action: th.Actions[1], Args: []theory.Object{th.Fluents[0].Params[0].Sort.Member(0)}}}
	if got, err := certify.Cost(t.Context(), th, certify.Chain([]certify.Step{press, press, press})); got != 3 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}
