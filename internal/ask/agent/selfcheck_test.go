package agent

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// An engine whose bound is one too low is played by one that has read a tighter init.
func TestSelfCheckRefusesABoundThatIsTooLow(t *testing.T) {
	m := load(t, "fluent P(x) init count(P) <= 3 property p: holds(count(P) <= 2)")
	p := m.Theory.Properties[0]
	tighter := load(t, "fluent P(x) init count(P) <= 2 property p: holds(count(P) <= 2)")
	wrong := must.Get(tighter.Check(t.Context(), tighter.Theory.Properties, upTo(0)))(t).Properties[0]
	if wrong.Verdict != result.True || wrong.Evidence == nil {
		t.Fatalf("the tighter theory gives %+v", wrong)
	}
	plain := must.Get(m.plainFor(t.Context(), wrong.Evidence))(t)
	if err := replayVerdict(t.Context(), plain, p, wrong.Evidence, true); !errors.As(err, new(replay.Invalid)) {
		t.Errorf("evidence that omits the world with three individuals: got %v, want it refused", err)
	}
}

func constants(n int) string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint("C", i)
	}
	return strings.Join(names, ", ")
}

// eachLargeSort checks a theory over a sort T of 300 constants, finite and not. Every property must have
// evidence, and be true unless its name begins with "not".
func eachLargeSort(t *testing.T, text string, more func(*Model)) {
	t.Helper()
	for _, sort := range []string{"sort T = {" + constants(300) + "}\n", "sort T const " + constants(300) + ": T\n"} {
		m := load(t, sort+text)
		for _, p := range must.Get(m.Check(t.Context(), m.Theory.Properties, upTo(0)))(t).Properties {
			if (p.Verdict == result.True) == strings.HasPrefix(p.Name, "not") || p.Evidence == nil {
				t.Errorf("%s: got %+v", p.Name, p)
			}
		}
		more(m)
	}
}

func TestSelfCheckGroundsOnlyTheTuplesThatInitAllows(t *testing.T) {
	eachLargeSort(t, `rigid Road(a: T, b: T, c: T, d: T), Link(a: T, b: T, c: T)
		fluent At(a: T), Seen(a: T, b: T, c: T)
		action go(d, c, b, a) { pre Road(a, b, c, d) & Link(a, b, _) & At(a)  del At(_)  del Seen(_, _, _)  add At(b)  add Seen(a, b, c) }
		init forall a, b, c. Link(a, b, c) <=> Road(a, b, c, _)
		init At = {C0} & Road = {(C0, C1, C2, C3), (C1, C299, C5, C5)} & !Seen(_, _, _)
		property arrives: AF holds(At(C299) & Seen(C1, C299, C5))
		property loopless: AG holds(forall a, b, c, d. Road(a, b, c, d) -> a != b)`, func(m *Model) {
		if plan := must.Get(m.Plan(t.Context(), PlanOptions{Goal: "At(C299)"}, upTo(0)))(t); len(plan.Plan) != 2 {
			t.Errorf("got %+v, want a plan of two steps", plan)
		}
	})
}

func TestUnreadParametersAreOneCase(t *testing.T) {
	eachLargeSort(t, `fluent D(x: T), Done
		action go(a: T, b: T, c: T, d: T, e: T) { add Done  when a = C3 { add D(a) } }
		init D = {} & !Done
		property first: [go(C3, _, _, _, _)] holds(D(C3))
		property notSecond: [go(_, C3, _, _, _)] holds(D(C3))
		property notStuck: [go(_, C0, _, _, C7)] false
		property others: <go(_, _, C7, _, C9)> holds(Done) & [-] holds(Done)`, func(*Model) {})
}

func TestRunListsEveryValueOfAnUnreadParameter(t *testing.T) {
	m := load(t, "const A, B, C fluent Done action go(x, y) { add Done } init !Done")
	run := must.Get(m.Start(t.Context(), upTo(0)))(t)
	// Each is one of three constants or new, and two new ones are the same or not.
	if moves := must.Get(run.now.agent.Moves(t.Context(), run.now.state(), 1, true))(t); len(moves) != 17 {
		t.Errorf("got %v, want 17 moves", moves)
	}
}
