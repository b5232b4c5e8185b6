package world

import (
	"context"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/canon"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/scratch"
)

// System is the offline graph: a state is one world up to renaming, and each branch of an either is
// an outcome. It is the online graph too if the agent always knows the world. Hidden actions are events in it, and it
// follows no objects.
type System struct {
	Program    *Program
	Queries    []theory.Query
	MaxObjects int
	CacheBytes int       // the most that an expander may spend on remembering moves
	Taken      ActionSet // gets the original of each action that has a step in an expanded state
}

// Roots implements space.System.
func (s *System) Roots(ctx context.Context) ([][]byte, error) {
	var labeller canon.Labeller
	structure, roots := s.Program.NewStructure(), [][]byte(nil)
	for _, w := range s.Program.Initial {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		form, _ := Canonical(&labeller, structure, w.Facts, len(w.Sorts))
		roots = append(roots, slices.Clone(form.Bytes))
	}
	return roots, nil
}

// Atoms implements space.System.
func (s *System) Atoms() int { return len(s.Queries) }

// NewExpander implements space.System.
func (s *System) NewExpander() space.Expander {
	if s.Program.vector != nil && len(s.Program.strata) == 0 { // a guarded command reads only what is in the vector
		return s.newGroundExpander()
	}
	return s.newExpander()
}

func (s *System) newExpander() *expander {
	e := &expander{
		System:    s,
		actions:   s.Program.Actions,
		machine:   s.Program.NewMachine(),
		structure: s.Program.NewStructure(),
		world:     World{Facts: scratch.Buffer[Tuple](), Sorts: scratch.Buffer[*theory.Sort]()},
		moves:     scratch.Buffer[Tuple](),
		matches:   scratch.Buffer[int](),
	}
	e.monadic, _ = e.structure.(*monadic)
	e.patches = patches{program: s.Program, room: min(s.CacheBytes, maxPatchBytes)}
	for _, q := range s.Queries {
		e.queries = append(e.queries, e.machine.Compile(q.Formula))
	}
	e.takeIdle = func(move Tuple) bool {
		e.moves = append(e.moves, move)
		return true
	}
	return e
}

type expander struct {
	*System
	actions   []*theory.Action // those that it runs
	machine   *Machine
	structure Structure
	monadic   *monadic // the structure, if it is of that kind
	patches   patches
	labeller  canon.Labeller
	queries   []test
	takeIdle  func(Tuple) bool

	world   World
	moves   []Tuple
	matches []int
	_       scratch.Pad
}

func (e *expander) Expand(ctx context.Context, key []byte, out *space.Successors) error {
	if err := e.findMoves(ctx, key); err != nil {
		return err
	}
	var labelled *action // whose moves all have the label
	var label space.Mark
	for _, move := range e.moves {
		if !e.machine.meter.Spend(1) || out.Full() {
			break
		}
		a := e.Program.actions[e.Program.Moves.Index(move)]
		if a != labelled {
			labelled, label = nil, 0
		}
		if by := e.patches.of(ctx, a, move); by != nil {
			out.Add(e.monadic.patched(by), label)
		} else if !e.addOutcomes(move, label, out) {
			break
		}
		if labelled == nil {
			e.Taken.Add(a.original)
			e.matches = e.machine.AppendMatches(e.matches[:0], move)
			if label = out.Label(space.Label{Kind: a.kind, Patterns: e.matches}); !a.matchesByArgs {
				labelled = a
			}
		}
	}
	return e.machine.Err()
}

// addOutcomes runs the rule of a move, and reports whether it could add every outcome.
func (e *expander) addOutcomes(move Tuple, mark space.Mark, out *space.Successors) bool {
	deltas, slots := e.machine.effects(move)
	for i := range deltas {
		if !e.machine.meter.Spend(1) || out.Full() {
			return false
		}
		out.Add(e.structure.successor(&e.world, &deltas[i], slots), mark)
		mark |= space.SameMove
	}
	return len(deltas) > 0
}

// findMoves loads a world, and lists enough of its moves to reach every successor in every way.
func (e *expander) findMoves(ctx context.Context, key []byte) error {
	e.structure.Decode(key, &e.world)
	if len(e.world.Sorts) > e.MaxObjects {
		return limit.ErrObjects(e.MaxObjects)
	}
	e.machine.Load(ctx, &e.world)
	e.moves = e.moves[:0]
	for _, a := range e.actions {
		e.moves = e.machine.AppendActive(e.moves, a.Index)
	}
	e.dropSymmetricMoves() // before the idle moves: only one is listed, so its smaller image may be missing
	for _, a := range e.actions {
		if e.Program.HasIdle(a.Index) {
			e.machine.Idle(a.Index, e.takeIdle)
		}
	}
	return e.machine.Err()
}

func (e *expander) Label(ctx context.Context, key []byte, atoms []property.Truth) error {
	e.structure.Decode(key, &e.world)
	e.machine.Load(ctx, &e.world)
	for i, holds := range e.queries {
		atoms[i] = property.Definite(holds())
	}
	return e.machine.Err()
}
