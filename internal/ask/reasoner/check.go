package reasoner

import (
	"context"
	"slices"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/memory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// Asked is a property with the base in whose Ω its atoms are.
type Asked struct {
	Base     *kb.Base
	Property *kb.Property
	// Unground is the limit that stopped the grounding of Base, which is then nil.
	Unground error
}

// Select returns the properties with the given names, and then the last few of the base, which are the
// formulas that were read with it. With neither, it returns all that the file has.
func Select(file string, b *kb.Base, names []string, formulas int) ([]Asked, error) {
	ask := func(p *kb.Property) Asked { return Asked{Base: b, Property: p} }
	if len(names)+formulas == 0 {
		if len(b.Properties) == 0 {
			return nil, modelcheck.ErrNoProperty(file, "property derivable: EF believes(…)")
		}
		return seq.Map(b.Properties, ask), nil
	}
	declared := len(b.Properties) - formulas
	chosen, err := modelcheck.Named(file, b.Properties[:declared], func(p *kb.Property) string { return p.Name }, names)
	if err != nil {
		return nil, err
	}
	return seq.Map(append(chosen, b.Properties[declared:]...), ask), nil
}

// Check settles properties of a reasoner with so many cells, at least one.
//
// A state of the classical reasoner is a set of alternatives, and there are doubly exponentially many. So each
// property goes to the cheapest of three graphs that can settle it: that of single alternatives, that of sets with
// some temporal subformulas lifted from the first as atoms, or that of sets alone.
func Check(ctx context.Context, file string, asked []Asked, cells int, limits limit.Limits) (*result.Check, error) {
	type graphs struct{ singles, sets, lifted *group }
	graphsOf := map[*kb.Base]graphs{}
	var searches []*verify.Search
	var checks []*check
	chores := modelcheck.NewChores(ctx)
	for _, a := range asked {
		b, p := a.Base, a.Property
		if a.Unground != nil {
			continue
		}
		g, exist := graphsOf[b]
		if !exist {
			ofSets := memory.Options{Cells: cells, Sets: true}
			g = graphs{singles: newGroup(b, memory.Options{Cells: cells}), sets: newGroup(b, ofSets), lifted: newGroup(b, ofSets)}
			g.lifted.search.After = &g.singles.search
			graphsOf[b], searches = g, append(searches, &g.singles.search, &g.sets.search, &g.lifted.search)
		}
		c := &check{group: g.singles, property: p, chores: chores}
		c.goal.Decided = func() { limits.Decided(c.result()) }
		c.goal.Settled = c.settled
		checks = append(checks, c)
		f, ofSets := restate(b, p)
		if ofSets && len(liftable(f, p.Atoms)) > 0 {
			c.group = g.lifted
			f = g.lifted.lift(f, p.Atoms, g.singles)
		} else if ofSets {
			c.group = g.sets
		}
		c.formula = c.ask(&c.goal, f, p.Atoms)
		if ofSets || !b.Classical { // else the formula has been restated for single alternatives
			c.watchForVacuity()
		}
	}
	if err := chores.Run(ctx, searches, limits); err != nil {
		return nil, err
	}
	out := &result.Check{Header: result.NewHeader("check", file), Cells: cells}
	for _, a := range asked {
		if reason, isLimit := limit.Reason(a.Unground); isLimit {
			out.Properties = append(out.Properties, result.Property{Name: a.Property.Name, Formula: a.Property.Formula.String(), Verdict: result.Unknown, Reason: reason})
			continue
		}
		c := checks[0]
		checks = checks[1:]
		out.Properties = append(out.Properties, c.result())
		for _, message := range append(neverHeldAtoms(c.base, c.property), c.vacuity...) {
			out.Warnings = append(out.Warnings, result.Warning{Property: c.property.Name, Message: message})
		}
	}
	return out, nil
}

// check is a property, restated for its group.
type check struct {
	*group
	modelcheck.Support
	chores   *modelcheck.Chores
	property *kb.Property
	formula  *property.Formula
	goal     verify.Goal
	probes   []modelcheck.Probe
	vacuity  []string // warnings that it holds vacuously
}

func (c *check) result() result.Property {
	noun := "state"
	if c.base.Classical && !c.options.Sets {
		noun = "single alternative"
	}
	return c.Property(c.property.Name, c.property.Formula, &c.goal, modelcheck.Reason(&c.goal, noun, ""))
}

func (c *check) settled(ctx context.Context, s *verify.Settlement) error {
	e, err := evidence.Build(ctx, s, c.formula, []evidence.Position{c.system.Position(memory.Start())}, evidence.Readable)
	if err == nil && len(e.Nodes) > 0 {
		c.unlift(e)
	}
	return c.Keep(ctx, c.chores, c.property.Name, e, err, func(ctx context.Context) error {
		return replayVerdict(ctx, c.base, c.property, c.options.Cells, e, c.goal.Verdict == property.Yes)
	})
}

// unlift makes claims of the atoms that stand for temporal formulas, since no one state shows them.
func (c *check) unlift(e *result.Evidence) {
	isLifted := func(a result.Claim) bool { return c.options.Atoms[slices.Index(c.texts, a.Formula)].Table != nil }
	for i := range e.Nodes {
		node := &e.Nodes[i]
		for _, a := range node.Atoms {
			if isLifted(a) {
				node.Claims = append(node.Claims, a)
			}
		}
		node.Atoms = slices.DeleteFunc(node.Atoms, isLifted)
	}
}
