package agent

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// fullyObservable writes a theory whose actions sense all that they leave to chance.
func fullyObservable(r *rand.Rand) string {
	facts := []string{"P", "Q", "R", "S", "T"}
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	literal := func() string { return pick("", "!") + pick(append(facts, "Reach(C)", "N = 1")...) }
	condition := func() string { return pick("true", literal(), literal()+" & "+literal(), literal()+" | "+literal()) }
	change := func() string {
		plain := pick("add ", "del ") + pick(facts...)
		return pick(plain, plain, "when "+condition()+" { "+plain+" }")
	}
	text := `sort Place = {A, B, C}
fluent P, Q, R, S, T, N: 0..2
derived Reach(p: Place) := p = A | Reach(A) & p = B & (P | Q) | Reach(B) & p = C & R
init !P & !Q & !R & !S & !T & N = 0
`
	for i := range 5 {
		chance := pick("", "either { "+change()+" "+change()+" } or { "+change()+" }", "either { N := 1 } or { N := 2 "+change()+" } or { }")
		text += fmt.Sprintf("action a%d { pre %s  %s  %s  senses after N  senses after %s }\n", i, condition(), change(), chance, strings.Join(facts, " senses after "))
	}
	return strings.ReplaceAll(text+"goal "+pick(facts...)+" & "+literal()+" & "+literal(), "!N = 1", "N != 1")
}

// spoil makes one change to a policy, which may leave it valid.
func spoil(r *rand.Rand, policy []result.PolicyNode) []result.PolicyNode {
	policy = slices.Clone(policy)
	node := &policy[r.IntN(len(policy))]
	if node.Action == "" {
		return policy
	}
	node.Outcomes = slices.Clone(node.Outcomes)
	switch o := &node.Outcomes[r.IntN(len(node.Outcomes))]; r.IntN(3) {
	case 0:
		node.Action = fmt.Sprint("a", r.IntN(5))
	case 1:
		o.To = r.IntN(len(policy))
	default:
		o.When = [][]string{{"P"}, {"!Reach(C)"}, {"N != 1", "!S"}}[r.IntN(3)]
	}
	return policy
}

func TestBothSearchesForRetriesAgreeAndSoDoTheirRechecks(t *testing.T) {
	var cyclic, none, valid, invalid int
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := fullyObservable(random)
		m := load(t, text)
		r := &planRequest{Model: m, PlanOptions: PlanOptions{Cyclic: true}, aim: m.Theory.Goal, limits: upTo(0)}
		if !r.isFullyObservable(t.Context()) {
			t.Fatalf("not fully observable:\n%s", text)
		}
		got, want := must.Get(r.retrying(t.Context(), math.MaxInt64))(t), r.unsettled()
		if err := m.planCyclic(t.Context(), want, r.aim, r.limits, math.MaxInt64); err != nil || got.Result != want.Result {
			t.Fatalf("%s, and on the graph %s (%v):\n%s", got.Result, want.Result, err, text)
		}
		if got.Result == result.None {
			none++
		} else if got.Cyclic {
			cyclic++
		}
		for i := 0; i < 6 && got.Policy != nil; i++ {
			policy := spoil(random, got.Policy)
			if !slices.ContainsFunc(policy, result.PolicyNode.HasWhen) {
				continue
			}
			byCircuit, byReference := m.problem(r.aim).Check(t.Context(), &result.Plan{Policy: policy}), m.checkCyclic(t.Context(), policy, r.aim)
			_, isInvalid := errors.AsType[replay.Invalid](byCircuit)
			if (byCircuit == nil) != (byReference == nil) || byCircuit != nil && !isInvalid {
				t.Fatalf("%v, and by the reference %v, of %v in\n%s", byCircuit, byReference, policy, text)
			} else if isInvalid {
				invalid++
			} else {
				valid++
			}
		}
	}
	if min(cyclic, none, valid, invalid) < 10 {
		t.Errorf("%d cyclic, %d without a policy, %d spoilt ones valid and %d invalid", cyclic, none, valid, invalid)
	}
}

func TestAPolicyIsProvedWithoutListingTheWorldsThatItReaches(t *testing.T) {
	m := load(t, `
fluent At: 0..60, Flat, Spare(p: 0..60)
action drive { pre !Flat & At < 60  At := At + 1  either { add Flat } or { }  senses after Flat }
action change(p) { pre At = p & Spare(p)  del Spare(p)  del Flat }
init At = 0 & !Flat & forall p. Spare(p)
goal At = 60 & !Flat`)
	if got := must.Get(m.Plan(t.Context(), PlanOptions{Cyclic: true}, upTo(100_000)))(t); got.Result != result.Planned || len(got.AsPolicy()) > 200 {
		t.Errorf("%s, with %d nodes: %s", got.Result, len(got.Policy), got.Reason)
	}
}

func TestPlannersUseTheConstantsOfAnInfiniteSort(t *testing.T) {
	var lamps []string
	for i := range 30 {
		lamps = append(lamps, fmt.Sprint("L", i))
	}
	all := strings.Join(lamps, ", ")
	const dynamics = "sort Lamp\nconst %s: Lamp\nfluent On(l: Lamp)\naction off(l) { del On(l) }\naction on(l) { add On(l) }\ninit On = {%[1]s}\ngoal "
	m := load(t, fmt.Sprintf(dynamics, all)+"!On("+strings.Join(lamps, ") & !On(")+")") // which leaves no symmetry
	if got := must.Get(m.Plan(t.Context(), PlanOptions{}, upTo(100_000)))(t); got.Steps != 30 || got.Optimal {
		t.Errorf("%s of %d steps, optimal %t: %s", got.Result, got.Steps, got.Optimal, got.Reason)
	}
	// Among the constants alone the first goal holds at the start, and the second is out of reach.
	for _, goal := range []string{"forall l: Lamp. On(l)", "count(On) = 31"} {
		r := &planRequest{Model: m, aim: must.Get(m.Sentence(goal))(t)}
		out := r.unsettled()
		if err := m.problem(r.aim).SolveOnConstants(t.Context(), out, false, upTo(100_000)); err != nil || out.Result != result.Unsettled {
			t.Errorf("%s: %s, %v", goal, out.Result, err)
		}
	}
}

func TestOnlyAPolicyThatSaysSoIsJudgedAsStrongCyclic(t *testing.T) {
	for _, text := range []string{`
fluent Holding
action grasp { either { add Holding } or { }  senses after Holding }
init !Holding
goal Holding`, `
rigid Left
fluent Got
exogenous action a { pre Left & !Got  add Got }
exogenous action b { pre !Left & !Got  add Got }
fair a
fair b
init !Got & unknown Left
goal Got`} {
		m := load(t, text)
		plan := must.Get(m.Plan(t.Context(), PlanOptions{Cyclic: true, Optimal: true}, upTo(0)))(t)
		if err := m.checkPlan(t.Context(), plan, m.Theory.Goal); plan.Result != result.Planned || plan.AtLeast > 0 || err != nil {
			t.Errorf("%s, at least %d, %v:%s", plan.Result, plan.AtLeast, err, text)
		}
		plan.StrongCyclic = false
		if _, isInvalid := errors.AsType[replay.Invalid](m.checkPlan(t.Context(), plan, m.Theory.Goal)); !isInvalid {
			t.Errorf("it passes as an ordinary policy:%s", text)
		}
	}
}

func TestFewestStepsAreNotCalledOptimalWhereThereAreCosts(t *testing.T) {
	m := load(t, `
fluent There, Rain
exogenous action shower { pre !Rain  add Rain }
action fly { add There  cost 9 }
action walk { add There  cost 1 }
init !There & Rain
goal There`)
	if got := must.Get(m.Plan(t.Context(), PlanOptions{Optimal: true}, upTo(0)))(t); got.Result != result.Planned || got.Optimal || len(got.Warnings) == 0 {
		t.Errorf("%+v", got)
	}
}
