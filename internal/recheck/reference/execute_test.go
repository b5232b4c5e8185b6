package reference_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/testtheory"
)

// first is the first action, with some arguments.
func (s subject) first(args ...theory.Object) theory.Move {
	return theory.Move{Action: s.theory.Actions[0], Args: args}
}

// name is a name of the sort of the first fluent's last argument.
func (s subject) name(index int) theory.Object {
	return theory.Object{Sort: s.theory.Fluents[0].Value().Sort, Kind: theory.Named, Index: index}
}

func spell[T any](items []T) string {
	return fmt.Sprint(slices.Sorted(slices.Values(seq.Map(items, func(item T) string { return fmt.Sprint(item) }))))
}

func TestMisfires(t *testing.T) {
	const head = "sort Item fluent X: 0..3, F(i: 0..1): 0..3?, P(i: 0..1), G(x: Item): 0..1? init X = 3 & F = {} & P = {} & G = {} "
	for action, want := range map[string]string{
		"a { X := X + 1 }":                                       "a would write 4 into X, whose sort is 0..3",
		"a { X := F(0) }":                                        "a would write none into X, whose sort is 0..3",
		"a { either { } or { add P(X) } }":                       "a would add P(3), where 3 is not in 0..1",
		"a { F(X) := none }":                                     "a would write into F(3), where 3 is not in 0..1",
		"a { forall i: 1..2 { F(0) := i } }":                     "a would give F(0) both 1 and 2",
		"a(x: Item) { G(x) := 0  G(x) := 1 }":                    "a(#1) would give G(#1) both 0 and 1",
		"a { forall y { G(y) := none } either x { G(x) := 1 } }": "a would give G(?1) both none and 1",
		"a { when X < 3 { X := X + 1 } }":                        "<nil>",
		"a { F(0) := X  F(X - 3) := 3  del P(X) }":               "<nil>",
		"a { either { X := 1 } or { X := 2 } }":                  "<nil>",
	} {
		s := load(t, head+"action "+action)
		misfire := s.Misfire(s.initial.Worlds[0])
		if got := fmt.Sprint(misfire); got != want {
			t.Errorf("%s: %s, want %s", action, got, want)
		}
		if moves := s.Moves(s.initial, false); (len(moves) == 0) != (misfire != nil) {
			t.Errorf("%s has the moves %v", action, moves)
		}
	}
}

func TestNewWantsWhatMisfiresRead(t *testing.T) {
	for statements, safe := range map[string]bool{
		"when Q { X := (X + 1) % 4 }":                 true,
		"when Q { X := 1 } else { X := 2 }":           true,
		"when Q { F(0) := 1 }  F(1) := 2":             true,
		"when Q { forall i { F(i) := X / (X + 1) } }": true,
		"when Q { X := X + 1 }":                       false,
		"when Q { X := 3 / X }":                       false,
		"when Q { X := 1 }  X := 2":                   false,
		"when Q { F(0) := 1 }  F(1) := X + 1":         false,
		"forall i: 0..1 { when Q { X := i } }":        false,
	} {
		th := testtheory.Parse(t, "fluent Q, X: 0..3, F(i: 0..1): 0..3 init Q & X = 0 & unknown F action a { "+statements+" }")
		if _, err := reference.New(th, theory.FluentSet{false, !safe, false}); (err == nil) != safe {
			t.Errorf("%s without Q: %v", statements, err)
		}
	}
}

func TestOutcomes(t *testing.T) {
	for text, want := range map[string]string{
		"fluent At: Person? init unknown At action a { senses At }":                                                       "[{[#1] {[#1] [[At = #1]] []}} {[none] {[] [[]] []}}]",
		"fluent At: Person init unknown At action a { senses At  senses after At }":                                       "[{[#1 #1] {[#1] [[At = #1]] []}}]",
		"fluent X: 0..2 init unknown X exogenous action a { pre X > 0  X := X + 1 }":                                      "[{[] {[] [[X = 2]] []}}]",
		"fluent X: 0..2 init X = 2 action a { X := 1 } hidden action up { X := X + 1 }":                                   "[{[] {[] [[X = 1] [X = 2]] []}}]",
		"fluent X: 0..2 init X = 0 action a { either n: 0..2 where n > 2 { X := n } }":                                    "[{[] {[] [[X = 0]] []}}]",
		"fluent P(x: Person), Q(x: Person) init P = {} & Q = {} action a { either x { add P(x) } either y { add Q(y) } }": "[{[] {[] [[P(?1) Q(?1)] [P(?1) Q(?2)]] []}}]",
	} {
		s := load(t, "sort Person "+text)
		outcomes, refusal, err := s.Do(s.initial, s.first())
		if got := spell(outcomes); got != want || refusal != nil || err != nil {
			t.Errorf("%s: %s, %v, %v; want %s", text, got, refusal, err, want)
		}
	}
}

func TestAKeptNameStaysAndCanBePicked(t *testing.T) {
	s := load(t, "sort Person fluent At: Person? init At = none action a { either x { At := x } }")
	for offline, want := range map[bool]string{
		false: "[{[#4] [[At = #4] [At = ?1]] []}]",
		true:  "[{[#4 #5] [[At = #5]] []} {[#4] [[At = #4]] []}]",
	} {
		if got := spell(must.Get(s.Successors(s.initial, s.first(), offline, s.name(4)))(t)); got != want {
			t.Errorf("offline %v: %s, want %s", offline, got, want)
		}
	}
}

func TestAnEndlessClosureIsTooLarge(t *testing.T) {
	s := load(t, "fluent P(x) init P = {} hidden action come(x) { add P(x) }")
	if _, err := s.Close(s.initial); !errors.As(err, new(reference.TooLarge)) {
		t.Errorf("got %v, want a TooLarge", err)
	}
}

func TestAnEventIsEnabledIfSomeMatchIsInEveryWorld(t *testing.T) {
	s := load(t, "fluent P(x) init count(P) = 1 exogenous action leave(x) { pre P(x) } action take(x) { pre P(x) }")
	x := &theory.Variable{Name: "x", Sort: s.name(1).Sort}
	enabled := func(action int, arg theory.Term) bool {
		return s.Enabled(s.initial, theory.Pattern{Action: s.theory.Actions[action], Args: []theory.Term{arg}}, reference.Bindings{x: s.name(1)})
	}
	if !enabled(0, nil) || enabled(0, x) || enabled(1, nil) {
		t.Errorf("leave(_) is %v, leave(#1) %v and take(_) %v", enabled(0, nil), enabled(0, x), enabled(1, nil))
	}
	if got := spell(s.Moves(s.initial, false)); got != "[leave(#1)]" {
		t.Errorf("the steps are %s", got)
	}
}

func TestBoundObjectsAreNotRenamedAway(t *testing.T) {
	s := load(t, "fluent P(x) init P = {}")
	names := []theory.Object{s.name(1), s.name(2)}
	having := func(i int) theory.Belief {
		return theory.Belief{Names: names, Worlds: []theory.World{{{Fluent: s.theory.Fluents[0], Args: names[i : i+1]}}}}
	}
	var table reference.Table
	got := []int{table.InternWith(having(0), names[:1]), table.InternWith(having(1), names[:1]), table.InternWith(having(1), names[1:])}
	if !slices.Equal(got, []int{0, 1, 0}) {
		t.Errorf("the beliefs have the numbers %v", got)
	}
}

func TestAWideRangeIsNotGoneThrough(t *testing.T) {
	s := load(t, `sort N = 0..1000000000 fluent X: N init X = 0
		action up(m: N, n: N) { pre m = n + 1 & n = X & exists k: N. k - 1 = X  X := m }
		action down(n: N) { pre X - 2 < n & n < X  forall k: N where k = n { X := k } }`)
	g := s.explore(t, false, 1000)
	if got := spell(s.Moves(g.Beliefs[999], false)); got != "[down(998) up(1000, 999)]" {
		t.Errorf("the moves of %v are %s", g.Beliefs[999], got)
	}
}
