package agent

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/symbolic"
	"ken.example/ken/result"
)

// symbolicGroup checks the properties of a group with the symbolic engine.
type symbolicGroup struct {
	rival
	group  *group
	checks []*check // that it takes
	limits limit.Limits
	warner *warner

	space          *symbolic.Space              // while it runs
	verdicts       map[*check]*symbolic.Verdict // likewise
	verdictWork    int64                        // on its meter, at the end of the last attempt at a verdict
	hasCertificate bool                         // which is verified once the searches are over
}

// attempt is how far the symbolic engine has come with one property.
type attempt struct {
	by      *symbolicGroup // nil if it does not take part
	verdict property.Truth
	limit   error // why there is no verdict, if the engine has gone on to other properties
	// isShown says that the verdict has its evidence. Until then the explicit search goes on, and may find some first.
	isShown     bool
	isCertified bool
	uncertified string // the limit that stopped the certificate's check
}

const (
	firstCheckWork = 1 << 22
	// leastReviewWork is about 100 ms. A review may take that, or as long as the verdicts did.
	leastReviewWork = 1 << 21
)

// addRival gives the symbolic engine those checks of a group that it can take. The group's searches must have been made.
func (g *group) addRival(checks []*check, w *warner, limits limit.Limits) {
	s := &symbolicGroup{rival: rival{model: g.Model, view: &g.view, search: &g.search}, group: g, limits: limits, warner: w}
	for _, c := range checks {
		switch c.symbolic.by = s; {
		case c.goal.Checker == nil:
		case slices.ContainsFunc(c.env.Fairness, func(r temporal.Requirement) bool { return r.PerObject }):
			c.symbolic.limit = errFollows
		case !symbolic.Decides(c.formula):
			c.symbolic.limit = errFragment
		default:
			s.checks = append(s.checks, c)
			c.goal.Moot = func() bool {
				return c.isLongProved() || c.symbolic.isShown || c.symbolic.verdict != property.Unknown && s.Limit != nil
			}
		}
	}
	s.join(limits, s.run, s.isDone)
}

// wantsSymbolic reports whether the symbolic engine has more to do for a check that it takes.
func (c *check) wantsSymbolic() bool {
	return c.goal.Verdict == property.Unknown && c.symbolic.limit == nil && !c.symbolic.isShown
}

func (s *symbolicGroup) isDone() bool { return !slices.ContainsFunc(s.checks, (*check).wantsSymbolic) }

// run goes round the checks, first for their verdicts and then for their witnesses. Each gets four times the work of the
// round before, so that a hopeless one starves no other.
func (s *symbolicGroup) run(turns *verify.Turns) (err error) {
	defer func() { s.space, s.verdicts = nil, nil }()
	if err := turns.Hand(s.prepare); err != nil {
		return err
	}
	if s.space, _, err = s.explore(turns); err != nil {
		return err
	}
	s.verdicts = map[*check]*symbolic.Verdict{}
	for work := firstCheckWork; ; work *= 4 {
		var open []*check
		err := turns.Hand(func(context.Context) error {
			open = slices.DeleteFunc(slices.Clone(s.checks), func(c *check) bool { return !c.wantsSymbolic() })
			return nil
		})
		if err != nil || len(open) == 0 {
			return err
		} else if len(open) == 1 {
			work = math.MaxInt / 4
		}
		for _, isDecided := range []bool{false, true} {
			for _, c := range open {
				if (s.verdicts[c] != nil) != isDecided {
					continue
				} else if err := s.advance(turns, c, work); err != nil {
					return err
				}
			}
		}
	}
}

// advance spends some work on a check, if it still wants any, and hands the scheduler what comes of it. If that leaves
// nothing to do, the review follows.
func (s *symbolicGroup) advance(turns *verify.Turns, c *check, work int) error {
	var isWanted bool
	err := turns.Hand(func(context.Context) error {
		isWanted = c.wantsSymbolic()
		return turns.Meter.Err()
	})
	if err != nil || !isWanted {
		return err
	}
	var takeUp func(context.Context) error
	left := s.workLeft(turns, c)
	if !turns.Meter.Attempt(min(work, left), func() { takeUp = s.work(turns, c) }) {
		if work < left || turns.Meter.Err() != nil {
			return turns.Meter.Err()
		}
		takeUp = func(ctx context.Context) error { return s.show(ctx, c, nil, limit.ErrSlow) }
	}
	return turns.Hand(func(ctx context.Context) error {
		if err := takeUp(ctx); err != nil || !s.isDone() {
			return err
		}
		turns.Cap(max(s.verdictWork, leastReviewWork))
		return s.review(ctx)
	})
}

// workLeft bounds the work on a check. Witnesses together get as much as the verdicts took, and the patience besides.
func (s *symbolicGroup) workLeft(turns *verify.Turns, c *check) int {
	if s.verdicts[c] == nil || s.limits.Patience == 0 {
		return math.MaxInt
	}
	return int(max(2*s.verdictWork+int64(s.limits.Patience/verify.MeterUnit)-turns.Meter.Spent(), 0))
}

// work finds the verdict of a check or, once it has one, its witness. It returns the task that takes that up.
func (s *symbolicGroup) work(turns *verify.Turns, c *check) func(context.Context) error {
	if verdict := s.verdicts[c]; verdict != nil {
		witness, err := verdict.Witness()
		return func(ctx context.Context) error { return s.show(ctx, c, witness, err) }
	}
	verdict, err := s.space.Check(c.formula, requirements(c.env))
	s.verdicts[c], s.verdictWork = verdict, turns.Meter.Spent()
	return func(ctx context.Context) error { return s.decide(ctx, c, verdict, err) }
}

func requirements(env temporal.Environment) []symbolic.Requirement {
	return seq.Map(env.Fairness, func(r temporal.Requirement) symbolic.Requirement {
		return symbolic.Requirement{Pattern: r.Pattern, Strong: r.Strong, OfEvent: r.OfEvent}
	})
}

// decide takes up the outcome of checking a formula.
func (s *symbolicGroup) decide(ctx context.Context, c *check, verdict *symbolic.Verdict, err error) error {
	if err != nil {
		c.symbolic.limit = err
		_, fault := limit.Stop(ctx, err)
		return fault
	}
	c.symbolic.verdict = property.Definite(verdict.Holds)
	if err := c.crossCheck(); err != nil || !c.wantsSymbolic() {
		return err
	}
	c.goal.Decided()
	if !verdict.Holds || c.invariants() == nil {
		return nil
	}
	s.certifyLater(c.chores)
	return s.show(ctx, c, nil, nil) // a true invariant has no witness to wait for
}

// crossCheck fails if the two engines have given different verdicts.
func (c *check) crossCheck() error {
	if c.goal.Verdict != property.Unknown && c.goal.Verdict == c.symbolic.verdict.Not() {
		return fmt.Errorf("%s is %v to the explicit engine, and %v to the symbolic one", c.property.Name, c.goal.Verdict, c.symbolic.verdict)
	}
	return nil
}

// show takes up the outcome of the search for a witness.
func (s *symbolicGroup) show(ctx context.Context, c *check, witness *symbolic.Witness, err error) error {
	if !c.wantsSymbolic() {
		return nil
	}
	c.symbolic.isShown = true
	var e *result.Evidence
	if err == nil {
		e, err = c.explainWitness(ctx, s.problem, witness, c.formula, c.symbolic.verdict == property.Yes, s.limits)
	}
	return c.keep(ctx, e, err)
}

func (s *symbolicGroup) review(ctx context.Context) error {
	misfired, err := s.space.Misfired()
	if err != nil {
		return err
	}
	s.warner.misfires.add(misfired)
	return s.group.review(ctx, symbolicGraph{s})
}

// reportSymbolic completes the result of a check that the explicit engine has not settled.
func (c *check) reportSymbolic(out *result.Property) {
	s := c.symbolic.by
	if !slices.Contains(s.checks, c) {
		if s.isAlone() {
			out.Reason = c.symbolic.limit.Error()
		}
		return
	} else if c.symbolic.verdict == property.Unknown {
		out.Reason = s.failure(out.Reason, cmp.Or(c.symbolic.limit, s.Limit))
		return
	}
	reason := "settled symbolically on " + s.wholeGraph() + c.remark()
	if c.symbolic.isCertified {
		reason += "; its certificate was verified"
	} else if c.symbolic.uncertified != "" {
		reason += " (its certificate could not be checked: " + c.symbolic.uncertified + ")"
	}
	if !c.symbolic.isShown {
		c.Withhold(s.Limit)
	}
	out.Reason, out.Growth = c.Qualify(reason), nil
	out.Verdict, out.Engine, out.Certified = modelcheck.Verdict(c.symbolic.verdict), result.Symbolic, c.symbolic.isCertified
	out.SetStates(s.states)
}
