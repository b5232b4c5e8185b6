package belief

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/canon"
)

// variablePlaces returns where each distinct variable of a pattern first occurs, among the arguments of infinite
// sorts.
func variablePlaces(p theory.Pattern) (places []int) {
	open := 0
	for i, arg := range p.Args {
		if p.Action.Params[i].Sort.Finite {
			continue
		}
		if _, isVariable := arg.(*theory.Variable); isVariable && slices.Index(p.Args, arg) == i {
			places = append(places, open)
		}
		open++
	}
	return places
}

// match is a pattern that a ground action matches, with the slots or names that its variables then stand for.
type match struct {
	pattern int
	objects []world.Slot
}

func (m match) compare(n match) int {
	return cmp.Or(cmp.Compare(m.pattern, n.pattern), slices.Compare(m.objects, n.objects))
}

func (c *shapes) newMatch(pattern int, move world.Tuple) match {
	m, open := match{pattern: pattern}, c.program.Moves.Open(move)
	for _, place := range c.variables[pattern] {
		slot, _ := open[place].Slot(move)
		m.objects = append(m.objects, slot)
	}
	return m
}

// describe says in e.step and e.trail.Instances what the properties can see of a step of b.
func (e *engine) describe(ctx context.Context, b *belief, move world.Tuple) error {
	action, label := e.schemaOf(move), &e.step
	label.Kind, label.Unsure = action.kind, label.Unsure[:0]
	if e.pinned { // a pin has the same name in every world, so any of them will do
		e.machine.Load(ctx, &b.members[0].shape.World)
		label.Patterns = e.machine.AppendMatches(label.Patterns[:0], e.lower(b.members[0], move))
		if err := e.machine.Err(); err != nil {
			return err
		}
	} else {
		label.Patterns = e.program.Matches(label.Patterns[:0], move)
	}
	if !action.partial && !e.follows {
		return nil
	}
	matched := label.Patterns
	label.Patterns, e.trail.Instances = matched[:0], e.trail.Instances[:0]
	for _, pattern := range matched {
		m, unsure := e.newMatch(pattern, move), false
		if slices.ContainsFunc(m.objects, func(n name) bool { return int(n) >= len(b.sorts) }) {
			continue // nothing is enabled for a new name, so no fairness is owed to it yet
		}
		if action.partial {
			enabled, err := e.isEnabled(ctx, b, m)
			if err != nil {
				return err
			}
			unsure = !enabled
		}
		if len(m.objects) > 0 {
			e.trail.Instances = append(e.trail.Instances, space.Instance{Pattern: pattern, Objects: m.objects, Unsure: unsure})
		} else if label.Patterns = append(label.Patterns, pattern); unsure {
			label.Unsure = append(label.Unsure, pattern)
		}
	}
	return nil
}

// isEnabled reports whether in every world of b some possible event has a match. It need not be the same event.
func (e *engine) isEnabled(ctx context.Context, b *belief, want match) (bool, error) {
	for _, m := range b.members {
		possible, err := e.possibleMatches(ctx, m.shape)
		if err != nil {
			return false, err
		}
		e.probe = e.probe[:0]
		for _, n := range want.objects {
			slot := slices.Index(m.names, n)
			if slot < 0 {
				return false, nil // the precondition is false of an object that is in no fact
			}
			e.probe = append(e.probe, world.Slot(slot))
		}
		if _, found := slices.BinarySearchFunc(possible, match{pattern: want.pattern, objects: e.probe}, match.compare); !found {
			return false, nil
		}
	}
	return true, nil
}

// possibleMatches lists the matches of the partial events that are possible in a shape, in order.
func (c *shapes) possibleMatches(ctx context.Context, s *shape) ([]match, error) {
	if s.matches != nil {
		return s.matches, nil
	} else if s.active.starts == nil {
		if err := c.listActive(ctx, s); err != nil {
			return nil, err
		}
	}
	c.machine.Load(ctx, &s.World)
	matches, patterns := []match{}, []int(nil)
	for _, move := range s.active.moves {
		if c.schemaOf(move).partial {
			patterns = c.machine.AppendMatches(patterns[:0], move)
			for _, pattern := range patterns {
				matches = append(matches, c.newMatch(pattern, move))
			}
		}
	}
	if err := c.machine.Err(); err != nil {
		return nil, err
	}
	slices.SortFunc(matches, match.compare)
	s.matches = slices.CompactFunc(matches, func(m, n match) bool { return m.compare(n) == 0 })
	c.bytes += 40 * cap(matches)
	return s.matches, nil
}

// trace says in e.trail.Renaming where the names of b are in the key of the outcome last concluded, which has the
// given labels.
func (e *engine) trace(b *belief, labels []canon.Label) {
	renaming := e.trail.Renaming[:0]
	for range b.sorts {
		renaming = append(renaming, space.Gone)
	}
	for n, was := range e.origin {
		if int(was) < len(renaming) {
			renaming[was] = labelOf(labels, n)
		}
	}
	e.trail.Renaming = renaming
}
