package main

import (
	"math/big"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
)

// The counts are from closed forms, but for the lock's. NuSMV's models are held to the same if it is on the PATH.
func TestSmallMembersOfEachFamily(t *testing.T) {
	_, missing := exec.LookPath("NuSMV")
	for name, want := range map[string]struct {
		states   int64
		verdicts string
	}{
		"line-2":    {states: 5*5*5*5 - 3*4*4*4, verdicts: "true true"},
		"phils-4":   {states: 322, verdicts: "true false"}, // the 12th Lucas number
		"kanban-2":  {states: 10 * 10 * (1 + 3*3 + 6*6), verdicts: "true true"},
		"gripper-3": {states: 2 * (8 + 2*3*4 + 6*2), verdicts: "true true"},
		"lock-3":    {states: 356, verdicts: "true true"},
		"links-3":   {states: 1 + 1 + 3 + 16, verdicts: "true true false"},
		"blocks-4":  {states: 24 + 36 + 12 + 1, verdicts: "true true"},
	} {
		c := must.Get(symbolicCases([]string{name}, missing == nil))(t)[0]
		theory := must.Get(ken.Parse(t.Context(), name, []byte(c.theory)))(t)
		states := must.Get(theory.Graph(t.Context(), ken.GraphOptions{}))(t).ExactStates()
		var verdicts []string
		for _, p := range must.Get(theory.Check(t.Context(), ken.CheckOptions{}))(t).Properties {
			verdicts = append(verdicts, p.Verdict.String())
		}
		if states.Int64() != want.states || !slices.Equal(verdicts, strings.Fields(want.verdicts)) {
			t.Errorf("%s has %d states and the verdicts %v, want %+v", name, states, verdicts, want)
		}
		if c.model == nil {
			continue
		}
		must.Get(c.model.check(t.Context(), t.TempDir(), verdicts))(t)
		if err := c.model.count(t.Context(), t.TempDir(), states); err != nil {
			t.Error(err)
		}
		_, disagreement := c.model.check(t.Context(), t.TempDir(), []string{"false", verdicts[1]})
		if disagreement == nil || c.model.count(t.Context(), t.TempDir(), big.NewInt(want.states+1)) == nil {
			t.Errorf("%s: a wrong verdict or count passes", name)
		}
	}
}
