package ken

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

// savedListing is what a saved derivation or trade-off says of a goal with `_`.
type savedListing struct {
	goal    string
	matches result.Matches
	missing result.Missing
	// some says that a fact matches, and none that no fact does.
	some, none bool
	// derives says that it also speaks of steps or cells, as no listing does.
	derives bool
}

// savedListing reports whether a result has matches, or a goal that asks for them.
func (b *Base) savedListing(s *replay.Saved) (l savedListing, ok bool) {
	var matches *result.Matches
	var missing *result.Missing
	if d := s.Derivation; d != nil {
		matches, missing = d.Matches, d.Missing
		l = savedListing{
			goal: d.Goal, some: d.Result == result.Listed, none: d.Result == result.None,
			derives: d.Result == result.Derived || d.Optimal || max(len(d.Derivation), d.Steps, d.Size, d.Overwrites, d.AtLeast, d.CellsAtLeast) > 0,
		}
	} else if t := s.Tradeoff; t != nil {
		matches, missing = t.Matches, t.Missing
		l = savedListing{goal: t.Goal, none: t.Complete && len(t.Curve) == 0, derives: max(len(t.Curve), t.StepsAtLeast, t.CellsAtLeast) > 0}
	}
	if matches != nil {
		l.matches, l.some = *matches, true
	}
	if missing != nil {
		l.missing, l.none = *missing, true
	}
	if s.Stated.Matches.Count == nil {
		l.matches.Count = len(l.matches.Facts)
	}
	return l, l.some || b.isPattern(l.goal)
}

// replayListing judges a listing by making it again.
func (b *Base) replayListing(ctx context.Context, out *replay.Report, saved savedListing, pattern string) {
	out.Skip("the causes", len(saved.missing.Causes) > 0)
	out.Skip("missing facts", len(saved.missing.Facts) > 0)
	out.Skip("lookalikes", len(saved.missing.Lookalikes) > 0)
	if saved.some || saved.none || saved.derives {
		out.Add("matches", "searched again, and found the same", b.judgeListing(ctx, saved, pattern))
	}
}

func (b *Base) judgeListing(ctx context.Context, saved savedListing, pattern string) error {
	claimed := saved.matches
	switch {
	case !b.isPattern(pattern):
		return replay.Invalid("it lists facts, but the goal has no `_`")
	case saved.derives:
		return replay.Invalid("it speaks of a derivation, but a goal with `_` has none")
	case saved.some && saved.none:
		return replay.Invalid("it lists facts, and says that none follows")
	case claimed.Count < len(claimed.Facts):
		return replay.Invalid(fmt.Sprintf("it counts %s, and lists %d", plural.Count(claimed.Count, "fact"), len(claimed.Facts)))
	case len(slices.Compact(slices.Sorted(slices.Values(claimed.Facts)))) < len(claimed.Facts):
		return replay.Invalid("it lists a fact twice")
	}
	again, err := b.list(ctx, pattern)
	if _, fault := limit.Stop(ctx, err); fault != nil {
		return fault
	}
	found, isExact := cmp.Or(again.Matches, new(result.Matches)), err == nil
	strangers := again.Lacks(claimed.Facts)
	switch {
	case saved.none && found.Count > 0:
		return replay.Invalid(found.Facts[0] + " follows")
	case claimed.Complete && found.Count > claimed.Count || isExact && found.Count < claimed.Count:
		return replay.Invalid(fmt.Sprintf("it counts %s, and a new search finds %d", plural.Count(claimed.Count, "fact"), found.Count))
	case isExact && len(strangers) > 0:
		return replay.Invalid(strangers[0] + " is not among the facts that follow and match")
	case isExact && saved.some && found.Count == 0:
		return replay.Invalid("no fact that matches follows")
	case saved.none || claimed.Complete || len(strangers) > 0 || found.Count < max(claimed.Count, 1):
		return limit.Cause(ctx, err)
	}
	return nil
}
