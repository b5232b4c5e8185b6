package symbolic

import (
	"context"
	"errors"
	"iter"

	"ken.example/ken/internal/finite/layout"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

// race explores a system with its levels one way up and, if that takes long, also the other way. Saturation can be a
// hundred times quicker in one direction, and the layout only guesses which. The guess gets a head start, and then
// three quarters of the work.
func race(m *meter.Meter, system *task.System, levels *layout.Layout, memory int64) (*Space, error) {
	headStart := int64(1<<22 + 1<<6*len(system.Steps))
	guess := newEntrant(m.Context(), system, func() *layout.Layout { return levels }, memory)
	reversed := newEntrant(m.Context(), system, levels.Reversed, memory)
	defer guess.stop()
	defer reversed.stop()
	for guess.err == nil || reversed.err == nil {
		turn, other := guess, reversed
		if guess.err != nil || reversed.err == nil && guess.meter.Spent() > headStart+3*reversed.meter.Spent() {
			turn, other = reversed, guess
		}
		work := turn.advance(memory - other.bytes())
		if m.States = turn.meter.States; !m.Spend(work) {
			return nil, m.Err()
		} else if _, isLimit := limit.Reason(turn.err); turn.err != nil && !isLimit {
			return nil, turn.err
		} else if s := turn.space; s != nil {
			s.meter = m
			s.Charge(m, memory)
			return s, nil
		}
	}
	return nil, limit.OutOfMemory(memory)
}

// entrant is an exploration that pauses whenever its meter polls.
type entrant struct {
	meter   meter.Meter
	encoder *encoder // while it runs
	space   *Space   // once it has ended well
	err     error
	resume  func() (struct{}, bool)
	stop    func()
}

var errLost = errors.New("the race is over")

func newEntrant(ctx context.Context, system *task.System, levels func() *layout.Layout, memory int64) *entrant {
	e := new(entrant)
	e.resume, e.stop = iter.Pull(func(pause func(struct{}) bool) {
		e.meter = meter.New(context.WithoutCancel(ctx), meter.Options{Interval: 1 << 12, Report: func(_, _ int) error {
			if !pause(struct{}{}) {
				return errLost
			}
			return nil
		}})
		e.encoder = newEncoder(&e.meter, system, levels(), memory)
		e.space, e.err = explore(e.encoder)
		e.encoder = nil
	})
	return e
}

// advance runs to the next pause within so much memory, and returns the work that it took.
func (e *entrant) advance(memory int64) int {
	if e.encoder != nil {
		e.encoder.Charge(&e.meter, memory)
	}
	before := e.meter.Spent()
	e.resume()
	return int(e.meter.Spent() - before)
}

func (e *entrant) bytes() int64 {
	if e.encoder == nil {
		return 0
	}
	return e.encoder.Bytes()
}
