package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// surplusNames is how many more names than any one of its worlds a belief must hold, to count as gathering them.
const surplusNames = 3

// explainGrowth looks, in a graph that was given up on, for why it may have no end.
func (g *group) explainGrowth(ctx context.Context, explorer *space.Explorer, graph *space.Graph) error {
	if !g.system.MayGrow() {
		if _, crowded := errors.AsType[limit.Crowded](explorer.Stats().SkipReason); crowded {
			g.growth = &result.Growth{
				Why:    "single worlds keep gaining objects, so the theory may not be bounded",
				Advice: "see which fluent grows with `ken bounds`, and limit it, as in `pre count(P) < 3`; or raise the limit on objects",
			}
		}
		return nil
	}
	if g.pinned != nil || g.view.program != nil { // a saved trace is replayed with no property, so with no pin or program
		return nil
	}
	agent, store := g.system.NewAgent(), explorer.Store()
	for s := space.State(1); int(s) < graph.States && ctx.Err() == nil; s++ {
		if agent.Surplus(store.Key(s)) < surplusNames {
			continue
		}
		var keys [][]byte
		for _, state := range graph.PathTo(s)[1:] {
			keys = append(keys, store.Key(state))
		}
		trace, err := g.follow(ctx, keys)
		if err == nil {
			g.growth = g.diagnose(trace)
		}
		return err
	}
	return nil
}

func (g *group) follow(ctx context.Context, keys [][]byte) (*result.Evidence, error) {
	starts, err := g.startPositions(ctx)
	if err != nil {
		return nil, err
	}
	trace, err := evidence.Follow(ctx, starts[0], keys)
	if err != nil {
		return nil, err
	}
	trace.Fluents = g.fluentNames(g.kept)
	g.noteUnlisted(trace)
	return trace, replay.OwnFault("the trace along which beliefs grow", g.replaySteps(ctx, trace, false))
}

func (g *group) diagnose(trace *result.Evidence) *result.Growth {
	var sorts []string
	for _, node := range trace.Nodes {
		for _, step := range node.Moves {
			move, _, _ := g.Step(step.Action) // it has been replayed
			for _, arg := range move.Args {
				if arg.Kind == theory.Named && !slices.Contains(sorts, arg.Sort.Name) {
					sorts = append(sorts, arg.Sort.Name)
				}
			}
		}
	}
	finite := "list the members of " + cmp.Or(strings.Join(sorts, " and "), "each infinite sort") + " in a finite sort"
	last := trace.Nodes[len(trace.Nodes)-1].Belief
	if facts := slices.Concat(last.Known, last.Unsure, slices.Concat(last.Alternatives...)); strings.Contains(strings.Join(facts, ""), "?") {
		return &result.Growth{
			Why:    "the agent can try one name after another on an unknown individual, and must remember each",
			Advice: finite + ", make the unknown individual a constant, or give the action a `pre` that needs a known object",
			Trace:  trace,
		}
	}
	return &result.Growth{
		Why:    "unseen choices scatter the names that the agent uses over ever more worlds",
		Advice: finite + ", or have the action sense which branch of its `either` was taken",
		Trace:  trace,
	}
}
