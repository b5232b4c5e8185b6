package fair

import "slices"

// Set is a set of vertices, given by its test of membership.
type Set func(Vertex) bool

type operator uint8

const (
	all operator = iota
	some
	infinitelyOften
	eventuallyAlways
)

// Condition is an Emerson-Lei condition: it judges a path by the vertices that it visits infinitely
// often. Weak fairness is Any(InfinitelyOften(disabled), InfinitelyOften(taken)), and strong fairness,
// a Streett pair, is Any(EventuallyAlways(disabled), InfinitelyOften(taken)).
type Condition struct {
	op       operator
	set      Set
	operands []*Condition
	met      bool // set by a restriction: a path that visits all of its vertices for ever meets the condition
}

// InfinitelyOften is GF: the path visits the set infinitely often.
func InfinitelyOften(s Set) *Condition { return &Condition{op: infinitelyOften, set: s} }

// EventuallyAlways is FG: from some point on, the path stays in the set.
func EventuallyAlways(s Set) *Condition { return &Condition{op: eventuallyAlways, set: s} }

// All is the conjunction of conditions.
func All(cs ...*Condition) *Condition { return &Condition{op: all, operands: cs} }

// Any is their disjunction.
func Any(cs ...*Condition) *Condition { return &Condition{op: some, operands: cs} }

var always, never = &Condition{op: all, met: true}, &Condition{op: some}

// isTrivial reports whether a condition asks for nothing.
func (c *Condition) isTrivial() bool { return c.op == all && len(c.operands) == 0 }

// restriction simplifies conditions for the paths that end up among some vertices.
type restriction struct {
	vertices []Vertex
	known    map[*Condition]*Condition // conditions may share their parts
}

func restrictTo(vertices []Vertex) restriction {
	return restriction{vertices: vertices, known: map[*Condition]*Condition{}}
}

// of returns always, never, or a condition that contains neither and in which All and Any alternate.
func (r restriction) of(c *Condition) *Condition {
	if r.known[c] == nil {
		if c.set != nil {
			r.known[c] = r.leaf(c)
		} else {
			r.known[c] = r.junction(c)
		}
	}
	return r.known[c]
}

func (r restriction) leaf(c *Condition) *Condition {
	switch {
	case !slices.ContainsFunc(r.vertices, c.set):
		return never
	case !slices.ContainsFunc(r.vertices, func(v Vertex) bool { return !c.set(v) }):
		return always
	}
	return &Condition{op: c.op, set: c.set, met: c.op == infinitelyOften}
}

func (r restriction) junction(c *Condition) *Condition {
	neutral, decisive := always, never
	if c.op == some {
		neutral, decisive = never, always
	}
	simple := &Condition{op: c.op, met: neutral.met}
	for _, operand := range c.operands {
		switch operand = r.of(operand); {
		case operand == decisive:
			return decisive
		case operand.op == c.op:
			simple.operands = append(simple.operands, operand.operands...)
		default:
			simple.operands = append(simple.operands, operand)
		}
		if operand.met == decisive.met {
			simple.met = decisive.met
		}
	}
	switch len(simple.operands) {
	case 0:
		return neutral
	case 1:
		return simple.operands[0]
	}
	return simple
}
