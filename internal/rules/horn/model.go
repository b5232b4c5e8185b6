package horn

import (
	"context"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
)

// Model is the perfect model of a program, worked out only as far as it is asked about. Each call builds on those
// before it, even if they ended with an error. It is not safe for concurrent use.
type Model struct {
	*database
}

// NewModel returns the model of a program, which must not change afterwards.
func NewModel(p *ruleset.Program) *Model {
	return &Model{database: newDatabase(context.Background(), p)}
}

// Spent returns the work of all calls so far. A unit is about one row looked at.
func (m *Model) Spent() int64 { return m.meter.Spent() }

// Follows reports whether a ground atom is in the model.
func (m *Model) Follows(ctx context.Context, atom ruleset.Atom) (bool, error) {
	m.meter.Resume(ctx)
	return m.follows(m.relation(atom.Relation), atom.Args), m.meter.Err()
}

// IsFact reports whether a ground atom is one of the program's Facts.
func (m *Model) IsFact(atom ruleset.Atom) bool {
	r := m.relation(atom.Relation)
	row, found := r.find(atom.Args)
	return found && int(row) < r.given
}

// Support returns an instance that concludes an atom that is known to follow, or false if the atom is a fact.
// Its premises are known to follow in turn, and the supports make a well-founded and shallow proof.
func (m *Model) Support(atom ruleset.Atom) (ruleset.Instance, bool) {
	r := m.relation(atom.Relation)
	row, found := r.find(atom.Args)
	if !found || int(row) < r.given {
		return ruleset.Instance{}, false
	}
	return r.supports[int(row)-r.given], true
}

// Instances returns all instances that conclude a ground atom and whose premises follow. If that takes more work
// than the budget, it returns none and false, and a later call goes on from there.
func (m *Model) Instances(ctx context.Context, atom ruleset.Atom, budget int64) (all []ruleset.Instance, complete bool, err error) {
	m.meter.Resume(ctx)
	r := m.relation(atom.Relation)
	m.derive(m.magic(r, every(atom.Args)), atom.Args)
	m.saturate()
	for index := range r.rules.matching(atom.Args) {
		rule := &m.rules[index]
		values := unboundValues(rule.Variables)
		if _, ok := bind(rule.Head.Args, atom.Args, values); ok {
			m.join(m.literals(rule.Body), rule.Comparisons, values, func() bool {
				all = append(all, ruleset.Instance{Rule: index, Values: slices.Clone(values)})
				return true
			})
		}
	}
	return all, m.meter.Err() == nil, m.meter.Err()
}

// Matching returns the atoms that follow and match a pattern, but no more than most of them.
func (m *Model) Matching(ctx context.Context, pattern ruleset.Atom, most int) ([]ruleset.Atom, error) {
	variables := 0
	for _, t := range pattern.Args {
		variables = max(variables, int(-t))
	}
	found, err := m.Solutions(ctx, Conjunction{Body: []ruleset.Atom{pattern}, Values: unboundValues(variables)}, most)
	atoms := make([]ruleset.Atom, len(found))
	for i, values := range found {
		atoms[i] = pattern.In(values)
	}
	return atoms, err
}

// Conjunction is some of the conditions of a rule.
type Conjunction struct {
	Body, Absent []ruleset.Atom
	Comparisons  []ruleset.Comparison
	// Values has one entry for each variable of the rule, which is Unbound if it is to be found.
	Values []ruleset.Term
}

// Solutions returns the ways to extend the Values of a conjunction so that it holds, but no more than most of them.
// A comparison with a variable that gets no value is ignored. In an Absent atom, such a variable is `_`.
func (m *Model) Solutions(ctx context.Context, c Conjunction, most int) (found [][]ruleset.Term, err error) {
	m.meter.Resume(ctx)
	values := slices.Clone(c.Values)
	for _, a := range c.Body {
		a = a.In(values)
		bound := literal{args: a.Args}.bound(make([]bool, 1))
		m.derive(m.magic(m.relation(a.Relation), bound), pick(a.Args, bound))
		m.saturate()
	}
	m.join(m.literals(c.Body), c.Comparisons, values, func() bool {
		found = append(found, slices.Clone(values))
		return len(found) < most
	})
	return found, m.meter.Err()
}
