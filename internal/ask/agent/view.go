package agent

import (
	"context"
	"slices"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// view is the part of a theory that one graph is built from, and the labels that its states and moves get.
type view struct {
	kept     theory.FluentSet
	actions  []*theory.Action // nil for all
	offline  bool
	queries  []theory.Query
	patterns []theory.Pattern
	pinned   *theory.Pinned // set if the graph is for a property with quantifiers across states
}

func (m *Model) system(ctx context.Context, v *view, limits limit.Limits) (*belief.System, error) {
	packing, kept, actions := m.packing, v.kept, v.actions
	if actions == nil {
		actions = m.Theory.Actions
	}
	if v.pinned != nil {
		packing = world.NewPacking(v.pinned.Theory, func(ctx context.Context, _ theory.FluentSet, yield func(theory.World) bool) error {
			return m.init.Worlds(ctx, v.kept, yield) // every pin starts as none
		})
		kept = slices.Concat(kept, slices.Repeat(theory.FluentSet{true}, len(v.pinned.Pins)))
		actions = slices.Concat(actions, v.pinned.Actions)
	}
	program, err := packing.NewProgram(ctx, kept, actions, v.patterns)
	if err != nil {
		return nil, err
	}
	return belief.NewSystem(program, v.queries, v.offline, limits), nil
}

// neededActions lists the actions for which no other stands in.
func (m *Model) neededActions(kept theory.FluentSet, patterns []theory.Pattern) (needed []*theory.Action) {
	patterns = slices.DeleteFunc(slices.Clone(patterns), func(p theory.Pattern) bool { return p.Action.Kind == theory.Pin })
	for i, a := range m.standIns.On(kept, patterns) {
		if a.Index == i {
			needed = append(needed, a)
		}
	}
	return needed
}

// describe puts a belief of the view into words, with its pins as the objects chosen.
func (v *view) describe(b theory.Belief) result.Belief {
	b, pins := v.pinned.Unpin(b)
	out := describe.Belief(b)
	for _, pin := range pins {
		out.Chosen = append(out.Chosen, binding(slices.Index(v.pinned.Pins, pin.Fluent), pin.Fluent.Name, pin.Args[0]))
	}
	return out
}

// choice returns what a step chooses, or nil if it is a move or an event.
func (v *view) choice(step theory.Move) *result.Binding {
	if step.Action.Kind != theory.Pin {
		return nil
	}
	return new(binding(slices.Index(v.pinned.Actions, step.Action), step.Action.Name, step.Args[0]))
}

func binding(quantifier int, variable string, o theory.Object) result.Binding {
	return result.Binding{Quantifier: quantifier, Variable: variable, Object: o.String()}
}
