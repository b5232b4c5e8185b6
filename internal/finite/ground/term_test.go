package ground_test

import (
	"math/rand/v2"
	"testing"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/testkit/testtheory"
)

// Each action joins others that reach every world, and the goal reads every fluent, so that little is pruned.
func TestTermsAgreeWithTheReference(t *testing.T) {
	const frame = `
		sort Side = {L, R}
		rigid Weight(s: Side): -2..3?
		fluent X: -1..2, Y: 0..2?, Level(s: Side): 0..2, Held: Side?, P(i: 0..2)
		action setX(n: -1..2) { X := n }
		action setY(n: 0..3) { Y := n }
		action clear { Y := none  Held := none }
		action setLevel(s: Side, n: 0..2) { Level(s) := n  Held := s }
		action flip(i: 0..2) { when P(i) { del P(i) } else { add P(i) } }
		init Weight = {(L, -2)} & X < 1 & Y != 1 & Held = none & P = {X + 1} & forall s. Level(s) = 1
		goal X + Y = Level(Held) | P(X) & count(P) = 2
		action tested`
	for _, action := range []string{
		"{ X := X + 1 }",
		"{ Y := X / Level(L) }",
		"{ X := X * Y % 3 }",
		"{ Level(Held) := abs(X) }",
		"{ Level(L) := Level(R)  Level(R) := Level(L) }",
		"{ Level(Held) := 1  Level(L) := X }",
		"{ forall s { Level(s) := min(Level(s) + 1, 2) } }",
		"{ X := count(P) - Level(L) }",
		"{ X := sum(s. Weight(s) * Level(s)) + 3 }",
		"{ Y := sum(i: 0..1. Y - X - i) }",
		"{ add P(X)  del P(Y + 1) }",
		"(n: -1..3) { pre P(n) | Y = n  X := 0 }",
		"(n: -3..0) { pre exists s. Weight(s) = n  X := n + 2 }",
		"{ pre X + Y - Level(L) >= Level(R)  X := 0 }",
		"{ pre X + Y + Level(L) = Weight(Held) + 4  X := 0 }",
		"{ pre X + Level(R) + Level(L) != 2  X := 0 }",
		"{ pre count(P) + 9000000000000000000 > -9000000000000000000  X := 0 }",
		"{ pre Y = Level(Held)  X := 0 }",
		"{ pre count(Y) < count(P)  X := 0 }",
		"{ pre P = {X, Y} | Level = {(Held, 2), (R, X)}  X := 0 }",
		"{ either i: 0..2 where P(i) { X := i } }",
		"{ either n: -1..2 { X := n } }",
		"{ either s where Level(s) > X { Held := s  either { Y := 0 } or { either i where !P(i) { add P(i) } } } }",
		"{ forall s where Level(s) > 0 { either n: 0..2 where n < Level(s) { Level(s) := n } } }",
		"{ senses Y  senses P(0)  senses Held }",
		"{ either { X := 0 } or { X := 2 }  senses after X - Level(L) }",
		"{ senses count(P)  senses Weight(L)  senses Weight(R) }",
	} {
		t.Run(action, func(t *testing.T) {
			for seed := range uint64(12) {
				if c := walkAtRandom(t, rand.New(rand.NewPCG(seed, 1)), frame+action); c.kept == 0 {
					t.Fatal("no move was compared")
				}
			}
		})
	}
}

func TestOnlySmallRangesSuit(t *testing.T) {
	for text, want := range map[string]bool{
		"fluent X: 0..1000 action up { X := X + 1 } init X = 0 goal X = 9":                        true,
		"fluent X: 0..1000000 action up { X := X + 1 } init X = 0 goal X = 9":                     false,
		"fluent X: 0..1000, Y: 0..1000 action up { X := X * Y } init X = 1 & Y = 3 goal X = 9":    false,
		"rigid Cap: 0..1000000 fluent X: 0..9 init X = 0 & Cap = 7 goal X = Cap":                  true,
		"fluent B action guess(n: 0..1000000) { when n = 5 { add B } } init !B goal B":            false,
		"fluent X(i: 1..9): 0..9 init unknown X goal X(1) + X(2) + X(3) + X(4) + X(5) + X(6) = 9": true,
		"fluent X(i: 1..9): 0..9 init unknown X goal sum(i. 1000000 * X(i)) = 9":                  false,
		"fluent B exogenous action ring { add B } init !B goal B":                                 false,
		"fluent B hidden action leak { add B } init !B goal B":                                    false,
		"fluent B action set { add B } fair set init !B goal B":                                   true,
	} {
		if th := testtheory.Parse(t, text); ground.Suits(th, th.Goal) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}
