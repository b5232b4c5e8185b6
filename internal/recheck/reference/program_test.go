package reference_test

import (
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/testkit/must"
)

// stage has one unknown individual, who is the Owner, and an unknown Coin.
const stage = `
fluent Coin, Owner: Object?, Level: 0..2
action a
action b
action c
action never { pre false }
action greet(x: Object)
action set(n: 0..1)
init unknown Coin & Level = 2 & exists x. Owner = x
`

func TestTheFirstMovesOfAProgram(t *testing.T) {
	for body, want := range map[string]string{
		"":                                                 "end",
		"repeat { do a } do b do c":                        "a b",
		"repeat { test true }":                             "end",
		"if Coin { do a } else { do b }":                   "",
		"if holds(Coin) { do a } else { do b }":            "b",
		"while Coin { do a }":                              "",
		"choose { do a } or { test possible(Coin) }":       "a end",
		"parallel { repeat { do a } } and { do b } do c":   "a b",
		"priority { do never } else { do b } else { do c}": "b",
		"priority { repeat { do a } } else { } do c":       "a c",
		"do greet(Owner)":                                  "",
		"do set(Level)":                                    "",
		"do set(Level - 1)":                                "set(1)",
		"pick x where possible(Owner = x) { do greet(x) }": "greet(#1)",
		"pick x where Owner != x { do greet(x) }":          "",
	} {
		s := load(t, stage+"program main { "+body+" }")
		got := strings.Join(describe.Strings(s.Allowed(s.initial, reference.Begin(s.theory.Programs[0]))), " ")
		if got = strings.ReplaceAll(got, reference.End.Name, "end"); got != want {
			t.Errorf("%s allows %q, want %q", body, got, want)
		}
	}
}

func TestAStateHasOnlyWhatIsLeftOfAProgram(t *testing.T) {
	for body, want := range map[string]int{
		"loop { do a }":                                   1,
		"choose { do a do b } or { do a do b }":           5,
		"parallel { do a } and { do b } do c":             6,
		"pick n: 0..1 { do set(n) do a }":                 4,
		"pick n: 0..1 { do a do set(n) }":                 5,
		"loop { pick x { do greet(x) do greet(x) } }":     2,
		"pick x, y { do a do greet(x) do greet(y) do a }": 7,
	} {
		s := load(t, stage+"program main { "+body+" }")
		p := s.theory.Programs[0]
		g := must.Get(s.ExploreUnder(t.Context(), p, reference.Starts(s.initial, false), false, 100))(t)
		if len(g.States) != want {
			t.Errorf("%s has %d states, want %d", body, len(g.States), want)
		}
	}
}

func TestRemaindersHasAllThatARunLeaves(t *testing.T) {
	s := load(t, stage+"program main { repeat { parallel { do a do b } and { pick n: 0..1 { do c do set(n) } } } do a }")
	p := s.theory.Programs[0]
	all := slices.Collect(reference.Remainders(p, func(v *theory.Variable) []theory.Object { return reference.Choices(s.initial, v.Sort) }))
	met := []*reference.Remainder{reference.Begin(p)}
	for i := 0; i < len(met); i++ {
		if !slices.ContainsFunc(all, met[i].Equal) {
			t.Errorf("%v is missing", met[i].Objects())
		}
		for _, step := range s.Allowed(s.initial, met[i]) {
			if !step.Left.IsDone() && !slices.ContainsFunc(met, step.Left.Equal) {
				met = append(met, step.Left)
			}
		}
	}
	if len(met) != 13 {
		t.Errorf("the runs leave %d remainders", len(met))
	}
}

func TestASliceMustKeepWhatAProgramReads(t *testing.T) {
	for body, want := range map[string]string{"do a test Coin": "Coin", "parallel { } and { do set(Level) }": "Level"} {
		s := load(t, stage+"program main { "+body+" }")
		s = s.keeping(t, make(theory.FluentSet, len(s.theory.Fluents)))
		if _, err := s.View(&theory.Property{Program: s.theory.Programs[0]}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s to be missed", body, err, want)
		}
	}
}
