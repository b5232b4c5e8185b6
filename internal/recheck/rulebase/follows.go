package rulebase

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/recheck/perfect"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
)

// leastWork is too little to start a plain evaluator for.
const leastWork = 1 << 12

// follows asks the plain evaluator about an atom, and the engine if that leaves it open.
func (k *K) follows(ctx context.Context, a ruleset.Atom) (bool, error) {
	follows, err := k.oracle.Follows(ctx, a)
	if err == nil {
		return follows, nil
	}
	k.searched[replay.Squeezed(k.source.Program.Spell(a))] = true
	// One hard atom need not spoil the check of the easy ones, and all tries together take a third more than the first.
	if k.source.Work /= 4; k.source.Work >= leastWork && ctx.Err() == nil {
		k.oracle = perfect.NewOracle(k.source.Program, k.source.Work)
	}
	if k.search == nil {
		k.search = k.source.Engine(k.source.Program)
	}
	return k.search(ctx, a)
}

// GoalFollows reports whether the goal can be derived with enough memory, and whether the plain evaluator has decided
// all that was asked so far.
func (k *K) GoalFollows(ctx context.Context) (follows, isPlain bool, err error) {
	goal, err := k.goal()
	if err == nil {
		follows, err = k.derivable(ctx, goal)
	}
	return follows, len(k.searched) == 0, err
}

// derivable rests on this: modus ponens gives only atoms, so anything else is a conjunction or has to be read.
func (k *K) derivable(ctx context.Context, id kb.ID) (bool, error) {
	if a, isAtom := k.atoms[id]; isAtom {
		return k.follows(ctx, a)
	} else if k.idle[id] {
		return true, nil
	} else if f := k.omega.Formulas[id]; f.Op == kb.And {
		left, leftErr := k.derivable(ctx, f.Left)
		if !left && leftErr == nil {
			return false, nil
		}
		right, rightErr := k.derivable(ctx, f.Right)
		if !right && rightErr == nil {
			return false, nil
		}
		return left && right, cmp.Or(leftErr, rightErr)
	}
	grounds, err := k.grounds(ctx, id, false)
	if err == nil {
		_, err = k.choose(ctx, grounds)
	}
	if isInvalid(err) {
		return false, nil
	}
	return err == nil, err
}

// Assume changes K as if the file also stated some formulas. A new fact can block instances that were in it.
func (k *K) Assume(ctx context.Context, formulas []string) error {
	var facts []ruleset.Atom
	var implications []kb.Formula
	for _, text := range formulas {
		id, err := k.Parse(text)
		if err != nil {
			return err
		}
		f := k.omega.Formulas[id]
		if a, isAtom := k.atoms[id]; isAtom {
			facts = append(facts, a)
		} else if f.Op == kb.Atom {
			return replay.Foreign(text)
		} else if _, givesAtom := k.atoms[f.Right]; f.Op == kb.Implies && givesAtom {
			implications = append(implications, f)
		}
		k.idle[id] = f.Op != kb.Atom
	}
	// An implication might not fit the strata as a rule, so it only adds its conclusion, once its premises follow.
	for more := true; more; more = len(facts) > 0 {
		wider := *k.source.Program
		wider.Facts = slices.Concat(wider.Facts, facts)
		k.source.Program, k.oracle, k.search = &wider, perfect.NewOracle(&wider, k.source.Work), nil
		var unused []kb.Formula
		facts = nil
		for _, f := range implications {
			if fires, err := k.derivable(ctx, f.Left); err != nil {
				return err
			} else if fires {
				facts = append(facts, k.atoms[f.Right])
			} else {
				unused = append(unused, f)
			}
		}
		implications = unused
	}
	return nil
}
