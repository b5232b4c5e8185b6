// Package verify settles temporal formulas while it explores, for any kind of agent.
//
// A search checks its formulas each time that its graph has grown by some factor, so a verdict that needs a small
// part of the graph is found early, and all the checks together cost little more than the last.
// Searches take turns, so one that never ends starves no other. A search may also share its turns with a rival: an
// engine of another kind, which works on the same goals.
//
// verify.go has the goals and one turn of a search, schedule.go decides whose turn it is, rival.go divides
// a turn between a search and its rival, and memory.go decides what must go when the heap is full.
package verify

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/parallel"
)

// Goal is a formula, to be judged at every root of a graph.
type Goal struct {
	// Checker may be nil if Limit is set from the start.
	Checker *temporal.Checker
	// Decided, if set, is told of a definite verdict at once, before the Settled of any goal, which may be slow.
	Decided func()
	// Settled, if set, is called once the verdict is definite. If it returns ErrGoOn, it is called
	// again on a larger graph.
	Settled func(context.Context, *Settlement) error
	// Moot, if set, says that the verdict is no longer wanted. Once it does, it must keep doing so.
	Moot func() bool

	Verdict property.Truth
	Stats   space.Stats // of the search, when it settled the goal or gave up
	Limit   error       // why the verdict is unknown
}

func (g *Goal) isOpen() bool {
	return g.Verdict == property.Unknown && g.Limit == nil && (g.Moot == nil || !g.Moot())
}

// ErrGoOn keeps a goal open, for the sake of better evidence.
var ErrGoOn = errors.New("explore further")

// Settlement is what a verdict rests on. It is valid only during the call of Settled.
type Settlement struct {
	Explorer *space.Explorer
	Graph    *space.Graph
	Result   *temporal.Result
	Drawn    int // how many states to draw around the evidence
}

// Look is a callback that inspects a graph, which is valid only during the call.
type Look func(context.Context, *space.Explorer, *space.Graph) error

// Whole asks for a complete graph.
type Whole struct {
	Then Look        // is shown the graph once it is complete; if nil, states and transitions are only counted
	Moot func() bool // as for a Goal
}

// Search is one graph to explore for the sake of some goals.
type Search struct {
	// Open makes the system, on the search's first turn. If it is nil, the Rival is alone.
	Open  func(context.Context) (space.System, error)
	Goals []*Goal
	// Rival, if set, shares the search's turns, and goes on if the search meets any limit but that on states.
	Rival *Rival
	// OpenWork, if set, estimates the work of Open, which waits until a rival has had as much time.
	OpenWork func(context.Context) int64
	// Again, if set, is asked whether to start again with another Open, when the system has met a limit of size.
	Again func(ctx context.Context, stop error) bool
	// Team is the same for searches that depend on each other, which must be listed together.
	Team int
	// After, if set, is another search of the same run, which must end before this one begins.
	After *Search
	// From is the work that the other searches may do before this one begins.
	From int64
	// Share, if set, says how much work the search gets in place of some that it would. Its rival's is not affected.
	// But a share of 0 ends the team's round, so the searches after it wait too.
	Share func(work int64) int64
	// Whole, if set, keeps the search going to the end, whatever its goals.
	Whole *Whole
	// GaveUp, if set, gets a last look at the graph if a limit has left a goal open.
	GaveUp Look
	// Review, if set, gets a last look at the graph if every goal is settled. A small graph is first
	// explored to the end.
	Review Look
	// Release, if set, is called once no search of the team is left, to free what they shared.
	Release func()

	explorer *space.Explorer
	opensAt  int64     // what OpenWork said
	reported time.Time // when progress last was
	checked  int       // how many states there were at the last check
	ended    bool
	limit    error
	stats    space.Stats
	level    space.Stats // after the last whole level within its work, which is the same with any workers
}

// Stats says how far the search has come.
func (s *Search) Stats() space.Stats { return s.stats }

// Ended reports whether the search has met a limit or the end of its graph.
func (s *Search) Ended() bool { return s.ended }

// Limit returns the one that ended the search, if any did.
func (s *Search) Limit() error { return s.limit }

// A review gets this much work, in the units of space.Stats, and this much time for it.
const (
	reviewWork = 1 << 20
	reviewTime = 2 * time.Second
)

// nextCheck returns the size of the graph at the check after one at this size. Checks are spaced out more once
// they take a noticeable time.
func nextCheck(states int) int {
	if states < 1<<15 {
		return 3 * states
	}
	return 6 * states
}

// IsLive reports whether the search can go on, and anyone wants it to.
func (s *Search) IsLive() bool {
	return s.Open != nil && !s.ended && (slices.ContainsFunc(s.Goals, (*Goal).isOpen) || s.Whole != nil && !s.Whole.Moot())
}

func (s *Search) share(work int64) int64 {
	if s.Share == nil {
		return work
	}
	return s.Share(work)
}

func (s *Search) needsTurns() bool { return s.IsLive() || s.Rival.isLive() }

func (s *Search) onlyCounts() bool { return s.Whole != nil && s.Whole.Then == nil }

func (s *Search) openGoals() []*Goal {
	return slices.DeleteFunc(slices.Clone(s.Goals), func(g *Goal) bool { return !g.isOpen() })
}

// bytes estimates the memory of the graph.
func (s *Search) bytes() int64 {
	if s.explorer == nil {
		return 0
	}
	return s.explorer.Bytes()
}

// runner is one turn of a search.
type runner struct {
	ctx    context.Context // for exploring
	late   context.Context // ends a little later, which leaves time to check what has been explored
	limits limit.Limits
}

// conclude makes what it can of a search that has met a limit.
func (r *runner) conclude(s *Search) error {
	if len(s.openGoals()) == 0 {
		return nil
	}
	if err := r.check(s); err != nil || len(s.openGoals()) == 0 {
		return err
	}
	return r.show(s, s.GaveUp)
}

func (r *runner) show(s *Search, look Look) error {
	if look == nil {
		return nil
	}
	graph, err := s.explorer.Graph(r.late)
	if err != nil {
		return err
	}
	return look(r.late, s.explorer, graph)
}

// open gives a search its explorer, unless it has one or must wait for more work.
func (r *runner) open(s *Search, work int64) error {
	if s.explorer != nil {
		return nil
	}
	if s.OpenWork != nil && s.Rival.isLive() {
		if s.opensAt == 0 {
			s.opensAt = s.OpenWork(r.ctx)
		}
		if work < s.opensAt || r.ctx.Err() != nil {
			return r.ctx.Err()
		}
	}
	system, err := s.Open(r.ctx)
	if err == nil {
		s.explorer, err = space.NewExplorer(r.ctx, system, space.Options{Workers: r.limits.Workers, CountOnly: s.onlyCounts(), Memory: r.limits.Memory})
	}
	if s.startsAgain(r.ctx, err) {
		return r.open(s, work)
	} else if errors.Is(err, limit.ErrTooLarge) { // Again may have been cut short
		return cmp.Or(context.Cause(r.ctx), err)
	}
	return err
}

// startsAgain drops the graph of a search that wants to, given the error of its system, which may be nil.
func (s *Search) startsAgain(ctx context.Context, stop error) bool {
	if s.Again == nil || !errors.Is(stop, limit.ErrTooLarge) || !s.Again(ctx, stop) {
		return false
	}
	s.explorer, s.checked = nil, 0
	return true
}

// advance explores and checks until the search has done this much work in all, or is no longer needed.
func (r *runner) advance(s *Search, work int64) error {
	if err := r.open(s, work); err != nil || s.explorer == nil {
		return err
	}
	for {
		stats := s.explorer.Stats()
		if s.startsAgain(r.ctx, stats.SkipReason) {
			return r.advance(s, work)
		}
		s.stats = stats
		if stats.Work > work && (s.Rival.isLive() || s.Share != nil) {
			return nil // how far a step overshoots depends on the workers, and must not decide who wins
		}
		if stats.WholeLevel {
			s.level = stats
		}
		if stats.Queue == 0 && stats.Skipped > 0 {
			return stats.SkipReason
		}
		// Whole levels make the evidence independent of the workers.
		if stats.Queue == 0 || stats.WholeLevel && stats.States >= nextCheck(s.checked) {
			if err := r.check(s); err != nil {
				return limit.Cause(r.late, err)
			}
			s.ended = stats.Queue == 0
		}
		if s.ended && s.Whole != nil {
			return limit.Cause(r.late, r.show(s, s.Whole.Then))
		}
		if !s.IsLive() {
			return r.review(s)
		}
		if stats.Work >= work {
			return nil
		}
		if err := s.step(r.ctx, r.limits, work-stats.Work); err != nil {
			return err
		}
	}
}

// reportEvery spaces the reports out: measuring the heap takes longer than a level of a deep, narrow graph.
const reportEvery = 200 * time.Microsecond

// step explores a little further within the limits, keeping the memory for a check in reserve.
func (s *Search) step(ctx context.Context, limits limit.Limits, work int64) error {
	if stats := s.explorer.Stats(); time.Since(s.reported) >= reportEvery || stats.States > limits.MaxStates {
		if err := limits.Report(stats.States, stats.Queue, s.reserve(stats)); err != nil {
			return err
		}
		s.reported = time.Now()
	}
	return s.explorer.Step(ctx, limits.MaxStates, work)
}

// review explores a little further, and shows the graph to the search's Review.
func (r *runner) review(s *Search) error {
	if s.Review == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(r.ctx, reviewTime)
	defer cancel()
	work := reviewWork / int64(1+len(s.Goals)/64) // every new state is labelled with the atoms of all the goals
	for stats := s.explorer.Stats(); stats.Queue > 0 && stats.Work < work; stats = s.explorer.Stats() {
		if err := s.step(ctx, r.limits, work-stats.Work); err != nil {
			if _, fault := limit.Stop(ctx, err); fault != nil {
				return fault
			}
			break // the review makes do with less
		}
	}
	_, fault := limit.Stop(r.late, r.show(s, s.Review))
	return fault
}

// reserve estimates the memory that the next check will take.
func (s *Search) reserve(stats space.Stats) (bytes int64) {
	for i, goal := range s.openGoals() {
		if i == 0 {
			bytes = goal.Checker.Bytes(0, int(stats.Transitions)) // the goals share an index
		}
		bytes += goal.Checker.Bytes(stats.States, 0)
	}
	return bytes
}

// check judges the open goals on the graph so far, and calls back those that it settles.
func (r *runner) check(s *Search) error {
	if s.onlyCounts() {
		return nil
	}
	graph, err := s.explorer.Graph(r.late)
	if err != nil {
		return err
	}
	stats := s.explorer.Stats()
	if err := limit.Afford(r.late, s.reserve(stats)); err != nil {
		return err
	}
	model := temporal.NewModel(graph)
	s.checked = stats.States
	goals := s.openGoals()
	results, err := r.checkAll(goals, model)
	for i, goal := range goals {
		goal.Stats = stats
		if results[i] == nil {
			continue
		}
		goal.Verdict = AtAll(results[i], graph.Roots)
		if goal.Verdict != property.Unknown && goal.Decided != nil {
			goal.Decided()
		}
	}
	for i, goal := range goals {
		if goal.Verdict == property.Unknown || goal.Settled == nil {
			continue
		}
		settlement := &Settlement{Explorer: s.explorer, Graph: graph, Result: results[i], Drawn: r.limits.Drawn}
		if err := goal.Settled(r.late, settlement); errors.Is(err, ErrGoOn) {
			goal.Verdict = property.Unknown
		} else if err != nil {
			return err
		}
	}
	return err
}

// checkAll checks two goals at a time: more would take more memory than they save time. After an error,
// the results that are missing are nil.
func (r *runner) checkAll(goals []*Goal, model *temporal.Model) ([]*temporal.Result, error) {
	results := make([]*temporal.Result, len(goals))
	var group errgroup.Group
	group.SetLimit(min(2, r.limits.Workers))
	for i, goal := range goals {
		group.Go(parallel.Guard(func() (err error) {
			results[i], err = goal.Checker.Check(r.late, model)
			if _, isOwnLimit := errors.AsType[limit.Reached](err); isOwnLimit && r.late.Err() == nil {
				goal.Limit, err = err, nil
			}
			return err
		}))
	}
	return results, group.Wait()
}

// AtAll returns the verdict that a formula is true at every root.
func AtAll(result *temporal.Result, roots []space.State) property.Truth {
	verdict := property.Yes
	for _, root := range roots {
		switch result.At(root) {
		case property.No:
			return property.No
		case property.Unknown:
			verdict = property.Unknown
		}
	}
	return verdict
}
