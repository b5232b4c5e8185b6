package verify

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"ken.example/ken/internal/support/limit"
)

const (
	firstTurn = 1 << 12 // in units of space.Stats.Work
	// A turn may take timePerWork for each unit of work, and the patience of its team besides.
	firstPatience = 250 * time.Millisecond
	timePerWork   = 250 * time.Nanosecond
)

// team is a group of searches that depend on each other. In a round, each of them has one turn, in a fixed
// order, and the work of a turn doubles from round to round.
//
// Work is counted only once a state has been expanded, so one huge state could keep all other teams waiting.
// A turn that overruns its time is therefore preempted, and the team rests for a while. It resumes where it
// was, so its results do not depend on the clock.
type team struct {
	searches []*Search
	next     int           // whose turn it is
	work     int64         // that each search has done by the end of this round
	patience time.Duration // how far a turn may overrun, and how long the team then rests
	restEnds time.Time
}

// tidy frees the graphs of the searches that are over, and ends the rivals that are.
func (t *team) tidy() (err error) {
	for _, s := range t.searches {
		if !s.IsLive() {
			s.explorer = nil
		}
		if !s.Rival.isLive() {
			err = cmp.Or(err, s.Rival.end())
		}
	}
	return err
}

// release frees what the searches of a finished team have shared.
func (t *team) release() {
	for _, s := range t.searches {
		if s.Release != nil {
			s.Release()
		}
	}
}

type scheduler struct {
	ctx      context.Context
	late     context.Context
	limits   limit.Limits
	searches []*Search
	teams    []*team // that are not over
}

// Run explores until every goal is settled or at a limit. Reaching a limit is no error.
func Run(ctx context.Context, searches []*Search, limits limit.Limits) error {
	defer limit.SuspendWatch(ctx)() // running out of memory ends one search, not all
	late, cancel := limit.WithGrace(ctx)
	defer cancel()
	sc := &scheduler{ctx: ctx, late: late, limits: limits, searches: searches}
	defer func() {
		for _, s := range searches {
			_ = s.Rival.end() // one is left only after a fault
		}
	}()
	for i, s := range searches {
		if i == 0 || s.Team != searches[i-1].Team {
			sc.teams = append(sc.teams, &team{work: firstTurn, patience: firstPatience})
		}
		last := sc.teams[len(sc.teams)-1]
		last.searches = append(last.searches, s)
	}
	for len(sc.teams) > 0 {
		sc.recall()
		t := sc.pick()
		if err := cmp.Or(sc.round(t), t.tidy()); err != nil {
			return err
		}
		if !slices.ContainsFunc(t.searches, func(s *Search) bool { return s.IsLive() || s.Rival.isWanted() }) {
			t.release()
			sc.teams = slices.DeleteFunc(sc.teams, func(other *team) bool { return other == t })
		}
	}
	return nil
}

// pick returns the team that is furthest behind, among those that are not resting if there are any. One that only
// waits for room comes last.
func (sc *scheduler) pick() *team {
	now := time.Now()
	rest := func(t *team) time.Duration {
		if t.isWaiting() {
			return math.MaxInt64
		} else if t.restEnds.After(now) {
			return t.restEnds.Sub(now)
		}
		return 0
	}
	return slices.MinFunc(sc.teams, func(a, b *team) int { return cmp.Or(cmp.Compare(rest(a), rest(b)), cmp.Compare(a.work, b.work)) })
}

// round gives a turn to each search of a team that is ready. If it returns early, the next call resumes it.
func (sc *scheduler) round(t *team) error {
	for ; t.next < len(t.searches); t.next++ {
		s := t.searches[t.next]
		if s.share(t.work) == 0 {
			break
		} else if !s.needsTurns() || t.work < s.From || s.After != nil && s.After.IsLive() {
			continue
		}
		stop := sc.turn(t, s)
		if errors.Is(stop, errPreempted) {
			t.restEnds = time.Now().Add(t.patience)
			t.patience *= 3
			return nil
		} else if _, isLimit := limit.Reason(stop); stop != nil && !isLimit {
			return stop
		} else if _, isFull := errors.AsType[limit.OutOfMemory](stop); isFull {
			return sc.makeRoom(s, stop)
		} else if stop != nil {
			if err := sc.end(s, stop); err != nil {
				return err
			}
		}
		if !s.IsLive() {
			s.explorer = nil
		}
	}
	t.next, t.work = 0, 2*min(t.work, maxTurn)
	return nil
}

// maxTurn is more than any search can do, and keeps its time from overflowing.
const maxTurn = math.MaxInt64 / 8 / int64(timePerWork)

const errPreempted = limit.Reached("other searches are waiting")

// turn advances a search, and its rival, until they have done the work of their team's round, or have ended.
func (sc *scheduler) turn(t *team, s *Search) error {
	ctx, stop := sc.limits.Watch(sc.ctx)
	defer stop()
	if len(sc.teams) > 1 {
		ctx, stop = context.WithTimeoutCause(ctx, t.patience+time.Duration(t.work)*timePerWork, errPreempted)
		defer stop()
	}
	late, stop := sc.limits.WatchWithSlack(sc.late)
	defer stop()
	r := runner{ctx: ctx, late: late, limits: sc.limits}
	err := sc.race(&r, s, t.work)
	if err == nil && s.IsLive() && !s.Rival.isLive() {
		if err = s.Rival.end(); err == nil {
			err = r.advance(s, s.share(t.work))
		}
	}
	return limit.Cause(ctx, err)
}

// end makes what it can of a search that has met a limit.
func (sc *scheduler) end(s *Search, stop error) error {
	late, cancel := sc.limits.WatchWithSlack(sc.late)
	defer cancel()
	s.ended, s.limit = true, stop
	if s.explorer != nil {
		s.stats = s.explorer.Stats()
		r := runner{ctx: late, late: late, limits: sc.limits}
		if _, fault := limit.Stop(late, r.conclude(s)); fault != nil {
			return fault
		}
	}
	for _, goal := range s.openGoals() {
		goal.Limit, goal.Stats = stop, s.stats
	}
	s.explorer = nil                                            // its memory is for the others
	if s.Rival != nil && s.stats.States > sc.limits.MaxStates { // which is a limit on the effort of both
		s.Rival.ended, s.Rival.Limit = true, cmp.Or(s.Rival.Limit, stop)
	}
	return nil
}
