package agent

import (
	"bytes"
	"context"
	"fmt"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// Bounds finds the most tuples that each fluent has in a world that is reachable offline.
func (m *Model) Bounds(ctx context.Context, limits limit.Limits) (*result.Bounds, error) {
	if err := m.refuseOffline(m.program, true); err != nil {
		return nil, err
	}
	out := &result.Bounds{Header: m.header("bounds"), Complete: true, Bounds: map[string]int{}}
	for _, f := range m.Theory.Fluents {
		out.Fluents = append(out.Fluents, result.Bound{Fluent: f.Name})
	}
	var met misfires
	defer limit.SuspendWatch(ctx)()
	for _, f := range m.Theory.Fluents {
		bound := &out.Fluents[f.Index]
		if !bound.Tight {
			var err error
			if bound.Reason, err = limit.Stop(ctx, m.bound(ctx, f, out.Fluents, &met, limits)); err != nil {
				return nil, err
			}
		}
	}
	for i, bound := range out.Fluents {
		out.Complete = out.Complete && bound.Tight
		if bound.Tight {
			out.Bounds[bound.Fluent], out.Fluents[i].Reason = bound.Most, ""
		}
	}
	out.Warnings = met.warnings()
	return inNotation(m, out), nil
}

// bound searches the slice of one fluent. That may also settle the bounds of other fluents in the slice.
func (m *Model) bound(ctx context.Context, f *theory.Fluent, bounds []result.Bound, met *misfires, limits limit.Limits) error {
	ctx, stop := limits.Watch(ctx) // the next fluent may need less memory
	defer stop()
	v := &view{kept: m.sliceUnder(m.program, theory.Extension{Fluent: f}), offline: true, program: m.program}
	v.actions = m.neededActions(v.kept, nil)
	system, err := m.listedSystem(ctx, v, limits)
	if err != nil {
		return limit.Cause(ctx, err)
	}
	climb, err := world.Climb(ctx, system.Program(), f, limits.MaxObjects, func(states, queue int) error {
		return limits.Report(states, queue, 0)
	})
	met.note(system)
	for i, g := range m.Theory.Fluents {
		bounds[i].Most = max(bounds[i].Most, climb.Most[i])
		bounds[i].Tight = bounds[i].Tight || v.kept.Has(g) && climb.Tight[i]
	}
	if !climb.Grows {
		return limit.Cause(ctx, err)
	}
	growth, fault := m.growth(ctx, v, system, climb.Path)
	if fault != nil {
		return limit.Cause(ctx, replay.OwnFault(fmt.Sprintf("the trace along which %s grows", f.Name), fault))
	}
	bounds[f.Index].Growth = growth
	return err
}

// growth retraces a path with real names.
func (m *Model) growth(ctx context.Context, v *view, system *belief.System, path []world.Arrival) (*result.Evidence, error) {
	program, agent := system.Program(), system.NewAgent()
	trace := &result.Evidence{Kind: result.Trace, Fluents: m.fluentNames(v.kept), Starts: []int{0}}
	state := agent.Decode(path[0].Key)
	fresh := len(state.Names()) + 1
	for _, next := range path[1:] {
		_, objects := agent.Key(state)
		args := program.Moves.Args(next.Move, func(sort *theory.Sort, slot world.Slot) theory.Object {
			if int(slot) == len(objects) {
				objects, fresh = append(objects, theory.Object{Sort: sort, Kind: theory.Named, Index: fresh}), fresh+1
			}
			return objects[slot]
		})
		move := theory.Move{Action: program.Theory.Actions[program.Moves.Index(next.Move)], Args: args}
		outcomes, err := agent.Do(ctx, state, move, fresh)
		if err != nil {
			return nil, err
		}
		step := result.Move{Action: spell(move), Line: move.Action.Line, Event: move.Action.Kind != theory.Plain, Outcomes: []result.Outcome{{To: len(trace.Nodes) + 1}}}
		trace.Nodes = append(trace.Nodes, result.Node{Belief: v.describe(agent.Belief(state)), Moves: []result.Move{step}})
		for _, o := range outcomes {
			if key, _ := agent.Key(o.State); bytes.Equal(key, next.Key) {
				state, fresh = o.State, freshAfter(fresh, o.State.Names())
			}
		}
	}
	trace.Nodes = append(trace.Nodes, result.Node{Belief: v.describe(agent.Belief(state))})
	return trace, m.replaySteps(ctx, trace, true)
}
