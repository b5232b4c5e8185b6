package ground_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/testtheory"
)

// Each action has 40^10 bindings, on a relation that changes. Past 20,000,000 of them, grounding would fail.
func TestOnlyReachableInstancesAreMade(t *testing.T) {
	list := func(n int, format, separator string) string {
		return strings.Join(seq.Map(seq.Range(0, n), func(i int) string {
			return strings.NewReplacer("#", fmt.Sprint(i), "+", fmt.Sprint(i+1)).Replace(format)
		}), separator)
	}
	vars, chain := list(10, "x#: Node", ", "), list(9, "Tie(x#, x+)", " & ")
	const body = "del Tie(x2, x3) add Tie(x0, x9) add Closed"
	for _, action := range []string{
		fmt.Sprintf("(%s) { pre %s %s }", vars, chain, body),
		fmt.Sprintf("(%s) { when %s { %s } }", vars, chain, body),
		fmt.Sprintf("(%s, y: Node) { pre y = x9 & (%s & !Closed | %[2]s & Tie(y, y)) %s }", vars, chain, body),
		fmt.Sprintf("{ forall %s where %s { %s } }", vars, chain, body),
		fmt.Sprintf("{ pre exists %s. %s  add Tie(N0, N9) add Closed }", vars, chain),
	} {
		th := testtheory.Parse(t, fmt.Sprintf(`
			sort Node = {%s}
			fluent Tie(a: Node, b: Node), Closed
			action close %s
			init Tie = {%s} & !Closed
			goal Closed`, list(40, "N#", ", "), action, list(9, "(N#, N+)", ", ")))
		if problem := must.Get(ground.Task(t.Context(), th, th.Goal, theory.Call))(t); len(problem.Actions) != 1 {
			t.Errorf("%s has %d instances", action, len(problem.Actions))
		}
	}
}

func TestADefinitionThatBoundsNothingCostsOnlyWhatIsRead(t *testing.T) {
	th := testtheory.Parse(t, `
		sort N = 1..1000
		fluent Lit(n: N)
		derived Dark(a: N, b: N, c: N) := !Lit(a) & !Lit(b) & !Lit(c)
		derived Late(a: N) := Dark(a, a, 3)
		action blow(n: N) { pre Lit(n) del Lit(n) }
		init Lit = {1, 2, 3}
		goal Late(1)`)
	if problem := must.Get(ground.Task(t.Context(), th, th.Goal, theory.Call))(t); sorted(problem.Atoms) != "Dark(1, 1, 3) Late(1) Lit(1) Lit(3)" {
		t.Errorf("got the atoms %v", problem.Atoms)
	}
}

// Over 30 numbers the joins go through covers, which they do not in the small sorts of random theories.
func TestJoinsIntoDisjunctionsAgreeWithTheReference(t *testing.T) {
	const frame = `
		sort N = 1..30
		rigid Left(a: N, b: N), Right(a: N, b: N), Via(a: N, b: N, c: N)
		fluent On(n: N)
		init Left = {(1, 2), (2, 3), (5, 30)} & Right = {(3, 1), (3, 2), (5, 2), (7, 7)} & Via = {(1, 4, 5), (5, 7, 7), (2, 3, 6)} & On = {1, 2}
		goal forall n. !On(n)
		action clear(n: N) { pre On(n) del On(n) }
		action spread(x: N) `
	for _, action := range []string{
		"{ pre exists y. On(y) & (Left(y, x) | Right(x, y))  add On(x) }",
		"{ pre exists y. !On(y) & (Left(x, y) | Right(y, x) & On(x))  add On(x) }",
		"{ pre On(x)  forall y where Left(x, y) | (exists z. Via(x, y, z) & !On(z)) { add On(y) } }",
		"{ pre On(x)  forall y, z where !On(y) & (Via(x, y, z) | Right(z, x) & y = 9) { add On(z) } }",
		"{ pre count(y. Left(y, x) | Right(x, y)) = 2  add On(x) }",
		"{ pre On(x)  either y where Left(x, y) | Right(y, x) { add On(y) } }",
	} {
		for seed := range uint64(2) {
			if c := walkAtRandom(t, rand.New(rand.NewPCG(seed, 4)), frame+action); c.kept == 0 {
				t.Errorf("%s: no move was compared", action)
			}
		}
	}
}

func TestActionsComeInTheOrderOfTheText(t *testing.T) {
	th := testtheory.Parse(t, `
		sort Place = {A, B, C}
		rigid Road(x: Place, y: Place)
		fluent At(x: Place), Rested
		action go(x: Place, y: Place) { pre At(x) & Road(x, y) del At(x) add At(y) }
		action rest(x: Place) { pre At(x) add Rested }
		init Road = {(B, A), (A, C), (C, B)} & At = {C} & !Rested
		goal Rested`)
	var names []string
	for _, a := range must.Get(ground.Task(t.Context(), th, th.Goal, theory.Call))(t).Actions {
		names = append(names, a.Name)
	}
	if got := strings.Join(names, " "); got != "go(B, A) go(A, C) go(C, B) rest(A) rest(B) rest(C)" {
		t.Errorf("got %s", got)
	}
}
