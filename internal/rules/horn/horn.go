// Package horn evaluates Datalog with stratified negation and arithmetic, only as far as it is asked about.
//
// Rows are derived by semi-naive evaluation (evaluator.go) of the magic-sets rewriting (Bancilhon, Maier, Sagiv and
// Ullman, PODS 1986), with subsumption among queries (Tekle and Liu, SIGMOD 2011). A rule is rewritten only when an
// adornment is first needed (magic.go). Demand can be endless where the whole model is small, as when it counts
// down without end, so plain bottom-up evaluation takes turns with it, and hands it each relation that it has
// closed (turns.go), or an envelope of it if a number overflowed (envelope.go). Joins are ordered as they run
// (plan.go, join.go), over indexes that are built on first use (table.go).
package horn

import (
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
)

// maxInstances is the most that may conclude one atom.
const maxInstances = 1_000_000

// Model is the perfect model of a program, worked out only as far as it is asked about. Each call builds on those
// before it, even if they ended with an error. It is not safe for concurrent use.
type Model struct {
	*program
	demand      *evaluator
	closureRoom room
	// demanded is the work by demand so far. When it reaches turnEnd, bottom-up evaluation gets a turn.
	demanded, turnEnd int64
	inquiries         map[int]*inquiry // by rule, for a ground head
}

// NewModel returns the model of a program, which must not change afterwards.
func NewModel(p *ruleset.Program) *Model {
	m := &Model{program: newProgram(p), closureRoom: room{size: roomSize}, turnEnd: firstTurn, inquiries: map[int]*inquiry{}}
	m.demand = m.newEvaluator(&room{size: roomSize})
	return m
}

// Spent returns the work of all calls so far. A unit is about one row looked at.
func (m *Model) Spent() int64 { return m.meter.Spent() }

// Follows reports whether a ground atom is in the model.
func (m *Model) Follows(ctx context.Context, atom ruleset.Atom) (follows bool, err error) {
	r := m.relation(atom)
	q := question{about: []*relation{r}, isSettled: func() bool { return r.closure != nil && r.closure.find(atom.Args) >= 0 }}
	q.answer = func() (err error) {
		if follows = q.isSettled(); !follows {
			follows, err = m.demand.exists(r, every(r.arity), atom.Args)
		}
		return err
	}
	_, err = m.decide(ctx, q, unlimited)
	return follows, err
}

// IsFact reports whether a ground atom is one of the program's Facts.
func (m *Model) IsFact(atom ruleset.Atom) bool { return m.relation(atom).facts.find(atom.Args) >= 0 }

// Support returns an instance that concludes an atom that is known to follow, or false if the atom is a fact.
// Its premises are known to follow in turn. Between two other calls, the supports make a well-founded, shallow proof.
func (m *Model) Support(atom ruleset.Atom) (ruleset.Instance, bool) {
	r := m.relation(atom)
	if instance, ok := m.support(r.closure, atom.Args); ok {
		return instance, true
	}
	return m.support(m.demand.extents[r], atom.Args)
}

// Instances returns all instances that conclude a ground atom and whose premises follow. If that takes more work
// than the budget, it returns none and false. What it derived is kept, and if the very next call is the same, that
// goes on from there. Now and then a call also takes as much work as all before it, for bottom-up evaluation.
func (m *Model) Instances(ctx context.Context, atom ruleset.Atom, budget int64) (all []ruleset.Instance, complete bool, err error) {
	r := m.relation(atom)
	m.demand.turnTo(topic{relation: r, key: atom.Args, isInstances: true})
	q := question{about: []*relation{r}, answer: func() error {
		all = nil
		for rule := range r.rulesByHead.matching(atom.Args) {
			found, err := m.instancesOf(rule, atom, maxInstances+1-len(all))
			if err != nil {
				return err
			}
			for _, values := range found {
				all = append(all, ruleset.Instance{Rule: rule, Values: values})
			}
		}
		return nil
	}}
	if complete, err = m.decide(ctx, q, min(budget, unlimited)); !complete || err != nil {
		return nil, false, err
	}
	if len(all) > maxInstances {
		return nil, false, limit.Reached(fmt.Sprintf("more than %d instances of rules conclude one fact of %s", maxInstances, r.name))
	}
	return all, true, nil
}

func (m *Model) instancesOf(number int, atom ruleset.Atom, most int) ([][]term, error) {
	rule := &m.rules[number]
	head, values := newChoice(rule.Head.Args, boundColumns(rule.Head.Args, nil)), unboundValues(rule.Variables)
	if !head.bind(atom.Args, values) {
		return nil, nil
	}
	q := m.inquiries[number]
	if q == nil {
		q = m.demand.newInquiry(rule, m.relation(atom), values)
		m.inquiries[number] = q
	}
	if err := m.demand.prepare(q, values); err != nil {
		return nil, err
	}
	return m.demand.solutions(q, values, most)
}

// Matching returns the atoms that follow and match a pattern, but no more than most of them.
// With an error, it returns those found so far.
func (m *Model) Matching(ctx context.Context, pattern ruleset.Atom, most int) ([]ruleset.Atom, error) {
	found, _, err := m.MatchingWithin(ctx, pattern, most, unlimited)
	return found, err
}

// MatchingWithin is Matching with a budget like that of Instances. It reports whether the budget was enough.
func (m *Model) MatchingWithin(ctx context.Context, pattern ruleset.Atom, most int, budget int64) (found []ruleset.Atom, complete bool, err error) {
	count := 0
	for _, t := range pattern.Args {
		count = max(count, int(-t))
	}
	if count == 0 {
		most = min(most, 1)
	}
	solutions, complete, err := m.solve(ctx, Conjunction{Body: []ruleset.Atom{pattern}, Values: unboundValues(count)}, most, min(budget, unlimited))
	return seq.Map(solutions, pattern.In), complete, err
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
// With an error, it returns those found so far.
func (m *Model) Solutions(ctx context.Context, c Conjunction, most int) ([][]ruleset.Term, error) {
	found, _, err := m.solve(ctx, c, most, unlimited)
	return found, err
}

func (m *Model) solve(ctx context.Context, c Conjunction, most int, budget int64) (found [][]term, complete bool, err error) {
	rule := &ruleset.Rule{Body: c.Body, Absent: c.Absent, Comparisons: c.Comparisons, Variables: len(c.Values)}
	m.demand.turnTo(topic{})
	answer := func() error {
		q := m.demand.newInquiry(rule, &relation{name: "the question"}, c.Values)
		if len(q.asking) > 0 { // there may be no end to the solutions, and enough of them already
			if known, _ := m.demand.solutions(q, c.Values, most); len(known) >= len(found) {
				found = known
			}
			if len(found) >= most {
				return nil
			}
		}
		if err := m.demand.prepare(q, c.Values); err != nil {
			return err
		}
		all, err := m.demand.solutions(q, c.Values, most)
		if len(all) >= len(found) {
			found = all
		}
		return err
	}
	atoms := slices.Concat(c.Body, c.Absent)
	isBroad := budget == unlimited && !slices.ContainsFunc(atoms, func(a ruleset.Atom) bool { return boundColumns(a.In(c.Values).Args, nil) != 0 })
	complete, err = m.decide(ctx, question{about: seq.Map(atoms, m.relation), answer: answer, isBroad: isBroad}, budget)
	return found, complete, err
}
