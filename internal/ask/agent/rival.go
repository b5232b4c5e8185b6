package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/plural"
	"ken.example/ken/internal/symbolic"
)

// Why the symbolic engine does not take a question.
const (
	errUncertain = limit.Reached("the symbolic engine takes only offline questions, and beliefs that are single worlds")
	errDerived   = limit.Reached("the symbolic engine does not take derived fluents")
	errFragment  = limit.Reached("the symbolic engine does not decide this kind of path formula")
	errFollows   = limit.Reached("the symbolic engine does not take fairness to each object of an infinite sort")
	errByPool    = limit.Reached("the symbolic engine cannot count a graph in which facts link objects of infinite sorts")
)

// rival is the symbolic engine at work on a view, in turns with the explicit search of it. Its Run has a goroutine of
// its own, so it touches the rest of the question only in the tasks that it hands to the scheduler.
type rival struct {
	verify.Rival
	model  *Model
	view   *view
	search *verify.Search

	problem *ground.Problem
	naming  task.Naming
	states  *big.Int // once the reachable ones are known
}

// The explicit engine cannot list more states than 2 to these powers in ten seconds or so. A pool has many states for each
// one of the explicit graph.
const (
	listableBits       = 23
	listableBitsByPool = 40
)

// Work is in the units of space.Stats.
const (
	// The explicit engine waits before it lists more than manyWorlds initial worlds, for about as long as that will take.
	manyWorlds       = 1 << 10
	workPerWorld     = 1 << 8
	leastListingWork = 1 << 24
	// crowdedWork is the least that the symbolic engine gets for a theory that seems not to be bounded: a few seconds.
	crowdedWork = 1 << 26
)

// join has the rival share the turns of its search, or take them all if the limits say so. It is dropped once it is
// moot.
func (r *rival) join(limits limit.Limits, run func(*verify.Turns) error, isMoot func() bool) {
	r.Run, r.Moot = run, func() bool { return isMoot() || r.isHopeless(limits) }
	r.search.Rival = &r.Rival
	if limits.Engine == limit.SymbolicOnly {
		r.search.Open = nil
	} else if r.view.offline && !r.model.derives(r.view.kept) {
		r.search.OpenWork = r.listingWork
	}
}

// listingWork estimates the work of listing the initial worlds. The listing itself meets any error again.
func (r *rival) listingWork(ctx context.Context) int64 {
	if worlds, _, _ := r.model.packing.List(ctx, r.view.kept, manyWorlds+1); len(worlds) <= manyWorlds {
		return 0
	}
	work := new(big.Int)
	if start, err := r.model.factoredInitWithin(ctx, r.view.kept, leastListingWork/workPerWorld); err == nil {
		work.Mul(start.Count(), big.NewInt(workPerWorld))
	}
	if !work.IsInt64() {
		return math.MaxInt64
	}
	return max(work.Int64(), leastListingWork)
}

func (r *rival) isAlone() bool { return r.search.Open == nil }

// isHopeless reports whether the worlds seem to gain objects for ever. The symbolic engine would then ask for more and
// more of them, and put off the explicit engine's diagnosis.
func (r *rival) isHopeless(limits limit.Limits) bool {
	if _, crowded := errors.AsType[limit.Crowded](r.search.Limit()); !crowded || r.states != nil {
		return false
	}
	spent := r.Elapsed() - 4*r.search.Stats().Work
	if limits.MaxObjects < limit.DefaultMaxObjects { // to pass a lower limit is a weaker sign
		return spent > 4*crowdedWork
	}
	return spent > crowdedWork || r.naming == task.ByPool // which has no room for so many
}

// prepare lowers the view, unless it has derived fluents or its states are not single worlds.
func (r *rival) prepare(ctx context.Context) error {
	if r.model.derives(r.view.kept) {
		return errDerived
	}
	if certain, err := r.model.isCertain(ctx, r.view); !certain || err != nil {
		return cmp.Or(err, error(errUncertain))
	}
	p, err := r.model.lower(ctx, r.view)
	if err == nil {
		r.problem, r.naming = p, ground.NewSupply(p).Naming()
	}
	return err
}

// explore finds the reachable states of a rival that has been prepared, and counts the initial ones.
func (r *rival) explore(turns *verify.Turns) (space *symbolic.Space, starts *big.Int, err error) {
	if space, err = symbolic.Explore(turns.Meter, r.problem, turns.Memory); err != nil {
		return nil, nil, err
	}
	starts, states, err := space.Size()
	if err != nil {
		return nil, nil, err
	}
	if bits := states.BitLen(); bits > listableBitsByPool || bits > listableBits && r.naming != task.ByPool {
		turns.SetOdds(verify.Favourite)
	} else if bits <= listableBits {
		turns.SetOdds(verify.Outsider)
	}
	return space, starts, turns.Hand(func(context.Context) error {
		r.states = states
		return nil
	})
}

// wholeGraph words the reachable states.
func (r *rival) wholeGraph() string {
	size := plural.About(r.states, r.view.noun())
	if r.naming == task.ByPool {
		size = plural.About(r.states, "state") + " with named objects"
	}
	return "the whole graph of " + size
}

// failure says why neither engine has an answer, given why the explicit one has none, and what stopped the rival.
func (r *rival) failure(explicit string, stop error) string {
	reason, _ := limit.Reason(stop)
	switch {
	case r.isAlone() && r.states == nil:
		return reason
	case r.isAlone():
		return fmt.Sprintf("%s, after finding %s", reason, r.wholeGraph())
	case stop == nil, r.states == nil && !errors.Is(stop, ground.ErrTooWide):
		return explicit
	case r.states == nil: // more time would not help it
		return fmt.Sprintf("%s; %s", explicit, reason)
	}
	return fmt.Sprintf("%s; the symbolic engine found %s, and then stopped: %s", explicit, r.wholeGraph(), reason)
}
