package agent

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// view is the part of a theory that one graph is built from, and the labels that its states and moves get.
type view struct {
	representation
	kept     theory.FluentSet
	actions  []*theory.Action // nil for all
	offline  bool
	queries  []theory.Query
	patterns []theory.Pattern
	pinned   *theory.Pinned     // set if the graph is for a property with quantifiers across states
	program  *theory.Program    // that the agent follows, if any
	control  *theory.Controlled // its lowering, once the view has been lowered
	demoted  *theory.Demoted    // set if the graph is reduced by symmetry, which lowers the rest once more
	speller  *describe.Speller  // set on a copy that describes one long trace
	isDrawn  bool               // so beliefs say where the threads of the program are
}

// lower lowers the view's pins and then its program, which each add fluents and actions to the theory. Its Worlds
// may repeat, and its Actions may have guards unless the view isCertain.
func (m *Model) lower(ctx context.Context, v *view) (*ground.Problem, error) {
	p := &ground.Problem{Theory: m.Theory, Actions: v.actions, Patterns: v.patterns}
	if p.Actions == nil {
		p.Actions = m.Theory.Actions
	}
	if v.pinned != nil { // every pin starts as none
		p.Theory, p.Actions = v.pinned.Theory, slices.Concat(p.Actions, v.pinned.Actions)
	}
	if v.program != nil {
		if err := m.control(ctx, v, p.Theory); err != nil {
			return nil, err
		}
		others := slices.DeleteFunc(slices.Clone(p.Theory.Actions), func(a *theory.Action) bool { return a.Kind == theory.Plain })
		p.Theory, p.Actions, p.Start = v.control.Theory, append(others, v.control.Moves...), v.control.Start
	}
	p.Kept = slices.Concat(v.kept, slices.Repeat(theory.FluentSet{true}, len(p.Theory.Fluents)-len(v.kept)))
	p.Queries = seq.Map(v.queries, func(q theory.Query) theory.Formula { return q.Formula })
	p.Worlds = func(ctx context.Context, yield func(theory.World) bool) error {
		return m.init.Worlds(ctx, v.kept, func(w theory.World) bool { return yield(slices.Concat(w, p.Start)) })
	}
	return p, nil
}

// control lowers the view's program onto a theory, once for both engines, and gives the atom done its meaning.
func (m *Model) control(ctx context.Context, v *view, t *theory.Theory) error {
	if v.control != nil {
		return nil
	}
	certain, err := m.isCertain(ctx, v)
	if err != nil {
		return err
	}
	if v.control, err = t.Under(v.program, certain); err != nil {
		return err
	}
	v.queries = slices.Clone(v.queries)
	for i, q := range v.queries {
		if q.Done {
			v.queries[i].Formula = v.control.Done
		}
	}
	return nil
}

// isCertain reports whether every state of a view is a single world, with no unknown individual if it is a belief.
func (m *Model) isCertain(ctx context.Context, v *view) (bool, error) {
	if v.offline {
		return true, nil
	}
	if m.Theory.Has(theory.Hidden) || m.hasEitherOn(v.kept) {
		return false, nil
	}
	worlds, unknowns, err := m.packing.List(ctx, v.kept, 2)
	return len(worlds) == 1 && !unknowns, err
}

// hasEitherOn reports whether an action has an either that matters to some fluents.
func (m *Model) hasEitherOn(kept theory.FluentSet) (found bool) {
	for _, a := range m.Theory.Actions {
		new(m.Theory.Rule(a, kept)).Walk(func(r *theory.Rule) { found = found || len(r.Choices)+len(r.Picks) > 0 })
	}
	return found
}

// derives reports whether a slice has a derived fluent. Only listed worlds can then be its states.
func (m *Model) derives(kept theory.FluentSet) bool { return len(m.Theory.Strata(kept)) > 0 }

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

// noun is the word for one state.
func (v *view) noun() string {
	if v.offline {
		return "world"
	}
	return "belief"
}

// describe puts a belief of the view into words, with the facts that lowering added as what they stand for.
func (v *view) describe(b theory.Belief) result.Belief {
	own, variables, isDone := v.control.Strip(b)
	own, pins := v.pinned.Unpin(own)
	out := v.speller.Belief(own)
	if out.Done = isDone; v.isDrawn && v.control != nil && !isDone {
		left, _ := v.control.Left(b.Worlds[0])
		out.Threads = describe.Threads(left)
	}
	for _, variable := range variables {
		out.Picked = append(out.Picked, result.Picked{Variable: variable.Fluent.Name, Object: variable.Args[0].String()})
	}
	slices.SortFunc(out.Picked, func(a, b result.Picked) int {
		return cmp.Or(cmp.Compare(a.Variable, b.Variable), cmp.Compare(a.Object, b.Object))
	})
	for _, pin := range pins {
		out.Chosen = append(out.Chosen, binding(slices.Index(v.pinned.Pins, pin.Fluent), pin.Fluent.Name, pin.Args[0]))
	}
	return out
}

// original returns a belief of the view without the facts that lowering added.
func (v *view) original(b theory.Belief) theory.Belief {
	b, _, _ = v.control.Strip(b)
	b, _ = v.pinned.Unpin(b)
	return b
}

// spell writes a move or an event as the theory's own action.
func spell(step theory.Move) string {
	if step.Action.Ends {
		return result.End
	}
	return step.Original().String()
}

// spell returns a step as evidence has it, so far without its label and outcomes.
func (v *view) spell(step theory.Move) evidence.Move {
	move := evidence.Move{Action: spell(step), Line: step.Action.Line, Chooses: v.choice(step)}
	if move.Chooses != nil {
		move.Action = move.Chooses.String()
	}
	return move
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
