package world

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/heap"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

// Climbed is what a search for large worlds found. Most and Tight are indexed by fluent.
type Climbed struct {
	Most  []int
	Tight []bool // no reachable world has more
	// Path leads from an initial world to one with too many objects, if there is one. Grows says that
	// the fluent was still growing in the second half of it.
	Path  []Arrival
	Grows bool
}

// Arrival is a world, and the move that led there, over the slots of the world before.
type Arrival struct {
	Move Tuple
	Key  []byte
}

// Climb looks for the most tuples that f can have, by a best-first search of the offline graph that prefers worlds
// with more objects, and then with more tuples of f. A growing relation would drown a breadth-first search long
// before it showed its growth; this one reaches the limit on objects at once. The error says why the bound is not
// tight, and may come from check, which is called now and then.
func Climb(ctx context.Context, p *Program, f *theory.Fluent, maxObjects int, check func(states, queue int) error) (Climbed, error) {
	system := &System{Program: p, MaxObjects: maxObjects}
	c := &climber{Program: p, fluent: f, store: space.NewStore(), structure: p.NewStructure(), machine: p.NewMachine(), origins: []origin{{}}}
	c.Most, c.Tight, c.writer = make([]int, len(p.Kept)), make([]bool, len(p.Kept)), c.store.NewWriter()
	roots, err := system.Roots(ctx)
	if err != nil {
		return c.Climbed, err
	}
	for _, key := range roots {
		if err := c.visit(ctx, key, origin{}); err != nil {
			return c.Climbed, err
		}
	}
	for i := range c.Tight {
		c.Tight[i] = c.Tight[i] || !p.Changed[i]
	}
	expander := system.newExpander()
	work := meter.New(ctx, meter.Options{Interval: 256, PollFirst: true, Report: check})
	for len(c.queue) > 0 {
		if c.Tight[f.Index] {
			return c.Climbed, nil
		}
		work.States, work.Queue = c.store.Len(), len(c.queue)
		if !work.Spend(1) {
			return c.Climbed, work.Err()
		}
		_, s := c.queue.Pop()
		err := cmp.Or(context.Cause(ctx), expander.findMoves(ctx, c.store.Key(s)))
		for _, move := range expander.moves {
			if err != nil {
				break
			}
			deltas, slots := expander.machine.effects(move)
			for i := 0; i < len(deltas) && err == nil && expander.machine.meter.Spend(1); i++ {
				err = c.visit(ctx, expander.structure.successor(&expander.world, &deltas[i], slots), origin{parent: s, move: move})
			}
			err = cmp.Or(err, expander.machine.Err())
		}
		if err != nil {
			if errors.Is(err, limit.ErrTooLarge) {
				c.trace(ctx, s)
			}
			return c.Climbed, err
		}
	}
	c.Tight = slices.Clone(p.Kept)
	return c.Climbed, nil
}

type climber struct {
	*Program
	Climbed
	fluent    *theory.Fluent
	store     *space.Store
	writer    *space.Writer
	structure Structure
	machine   *Machine // in which sizes are read
	origins   []origin // by state
	queue     heap.Binary[int, [3]int, space.State]
	world     World
}

type origin struct {
	parent space.State
	move   Tuple
}

func (c *climber) visit(ctx context.Context, key []byte, from origin) error {
	s := c.writer.Intern(key)
	if int(s) < len(c.origins) {
		return nil
	}
	c.origins = append(c.origins, from)
	size := c.size(ctx, key)
	if err := c.machine.Err(); err != nil {
		return err
	}
	c.queue.Push([3]int{-len(c.world.Sorts), -size, int(s)}, s)
	for _, i := range c.keptIndexes {
		if f := c.Theory.Fluents[i]; c.machine.Size(f) > c.Most[i] {
			c.Most[i] = c.machine.Size(f)
			c.Tight[i] = isFull(f, c.Most[i])
		}
	}
	return nil
}

// isFull reports whether so many tuples are all that f can have.
func isFull(f *theory.Fluent, size int) bool {
	keys := f.Params
	if f.IsFunction {
		keys = keys[:len(keys)-1]
	}
	room := 1 // the layout has shown that it fits in a word
	for _, p := range keys {
		if !p.Sort.Finite {
			return false
		}
		room *= p.Sort.Size()
	}
	return size == room
}

// size loads a world, and returns how many tuples the fluent has there.
func (c *climber) size(ctx context.Context, key []byte) int {
	c.structure.Decode(key, &c.world)
	c.machine.Load(ctx, &c.world)
	return c.machine.Size(c.fluent)
}

func (c *climber) trace(ctx context.Context, end space.State) {
	for s := end; s != space.Chaos; s = c.origins[s].parent {
		c.Path = append(c.Path, Arrival{Move: c.origins[s].move, Key: c.store.Key(s)})
	}
	slices.Reverse(c.Path)
	c.Grows = c.size(ctx, c.store.Key(end)) > c.size(ctx, c.Path[len(c.Path)/2].Key)
}
