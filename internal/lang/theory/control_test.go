package theory_test

import (
	"errors"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/testtheory"
)

func lowerProgram(t *testing.T, body string) (*theory.Controlled, error) {
	t.Helper()
	th := testtheory.Parse(t, "sort N = 1..3  fluent P, At: N  init P & At = 1  action a  action go(n: N)  program main { "+body+" }")
	return th.Under(th.Programs[0], false)
}

func TestLoweringIsSmall(t *testing.T) {
	for body, want := range map[string]struct{ moves, fluents, params, guards int }{
		"loop { do a }":                                       {moves: 1, fluents: 1},
		"pick n: N where At != n { do go(n) }":                {moves: 2, fluents: 1, params: 1},
		"pick n: N where At != n { do a }":                    {moves: 2, fluents: 1, guards: 1},
		"pick n: N { do a  do go(n) }":                        {moves: 3, fluents: 2, params: 2},
		"test At < 2  if At = 3 { do a } else { do a }":       {moves: 2, fluents: 1},
		"parallel n: N { loop { do go(n) } }":                 {moves: 3, fluents: 1, params: 3},
		strings.Repeat("if P { test At = 1 }  ", 40) + "do a": {moves: 2, fluents: 1, guards: 1},
	} {
		c, got := must.Get(lowerProgram(t, body))(t), want
		got.moves, got.fluents, got.params, got.guards = len(c.Moves), len(c.Fluents), 0, 0
		for _, a := range c.Moves {
			if got.params += len(a.Params); a.Guard != nil {
				got.guards++
			}
		}
		if got != want {
			t.Errorf("%s: got %+v, want %+v", body, got, want)
		}
	}
}

func TestLoweringHasALimit(t *testing.T) {
	if _, err := lowerProgram(t, strings.Repeat("repeat { do a }  ", 300)); !errors.Is(err, limit.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
