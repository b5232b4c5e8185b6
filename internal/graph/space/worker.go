package space

import (
	"context"
	"errors"
	"math/bits"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/scratch"
)

// chunk is a run of consecutive states, and the edges of as many as have been expanded.
type chunk struct {
	from State
	size int

	ends        []uint32 // by expanded state: where its edges end
	targets     []State
	marks       []Mark
	trails      []uint32 // of the edges up to the last that has one
	transitions int64
	work        int64
	seenMarks   Mark
	skipped     int
	skipReason  error
	_           scratch.Pad
}

func (c *chunk) reset(from State, size int) {
	*c = chunk{from: from, size: size, ends: c.ends[:0], targets: c.targets[:0], marks: c.marks[:0], trails: c.trails[:0]}
}

func (c *chunk) add(target State, mark Mark) {
	c.targets, c.marks = append(c.targets, target), append(c.marks, mark)
	c.seenMarks |= mark
	c.transitions++
}

// follow gives the last edge a trail.
func (c *chunk) follow(trail uint32) {
	c.trails = append(append(c.trails, make([]uint32, len(c.targets)-1-len(c.trails))...), trail)
}

// skip leaves the next state unexplored.
func (c *chunk) skip(reason error) {
	c.targets, c.marks = append(c.targets, Chaos), append(c.marks, chaosMarks[0])
	c.seenMarks |= chaosMarks[0]
	c.ends = append(c.ends, uint32(len(c.targets)))
	c.skipped++
	c.skipReason = reason
}

// worker is the state of one exploring goroutine.
type worker struct {
	store      *Store
	writer     *Writer
	expander   Expander
	successors Successors
	batch      []int // where the successors of each state end
	states     []State
	seen       edgeSet
	atoms      []property.Truth
	sawUnknown bool
	_          scratch.Pad
}

func newWorker(system System, store *Store, shared *catalogs) *worker {
	return &worker{
		store:      store,
		writer:     store.NewWriter(),
		expander:   system.NewExpander(),
		atoms:      append(scratch.Buffer[property.Truth](), make([]property.Truth, system.Atoms())...),
		successors: Successors{keys: scratch.Buffer[byte](), edges: scratch.Buffer[successor](), interner: newInterner(shared)},
		batch:      scratch.Buffer[int](),
		states:     scratch.Buffer[State](),
		seen:       scratch.Buffer[uint64](),
	}
}

// batchSize is how many successors are looked up together, so that their cache misses overlap.
const batchSize = 64

// expand finds the edges of the states of a chunk, until the store has more states than the limit.
func (w *worker) expand(ctx context.Context, c *chunk, stateLimit int, countOnly bool) error {
	for len(c.ends) < c.size && w.store.Len() <= stateLimit {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		w.successors.Reset()
		w.batch = w.batch[:0]
		var err error
		for next := len(c.ends); next < c.size && w.successors.Len() < batchSize && err == nil; next++ {
			w.successors.first = w.successors.Len()
			err = w.expander.Expand(ctx, w.store.Key(c.from+State(next)), &w.successors)
			if err == nil {
				err = w.successors.failure()
			}
			if err == nil {
				w.batch = append(w.batch, w.successors.Len())
			}
		}
		w.record(c, countOnly)
		if errors.Is(err, limit.ErrTooLarge) {
			c.skip(err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// record interns the successors of the batch, and keeps their edges in order, less the moves that repeat
// another.
func (w *worker) record(c *chunk, countOnly bool) {
	c.work += int64(1+len(w.batch)+len(w.successors.keys)) + w.successors.spent
	if len(w.batch) == 0 {
		return
	}
	w.successors.edges = w.successors.edges[:w.batch[len(w.batch)-1]] // not those of a state that failed
	w.states = w.writer.internAll(w.states[:0], &w.successors)
	i := 0
	for _, end := range w.batch {
		w.seen.reset(end - i)
		for ; i < end; i++ {
			if target := w.states[i]; countOnly {
				if w.seen.add(target, 0) {
					c.transitions++
				}
			} else if edge := &w.successors.edges[i]; !w.successors.mayRepeat(i) || w.seen.add(target, edge.mark) {
				c.add(target, edge.mark)
				if edge.trail != 0 {
					c.follow(edge.trail)
				}
			}
		}
		c.ends = append(c.ends, uint32(len(c.targets)))
	}
}

// label sets the atoms of a range of states.
func (w *worker) label(ctx context.Context, g *Graph, from, to int) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for s := from; s < to; s++ {
		if err := w.expander.Label(ctx, w.store.Key(State(s)), w.atoms); errors.Is(err, limit.ErrTooLarge) {
			clear(w.atoms)
		} else if err != nil {
			return err
		}
		for a, truth := range w.atoms {
			switch truth {
			case property.Yes:
				g.Holds[a].Add(s)
			case property.No:
				g.Fails[a].Add(s)
			default:
				w.sawUnknown = true
			}
		}
	}
	return nil
}

// edgeSet is a hash set of the edges that leave one state.
type edgeSet []uint64

func (s *edgeSet) reset(edges int) {
	*s = append((*s)[:0], make(edgeSet, 2<<bits.Len(uint(edges)))...)
}

// add reports whether the edge is new.
func (s edgeSet) add(target State, mark Mark) bool {
	edge := uint64(mark)<<32 | uint64(target)
	for i := edge * 0x9e3779b97f4a7c15 >> 40; ; i++ {
		switch slot := &s[i&uint64(len(s)-1)]; *slot {
		case edge:
			return false
		case 0:
			*slot = edge
			return true
		}
	}
}
