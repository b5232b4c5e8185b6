package rulebase

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"ken.example/ken/internal/recheck/perfect"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// Justify checks that each formula that a new derivation reads is in K, and fills in the Absent of its step. The
// context only ends the check of absent atoms. Those that the plain evaluator has not confirmed are returned.
func (k *K) Justify(ctx context.Context, steps []result.DerivationStep) (unchecked []string, err error) {
	_, err = k.eachRead(ctx, steps, func(step *result.DerivationStep, grounds []ground) error {
		g, err := k.choose(ctx, grounds)
		step.Absent = k.absent(g)
		if _, isLimit := limit.Reason(err); isLimit {
			return nil
		}
		return err
	})
	return k.Unconfirmed(steps), err
}

// Unconfirmed lists the Absent atoms of some steps that the plain evaluator was asked about, and left open.
func (k *K) Unconfirmed(steps []result.DerivationStep) (atoms []string) {
	for _, step := range steps {
		for _, a := range step.Absent {
			if k.searched[replay.Squeezed(a)] {
				atoms = append(atoms, a)
			}
		}
	}
	slices.Sort(atoms)
	return slices.Compact(atoms)
}

// Part checks that each formula that a saved derivation reads is in K with just the absent atoms that it states, and
// that it writes none outside Ω. It returns enough of K to follow the steps on, with the formulas that Parse has given.
func (k *K) Part(ctx context.Context, steps []result.DerivationStep) (*kb.Base, error) {
	goal, err := k.goal()
	if err != nil {
		return nil, err
	}
	known, err := k.eachRead(ctx, steps, func(step *result.DerivationStep, grounds []ground) error {
		said := asSet(step.Absent)
		first := grounds[0]
		grounds = slices.DeleteFunc(grounds, func(g ground) bool { return !slices.Equal(asSet(k.absent(g)), said) })
		if len(grounds) == 0 {
			return replay.Invalid(fmt.Sprintf("%s needs %s to be absent, but the step lists %s", step.Writes[0], listed(k.absent(first)), listed(step.Absent)))
		}
		_, err := k.choose(ctx, grounds)
		return cmp.Or(err, ctx.Err())
	})
	if err == nil {
		err = k.checkConjunctions(ctx, steps, append(known, goal))
	}
	return &kb.Base{Formulas: k.omega.Formulas, Known: known, Goal: goal}, err
}

func asSet(atoms []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(seq.Map(atoms, replay.Squeezed))))
}

// eachRead visits the steps that read, with the grounds of their formulas, and returns those formulas.
func (k *K) eachRead(ctx context.Context, steps []result.DerivationStep, visit func(*result.DerivationStep, []ground) error) ([]kb.ID, error) {
	var reads []int
	var formulas []kb.ID
	for i, step := range steps {
		if step.Rule == kb.RuleRead && len(step.Writes) == 1 {
			id, err := k.Parse(step.Writes[0])
			if err != nil {
				return nil, replay.AtStep(i+1, err)
			}
			reads, formulas = append(reads, i), append(formulas, id)
		}
	}
	isStated := k.stated(formulas)
	for n, i := range reads {
		grounds, err := k.grounds(ctx, formulas[n], isStated[formulas[n]])
		if err == nil {
			err = visit(&steps[i], grounds)
		}
		if err != nil {
			return nil, replay.AtStep(i+1, err)
		}
	}
	return formulas, nil
}

// checkConjunctions checks that each conjunction made is in one of some formulas of Ω, or else fits a rule. Whether
// that rule has an instance with it cannot be decided in general, and no step can gain from one that has none.
func (k *K) checkConjunctions(ctx context.Context, steps []result.DerivationStep, roots []kb.ID) error {
	inOmega := map[kb.ID]bool{kb.None: true}
	for pending := slices.AppendSeq(slices.Clone(roots), maps.Keys(k.idle)); len(pending) > 0; pending = pending[1:] {
		if id := pending[0]; !inOmega[id] {
			inOmega[id] = true
			pending = append(pending, k.omega.Formulas[id].Left, k.omega.Formulas[id].Right)
		}
	}
	for i, step := range steps {
		if step.Rule == kb.RuleRead || len(step.Writes) != 1 {
			continue
		}
		id, err := k.Parse(step.Writes[0])
		if err == nil && !inOmega[id] && step.Rule != kb.RuleMP {
			if inOmega[id], err = k.isInSomeBody(id), ctx.Err(); !inOmega[id] {
				err = replay.Foreign(step.Writes[0])
			}
		}
		if err != nil {
			return replay.AtStep(i+1, err)
		}
	}
	return nil
}

func (k *K) isInSomeBody(id kb.ID) bool {
	var isIn func(*ruleset.Rule, *ruleset.Grouping) bool
	isIn = func(rule *ruleset.Rule, body *ruleset.Grouping) bool {
		if body == nil {
			return false
		}
		m := matching{K: k, rule: rule}
		values, fits := m.match(body, id)
		if fits {
			fits, _ = perfect.Compare(k.source.Program.Constants, *rule, values)
		}
		return fits || isIn(rule, body.Left) || isIn(rule, body.Right)
	}
	for i, body := range k.source.Bodies {
		if isIn(&k.source.Program.Rules[i], body) {
			return true
		}
	}
	return false
}

func isInvalid(err error) bool {
	_, is := errors.AsType[replay.Invalid](err)
	return is
}
