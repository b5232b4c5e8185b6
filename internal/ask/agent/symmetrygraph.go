package agent

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/symbolic/factored"
)

// opening is the roots of a graph in which all constants are told apart.
type opening struct {
	agent   online.Agent
	beliefs []theory.Belief
	keys    map[string]bool
}

// findStart returns the roots of the whole group's system, which it opens if that is nil.
func (r *reduction) findStart(ctx context.Context, system online.System) (_ *opening, err error) {
	if r.real.offline {
		if worlds, _, err := r.packing.List(ctx, r.real.kept, manyWorlds+1); err != nil || len(worlds) > manyWorlds {
			return nil, cmp.Or(err, error(errNoSymmetry)) // to list them would take as long as any search
		}
	}
	if system == nil {
		if system, err = r.Model.system(ctx, &r.real, r.limits); err != nil {
			return nil, err
		}
	}
	o := &opening{agent: system.NewAgent(), keys: map[string]bool{}}
	states, err := o.agent.Starts(ctx)
	for _, s := range states {
		key, _ := o.agent.Key(s)
		o.beliefs, o.keys[string(key)] = append(o.beliefs, o.agent.Belief(s)), true
	}
	return o, err
}

// known returns the facts about constants that are in all the worlds.
func (o *opening) known() []theory.Fact {
	known := slices.DeleteFunc(slices.Clone(o.beliefs[0].Worlds[0]), func(f theory.Fact) bool {
		return slices.ContainsFunc(f.Args, func(o theory.Object) bool { return o.Kind != theory.Declared })
	})
	for _, b := range o.beliefs {
		for _, w := range b.Worlds {
			known = slices.DeleteFunc(known, func(f theory.Fact) bool { return !w.Has(f) })
		}
	}
	return known
}

// isKeptBy reports whether a swap is known to map roots to roots.
func (o *opening) isKeptBy(ctx context.Context, swap theory.Swap) bool {
	return !slices.ContainsFunc(o.beliefs, func(b theory.Belief) bool {
		image, err := o.agent.State(ctx, swap.Belief(b))
		if err != nil {
			return true
		}
		key, _ := o.agent.Key(image)
		return !o.keys[string(key)]
	})
}

// mayBeSymmetric guesses whether what is not known tells apart the members of a class that the known facts do not.
func (o *opening) mayBeSymmetric(ctx context.Context, c theory.Class) bool {
	isOneWorld := len(o.beliefs) == 1 && o.beliefs[0].Count().BitLen() == 1
	return isOneWorld || o.isKeptBy(ctx, theory.Swap{Sort: c.Sort, A: c.Members[0], B: c.Members[1]})
}

// openDemoted returns the graph of the demoted theory. It has a root for each real one, so some may repeat.
func (r *reduction) openDemoted(ctx context.Context, start *opening) (space.System, error) {
	beliefs := seq.Map(start.beliefs, r.demoted.Lower)
	system, err := r.demotedSystem(ctx, beliefs)
	if err != nil {
		return nil, err
	}
	graph := &demotedGraph{System: system, real: r.Theory}
	walk := &foldedWalk{demoted: r.demoted, agent: system.NewAgent(), realAgent: start.agent, view: &r.real}
	r.system, r.starts = graph, nil
	for _, b := range beliefs {
		state, err := walk.agent.State(ctx, b)
		if err != nil {
			return nil, err
		}
		at, err := walk.arrive(ctx, state, freshAfter(1, b.Names))
		if err != nil {
			return nil, err
		}
		r.starts, graph.roots = append(r.starts, at), append(graph.roots, at.key)
	}
	return graph, nil
}

// demotedSystem holds beliefs as the real one does.
func (r *reduction) demotedSystem(ctx context.Context, starts []theory.Belief) (online.System, error) {
	p, err := r.lower(ctx, &r.view)
	if err != nil {
		return nil, err
	}
	t, limits := r.demoted.Theory, r.limits
	limits.MaxObjects += len(r.demoted.Names) // the limit is on the objects that are no constants
	kept := slices.Concat(p.Kept, slices.Repeat(theory.FluentSet{true}, len(t.Fluents)-len(p.Kept)))
	actions := seq.Map(p.Actions, func(a *theory.Action) *theory.Action { return t.Actions[a.Index] })
	patterns := seq.Map(p.Patterns, r.demoted.Pattern)
	queries := seq.Map(r.queries, func(q theory.Query) theory.Query {
		var ok bool
		if q.Formula, ok = r.demoted.Sentence(q.Formula); !ok { // none of the reduction's formulas has it
			q.Formula = theory.Bool(true)
		}
		return q
	})
	if r.real.isFactored {
		return factored.NewSystem(factored.Problem{
			Theory: t, Kept: kept, Actions: actions, Queries: queries, Patterns: patterns, Start: starts[0], MaxObjects: limits.MaxObjects,
		}), nil
	}
	packing := packingOf(t, func(_ context.Context, yield func(theory.World) bool) error {
		slices.Values(slices.Concat(seq.Map(starts, func(b theory.Belief) []theory.World { return b.Worlds })...))(yield)
		return nil
	})
	if packing.Fits() != nil {
		return nil, errNoSymmetry // names take more bits than constants
	}
	program, err := packing.AtMost(cmp.Or(r.real.maxListed, world.MaxWorlds)).NewProgram(ctx, kept, actions, patterns)
	if err != nil {
		return nil, err
	}
	program.SetNamed(starts[0])
	return belief.NewSystem(program, queries, r.offline, limits), nil
}

// demotedGraph is the system of a demoted theory, as its group reads it.
type demotedGraph struct {
	online.System
	real  *theory.Theory
	roots [][]byte
}

func (g *demotedGraph) Roots(context.Context) ([][]byte, error) { return g.roots, nil }

func (g *demotedGraph) Misfired() []*theory.Action {
	return seq.Map(g.System.Misfired(), func(a *theory.Action) *theory.Action { return g.real.Actions[a.Index] })
}

// foldedWalk steps through a demoted theory, and says in the real one where it is.
type foldedWalk struct {
	demoted          *theory.Demoted
	agent, realAgent online.Agent
	view             *view
}

// folded is the evidence.Folded of a theory. The real position describes it.
type folded struct {
	*position
	walk  *foldedWalk
	state online.State
	key   []byte
	names []string
}

func (w *foldedWalk) arrive(ctx context.Context, state online.State, fresh int) (*folded, error) {
	raised, err := w.realAgent.State(ctx, w.demoted.Raise(w.agent.Belief(state)))
	if err != nil {
		return nil, err
	}
	key, names := w.agent.Key(state)
	return &folded{
		position: &position{agent: w.realAgent, view: w.view, state: raised, fresh: fresh},
		walk:     w, state: state, key: slices.Clone(key), names: describe.Strings(seq.Map(names, w.demoted.RaiseObject)),
	}, nil
}

func (f *folded) Real() evidence.Position { return f.position }
func (f *folded) Key() ([]byte, []string) { return f.key, f.names }

func (f *folded) Moves(ctx context.Context, try func(evidence.Move) bool) error {
	return f.each(ctx, false, try)
}

func (f *folded) AllMoves(ctx context.Context, try func(evidence.Move) bool) error {
	return f.each(ctx, true, try)
}

func (f *folded) each(ctx context.Context, all bool, try func(evidence.Move) bool) error {
	moves, err := f.walk.agent.Moves(ctx, f.state, f.fresh, all)
	if err != nil {
		return err
	}
	for _, move := range moves {
		if found, err := f.do(ctx, move); err != nil || try(found) {
			return err
		}
	}
	return nil
}

func (f *folded) do(ctx context.Context, move theory.Move) (found evidence.Move, err error) {
	w, fresh := f.walk, freshAfter(f.fresh, move.Args)
	found = w.view.spell(w.demoted.RaiseMove(move))
	if found.Label, err = w.agent.Label(ctx, f.state, move); err != nil {
		return found, err
	}
	outcomes, err := w.agent.Do(ctx, f.state, move, fresh)
	for _, o := range outcomes {
		to, err := w.arrive(ctx, o.State, freshAfter(fresh, o.Sensed, o.State.Names()))
		if err != nil {
			return found, err
		}
		sensed := describe.Observation(seq.Map(o.Sensed, w.demoted.RaiseObject))
		found.Outcomes = append(found.Outcomes, evidence.Outcome{Sensed: sensed, Trail: o.Trail, To: to})
	}
	return found, cmp.Or(err, context.Cause(ctx))
}
