package agent

import (
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// Under returns the model in which the agent follows the program with a name.
func (m *Model) Under(name string) (*Model, error) {
	under := *m
	var err error
	under.program, err = m.Program(name)
	return &under, err
}

// underProgram gives a property the model's program, unless it has its own or is well_defined, which is about every run.
func (m *Model) underProgram(p *theory.Property) (*theory.Property, error) {
	if p.Program == nil && m.program != nil && p != m.wellDefined() {
		p = new(*p)
		p.Program = m.program
	}
	if p.Program == nil && slices.ContainsFunc(p.Atoms, func(q theory.Query) bool { return q.Done }) {
		return nil, m.usage("`done` is about a program, and `%s` is of none", p.Name).WithHint("start it with `of main:`, or give a program with the question").Alone()
	}
	return p, m.refuseOffline(p.Program, p.Offline)
}

// refuseOffline returns an error if a program, which may be nil, is to run offline and cannot.
func (m *Model) refuseOffline(p *theory.Program, offline bool) error {
	if p == nil || !offline || !p.IsEpistemic {
		return nil
	}
	return m.usage("program %s uses `holds` or `possible`, so it has no meaning offline", p.Name).WithHint("ask about it online").Alone()
}

// sliceUnder returns the fluents that some formulas need, if the agent follows a program, which may be nil.
func (m *Model) sliceUnder(p *theory.Program, formulas ...theory.Formula) theory.FluentSet {
	if p != nil {
		formulas = append(formulas, p.Reads())
	}
	return m.Theory.Slice(formulas...)
}

func nameOf(p *theory.Program) string {
	if p == nil {
		return ""
	}
	return p.Name
}

// done is the atom that says that the program has ended.
var done = theory.Query{Formula: theory.Bool(true), Done: true}

// stuckCheck looks for a state from which a program that has not ended can never take a step, whatever events follow.
type stuckCheck struct{ live *property.Formula }

// newStuckCheck adds its atom to a group whose search has not begun.
func newStuckCheck(g *group) *stuckCheck {
	canMove := property.Apply(&property.Formula{Op: property.True}, property.SomePath, property.Finally, property.Force)
	live := property.Apply(&property.Formula{Op: property.Or, Left: g.atom("done", done), Right: canMove}, property.AllPaths, property.Globally)
	return &stuckCheck{live: live}
}

// warnings says where the program gets stuck, if the graph leaves no doubt that it does. There may be one despite a limit.
func (c *stuckCheck) warnings(ctx context.Context, r *review) ([]result.Warning, error) {
	const formula = "AG (done | EF <<->> true)"
	warn := func(where string) []result.Warning {
		message := fmt.Sprintf("program %s is stuck for good %s", r.view.program.Name, where)
		if r.offline {
			message = "offline, " + message
		}
		return asWarnings([]string{message})
	}
	isFalse, trace, err := r.graph.refute(ctx, c.live)
	if !isFalse {
		return nil, err
	} else if err != nil {
		return warn(somewhere(formula)), err
	}
	end := slices.IndexFunc(trace.Nodes, func(n result.Node) bool { return len(n.Stuck) > 0 })
	if end < 0 {
		return nil, nil
	}
	trace.Nodes = trace.Nodes[:end+1] // what follows shows only that no event helps
	trace.Nodes[end].Moves, trace.Nodes[end].Stays = nil, nil
	if err := r.recheckWarning(ctx, "the trace to where a program is stuck", func(ctx context.Context, plain *replay.Theory) error {
		return plain.RunUntilCancelled(ctx, func(plain *replay.Theory) error {
			_, err := plain.Steps(ctx, trace, r.offline)
			return err
		})
	}); err != nil {
		return warn(somewhere(formula)), err
	}
	obstacle := trace.Nodes[end].Stuck[0]
	return warn(fmt.Sprintf("at line %d, %s: %s", obstacle.Line, r.whereItLeads(trace, formula), obstacle.Reason)), nil
}

// Obstacles implements evidence.Obstructed.
func (p *position) Obstacles(ctx context.Context) ([]result.Obstacle, error) {
	if p.view.control == nil || p.Belief().Done {
		return nil, nil
	}
	steps, err := p.agent.Moves(ctx, p.state, p.fresh, false)
	if err != nil || slices.ContainsFunc(steps, func(step theory.Move) bool { return step.Action.Kind == theory.Plain }) {
		return nil, limit.Cause(ctx, err)
	}
	return obstacles(ctx, p.view.control, p.agent, p.state)
}
