package horn

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"ken.example/ken/internal/support/seq"
)

const (
	firstTurn = 1 << 14
	unlimited = math.MaxInt64 / 4
)

// question is what a model has been asked.
type question struct {
	about []*relation
	// answer works by demand. It returns an error if it is interrupted or meets a limit.
	answer func() error
	// isSettled, if set, reports whether the rows derived bottom-up so far are enough.
	isSettled func() bool
	// isBroad says that nothing is bound, so that demand is unlikely to save anything and gets shorter turns.
	isBroad bool
}

// decide lets demand and bottom-up evaluation take turns, since each can be endless where the other is quick. It
// reports whether the question was answered within a budget of work by demand. The turns double in length, and run
// on from one question to the next, so many small questions also pay for the closures that make later ones free.
func (m *Model) decide(ctx context.Context, q question, budget int64) (bool, error) {
	if m.meter.Resume(ctx); !m.meter.Poll() {
		return false, m.meter.Err()
	}
	for {
		before := m.meter.Spent()
		finished, failure := m.attempt(m.demand, min(budget, m.turnEnd-m.demanded), q.answer)
		m.demanded += m.meter.Spent() - before
		if finished || m.meter.Err() != nil {
			return finished, m.meter.Err()
		}
		if failure != nil {
			for e := m.demand; e != nil; e = e.denier {
				e.dropOpenQueries()
			}
			if pending := pendingComponents(q.about); !slices.ContainsFunc(pending, (*component).isReady) {
				return false, cmp.Or(append(seq.Map(pending, func(c *component) error { return c.failure }), failure)...)
			}
			m.closeBottomUp(q, budget)
		}
		budget -= m.meter.Spent() - before
		if m.demanded >= m.turnEnd {
			work := m.turnEnd / 2
			if q.isBroad {
				work *= 8
			}
			m.closeBottomUp(q, work)
			m.turnEnd = 2 * m.demanded
		}
		if m.meter.Err() != nil || budget <= 0 {
			return false, m.meter.Err()
		}
	}
}

// attempt gives an evaluator so much work. A failure is a limit that it met, and any other stop is left in the meter.
func (m *Model) attempt(e *evaluator, work int64, task func() error) (finished bool, failure error) {
	var err error
	isUnstopped := m.meter.Attempt(int(max(0, min(work, math.MaxInt))), func() { err = task() })
	if errors.Is(m.meter.Err(), errFull) {
		m.meter.Resume(m.meter.Context())
		failure = e.room.full
	} else if isUnstopped {
		failure = err
	}
	if err == nil {
		return true, nil
	}
	return false, failure
}

// closeBottomUp spends some work on the components that a question depends on. None takes all of it while another
// could go on, for it may be endless.
func (m *Model) closeBottomUp(q question, work int64) {
	end := m.meter.Spent() + work
	pending := pendingComponents(q.about)
	for i, c := range pending {
		share := end - m.meter.Spent()
		if share <= 0 || m.meter.Err() != nil || q.isSettled != nil && q.isSettled() {
			return
		}
		if !c.isReady() {
			continue
		}
		if slices.ContainsFunc(pending[i+1:], (*component).isReady) {
			share /= 2
		}
		m.close(c, share, q.isSettled)
	}
}

func (m *Model) close(c *component, work int64, enough func() bool) {
	isNew := c.evaluator == nil
	if isNew {
		c.evaluator = m.newEvaluator(&m.closureRoom)
		c.evaluator.isBottomUp = true
	}
	e := c.evaluator
	var finished bool
	finished, c.failure = m.attempt(e, work, func() error {
		for i := 0; isNew && i < len(c.members); i++ {
			r := c.members[i]
			r.closure = e.extent(r)
			e.ask(r.closure.adornment(0), nil)
		}
		return e.saturate(enough)
	})
	if c.failure != nil && len(e.agenda) == 0 && !c.isEnvelope { // it came to an end, but for an overflow
		m.envelop(c, e.overflowed)
	}
	if !finished || len(e.agenda) > 0 {
		return
	}
	c.isClosed, c.evaluator = true, nil
	for _, r := range c.members {
		r.whole, r.closure.triggers, r.closure.adornments = &r.closure.table, nil, nil
	}
	clear(m.inquiries)
}

func (c *component) isReady() bool {
	return c.failure == nil && !slices.ContainsFunc(c.needs, func(needed *component) bool { return !needed.isClosed })
}

// pendingComponents returns those that some relations depend on and that are not closed, each after all that it needs.
func pendingComponents(relations []*relation) (pending []*component) {
	listed := map[*component]bool{}
	list := func(c *component) {
		if c != nil && !c.isClosed && !listed[c] {
			listed[c] = true
			pending = append(pending, c)
		}
	}
	for _, r := range relations {
		list(r.component)
	}
	for i := 0; i < len(pending); i++ {
		list(pending[i].envelope)
		for _, needed := range pending[i].needs {
			list(needed)
		}
	}
	slices.SortStableFunc(pending, func(a, b *component) int { return cmp.Compare(a.number, b.number) })
	return pending
}
