package agent

import (
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/inductive"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/symbolic"
)

// invariant is a part of a property that the set of reachable worlds certifies: AG holds(sentence), or
// AG EF holds(sentence) if the sentence is a goal.
type invariant struct {
	sentence      theory.Formula
	isGoal        bool
	isWellDefined bool // it is the whole of that property, whose sentence the recheck does not trust
}

// invariants takes the question apart into them. It returns nil if anything else is left.
func (q *question) invariants() (parts []invariant) {
	var split func(f *property.Formula, isAlways bool) bool
	split = func(f *property.Formula, isAlways bool) bool {
		switch {
		case f.Op == property.Expansion || f.Op == property.Instance:
			return split(f.Left, isAlways)
		case f.Op == property.And:
			return split(f.Left, isAlways) && split(f.Right, isAlways)
		case f.Op == property.AllPaths && f.Left.Op == property.Globally:
			return split(f.Left.Left, true)
		}
		part := invariant{isWellDefined: f.Op == property.Atom && q.queries[f.Index].WellDefined}
		if part.isGoal = f.Op == property.SomePath && f.Left.Op == property.Finally; part.isGoal {
			f = f.Left.Left
		}
		part.sentence = q.sentence(f)
		parts = append(parts, part)
		return isAlways && part.sentence != nil
	}
	if q.pinned != nil || !split(q.formula, false) {
		return nil
	}
	return parts
}

// sentence restates a Boolean combination of atoms as one about a single world. It returns nil for any other formula.
func (q *question) sentence(f *property.Formula) theory.Formula {
	switch f.Op {
	case property.True, property.False:
		return theory.Bool(f.Op == property.True)
	case property.Atom:
		return q.queries[f.Index].Formula
	case property.Expansion, property.Instance:
		return q.sentence(f.Left)
	case property.Not:
		if body := q.sentence(f.Left); body != nil {
			return theory.Not{Body: body}
		}
	case property.And, property.Or, property.Implies, property.Iff:
		if left, right := q.sentence(f.Left), q.sentence(f.Right); left != nil && right != nil {
			return map[property.Op]theory.Formula{
				property.And:     theory.And{left, right},
				property.Or:      theory.Or{left, right},
				property.Implies: theory.Or{theory.Not{Body: left}, right},
				property.Iff:     theory.Iff{Left: left, Right: right},
			}[f.Op]
		}
	}
	return nil
}

// certifyLater has the reachable set verified once the searches are over, with every invariant that rests on it then.
func (s *symbolicGroup) certifyLater(chores *modelcheck.Chores) {
	if s.hasCertificate {
		return
	}
	s.hasCertificate = true
	certificate := certificateOf(s.space.Diagram())
	chores.Defer(func(ctx context.Context) error { return s.certify(ctx, certificate) }, s.concludeCertificate)
}

func certificateOf(d *symbolic.Diagram) *inductive.Certificate {
	c := &inductive.Certificate{Fixed: d.Fixed, Levels: d.Levels, ByRoles: d.ByRoles, Root: d.Root}
	for _, node := range d.Nodes {
		edges := make([]inductive.Edge, len(node.Edges))
		for i, edge := range node.Edges {
			edges[i] = inductive.Edge(edge)
		}
		c.Nodes = append(c.Nodes, inductive.Node{Level: node.Level, Edges: edges})
	}
	return c
}

// uncertified lists the checks whose verdicts are waiting for the certificate.
func (s *symbolicGroup) uncertified() []*check {
	return slices.DeleteFunc(slices.Clone(s.checks), func(c *check) bool {
		return !c.symbolic.isShown || c.symbolic.verdict != property.Yes || c.symbolic.isCertified || c.invariants() == nil
	})
}

func (s *symbolicGroup) certify(ctx context.Context, certificate *inductive.Certificate) error {
	subject := inductive.Subject{Theory: s.model.Theory, Kept: s.view.kept, Control: s.view.control, Init: s.model.init.plain}
	set, err := inductive.Verify(ctx, subject, certificate)
	if err != nil {
		return err
	}
	for _, c := range s.uncertified() {
		for _, part := range c.invariants() {
			switch {
			case part.isWellDefined:
				err = set.NeverMisfires(ctx)
			case part.isGoal:
				err = set.AlwaysReaches(ctx, part.sentence)
			default:
				err = set.Everywhere(ctx, part.sentence)
			}
			if err != nil {
				return err
			}
		}
		c.symbolic.isCertified = true
	}
	return nil
}

// concludeCertificate lets the verdicts stand if a limit has stopped certify. A refusal is a fault in Ken.
func (s *symbolicGroup) concludeCertificate(err error) error {
	reason, isLimit := limit.Reason(err)
	for _, c := range s.uncertified() {
		if !isLimit {
			return fmt.Errorf("the certificate for %s fails its self-check: %w", c.property.Name, err)
		}
		c.symbolic.uncertified = reason
	}
	return nil
}
