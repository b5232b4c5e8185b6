package agent

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// Select returns the properties with the given names, and then the formulas. With neither, it returns
// all that the file has.
func (m *Model) Select(names, formulas []string) ([]*theory.Property, error) {
	declared := m.Properties()
	if len(declared)+len(names)+len(formulas) == 0 {
		return nil, modelcheck.ErrNoProperty(m.file.Name, "property safe: AG holds(…)")
	}
	chosen, err := modelcheck.Named(m.file.Name, declared, func(p *theory.Property) string { return p.Name }, names)
	if err != nil {
		return nil, err
	}
	if len(names)+len(formulas) == 0 {
		chosen = slices.Clone(declared)
	}
	for _, text := range formulas {
		p, err := m.Property(text, text)
		if err != nil {
			return nil, m.explainNames(err)
		}
		chosen = append(chosen, p)
	}
	for i, p := range chosen {
		if chosen[i], err = m.underProgram(p); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}

// usage describes a fault in what was asked of the file.
func (m *Model) usage(format string, args ...any) *source.Error {
	return modelcheck.Usage(m.file.Name, format, args...)
}

// Check settles properties, and reports each verdict to limits.Decided as it comes. Properties that need the same
// fluents share one graph.
func (m *Model) Check(ctx context.Context, properties []*theory.Property, limits limit.Limits) (*result.Check, error) {
	if slices.Contains(properties, m.solvable) {
		return m.checkWithSolvable(ctx, properties, limits)
	}
	type groupKey struct {
		kept    string
		offline bool
		program *theory.Program
		follows bool             // objects, for the sake of fairness
		only    *theory.Property // one with quantifiers across states has pins, and so a graph, of its own
	}
	shared := map[groupKey]*group{}
	var groups []*group
	var checks []*check
	checksOf := map[*group][]*check{}
	chores := modelcheck.NewChores(ctx)
	for _, p := range properties {
		kept := m.slice(p)
		key := groupKey{kept: kept.Key(), offline: p.Offline, program: p.Program, follows: slices.ContainsFunc(m.fairnessFor(p), followsObjects)}
		if len(p.Variables) > 0 {
			key.only = p
		}
		if shared[key] == nil {
			shared[key] = m.newGroup(kept, p.Offline, limits)
			groups = append(groups, shared[key])
		}
		q := shared[key].ask(p)
		c := &check{question: q, chores: chores}
		q.goal.Decided = sync.OnceFunc(func() { limits.Decided(c.result()) })
		q.goal.Settled = c.settled
		checks, checksOf[q.group] = append(checks, c), append(checksOf[q.group], c)
	}
	var searches []*verify.Search
	warner := new(warner)
	for i, g := range groups {
		for _, s := range g.searches(warner) {
			s.Team = i
			if s == &g.search || limits.Engine != limit.SymbolicOnly {
				searches = append(searches, s)
			}
		}
		if limits.Engine.AllowsSymbolic() {
			g.addRival(checksOf[g], warner, limits)
		}
		if limits.Engine == limit.BothEngines && !g.offline {
			searches = append(searches, g.newTransfer(checksOf[g], limits))
		}
	}

	out := &result.Check{Header: m.header("check")}
	summarise := func(ctx context.Context) error {
		summary, err := m.summarise(ctx)
		out.Initial = cmp.Or(summary, out.Initial)
		return err
	}
	ignoreLimit := func(err error) error {
		_, fault := limit.Stop(ctx, err)
		return fault
	}
	if err := chores.Do(ctx, summarise, ignoreLimit); err != nil {
		return nil, err
	}
	if err := chores.Run(ctx, searches, limits); err != nil {
		return nil, err
	}
	for _, c := range checks {
		verdict := c.result()
		m.noteUnlisted(verdict.Evidence)
		out.Properties = append(out.Properties, verdict)
	}
	out.Warnings, out.Unlisted = warner.warnings(m.notation), m.unlisted(m.Theory.AllFluents())
	return inNotation(m, out), nil
}

// check is a property of `ken check`: a question whose verdict gets evidence.
type check struct {
	*question
	modelcheck.Support
	chores *modelcheck.Chores
	notes  []string
}

func (c *check) settled(ctx context.Context, s *verify.Settlement) error {
	if err := c.crossCheck(); err != nil {
		return err
	}
	e, err := c.explainVerdict(ctx, s, evidence.Readable)
	c.notes = c.passedOver(s.Graph)
	return c.keep(ctx, e, err)
}

// keep has evidence replayed, given the error of building it.
func (c *check) keep(ctx context.Context, e *result.Evidence, built error) error {
	return c.Keep(ctx, c.chores, c.property.Name, e, built, func(ctx context.Context) error {
		plain, err := c.plainFor(ctx, e)
		if err != nil {
			return err
		}
		if err := replayVerdict(ctx, plain, c.property, e, c.verdict() == property.Yes); err != nil {
			return err
		}
		return plain.Explain(ctx, c.property, e)
	})
}

func (c *check) plainFor(ctx context.Context, e *result.Evidence) (*replay.Theory, error) {
	if c.offline && c.verdict() == property.No {
		return c.counterexamplePlain(ctx, e)
	}
	return c.plainSemantics(ctx)
}

func (c *check) result() result.Property {
	out := c.Property(c.property.Name, c.property.Formula, &c.goal, c.reason())
	out.Offline, out.Program, out.Symmetry = c.property.Offline, nameOf(c.property.Program), c.reducedBy.symmetric()
	if c.isProved() {
		out.Verdict, out.Abstraction, out.States = modelcheck.Verdict(c.proof.verdict), c.proof.name, c.proof.states
		out.Engine, out.Evidence = result.Explicit, &result.Evidence{Kind: result.WholeGraph}
		if c.proof.translation != nil {
			c.proof.translation.reportSymbolic(&out)
			out.Reason = c.proof.how + "; that was " + out.Reason
		}
	} else if out.Verdict == result.Unknown {
		if out.Growth = c.growth; c.symbolic.by != nil && c.goal.Checker != nil {
			c.reportSymbolic(&out)
		}
	} else if out.Evidence != nil {
		out.Evidence.Notes = append(out.Evidence.Notes, c.notes...)
	}
	return out
}
