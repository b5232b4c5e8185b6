// Package modelcheck has what `check` and `graph` do alike for an action theory and for a reasoner: choosing
// properties and wording their verdicts (verdict.go), putting off what no verdict should wait for (deferred.go),
// finding vacuous passes (vacuity.go), and counting and drawing a graph (graph.go).
package modelcheck

import (
	"context"
	"slices"

	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/plural"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// Usage describes a fault in what was asked of a file.
func Usage(file, format string, args ...any) *source.Error {
	fault := source.Pos{}.Errorf(format, args...)
	fault.File = file
	return fault
}

// Named returns the properties with the given names, in their order.
func Named[P any](file string, declared []P, nameOf func(P) string, names []string) ([]P, error) {
	var known []string
	for _, p := range declared {
		known = append(known, nameOf(p))
	}
	var chosen []P
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, Usage(file, "%s has no property %s", file, name).WithHint(source.DidYouMean(name, known)).Alone()
		}
		chosen = append(chosen, declared[i])
	}
	return chosen, nil
}

// ErrNoProperty returns the error for a file with nothing to check.
func ErrNoProperty(file, example string) error {
	return Usage(file, "%s has no property to check", file).
		WithHint("add one, such as `" + example + "`, or give a formula with the question").Alone()
}

// Verdict converts a truth value.
func Verdict(t property.Truth) result.Verdict {
	return map[property.Truth]result.Verdict{property.Yes: result.True, property.No: result.False}[t]
}

// Reason says how far the search went for a goal, and why it ended. The noun is for one state, and the
// remark follows their number.
func Reason(goal *verify.Goal, noun, remark string) string {
	explored := plural.Count(goal.Stats.States, noun) + remark
	switch {
	case goal.Checker == nil:
		return goal.Limit.Error()
	case goal.Verdict == property.Unknown:
		stop, _ := limit.Reason(goal.Limit)
		return stop + ", after " + explored
	case goal.Stats.Queue == 0 && goal.Stats.Skipped == 0:
		return "settled on the whole graph of " + explored
	}
	return "settled after " + explored
}

// Support is the evidence for a verdict, or why there is none.
type Support struct {
	evidence *result.Evidence
	withheld string // the limit that was met
	isBuilt  bool   // before that
}

// Keep schedules the recheck of a property's evidence, and keeps the evidence if it passes. If a limit stops the
// recheck, or the building of the evidence, the verdict has none. Any other failure is a fault in Ken, and is
// returned.
func (s *Support) Keep(ctx context.Context, chores *Chores, name string, e *result.Evidence, built error, recheck func(context.Context) error) error {
	done := func(fault error) (err error) {
		if fault == nil {
			s.evidence = e
			return nil
		}
		s.withheld, err = limit.Stop(ctx, replay.OwnFault("the evidence for "+name, fault))
		return err
	}
	if s.isBuilt = built == nil; !s.isBuilt || len(e.Nodes) == 0 {
		return done(built)
	}
	return chores.Do(ctx, recheck, done)
}

// Withhold notes the limit, if any, that kept the evidence from being built.
func (s *Support) Withhold(stop error) { s.withheld, _ = limit.Reason(stop) }

// Qualify adds to the reason for a verdict why it has no evidence, if a limit is the cause.
func (s *Support) Qualify(reason string) string {
	switch {
	case s.withheld == "":
		return reason
	case s.isBuilt:
		return reason + "; no evidence is shown, as it could not be replayed: " + s.withheld
	}
	return reason + "; no evidence is shown, as it could not be built: " + s.withheld
}

// Property returns the result of a goal whose search has ended.
func (s *Support) Property(name string, formula *property.Formula, goal *verify.Goal, reason string) result.Property {
	out := result.Property{
		Name:     name,
		Formula:  formula.String(),
		Verdict:  Verdict(goal.Verdict),
		Reason:   s.Qualify(reason),
		States:   goal.Stats.States,
		Evidence: s.evidence,
	}
	if out.Verdict != result.Unknown {
		out.Engine = result.Explicit
	}
	return out
}
