package reference

import (
	"slices"

	"ken.example/ken/internal/lang/property"
)

// game is that of `ensure` in a graph with events. The agent picks an option, and the environment one of its steps.
// The agent wins a play that reaches the goal or is unfair: one that has only events from some point on, or neglects
// the duty of an event. That is a Rabin condition, and the solution is the fixpoint of Piterman and Pnueli ("Faster
// Solutions of Rabin and Streett Games", LICS 2006).
type game struct {
	*checker
	options [][][]step // by state; with none, the agent has lost
	duties  [][]Duty   // those of events that are due, by state
}

// stepTest picks out some steps.
type stepTest func(step) bool

// ensure is derive for f, an Ensure. The agent surely wins if it does so however bad the unknown part of the graph
// is, and surely loses if it does so however good.
func (c *checker) ensure(f *property.Formula, value bool) stateSet {
	g := &game{checker: c, options: make([][][]step, len(c.states)), duties: make([][]Duty, len(c.states))}
	settled := c.withAssumed(f, value, c.where(func(int) bool { return false }))
	for s := range c.states {
		if !settled[s] {
			g.options[s] = c.options(s, value)
		}
	}
	if value {
		return g.solve(c.join(false, c.sure(f.Left, true), settled))
	}
	return c.complement(g.solve(c.complement(c.sure(f.Left, false))))
}

// options lists, for each move of a state or else its stay, the steps that the environment can answer with. What is
// unknown is left to the environment if atWorst, and otherwise to the agent.
func (c *checker) options(s int, atWorst bool) (options [][]step) {
	state, unknown := c.states[s], step{from: s, to: c.beyond, move: unlisted}
	var events []step
	for i, m := range state.Moves {
		steps := c.outcomes(s, i)
		if !m.AllOutcomes && (atWorst || len(steps) == 0) {
			steps = append(steps, unknown)
		}
		if m.Event {
			events = append(events, steps...)
		} else {
			options = append(options, steps)
		}
	}
	if atWorst && !state.AllEvents {
		events = append(events, unknown)
	}
	if state.Stuck {
		options = append(options, []step{{from: s, to: s, move: stay}})
	} else if !state.AllMoves {
		options = append(options, []step{unknown})
	}
	for i, own := range options {
		options[i] = slices.Concat(own, events)
	}
	return options
}

// solve returns the states from which the agent wins.
func (g *game) solve(goal stateSet) stateSet {
	var strong []Duty // none has a name among its values, so each is the same in every state
	for s := range g.states {
		if goal[s] {
			g.options[s] = nil
			continue
		}
		for _, d := range g.due(s) {
			if d.OfEvent {
				g.duties[s] = append(g.duties[s], d)
			}
			if d.OfEvent && d.Strong && !d.In(strong) {
				strong = append(strong, d)
			}
		}
	}
	return g.win(g.wonByFirstOptions(goal), func(step) bool { return false }, func(step) bool { return true }, strong)
}

// wonByFirstOptions is the set of states from which no fair path avoids the goal if the agent always picks its first
// option. Evidence mostly gives it just one, and then this spares the nested fixpoints all their work.
func (g *game) wonByFirstOptions(goal stateSet) stateSet {
	nodes := make([]*node, len(g.states))
	for s := range nodes {
		nodes[s] = &node{state: s, fairAhead: !goal[s] && g.options[s] == nil}
	}
	for s, options := range g.options {
		if options != nil {
			for i, next := range options[0] {
				nodes[s].arcs = append(nodes[s].arcs, arc{step: &options[0][i], target: nodes[next.to]})
			}
		}
	}
	g.markFair(nodes, func(s int) []Duty { return g.duties[s] })
	return g.where(func(s int) bool { return !nodes[s].fairAhead })
}

// win adds to some winning states all from which the agent can keep to allowed steps until it reaches one of them or
// takes a step that wins, or for ever on an unfair path. Of the strong duties, only those listed count.
func (g *game) win(won stateSet, wins, allowed stepTest, strong []Duty) stateSet {
	good := func(s step) bool { return wins(s) || allowed(s) && won[s.to] }
	grows := func(more stateSet) bool {
		before := won
		won = g.join(false, won, more)
		return !slices.Equal(before, won)
	}
	growsByStrong := func(d Duty) bool {
		return grows(g.neglectOften(d, won, good, allowed, slices.DeleteFunc(slices.Clone(strong), d.Equal)))
	}
	for again := true; again && g.ctx.Err() == nil; {
		again = grows(g.keepTo(good, func(s step) bool { return allowed(s) && s.event })) ||
			grows(g.neglectAlways(good, allowed)) ||
			slices.ContainsFunc(strong, growsByStrong)
	}
	return won
}

// canForce reports whether a state has an option whose steps all pass the test.
func (g *game) canForce(s int, test stepTest) bool {
	return slices.ContainsFunc(g.options[s], func(steps []step) bool {
		return !slices.ContainsFunc(steps, func(next step) bool { return !test(next) })
	})
}

// keepTo is the set of states from which the agent can keep to allowed steps for ever, or until a good one.
func (g *game) keepTo(good, allowed stepTest) stateSet {
	set := g.where(func(int) bool { return true })
	for shrank := true; shrank && g.ctx.Err() == nil; {
		shrank = false
		for s := range slices.Backward(set) {
			if set[s] && !g.canForce(s, func(next step) bool { return good(next) || allowed(next) && set[next.to] }) {
				set[s], shrank = false, true
			}
		}
	}
	return set
}

// neglectAlways is keepTo, where some one duty must also stay due and unfulfilled.
func (g *game) neglectAlways(good, allowed stepTest) stateSet {
	open := slices.Clone(g.duties)
	for shrank := true; shrank && g.ctx.Err() == nil; {
		shrank = false
		for s, duties := range slices.Backward(open) {
			open[s] = slices.DeleteFunc(slices.Clone(duties), func(d Duty) bool {
				return !g.canForce(s, func(next step) bool {
					carried, lasts := d.Carried(next.carry)
					return good(next) || allowed(next) && lasts && !d.In(next.fulfils) && carried.In(open[next.to])
				})
			})
			shrank = shrank || len(open[s]) < len(duties)
		}
	}
	return g.where(func(s int) bool { return len(open[s]) > 0 })
}

// neglectOften is keepTo, where a strong duty must also stay unfulfilled, and either be due again and again or leave
// the path unfair in another way. If the duty adds nothing to what is won, the answer may be empty.
func (g *game) neglectOften(d Duty, won stateSet, good, allowed stepTest, others []Duty) stateSet {
	neglects := func(s step) bool { return allowed(s) && !d.In(s.fulfils) }
	set, none := g.keepTo(good, neglects), g.where(func(int) bool { return false })
	remains := func(s step) bool { return neglects(s) && set[s.to] }
	recurs := func(s step) bool { return good(s) || remains(s) && d.In(g.duties[s.from]) }
	for slices.Contains(g.where(func(s int) bool { return set[s] && !won[s] && d.In(g.duties[s]) }), true) {
		next := g.join(true, set, g.win(none, recurs, remains, others))
		if slices.Equal(next, set) {
			return set
		}
		set = next
	}
	return none
}
