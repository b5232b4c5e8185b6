package agent

import (
	"context"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// Graph counts the states and transitions of the whole theory, and describes the first few states.
func (m *Model) Graph(ctx context.Context, offline bool, drawn int, limits limit.Limits) (*result.Graph, error) {
	out := &result.Graph{Header: m.header("graph"), Offline: offline}
	if err := m.refuseOffline(m.program, offline); err != nil {
		return nil, err
	}
	whole := &view{kept: m.Theory.AllFluents(), offline: offline, program: m.program}
	var system *belief.System
	search := &verify.Search{Open: func(ctx context.Context) (_ space.System, err error) {
		if system, err = m.system(ctx, whole, limits); err == nil {
			out.Worlds = len(system.Program().Initial)
		}
		return system, err
	}}
	err := modelcheck.Count(ctx, out, search, limits)
	if err == nil && system != nil {
		err = modelcheck.Draw(ctx, out, drawable{System: system, agent: system.NewAgent(), view: whole}, drawn, limits)
	}
	var met misfires
	met.note(system)
	out.Warnings = met.warnings()
	return out, err
}

// drawable numbers the names of each state from #1.
type drawable struct {
	*belief.System
	agent *belief.Agent
	view  *view
}

func (d drawable) Position(key []byte) evidence.Position {
	return newPosition(d.agent, d.view, d.agent.Decode(key))
}
