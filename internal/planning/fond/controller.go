package fond

import (
	"math"
	"slices"

	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/bitset"
)

// node does an action in the states of a partial state. In each of them the action is possible, and every edge that has
// a target leads into that target's partial state. The witness is a reachable state.
type node struct {
	partial
	action int32
	// edges share out the outcomes. The first is the lead, and goes to a lower rank. An end has none, and rank 0.
	edges []*edge
	rank  int
	// next is where the lead went at first. From all of the node's states, those leads are a weak plan.
	next      *node
	incoming  []*edge
	visited   int // in which tour
	isRemoved bool
}

// edge stands for the outcomes that agree with one on the pinned choices. It is open while it has no target. Choices are
// pinned only as a target needs them, so the outcomes that make no difference are never listed.
type edge struct {
	from, to *node
	outcome  outcome
	pinned   bitset.Set
	state    forward.State // after that outcome in the witness
}

func (e *edge) isLead() bool { return e.from != nil && e == e.from.edges[0] }

// controller is a graph of nodes, which is a strong cyclic policy once its entry leads to no open edge.
type controller struct {
	world    *dynamics
	entry    *edge // from no node, with the initial state
	nodes    index[*node]
	byAction [][]*node
	// A particular state is served only by a node that has it as witness, since sharing one has failed before.
	particular forward.Registry

	// A tour visits what the entry leads to, depth first and leads first. So the nodes near the goal are complete before
	// others come to depend on them.
	tour       int
	agenda     []*edge
	edges      int
	tourStart  int64 // in work
	hasOrphans bool  // perhaps: visited nodes that the entry no longer leads to
}

const anyRank = math.MaxInt

func newController(d *dynamics) controller {
	entry := &edge{state: d.space.Start()}
	return controller{
		world: d, entry: entry, nodes: newIndex[*node](d.task, d.meter), byAction: make([][]*node, len(d.task.Actions)),
		tour: 1, agenda: []*edge{entry},
	}
}

// nextOpen returns an edge to close, or nil if none is left.
func (c *controller) nextOpen() *edge {
	m := c.world.meter
	if c.hasOrphans && m.Spent()-c.tourStart > 256*int64(c.edges) {
		c.tour, c.tourStart, c.hasOrphans = c.tour+1, m.Spent(), false
		c.agenda = append(c.agenda[:0], c.entry)
	}
	for len(c.agenda) > 0 {
		last := len(c.agenda) - 1
		e := c.agenda[last]
		isLive := e.from == nil || !e.from.isRemoved
		if isLive && e.to == nil {
			m.Queue = last
			return e
		}
		m.Add(16)
		if c.agenda = c.agenda[:last]; isLive && e.to.visited != c.tour {
			e.to.visited = c.tour
			for _, out := range slices.Backward(e.to.edges) {
				c.agenda = append(c.agenda, out)
			}
		}
	}
	return nil
}

// match returns a node of the least rank that serves a state, or nil if none has at most the given rank.
func (c *controller) match(s forward.State, rank int) (best *node) {
	_, isParticular := c.particular.Find(s)
	c.nodes.covering(s, func(n *node) bool {
		if n.rank <= rank && (!isParticular || slices.Equal(n.witness, s)) {
			best, rank = n, n.rank-1
		}
		return rank >= 0
	})
	if rank >= 0 && c.world.space.IsGoal(s) {
		best = &node{partial: around(s)}
		c.world.justifier.begin(s, &best.partial)
		c.world.justifier.justify(&c.world.task.Goal)
		c.nodes.insert(&best.partial, best)
	}
	return best
}

// adopt makes a node of each step of a plan, and returns the first.
func (c *controller) adopt(plan weakPlan) *node {
	next := plan.end
	for _, s := range slices.Backward(plan.steps) {
		n := &node{partial: around(s.state), action: s.action, rank: next.rank + 1, next: next}
		c.world.justifier.begin(s.state, &n.partial)
		c.world.justifier.justify(&c.world.task.Actions[s.action].Pre)
		c.connect(c.addEdge(n, s.outcome, bitset.New(len(s.outcome))), next)
		c.nodes.insert(&n.partial, n)
		c.byAction[s.action], next = append(c.byAction[s.action], n), n
	}
	return next
}

func (c *controller) addEdge(n *node, o outcome, pinned bitset.Set) *edge {
	e := &edge{from: n, outcome: o, pinned: pinned, state: c.world.after(step{state: n.witness, action: n.action, outcome: o})}
	n.edges = append(n.edges, e)
	c.edges++
	c.schedule(e)
	return e
}

// schedule puts an open edge on the agenda, if the tour is past its node.
func (c *controller) schedule(e *edge) {
	if e.from == nil || e.from.visited == c.tour {
		c.agenda = append(c.agenda, e)
	}
}

// connect gives an edge a target that covers its state, and regresses what that needs to a fixed point. An edge whose
// target no longer covers its state is open again.
func (c *controller) connect(e *edge, target *node) {
	e.to, target.incoming = target, append(target.incoming, e)
	if !c.strengthen(e) {
		return
	}
	for grown := []*node{e.from}; len(grown) > 0; grown = grown[1:] {
		n := grown[0]
		n.incoming = slices.DeleteFunc(n.incoming, func(in *edge) bool {
			if in.from != nil && in.from.isRemoved {
				return true
			} else if !n.covers(in.state) {
				c.reopen(in)
				return true
			} else if c.strengthen(in) {
				grown = append(grown, in.from)
			}
			return false
		})
	}
}

// strengthen regresses the target of an edge into its node, and reports whether the node needs more than it did. The
// outcomes that the edge no longer stands for get open edges.
func (c *controller) strengthen(e *edge) bool {
	n := e.from
	if n == nil {
		return false
	}
	size, needed := n.fixed.Count(), slices.Clone(e.pinned)
	c.world.regress(step{state: n.witness, action: n.action, outcome: e.outcome}, &e.to.partial, &n.partial, needed)
	needed.RemoveAll(e.pinned)
	for choice := range needed.All() {
		e.pinned.Add(choice)
		for branch := range c.world.task.Actions[n.action].Choices[choice] {
			if branch != e.outcome[choice] {
				c.addEdge(n, e.outcome.with(choice, branch), slices.Clone(e.pinned))
			}
		}
	}
	return n.fixed.Count() > size
}

func (c *controller) reopen(e *edge) {
	e.to, c.hasOrphans = nil, true
	c.schedule(e)
}

// remove takes out a node, and those whose leads go to it, which PR2 calls poisoning.
func (c *controller) remove(first *node) {
	for doomed := []*node{first}; len(doomed) > 0; doomed = doomed[1:] {
		n := doomed[0]
		if n.isRemoved {
			continue
		}
		n.isRemoved, c.edges = true, c.edges-len(n.edges)
		c.nodes.remove(&n.partial)
		for _, in := range n.incoming {
			if in.isLead() {
				doomed = append(doomed, in.from)
			} else {
				c.reopen(in)
			}
		}
		n.incoming = nil
	}
}

// withdraw removes the nodes that do an action where it has been forbidden.
func (c *controller) withdraw(action int32, where clause) {
	c.world.meter.Add(16 * len(c.byAction[action]))
	c.byAction[action] = slices.DeleteFunc(c.byAction[action], func(n *node) bool {
		if !where.holds(n.witness) {
			c.remove(n)
		}
		return n.isRemoved
	})
}
