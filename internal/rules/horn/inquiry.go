package horn

import (
	"slices"

	"ken.example/ken/internal/rules/ruleset"
)

// inquiry finds all solutions of the conditions of a rule, given the values of some variables. A query would stop at
// one for each head, so an inquiry runs the magic rules itself, one after another, and has each answered in full.
type inquiry struct {
	asking []*clause
	whole  *clause
	starts []*stage // of each of those
}

func (e *evaluator) newInquiry(rule *ruleset.Rule, of *relation, values []term) *inquiry {
	q, given := &inquiry{}, boundIn(values)
	q.whole, q.asking = e.clauses(rule, of, given)
	for _, c := range append(slices.Clip(q.asking), q.whole) {
		q.starts = append(q.starts, e.plan(c, c.start(given)))
	}
	return q
}

// prepare derives all rows that the solutions need.
func (e *evaluator) prepare(q *inquiry, values []term) error {
	for i, c := range q.asking {
		copy(c.values, values)
		e.join(c, q.starts[i])
		if err := e.saturate(nil); err != nil {
			return err
		}
	}
	return nil
}

// solutions returns those among the known rows, but no more than most. With an error, some may be missing.
func (e *evaluator) solutions(q *inquiry, values []term, most int) (found [][]term, err error) {
	if most <= 0 {
		return nil, nil
	}
	c, gap := q.whole, e.gap
	copy(c.values, values)
	c.collect = func() bool {
		found = append(found, slices.Clone(c.values))
		return len(found) == most
	}
	e.gap = nil
	e.join(c, q.starts[len(q.asking)])
	err, e.gap, c.collect = e.gap, gap, nil
	if len(found) == most {
		return found, nil
	} else if e.meter.Err() != nil {
		return found, e.meter.Err()
	}
	return found, err
}
