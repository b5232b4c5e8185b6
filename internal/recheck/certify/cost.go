package certify

import (
	"context"
	"errors"
	"math"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/cdcl"
	"ken.example/ken/internal/support/limit"
)

// maxCost is the largest number that a result can state exactly.
const maxCost = 1 << 53

const errCostly = limit.Reached("a run may cost more than 2^53")

var errMalformed = errors.New("only a well-formed policy with no cycle has a cost")

// Chain returns a plan as a policy.
func Chain(steps []Step) []Node {
	nodes := make([]Node, len(steps)+1)
	for i, step := range steps {
		nodes[i] = Node{Move: step.Move, Next: []Edge{{Sensed: step.Sensed, To: i + 1}}}
	}
	return nodes
}

// Cost returns the most that a run of a valid policy costs, over all initial worlds and unseen choices. It leaves out the
// runs that no edge matches, so it also serves the Chain of a valid plan. In a theory without costs each step costs 1.
func Cost(ctx context.Context, t *theory.Theory, nodes []Node) (int, error) {
	order, err := pricingOrder(t, nodes)
	if err != nil {
		return 0, err
	}
	m := start(ctx, t)
	first := m.stages(nodes, order)
	if err := m.meter.Err(); err != nil {
		return 0, err
	}
	// Some run usually comes close to the dearest path, and questions about those are the smallest. So this gallops down
	// from there, and then bisects.
	low, high := max(first.least, 0), first.most
	for gap := 0; low < high; gap = min(2*gap+1, maxCost) {
		amount := max(high-gap, (low+high+1)/2)
		costsAsMuch := m.costsAtLeast(first, amount)
		if err := m.meter.Err(); err != nil {
			return 0, err
		}
		if possible, err := m.circuit.Solve(ctx, costsAsMuch); err != nil {
			return 0, err
		} else if possible {
			low = amount
		} else {
			high = amount - 1
		}
	}
	return low, nil
}

// CostsSoFar returns what a valid plan has cost after each step. It runs the plan once and asks no solver, so it ends
// before the first step whose cost may differ between runs.
func CostsSoFar(ctx context.Context, t *theory.Theory, steps []Step) (costs []int, err error) {
	nodes := Chain(steps)
	order, err := pricingOrder(t, nodes)
	if err != nil {
		return nil, err
	}
	m, total := start(ctx, t), 0
	charges := m.charges(nodes, order)
	if err := m.meter.Err(); err != nil {
		return nil, err
	}
	for _, c := range charges[:len(steps)] {
		for _, amount := range c.amounts {
			sure := slices.IndexFunc(amount, func(o option) bool { return o.when == cdcl.True })
			if sure < 0 {
				return costs, nil
			}
			total += amount[sure].object.Index
		}
		costs = append(costs, total)
	}
	return costs, nil
}

// pricingOrder sorts the nodes of a policy, unless it can have no cost.
func pricingOrder(t *theory.Theory, nodes []Node) ([]int, error) {
	order, failure := topologicalOrder(nodes)
	if hasEnvironment(t) {
		return nil, ErrEnvironment
	} else if slices.ContainsFunc(nodes, hasName) {
		return nil, ErrInfinite
	} else if failure != nil {
		return nil, errMalformed
	}
	return order, nil
}

func hasName(node Node) bool {
	return slices.ContainsFunc(node.Move.Args, func(o theory.Object) bool { return o.Kind != theory.Declared })
}

// stage is a point of a run at which it pays, or branches. A run that comes to it takes exactly one of its arcs, or ends if
// there is none.
type stage struct {
	arcs        []arc
	least, most int              // that a path from here costs
	atLeast     map[int]cdcl.Lit // by amount
}

type arc struct {
	when   cdcl.Lit
	amount int
	to     *stage
}

// neverEnds is the cost of a run that leaves the policy.
const neverEnds = math.MinInt / 2

// charge is what a run pays at a node of a policy, and how it leaves.
type charge struct {
	amounts []options
	routes  routes
}

// charges runs a policy, and returns the charge of each node.
func (m *machine) charges(nodes []Node, order []int) []charge {
	charges, hasCosts := make([]charge, len(nodes)), m.theory.HasCosts()
	m.paid = new([]options)
	m.walk(nodes, order, func(at int, reached cdcl.Lit, arrivals []arrival) {
		if nodes[at].Move.Action == nil {
			return
		}
		if *m.paid = nil; !hasCosts {
			*m.paid = []options{certainly(theory.Integer(1))}
		}
		charges[at].routes = m.branch(at, reached, nodes[at], arrivals)
		charges[at].amounts = *m.paid
	})
	return charges
}

// stages runs a policy, and returns the stage of its first node.
func (m *machine) stages(nodes []Node, order []int) *stage {
	charges := m.charges(nodes, order)
	stages, lost := make([]*stage, len(nodes)), &stage{least: neverEnds, most: neverEnds}
	for _, at := range slices.Backward(order) {
		arcs := []arc{{when: charges[at].routes.unmatched, to: lost}}
		for i, when := range charges[at].routes.byEdge {
			arcs = append(arcs, arc{when: when, to: stages[nodes[at].Next[i].To]})
		}
		stages[at] = m.newStage(arcs)
		for _, amount := range charges[at].amounts {
			arcs = nil
			for _, o := range amount {
				arcs = append(arcs, arc{when: o.when, amount: o.object.Index, to: stages[at]})
			}
			stages[at] = m.newStage(arcs)
		}
	}
	return stages[0]
}

func (m *machine) newStage(arcs []arc) *stage {
	s := &stage{arcs: slices.DeleteFunc(arcs, func(a arc) bool { return a.when == cdcl.False })}
	for i, a := range s.arcs {
		if a.amount > maxCost || a.amount+a.to.most > maxCost {
			m.meter.Stop(errCostly)
		} else if i == 0 {
			s.least, s.most = a.amount+a.to.least, a.amount+a.to.most
		} else {
			s.least, s.most = min(s.least, a.amount+a.to.least), max(s.most, a.amount+a.to.most)
		}
	}
	return s
}

// pay notes a cost statement that is run under a condition, if costs are wanted.
func (m *machine) pay(e theory.Cost, when cdcl.Lit) {
	if m.paid == nil {
		return
	}
	amounts := []option{{object: theory.Integer(0), when: when.Not()}}
	for _, o := range m.values(e.Amount) {
		if o.object == theory.Nothing {
			o.object = theory.Integer(0)
		}
		amounts = append(amounts, option{object: o.object, when: m.circuit.And(when, o.when)})
	}
	*m.paid = append(*m.paid, m.merged(amounts))
}

// costsAtLeast returns the condition for the rest of a run that comes to a stage to cost some amount or more. This is the
// translation of a pseudo-Boolean constraint by way of a decision diagram (Eén and Sörensson, "Translating Pseudo-Boolean
// Constraints into SAT", 2006), which builds only the amounts that are in doubt.
func (m *machine) costsAtLeast(s *stage, amount int) cdcl.Lit {
	if amount <= s.least || amount > s.most || !m.meter.Spend(len(s.arcs)) {
		return cdcl.Const(amount <= s.least)
	} else if known, ok := s.atLeast[amount]; ok {
		return known
	} else if s.atLeast == nil {
		s.atLeast = map[int]cdcl.Lit{}
	}
	var ways []cdcl.Lit
	for _, a := range s.arcs {
		ways = append(ways, m.circuit.And(a.when, m.costsAtLeast(a.to, amount-a.amount)))
	}
	s.atLeast[amount] = m.circuit.Or(ways...)
	return s.atLeast[amount]
}
