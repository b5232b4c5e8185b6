package belief

import (
	"context"
	"math"
	"math/big"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/canon"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
)

// Agent implements online.Agent.
type Agent struct {
	system *System
	engine *engine
}

// State implements online.State.
type State struct {
	belief belief
	ids    []int // by name: the n of #n
}

func own(s online.State) *State { return s.(*State) }

// NewAgent implements online.System.
func (s *System) NewAgent() online.Agent { return s.Agent() }

// Agent is NewAgent, for a caller that needs what only listed beliefs offer.
func (s *System) Agent() *Agent { return &Agent{system: s, engine: s.newEngine()} }

// Starts returns the roots of the system, in order. Offline, their individuals are named #1, #2….
func (a *Agent) Starts(ctx context.Context) ([]online.State, error) {
	roots, err := a.engine.roots(ctx)
	if err != nil {
		return nil, err
	}
	return seq.Map(roots, func(b belief) online.State {
		s, _ := a.newState(&b, seq.Range(1, len(b.sorts)+1))
		return s
	}), nil
}

// newState makes a State that shares no memory with the engine, from a tidy belief and the number of each name.
//
// Which of several symmetric objects goes where in a step depends on how they are numbered. So if objects are
// followed, the state is renumbered by the labels that newState returns, to be just what an expander makes of its key.
func (a *Agent) newState(b *belief, ids []int) (*State, []canon.Label) {
	if !a.system.follows {
		return &State{belief: belief{sorts: slices.Clone(b.sorts), members: detach(b.members)}, ids: ids}, nil
	}
	key, labels := a.engine.canonical(b)
	s := &State{ids: make([]int, len(ids))}
	a.engine.encoder.decode(key, &s.belief, new(pool))
	for n, id := range ids {
		s.ids[labelOf(labels, n)] = id
	}
	return s, labels
}

// Decode implements online.Agent.
func (a *Agent) Decode(key []byte) online.State {
	e, s := a.engine, new(State)
	if a.system.worlds != nil {
		s.belief = alone(e.get(e.writer.Intern(key)))
	} else {
		e.encoder.decode(key, &s.belief, new(pool))
	}
	s.ids = seq.Range(1, len(s.belief.sorts)+1)
	if a.system.worlds != nil || a.system.follows {
		return s
	}
	var b belief
	e.tidy(&b, s.belief.members, s.belief.sorts)
	return &State{belief: b, ids: a.origins(s.ids)}
}

// origins returns the numbers of the names that tidy has kept, given those of all that it was given.
func (a *Agent) origins(ids []int) []int {
	return seq.Map(a.engine.origin, func(n name) int { return ids[n] })
}

// Key implements online.Agent.
func (a *Agent) Key(state online.State) ([]byte, []theory.Object) {
	s := own(state)
	order := make([]theory.Object, len(s.ids))
	if a.system.worlds != nil {
		m := s.belief.members[0]
		for slot, n := range m.names {
			order[slot] = s.object(n)
		}
		return a.engine.store.Key(m.shape.id), order
	}
	var key []byte
	var labels []canon.Label
	if a.system.follows {
		key = a.engine.encoder.asNumbered(&s.belief)
	} else {
		key, labels = a.engine.canonical(&s.belief)
	}
	for n := range order {
		order[labelOf(labels, n)] = s.object(name(n))
	}
	return slices.Clone(key), order
}

func (s *State) object(n name) theory.Object {
	return theory.Object{Sort: s.belief.sorts[n], Kind: theory.Named, Index: s.ids[n]}
}

// Worlds implements online.State.
func (s *State) Worlds() *big.Int { return big.NewInt(int64(len(s.belief.members))) }

// Names implements online.State.
func (s *State) Names() []theory.Object {
	var names []theory.Object
	for n := range s.ids {
		names = append(names, s.object(name(n)))
	}
	slices.SortFunc(names, theory.Object.Compare)
	return names
}

// Belief implements online.Agent.
func (a *Agent) Belief(state online.State) theory.Belief {
	s := own(state)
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

// Moves implements online.Agent.
func (a *Agent) Moves(ctx context.Context, s online.State, fresh int, all bool) ([]theory.Move, error) {
	return a.moves(ctx, own(s), fresh, all, math.MaxInt)
}

// ErrManySteps is the error of FewMoves.
const ErrManySteps = limit.TooLarge("a state has more steps than were asked for")

// FewMoves is Moves, not for all, but gives up once it has found more than so many.
func (a *Agent) FewMoves(ctx context.Context, s online.State, fresh, most int) ([]theory.Move, error) {
	return a.moves(ctx, own(s), fresh, false, most)
}

func (a *Agent) moves(ctx context.Context, s *State, fresh int, all bool, most int) ([]theory.Move, error) {
	e, layout := a.engine, a.system.program.Moves
	if err := e.checkSize(&s.belief, a.system.limits.MaxObjects); err != nil {
		return nil, err
	}
	e.trim()
	var moves []theory.Move
	err := e.lifter.each(ctx, &s.belief, !all, func(move world.Tuple) (bool, error) {
		if isMove, err := e.progress(ctx, &s.belief, move); !isMove {
			return false, err
		} else if len(moves) >= most {
			return false, ErrManySteps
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
