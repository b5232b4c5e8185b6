package agent

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/result"
)

// position is the evidence.Position of a theory.
type position struct {
	agent online.Agent
	view  *view
	state online.State
	fresh int   // no name from here on has been used on the way
	guide guide // nil unless the evidence follows a witness

	key   []byte // with names, once asked for
	names []theory.Object
	// isShared is set on a start from which the evidence for many properties sets out. It remembers its moves, and
	// the outcomes of the first that were tried.
	isShared bool
	moves    []theory.Move
	tried    []evidence.Move
	worlds   big.Int // in the outcomes of all the moves that have been tried
}

// maxRememberedWorlds bounds the worlds in the outcomes that a shared position keeps.
const maxRememberedWorlds = 1 << 14

func newPosition(agent online.Agent, v *view, state online.State) *position {
	return &position{agent: agent, view: v, state: state, fresh: len(state.Names()) + 1}
}

// startPositions returns the roots of the group's graph, with real names.
func (g *group) startPositions(ctx context.Context) ([]evidence.Position, error) {
	if g.starts != nil || ctx.Err() != nil {
		return g.starts, context.Cause(ctx)
	}
	agent := g.system.NewAgent()
	states, err := agent.Starts(ctx)
	if err != nil {
		return nil, err
	}
	starts := make([]evidence.Position, len(states))
	for i, s := range states {
		start := newPosition(agent, &g.view, s)
		start.isShared = len(states) == 1 && len(g.questions) > 1
		starts[i] = start
	}
	if len(g.questions) > 1 {
		g.starts = starts
	}
	return starts, nil
}

func (p *position) Key() ([]byte, []string) {
	key, names := p.canonical()
	return key, describe.Strings(names)
}

func (p *position) canonical() ([]byte, []theory.Object) {
	if p.key == nil {
		key, names := p.agent.Key(p.state)
		p.key, p.names = slices.Clone(key), names
	}
	return p.key, p.names
}

func (p *position) Belief() result.Belief { return p.view.describe(p.agent.Belief(p.state)) }

func (p *position) Witness(ctx context.Context, atom int) ([]string, error) {
	query := p.view.queries[atom]
	listed, isListed := p.agent.(*belief.Agent)
	if !isListed {
		return p.example(ctx, query)
	} else if p.state.Worlds().Int64() == 1 {
		return nil, nil
	}
	deciding, err := listed.Where(ctx, p.state, query.Formula, query.Possible)
	if err != nil || len(deciding) == 0 || len(deciding) == int(p.state.Worlds().Int64()) { // no world is special
		return nil, err
	}
	return describe.Witness(p.view.original(p.agent.Belief(p.state)), deciding), nil
}

// example is Witness for a belief whose worlds have no order.
func (p *position) example(ctx context.Context, query theory.Query) ([]string, error) {
	decides, others := query.Formula, theory.Formula(theory.Not{Body: query.Formula})
	if !query.Possible {
		decides, others = others, decides
	}
	if isSpecial, err := p.agent.Satisfies(ctx, p.state, theory.Known{Formula: others, Possible: true}); !isSpecial || err != nil {
		return nil, err
	}
	w, found, err := p.agent.Example(ctx, p.state, decides)
	if !found {
		return nil, err
	}
	return describe.Alternative(p.view.original(p.agent.Belief(p.state)), p.view.original(theory.Belief{Worlds: []theory.World{w}}).Worlds[0]), nil
}

func (p *position) Moves(ctx context.Context, try func(evidence.Move) bool) (err error) {
	suggested := p.guide.suggest(p) // which mostly spares listing the others
	for _, move := range suggested {
		if found, err := p.do(ctx, move); err != nil || try(found) {
			return err
		}
	}
	moves := p.moves
	if moves == nil {
		if moves, err = p.agent.Moves(ctx, p.state, p.fresh, false); err != nil {
			return err
		}
		moves = slices.DeleteFunc(moves, func(m theory.Move) bool { return hasMove(suggested, m) })
	}
	if p.isShared {
		p.moves = moves
	}
	if slices.ContainsFunc(p.tried, try) {
		return nil
	}
	for i := len(p.tried); i < len(moves); i++ {
		found, err := p.do(ctx, moves[i])
		if err != nil {
			return err
		}
		if p.isShared && p.worlds.Cmp(big.NewInt(maxRememberedWorlds)) <= 0 {
			p.tried = append(p.tried, found)
		}
		if try(found) {
			break
		}
	}
	return nil
}

func (p *position) do(ctx context.Context, move theory.Move) (found evidence.Move, err error) {
	found = p.view.spell(move)
	if found.Label, err = p.agent.Label(ctx, p.state, move); err != nil {
		return found, err
	}
	fresh := freshAfter(p.fresh, move.Args)
	outcomes, err := p.agent.Do(ctx, p.state, move, fresh)
	for _, o := range outcomes {
		if p.isShared {
			p.worlds.Add(&p.worlds, o.State.Worlds())
		}
		to := &position{agent: p.agent, view: p.view, state: o.State, guide: p.guide, fresh: freshAfter(fresh, o.Sensed, o.State.Names())}
		found.Outcomes = append(found.Outcomes, evidence.Outcome{Sensed: describe.Observation(o.Sensed), Trail: o.Trail, To: to})
	}
	return found, cmp.Or(err, context.Cause(ctx))
}

// freshAfter returns the first number above every name used so far, given what that was before some more objects.
func freshAfter(fresh int, used ...[]theory.Object) int {
	for _, o := range slices.Concat(used...) {
		if o.Kind == theory.Named {
			fresh = max(fresh, o.Index+1)
		}
	}
	return fresh
}
