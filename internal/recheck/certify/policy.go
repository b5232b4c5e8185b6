package certify

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/cdcl"
	"ken.example/ken/internal/support/seq"
)

// topologicalOrder lists the nodes that the first leads to, each before its successors.
func topologicalOrder(nodes []Node) ([]int, *Failure) {
	if len(nodes) == 0 {
		return nil, &Failure{Kind: BadIndex}
	}
	var order []int
	followed := make([]int, len(nodes)) // how many edges of each node
	onPath, done := make([]bool, len(nodes)), make([]bool, len(nodes))
	for path := []int{0}; len(path) > 0; {
		i := path[len(path)-1]
		node := nodes[i]
		if node.Move.Action != nil && !fits(node.Move) {
			return nil, &Failure{Kind: BadMove, At: i}
		}
		onPath[i] = node.Move.Action != nil && followed[i] < len(node.Next)
		if !onPath[i] {
			done[i] = true
			order = append(order, i)
			path = path[:len(path)-1]
			continue
		}
		to := node.Next[followed[i]].To
		followed[i]++
		switch {
		case to < 0 || to >= len(nodes):
			return nil, &Failure{Kind: BadIndex, At: i}
		case onPath[to]:
			return nil, &Failure{Kind: Cycle, At: i}
		case !done[to]:
			path = append(path, to)
		}
	}
	slices.Reverse(order)
	return order, nil
}

// arrival says when a run comes to a node, and in what state. A run comes by one edge at most, so a node
// is encoded once, however many paths share it.
type arrival struct {
	when  cdcl.Lit
	state []cdcl.Lit
}

// walk visits, in topological order, each node that a run may reach, with the machine in the state of those runs.
func (m *machine) walk(nodes []Node, order []int, visit func(at int, reached cdcl.Lit, arrivals []arrival)) {
	arrivals := make([]arrival, len(nodes))
	arrivals[0].when = cdcl.True
	for _, at := range order {
		m.restore(arrivals[at].state)
		if arrivals[at].state = nil; arrivals[at].when != cdcl.False && m.meter.Spend(1) {
			visit(at, arrivals[at].when, arrivals)
		}
	}
}

// routes says when a run leaves a node by each edge, and when by none.
type routes struct {
	byEdge    []cdcl.Lit
	unmatched cdcl.Lit
}

// branch does a node's action, and sends each run along its edge.
func (m *machine) branch(at int, reached cdcl.Lit, node Node, arrivals []arrival) (taken routes) {
	sensed, left := m.do(at, reached, node.Move), reached
	for i, edge := range node.Next {
		matches := m.circuit.And(m.matches(sensed, edge.Sensed), m.circuit.And(seq.Map(edge.When, m.literal)...))
		taken.byEdge = append(taken.byEdge, m.circuit.And(left, matches))
		m.arrive(&arrivals[edge.To], taken.byEdge[i])
		left = m.circuit.And(left, matches.Not())
	}
	if left != cdcl.False && !covers(node.Next, sensed) {
		m.risks, taken.unmatched = append(m.risks, risk{kind: NoBranch, at: at, when: left, sensed: sensed}), left
	}
	return taken
}

// literal returns the present value of one. A fact whose fluent is not the theory's is false.
func (m *machine) literal(l Literal) cdcl.Lit {
	if l.Fact.Fluent.Index < 0 {
		return cdcl.Const(!l.Holds)
	}
	return m.value(m.find(theory.Atom{Fluent: l.Fact.Fluent, Args: seq.Map(l.Fact.Args, termOf)})).Is(l.Holds)
}

// covers reports whether the edges list every combination of the values that may be sensed.
func covers(edges []Edge, sensed []options) bool {
	listed := map[string]bool{}
	for _, edge := range edges {
		if slices.EqualFunc(sensed, edge.Sensed, func(os options, o theory.Object) bool { return os.is(o) != cdcl.False }) {
			listed[fmt.Sprint(edge.Sensed)] = true
		}
	}
	n := len(listed)
	for _, os := range sensed {
		n /= max(len(os), 1)
	}
	return n > 0
}

func (m *machine) matches(sensed []options, values []theory.Object) cdcl.Lit {
	if len(values) != len(sensed) {
		return cdcl.Const(len(values) == 0)
	}
	all := cdcl.True
	for i, value := range values {
		all = m.circuit.And(all, sensed[i].is(value))
	}
	return all
}

// arrive merges the present state into an arrival, for the runs in which the condition holds.
func (m *machine) arrive(a *arrival, when cdcl.Lit) {
	switch {
	case when == cdcl.False:
	case a.when == cdcl.False:
		*a = arrival{when: when, state: slices.Clone(m.state)}
	default:
		a.when, a.state = m.circuit.Or(a.when, when), m.padded(a.state)
		for slot, r := range m.changed {
			a.state[slot] = m.circuit.If(when, m.value(r), a.state[slot])
		}
	}
}
