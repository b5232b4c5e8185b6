package belief

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// observations numbers the lists of values that actions with a sensed term give. An object that is no constant is
// Anonymous, with its slot for an Index, in the list of a step, and Named, with its name, in that of a world.
type observations struct {
	lists   [][]theory.Object
	numbers map[string]uint64
}

// observe returns the number of a list of values, of which it keeps a copy if it is new.
func (c *shapes) observe(values []theory.Object) uint64 {
	c.detailKey = c.detailKey[:0]
	for _, o := range values {
		c.detailKey = binary.AppendVarint(binary.AppendVarint(append(c.detailKey, byte(o.Kind)), int64(o.Sort.Index)), int64(o.Index))
	}
	seen := &c.observations
	n, known := seen.numbers[string(c.detailKey)]
	if !known {
		n, seen.lists = uint64(len(seen.lists)), append(seen.lists, slices.Clone(values))
		seen.numbers[string(c.detailKey)] = n
		c.bytes += 96 + 32*len(values)
	}
	return n
}

// sensed returns the values that a world of e.next sensed.
func (e *engine) sensed(m member) (values []theory.Object) {
	if e.action.sensesTerm {
		return slices.Clone(e.observations.lists[m.sensed])
	}
	for i := range e.action.Senses {
		values = append(values, theory.Truth(m.sensed>>i&1 != 0))
	}
	return values
}

// groupBySensed sorts the worlds of e.next by what they sensed, in an order that is the same for every worker.
func (e *engine) groupBySensed() {
	members := e.next.members
	if e.action.sensesTerm {
		lists := e.observations.lists
		slices.SortFunc(members, func(a, b member) int {
			if a.sensed == b.sensed {
				return 0
			}
			return slices.CompareFunc(lists[a.sensed], lists[b.sensed], theory.Object.Compare)
		})
		return
	}
	zeros := 0 // most actions sense one formula, and for them a partition does
	for i := range members {
		if members[i].sensed == 0 {
			members[zeros], members[i] = members[i], members[zeros]
			zeros++
		}
	}
	slices.SortFunc(members[zeros:], func(a, b member) int { return cmp.Compare(a.sensed, b.sensed) })
}

// outcome cuts the first outcome off the worlds that progress has left: those that sensed the same or, offline, one.
func (e *engine) outcome(members []member) (first, rest []member) {
	n := 1
	for n < len(members) && members[n].sensed == members[0].sensed && !e.offline {
		n++
	}
	return members[:n], members[n:]
}

// conclude makes b the tidy belief of an outcome, and leaves in e.origin what its names were. The members are
// overwritten, and b is valid until the next progress.
func (e *engine) conclude(ctx context.Context, b *belief, members []member) error {
	sorts := e.next.sorts
	if e.offline || e.action.sensesTerm {
		sorts = e.sortsAfter(members[0])
	}
	e.tidy(b, members, sorts)
	if e.closer == nil || e.action.Kind == theory.Pin { // a pin changes no world, so the belief is still closed
		return nil
	}
	return e.closer.close(ctx, b)
}

// sortsAfter returns the sorts of the names in an outcome: those of e.next, and then those that the step gave out.
// Any world of the outcome shows them.
func (e *engine) sortsAfter(m member) []*theory.Sort {
	sorts := append(e.sorts[:0], e.next.sorts...)
	if e.offline {
		for slot, n := range m.names {
			if int(n) == len(sorts) {
				sorts = append(sorts, m.shape.Sorts[slot])
			}
		}
	} else {
		for _, o := range e.observations.lists[m.sensed] {
			if o.Kind == theory.Named && o.Index == len(sorts) {
				sorts = append(sorts, o.Sort)
			}
		}
	}
	e.sorts = sorts
	return sorts
}
