package whynot

import (
	"slices"

	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
)

// missing returns a few facts with which the goals would follow. If it can, it takes those that the causes name.
func (e *explainer) missing(goals []ruleset.Atom, failing []*failure) []ruleset.Atom {
	negates := slices.ContainsFunc(e.Rules, func(r ruleset.Rule) bool { return len(r.Absent) > 0 })
	told := e.abduce(failing, func(f *failure) [][]*failure { return f.toldMends })
	if slices.ContainsFunc(told, func(f failedAtom) bool { return f.rules > 0 }) {
		told = nil
	}
	for _, assumed := range [][]failedAtom{told, e.abduce(failing, func(f *failure) [][]*failure { return f.mends })} {
		facts := seq.Map(assumed, func(f failedAtom) ruleset.Atom { return f.atom })
		if len(facts) > 0 && (!negates || e.followWith(facts, goals)) {
			return facts
		}
	}
	return nil
}

// abduce returns the likeliest atoms to assume, given ways to mend each failure, unless one is a goal that has rules.
func (e *explainer) abduce(failing []*failure, mends func(*failure) [][]*failure) []failedAtom {
	var omega kb.Builder
	id := func(f *failure) kb.ID { return omega.Atom(f.formula) }
	for _, f := range e.failed {
		id(f.failure) // which is its index
	}
	var inferences []kb.Inference
	infer := func(conclusion kb.ID, premises ...kb.ID) {
		inferences = append(inferences, kb.Inference{Conclusion: conclusion, Premises: slices.Compact(slices.Sorted(slices.Values(premises)))})
	}
	goal := id(failing[0])
	if len(failing) > 1 {
		goal = omega.Atom("")
		infer(goal, seq.Map(failing, id)...)
	}
	for _, f := range e.failed {
		if f.rules > 0 {
			infer(id(f.failure), goal) // is of no use, but marks the atom as no likely fact
		}
		for _, needs := range mends(f.failure) {
			if len(needs) > 0 {
				infer(id(f.failure), seq.Map(needs, id)...)
			}
		}
	}
	_, assumed := (&kb.Base{Formulas: omega.Formulas, Goal: goal}).Missing(inferences)
	if slices.ContainsFunc(failing, func(f *failure) bool { return f.rules > 0 && slices.Contains(assumed, id(f)) }) {
		return nil
	}
	return seq.Map(assumed, func(id kb.ID) failedAtom { return e.failed[id] })
}

// followWith evaluates the program anew with more facts, since with negation they may undo what followed before.
func (e *explainer) followWith(facts, goals []ruleset.Atom) bool {
	wider := *e.Program.Program
	wider.Facts = slices.Concat(wider.Facts, facts)
	trial := newInquiry(e.ctx, horn.NewModel(&wider))
	return !slices.ContainsFunc(goals, func(goal ruleset.Atom) bool {
		found, _ := trial.matching(goal, 1)
		return len(found) == 0
	})
}
