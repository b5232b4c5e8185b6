package belief

import (
	"context"
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
)

// step is what a move does to a shape. Steps are most of the cache, so they are small and hold no pointers.
//
//	{shape, i}   leads to that shape, as details[i] says
//	{Chaos, i}   leads to each of branches[i-1]
//	{Chaos, 0}   is not executable
type step struct {
	shape space.State
	index uint32
}

// stepDetail is the rest of a step: where the objects go, and what is sensed. Few are distinct, so steps share
// them, and they stay in the processor's cache.
type stepDetail struct {
	from   []world.Slot // for each slot, the slot, new argument or newcomer that it was before
	sensed uint64       // as in a member
	open   bool         // there is a newcomer, or an object is sensed that is no constant
}

// stepLists holds what the steps of all the cached shapes refer to.
type stepLists struct {
	details      []stepDetail
	numbers      map[string]uint32 // of the details
	branches     [][]step
	observations observations
}

func newStepLists() stepLists {
	return stepLists{numbers: map[string]uint32{}, observations: observations{numbers: map[string]uint64{}}}
}

// computeStep finds what a move does to a shape of the cache, and remembers it.
func (c *shapes) computeStep(ctx context.Context, s *shape, move world.Tuple) (step, error) {
	c.found = c.found[:0]
	c.machine.Load(ctx, &s.World)
	if c.machine.Executable(move) {
		c.findSteps(s, move)
	}
	if err := c.machine.Err(); err != nil {
		return step{}, err
	}
	var found step
	if len(c.found) == 1 {
		found = c.found[0]
	} else if len(c.found) > 1 {
		c.branches = append(c.branches, slices.Clone(c.found))
		found.index = uint32(len(c.branches))
		c.bytes += 32 + 8*len(c.found)
	}
	s.steps.Add(move, found)
	c.bytes += 36
	return found, nil
}

// findSteps appends to c.found a step for each branch of a move that is executable in s, the loaded shape.
func (c *shapes) findSteps(s *shape, move world.Tuple) {
	given := len(s.Sorts)
	for _, field := range c.program.Moves.Open(move) {
		if slot, ok := field.Slot(move); ok {
			given = max(given, int(slot)+1)
		}
	}
	action := c.schemaOf(move)
	c.machine.Apply(move, func(facts []world.Tuple, slots int) {
		to, from := c.intern(facts, slots)
		detail := stepDetail{from: from, open: slices.ContainsFunc(from, func(slot world.Slot) bool { return int(slot) >= given })}
		c.values = c.machine.AppendSensed(c.values[:0], move, facts, slots)
		if action.sensesTerm {
			detail.sensed = c.observe(c.values)
			detail.open = detail.open || slices.ContainsFunc(c.values, func(o theory.Object) bool { return o.Kind == theory.Anonymous })
		} else {
			for i, value := range c.values {
				if value == theory.True {
					detail.sensed |= 1 << i
				}
			}
		}
		c.found = append(c.found, step{shape: to.id, index: c.internDetail(detail)})
	})
}

// internDetail returns the index of p in c.details, where it puts a copy if p is new.
func (c *shapes) internDetail(p stepDetail) uint32 {
	c.detailKey = binary.AppendUvarint(append(c.detailKey[:0], byte(withFlag(0, p.open))), p.sensed)
	for _, slot := range p.from {
		c.detailKey = binary.LittleEndian.AppendUint16(c.detailKey, slot)
	}
	n, known := c.numbers[string(c.detailKey)]
	if !known {
		p.from = slices.Clone(p.from)
		n, c.details = uint32(len(c.details)), append(c.details, p)
		c.numbers[string(c.detailKey)] = n
		c.bytes += 96 + 2*len(c.detailKey)
	}
	return n
}
