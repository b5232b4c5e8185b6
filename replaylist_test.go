package ken_test

import (
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func TestReplayJudgesAllThatAListingSays(t *testing.T) {
	base := must.Get(ken.ParseBase("t.dl", []byte(".decl n, m(x: number)\nn(1). n(2).")))(t)
	const listed = `"command": "derive", "result": "listed", "goal": "n(_)", `
	for fields, want := range map[string]result.Verdict{
		listed + `"matches": {"facts": ["n(1)", "n(2)"], "count": 2, "complete": true}`:                        result.True,
		listed + `"matches": {"facts": ["n(2)"]}`:                                                              result.True,
		listed + `"matches": {"facts": ["n(2)"], "count": 0}`:                                                  result.False,
		listed + `"matches": {"facts": ["n(2)"], "complete": true}`:                                            result.False,
		listed + `"matches": {"facts": ["n(1)", "n(1)"], "count": 2, "complete": true}`:                        result.False,
		listed + `"matches": {"facts": ["n(1)"]}, "cells_at_least": 9`:                                         result.False,
		`"command": "derive", "result": "none", "goal": "m(_)"`:                                                result.True,
		`"command": "derive", "result": "none", "goal": "n(_)"`:                                                result.False,
		`"command": "derive", "result": "none", "goal": "n(_)", "matches": {"count": 2}`:                       result.False,
		`"command": "derive", "result": "listed", "goal": "m(_)", "matches": {"count": 0}`:                     result.False,
		`"command": "tradeoff", "goal": "n(_)", "complete": true, "matches": {"count": 2}`:                     result.False,
		`"goal": "n(1)", "derivation": [{"rule": "read", "writes": ["n(1)"]}], "matches": {"facts": ["n(3)"]}`: result.False,
	} {
		saved := must.Get(ken.ParseSaved("t.json", []byte("{"+fields+"}")))(t)
		if got := must.Get(base.Replay(t.Context(), saved, ken.ReplayOptions{}))(t); got.Answer() != want {
			t.Errorf("%s: got %+v, want %s", fields, got.Items, want)
		}
	}
}
