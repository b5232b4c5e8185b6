package reference

import (
	"fmt"
	"maps"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/result"
)

// Step is a move or an event together with what is then left of the program, if there is one.
type Step struct {
	theory.Move
	Line int // of the `do`
	Left *Remainder
}

// End is the action of the move that ends a program. It is of no theory, and so matches no pattern.
var End = &theory.Action{Name: result.End, Kind: theory.Plain, Index: -1}

// Allowed lists the moves that what is left of a program allows in a belief, which has its names. Of those that differ
// only in their choice of new names it gives at least one.
func (s *Semantics) Allowed(b theory.Belief, left *Remainder) (steps []Step) {
	if left.isDone {
		return nil
	}
	now, seen := situation{Semantics: s, belief: b, values: left.values}, map[string]bool{}
	for _, t := range now.trans(left.pending) {
		step := Step{Move: t.move, Line: t.line, Left: newRemainder(t.rest, t.values)}
		if key := fmt.Sprint(step.Move, step.Line, step.Left.Objects()); !seen[key] {
			seen[key], steps = true, append(steps, step)
		}
	}
	if now.final(left.pending) {
		steps = append(steps, Step{Move: theory.Move{Action: End}, Left: Ended()})
	}
	return steps
}

// situation is where commands are read. Its trans and final are the Trans and Final of De Giacomo, Lespérance and
// Levesque ("ConGolog, a concurrent programming language based on the situation calculus", 2000), with tests that take
// no step.
type situation struct {
	*Semantics
	belief theory.Belief // split on every name among the values
	values Bindings
}

// transition is a move, with the commands that it leaves and the values with which it was reached.
type transition struct {
	move   theory.Move
	line   int
	rest   []pending
	values Bindings
}

// trans lists the transitions of a sequence: those of each command that has only final ones before it.
func (s situation) trans(list []pending) (all []transition) {
	for i, p := range list {
		all = append(all, followedBy(s.transOf(p), list[i+1:]...)...)
		if i == len(list)-1 || !s.finalOf(p) {
			break
		}
	}
	return all
}

func followedBy(transitions []transition, rest ...pending) []transition {
	for i, t := range transitions {
		transitions[i].rest = slices.Concat(t.rest, rest)
	}
	return transitions
}

func (s situation) transOf(p pending) (all []transition) {
	switch c := p.source.(type) {
	case *theory.Do:
		if m, isMove := s.moveOf(c); isMove {
			return []transition{{move: m, line: c.Line, values: s.values}}
		}
	case theory.Choose:
		for _, branch := range p.parts {
			all = append(all, s.trans(branch.begin())...)
		}
	case *theory.Pick:
		body := p.parts[0].begin()
		s.forSome(c.Vars, func(s situation) bool {
			all = append(all, s.trans(body)...)
			return false
		})
	case *theory.Repeat:
		return followedBy(s.trans(p.parts[0].begin()), p)
	case *theory.Parallel:
		for i, thread := range p.threads {
			for _, t := range s.trans(thread) {
				threads := slices.Clone(p.threads)
				threads[i] = t.rest
				t.rest = []pending{{command: p.command, threads: threads}}
				all = append(all, t)
			}
			if c.Prioritised && all != nil {
				break
			}
		}
	case *theory.Test, theory.Sequence: // a test takes no step, and no sequence is pending
	}
	return all
}

// final reports whether a sequence can end.
func (s situation) final(list []pending) bool {
	return !slices.ContainsFunc(list, func(p pending) bool { return !s.finalOf(p) })
}

func (s situation) finalOf(p pending) bool {
	switch c := p.source.(type) {
	case *theory.Test:
		return s.satisfies(c.Cond)
	case theory.Choose:
		return slices.ContainsFunc(p.parts, func(branch *command) bool { return s.final(branch.begin()) })
	case *theory.Pick:
		body := p.parts[0].begin()
		return s.forSome(c.Vars, func(s situation) bool { return s.final(body) })
	case *theory.Repeat:
		return true
	case *theory.Parallel:
		return s.final(slices.Concat(p.threads...))
	case *theory.Do, theory.Sequence:
	}
	return false
}

// forSome gives the variables each of their Choices in turn until test succeeds, and reports whether it did.
func (s situation) forSome(vars []*theory.Variable, test func(situation) bool) bool {
	if len(vars) == 0 {
		return test(s)
	}
	return slices.ContainsFunc(Choices(s.belief, vars[0].Sort), func(o theory.Object) bool {
		inner := situation{Semantics: s.Semantics, belief: Split(s.belief, []theory.Object{o}), values: Bindings{}}
		maps.Copy(inner.values, s.values)
		inner.values[vars[0]] = o
		return s.halt.isDue() || inner.forSome(vars[1:], test)
	})
}

func (s situation) satisfies(c theory.Condition) bool {
	switch c := c.(type) {
	case theory.Unless:
		return !s.satisfies(c.Cond)
	case theory.AllOf:
		return !slices.ContainsFunc(c, func(part theory.Condition) bool { return !s.satisfies(part) })
	case theory.AnyOf:
		return slices.ContainsFunc(c, s.satisfies)
	case theory.ForSome:
		return s.forSome(c.Vars, func(s situation) bool { return s.satisfies(c.Cond) })
	case theory.Known:
	}
	known := c.(theory.Known)
	return s.Answer(s.belief, theory.Query{Formula: known.Formula, Possible: known.Possible}, s.values)
}

// moveOf returns the move of a `do`, if each argument has one known, named value in its sort and that is a move.
func (s situation) moveOf(c *theory.Do) (m theory.Move, isMove bool) {
	if len(s.belief.Worlds) == 0 {
		return theory.Move{Action: c.Action}, len(c.Args) == 0
	}
	m = theory.Move{Action: c.Action, Args: s.with(s.example(s.belief.Worlds[0]), theory.Move{}, s.values).tuple(c.Args)}
	fits := func(o theory.Object, param *theory.Variable) bool {
		return o.Kind != theory.Anonymous && param.Sort.Has(o)
	}
	if !slices.EqualFunc(m.Args, c.Action.Params, fits) {
		return m, false
	}
	var same theory.And
	for i, arg := range c.Args {
		same = append(same, theory.Equal{Left: arg, Right: c.Action.Params[i]})
	}
	_, differs := s.Find(s.belief, Test{Formula: same, Move: m, Bound: s.values}, false)
	return m, !differs && s.Allows(s.belief, m)
}
