package space

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/parallel"
)

// Explorer builds the graph of a system breadth first, as far as it is asked to at a time.
//
// States are numbered as they are found, so the queue is just a range of numbers. One Step expands a
// stretch: some consecutive states of one level, which the workers share out in chunks. A stretch is
// finished before the next begins, so states stay in order of depth, and each complete level is the
// same for any number of workers.
type Explorer struct {
	store         *Store
	workers       []*worker
	chunks        []chunk
	system        System
	cores         int // the most workers
	successorRoom int // in bytes, for each worker; 0 is no limit
	graph         Graph
	countOnly     bool

	next                 State // the first state not yet expanded
	levelStart, levelEnd State
	depth                int
	work                 int64
	recentWork           int64 // the mean over the states of the last stretch
	stretchWork          int64 // the most for one stretch
	labelled             int
	transitions          int64
	uncertain            bool
	skipped              int
	skipReason           error
}

// Options configure an Explorer.
type Options struct {
	Workers int
	// CountOnly counts distinct pairs of states in place of storing the edges. There is then no Graph, and the
	// Store has the Key only of the states in the queue.
	CountOnly bool
	// Memory, if set, is the budget of the whole run. One stretch, and one state, get only a part of it.
	Memory int64
}

const (
	chunkSize       = 128 // a multiple of 64, so that no two workers write one word of a bitset
	chunksPerWorker = 128
	// Smaller stretches are not worth sharing, and small graphs get the same numbers in every run.
	minParallel     = 256
	minParallelWork = 1 << 18
	// About a second, so that progress is reported.
	maxStretchWork = 1 << 25
	// Both leave room for the stretch that crosses them.
	maxStates = math.MaxUint32 / 2
	maxEdges  = math.MaxUint32 / 2
)

// ErrFull says that the graph has as many states or edges as can be numbered.
const ErrFull = limit.TooLarge("the graph has more than 2^31 states or transitions")

var errSpent = errors.New("the stretch has had its share of work")

// NewExplorer returns an explorer that has found the roots of the system.
func NewExplorer(ctx context.Context, system System, options Options) (*Explorer, error) {
	roots, err := system.Roots(ctx)
	if err != nil {
		return nil, err
	}
	e := &Explorer{store: NewStore(), countOnly: options.CountOnly, next: 1, levelStart: 1, recentWork: 1, stretchWork: maxStretchWork}
	e.system, e.cores = system, max(1, options.Workers)
	if options.Memory > 0 {
		e.stretchWork = min(maxStretchWork, options.Memory/32)
		e.successorRoom = int(min(options.Memory/4/int64(min(e.cores, 4)), math.MaxInt))
	}
	e.graph.catalogs = new(catalogs)
	e.hire(1)
	e.chunks = make([]chunk, chunksPerWorker*e.cores)
	e.graph.Holds = make([]bitset.Set, system.Atoms())
	e.graph.Fails = make([]bitset.Set, system.Atoms())
	for _, key := range roots {
		e.graph.Roots = append(e.graph.Roots, e.workers[0].writer.Intern(key))
	}
	e.levelEnd = State(e.store.Len() + 1)
	return e, nil
}

// hire brings the workers up to a number. Each compiles the system for itself, which a small graph does not repay.
func (e *Explorer) hire(workers int) {
	for len(e.workers) < workers {
		w := newWorker(e.system, e.store, e.graph.catalogs)
		w.successors.room = e.successorRoom
		e.workers = append(e.workers, w)
	}
}

// Stats says how far an exploration has come.
type Stats struct {
	States      int
	Queue       int   // states waiting to be expanded
	WholeLevel  bool  // the queue is exactly one level
	Depth       int   // every state fewer moves than this from a root has its edges
	Work        int64 // a measure of the time spent that is the same on every machine
	Transitions int64 // distinct pairs if CountOnly, else stored edges
	Skipped     int   // states too large to expand
	SkipReason  error // why the first of them was
}

// Stats returns the present figures.
func (e *Explorer) Stats() Stats {
	found := e.store.Len()
	return Stats{
		States:      found,
		Queue:       found + 1 - int(e.next),
		WholeLevel:  e.next == e.levelStart,
		Depth:       e.depth,
		Work:        e.work,
		Transitions: e.transitions,
		Skipped:     e.skipped,
		SkipReason:  e.skipReason,
	}
}

// Bytes estimates the memory that the graph takes.
func (e *Explorer) Bytes() int64 {
	const perState = 24 // its slot, its address and its first edge
	bytes := perState*int64(e.store.Len()) + e.graph.bytes() + e.graph.catalogs.trails.bytes
	for _, block := range e.store.arena.blocks.items() {
		bytes += int64(len(block))
	}
	return bytes
}

// Store gives the keys of the states.
func (e *Explorer) Store() *Store { return e.store }

// Step expands one stretch of the queue, worth about the given work at most. It stops once more than
// stateLimit states have been found. The explorer stays consistent after an error.
func (e *Explorer) Step(ctx context.Context, stateLimit int, work int64) error {
	if e.store.Len() > maxStates || e.graph.capacity() > maxEdges {
		return ErrFull
	}
	work = min(work, e.stretchWork)
	from, workBefore := e.next, e.work
	size := min(int(e.levelEnd-from), len(e.chunks)*chunkSize, int(1+work/e.recentWork))
	width := (size + len(e.chunks) - 1) / len(e.chunks)
	chunks := e.chunks[:(size+width-1)/width]
	for i := range chunks {
		chunks[i].reset(from+State(i*width), min(width, size-i*width))
	}
	// States can cost far more than the last ones did, and other searches are waiting for their turn.
	var spent atomic.Int64
	err := e.share(size, len(chunks), func(w *worker, i int) error {
		if spent.Load()/4 > work {
			return errSpent
		}
		defer func() { spent.Add(chunks[i].work) }()
		return w.expand(ctx, &chunks[i], stateLimit, e.countOnly)
	})
	for i := range chunks {
		e.commit(&chunks[i])
		if len(chunks[i].ends) < chunks[i].size {
			break
		}
	}
	if e.countOnly {
		e.store.arena.dropAddresses(from, e.next)
	}
	if e.next > from {
		e.recentWork = (e.work - workBefore) / int64(e.next-from)
	}
	if e.next == e.levelEnd {
		e.levelStart, e.levelEnd = e.levelEnd, State(e.store.Len()+1)
		if e.skipped == 0 {
			e.depth++
		}
	}
	if errors.Is(err, errSpent) {
		return nil
	}
	return err
}

// share has the workers do jobs 0 to n-1, which cover the given number of states.
func (e *Explorer) share(states, n int, do func(*worker, int) error) error {
	var taken atomic.Int64
	work := func(w *worker) error {
		for {
			i := int(taken.Add(1) - 1)
			if i >= n {
				return nil
			}
			if err := do(w, i); err != nil {
				return err
			}
		}
	}
	if e.cores == 1 || states < minParallel && int64(states)*e.recentWork < minParallelWork {
		return work(e.workers[0])
	}
	e.hire(e.cores)
	var group errgroup.Group
	for _, w := range e.workers {
		group.Go(parallel.Guard(func() error { return work(w) }))
	}
	return group.Wait()
}

// commit adds what a worker has found in a chunk to the graph.
func (e *Explorer) commit(c *chunk) {
	e.next += State(len(c.ends))
	e.transitions += c.transitions
	e.work += c.work
	e.uncertain = e.uncertain || c.seenMarks&(MayMove|MayOutcome) != 0
	e.skipped += c.skipped
	if e.skipReason == nil {
		e.skipReason = c.skipReason
	}
	if e.countOnly {
		return
	}
	var start uint32
	for _, end := range c.ends {
		e.graph.Append(c.targets[start:end], c.marks[start:end])
		if int(start) < len(c.trails) {
			e.graph.follow(int(end-start), c.trails[start:min(int(end), len(c.trails))])
		}
		start = end
	}
}

// Graph labels every state found so far and returns the graph, which is valid until the next Step.
func (e *Explorer) Graph(ctx context.Context) (*Graph, error) {
	g := &e.graph
	states := e.store.Len() + 1
	for a := range g.Holds {
		g.Holds[a], g.Fails[a] = g.Holds[a].Grow(states), g.Fails[a].Grow(states)
	}
	if len(g.Holds) > 0 {
		first := e.labelled / chunkSize
		err := e.share(states-e.labelled, (states-1)/chunkSize+1-first, func(w *worker, i int) error {
			from := (first + i) * chunkSize
			return w.label(ctx, g, max(from, e.labelled, 1), min(from+chunkSize, states))
		})
		if err != nil {
			return nil, err
		}
	}
	e.labelled, g.States = states, states
	g.Exact = e.Stats().Queue == 0 && !e.uncertain && !slices.ContainsFunc(e.workers, func(w *worker) bool { return w.sawUnknown })
	return g, nil
}
