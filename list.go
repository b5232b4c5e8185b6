package ken

import (
	"context"

	"ken.example/ken/internal/rules/datalog"
	"ken.example/ken/internal/rules/kbfile"
	"ken.example/ken/internal/rules/whynot"
	"ken.example/ken/internal/support/limit"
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
