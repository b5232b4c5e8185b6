package belief

import (
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/explicit/canon"
	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// Agent steps through a system in the theory's own terms: no renaming ever happens, so an object
// keeps its name from the first step to the last. It serves one goroutine.
type Agent struct {
	system *System
	engine *engine
}

// State is a belief with real names. It is immutable.
type State struct {
	belief belief
	ids    []int // by name: the n of #n
}

// Outcome is a belief after a move, and what was sensed on the way.
type Outcome struct {
	Sensed []theory.Object // nil offline
	State  *State
}

// Refusal is the error for a ground action that is no move.
type Refusal struct {
	Move  theory.Move
	World theory.World // in which its precondition fails
}

func (r *Refusal) Error() string { return fmt.Sprintf("%s is not known to be executable", r.Move) }

// NewAgent returns an agent whose keys are those of the system.
func (s *System) NewAgent() *Agent { return &Agent{system: s, engine: s.newEngine()} }

// Starts returns the roots of the system, in order. Offline, their individuals are named #1, #2….
func (a *Agent) Starts(ctx context.Context) ([]*State, error) {
	if !a.system.offline {
		b, err := a.engine.initial(ctx)
		return []*State{{belief: b}}, err
	}
	var starts []*State
	for _, w := range a.system.program.Initial {
		s, _ := a.engine.intern(w.Facts, len(w.Sorts))
		starts = append(starts, a.named(s))
	}
	return starts, nil
}

// named returns the belief whose only world is s, with its slots named #1, #2….
func (a *Agent) named(s *shape) *State {
	b := belief{sorts: s.Sorts, members: []member{{shape: s}}}
	for slot := range s.Sorts {
		b.members[0].names = append(b.members[0].names, name(slot))
	}
	return &State{belief: b, ids: seq.Range(1, len(s.Sorts)+1)}
}

// Decode returns the belief with a key, with its names numbered from 1.
func (a *Agent) Decode(key []byte) *State {
	if a.system.worlds != nil {
		return a.named(a.engine.get(a.engine.writer.Intern(key)))
	}
	var b belief
	a.engine.encoder.decode(key, &b, new(pool))
	return a.newState(b.members, b.sorts, seq.Range(1, len(b.sorts)+1))
}

// Key returns the key of a belief, and its names in the order of the key: two beliefs with one key
// are equal under the renaming from one list to the other.
func (a *Agent) Key(s *State) ([]byte, []theory.Object) {
	order := make([]theory.Object, len(s.ids))
	if a.system.worlds != nil {
		m := s.belief.members[0]
		for slot, n := range m.names {
			order[slot] = s.object(n)
		}
		return a.engine.store.Key(m.shape.id), order
	}
	var labels []canon.Label
	if !s.belief.hasDistinctRigidShapes() {
		labels = a.engine.label(&s.belief).Labels
	}
	for n := range order {
		if labels == nil {
			order[n] = s.object(name(n))
		} else {
			order[labels[n]] = s.object(name(n))
		}
	}
	return slices.Clone(a.engine.canonical(&s.belief)), order
}

func (s *State) object(n name) theory.Object {
	return theory.Object{Sort: s.belief.sorts[n], Kind: theory.Named, Index: s.ids[n]}
}

// Worlds returns how many worlds a belief has, up to its unknown individuals.
func (s *State) Worlds() int { return len(s.belief.members) }

// Names returns the objects that a belief tells from unused ones, constants apart.
func (s *State) Names() []theory.Object {
	var names []theory.Object
	for n := range s.ids {
		names = append(names, s.object(name(n)))
	}
	slices.SortFunc(names, theory.Object.Compare)
	return names
}

// Belief converts a state to worlds of facts, in the terms of the theory.
func (a *Agent) Belief(s *State) theory.Belief {
	b := theory.Belief{Names: s.Names()}
	for _, m := range s.belief.members {
		b.Worlds = append(b.Worlds, a.world(m, s))
	}
	return b
}

func (a *Agent) world(m member, s *State) theory.World {
	objects, anonymous := make([]theory.Object, len(m.names)), 0
	for slot, n := range m.names {
		if n == unknown {
			anonymous++
			objects[slot] = theory.Object{Sort: m.shape.Sorts[slot], Kind: theory.Anonymous, Index: anonymous}
		} else {
			objects[slot] = s.object(n)
		}
	}
	return a.system.program.Unpack(&m.shape.World, objects)
}

// Moves lists the moves of a belief in order, with new names numbered from fresh. Unless all are
// asked for, one stands for the others that must have the same outcomes, up to renaming.
func (a *Agent) Moves(ctx context.Context, s *State, fresh int, all bool) ([]theory.Move, error) {
	e, layout := a.engine, a.system.program.Moves
	if err := e.checkSize(&s.belief, a.system.limits.MaxObjects); err != nil {
		return nil, err
	}
	e.trim()
	var moves []theory.Move
	err := e.lifter.each(ctx, &s.belief, !all, func(move world.Tuple) (bool, error) {
		if isMove, err := e.progress(ctx, &s.belief, move); !isMove {
			return false, err
		}
		args := layout.Args(move, func(sort *theory.Sort, n name) theory.Object {
			if int(n) < len(s.ids) {
				return s.object(n)
			}
			return theory.Object{Sort: sort, Kind: theory.Named, Index: fresh + int(n) - len(s.ids)}
		})
		found := theory.Move{Action: a.system.program.Theory.Actions[layout.Index(move)], Args: args}
		if !all {
			moves = append(moves, found)
			return true, nil
		}
		variants, err := a.system.program.Variants(ctx, found)
		moves = append(moves, variants...)
		return false, err
	})
	slices.SortFunc(moves, theory.Move.Compare)
	return moves, err
}

// SortError says that one name was used for objects of two sorts.
type SortError struct{ Was, Now theory.Object }

func (e *SortError) Error() string {
	return fmt.Sprintf("%s is of sort %s, and cannot also be of sort %s", e.Was, e.Was.Sort.Name, e.Now.Sort.Name)
}

// Observe returns the belief after a step that sensed some values, or nil if it cannot.
func (a *Agent) Observe(ctx context.Context, s *State, move theory.Move, sensed []theory.Object) (*State, error) {
	outcomes, err := a.Do(ctx, s, move, 1)
	for _, o := range outcomes {
		if slices.Equal(o.Sensed, sensed) {
			return o.State, nil
		}
	}
	return nil, err
}

// Do returns the outcomes of a move or an event, or a *Refusal. Names that come in other than as arguments are
// numbered from fresh, or from past those of the belief and the move if that is more.
func (a *Agent) Do(ctx context.Context, s *State, move theory.Move, fresh int) ([]Outcome, error) {
	e := a.engine
	if err := e.checkSize(&s.belief, a.system.limits.MaxObjects); err != nil {
		return nil, err
	}
	e.trim()
	wider := &State{belief: belief{sorts: slices.Clone(s.belief.sorts)}, ids: slices.Clone(s.ids)}
	var clash error
	packed := a.system.program.Moves.Pack(move.Action.Index, move.Args, func(o theory.Object) world.Slot {
		if !slices.Contains(wider.ids, o.Index) {
			wider.ids, wider.belief.sorts = append(wider.ids, o.Index), append(wider.belief.sorts, o.Sort)
		}
		n := name(slices.Index(wider.ids, o.Index))
		if wider.object(n) != o {
			clash = &SortError{Was: wider.object(n), Now: o}
		}
		return n
	})
	if clash != nil {
		return nil, clash
	}
	if isMove, err := e.progress(ctx, &s.belief, packed); err != nil {
		return nil, err
	} else if !isMove {
		return nil, &Refusal{Move: move, World: a.world(e.next.members[0], wider)}
	}
	return a.outcomes(move.Action, wider), nil
}

// outcomes divides the worlds that progress has left in the engine. Their names are those of wider: the belief's
// own, and the move's new ones.
func (a *Agent) outcomes(action *theory.Action, wider *State) (outcomes []Outcome) {
	for rest := a.engine.next.members; len(rest) > 0; {
		var members []member
		var o Outcome
		if a.system.offline {
			members, rest = rest[:1], rest[1:]
		} else {
			members, rest = outcome(rest)
			for i := range action.Senses {
				o.Sensed = append(o.Sensed, theory.Truth(members[0].sensed>>i&1 != 0))
			}
		}
		o.State = a.newState(members, wider.belief.sorts, wider.ids)
		same := func(p Outcome) bool {
			return slices.Equal(p.State.ids, o.State.ids) && sameMember(p.State.belief.members[0], o.State.belief.members[0])
		}
		if !a.system.offline || !slices.ContainsFunc(outcomes, same) {
			outcomes = append(outcomes, o)
		}
	}
	return outcomes
}

// newState makes a tidy State that shares no memory with the engine.
func (a *Agent) newState(members []member, sorts []*theory.Sort, ids []int) *State {
	s := new(State)
	a.engine.tidy(&s.belief, members, sorts)
	s.belief.members = slices.Clone(s.belief.members)
	for i, m := range s.belief.members {
		s.belief.members[i].names = slices.Clone(m.names)
	}
	for _, n := range a.engine.origin {
		s.ids = append(s.ids, ids[n])
	}
	return s
}
