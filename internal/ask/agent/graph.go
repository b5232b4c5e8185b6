package agent

import (
	"context"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// Graph counts the states and transitions of the whole theory, and describes the first few states.
func (m *Model) Graph(ctx context.Context, offline bool, drawn int, limits limit.Limits) (*result.Graph, error) {
	out := &result.Graph{Header: m.header("graph"), Offline: offline}
	if err := m.refuseOffline(m.program, offline); err != nil {
		return nil, err
	}
	whole := &view{representation: forSearch(offline, limits), kept: m.Theory.AllFluents(), offline: offline, program: m.program, isDrawn: drawn > 0}
	var system online.System
	open := func(ctx context.Context) (_ space.System, err error) {
		system, err = m.system(ctx, whole, limits)
		return system, err
	}
	var met misfires
	search := &verify.Search{Open: open, Again: func(ctx context.Context, stop error) bool {
		return m.changeRepresentation(ctx, whole, stop)
	}}
	r := &rival{model: m, view: whole, search: search}
	if limits.Engine.AllowsSymbolic() {
		r.join(limits, func(turns *verify.Turns) error { return r.count(turns, out, &met) }, func() bool { return search.Ended() && search.Limit() == nil })
	}
	if err := modelcheck.Count(ctx, out, search, limits); err != nil {
		return nil, err
	}
	if out.Engine != result.Symbolic && system != nil {
		out.SetCounts(system.Worlds(), out.ExactStates(), out.ExactTransitions())
	}
	if !out.Complete {
		out.Reason = r.failure(out.Reason, r.Limit)
	} else if system == nil && drawn > 0 {
		_, err := open(ctx)
		if _, fault := limit.Stop(ctx, err); fault != nil { // at a limit, the counts stand without a drawing
			return nil, fault
		}
	}
	if system != nil {
		if err := modelcheck.Draw(ctx, out, drawable{System: system, agent: system.NewAgent(), view: whole}, drawn, limits); err != nil {
			return nil, err
		}
	}
	met.note(system)
	out.Warnings = met.warnings()
	out.Unlisted = m.unlisted(whole.kept)
	return inNotation(m, out), nil
}

// count is the Run of a rival that counts the graph.
func (r *rival) count(turns *verify.Turns, out *result.Graph, met *misfires) error {
	if err := turns.Hand(r.prepare); err != nil {
		return err
	} else if r.naming == task.ByPool {
		return errByPool
	}
	reachable, starts, err := r.explore(turns)
	if err != nil {
		return err
	}
	transitions, err := reachable.Transitions()
	if err != nil {
		return err
	}
	misfired, err := reachable.Misfired()
	if err != nil {
		return err
	}
	return turns.Hand(func(context.Context) error {
		out.Complete, out.Engine = true, result.Symbolic
		out.SetCounts(starts, r.states, transitions)
		met.add(misfired)
		return nil
	})
}

// drawable numbers the names of each state from #1.
type drawable struct {
	online.System
	agent online.Agent
	view  *view
}

func (d drawable) Position(key []byte) evidence.Position {
	return newPosition(d.agent, d.view, d.agent.Decode(key))
}
