package resolve_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

const finitePrelude = `
	sort L = {L1, L2}  const C
	fluent P(x), Q(x), E(x, y), At(l: L), R, V(x): 0..3?, Boss: Object?
	init P = {} & Q = {} & E = {} & At = {} & !R & V = {} & Boss = none
	action b(p)
`

func TestFiniteConditions(t *testing.T) {
	for condition, finite := range map[string]bool{
		"P(x)":                              true,
		"x = C | E(_, x)":                   true,
		"exists y. y = x & P(y)":            true,
		"exists y, z. x = y & y = z & P(z)": true,
		"!forall y. y = x -> !P(y)":         true,
		"P(x) <=> x = x":                    true,
		"P(x) <=> x != C":                   true,
		"count(y. E(x, y)) >= 1":            true,
		"count(y. E(x, y)) = 2":             true,
		"count(y. y = x) > 1":               true,
		"count(y. !P(y)) < 5":               true,
		"count(l: L. x = x) > 2":            true,
		"forall y. P(y)":                    true,
		"P = {x}":                           true,
		"R & !R":                            true,
		"(R -> P(x)) & (!R -> x = C)":       true,
		"V(x) != none":                      true,
		"V(x) + 1 > 0":                      true,
		"V(x) = 2":                          true,
		"Boss = x":                          true,
		"At(L1) & V(x) >= V(C)":             true,
		"count(y. E(x, y)) + 1 = 2":         true,
		"V(C) < 1 & !(V(C) < 1)":            true,
		"count(n: 1..3. x = x) > 3":         true,
		"V(x) = none":                       false,
		"V(x) != 2":                         false,
		"!(V(x) < 2)":                       false,
		"V(x) = V(C)":                       false,
		"Boss != x":                         false,
		"V(Boss) = 1":                       false,
		"count(y. E(x, y)) = V(C)":          false,
		"count(n: 1..3. x = x) > 2":         false,
		"true":                              false,
		"R":                                 false,
		"!P(x)":                             false,
		"x != C":                            false,
		"P(x) | R":                          false,
		"P(x) <=> R":                        false,
		"P(x) <=> Q(x)":                     false,
		"exists y. y = x":                   false,
		"exists y. y != x & P(y)":           false,
		"exists y, z. P(y) & !P(z)":         false,
		"P(_) & exists y. y != x & !P(y)":   false,
		"forall y. P(y) -> E(x, y)":         false,
		"count(y. E(x, y)) < 1":             false,
		"count(y. y = x) = 1":               false,
		"count(y. y = x | P(y)) = 2":        false,
		"count(l: L. x = x) = 2":            false,
		"!(P = {x})":                        false,
	} {
		for _, use := range []string{
			"next Q(x) := " + condition,
			"action a { forall x { when " + condition + " { add Q(x) } } }",
			"action a { forall x { when !(" + condition + ") { } else { either { } or { } } } }",
			"action a { forall x where " + condition + " { V(x) := 1 } }",
			"action a { forall x { either n: 0..1 where " + condition + " { } } }",
		} {
			checkFinite(t, use, finite)
		}
	}
}

func TestFiniteSteps(t *testing.T) {
	for step, finite := range map[string]bool{
		"action a(p) { forall x { when x = p { add Q(x) } } }":                     true,
		"action a { forall x, y { when x = y & P(y) { add E(x, y) } } }":           true,
		"action a { forall x { add R  del P(x) } forall l { add At(l) } }":         true,
		"action a { when R { forall x { when !R { add Q(x) } } } }":                true,
		"action a { forall l: L { either { add At(l) } or { } } }":                 true,
		"next Q(x) := does b(x) | Q(x)":                                            true,
		"next Q(x) := exists y. does b(y) & x = y":                                 true,
		"action a  next Q(x) := (does a -> P(x)) & (does b(_) -> x = C)":           true,
		"action a { forall x, y { when x = y { add E(x, y) } } }":                  false,
		"action a { forall x, y { when P(x) { add E(x, y) } } }":                   false,
		"action a { forall x, y { when P(y) { either { add Q(y) } or { } } } }":    false,
		"action a { pre false  forall x { add Q(x) } }":                            false,
		"action a { forall x { when P(x) { } else { add Q(x) } } }":                false,
		"next Q(x) := does b(_)":                                                   false,
		"next Q(x) := !does b(x)":                                                  false,
		"action a  action c  next Q(x) := (does a -> P(x)) & (does b(_) -> x = C)": false,
	} {
		checkFinite(t, step, finite)
	}
}

func checkFinite(t *testing.T, step string, finite bool) {
	t.Run(step, func(t *testing.T) {
		if finite {
			mustLoad(t, finitePrelude+step)
			return
		}
		_, err := load(finitePrelude + step)
		checkOneError(t, err, "infinitely many")
	})
}

// A model has objects 0 (the constant C) and 1 in its facts, and more fresh objects than a random
// condition can tell from infinitely many.
const modelObjects = 8

type model struct {
	facts  uint64
	values []int // of C, x and then the bound variables
}

func (m model) holds(relation, a, b int) bool {
	return a < 2 && b < 2 && m.facts>>(4*relation+2*a+b)&1 == 1
}

// randomCondition returns a formula over the terms, and its plain meaning.
func randomCondition(rng *rand.Rand, terms []string, depth int) (string, func(model) bool) {
	i, j := rng.IntN(len(terms)), rng.IntN(len(terms))
	if depth == 0 {
		switch rng.IntN(3) {
		case 0:
			return "P(" + terms[i] + ")", func(m model) bool { return m.holds(0, m.values[i], 0) }
		case 1:
			return "E(" + terms[i] + ", " + terms[j] + ")", func(m model) bool { return m.holds(1, m.values[i], m.values[j]) }
		}
		return terms[i] + " = " + terms[j], func(m model) bool { return m.values[i] == m.values[j] }
	}
	if rng.IntN(3) == 0 {
		v, n := fmt.Sprint("v", depth), 1+rng.IntN(2)
		text, body := randomCondition(rng, append(slices.Clip(terms), v), depth-1)
		return fmt.Sprintf("count(%s. %s) >= %d", v, text, n), func(m model) bool {
			count := 0
			for object := range modelObjects {
				if body(model{m.facts, append(slices.Clip(m.values), object)}) {
					count++
				}
			}
			return count >= n
		}
	}
	leftText, left := randomCondition(rng, terms, depth-1)
	rightText, right := randomCondition(rng, terms, rng.IntN(depth))
	switch rng.IntN(4) {
	case 0:
		return "!(" + leftText + ")", func(m model) bool { return !left(m) }
	case 1:
		return "(" + leftText + " & " + rightText + ")", func(m model) bool { return left(m) && right(m) }
	case 2:
		return "(" + leftText + " -> " + rightText + ")", func(m model) bool { return !left(m) || right(m) }
	}
	return "(" + leftText + " <=> " + rightText + ")", func(m model) bool { return left(m) == right(m) }
}

func TestAcceptedConditionsAreFalseOfFreshObjects(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	accepted := 0
	for range 3000 {
		text, holds := randomCondition(rng, []string{"C", "x", "y"}, 3)
		if _, err := load(finitePrelude + "action a { forall x, y { when " + text + " { add Q(x) } } }"); err != nil {
			checkOneError(t, err, "infinitely many")
			continue
		}
		accepted++
		for range 40 {
			if m := (model{rng.Uint64(), []int{0, 2, rng.IntN(4)}}); holds(m) {
				t.Fatalf("%s is accepted, but holds of a fresh object in %v", text, m)
			}
		}
	}
	if accepted < 300 {
		t.Errorf("only %d conditions were accepted", accepted)
	}
}
