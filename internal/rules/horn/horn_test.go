package horn_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"ken.example/ken/internal/rules/datalog"
	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
)

const declarations = `
.decl nat, p, q, init(x: number)
.decl f, edge, path(x: number, y: number)
.decl choose(n: number, k: number, v: number)
`

// read returns the model of a program, with little room, and the atoms of a goal.
func read(t *testing.T, text, goal string) (*horn.Model, []ruleset.Atom) {
	t.Helper()
	q, err := datalog.Read(t.Context(), &source.File{Text: declarations + text}, goal, nil)
	if err != nil {
		t.Fatal(err)
	}
	m := horn.NewModel(q.Program)
	m.SetRoom(1 << 20)
	return m, q.Atoms
}

const (
	naturals  = "nat(0). nat(n + 1) :- nat(n).\n"
	fibonacci = "f(0, 0). f(1, 1). f(n + 1, x + y) :- f(n, x), f(n - 1, y), n < 20.\n"
	factorial = "f(0, 1). f(n + 1, x * (n + 1)) :- f(n, x), n < 30.\n"
	pascal    = `nat(0). nat(n + 1) :- nat(n), n < 70.
		choose(n, 0, 1), choose(n, n, 1) :- nat(n).
		choose(n + 1, k + 1, a + b) :- choose(n, k, a), choose(n, k + 1, b).`
	largest = "q(9223372036854775807). q(1).\n"
)

func TestEndlessAndOverflowingPrograms(t *testing.T) {
	const follows, not, grows, overflows = "true", "false", "keeps growing", "does not fit in 64 bits"
	for _, c := range []struct{ name, text, goal, want string }{
		{name: "only demand ends", text: naturals + "p(x) :- nat(x), x < 9.", goal: "p(12)", want: not},
		{name: "only the closure ends", text: fibonacci, goal: "f(9, 35)", want: not},
		{name: "each ends for a part", text: naturals + fibonacci + "p(x) :- nat(x), f(x, 35).", goal: "p(9)", want: not},
		{name: "neither ends, but a proof does", text: naturals + "p(0) :- nat(x), x * x > 900.", goal: "p(0)", want: follows},
		{name: "neither ends", text: naturals, goal: "nat(-1)", want: "`nat` " + grows},
		{name: "an endless relation blocks", text: naturals + "p(7) :- !nat(7).", goal: "p(7)", want: not},
		{name: "an endless relation may block", text: naturals + "p(7) :- !nat(-7).", goal: "p(7)", want: "`nat` " + grows},
		{name: "a proof before an overflow", text: factorial, goal: "f(20, 2432902008176640000)", want: follows},
		{name: "no proof before an overflow", text: factorial, goal: "f(5, 121)", want: not},
		{name: "a row after an overflow", text: factorial + "p(n) :- f(n, _).", goal: "p(25)", want: overflows},
		{name: "its absence", text: factorial + "p(0) :- !f(25, _).", goal: "p(0)", want: overflows},
		{name: "far from an overflow", text: pascal, goal: "choose(4, 2, 7)", want: not},
		{name: "no wrapping", text: largest + "p(0) :- q(x), x + 1 < 0.", goal: "p(0)", want: overflows},
		{name: "another instance", text: largest + "p(0) :- q(x), x + 1 > 0.", goal: "p(0)", want: follows},
		{name: "rejected by a comparison", text: largest + "p(0) :- q(x), x * x > 5, x < 5.", goal: "p(0)", want: not},
		{name: "rejected by an atom", text: largest + "nat(1). p(0) :- q(x), x * x > 5, nat(x).", goal: "p(0)", want: not},
		{name: "a spurious query", text: "q(1). p(x + 1) :- q(x).", goal: "p(-9223372036854775808)", want: not},
		{name: "a power", text: "p(0) :- 3 ^ 40 > 0.", goal: "p(0)", want: overflows},
		{name: "a shift", text: "p(0) :- (1 bshl 63) < 0.", goal: "p(0)", want: overflows},
		{name: "a quotient", text: largest + "p(0) :- q(x), (-x - 1) / -1 < 0.", goal: "p(0)", want: overflows},
		{name: "no value", text: "q(0). p(0) :- q(x), 1 / x != 5.", goal: "p(0)", want: not},
	} {
		m, goal := read(t, c.text, c.goal)
		holds, err := m.Follows(t.Context(), goal[0])
		got := fmt.Sprint(holds)
		if reached, ok := errors.AsType[limit.Reached](err); ok {
			got = string(reached)
		} else if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: %s gives %q, want %q", c.name, c.goal, got, c.want)
		}
	}
}

func TestAnEndlessQuestionHoldsUpNoOther(t *testing.T) {
	m, goal := read(t, naturals+"p(0) :- nat(_).", "p(0) & nat(5)")
	if _, complete, err := m.Instances(t.Context(), goal[0], 5000); complete || err != nil {
		t.Errorf("p(0) has endless instances: %v, %v", complete, err)
	}
	if all, complete, err := m.Instances(t.Context(), goal[1], 1000); len(all) != 1 || !complete || err != nil {
		t.Errorf("nat(5) has one instance: %v, %v, %v", all, complete, err)
	}
	pattern := ruleset.Atom{Relation: goal[1].Relation, Args: []ruleset.Term{ruleset.Variable(0)}}
	if found, err := m.Matching(t.Context(), pattern, 2000); len(found) != 2000 || err != nil {
		t.Errorf("%d naturals: %v", len(found), err)
	}
}

func chain(length int, rules string) string {
	var text strings.Builder
	for i := range length {
		fmt.Fprintf(&text, "edge(%d, %d).\n", i, i+1)
	}
	return text.String() + rules
}

// Each whole closure has half a million facts.
func TestDemandDerivesLittle(t *testing.T) {
	for _, rules := range []string{
		"path(x, y) :- edge(x, y). path(x, y) :- edge(x, z), path(z, y).",
		"path(x, y) :- edge(x, y). path(x, y) :- path(x, z), edge(z, y).",
		// As in EL reasoning, a query about init would ask for all that leads to it, were it not answered already.
		"init(x) :- edge(x, _). init(y) :- path(_, y). path(x, x) :- init(x). path(x, y) :- path(x, z), edge(z, y).",
	} {
		for goal, want := range map[string]bool{"path(1, 1000)": true, "path(1, 0)": false, "path(1, 1001)": false} {
			m, atoms := read(t, chain(1000, rules), goal)
			if got, err := m.Follows(t.Context(), atoms[0]); got != want || err != nil || m.Spent() > 100_000 {
				t.Errorf("%s with %s: %v, %v after %d units of work", goal, rules, got, err, m.Spent())
			}
		}
	}
}

func TestGoesOnAfterItsContextEnds(t *testing.T) {
	m, goal := read(t, naturals, "nat(100)")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := m.Follows(ctx, goal[0]); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	if follows, err := m.Follows(t.Context(), goal[0]); !follows || err != nil {
		t.Error(follows, err)
	}
}
