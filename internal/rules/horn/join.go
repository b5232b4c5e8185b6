package horn

import (
	"fmt"

	"ken.example/ken/internal/support/limit"
)

// trigger is a place in the body of a clause that a new row may fill.
type trigger struct {
	clause *clause
	choice
}

// fire joins a row with those that came before it, in each clause that it triggers.
func (e *evaluator) fire(triggers patterns[*trigger], row []term) {
	for i := range triggers {
		for _, t := range triggers[i].matching(row) {
			if !e.meter.Spend(1) {
				return
			}
			c := t.clause
			if guard := c.body[0].table; guard.count == 0 || !t.bind(row, c.values) {
				continue
			}
			if t.next == nil {
				p := c.start(nil).joining(c, t.atom)
				p.joined[0] = p.joined[0] || len(c.body[0].args) == 0 // such a guard has just been checked
				t.next = e.plan(c, p)
			}
			e.join(c, t.next)
		}
	}
}

func (c *choice) bind(row, values []term) bool {
	for _, b := range c.binds {
		values[b.variable] = row[b.column]
	}
	for _, b := range c.repeats {
		if values[b.variable] != row[b.column] {
			return false
		}
	}
	return true
}

// ground returns the values of some terms, in space that the next call reuses.
func (e *evaluator) ground(args, values []term) []term {
	row := e.space[:len(args)]
	for i, t := range args {
		row[i] = t.In(values)
	}
	return row
}

// join acts on each solution of a clause from a stage on. It reports whether the head needs no more of them.
func (e *evaluator) join(c *clause, s *stage) bool {
	for i := range s.conditions {
		switch e.meet(c, &s.conditions[i]) {
		case fails:
			return false
		case overflows:
			e.overflowed[&c.comparisons[s.conditions[i].comparison]] = true
			without := s.before.clone()
			without.compared[s.conditions[i].comparison], without.overflowed = true, true
			return e.join(c, e.plan(c, without))
		}
	}
	if s.checksMoot && c.moot.table.find(e.ground(c.moot.args, c.values)) >= 0 {
		return c.derives != nil
	}
	for i := range s.denials {
		if d := &s.denials[i]; !e.isAbsent(d.relation, d.bound, e.ground(d.key, c.values)) {
			return false
		}
	}
	if len(s.choices) == 0 {
		return e.conclude(c, s)
	}
	best, row, count := e.fewestRows(c, s)
	if count > 0 && best.next == nil {
		best.next = e.plan(c, s.after.joining(c, best.atom))
	}
	for ; count > 0 && e.meter.Spend(1); count-- {
		if best.bind(best.table.at(row), c.values) && e.join(c, best.next) && s.hasHead {
			return true
		}
		row = best.after(row)
	}
	return false
}

func (e *evaluator) fewestRows(c *clause, s *stage) (best *choice, first, fewest int32) {
	for i := range s.choices {
		next := &s.choices[i]
		e.meter.Add(1)
		if row, count := next.lookup(e.ground(next.key, c.values)); best == nil || count < fewest {
			if best, first, fewest = next, row, count; fewest <= 1 {
				break
			}
		}
	}
	return best, first, fewest
}

func (e *evaluator) meet(c *clause, cond *condition) outcome {
	switch {
	case cond.value == nil:
		return test(e.constants, &c.comparisons[cond.comparison], c.values)
	case len(cond.value.Operands) == 0:
		c.values[^cond.unknown] = cond.value.Term.In(c.values)
		return succeeds
	}
	value, o := evaluate(e.constants, cond.value, c.values)
	if o == succeeds {
		known := len(e.constants.All())
		c.values[^cond.unknown] = e.constants.Term(value)
		e.meter.Add(2)
		if len(e.constants.All()) > known {
			e.meter.Add(8)
			e.charge(constantSize)
		}
	}
	return o
}

func (e *evaluator) conclude(c *clause, s *stage) bool {
	e.meter.Add(1)
	switch {
	case s.after.overflowed && (c.asks == nil || !s.hasHead): // a query too many does no harm
		if e.gap == nil {
			e.gap = limit.Reached(fmt.Sprintf("a number in a rule for %s does not fit in 64 bits", c.of.name))
		}
		return false
	case c.derives != nil:
		e.derive(c.derives, e.ground(c.head, c.values), c.rule, c.values)
	case c.asks != nil:
		e.ask(c.asks, e.ground(c.head, c.values))
	default:
		return c.collect()
	}
	return true
}
