package horn

import (
	"slices"

	"ken.example/ken/internal/rules/ruleset"
)

// adornment has the queries about a relation that bind the same columns. A query is a row of the bound values.
type adornment struct {
	extent *extent
	bound  columns
	asked  rowSet
	// The first queries that were asked have been answered in full, and the next ones have been taken up.
	answered, taken int32
	// open is the magic relation. It has the queries being answered, but for those that others make needless.
	open table
	// A new query triggers the clauses that derive before those that ask, which may then be moot.
	deriving, asking patterns[*trigger]
	rewritten        int // how many rules
}

func (x *extent) adornment(bound columns) *adornment {
	for _, a := range x.adornments {
		if a.bound == bound {
			return a
		}
	}
	x.adornments = append(x.adornments, &adornment{extent: x, bound: bound})
	return x.adornments[len(x.adornments)-1]
}

// isSubsumed reports whether a more general query has been asked.
func (a *adornment) isSubsumed(query []term) bool {
	return slices.ContainsFunc(a.extent.adornments, func(general *adornment) bool {
		return general != a && general.generalizing(a.bound, query) >= 0
	})
}

// isAnswered reports whether this query or a more general one has been answered in full.
func (a *adornment) isAnswered(query []term) bool {
	return slices.ContainsFunc(a.extent.adornments, func(general *adornment) bool {
		number := general.generalizing(a.bound, query)
		return 0 <= number && number < general.answered
	})
}

// generalizing returns the number of the query that covers one with the given bound columns, or -1.
func (a *adornment) generalizing(bound columns, query []term) int32 {
	if a.bound&^bound != 0 || a.asked.count == 0 {
		return -1
	}
	var space [keySpace]term
	return a.asked.find(a.bound.among(bound).pick(space[:0], query))
}

// covers reports whether one query, which may have variables, is always at least as general as another.
func (a *adornment) covers(query []term, bound columns, other []term) bool {
	return a.bound&^bound == 0 && slices.Equal(query, a.bound.among(bound).pick(nil, other))
}

// rewrite guards each rule of a relation with the open queries, and adds the magic rules that ask about its body.
// It reports whether it got through them all.
func (e *evaluator) rewrite(a *adornment) bool {
	for ; a.rewritten < len(a.extent.rules) && e.meter.Spend(1); a.rewritten++ {
		number := a.extent.rules[a.rewritten]
		rule := &e.rules[number]
		guard := literal{table: &a.open, args: a.bound.pick(nil, rule.Head.Args)}
		bound := make(variables, rule.Variables)
		bound.add(guard.args...)
		whole, asking := e.clauses(rule, a.extent.relation, bound)
		whole.head, whole.derives, whole.rule = rule.Head.Args, a.extent, number
		for _, c := range append(asking, whole) {
			if c.asks != nil && c.asks.extent == a.extent && a.covers(guard.args, c.asks.bound, c.head) {
				continue
			}
			e.meter.Add(8 * (1 + len(c.body)))
			c.body = slices.Concat([]literal{guard}, c.body)
			c.moot = literal{table: &a.extent.table, args: rule.Head.Args}
			e.install(c, a)
		}
	}
	return a.rewritten == len(a.extent.rules)
}

// install has new rows trigger a clause. Old rows cannot fire it, since no query is open yet.
func (e *evaluator) install(c *clause, guard *adornment) {
	for i, l := range c.body {
		triggers := &guard.asking
		switch {
		case i > 0 && l.growing == nil:
			continue
		case i > 0:
			triggers = &l.growing.triggers
		case c.derives != nil:
			triggers = &guard.deriving
		}
		t := &trigger{clause: c, choice: newChoice(l.args, boundColumns(l.args, nil))}
		t.atom = i
		triggers.add(l.args, t)
	}
}

// clauses returns the conditions of a rule as a clause. It also passes information sideways from the variables that
// are given: for each atom whose rows are not all known, a clause asks about it with what the atoms before it bind.
func (e *evaluator) clauses(rule *ruleset.Rule, of *relation, given variables) (whole *clause, asking []*clause) {
	bound := slices.Clone(given) // and in the end bindable
	var body []literal
	newClause := func() *clause {
		return &clause{
			body: body, absent: rule.Absent, comparisons: rule.Comparisons, bindable: bound,
			of: of, values: unboundValues(rule.Variables),
		}
	}
	bound.addSolved(rule.Comparisons)
	for rest := slices.Clone(rule.Body); len(rest) > 0; {
		best := 0
		for i := range rest {
			if e.priority(rest[i], of, bound) > e.priority(rest[best], of, bound) {
				best = i
			}
		}
		atom := rest[best]
		r := e.relation(atom)
		next := literal{table: r.whole, args: atom.Args}
		if r.whole == nil {
			next.growing = e.extent(r)
			next.table = &next.growing.table
			if !e.isBottomUp {
				c := newClause()
				c.asks = next.growing.adornment(boundColumns(atom.Args, bound))
				c.head = c.asks.bound.pick(nil, atom.Args)
				asking = append(asking, c)
			}
		}
		body, rest = append(body, next), slices.Delete(rest, best, best+1)
		bound.add(atom.Args...)
		bound.addSolved(rule.Comparisons)
	}
	return newClause(), asking
}

// priority favours an atom that is a mere check, then one that is linked to what is bound, and then one with a
// constant. Among equals it favours those that make no query, except that a linked recursive atom comes first:
// its general query subsumes the many special ones that would come from going through the facts.
func (p *program) priority(a ruleset.Atom, of *relation, bound variables) int {
	r, priority := p.relation(a), 0
	switch given := boundColumns(a.Args, bound); {
	case given == every(len(a.Args)):
		priority = 8
	case given != boundColumns(a.Args, nil):
		if priority = 4; r.component != nil && r.component == of.component {
			priority = 6
		}
	case given != 0:
		priority = 2
	}
	if r.whole != nil {
		priority++
	}
	return priority
}

func unboundValues(n int) []term { return slices.Repeat([]term{ruleset.Unbound}, n) }
