package verify

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/parallel"
)

// Rival is another engine that works on the goals of a search. It is a coroutine: it counts its work on a meter, which
// holds it up whenever its turn is over.
//
// The two advance in bouts. In each, the search does so much work and the rival so much, side by side if there are
// several workers. The rival meets the rest of the program only in Hand, which waits for the search's part of the bout.
// So both see the same of each other on every run.
type Rival struct {
	// Run is the engine, and has a goroutine of its own. It must return once the meter has stopped, and keep
	// nothing large. If that was to make room for others, it is called again later.
	Run func(*Turns) error
	// Moot says that the rival is no longer wanted.
	Moot func() bool
	// Limit is the one that ended the rival, if any did.
	Limit error

	turns   *Turns // from its first bout to its end
	ended   bool
	crowd   int // while it waits for room: how many contenders there were when it gave way
	elapsed int64
	search  int64 // the work that the search has done by the end of this bout
	isAmid  bool  // a bout
}

// Turns is what a running Rival has of the scheduler.
type Turns struct {
	// Meter counts in MeterUnits. Its States are shown as progress.
	Meter *meter.Meter
	// Memory is how many bytes the rival may take.
	Memory int64

	allowed int64 // the work on the meter at which this bout ends
	cap     int64
	odds    Odds
	limits  limit.Limits
	cancel  context.CancelCauseFunc

	// Control passes to the scheduler with a pause, and back with the error of the pause's task.
	pauses    chan pause
	replies   chan error
	last      pause
	reply     error
	isRunning bool
	isInTask  bool
}

// pause is why a rival has stopped: for a task, for room, for good, or else for the end of its bout.
type pause struct {
	task   func(context.Context) error
	full   error // of the heap
	isLast bool
	err    error // of Run
}

// Lengths are in units of space.Stats.Work.
const (
	// headStart is about 5 ms, in which the search settles small graphs alone.
	headStart = 1 << 17
	// A bout is an eighth of all before it, so the loser's last one wastes little. The longest is a third of a second.
	boutDivisor = 8
	longestBout = 1 << 24
	// evenSpell is how long even odds surely give equal shares: about half a second.
	evenSpell = 1 << 24

	pollInterval = 1 << 12 // in the meter's units
)

// MeterUnit is about how long a unit of a rival's work takes.
const MeterUnit = 30 * time.Nanosecond

// onMeter converts a length to the meter's units.
func onMeter(work int64) int64 { return work * 2 / 3 }

const errDropped = limit.Reached("it is no longer needed")

// Hand has the scheduler's goroutine do a task, while nothing else runs, and returns its error. The task may use the
// meter, which then holds nothing up. Its context outlasts the meter's a little, as that of Goal.Settled does.
func (t *Turns) Hand(task func(context.Context) error) error { return t.wait(pause{task: task}) }

// Odds are those of a rival against its search, which decide how they share the time.
type Odds uint8

const (
	// Even odds give each the same: at first, and for as long as most of the states found are unexpanded. A search that
	// has caught up with its queue is likely to finish.
	Even Odds = iota
	// Favourite is for a graph that is too large to list. The rival gets nearly all the time.
	Favourite
	// Outsider is for a graph that the search is sure to finish. The rival gets a small share.
	Outsider
)

// SetOdds takes effect from the next bout on.
func (t *Turns) SetOdds(odds Odds) { t.odds = odds }

// Cap stops the meter for good after so much more work.
func (t *Turns) Cap(work int64) { t.cap = t.Meter.Spent() + work }

func (t *Turns) wait(p pause) error {
	t.pauses <- p
	return <-t.replies
}

// report is the meter's.
func (t *Turns) report(int, int) error {
	if t.Meter.Spent() > t.cap {
		return limit.ErrSlow
	} else if t.isInTask {
		return nil
	}
	for {
		full := t.limits.CheckMemory(0)
		if full == nil && t.Meter.Spent() < t.allowed {
			return nil
		} else if err := t.wait(pause{full: full}); err != nil {
			return err
		}
	}
}

// resume lets the rival run, unless it does or is waiting for a task.
func (t *Turns) resume() {
	if !t.isRunning && t.last.task == nil && !t.last.isLast {
		t.isRunning = true
		t.replies <- t.reply
		t.reply = nil
	}
}

// await returns once the rival has paused.
func (t *Turns) await() {
	if t.isRunning {
		t.last, t.isRunning = <-t.pauses, false
	}
}

// Elapsed returns the length of the bouts so far, in units of space.Stats.Work.
func (r *Rival) Elapsed() int64 { return r.elapsed }

// isWanted reports whether the rival, which may be nil, has neither ended nor become moot.
func (r *Rival) isWanted() bool { return r != nil && !r.ended && !r.Moot() }

// isLive reports whether it is wanted, and is not waiting for room.
func (r *Rival) isLive() bool { return r.isWanted() && r.crowd == 0 }

// start makes the coroutine, which waits for its first turn. No watch is on its context: if the heap is full, it
// pauses, and the scheduler decides what must go.
func (r *Rival) start(sc *scheduler, memory int64) {
	ctx, cancel := context.WithCancelCause(sc.ctx)
	t := &Turns{Memory: memory, cap: math.MaxInt64, limits: sc.limits, cancel: cancel, pauses: make(chan pause), replies: make(chan error)}
	t.Meter = new(meter.New(ctx, meter.Options{Interval: pollInterval, Report: t.report}))
	r.turns = t
	go func() {
		err := <-t.replies
		if err == nil && t.Meter.Poll() {
			err = parallel.Guard(func() error { return r.Run(t) })()
		} else if err == nil {
			err = t.Meter.Err()
		}
		t.pauses <- pause{isLast: true, err: limit.Cause(ctx, err)}
	}()
}

// end stops a rival, which may be nil, and waits for its goroutine. It returns a fault of the rival's own.
func (r *Rival) end() error {
	if r == nil || r.turns == nil {
		return nil
	}
	t := r.turns
	r.turns, r.ended, r.isAmid = nil, true, false
	t.cancel(errDropped)
	for t.await(); !t.last.isLast; t.await() {
		t.last, t.reply = pause{}, errDropped
		t.resume()
	}
	if _, isLimit := limit.Reason(t.last.err); !isLimit {
		return t.last.err
	}
	return nil
}

// race lets a search and its rival take bouts, until these add up to some work or the rival is over. After an error,
// the next call takes up the same bout.
func (sc *scheduler) race(r *runner, s *Search, work int64) error {
	rival := s.Rival
	for rival.isLive() && (rival.isAmid || rival.elapsed < work) {
		if !rival.isAmid {
			sc.beginBout(s, work)
		}
		if err := sc.bout(r, s); err != nil {
			return err
		}
		rival.isAmid = false
	}
	return nil
}

func (sc *scheduler) beginBout(s *Search, work int64) {
	rival := s.Rival
	rival.isAmid = true
	if work <= headStart {
		rival.elapsed, rival.search = work, work
		return
	}
	if rival.turns == nil && s.IsLive() {
		rival.start(sc, sc.limits.Memory/2)
	} else if rival.turns == nil {
		rival.start(sc, sc.limits.Memory-sc.limits.Memory/4) // the rest is for garbage, and for evidence
	}
	length := min(max(rival.elapsed, headStart)/boutDivisor, longestBout, work-rival.elapsed)
	rival.elapsed += length
	own, other := length, length
	switch odds := rival.turns.odds; {
	case odds == Favourite:
		other /= 32
	case odds == Outsider, s.SeemsToFinish(rival.elapsed):
		own /= 4
	}
	rival.turns.allowed += onMeter(own)
	rival.search += s.share(other)
}

// SeemsToFinish reports whether a search is catching up with its queue, once so much time has passed that this is telling.
func (s *Search) SeemsToFinish(elapsed int64) bool {
	return elapsed > evenSpell && 3*s.level.Queue < 2*s.level.States
}

func (sc *scheduler) bout(r *runner, s *Search) (err error) {
	rival, t := s.Rival, s.Rival.turns
	if t != nil && sc.limits.Workers > 1 {
		t.resume()
	}
	if s.IsLive() {
		err = r.advance(s, rival.search)
	}
	if t == nil || !rival.isLive() {
		return cmp.Or(rival.end(), err)
	} else if err != nil {
		t.await()
		return err
	}
	for rival.isLive() {
		t.resume()
		switch t.await(); {
		case t.last.isLast:
			rival.Limit = t.last.err
			if _, isFull := errors.AsType[limit.OutOfMemory](rival.Limit); isFull {
				rival.Limit = limit.OutOfMemory(sc.limits.Memory) // the limit that was given, and not the rival's share of it
			}
			return rival.end()
		case t.last.full != nil:
			return t.last.full
		case t.last.task == nil:
			if t.odds == Favourite || s.explorer == nil {
				sc.limits.ReportNodes(t.Meter.States)
			}
			return nil
		}
		if err := sc.serve(t); err != nil {
			return err
		}
	}
	return nil
}

// serve does the task that a rival is waiting for, and returns a fault in it.
func (sc *scheduler) serve(t *Turns) error {
	ctx, stop := sc.limits.WatchWithSlack(sc.late)
	defer stop()
	t.isInTask = true
	t.reply = limit.Cause(ctx, t.last.task(ctx))
	t.isInTask, t.last = false, pause{}
	_, fault := limit.Stop(ctx, t.reply)
	return fault
}
