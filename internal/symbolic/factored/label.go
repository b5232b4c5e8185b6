package factored

import (
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// matcher is a pattern, compiled for one action.
type matcher struct {
	pattern int
	matches formula // over the parameters
	places  []int   // of the parameters at which its distinct variables first occur
	// enabled says, of values for those, that some instance with them matches and is possible. Only an event has it.
	enabled formula
}

func (e *engine) matchers(a *theory.Action) (all []matcher) {
	for number, p := range e.Patterns {
		if p.Action != a.Original() {
			continue
		}
		m := matcher{pattern: number, matches: e.frame.Formula(p.MatchedBy(a), a.Params)}
		var given, others []*theory.Variable
		for i, param := range a.Params {
			if p.Introduces(i) {
				m.places, given = append(m.places, i), append(given, param)
			} else {
				others = append(others, param)
			}
		}
		if a.Kind == theory.Exogenous {
			m.enabled = e.frame.Formula(theory.Some(others, theory.Conjoin(a.Possible(), p.MatchedBy(a))), given)
		}
		all = append(all, m)
	}
	return all
}

var stepKinds = [...]space.Kind{theory.Plain: space.Move, theory.Exogenous: space.Event, theory.Pin: space.Choice}

// label says what the properties can see of a step.
func (e *engine) label(b *belief, move theory.Move) (label space.Label, instances []space.Instance) {
	label.Kind = stepKinds[move.Action.Kind]
	for _, m := range e.schemas[move.Action.Index].matchers {
		objects := seq.Map(m.places, func(place int) theory.Object { return move.Args[place] })
		// A pin is known, so whether a step matches is too. Nothing is enabled for a new name, so no fairness is owed to it yet.
		if !new(in(e, b, m.matches, move.Args)).IsTrue() || slices.ContainsFunc(objects, func(o theory.Object) bool { return o.Index > len(b.names) }) {
			continue
		}
		isUnsure := m.enabled != nil && !e.answer(b, m.enabled, objects, false)
		if len(objects) > 0 {
			numbers := seq.Map(objects, func(o theory.Object) uint16 { return uint16(o.Index - 1) })
			instances = append(instances, space.Instance{Pattern: m.pattern, Objects: numbers, Unsure: isUnsure})
		} else if label.Patterns = append(label.Patterns, m.pattern); isUnsure {
			label.Unsure = append(label.Unsure, m.pattern)
		}
	}
	return label, instances
}
