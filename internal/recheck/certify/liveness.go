package certify

import (
	"slices"

	"ken.example/ken/internal/recheck/certify/cdcl"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/seq"
)

// findLive marks at each point the facts that some run from there may read before it writes them, as a compiler's analysis of
// strongly live variables does. Worlds that agree on those have the same runs.
func (c *controller) findLive() {
	before := make([][]int, len(c.points))
	for i, p := range c.points {
		for _, e := range p.exits {
			before[e.to] = append(before[e.to], i)
		}
	}
	isStale, order := bitset.Full(len(c.points)), seq.Range(0, len(c.points))
	for isStale.Count() > 0 && c.meter.Spend(len(order)) {
		slices.Reverse(order) // edges lead both ways, and each sweep carries facts far along one of them
		for _, i := range order {
			if !isStale.Has(i) {
				continue
			}
			if isStale.Remove(i); c.growLive(&c.points[i]) {
				for _, j := range before[i] {
					isStale.Add(j)
				}
			}
		}
	}
}

// growLive reports whether it has found more.
func (c *controller) growLive(p *point) bool {
	count := p.live.Count()
	for _, o := range p.outcomes {
		if !c.meter.Spend(len(p.live)) {
			return false
		}
		needed, read := c.neededAfter(o, p.exits), slices.Clone(o.risks)
		for slot, value := range o.writes {
			if needed.Has(slot) {
				needed.Remove(slot)
				read = append(read, value)
			}
		}
		p.live.AddAll(needed)
		c.addSupport(p.live, read)
	}
	return p.live.Count() > count
}

// neededAfter returns the facts that matter after an outcome. It passes over the exits that the outcome's own writes rule out.
func (c *controller) neededAfter(o outcome, exits []exit) bitset.Set {
	needed := bitset.New(len(c.changed))
	for _, e := range exits {
		when := seq.Map(e.when, func(l cdcl.Lit) cdcl.Lit {
			if slot, isInput := c.slots[l.Positive()]; isInput {
				if value, isWritten := o.writes[slot]; isWritten {
					return value.Is(l == l.Positive())
				}
			}
			return l
		})
		if slices.Contains(when, cdcl.False) {
			continue
		}
		c.addSupport(needed, e.when)
		needed.AddAll(c.points[e.to].live)
		if !slices.ContainsFunc(when, func(l cdcl.Lit) bool { return l != cdcl.True }) {
			break
		}
	}
	return needed
}

func (c *controller) addSupport(set bitset.Set, lits []cdcl.Lit) {
	for _, l := range lits {
		for _, slot := range c.support(l) {
			set.Add(slot)
		}
	}
}
