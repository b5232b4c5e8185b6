package inductive

import (
	"cmp"
	"math"
	"slices"

	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

// ref is a reduced multi-valued decision diagram of a relation between worlds. A level that it skips may have any
// value, and keeps it. A condition is a relation that changes nothing, so one kind of node serves for both.
type ref int32

const (
	never  ref = Reject
	always ref = Accept
)

// outside is where an edge goes if the next local state is no value of its level.
const outside = -1

// edge takes a level from one value to another, and the levels below it as its child does.
type edge struct {
	from, to int32
	child    ref
}

func (e edge) compare(f edge) int {
	if e.from != f.from {
		return int(e.from - f.from)
	}
	return int(e.to - f.to)
}

type node struct {
	edges   []edge // in order, and none to never
	level   int32  // of a terminal, the number of levels
	rival   ref    // an older node with the same hash
	changes bool   // it is no mere condition
}

const errManyNodes = limit.Reached("the self-check needs more than 2^31 nodes")

// diagrams holds the nodes over some levels. Once the meter has stopped, all results are meaningless.
type diagrams struct {
	meter     *meter.Meter
	identity  [][]edge // by level, an edge from each value to itself
	nodes     []node
	unique    map[uint64]ref
	ands, ors map[[2]ref]ref
	nots      map[ref]ref
	stack     []edge // of the nodes being built
}

func newDiagrams(m *meter.Meter, sizes []int) *diagrams {
	terminal := node{level: int32(len(sizes))}
	d := &diagrams{
		meter: m, nodes: []node{terminal, terminal}, unique: map[uint64]ref{},
		ands: map[[2]ref]ref{}, ors: map[[2]ref]ref{}, nots: map[ref]ref{},
	}
	loops := make([]edge, slices.Max(sizes))
	for v := range loops {
		loops[v] = edge{from: int32(v), to: int32(v), child: always}
	}
	for _, size := range sizes {
		d.identity = append(d.identity, loops[:size])
	}
	return d
}

func (d *diagrams) level(r ref) int32 { return d.nodes[r].level }

// push gives an edge to the node being built.
func (d *diagrams) push(from, to int32, child ref) {
	if child != never {
		d.stack = append(d.stack, edge{from: from, to: to, child: child})
	}
}

// pop returns the node of the edges that were pushed, in order, since the stack had the given height.
func (d *diagrams) pop(level int32, height int) ref {
	edges := d.stack[height:]
	d.stack = d.stack[:height]
	if len(edges) == 0 {
		return never
	}
	hash, isRedundant, changes := uint64(level), len(edges) == len(d.identity[level]), false
	for _, e := range edges {
		hash = (hash<<23 | hash>>41 ^ uint64(e.from)<<48 ^ uint64(uint32(e.to))<<32 ^ uint64(e.child)) * 0x9e3779b97f4a7c15
		isRedundant = isRedundant && e.from == e.to && e.child == edges[0].child
		changes = changes || e.from != e.to || d.nodes[e.child].changes
	}
	if isRedundant {
		return edges[0].child
	}
	newest := d.unique[hash]
	for r := newest; r != never; r = d.nodes[r].rival {
		if d.level(r) == level && slices.Equal(d.nodes[r].edges, edges) {
			return r
		}
	}
	if len(d.nodes) == math.MaxInt32 {
		d.meter.Stop(errManyNodes)
		return never
	}
	d.unique[hash] = ref(len(d.nodes))
	d.nodes = append(d.nodes, node{edges: slices.Clone(edges), level: level, rival: newest, changes: changes})
	return ref(len(d.nodes) - 1)
}

// among is the condition that a level has one of some values, which ascend.
func (d *diagrams) among(level int32, values []int32) ref {
	height := len(d.stack)
	for _, v := range values {
		d.push(v, v, always)
	}
	return d.pop(level, height)
}

// fan is the edges of a diagram at a level, which it may skip.
type fan struct {
	edges   []edge
	skipper ref // the child of every edge, unless it is never
}

// fan needs a level that is not below that of r.
func (d *diagrams) fan(r ref, level int32) fan {
	if n := &d.nodes[r]; n.level == level || r == never {
		return fan{edges: n.edges}
	}
	return fan{edges: d.identity[level], skipper: r}
}

func (f fan) child(e edge) ref { return cmp.Or(f.skipper, e.child) }

// seek returns the place of the first edge from a value or a later one.
func (f fan) seek(value int32) int {
	low, high := 0, len(f.edges)
	if int(value) < high && value >= 0 && f.edges[value].from == value && (value == 0 || f.edges[value-1].from < value) {
		return int(value)
	}
	for low < high {
		if middle := (low + high) / 2; f.edges[middle].from < value {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// from returns the edges from a value.
func (f fan) from(value int32) []edge {
	first := f.seek(value)
	end := first
	for end < len(f.edges) && f.edges[end].from == value {
		end++
	}
	return f.edges[first:end]
}

// at returns the child of a condition at a value.
func (f fan) at(value int32) ref {
	if i := f.seek(value); i < len(f.edges) && f.edges[i].from == value {
		return f.child(f.edges[i])
	}
	return never
}

// and makes the changes of two relations at once, where both apply. No level may be changed by both.
func (d *diagrams) and(a, b ref) ref {
	if a > b {
		a, b = b, a
	}
	if a == never {
		return never
	} else if a == always || a == b {
		return b
	} else if r, ok := d.ands[[2]ref{a, b}]; ok {
		return r
	}
	level, height := min(d.level(a), d.level(b)), len(d.stack)
	few, many := d.fan(a, level), d.fan(b, level)
	if len(few.edges) > len(many.edges) {
		few, many = many, few
	}
	if !d.meter.Spend(len(few.edges)) {
		return never
	}
	for _, e := range few.edges {
		for _, f := range many.from(e.from) {
			d.push(e.from, e.to+f.to-e.from, d.and(few.child(e), many.child(f)))
		}
	}
	r := d.pop(level, height)
	d.ands[[2]ref{a, b}] = r
	return r
}

// or is the union of two relations.
func (d *diagrams) or(a, b ref) ref {
	if a > b {
		a, b = b, a
	}
	if a == never || a == b {
		return b
	} else if a == always && !d.nodes[b].changes {
		return always
	} else if r, ok := d.ors[[2]ref{a, b}]; ok {
		return r
	}
	level, height := min(d.level(a), d.level(b)), len(d.stack)
	left, right := d.fan(a, level), d.fan(b, level)
	if !d.meter.Spend(len(left.edges) + len(right.edges)) {
		return never
	}
	rest := right.edges
	for _, e := range left.edges {
		for ; len(rest) > 0 && rest[0].compare(e) < 0; rest = rest[1:] {
			d.push(rest[0].from, rest[0].to, right.child(rest[0]))
		}
		child := left.child(e)
		if len(rest) > 0 && rest[0].compare(e) == 0 {
			child, rest = d.or(child, right.child(rest[0])), rest[1:]
		}
		d.push(e.from, e.to, child)
	}
	for _, e := range rest {
		d.push(e.from, e.to, right.child(e))
	}
	r := d.pop(level, height)
	d.ors[[2]ref{a, b}] = r
	return r
}

// not is the complement of a condition.
func (d *diagrams) not(c ref) ref {
	if c <= always {
		return always - c
	} else if r, ok := d.nots[c]; ok {
		return r
	}
	level, height := d.level(c), len(d.stack)
	if !d.meter.Spend(len(d.identity[level])) {
		return never
	}
	edges := d.fan(c, level)
	for _, e := range d.identity[level] {
		d.push(e.from, e.to, d.not(edges.at(e.from)))
	}
	r := d.pop(level, height)
	d.nots[c], d.nots[r] = r, c
	return r
}

func (d *diagrams) without(a, b ref) ref { return d.and(a, d.not(b)) }

// union and joint are or and and of many operands, which they overwrite.
func (d *diagrams) union(operands []ref) ref { return d.fold(operands, never, d.or) }
func (d *diagrams) joint(operands []ref) ref { return d.fold(operands, always, d.and) }

// fold joins neighbours first. Taking the operands one by one could rebuild all the levels above each.
func (d *diagrams) fold(operands []ref, unit ref, join func(a, b ref) ref) ref {
	if len(operands) == 0 {
		return unit
	}
	slices.SortStableFunc(operands, func(a, b ref) int { return int(d.level(a) - d.level(b)) })
	for step := 1; step < len(operands); step *= 2 {
		for i := 0; i+step < len(operands); i += 2 * step {
			operands[i] = join(operands[i], operands[i+step])
		}
	}
	return operands[0]
}
