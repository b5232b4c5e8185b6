package initial

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/show/describe"
)

func TestWorldsOfFunctions(t *testing.T) {
	const (
		jugs    = "sort Jug = {Small, Large} fluent Level(j: Jug): 0..5\ninit "
		numbers = "fluent X: -3..3, Y: 0..4\ninit "
		tickets = "fluent P(x), F(x): 0..1?\ninit "
		door    = "sort Person const Ada: Person fluent AtDoor: Person?, In(p: Person)\ninit "
	)
	for text, want := range map[string]int{
		jugs + "unknown Level":                          36,
		jugs + "forall j. Level(j) = 0":                 1,
		jugs + "Level = {(Small, 3), (Large, 5)}":       1,
		jugs + "Level != {(Small, 3), (Large, 5)}":      35,
		jugs + "sum(j. Level(j)) = 4":                   5,
		jugs + "count(j. Level(j) > 3) = Level(Small)":  4 + 2,
		jugs + "exists n: 0..9. forall j. Level(j) = n": 6,

		numbers + "X < Y":                 3 + 4 + 5 + 6 + 7,
		numbers + "X + Y = 5":             3,
		numbers + "X / Y = none":          7,
		numbers + "X % 2 = 1 & Y = X * X": 2,
		numbers + "abs(X) = Y":            7,

		tickets + "P = {} & F = {}":                                                       1,
		tickets + "P = {} & count(F) <= 2":                                                1 + 2 + 3,
		tickets + "P = {} & count(x. F(x) != none) = 1":                                   2,
		tickets + "P = {} & forall x. F(x) = none":                                        1,
		tickets + "count(P) = 1 & forall x. F(x) != none -> P(x)":                         3,
		tickets + "count(P) = 1 & forall x. P(x) <=> F(x) != none":                        2,
		tickets + "count(F) = 1 & forall x. P(x) -> F(x) > 0":                             3,
		tickets + "count(P) + count(F) <= 1":                                              4,
		tickets + "P = {} & (forall x. F(x) != 0) & count(x. F(x) = 1) = 1":               1,
		tickets + "P = {} & count(F) <= 2 & sum(x. F(x)) = 1":                             2,
		tickets + "P = {} & count(G) = 1 & forall x. F(x) = G(x) + 1 fluent G(x): -1..1?": 2,
		tickets + "F = {} & count(P) <= Cap fluent Cap: 0..2":                             1 + 2 + 3,

		"sort Person fluent AtDoor: Person? init unknown AtDoor": 2,
		door + "In = {} & unknown AtDoor":                        3,
		door + "In = {AtDoor}":                                   2,
		door + "forall p. In(p) <=> p = AtDoor":                  3,

		"sort Person fluent Seat(i: 1..3): Person init unknown Seat":                                  5,
		"fluent Next(i: 0..3): 0..3 init forall i. Next(Next(i)) = i":                                 10,
		"fluent Boss(x): Object? init count(Boss) <= 1":                                               3,
		"fluent P(i: 0..3) init forall i: 0..1. P(i) -> i = 1":                                        8,
		"fluent P(i: 0..3), Q(i: 2..5) init Q = {2, 5} & forall i: 0..3. P(i) <=> Q(i)":               1,
		"fluent Q(i: 1..6): 1..6 init forall i, j. i < j -> Q(i) != Q(j) & abs(Q(i) - Q(j)) != j - i": 4,
	} {
		t.Run(text, func(t *testing.T) {
			in := analyse(t, text)
			if got := classes(t, in, in.theory.AllFluents()); len(got) != want {
				t.Errorf("%d worlds, want %d: %q", len(got), want, slices.Sorted(maps.Keys(got)))
			}
		})
	}
}

// None of these would be within the limits of grounding if it tried each member of the range.
func TestARangeCostsOnlyItsDigits(t *testing.T) {
	const declarations = "sort N = -1000000000..1000000000 sort Side = {L, R}\nfluent "
	for text, want := range map[string]string{
		"X: N init X = -7":                                                    "X = -7",
		"X: N init X <= 1 & X > -2":                                           "X = -1 | X = 0 | X = 1",
		"X: N init X = 5 | X = 999999999":                                     "X = 5 | X = 999999999",
		"X: N, Y: N init X + Y = 5 & X - Y = 1":                               "X = 3, Y = 2",
		"X: N init X / 1000 = 4 & X % 1000 = 2":                               "X = 4002",
		"X: N init exists n: N. X = 2 * n & n = 21":                           "X = 42",
		"C(s: Side): N init forall s. C(s) = 0":                               "C(L) = 0, C(R) = 0",
		"C(s: Side): N init sum(s. C(s)) = 1 & forall s. C(s) >= 0":           "C(L) = 0, C(R) = 1 | C(L) = 1, C(R) = 0",
		"F(x): N? init count(F) <= 1 & forall x. !(F(x) != 3 & F(x) != none)": " | F(?1) = 3",
		"F(n: N): N? init forall n. F(n) = none":                              "",
		"F(n: N): Side?, X: N init F = {(8, L)} & F(X) = L":                   "F(8) = L, X = 8",
		"X: N, Seen(n: N) init Seen = {X, X + 1} & X = 9":                     "X = 9, Seen(9), Seen(10)",
	} {
		t.Run(text, func(t *testing.T) {
			in := analyse(t, declarations+text)
			var got []string
			each(t, in, in.theory.AllFluents(), func(w theory.World) { got = append(got, strings.Join(describe.Strings(w), ", ")) })
			if slices.Sort(got); strings.Join(got, " | ") != want {
				t.Errorf("got %q, want %s", got, want)
			}
		})
	}
}
