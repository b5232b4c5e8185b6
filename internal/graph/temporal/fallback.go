package temporal

import (
	"context"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/ltl"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/limit"
)

// A search falls short of the game in two ways. It stores the product of graph and tableau, where the game
// needs only bit sets, so it meets a limit sooner. And it looks for a single path, where on an abstraction the
// prover may need a strategy, with an answer to each outcome that a move might have. The fallback plays
// every path formula in the game. Its automata may be exponential, so it is compiled only once it is needed.

// compileToAutomata returns a checker with one automaton for each path formula, or nil if any is too large.
func compileToAutomata(f *property.Formula, env Environment, given Given) *Checker {
	fits := true
	c := compile(f, env, given, func(paths ltl.Paths) []ltl.Case {
		if fits {
			if automaton := ltl.Translate(paths); automaton != nil {
				return []ltl.Case{{Automaton: automaton}}
			}
		}
		fits = false
		return nil
	})
	if !fits {
		return nil
	}
	return c
}

// checkByAutomata returns the result of the fallback. That is nil, and no error, if the fallback is past a limit.
func (c *Checker) checkByAutomata(ctx context.Context, m *Model) (r *Result, err error) {
	fallback := c.fallback()
	if fallback == nil {
		return nil, nil
	}
	if err = limit.Afford(ctx, fallback.Bytes(m.graph.States, 0)); err == nil {
		r, err = fallback.check(ctx, m)
	}
	if isOwnLimit(ctx, err) {
		return nil, nil
	}
	return r, err
}

// retry returns the result of the fallback in place of a check that has met a limit, or else the failure.
func (c *Checker) retry(ctx context.Context, m *Model, failure error) (*Result, error) {
	if c.fallback != nil && isOwnLimit(ctx, failure) {
		if r, err := c.checkByAutomata(ctx, m); r != nil || err != nil {
			return r, err
		}
	}
	return nil, failure
}

// isOwnLimit reports whether an error is a limit that has stopped one check, and not its caller too.
func isOwnLimit(ctx context.Context, err error) bool {
	_, isLimit := limit.Reason(err)
	return isLimit && ctx.Err() == nil
}

// isAbstract reports whether the graph has some doubt besides what lies beyond its explored part. A graph
// that is merely unfinished is checked again and again as it grows, and is not worth the fallback.
func (m *Model) isAbstract() bool {
	for s := range m.irregular.All() {
		targets, marks := m.graph.Edges(space.State(s))
		for edge, mark := range marks {
			if mark&(space.MayMove|space.MayOutcome) != 0 && targets[edge] != space.Chaos {
				return true
			}
		}
	}
	for atom, holds := range m.graph.Holds {
		if holds.Count()+m.graph.Fails[atom].Count() < m.graph.States-1 { // nothing is known of Chaos
			return true
		}
	}
	return false
}
