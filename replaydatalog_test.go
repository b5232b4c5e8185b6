package ken_test

import (
	"encoding/json"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/recheck/perfect"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomrules"
	"ken.example/ken/result"
)

func TestAnswersOnRandomDatalogAreRightAndReplay(t *testing.T) {
	for seed := range uint64(60) {
		p := randomrules.Generate(seed, randomrules.Options{})
		model := must.Get(perfect.Evaluate(t.Context(), &p.Program, 1<<24))(t)
		base := must.Get(ken.ParseBase("random.dl", []byte(p.Text())))(t)
		for _, goal := range []ruleset.Atom{p.Goal(seed), model.Facts[len(model.Facts)-1]} {
			d := must.Get(base.Derive(t.Context(), ken.DeriveOptions{Goal: p.Atom(goal)}))(t)
			text := must.Get(json.Marshal(d))(t)
			replayed := must.Get(base.Replay(t.Context(), must.Get(ken.ParseSaved("saved.json", text))(t), ken.ReplayOptions{}))(t)
			if (d.Result == result.Derived) != model.Follows(goal) || len(d.Unchecked) > 0 || replayed.Answer() != result.True {
				t.Fatalf("seed %d: %s\n%+v\n%s", seed, text, replayed.Items, p.Text())
			}
		}
	}
}
