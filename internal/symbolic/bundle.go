package symbolic

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/mdd"
)

// selector picks some of the steps of a system: those of its kinds that match its pattern, and none that it avoids.
type selector struct {
	kinds   kinds
	pattern int // or property.AnyMove
	avoids  *patterns
}

// patterns is a list that leaves selectors comparable.
type patterns struct {
	first int
	rest  *patterns
}

func (c selector) avoiding(pattern int) selector {
	c.avoids = &patterns{first: pattern, rest: c.avoids}
	return c
}

type kinds uint8

const (
	moves         kinds = 1 << iota // of the agent, with one outcome
	choosingMoves                   // of the agent, with an either
	events
	pins
)

var (
	everyStep     = selector{kinds: moves | choosingMoves | events | pins, pattern: property.AnyMove}
	timeSteps     = selector{kinds: moves | choosingMoves | events, pattern: property.AnyMove}
	agentSteps    = selector{kinds: moves | choosingMoves, pattern: property.AnyMove}
	plainSteps    = selector{kinds: moves, pattern: property.AnyMove}
	choosingSteps = selector{kinds: choosingMoves, pattern: property.AnyMove}
	eventSteps    = selector{kinds: events, pattern: property.AnyMove}
)

// matching selects the steps over which a modality with a pattern ranges.
func matching(pattern int) selector {
	if pattern == property.AnyMove {
		return timeSteps
	}
	return selector{kinds: everyStep.kinds, pattern: pattern}
}

func kindOf(step *task.Step) kinds {
	switch kind := step.Move.Action.Kind; {
	case kind == theory.Pin:
		return pins
	case kind != theory.Plain:
		return events
	case len(step.Choices) > 0:
		return choosingMoves
	}
	return moves
}

func (c selector) selects(step *task.Step) bool {
	matches := func(pattern int) bool { return pattern == property.AnyMove || slices.Contains(step.Patterns, pattern) }
	for avoided := c.avoids; avoided != nil; avoided = avoided.rest {
		if matches(avoided.first) {
			return false
		}
	}
	return c.kinds&kindOf(step) != 0 && matches(c.pattern)
}

// bundle is the steps that a selector picks.
type bundle struct {
	*mdd.Events
	steps     []int
	relations []mdd.Relation // of those
}

// bundle returns the same one for all selectors that pick every step, so that they share what is cached.
func (s *Space) bundle(c selector) *bundle {
	if s.bundles[c] != nil {
		return s.bundles[c]
	}
	b := new(bundle)
	for i := range s.system.Steps {
		if c.selects(&s.system.Steps[i]) {
			b.steps, b.relations = append(b.steps, i), append(b.relations, s.relations[i])
		}
	}
	s.meter.Add(len(s.system.Steps))
	if whole := s.bundles[everyStep]; whole != nil && len(b.steps) == len(whole.steps) {
		b = whole
	} else {
		b.Events = s.NewEvents(b.relations)
	}
	if s.meter.Err() == nil {
		s.bundles[c] = b
	}
	return b
}

// before returns the states of a bound that have a selected step into a set.
func (s *Space) before(c selector, set, bound mdd.Set) mdd.Set {
	return s.bundle(c).Inverse().Image(set, bound)
}

// enabled returns the states that have a selected step.
func (s *Space) enabled(c selector) mdd.Set { return s.before(c, s.reachable, s.reachable) }

// leadingTo returns the states from which selected steps lead into a set, by a path within a bound.
func (s *Space) leadingTo(c selector, set, bound mdd.Set) mdd.Set {
	return s.bundle(c).Inverse().Closure(set, bound)
}

// path returns a shortest one from a set to another, within a bound.
func (s *Space) path(c selector, from, to, bound mdd.Set) ([]mdd.State, error) {
	if bound == s.reachable { // no step leaves it, and saturation is quicker with no bound to follow
		bound = mdd.All
	}
	return s.bundle(c).Path(from, to, bound)
}
