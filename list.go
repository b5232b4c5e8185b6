package ken

import (
	"context"
	"fmt"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/rules/datalog"
	"ken.example/ken/internal/rules/kbfile"
	"ken.example/ken/internal/rules/whynot"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/plural"
	"ken.example/ken/result"
)

// isPattern reports whether a goal has `_` for an argument, and so asks for the facts that match it.
func (b *Base) isPattern(goal string) bool {
	switch KindOf(b.file.Name) {
	case DatalogKind:
		return datalog.IsPattern(goal)
	case TPTPKind, DIMACSKind:
		return false
	}
	return kbfile.IsPattern(goal)
}

func (b *Base) list(ctx context.Context, pattern string) (whynot.Listing, error) {
	if KindOf(b.file.Name) == DatalogKind {
		listing, err := datalog.List(ctx, b.file, pattern, programFiles{base: b})
		return listing, blameKind(err, b.file, DatalogKind)
	}
	listing, err := kbfile.List(ctx, b.file, pattern)
	return listing, blameKind(err, b.file, BaseKind)
}

// deriveMatches is Derive for a goal with `_`.
func (b *Base) deriveMatches(ctx context.Context, pattern string) (*result.Derivation, error) {
	l, err := b.list(ctx, pattern)
	out := &result.Derivation{Header: result.NewHeader("derive", b.file.Name), Result: result.Unsettled, Goal: l.Goal, Minimized: "steps", Matches: l.Matches, Missing: l.Missing}
	if out.Reason, err = limit.Stop(ctx, err); err != nil {
		return nil, err
	}
	if l.Matches != nil {
		out.Result = result.Listed
	} else if l.Missing != nil {
		out.Result, out.Reason = result.None, whynot.Reason
	}
	return out, nil
}

// tradeoffMatches is Tradeoff for a goal with `_`.
func (b *Base) tradeoffMatches(ctx context.Context, pattern string) (*result.Tradeoff, error) {
	d, err := b.deriveMatches(ctx, pattern)
	if err != nil {
		return nil, err
	}
	return &result.Tradeoff{
		Header: result.NewHeader("tradeoff", b.file.Name), Goal: d.Goal, Complete: d.Missing != nil, Curve: []result.Point{},
		Reason: d.Reason, Missing: d.Missing, Matches: d.Matches,
	}, nil
}

// savedListing returns the answer to a goal with `_`, if that is what was saved.
func (b *Base) savedListing(s *replay.Saved) (l whynot.Listing, ok bool) {
	if d := s.Derivation; d != nil && len(d.Derivation) == 0 {
		l = whynot.Listing{Goal: d.Goal, Matches: d.Matches, Missing: d.Missing}
	} else if t := s.Tradeoff; t != nil && len(t.Curve) == 0 {
		l = whynot.Listing{Goal: t.Goal, Matches: t.Matches, Missing: t.Missing}
	}
	return l, l.Matches != nil || l.Missing != nil && b.isPattern(l.Goal)
}

// replayListing judges a listing by making it again.
func (b *Base) replayListing(ctx context.Context, out *replay.Report, saved whynot.Listing, pattern string) {
	const name = "matches"
	claimed := result.Matches{Complete: true}
	if saved.Matches != nil {
		claimed = *saved.Matches
	}
	if saved.Missing != nil {
		out.Skip("the causes", len(saved.Missing.Causes) > 0)
		out.Skip("missing facts", len(saved.Missing.Facts) > 0)
		out.Skip("lookalikes", len(saved.Missing.Lookalikes) > 0)
	}
	if !b.isPattern(pattern) {
		out.Add(name, "", replay.Invalid("it lists facts, but the goal has no `_`"))
		return
	}
	again, err := b.list(ctx, pattern)
	if _, fault := limit.Stop(ctx, err); fault != nil {
		out.Add(name, "", fault)
		return
	}
	found := result.Matches{Complete: err == nil}
	if again.Matches != nil {
		found = *again.Matches
	}
	var fault error
	strangers := again.Lacks(claimed.Facts)
	switch {
	case saved.Missing != nil && found.Count > 0:
		fault = replay.Invalid(found.Facts[0] + " follows")
	case claimed.Count < len(claimed.Facts) || claimed.Complete && found.Count > claimed.Count || found.Complete && found.Count < claimed.Count:
		fault = replay.Invalid(fmt.Sprintf("it counts %s, and a new search finds %d", plural.Count(claimed.Count, "fact"), found.Count))
	case len(strangers) > 0 && found.Complete:
		fault = replay.Invalid(strangers[0] + " is not among the facts that follow and match")
	case !found.Complete && (claimed.Complete || len(strangers) > 0 || found.Count < claimed.Count):
		fault = limit.Cause(ctx, err)
	}
	out.Add(name, "searched again, and found the same", fault)
}
