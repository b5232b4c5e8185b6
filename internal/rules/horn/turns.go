package horn

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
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
}

// decide lets demand and bottom-up evaluation take turns, since each can be endless where the other is quick. It
// reports whether the question was answered within a budget of work by demand. The turns double in length, and run
// on from one question to the next, so many small questions also pay for the closures that make later ones free.
func (m *Model) decide(ctx context.Context, q question, budget int64) (bool, error) {
	if m.meter.Resume(ctx); !m.meter.Poll() {
		return false, m.meter.Err()
	}
	for isLast := false; ; {
		before := m.meter.Spent()
		finished, failure := m.attempt(m.demand, min(budget, m.turnEnd-m.demanded), q.answer)
		m.demanded += m.meter.Spent() - before
		budget -= m.meter.Spent() - before
		switch {
		case finished || m.meter.Err() != nil:
			return finished, m.meter.Err()
		case failure != nil && isLast:
			if pending := pendingComponents(q.about); len(pending) > 0 && !slices.ContainsFunc(pending, (*component).isReady) {
				return false, cmp.Or(pending[0].failure, failure)
			} else if len(pending) > 0 {
				return false, nil
			}
			return false, failure
		case failure != nil:
			m.closeBottomUp(q, budget)
			isLast = true
		case m.demanded >= m.turnEnd:
			m.closeBottomUp(q, m.turnEnd/2)
			m.turnEnd = 2 * m.demanded
		}
		if m.meter.Err() != nil || budget <= 0 && !isLast {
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
		for _, needed := range pending[i].needs {
			list(needed)
		}
	}
	slices.SortFunc(pending, func(a, b *component) int { return cmp.Compare(a.number, b.number) })
	return pending
}
