package randomrules_test

import (
	"slices"
	"testing"

	"ken.example/ken/internal/recheck/perfect"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/testkit/randomrules"
)

func TestModelsAreFiniteAndUseEveryFeature(t *testing.T) {
	const seeds = 300
	fired := map[string]int{}
	for seed := range uint64(seeds) {
		p := randomrules.Generate(seed, randomrules.Options{})
		model, err := perfect.Evaluate(t.Context(), &p.Program, 1<<24)
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, p.Text())
		}
		for feature, has := range map[string]func(ruleset.Rule, []ruleset.Term) bool{
			"negation": func(r ruleset.Rule, _ []ruleset.Term) bool { return len(r.Absent) > 0 },
			"wildcard": func(_ ruleset.Rule, values []ruleset.Term) bool { return slices.Contains(values, ruleset.Unbound) },
			"arithmetic": func(r ruleset.Rule, _ []ruleset.Term) bool {
				return slices.ContainsFunc(r.Comparisons, func(c ruleset.Comparison) bool { return len(c.Right.Operands) > 0 })
			},
			"recursion": func(r ruleset.Rule, _ []ruleset.Term) bool {
				return slices.ContainsFunc(r.Body, func(a ruleset.Atom) bool { return a.Relation == r.Head.Relation })
			},
		} {
			if slices.ContainsFunc(model.Instances, func(i ruleset.Instance) bool { return has(p.Rules[i.Rule], i.Values) }) {
				fired[feature]++
			}
		}
	}
	for _, feature := range []string{"negation", "wildcard", "arithmetic", "recursion"} {
		if fired[feature] < seeds/20 {
			t.Errorf("a rule with %s fires in only %d of %d programs", feature, fired[feature], seeds)
		}
	}
	t.Log(fired)
}
