package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/symbolic"
)

// guide has hints about some states, by key.
type guide map[string]*hint

// hint is what a guide knows of one state.
type hint struct {
	// moves number the names of the state from 0 in the order of its key, and new names after those.
	moves  []theory.Move
	whole  bool             // all its steps count, and not just those
	atoms  []property.Truth // nil until it has been in a graph
	claims []property.Truth // nil unless the witness has been here
}

// at returns the entry for the state of a position, which it adds if there is none.
func (g guide) at(p *position) *hint {
	key, _ := p.canonical()
	if g[string(key)] == nil {
		g[string(key)] = new(hint)
	}
	return g[string(key)]
}

// suggest returns the moves of a state that is not whole, with the names of a position.
func (g guide) suggest(p *position) []theory.Move {
	if g == nil || g.at(p).whole {
		return nil
	}
	_, names := p.canonical()
	return seq.Map(g.at(p).moves, func(m theory.Move) theory.Move {
		return theory.Move{Action: m.Action, Args: renumber(m.Args, func(o theory.Object) int {
			if o.Index < len(names) {
				return names[o.Index].Index
			}
			return p.fresh + o.Index - len(names)
		})}
	})
}

// renumber gives each object that is no constant a name.
func renumber(objects []theory.Object, number func(theory.Object) int) []theory.Object {
	if !slices.ContainsFunc(objects, func(o theory.Object) bool { return o.Kind != theory.Declared }) {
		return objects
	}
	return seq.Map(objects, func(o theory.Object) theory.Object {
		if o.Kind == theory.Declared {
			return o
		}
		return theory.Object{Sort: o.Sort, Kind: theory.Named, Index: number(o)}
	})
}

// inOrder numbers objects from 0: some given ones, and then others as they come.
func inOrder(objects []theory.Object) func(theory.Object) int {
	objects = slices.Clone(objects)
	return func(o theory.Object) int {
		if !slices.Contains(objects, o) {
			objects = append(objects, o)
		}
		return slices.Index(objects, o)
	}
}

func hasMove(moves []theory.Move, move theory.Move) bool {
	return slices.ContainsFunc(moves, func(m theory.Move) bool { return m.Compare(move) == 0 })
}

// excerpt is the part of a system's graph that a guide knows. Any other steps of a state are one edge to Chaos.
type excerpt struct {
	system   *belief.System
	agent    *belief.Agent
	labeller space.Expander
	guide    guide
	starts   []*position
	claimed  int // how many atoms follow those of the system

	// As last built:
	store     *space.Store
	graph     *space.Graph
	positions []*position // by state
}

func (x *excerpt) open(ctx context.Context, system *belief.System, v *view) error {
	x.system, x.labeller, x.guide = system, system.NewExpander(), guide{}
	x.agent = system.Agent()
	states, err := x.agent.Starts(ctx)
	x.starts = seq.Map(states, func(s online.State) *position {
		start := newPosition(x.agent, v, s)
		start.guide = x.guide
		return start
	})
	return err
}

// learn adds a witness to the guide, and gives each of its claims an atom.
func (x *excerpt) learn(ctx context.Context, w *symbolic.Witness) (temporal.Given, error) {
	given, isNegated := temporal.Given{}, make([]bool, len(w.Claimed))
	for i, f := range w.Claimed {
		for ; f.Op == property.Not; f = f.Left {
			isNegated[i] = !isNegated[i]
		}
		given[f] = x.system.Atoms() + i
	}
	x.claimed = len(w.Claimed)
	for _, v := range w.Visits {
		name := inOrder(nil)
		named := theory.World(seq.Map(v.World, func(f theory.Fact) theory.Fact {
			return theory.Fact{Fluent: f.Fluent, Args: renumber(f.Args, name)}
		}))
		state, err := x.agent.State(ctx, theory.Belief{Worlds: []theory.World{named}})
		if err != nil {
			return nil, err
		}
		at := &position{agent: x.agent, state: state}
		known := x.guide.at(at)
		for _, move := range v.Moves {
			if move.Args = renumber(renumber(move.Args, name), inOrder(at.names)); !hasMove(known.moves, move) {
				known.moves = append(known.moves, move)
			}
		}
		known.whole, known.claims = known.whole || v.Whole, nil
		for i, holds := range v.Claims {
			known.claims = append(known.claims, property.Definite(holds != isNegated[i]))
		}
	}
	return given, nil
}

// reveal makes the states nearest some seeds whole, about as many as evidence could show, and builds the graph.
func (x *excerpt) reveal(ctx context.Context, seeds []*position) error {
	most := 2 * evidence.Readable.Branching
	var queue []*position
	found := map[*hint]bool{}
	add := func(p *position) {
		if v := x.guide.at(p); !found[v] {
			found[v], queue = true, append(queue, p)
		}
	}
	for _, p := range seeds {
		add(p)
	}
	for i := 0; i < len(queue) && len(queue) <= most; i++ {
		p := queue[i]
		moves, err := x.agent.FewMoves(ctx, p.state, p.fresh, most)
		if errors.Is(err, limit.ErrTooLarge) {
			break
		} else if err != nil {
			return err
		}
		p.moves, x.guide.at(p).whole = moves, true
		if err := p.Moves(ctx, func(m evidence.Move) bool {
			for _, o := range m.Outcomes {
				add(o.To.(*position))
			}
			return false
		}); err != nil {
			return err
		}
	}
	return x.build(ctx)
}

func (x *excerpt) number(p *position) space.State {
	key, _ := p.canonical()
	return x.store.Find(key)
}

// build makes the graph, breadth first from the starts.
func (x *excerpt) build(ctx context.Context) error {
	x.store, x.graph, x.positions = space.NewStore(), new(space.Graph), []*position{space.Chaos: nil}
	writer := x.store.NewWriter()
	intern := func(p *position) space.State {
		key, _ := p.canonical()
		s := writer.Intern(key)
		if int(s) == len(x.positions) {
			x.positions = append(x.positions, p)
		}
		return s
	}
	x.graph.Roots = seq.Map(x.starts, intern)
	for s := 1; s < len(x.positions); s++ {
		if err := x.expand(ctx, x.positions[s], intern); err != nil {
			return err
		}
	}
	x.graph.States = len(x.positions)
	return x.label(ctx)
}

// expand appends the edges of the next state.
func (x *excerpt) expand(ctx context.Context, p *position, intern func(*position) space.State) error {
	var targets []space.State
	var marks []space.Mark
	var trails []space.Trail
	add := func(m evidence.Move) bool {
		mark := x.graph.Mark(m.Label)
		for _, o := range m.Outcomes {
			targets, marks, trails = append(targets, intern(o.To.(*position))), append(marks, mark), append(trails, o.Trail)
			mark |= space.SameMove
		}
		return false
	}
	for _, move := range x.guide.suggest(p) {
		step, err := p.do(ctx, move)
		if refusal, ok := errors.AsType[*online.Refusal](err); ok {
			return fmt.Errorf("%w: %w", errWeakWitness, refusal)
		} else if err != nil {
			return err
		}
		add(step)
	}
	if !x.guide.at(p).whole {
		targets, marks, trails = append(targets, space.Chaos), append(marks, space.Unexplored), append(trails, space.Trail{})
	} else if err := p.Moves(ctx, add); err != nil {
		return err
	}
	if x.graph.Append(targets, marks); x.system.Program().Follows() {
		x.graph.Follow(trails)
	}
	return nil
}

// label gives the graph its atoms.
func (x *excerpt) label(ctx context.Context) error {
	g := x.graph
	for range x.system.Atoms() + x.claimed {
		g.Holds, g.Fails = append(g.Holds, bitset.New(g.States)), append(g.Fails, bitset.New(g.States))
	}
	for s := 1; s < g.States; s++ {
		v := x.guide.at(x.positions[s])
		if v.atoms == nil {
			v.atoms = make([]property.Truth, x.system.Atoms())
			if err := x.labeller.Label(ctx, x.store.Key(space.State(s)), v.atoms); err != nil {
				return err
			}
		}
		for atom, truth := range slices.Concat(v.atoms, v.claims) {
			switch truth {
			case property.Yes:
				g.Holds[atom].Add(s)
			case property.No:
				g.Fails[atom].Add(s)
			case property.Unknown:
			}
		}
	}
	return nil
}
