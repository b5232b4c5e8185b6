package reasoner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/plural"
	"ken.example/ken/result"
)

// ReplayTradeoff judges a saved curve, which holds no derivations, by finding it again.
func (r *Reasoner) ReplayTradeoff(ctx context.Context, out *replay.Report, saved *result.Tradeoff, stated replay.Stated) {
	if err := replay.SameReasoner(stated.Classical, r.Classical); err != nil {
		out.Add("curve", "", err)
		return
	}
	if saved.Missing != nil && (!r.replayNotEntailed(ctx, out, saved.Missing) || len(saved.Curve) == 0) {
		return
	}
	if !saved.Complete && len(saved.Curve) == 0 && saved.CellsAtLeast == 0 && saved.StepsAtLeast == 0 {
		return
	}
	var again *result.Tradeoff
	fault := replay.Search(ctx, saved.Complete, func(ctx context.Context) (err error) {
		if again, err = r.Tradeoff(ctx, saved.All); err != nil {
			return err
		}
		return judgeCurve(saved, again)
	})
	if !out.Add("curve", "searched again, and found the same", fault) {
		return
	}
	for i, p := range saved.Curve {
		j, found := pointAt(again, p.Cells)
		isSame := found && again.Curve[j].Steps == p.Steps
		switch {
		case stated.Curve[i].WithOverwrites == nil, isSame && again.Curve[j].WithOverwrites == p.WithOverwrites:
		case isSame && again.Curve[j].Optimal && !r.Classical:
			out.Add("steps with overwrites", "", replay.Invalid(fmt.Sprintf("in %s they are %d, not %d", plural.Count(p.Cells, "cell"), again.Curve[j].WithOverwrites, p.WithOverwrites)))
			return
		default: // two trees, or two derivations that are not shortest, may overwrite differently
			out.Skip("the steps with overwrites", true)
		}
	}
}

func judgeCurve(saved, again *result.Tradeoff) error {
	cells := replay.Range{Of: "the least memory", Least: int64(again.CellsAtLeast), Most: replay.Unbounded, Stopped: again.Reason}
	if len(again.Curve) > 0 {
		cells.Most = int64(again.Curve[0].Cells)
	}
	if again.Complete {
		cells.Least = cells.Most
	}
	faults := []error{cells.AtLeast(saved.CellsAtLeast), fewestSteps(again, anyMemory).AtLeast(saved.StepsAtLeast)}
	for _, p := range saved.Curve {
		steps := fewestSteps(again, p.Cells)
		faults = append(faults, steps.AtMost(p.Steps), steps.AtLeast(p.AtLeast))
		if p.Optimal {
			faults = append(faults, steps.AtLeast(p.Steps))
		}
	}
	same := func(p, q result.Point) bool { return p.Cells == q.Cells && p.Steps == q.Steps }
	if saved.Complete && !again.Complete {
		faults = append(faults, limit.Reached(again.Reason))
	} else if saved.Complete && !slices.EqualFunc(saved.Curve, again.Curve, same) {
		faults = append(faults, replay.Invalid("it says that it is complete, and a new search finds other points"))
	}
	return replay.Worst(faults...)
}

// pointAt returns the index of the first point with at least so many cells, and whether it has just that many.
func pointAt(t *result.Tradeoff, cells int) (int, bool) {
	return slices.BinarySearchFunc(t.Curve, cells, func(p result.Point, cells int) int { return cmp.Compare(p.Cells, cells) })
}

const anyMemory = 1<<31 - 1

// fewestSteps returns what a curve proves of the shortest derivation in so many cells.
func fewestSteps(t *result.Tradeoff, cells int) replay.Range {
	found := replay.Range{Of: "the least length", Least: int64(t.StepsAtLeast), Most: replay.Unbounded, Stopped: t.Reason}
	if cells != anyMemory {
		found.Of = "the least length in " + plural.Count(cells, "cell")
	}
	i, _ := pointAt(t, cells)
	for _, p := range t.Curve[max(i-1, 0):min(i+1, len(t.Curve))] { // the nearest on each side say most
		if p.Cells <= cells {
			found.Most = min(found.Most, int64(p.Steps))
		}
		if p.Cells >= cells {
			found.Least = max(found.Least, int64(p.AtLeast))
		}
	}
	if t.Complete || cells < t.CellsAtLeast {
		found.Least = found.Most
	}
	return found
}
