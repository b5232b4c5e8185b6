package world

import (
	"context"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
)

// grounding is a program with a vectorLayout as guarded commands: one for each instance of each action that has few.
// A successor's key is then its parent's with a few fields rewritten, and no fact is ever listed.
type grounding struct {
	sections []section
	lifted   []*theory.Action // those left to a machine
}

// section is a run of gates with a condition in common. Each move under a program has its own, with the part of its
// precondition that is the same for all instances, and which starts with the counters. Other actions share one.
type section struct {
	shared condition
	gates  []gate
}

// gate is a run of commands whose guards start with the same test, so that it is made once.
type gate struct {
	bitTest
	commands []command
}

type command struct {
	guard    condition // less the test of its gate
	misfire  condition
	branches []branch
	label    space.Label
	action   int // the original
}

// Past these limits an action is left to a machine, whose joins do not try every instance.
const (
	maxInstances     = 1 << 14
	maxGuards        = 256 // that a state must try, whether or not they hold
	maxNodes         = 1 << 17
	maxNodesInAll    = 1 << 20
	maxNodesInAQuery = 1 << 13
)

func (p *Program) newGrounder(budget int) *grounder {
	return &grounder{Program: p, values: map[*theory.Variable]int{}, budget: budget}
}

func (p *Program) ground() *grounding {
	all, left := new(grounding), maxNodesInAll
	for _, a := range p.Actions {
		g := p.newGrounder(min(left, maxNodes))
		switch s, last := g.action(a), len(all.sections)-1; {
		case g.failed():
			all.lifted = append(all.lifted, a)
		case last >= 0 && s.shared.isAlways() && all.sections[last].shared.isAlways():
			all.sections[last].gates = append(all.sections[last].gates, s.gates...)
		default:
			all.sections = append(all.sections, s)
		}
		left -= g.spent
	}
	return all
}

func (g *grounder) action(a *theory.Action) section {
	var shared, own theory.And
	var gates []gate
	lowered, guards := g.actions[a.Index], 0
	for _, part := range theory.Conjuncts(lowered.worthTrying(a)) {
		if a.IsControlled() && !theory.Mentions(part, a.Params) {
			shared = append(shared, part)
		} else {
			own = append(own, part)
		}
	}
	rule := g.Theory.Rule(a, g.Kept) // tabulating it would add variables
	g.each(a.Params, maxInstances, func() {
		c := command{guard: g.formula(own), action: lowered.original}
		if c.guard.never {
			return
		}
		c.misfire, c.branches = g.formula(lowered.misfire), g.rule(&rule)
		c.label = space.Label{Kind: lowered.kind, Patterns: g.Matches(nil, g.move(a))}
		var first bitTest
		if len(c.guard.tests) > 0 {
			first, c.guard.tests = c.guard.tests[0], c.guard.tests[1:]
		} else if !c.guard.isAlways() {
			guards++
		}
		if len(gates) == 0 || gates[len(gates)-1].bitTest != first {
			gates, guards = append(gates, gate{bitTest: first}), guards+1
		}
		last := &gates[len(gates)-1]
		if last.commands = append(last.commands, c); guards > maxGuards {
			g.giveUp()
		}
	})
	return section{shared: g.formula(shared), gates: gates}
}

// move returns the instance of an action with the present values of its parameters.
func (g *grounder) move(a *theory.Action) Tuple {
	r := &g.Moves.relations[a.Index]
	move := r.tag
	for i, param := range a.Params {
		move |= r.fields[i].place(uint64(g.values[param] - param.Sort.Range.Low))
	}
	return move
}

// groundExpander runs a grounding, and passes what is not ground on to an expander.
type groundExpander struct {
	*grounding
	rest   *expander
	vector *vector
	atoms  []condition // nil unless every query is ground
}

func (s *System) newGroundExpander() *groundExpander {
	e := &groundExpander{grounding: s.Program.grounding(), rest: s.newExpander()}
	e.rest.actions, e.vector = e.lifted, s.Program.newVector()
	for _, q := range s.Queries {
		g := s.Program.newGrounder(maxNodesInAQuery)
		if e.atoms = append(e.atoms, g.formula(theory.Normal(q.Formula))); g.failed() {
			e.atoms = nil
			break
		}
	}
	return e
}

func (e *groundExpander) Expand(ctx context.Context, key []byte, out *space.Successors) error {
	e.vector.read(key)
	state := &e.vector.state
	for i := range e.sections {
		if s := &e.sections[i]; s.shared.holds(state) {
			e.try(s.gates, out)
		}
	}
	if len(e.lifted) == 0 {
		return nil
	}
	return e.rest.Expand(ctx, key, out)
}

func (e *groundExpander) try(gates []gate, out *space.Successors) {
	state := &e.vector.state
	for i := range gates {
		if g := &gates[i]; g.holds(state) {
			for j := range g.commands {
				if c := &g.commands[j]; c.guard.holds(state) {
					e.run(c, out)
				}
			}
		}
	}
}

func (e *groundExpander) run(c *command, out *space.Successors) {
	v := e.vector
	if !c.misfire.never && c.misfire.holds(&v.state) {
		e.rest.Program.misfired.Add(c.action)
		return
	}
	var mark space.Mark
	for i := range c.branches {
		if b := &c.branches[i]; len(c.branches) == 1 || b.guard.holds(&v.state) {
			b.run(&v.state, &v.pending)
			out.Add(v.edited(), mark)
			mark = space.SameMove
		}
	}
	out.Label(c.label)
	e.rest.Taken.Add(c.action)
}

func (e *groundExpander) Label(ctx context.Context, key []byte, atoms []property.Truth) error {
	if e.atoms == nil {
		return e.rest.Label(ctx, key, atoms)
	}
	e.vector.read(key)
	for i := range e.atoms {
		atoms[i] = property.Definite(e.atoms[i].holds(&e.vector.state))
	}
	return nil
}
