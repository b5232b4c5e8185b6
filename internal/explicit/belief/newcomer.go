package belief

import (
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/lang/theory"
)

// A newcomer is an object that a step brings into a world, unseen: the choice of an `either x`, or an argument of a
// hidden action. Its shape knows only that it is none of the objects that the world had. In a belief it may be
// an unknown individual, or any name that the world lacks.

// cast says who the objects of a step are.
type cast struct {
	// objects has the world's slots, then the move's new arguments, and then the newcomers.
	objects []name
	given   int          // how many are no newcomers
	to      *shape       // where the step leads
	from    []world.Slot // for each slot of to, its place in objects
}

// start sets out a step from a world with the names before. Every newcomer is unknown.
func (c *cast) start(before, arguments []name, to *shape, from []world.Slot) {
	c.objects = append(append(c.objects[:0], before...), arguments...)
	c.given, c.to, c.from = len(c.objects), to, from
	for _, place := range from {
		for int(place) >= len(c.objects) {
			c.objects = append(c.objects, unknown)
		}
	}
}

// each visits every way in which the newcomers, from one slot on, may be names of the given sorts, while visit
// returns true.
func (c *cast) each(sorts []*theory.Sort, slot int, visit func() bool) bool {
	for slot < len(c.from) && int(c.from[slot]) < c.given {
		slot++
	}
	if slot == len(c.from) {
		return visit()
	}
	more, newcomer := c.each(sorts, slot+1, visit), &c.objects[c.from[slot]]
	for n := 0; more && n < len(sorts); n++ {
		if sorts[n] == c.to.Sorts[slot] && !slices.Contains(c.objects, name(n)) {
			*newcomer = name(n)
			more = c.each(sorts, slot+1, visit)
			*newcomer = unknown
		}
	}
	return more
}

// fill gives each slot of the world after the step its name among objects.
func (c *cast) fill(names, objects []name) []name {
	for slot, place := range c.from {
		names[slot] = objects[place]
	}
	return names
}

// followOpen is follow for a step that has newcomers, or senses an object that is no constant. It stops once there
// are too many worlds.
func (e *engine) followOpen(before []name, s step) {
	c, detail := &e.cast, &e.details[s.index]
	c.start(before, e.newToWorld, e.get(s.shape), detail.from)
	add := func() bool {
		objects, sensed := c.objects, detail.sensed
		if e.action.sensesTerm {
			e.probe = append(e.probe[:0], objects...)
			objects, sensed = e.probe, e.recognise(e.probe, sensed)
		}
		e.next.members = append(e.next.members, member{shape: c.to, names: c.fill(e.nextPool.take(len(c.from)), objects), sensed: sensed})
		return len(e.next.members) <= e.maxRepeatedWorlds()
	}
	if !e.offline {
		c.each(e.next.sorts, 0, add)
		return
	}
	fresh := name(len(e.next.sorts)) // offline nothing is unknown, and no name is outside the world
	for _, place := range c.from {
		if int(place) >= c.given {
			c.objects[place], fresh = fresh, fresh+1
		}
	}
	add()
}

// recognise restates the observation of a step over the names of its objects. An unknown individual that is sensed
// gets the next new name, whether or not it is still in the world. All unused names are alike, so this one stands
// for them; and it is no other object of the step, so no world needs splitting on it.
func (e *engine) recognise(objects []name, observation uint64) uint64 {
	fresh := name(len(e.next.sorts))
	e.values = append(e.values[:0], e.observations.lists[observation]...)
	for i, o := range e.values {
		if o.Kind != theory.Anonymous {
			continue
		}
		if objects[o.Index] == unknown {
			objects[o.Index], fresh = fresh, fresh+1
		}
		e.values[i] = theory.Object{Sort: o.Sort, Kind: theory.Named, Index: int(objects[o.Index])}
	}
	return e.observe(e.values)
}
