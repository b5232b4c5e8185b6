package belief

import (
	"context"
	"slices"

	"github.com/zeebo/xxh3"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/canon"
	"ken.example/ken/internal/support/limit"
)

// shape is a world up to renaming, held in canonical form, with what one worker has learnt about it.
type shape struct {
	// These fill the first cache line, and are all that most steps need.
	id       space.State
	slots    uint16
	symmetry canon.Symmetry
	hash     uint64
	steps    world.TupleMap[step]

	active moveLists
	world.World
	cell    []canon.Label // equal for slots that an automorphism exchanges
	general *generalSymmetry
	truths  []property.Truth // of the system's sentences; nil until asked
	matches []match          // of the events that are possible; nil until asked
	unseen  []step           // of the hidden actions; nil until asked
}

// moveLists has the active instances of each action in a shape. Package world defines active and idle.
type moveLists struct {
	moves  []world.Tuple
	starts []uint32 // by action, and then the end; nil until asked
}

func (l *moveLists) of(action int) []world.Tuple { return l.moves[l.starts[action]:l.starts[action+1]] }

// shapes is one worker's cache over the store that all workers share.
type shapes struct {
	traits
	store  *space.Store
	writer *space.Writer
	byID   []*shape
	cached []*shape
	stepLists
	closures map[string]*closure // by the belief before closing, as it is numbered
	// An estimate of the memory in use. The limit is for the theories whose worlds do not repeat.
	bytes, maxBytes int

	machine   *world.Machine
	structure world.Structure
	labeller  canon.Labeller
	sorter
	from      []world.Slot
	found     []step
	values    []theory.Object
	detailKey []byte
}

func newShapes(t traits, store *space.Store, maxBytes int) shapes {
	return shapes{
		traits:    t,
		closures:  map[string]*closure{},
		store:     store,
		stepLists: newStepLists(),
		maxBytes:  maxBytes,
		writer:    store.NewWriter(),
		machine:   t.program.NewMachine(),
		structure: t.program.NewStructure(),
	}
}

// trim empties a full cache. Shapes still in use stay valid, apart from their steps, which refer to the old lists:
// take steps only from a shape that get has returned since.
func (c *shapes) trim() {
	if c.bytes > c.maxBytes {
		for _, s := range c.cached {
			c.byID[s.id] = nil
		}
		c.cached, c.stepLists, c.closures, c.bytes = nil, newStepLists(), map[string]*closure{}, 0
	}
}

func (c *shapes) get(id space.State) *shape {
	if int(id) < len(c.byID) && c.byID[id] != nil {
		return c.byID[id]
	}
	return c.load(id)
}

func (c *shapes) load(id space.State) *shape {
	key := c.store.Key(id)
	s := &shape{id: id, hash: xxh3.Hash(key)}
	c.structure.Decode(key, &s.World)
	form, _ := world.Canonical(&c.labeller, c.structure, s.Facts, len(s.Sorts))
	s.slots, s.symmetry, s.cell = uint16(len(s.Sorts)), form.Symmetry, slices.Clone(form.Cell)
	if s.symmetry == canon.General {
		s.general = c.newGeneralSymmetry(s)
	}
	c.byID = append(c.byID, make([]*shape, max(0, int(id)+1-len(c.byID)))...)
	c.byID[id], c.cached = s, append(c.cached, s)
	c.bytes += 448 + 16*len(s.Facts)
	return s
}

// intern returns the shape of a world and, for each slot of the shape, the slot of the world that it came from. The
// list is valid until the next call.
func (c *shapes) intern(facts []world.Tuple, slots int) (*shape, []world.Slot) {
	form, used := world.Canonical(&c.labeller, c.structure, facts, slots)
	c.from = append(c.from[:0], used...)
	for object, label := range form.Labels {
		c.from[label] = used[object]
	}
	return c.get(c.writer.Intern(form.Bytes)), c.from
}

// listActive fills s.active.
func (c *shapes) listActive(ctx context.Context, s *shape) error {
	c.machine.Load(ctx, &s.World)
	starts := make([]uint32, len(c.program.Theory.Actions)+1)
	var moves []world.Tuple
	for _, a := range c.program.Actions {
		starts[a.Index] = uint32(len(moves))
		action := &c.schemas[a.Index]
		if !action.unseen {
			moves = c.machine.AppendActive(moves, a.Index)
		}
		if action.partial {
			if moves = c.appendIdle(moves, a.Index); len(moves) > maxListed {
				return errManyInstances
			}
		}
		starts[a.Index+1] = uint32(len(moves))
	}
	if err := c.machine.Err(); err != nil {
		return err
	}
	s.active = moveLists{moves: moves, starts: starts}
	c.bytes += 4*len(starts) + 8*cap(moves)
	return nil
}

const (
	maxListed        = 1 << 24
	errManyInstances = limit.TooLarge("the actions have more than 16,777,216 instances in one world")
)

// appendIdle appends the idle instances of an action in the loaded shape, but stops past maxListed.
func (c *shapes) appendIdle(moves []world.Tuple, action int) []world.Tuple {
	var seen world.TupleMap[struct{}]
	c.machine.Idle(action, func(move world.Tuple) bool {
		if seen.Add(move, struct{}{}) {
			moves = append(moves, move)
		}
		return len(moves) > maxListed
	})
	return moves
}

// truthsOf evaluates sentences compiled by c.machine, which must always be the same ones.
func (c *shapes) truthsOf(ctx context.Context, s *shape, sentences []func() bool) ([]property.Truth, error) {
	if s.truths != nil {
		return s.truths, nil
	}
	c.machine.Load(ctx, &s.World)
	truths := make([]property.Truth, len(sentences))
	for i, holds := range sentences {
		truths[i] = property.Definite(holds())
	}
	if err := c.machine.Err(); err != nil {
		return nil, err
	}
	s.truths = truths
	return truths, nil
}
