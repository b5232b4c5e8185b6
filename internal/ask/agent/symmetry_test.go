package agent

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/result"
)

// eachSymmetricSample runs a test on theories with interchangeable constants. The test counts the cases that symmetry
// settles, of which there must be so many for each hundred seeds.
func eachSymmetricSample(t *testing.T, floor int, test func(t *testing.T, s *sample, engine limit.Engine, reduced *atomic.Int64)) {
	var reduced atomic.Int64
	ran := t.Run("seed", func(t *testing.T) {
		for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				random := rand.New(rand.NewPCG(uint64(seed), 0))
				text := randomtheory.Generate(random, randomtheory.Options{
					Symmetry: true, FiniteSorts: seed%5 != 0, Unknowns: seed%10 == 0,
					Either: seed&1 != 0, Senses: seed&2 != 0, Numbers: seed&4 != 0, Environment: seed&24 != 0, Programs: seed&48 == 16,
					Derived: seed%3 < 2 && (*allDerived || seed%13 == 1), // factors take no derived fluents
				}).Text
				t.Cleanup(func() {
					if t.Failed() {
						t.Log(text)
					}
				})
				s := &sample{Model: load(t, text), random: random}
				s.semantics = must.Get(reference.New(s.Theory, s.Theory.AllFluents()))(t)
				s.initial = must.Get(s.semantics.Initial(t.Context()))(t)
				test(t, s, [...]limit.Engine{limit.ExplicitOnly, limit.ExplicitOnly, limit.Factored}[seed%3], &reduced)
			})
		}
	})
	if t.Logf("symmetry settles %d cases", reduced.Load()); ran && *seeds >= 64 && int(reduced.Load()) < floor**seeds/100 {
		t.Errorf("that is under %d for each hundred seeds", floor)
	}
}

func withSymmetry(symmetry limit.Symmetry, engine limit.Engine, states int) limit.Limits {
	limits := forced(engine, states)
	limits.Symmetry = symmetry
	return limits
}

// Check replays all evidence on the theory as written, and fails if it is invalid.
func TestSymmetryChangesNoVerdict(t *testing.T) {
	eachSymmetricSample(t, 400, func(t *testing.T, s *sample, engine limit.Engine, reduced *atomic.Int64) {
		const states = 150
		graphs, properties := map[bool]*reference.Graph{false: s.explore(t, false), true: s.explore(t, true)}, s.Properties()
		on := must.Get(s.Check(t.Context(), properties, withSymmetry(limit.AlwaysSymmetry, engine, states)))(t)
		off := must.Get(s.Check(t.Context(), properties, withSymmetry(limit.NeverSymmetry, limit.ExplicitOnly, states)))(t)
		isSettled := true
		for i, got := range on.Properties {
			plain, want := off.Properties[i], modelcheck.Verdict(must.Get(graphs[got.Offline].Verdict(t.Context(), properties[i]))(t))
			isSettled = isSettled && plain.Verdict != result.Unknown && strings.Contains(plain.Reason, "whole graph")
			for _, other := range []result.Verdict{want, plain.Verdict} {
				if got.Verdict != other && got.Verdict != result.Unknown && other != result.Unknown {
					t.Errorf("%s is %v (%s), but %v with no symmetry, and %v by the reference", got.Name, got.Verdict, got.Reason, plain.Verdict, want)
				}
			}
			if plain.Symmetry != nil || got.Verdict == result.Unknown && plain.Verdict != result.Unknown && engine == limit.ExplicitOnly {
				t.Errorf("%s: got %s, and with no symmetry %s", got.Name, got.Reason, plain.Reason)
			} else if got.Symmetry != nil {
				reduced.Add(1)
			}
		}
		for _, w := range on.Warnings { // a trace may differ
			start := w.Message[:min(len(w.Message), 20)]
			if isSettled && !slices.ContainsFunc(off.Warnings, func(v result.Warning) bool { return strings.HasPrefix(v.Message, start) }) {
				t.Errorf("only symmetry gives the warning %v", w)
			}
		}
	})
}

func TestSymmetryChangesNoPlan(t *testing.T) {
	eachSymmetricSample(t, 50, func(t *testing.T, s *sample, engine limit.Engine, reduced *atomic.Int64) {
		var on, off result.Plan
		for out, symmetry := range map[*result.Plan]limit.Symmetry{&on: limit.AlwaysSymmetry, &off: limit.NeverSymmetry} {
			out.Result = result.Unsettled
			if err := s.planOnGraph(t.Context(), out, s.Theory.Goal, true, withSymmetry(symmetry, engine, 150), 1<<30); err != nil {
				t.Fatal(err)
			}
		}
		if off.Result != result.Unsettled && on.Result != off.Result || off.Optimal && (!on.Optimal || on.Steps != off.Steps) {
			t.Errorf("got %+v, and with no symmetry %+v", on, off)
		} else if strings.Contains(on.Reason, "up to symmetry") {
			reduced.Add(1)
		}
	})
}

// turns has processes that are served one at a time, and some more text.
func turns(n int, more string) string {
	return fmt.Sprintf(`sort Proc = 1..%d
		fluent Waiting(p: Proc), Holder: Proc?
		action ask(p)     { pre !Waiting(p) & Holder != p  add Waiting(p) }
		action grant(p)   { pre Waiting(p) & Holder = none  del Waiting(p)  Holder := p }
		action release(p) { pre Holder = p  Holder := none }
		init Waiting = {} & Holder = none
		`, n) + more
}

func TestWhatIsTakenUpToSymmetry(t *testing.T) {
	const served = "property p: AG forall p: Proc. holds(Waiting(p)) -> AF holds(Holder = p)"
	const safe = "property p: AG holds(Holder != none -> !Waiting(Holder))"
	for _, c := range []struct {
		name, text, symmetry string
		verdict              result.Verdict
		states               int
	}{
		{name: "a range", text: turns(6, safe), symmetry: "Proc", verdict: result.True, states: 13},
		{name: "an ordered range", text: turns(6, "action skip(p: Proc) { pre p < 3 }"+safe), verdict: result.True, states: 256},
		{name: "a mention", text: turns(6, "action skip { pre Waiting(2) }"+safe), symmetry: "5 of the 6 in Proc", verdict: result.True, states: 28},
		{name: "rigid facts", text: turns(6, "rigid Vip(p: Proc)  init Vip = {1}  action skip(p) { pre Vip(p) }"+safe), symmetry: "5 of the 6 in Proc", verdict: result.True, states: 28},
		{name: "strong fairness", text: turns(6, "strongly fair forall p. grant(p)\n"+served), symmetry: "5 of the 6 in Proc", verdict: result.True, states: 28},
		{name: "weak fairness", text: turns(6, "fair forall p. grant(p)\n"+served), symmetry: "5 of the 6 in Proc", verdict: result.False},
		{name: "two instances", text: turns(6, "property p: forall p: Proc, q: Proc. AG holds(Holder = p & Holder = q -> p = q)"), symmetry: "4 of the 6 in Proc", verdict: result.True},
		{name: "instances that are ordered", text: turns(6, "property p: forall p: Proc. AG holds(Holder = p -> Holder < 6)"), verdict: result.False},
		{name: "a sum", text: turns(6, "property p: AG holds(sum(p: Proc. 2) = 12)"), symmetry: "Proc", verdict: result.True, states: 13},
		{
			name: "a sum of a total function", symmetry: "Proc", verdict: result.True, states: 13,
			text: turns(6, "rigid Cost(p: Proc): 0..3  init forall p. Cost(p) = 2  property p: AG holds(sum(p: Proc. Cost(p)) = 12)"),
		},
		{
			name: "beside a property that mentions all", symmetry: "5 of the 6 in Proc", verdict: result.True, states: 28,
			text: turns(6, "property p: forall p: Proc. AG EF holds(Holder = p)  property q: exists p: Proc. AG EF holds(Holder = p)"),
		},
		{
			name: "beside a property that orders them", symmetry: "Proc", verdict: result.True, states: 13,
			text: turns(6, safe+"  property q: EF holds(exists p. Waiting(p) & p < Holder)"),
		},
		{name: "a thread each", text: turns(3, "program main { parallel p: Proc { do ask(p) } }  property p of main: AF done"), verdict: result.True},
		{
			name: "an instance that init singles out", symmetry: "4 of the 6 in Proc", verdict: result.False,
			text: turns(6, "fluent Late(p: Proc)  init Late = {5}  action hurry(p) { del Late(p) }  property p: forall p: Proc. holds(!Late(p))"),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := checkAll(t, c.text, limit.Limits{Symmetry: limit.AlwaysSymmetry, Engine: limit.ExplicitOnly}).Properties[0]
			if got.Verdict != c.verdict || strings.Join(got.Symmetry, "") != c.symmetry && c.verdict == result.True || c.states > 0 && got.States != c.states || got.Evidence == nil {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestPruningTriesFewSwapsOnInstancesThatDiffer(t *testing.T) {
	const n = 40
	m := load(t, turns(n, "property p: forall p: Proc. AG holds(Holder = p -> !Waiting(p))"))
	g, swaps := m.newGroup(m.Theory.AllFluents(), false, limit.Limits{}), 0
	q := g.ask(m.Theory.Properties[0])
	p := &pruner{view: &g.view, classes: m.Theory.Unmentioned(), keeps: func(theory.Swap) bool {
		swaps++
		return false
	}}
	if kept := instancesOf(p.prune(t.Context(), q.formula).Left); len(kept) != n || p.hasPruned || swaps != swapsPerInstance*n {
		t.Errorf("%d instances are kept after %d swaps", len(kept), swaps)
	}
}

func TestALassoIsUnfoldedUntilItIsFairToAll(t *testing.T) {
	text := turns(5, "strongly fair forall p. grant(p)\nfair forall p. ask(p)\nproperty p: AFG holds(Holder = none)")
	got := checkAll(t, text, limit.Limits{Symmetry: limit.AlwaysSymmetry}).Properties[0]
	if got.Verdict != result.False || got.Symmetry == nil || got.Evidence.Kind != result.Lasso {
		t.Fatalf("got %+v", got)
	}
	for p := 1; p <= 5; p++ {
		if !slices.ContainsFunc(got.Evidence.Nodes, func(n result.Node) bool { return n.Moves[0].Action == fmt.Sprintf("grant(%d)", p) }) {
			t.Errorf("%d is never served", p)
		}
	}
}

func TestSymmetryNeedsNoFlag(t *testing.T) {
	text := turns(70, "strongly fair forall p. grant(p)\nproperty p: forall p: Proc. AG (holds(Waiting(p)) -> AF holds(Holder = p))")
	output := func(workers int) string {
		check := checkAll(t, text, limit.Limits{Workers: workers, Engine: limit.ExplicitOnly})
		if got := check.Properties[0]; got.Verdict != result.True || !strings.Contains(got.Reason, "up to symmetry of 69 of the 70 in Proc") {
			t.Errorf("got %+v", got)
		}
		return string(must.Get(json.Marshal(check))(t))
	}
	if one, two := output(1), output(2); one != two {
		t.Errorf("got %s with one worker, and %s with two", one, two)
	}
	if got := checkAll(t, turns(6, "property p: AG EF holds(Waiting = {})"), limit.Limits{}).Properties[0]; got.Symmetry != nil || got.States != 256 {
		t.Errorf("on a small graph, got %+v", got)
	}
}
