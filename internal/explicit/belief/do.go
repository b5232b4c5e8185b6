package belief

import (
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/canon"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/seq"
)

// naming numbers the names of a belief, and then those that a step adds.
type naming struct {
	State // without worlds
	clash error
}

func (s *State) newNaming() *naming {
	return &naming{State: State{belief: belief{sorts: slices.Clone(s.belief.sorts)}, ids: slices.Clone(s.ids)}}
}

// name returns the name of an object, which is the next one if the object is new.
func (w *naming) name(o theory.Object) name {
	if !slices.Contains(w.ids, o.Index) {
		w.ids, w.belief.sorts = append(w.ids, o.Index), append(w.belief.sorts, o.Sort)
	}
	n := name(slices.Index(w.ids, o.Index))
	if w.object(n) != o {
		w.clash = &online.SortError{Was: w.object(n), Now: o}
	}
	return n
}

// pack restates a ground action over the names of a belief, and its own new ones.
func (a *Agent) pack(s *State, move theory.Move) (world.Tuple, *naming, error) {
	if err := a.engine.checkSize(&s.belief, a.system.limits.MaxObjects); err != nil {
		return 0, nil, err
	}
	a.engine.trim()
	names := s.newNaming()
	packed := a.system.program.Moves.Pack(move.Action.Index, move.Args, names.name)
	return packed, names, names.clash
}

// progress leaves the worlds after a step in the engine, and returns their names.
func (a *Agent) progress(ctx context.Context, s *State, move theory.Move) (*naming, error) {
	e := a.engine
	packed, names, err := a.pack(s, move)
	if err != nil {
		return nil, err
	} else if e.schemaOf(packed).unseen {
		return nil, &online.Refusal{Move: move}
	}
	switch isStep, err := e.progress(ctx, &s.belief, packed); {
	case err != nil:
		return nil, err
	case !isStep && len(e.next.members) == 0:
		return nil, &online.Refusal{Move: move}
	case !isStep:
		return nil, &online.Refusal{Move: move, World: a.world(e.next.members[0], &names.State)}
	case e.follows:
		return names, e.describe(ctx, &s.belief, packed)
	}
	return names, nil
}

// Do implements online.Agent.
func (a *Agent) Do(ctx context.Context, from online.State, move theory.Move, fresh int) ([]online.Outcome, error) {
	s := own(from)
	names, err := a.progress(ctx, s, move)
	if err != nil {
		return nil, err
	}
	for _, id := range names.ids {
		fresh = max(fresh, id+1)
	}
	var outcomes []online.Outcome
	e, seen := a.engine, map[string]bool{}
	for rest := e.next.members; len(rest) > 0; {
		var members []member
		members, rest = e.outcome(rest)
		ids := names.ids
		if e.offline || e.action.sensesTerm {
			ids = slices.Concat(ids, seq.Range(fresh, fresh+len(e.sortsAfter(members[0]))-len(ids)))
		}
		o, err := a.conclude(ctx, s, members, ids)
		if err != nil {
			return nil, err
		}
		if e.offline && len(e.next.members) > 1 { // branches may agree
			to := own(o.State)
			key := fmt.Sprint(to.belief.members[0].shape.id, to.belief.members[0].names, to.ids)
			if seen[key] {
				continue
			}
			seen[key] = true
		}
		outcomes = append(outcomes, o)
	}
	return outcomes, nil
}

// Observe implements online.Agent.
func (a *Agent) Observe(ctx context.Context, from online.State, move theory.Move, sensed []theory.Object) (online.State, error) {
	s := own(from)
	names, err := a.progress(ctx, s, move)
	if err != nil {
		return nil, err
	}
	want := slices.Clone(sensed)
	for i, o := range want {
		if o.Kind == theory.Named {
			want[i].Index = int(names.name(o)) // new names are numbered as recognise numbers them
		}
	}
	if names.clash != nil {
		return nil, names.clash
	}
	for rest := a.engine.next.members; len(rest) > 0; {
		var members []member
		if members, rest = a.engine.outcome(rest); slices.Equal(a.engine.sensed(members[0]), want) {
			o, err := a.conclude(ctx, s, members, names.ids)
			return o.State, err
		}
	}
	return nil, nil
}

// conclude makes an outcome of a step from s, given the number of each name.
func (a *Agent) conclude(ctx context.Context, s *State, members []member, ids []int) (o online.Outcome, err error) {
	e := a.engine
	if !e.offline {
		o.Sensed = e.sensed(members[0])
	}
	for i, value := range o.Sensed {
		if value.Kind == theory.Named {
			o.Sensed[i].Index = ids[value.Index]
		}
	}
	var b belief
	if err := e.conclude(ctx, &b, members); err != nil {
		return o, err
	}
	var labels []canon.Label
	if o.State, labels = a.newState(&b, a.origins(ids)); e.follows {
		e.trace(&s.belief, labels)
		o.Trail = space.Trail{Instances: slices.Clone(e.trail.Instances), Renaming: slices.Clone(e.trail.Renaming)}
	}
	return o, nil
}

// Label implements online.Agent.
func (a *Agent) Label(ctx context.Context, from online.State, move theory.Move) (space.Label, error) {
	s := own(from)
	packed, _, err := a.pack(s, move)
	if err != nil {
		return space.Label{}, err
	}
	label := &a.engine.step
	err = a.engine.describe(ctx, &s.belief, packed)
	return space.Label{Kind: label.Kind, Patterns: slices.Clone(label.Patterns), Unsure: slices.Clone(label.Unsure)}, err
}
