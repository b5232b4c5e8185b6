package reasoner

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/rules/kb"
)

// watchForVacuity has the graph reviewed for an implication of the property whose left side cannot be met.
func (c *check) watchForVacuity() {
	c.probes = modelcheck.Antecedents(c.formula)
	if len(c.probes) > 0 {
		c.watched = append(c.watched, c)
		c.search.Review = c.reviewVacuity
	}
}

func (g *group) reviewVacuity(ctx context.Context, _ *space.Explorer, graph *space.Graph) (err error) {
	explored := &modelcheck.Explored{Graph: graph}
	for _, c := range g.watched {
		if c.goal.Verdict != property.Yes {
			continue
		}
		c.vacuity, err = modelcheck.TryProbes(ctx, explored, temporal.Environment{}, c.probes)
		if err != nil {
			return err
		}
	}
	return nil
}

// neverHeldAtoms points out the atoms of a property that ask for what memory can never hold.
func neverHeldAtoms(b *kb.Base, p *kb.Property) (messages []string) {
	for f := range p.Formula.Subformulas() {
		if f.Op != property.Atom {
			continue
		}
		if why := neverHeld(b, p.Atoms[f.Index].Condition); why != "" && !slices.Contains(messages, f.Text+why) {
			messages = append(messages, f.Text+why)
		}
	}
	return messages
}

func neverHeld(b *kb.Base, c *kb.Condition) string {
	switch {
	case c == nil:
		return ""
	case c.Op != kb.Atom:
		return cmp.Or(neverHeld(b, c.Left), neverHeld(b, c.Right))
	case c.Formula == kb.None:
		return " names a formula that is never held: it is no part of the knowledge base or the goal"
	case !c.Value && !b.Classical:
		return " asks for a disbelief, which the rule reasoner never has"
	}
	return ""
}
