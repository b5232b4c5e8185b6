package shortest

import (
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/heap"
)

type node struct {
	belief belief
	// savings says, for each world, how much less than cost the dearest run to it has spent. It is nil if no action's
	// cost depends on the world.
	savings    []int
	parent     *node
	cost, toGo int
	action     int32
	isExpanded bool // at its present cost
}

func (n *node) plan() task.Plan {
	plan := task.Plan{}
	for ; n.parent != nil; n = n.parent {
		plan = append(plan, int(n.action))
	}
	slices.Reverse(plan)
	return plan
}

// search runs A* on the sample, raising the lower bound as it goes. It tries the first plan that it finds
// that is cheaper than the best; if there is none, the bound meets the best.
func (p *prover) search(h *heuristic) error {
	var open heap.Binary[int, [2]int, *node] // by least cost of a plan through the node; last in, first out
	seen := map[string]*node{}
	least, pushes := 0, 0
	var key []byte
	reach := func(b belief, savings []int, parent *node, action, cost int) {
		key = b.appendKey(key[:0])
		for _, saving := range savings {
			key = binary.AppendUvarint(key, uint64(saving))
		}
		n := seen[string(key)]
		if n == nil {
			toGo := h.estimate(b)
			if cost+toGo >= p.cost {
				return
			}
			n = &node{belief: slices.Clone(b), savings: savings, toGo: toGo}
			seen[string(key)] = n
			p.meter.States++
		} else if n.cost <= cost {
			return
		}
		n.parent, n.action, n.cost, n.isExpanded = parent, int32(action), cost, false
		pushes++
		open.Push([2]int{max(least, cost+n.toGo), -pushes}, n)
	}
	var savings []int
	if p.varies {
		savings = make([]int, len(p.sample))
	}
	reach(p.sample, savings, nil, 0, 0)
	var next belief
	for len(open) > 0 {
		first, n := open.Pop()
		least, p.atLeast, p.meter.Queue = first[0], max(p.atLeast, first[0]), len(open)
		if n.isExpanded {
			continue
		}
		n.isExpanded = true
		if p.space.isGoal(n.belief) {
			return p.try(n.plan())
		}
		for action, step := range p.prices {
			var err error
			if next, err = p.space.after(next, n.belief, action); err == nil && len(next) > 0 && p.varies {
				step, savings, err = p.spend(n, action, next)
			}
			if err != nil {
				return err
			} else if len(next) > 0 {
				reach(next, savings, n, action, n.cost+step)
			}
		}
	}
	p.atLeast = p.cost
	return nil
}

// spend returns how much an action adds to the dearest run, and the savings in the worlds that it leads to.
func (p *prover) spend(n *node, action int, next belief) (step int, savings []int, err error) {
	savings = slices.Repeat([]int{n.cost}, len(next))
	for i, w := range n.belief {
		err := p.space.eachOutcome(p.space.worlds[w].atoms, &p.task.Actions[action], func(to world, cost int) {
			place, _ := slices.BinarySearch(next, to)
			savings[place] = min(savings[place], n.savings[i]-cost)
		})
		if err != nil {
			return 0, nil, err
		}
	}
	step = -slices.Min(savings)
	for i := range savings {
		savings[i] += step
	}
	return step, savings, nil
}
