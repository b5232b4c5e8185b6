package classical

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
	"ken.example/ken/internal/support/bitset"
)

// landmarkBudget bounds the work of finding landmarks. Past it, there are only the goal's literals.
const landmarkBudget = 1 << 29

// landmarks are literals that every plan makes true at some point. They only guide a search, as in LAMA (Richter and
// Westphal, JAIR 2010): it counts those that a path has yet to reach, or to reach again.
type landmarks struct {
	all     []landmark
	numbers map[task.Literal]int32
}

type landmark struct {
	literal task.Literal
	isGoal  bool
	enables []int32 // the landmarks that need this one when they first become true: greedy-necessary orders
	undoers []int32 // of a goal, the landmarks that cannot be reached while it stays true: reasonable orders
}

func newLandmarks(p *problem) *landmarks {
	marks := &landmarks{numbers: map[task.Literal]int32{}}
	for _, l := range forward.Required(&p.task.Goal) {
		marks.all[marks.number(l)].isGoal = true
	}
	p.meter.Attempt(landmarkBudget, func() {
		c := newCauses(p)
		for _, fact := range c.labels[p.graph.Goal] {
			if fact < p.graph.Truth {
				marks.number(task.Literal(fact))
			}
		}
		for i := int32(0); int(i) < len(marks.all) && p.meter.Spend(16); i++ {
			for _, fact := range c.justBefore(int32(marks.all[i].literal)) {
				earlier := marks.number(task.Literal(fact))
				marks.all[earlier].enables = append(marks.all[earlier].enables, i)
			}
		}
		if p.pairs != nil {
			marks.orderGoals(p)
		}
	})
	return marks
}

func (marks *landmarks) number(l task.Literal) int32 {
	n, isKnown := marks.numbers[l]
	if !isKnown {
		n = int32(len(marks.all))
		marks.numbers[l], marks.all = n, append(marks.all, landmark{literal: l})
	}
	return n
}

// orderGoals finds the undoers (Hoffmann, Porteous and Sebastia, JAIR 2004).
func (marks *landmarks) orderGoals(p *problem) {
	derived := derivedAtoms(p.task)
	survivors, beside := bitset.New(len(p.task.Atoms)), bitset.New(len(p.task.Atoms))
	for i, mark := range marks.all {
		achievers := p.graph.Achievers.At(int32(mark.literal))
		isIndirect := func(o int32) bool { return p.graph.Actions[o] == forward.NoAction }
		if p.start.Holds(mark.literal) || slices.ContainsFunc(achievers, isIndirect) {
			continue
		}
		clear(survivors)
		for _, operator := range achievers {
			o := newOutline(&p.task.Actions[p.graph.Actions[operator]], derived)
			if !p.meter.Spend(256 + len(beside)*(len(o.before)+len(o.after))) {
				return
			}
			copy(beside, p.pairs.atoms)
			p.pairs.narrow(beside, o.before)
			p.pairs.narrow(beside, o.after)
			for _, a := range o.deleted {
				beside.Remove(int(a))
			}
			for _, a := range o.adds {
				beside.Add(int(a))
			}
			survivors.AddAll(beside)
		}
		p.meter.Add(len(marks.all))
		for j := range marks.all {
			if goal := &marks.all[j]; goal.isGoal && goal.literal.Value() && !survivors.Has(int(goal.literal.Atom())) {
				goal.undoers = append(goal.undoers, int32(i))
			}
		}
	}
}

// advance adds the landmarks of a state to those that the path to it has reached, and counts those that are still needed.
func (marks *landmarks) advance(reached bitset.Set, state forward.State) (needed int) {
	for i := range marks.all {
		if state.Holds(marks.all[i].literal) {
			reached.Add(i)
		}
	}
	isAhead := func(i int32) bool { return !reached.Has(int(i)) }
	for i := range marks.all {
		mark := &marks.all[i]
		if state.Holds(mark.literal) {
			if slices.ContainsFunc(mark.undoers, isAhead) {
				needed++
			}
		} else if mark.isGoal || !reached.Has(i) || slices.ContainsFunc(mark.enables, isAhead) {
			needed++
		}
	}
	return needed
}

// causes labels each fact of the relaxation with those that every way to it passes (Zhu and Givan, ICAPS 2003; Keyder,
// Richter and Helmert, ECAI 2010). Facts of the start have empty labels.
type causes struct {
	*problem
	labels    [][]int32 // by fact
	isReached []bool    // by fact
	missing   []int     // by operator, its needs that are not reached
	stamps    []int     // by fact; those with the present stamp are the set in hand
	stamp     int
	before    map[int32][]int32 // see justBefore
}

func newCauses(p *problem) *causes {
	g := p.graph
	c := &causes{
		problem: p, labels: make([][]int32, g.Facts), isReached: make([]bool, g.Facts), missing: make([]int, len(g.Actions)),
		stamps: make([]int, g.Facts), before: map[int32][]int32{},
	}
	for o := range c.missing {
		c.missing[o] = len(g.Needs.At(int32(o)))
	}
	var queue, union []int32
	isQueued := make([]bool, len(g.Actions))
	changed := func(fact int32) {
		for _, o := range g.Readers.At(fact) {
			if !c.isReached[fact] {
				c.missing[o]--
			}
			if p.meter.Add(2); c.missing[o] == 0 && !isQueued[o] {
				isQueued[o], queue = true, append(queue, o)
			}
		}
		c.isReached[fact] = true
	}
	for _, fact := range g.Holding(nil, p.start) {
		changed(fact)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if !p.meter.Spend(16) {
			clear(c.labels)
			break
		}
		isQueued[queue[0]] = false
		union = c.gather(union[:0], queue[0])
		for _, fact := range g.Gives.At(queue[0]) {
			label := c.labels[fact]
			if c.isReached[fact] {
				c.labels[fact] = slices.DeleteFunc(label, func(f int32) bool { return f != fact && c.stamps[f] != c.stamp })
			} else {
				c.labels[fact] = append(slices.Clone(union), fact)
			}
			if p.meter.Add(4 * len(c.labels[fact])); len(c.labels[fact]) != len(label) {
				changed(fact)
			}
		}
	}
	return c
}

// gather takes in hand, and appends, the facts in the labels of what an operator needs.
func (c *causes) gather(union []int32, operator int32) []int32 {
	c.stamp++
	for _, need := range c.graph.Needs.At(operator) {
		c.meter.Add(4 + 2*len(c.labels[need]))
		for _, fact := range c.labels[need] {
			if c.stamps[fact] != c.stamp {
				c.stamps[fact], union = c.stamp, append(union, fact)
			}
		}
	}
	return union
}

// justBefore returns the literals that are needed by all the operators that can be the first to give a fact.
func (c *causes) justBefore(fact int32) []int32 {
	shared, isKnown := c.before[fact]
	if isKnown || len(c.labels[fact]) == 0 {
		return shared
	}
	isFirst := true
	for _, o := range c.graph.Achievers.At(fact) {
		if c.gather(nil, o); c.missing[o] > 0 || c.stamps[fact] == c.stamp || !c.meter.Spend(64) {
			continue
		}
		var literals []int32
		for _, need := range c.graph.Needs.At(o) {
			if need < c.graph.Truth {
				literals = append(literals, need)
			} else {
				literals = append(literals, c.justBefore(need)...)
			}
		}
		if slices.Sort(literals); isFirst {
			shared, isFirst = slices.Compact(literals), false
			continue
		}
		shared = slices.DeleteFunc(shared, func(l int32) bool {
			_, isNeeded := slices.BinarySearch(literals, l)
			return !isNeeded
		})
	}
	c.before[fact] = shared
	return shared
}
