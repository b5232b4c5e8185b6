package derive

import (
	"slices"

	"ken.example/ken/internal/support/meter"
)

// maxCutWork bounds the work on one set. Stopping early only weakens the bound.
const maxCutWork = 1 << 24

// landmark is a disjunctive action landmark: every derivation of some set uses one of its moves. Each of them
// is charged its steps, and no move is charged more in all than it costs. By that cost partitioning, the steps of
// the landmarks add up to a lower bound.
type landmark struct {
	moves []int32
	steps int
}

// lmCut finds landmarks by LM-cut (Helmert and Domshlak, ICAPS 2009). A state starts from those of its parent
// (Pommerening and Helmert, "Incremental LM-cut", ICAPS 2013). The costs of its relaxation are what the current
// landmarks leave uncharged.
type lmCut struct {
	*relaxation
	meter   *meter.Meter
	current []*landmark
	total   int
	inZone  []bool
	undone  []bool
	zone    []node
	cut     []int32
}

func newLMCut(r *relaxation, m *meter.Meter) *lmCut {
	return &lmCut{relaxation: r, meter: m, inZone: make([]bool, r.nodes), undone: make([]bool, len(r.moves))}
}

// load starts from the landmarks of a set that still hold once these moves are undone.
func (c *lmCut) load(landmarks []*landmark, undone []int32) {
	for _, l := range c.current {
		for _, w := range l.moves {
			c.cost[w] += l.steps
		}
		c.meter.Add(len(l.moves))
	}
	c.current, c.total = c.current[:0], 0
	for _, w := range undone {
		c.undone[w] = true
	}
	for _, l := range landmarks {
		if !slices.ContainsFunc(l.moves, func(w int32) bool { return c.undone[w] }) {
			c.charge(l)
		}
	}
	for _, w := range undone {
		c.undone[w] = false
	}
}

func (c *lmCut) charge(l *landmark) {
	for _, w := range l.moves {
		c.cost[w] -= l.steps
	}
	c.current = append(c.current, l)
	c.total += l.steps
}

// estimate adds landmarks until the set costs nothing, and returns the bound.
func (c *lmCut) estimate(set []node) int {
	c.explore(hMax)
	c.meter.Add(4 * len(c.moves))
	for limit := c.meter.Spent() + maxCutWork; ; {
		costliest := slices.MaxFunc(set, func(a, b node) int { return c.value[a] - c.value[b] })
		if c.value[costliest] == unlimited { // it follows only from the root of its module
			return maxCount
		}
		if !c.meter.Spend(len(set)) || c.meter.Spent() > limit || c.value[costliest] == 0 {
			return c.total + c.value[costliest]
		}
		cut := c.cutAround(costliest)
		c.charge(cut)
		c.meter.Add(c.lower(cut.moves))
	}
}

// cutAround grows the goal zone from a needed node, down the moves that cost nothing. The first node of the zone
// to be derived has no premise in it, so the moves into the zone from outside are a landmark. Unlike LM-cut's
// usual cut, this takes no pass forwards from the facts.
func (c *lmCut) cutAround(needed node) *landmark {
	c.zone, c.inZone[needed] = append(c.zone[:0], needed), true
	for i := 0; i < len(c.zone); i++ {
		for _, w := range c.ways.of(c.zone[i]) {
			if c.cost[w] == 0 && c.missing[w] == 0 && !c.startsInZone(w) {
				c.zone, c.inZone[c.costliest[w]] = append(c.zone, c.costliest[w]), true
			}
		}
	}
	c.cut = c.cut[:0]
	steps := unlimited
	for _, v := range c.zone {
		for _, w := range c.ways.of(v) {
			if c.missing[w] == 0 && !c.startsInZone(w) {
				c.cut, steps = append(c.cut, w), min(steps, c.cost[w])
			}
		}
	}
	for _, v := range c.zone {
		c.inZone[v] = false
		c.meter.Add(4 * len(c.ways.of(v)))
	}
	return &landmark{moves: slices.Clone(c.cut), steps: steps}
}

func (c *lmCut) startsInZone(w int32) bool {
	return slices.ContainsFunc(c.moves[w].premises, func(p node) bool { return c.inZone[p] })
}
