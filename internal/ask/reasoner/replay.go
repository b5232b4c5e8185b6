package reasoner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/plural"
	"ken.example/ken/result"
)

// ReplayDerivation rechecks a saved derivation by the rules, and searches again for what it says of all others.
func (r *Reasoner) ReplayDerivation(ctx context.Context, out *replay.Report, saved *result.Derivation, stated replay.Stated) {
	if err := replay.SameReasoner(stated.Classical, r.Classical); err != nil {
		out.Add("derivation", "", err)
		return
	}
	if saved.Result == result.None {
		if r.replayNone(ctx, out, saved) {
			r.replayLeastMemory(ctx, out, saved.CellsAtLeast, true)
		}
		out.Skip("the steps beside it", len(saved.Derivation) > 0 || saved.Steps != 0 || saved.Size != 0 || saved.Overwrites != 0)
		return
	}
	d, base, err := r.readOnItsBase(ctx, saved.Derivation)
	cells := saved.Cells
	if err == nil {
		if stated.Cells == nil {
			cells = len(base.Formulas) // as many as could be of use
		}
		err = replay.Derivation(ctx, base, d, cells)
	}
	if !out.Add("derivation", fmt.Sprintf("every step follows the rules, in %s, and %s is then held", plural.Count(cells, "cell"), r.Text(r.Goal)), err) {
		return
	}
	r.reportAbsent(out, saved.Derivation)
	out.Count("steps", stated.Steps, d.Depth())
	out.Count("size", stated.Size, d.Size())
	out.Count("overwrites", stated.Overwrites, heaviest(d, 0))
	if saved.Missing != nil {
		out.Add("does not follow", "", replay.Invalid("it has a derivation"))
	}
	if saved.Goal != "" && replay.Squeezed(saved.Goal) != replay.Squeezed(r.Text(r.Goal)) {
		out.Skip("whether it is optimal for this goal", saved.Optimal || saved.AtLeast > 0 || saved.CellsAtLeast > 0)
		return
	}
	r.replayLength(ctx, out, saved, d, cells)
	r.replayLeastMemory(ctx, out, saved.CellsAtLeast, saved.Optimal)
}

// readOnItsBase returns saved steps, with a base that has their formulas and of which all that is known is in K.
func (r *Reasoner) readOnItsBase(ctx context.Context, steps []result.DerivationStep) (kb.Derivation, *kb.Base, error) {
	if err := r.checkWhereAbsent(steps, 1); err != nil {
		return nil, nil, err
	}
	if r.Source == nil {
		d, err := read(steps, r.lookup())
		return d, r.Base, err
	}
	d, err := read(steps, r.rechecker().Parse)
	if err != nil {
		return nil, nil, err
	}
	part, err := r.rechecker().Part(ctx, steps)
	return d, part, limit.Cause(ctx, err)
}

// checkWhereAbsent refuses absent atoms on any step that cannot have them.
func (r *Reasoner) checkWhereAbsent(steps []result.DerivationStep, first int) error {
	for i, step := range steps {
		if len(step.Absent) > 0 && (r.Source == nil || step.Rule != kb.RuleRead) {
			return replay.AtStep(first+i, replay.Invalid("it lists absent atoms, but reads no rule that negates any"))
		}
		for _, c := range step.Cases {
			if err := r.checkWhereAbsent(c, first+i+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Reasoner) replayNone(ctx context.Context, out *replay.Report, saved *result.Derivation) bool {
	if saved.Missing != nil || saved.Reason == notEntailed || saved.Reason == r.whyNotEntailed() {
		return r.replayNotEntailed(ctx, out, cmp.Or(saved.Missing, new(result.Missing)))
	}
	cells, how := max(saved.Cells, 0), "searched again, and there is none"
	if saved.Reason == outOfReach {
		cells = 0
	} else if cells > 0 {
		how += " in " + plural.Count(cells, "cell")
	}
	again, err := r.Derive(ctx, cells, kb.Steps)
	if err == nil {
		err = replay.Agree(result.False, again.Answer(), again.Reason)
	}
	if err == nil && again.Missing != nil && (saved.Reason == outOfReach || strings.HasPrefix(saved.Reason, "the goal follows")) {
		err = replay.Invalid("it says that the goal follows, and it does not")
	}
	return out.Add("derivation", how, err)
}

func (r *Reasoner) replayNotEntailed(ctx context.Context, out *replay.Report, saved *result.Missing) bool {
	const name = "does not follow"
	out.Skip("lookalikes", len(saved.Lookalikes) > 0)
	out.Skip("the causes", len(saved.Causes) > 0)
	var isValid bool
	if r.Classical && len(saved.Countermodel) > 0 {
		isValid = out.Add(name, "the countermodel makes the knowledge base true and the goal false", replay.Countermodel(r.Base, saved.Countermodel))
	} else {
		how, err := r.judgeEntailment(ctx, nil, false, "the goal does follow")
		isValid = out.Add(name, how+", and no amount of memory gives "+r.Text(r.Goal), err)
		out.Skip("the countermodel", len(saved.Countermodel) > 0)
	}
	if !isValid || len(saved.Facts) == 0 {
		return isValid
	}
	how, err := r.judgeEntailment(ctx, saved.Facts, true, "the goal does not follow with them either")
	return out.Add("missing facts", how+", and with them the goal follows", err)
}

// judgeEntailment judges a claim on whether the goal follows once some formulas are added, and says how.
func (r *Reasoner) judgeEntailment(ctx context.Context, added []string, claimed bool, otherwise replay.Invalid) (how string, err error) {
	var follows, isPlain bool
	if r.Source != nil {
		follows, isPlain, err = r.followsFromProgram(ctx, added)
	} else {
		follows, err = r.followsFromBase(ctx, added)
	}
	switch {
	case err == nil && follows != claimed:
		return "", otherwise
	case isPlain:
		return "evaluated the program by the plain semantics", limit.Cause(ctx, err)
	}
	return "searched again", limit.Cause(ctx, err)
}

func (r *Reasoner) followsFromBase(ctx context.Context, added []string) (bool, error) {
	wider := *r.Base
	if len(added) > 0 {
		step, err := read([]result.DerivationStep{{Writes: added}}, r.lookup())
		if err != nil {
			return false, err
		}
		wider.Known = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Known, step[0].Writes))))
	}
	_, missing, err := (&Reasoner{Base: &wider, file: r.file, limits: r.limits}).prepare(ctx, 0)
	return missing == nil, err
}

// replayLength rechecks the saved claim that no derivation in the same memory is shorter or smaller.
func (r *Reasoner) replayLength(ctx context.Context, out *replay.Report, saved *result.Derivation, d kb.Derivation, cells int) {
	measure, noun, own := kb.Steps, "length", d.Depth()
	if saved.Minimized == "size" {
		measure, noun, own = kb.Size, "size", d.Size()
	}
	name, least := "at least", saved.AtLeast
	if saved.Optimal {
		name, least = "optimal", max(least, own)
	}
	if least <= 0 {
		return
	}
	what := fmt.Sprintf("the least %s in %s", noun, plural.Count(cells, "cell"))
	out.Add(name, fmt.Sprintf("searched again, and in %s none has a %s under %d", plural.Count(cells, "cell"), noun, least), replay.Search(ctx, saved.Optimal, func(ctx context.Context) error {
		found := replay.Range{Of: what, Most: int64(own)}
		if least > own {
			return found.AtLeast(least)
		}
		again, err := r.Derive(ctx, cells, measure)
		if err != nil {
			return err
		}
		found.Least, found.Stopped = int64(again.AtLeast), again.Reason
		if again.Result == result.Derived {
			found.Most = int64([...]int{kb.Steps: again.Steps, kb.Size: again.Size}[measure])
		}
		return found.AtLeast(least)
	}))
}

// replayLeastMemory rechecks the claim that every derivation needs at least so many cells. For one cell that is
// trivial.
func (r *Reasoner) replayLeastMemory(ctx context.Context, out *replay.Report, least int, finished bool) {
	if least <= 1 {
		return
	}
	out.Add("memory", "searched again, and none works in "+plural.Count(least-1, "cell"), replay.Search(ctx, finished, func(ctx context.Context) error {
		again, err := r.Derive(ctx, least-1, kb.Steps)
		switch {
		case err != nil:
			return err
		case again.Result == result.Derived:
			return replay.Invalid("there is a derivation in " + plural.Count(least-1, "cell"))
		case again.Result == result.None || again.CellsAtLeast >= least:
			return nil
		}
		return limit.Reached(again.Reason)
	}))
}
