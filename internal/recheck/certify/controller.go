package certify

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/cdcl"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/seq"
)

// Controller checks the policy of an agent that always knows the world, whose edges have When in place of Sensed. It returns
// nil if the policy is strong cyclic (Cimatti, Pistore, Roveri and Traverso, "Weak, strong, and strong cyclic planning via
// symbolic model checking", AIJ 2003): no run fails, and from wherever a run can come, some run ends.
//
// It visits each pair of a node and a world that can be reached. A small policy can reach a vast number of worlds, so it keeps
// only the facts that are live at the node (liveness.go), which loses nothing.
func Controller(ctx context.Context, t *theory.Theory, goal theory.Formula, nodes []Node) (*Failure, error) {
	bySensing := func(n Node) bool { return slices.ContainsFunc(n.Next, func(e Edge) bool { return len(e.Sensed) > 0 }) }
	if hasEnvironment(t) {
		return nil, ErrEnvironment
	} else if slices.ContainsFunc(nodes, bySensing) {
		return nil, ErrUnseen
	} else if failure := malformed(nodes); failure != nil {
		return failure, nil
	}
	c, err := newController(start(ctx, t), goal, nodes)
	if err != nil {
		return nil, err
	}
	c.findLive()
	if failure := c.explore(); failure != nil || c.meter.Err() != nil {
		return failure, c.meter.Err()
	}
	return c.findTrap(), nil
}

func malformed(nodes []Node) *Failure {
	if len(nodes) == 0 {
		return &Failure{Kind: BadIndex}
	}
	for i, node := range nodes {
		if node.Move.Action != nil && !fits(node.Move) {
			return &Failure{Kind: BadMove, At: i}
		} else if slices.ContainsFunc(node.Next, func(e Edge) bool { return e.To < 0 || e.To >= len(nodes) }) {
			return &Failure{Kind: BadIndex, At: i}
		}
	}
	return nil
}

type controller struct {
	*stepper
	points []point // by node

	pairs   []pair // in the order of their discovery
	numbers map[string]int
}

// point is a node, encoded.
type point struct {
	transition
	isEnd bool
	exits []exit
	live  bitset.Set
}

// exit is an edge, with its literals as conditions on the world after the action.
type exit struct {
	when []cdcl.Lit
	to   int
}

type pair struct {
	node   int
	world  bitset.Set // until it is expanded
	before []int      // the pairs that lead to it
}

func newController(m *machine, goal theory.Formula, nodes []Node) (*controller, error) {
	var moves []theory.Move
	numbers := map[string]int{}
	distinct := seq.Map(nodes, func(node Node) int {
		key := fmt.Sprintf("%p%v", node.Move.Action, node.Move.Args)
		if _, isKnown := numbers[key]; !isKnown {
			numbers[key], moves = len(moves), append(moves, node.Move)
		}
		return numbers[key]
	})
	s, transitions, err := newStepper(m, goal, moves)
	if err != nil {
		return nil, err
	}
	s.restore(nil)
	c := &controller{stepper: s, numbers: map[string]int{}}
	for i, node := range nodes {
		p := point{transition: transitions[distinct[i]], isEnd: node.Move.Action == nil, live: bitset.New(len(s.changed))}
		if !p.isEnd {
			p.exits = seq.Map(node.Next, func(e Edge) exit { return exit{when: seq.Map(e.When, s.literal), to: e.To} })
		}
		c.points = append(c.points, p)
	}
	return c, nil
}

// reach takes over the world, and returns the number of its pair.
func (c *controller) reach(node int, world bitset.Set) int {
	world.KeepOnly(c.points[node].live)
	c.key = binary.AppendUvarint(c.key[:0], uint64(node))
	for slot := range world.All() {
		c.key = binary.AppendUvarint(c.key, uint64(slot))
	}
	number, isKnown := c.numbers[string(c.key)]
	if !isKnown {
		number = len(c.pairs)
		c.numbers[string(c.key)], c.pairs = number, append(c.pairs, pair{node: node, world: world})
	}
	return number
}

// explore goes breadth first, so that a failure is one of the nearest.
func (c *controller) explore() *Failure {
	c.reach(0, c.initial)
	for i := 0; i < len(c.pairs); i++ {
		node, world := c.pairs[i].node, c.pairs[i].world
		p := &c.points[node]
		c.pairs[i].world = nil
		for _, o := range p.outcomes {
			if !c.meter.Spend(1 + len(world)) {
				return nil
			}
			c.enterWorld(world)
			if failure := c.failureOf(p.risks, o); failure != nil {
				failure.At = node
				return failure
			} else if p.isEnd {
				continue
			}
			c.enterWorld(c.after(o))
			taken := slices.IndexFunc(p.exits, func(e exit) bool {
				return !slices.ContainsFunc(e.when, func(l cdcl.Lit) bool { return !c.holds(l) })
			})
			if taken < 0 {
				return &Failure{Kind: NoBranch, At: node, Wrong: c.tested(p.exits)}
			}
			next := c.reach(p.exits[taken].to, c.world)
			c.pairs[next].before = append(c.pairs[next].before, i)
		}
	}
	return nil
}

// failureOf describes the first of the risks that comes about in the present world, if any does.
func (c *controller) failureOf(risks []risk, o outcome) (failure *Failure) {
	for i, r := range risks {
		if !c.holds(o.risks[i]) {
			continue
		} else if failure == nil {
			failure = &Failure{Kind: r.kind}
		}
		failure.Wrong = append(failure.Wrong, r.wrong...)
	}
	return failure
}

// tested lists the facts that can change and that some exits ask about, as they are in the present world.
func (c *controller) tested(exits []exit) (literals []Literal) {
	slots := bitset.New(len(c.changed))
	for _, e := range exits {
		c.addSupport(slots, e.when)
	}
	for slot := range slots.All() {
		literals = append(literals, Literal{Fact: c.changed[slot].fact(), Holds: c.world.Has(slot)})
	}
	return literals
}

// findTrap looks for a pair from which no end can be reached.
func (c *controller) findTrap() *Failure {
	canEnd := seq.Map(c.pairs, func(p pair) bool { return c.points[p.node].isEnd })
	queue := slices.DeleteFunc(seq.Range(0, len(c.pairs)), func(i int) bool { return !canEnd[i] })
	for ; len(queue) > 0; queue = queue[1:] {
		for _, i := range c.pairs[queue[0]].before {
			if !canEnd[i] {
				canEnd[i], queue = true, append(queue, i)
			}
		}
	}
	if i := slices.Index(canEnd, false); i >= 0 {
		return &Failure{Kind: Trap, At: c.pairs[i].node}
	}
	return nil
}
