package reference

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// tableau is the product of the graph with the obligations of a path: the claims that it has yet to make
// good. A path exists if it leads to a fair cycle, on which no eventuality (F or U) is postponed for ever.
type tableau struct {
	*checker
	standard standard
	accepted map[claim]stateSet
	claims   []claim
	numbers  map[claim]int
	nodes    []*node
	owed     [][]int // by node
	places   map[nodeKey]*node
	meter    meter.Meter
}

// standard says when a claim about a state or a step is accepted.
type standard bool

const surely, possibly standard = true, false

type nodeKey struct {
	state int
	owed  string
}

// branch is one way to meet claims at a state: what the next state owes, the eventualities among that, and what
// the step there must match or not. All are claims by number.
type branch struct{ owed, postponed, does []int }

// somePath is the set of states from which some fair path makes the claim good, unless finding it takes too much effort.
func (c *checker) somePath(goal claim, standard standard) (found stateSet, ok bool) {
	t := tableau{checker: c, standard: standard, accepted: map[claim]stateSet{}, numbers: map[claim]int{}, places: map[nodeKey]*node{}}
	t.meter = meter.New(c.ctx, meter.Options{Interval: 64, PollFirst: true, Limit: int64(max(1, c.effort))})
	first := t.including(nil, goal)
	for s := range c.states {
		t.node(nodeKey{state: s, owed: keyOf(first)}, first)
	}
	for i := 0; i < len(t.nodes) && t.meter.Spend(1); i++ {
		t.link(t.nodes[i], t.owed[i])
	}
	if t.meter.Spent() > int64(c.effort) {
		c.gaveUp = true
		return nil, false
	}
	c.markFair(t.nodes, c.due)
	return c.where(func(s int) bool { return t.nodes[s].fairAhead }), true
}

// node returns a vertex of the product. One that owes nothing is settled, since every state has a fair path.
func (t *tableau) node(key nodeKey, owed []int) *node {
	n := t.places[key]
	if n == nil {
		n = &node{state: key.state, fairAhead: len(owed) == 0}
		t.places[key], t.nodes, t.owed = n, append(t.nodes, n), append(t.owed, owed)
	}
	return n
}

func keyOf(owed []int) string {
	var key []byte
	for _, number := range owed {
		key = binary.AppendUvarint(key, uint64(number))
	}
	return string(key)
}

// link gives a vertex its arcs.
func (t *tableau) link(n *node, owed []int) {
	if n.fairAhead {
		return
	}
	steps := t.steps(n.state)
	for _, b := range t.expand(n.state, seq.Map(owed, func(number int) claim { return t.claims[number] }), nil, branch{}) {
		key := keyOf(b.owed)
		for i, next := range steps {
			if !slices.ContainsFunc(b.does, func(number int) bool { return !t.acceptsStep(next, t.claims[number]) }) {
				n.arcs = append(n.arcs, arc{step: &steps[i], target: t.node(nodeKey{state: next.to, owed: key}, b.owed), postponed: b.postponed})
			}
		}
	}
}

// including returns a sorted set of claims with one more.
func (t *tableau) including(set []int, c claim) []int {
	number, ok := t.numbers[c]
	if !ok {
		number = len(t.claims)
		t.numbers[c], t.claims = number, append(t.claims, c)
	}
	i, found := slices.BinarySearch(set, number)
	if found {
		return set
	}
	return slices.Insert(slices.Clone(set), i, number)
}

func isPathFormula(f *property.Formula) bool {
	if f == nil {
		return false
	}
	switch f.Op {
	case property.Next, property.Finally, property.Globally, property.Until, property.Release, property.WeakUntil, property.Does:
		return true
	case property.Not, property.And, property.Or, property.Implies, property.Iff, property.Expansion, property.Instance:
		return isPathFormula(f.Left) || isPathFormula(f.Right)
	}
	return false
}

// accepts judges a claim that has no path operator of its own.
func (t *tableau) accepts(state int, c claim) bool {
	if t.accepted[c] == nil && t.standard == surely {
		t.accepted[c] = t.sure(c.formula, c.value)
	} else if t.accepted[c] == nil {
		t.accepted[c] = t.complement(t.sure(c.formula, !c.value))
	}
	return t.accepted[c][state]
}

// acceptsStep judges a claim about a Does.
func (t *tableau) acceptsStep(s step, c claim) bool {
	if does := t.does(s, c.formula.Index); does != property.Unknown {
		return does == property.Definite(c.value)
	}
	return t.standard == possibly && (!c.value || !t.states[s.from].lists(c.formula.Index))
}

// expand lists the ways to extend a branch so that it meets the claims at a state. Those in met are
// being seen to already; met is a stack, which the branches share.
func (t *tableau) expand(state int, claims, met []claim, b branch) []branch {
	if !t.meter.Spend(1) {
		return nil
	}
	if len(claims) == 0 {
		return []branch{b}
	}
	c, rest := claims[0], claims[1:]
	if slices.Contains(met, c) {
		return t.expand(state, rest, met, b)
	}
	meet := func(b branch, parts ...claim) []branch {
		return t.expand(state, append(parts, rest...), append(met, c), b)
	}
	f := c.formula
	if !isPathFormula(f) {
		if !t.accepts(state, c) {
			return nil
		}
		return meet(b)
	}
	left, notLeft := claim{formula: f.Left, value: c.value}, claim{formula: f.Left, value: !c.value}
	right := claim{formula: f.Right, value: c.value}
	again := func() branch { return branch{owed: t.including(b.owed, c), postponed: b.postponed, does: b.does} }
	later := func() branch {
		return branch{owed: t.including(b.owed, c), postponed: t.including(b.postponed, c), does: b.does}
	}
	is := func(op, dual property.Op) bool { return c.value && f.Op == op || !c.value && f.Op == dual }
	metHere := func(part claim) bool { return !isPathFormula(part.formula) && t.accepts(state, part) }
	switch {
	// If the state itself meets a disjunct, the other only adds obligations, and trying both would be exponential.
	case is(property.Or, property.And) && (metHere(left) || metHere(right)),
		is(property.Finally, property.Globally) && metHere(left),
		is(property.Until, property.Release) && metHere(right),
		f.Op == property.WeakUntil && c.value && metHere(right):
		return meet(b)
	case f.Op == property.Does:
		return meet(branch{owed: b.owed, postponed: b.postponed, does: t.including(b.does, c)})
	case f.Op == property.Expansion, f.Op == property.Instance:
		return meet(b, left)
	case f.Op == property.Not:
		return meet(b, notLeft)
	case is(property.And, property.Or):
		return meet(b, left, right)
	case is(property.Or, property.And):
		return append(meet(b, left), meet(b, right)...)
	case f.Op == property.Implies && c.value:
		return append(meet(b, notLeft), meet(b, right)...)
	case f.Op == property.Implies:
		return meet(b, notLeft, right)
	case f.Op == property.Iff:
		notRight := claim{formula: f.Right, value: !c.value}
		return append(meet(b, claim{formula: f.Left, value: true}, right), meet(b, claim{formula: f.Left, value: false}, notRight)...)
	case is(property.Finally, property.Globally):
		return append(meet(b, left), meet(later())...)
	case is(property.Globally, property.Finally):
		return meet(again(), left)
	case is(property.Until, property.Release):
		return append(meet(b, right), meet(later(), left)...)
	case is(property.Release, property.Until):
		return append(meet(b, left, right), meet(again(), right)...)
	case f.Op == property.WeakUntil && c.value:
		return append(meet(b, right), meet(again(), left)...)
	case f.Op == property.WeakUntil:
		return append(meet(b, left, right), meet(later(), right)...)
	}
	return meet(branch{owed: t.including(b.owed, left), postponed: b.postponed, does: b.does}) // X
}
