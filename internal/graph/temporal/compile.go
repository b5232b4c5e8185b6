package temporal

import (
	"math"

	"ken.example/ken/internal/graph/temporal/ltl"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/seq"
)

// compiler turns formulas into equations, pushing negations down to the atoms.
type compiler struct {
	env       Environment
	given     Given
	equations []*equation
	compiled  map[Claim]*equation
	facts     map[*property.Formula]facts
	cases     map[Claim][]ltl.Case // of path formulas
	split     splitter
}

// splitter returns the cases of some paths.
type splitter func(ltl.Paths) []ltl.Case

// facts is what the compiler must know of a subformula before it descends.
type facts struct {
	depth     int
	outermost int // the least depth of a binder that is used inside
	nesting   int // of fixpoints, this one included
}

func (f facts) closed() bool { return f.outermost >= f.depth }

// survey records the facts of a formula at some depth, and of all its subformulas.
func (c *compiler) survey(f *property.Formula, depth int) facts {
	own := facts{depth: depth, outermost: math.MaxInt}
	if earlier, shared := c.facts[f]; shared && earlier.closed() { // another visit could double the work at each level
		own.nesting = earlier.nesting
		return own
	}
	c.facts[f] = own
	if f.Op == property.Var {
		own.outermost = c.facts[f.Binder].depth
	}
	for _, operand := range [...]*property.Formula{f.Left, f.Right} {
		if operand != nil {
			inner := c.survey(operand, depth+1)
			own.outermost = min(own.outermost, inner.outermost)
			own.nesting = max(own.nesting, inner.nesting)
		}
	}
	if f.Op == property.Mu || f.Op == property.Nu || f.Op == property.Ensure {
		own.nesting++
	}
	c.facts[f] = own
	return own
}

func (c *compiler) add(op operator, in *scope, operands ...*equation) *equation {
	e := &equation{id: len(c.equations), op: op, index: property.AnyMove, operands: operands, scope: in}
	c.equations = append(c.equations, e)
	return e
}

// compile returns the equation for where f surely holds, or for where it surely does not.
func (c *compiler) compile(f *property.Formula, holds bool, in *scope) *equation {
	switch f.Op {
	case property.Not:
		return c.compile(f.Left, !holds, in)
	case property.Var:
		f = f.Binder
	default:
	}
	claim := Claim{Formula: f, Holds: holds}
	if e := c.compiled[claim]; e != nil {
		return e
	}
	if c.facts[f].closed() {
		in = &scope{claim: claim}
	}
	e := c.add(or, in)
	c.compiled[claim] = e
	e.shows = f
	if !holds {
		e.shows = &property.Formula{Op: property.Not, Left: f}
	}
	c.define(e, f, holds)
	return e
}

// define gives the equation of a formula its operator and operands.
func (c *compiler) define(e *equation, f *property.Formula, holds bool) {
	set := func(op operator, operands ...*equation) { e.op, e.operands = op.dualUnless(holds), operands }
	aux := func(op operator, operands ...*equation) *equation {
		return c.add(op.dualUnless(holds), e.scope, operands...)
	}
	is := func(f *property.Formula) *equation { return c.compile(f, holds, e.scope) }
	not := func(f *property.Formula) *equation { return c.compile(f, !holds, e.scope) }

	if atom, isGiven := c.given[f]; isGiven {
		set(atomHolds)
		e.index = atom
		return
	}
	//exhaustive:enforce
	switch f.Op {
	case property.True:
		set(and)
	case property.False:
		set(or)
	case property.Atom:
		set(atomHolds)
		e.index = f.Index
	case property.Enabled:
		set(enabled)
		e.index = f.Index
	case property.And:
		set(and, is(f.Left), is(f.Right))
		e.nameInstances(f)
	case property.Or:
		set(or, is(f.Left), is(f.Right))
		e.nameInstances(f)
	case property.Expansion, property.Instance:
		set(or, is(f.Left))
	case property.Implies:
		set(or, not(f.Left), is(f.Right))
	case property.Iff:
		set(or, aux(and, is(f.Left), is(f.Right)), aux(and, not(f.Left), not(f.Right)))
	case property.Diamond, property.Exists:
		set(diamond, is(f.Left))
		e.index, e.choice = f.Index, f.Op == property.Exists
	case property.Box, property.ForAll:
		set(box, is(f.Left))
		e.index, e.choice = f.Index, f.Op == property.ForAll
	case property.Force:
		set(force, is(f.Left))
	case property.Ensure:
		if c.env.Events {
			set(ensures, is(f.Left))
			break
		}
		set(or, is(f.Left), aux(force, e))
		e.priority = c.priority(f, holds)
	case property.Mu, property.Nu:
		set(or, is(f.Left))
		e.priority = c.priority(f, holds)
	case property.SomePath, property.AllPaths:
		c.quantify(e, f.Left, f.Op == property.SomePath, holds)
	case property.Var, property.Not: // compile has resolved them
	case property.Next, property.Finally, property.Globally, property.Until, property.Release, property.WeakUntil, property.Does:
		// These occur only under E or A.
	}
}

// nameInstances names the operands of a connective that are instances of a quantifier, if the prover picks one.
func (e *equation) nameInstances(f *property.Formula) {
	for i, operand := range [...]*property.Formula{f.Left, f.Right} {
		if e.op == or && operand.Op == property.Instance {
			e.operands[i].instance = operand.Text
		}
	}
}

// priority is higher for a fixpoint than for any inside it.
func (c *compiler) priority(f *property.Formula, holds bool) int {
	if (f.Op == property.Nu) == holds {
		return 2*c.facts[f].nesting + greatest
	}
	return 2*c.facts[f].nesting + least
}

// quantify defines E path or A path, or the negation of either. Each says that some case of the path
// or of its negation has a run, or else that none has, which is the dual.
func (c *compiler) quantify(root *equation, path *property.Formula, exists, holds bool) {
	which := Claim{Formula: path, Holds: exists}
	cases, known := c.cases[which]
	if !known {
		cases = c.split(ltl.Paths{Formula: path, Holds: exists, Fair: c.env.Constrains()})
		c.cases[which] = cases
	}
	hasRun, in := exists == holds, root.scope
	if len(cases) == 1 && cases[0].Automaton != nil {
		c.run(root, cases[0].Automaton, hasRun)
		return
	}
	root.op = or.dualUnless(hasRun)
	for _, part := range cases {
		if part.Search != nil {
			root.operands = append(root.operands, c.search(part.Search, hasRun, in))
			continue
		}
		e := c.add(or, in)
		e.shows = quantified(part.Automaton[0], hasRun)
		root.operands = append(root.operands, e)
		c.run(e, part.Automaton, hasRun)
	}
}

// search returns the equation for where a search finds a path, or for where it finds none. A letter of a step needs
// no equation, and gets one that says nothing.
func (c *compiler) search(s *ltl.Search, finds bool, in *scope) *equation {
	e := c.add(somePath.dualUnless(finds), in)
	e.search = s
	e.operands = seq.Map(s.Letters, func(l ltl.Letter) *equation {
		if l.OfStep() {
			return c.add(and, in)
		}
		return c.letter(l, finds, in)
	})
	return e
}

// letter returns the equation for where a letter surely holds, or for where it surely does not.
func (c *compiler) letter(l ltl.Letter, holds bool, in *scope) *equation {
	return c.compile(l.Formula, l.Holds == holds, in)
}

// run makes root say that an automaton has an accepting run, or that it has none.
func (c *compiler) run(root *equation, automaton []ltl.State, hasRun bool) {
	in := root.scope
	shift := 0 // the dual automaton has each priority one higher, which favours the other player
	if !hasRun {
		shift = 1
	}
	states, successors := make([]*equation, len(automaton)), make([]*equation, len(automaton))
	for i, state := range automaton {
		e := root
		if i > 0 {
			e = c.add(or, in)
			e.shows = quantified(state, hasRun)
		}
		e.op, e.priority = or.dualUnless(hasRun), least+shift
		if state.Safe {
			e.priority = greatest + shift
		}
		states[i] = e
	}
	for i, state := range automaton {
		for _, t := range state.Transitions {
			var needs []*equation
			var guard []ltl.Letter
			for _, l := range t.Letters {
				if l.OfStep() {
					guard = append(guard, l)
				} else {
					needs = append(needs, c.letter(l, hasRun, in))
				}
			}
			switch {
			case guard != nil && t.To == ltl.Done:
				done := c.add(and.dualUnless(hasRun), in)
				done.shows = &property.Formula{Op: property.True}
				needs = append(needs, c.next(done, guard, hasRun))
			case guard != nil:
				needs = append(needs, c.next(states[t.To], guard, hasRun))
			case t.To != ltl.Done:
				if successors[t.To] == nil {
					successors[t.To] = c.next(states[t.To], nil, hasRun)
				}
				needs = append(needs, successors[t.To])
			}
			if len(needs) != 1 || t.Accepting {
				needs = []*equation{c.add(and.dualUnless(hasRun), in, needs...)}
			}
			if t.Accepting {
				needs[0].priority = greatest + shift
			}
			states[i].operands = append(states[i].operands, needs[0])
		}
		if state.Search != nil {
			states[i].operands = append(states[i].operands, c.search(state.Search, hasRun, in))
		}
	}
}

// next returns the equation that some step that passes a guard leads to another, or that every such step does.
func (c *compiler) next(then *equation, guard []ltl.Letter, some bool) *equation {
	e := c.add(someNext.dualUnless(some), then.scope, then)
	e.guard = guard
	return e
}

// quantified says that there is a run from a state, or that there is none.
func quantified(state ltl.State, hasRun bool) *property.Formula {
	f := &property.Formula{Op: property.AllPaths, Left: state.Rejects}
	if hasRun {
		f = &property.Formula{Op: property.SomePath, Left: state.Accepts}
	}
	if state.Propositional {
		return f.Left
	}
	return f
}
