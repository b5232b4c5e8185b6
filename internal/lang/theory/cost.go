package theory

import "slices"

// HasCosts reports whether any action has a Cost statement. A step then costs the sum of those that it runs, and
// otherwise 1.
func (t *Theory) HasCosts() bool {
	return slices.ContainsFunc(t.Actions, func(a *Action) bool { return len(readByCosts(a.Effects)) > 0 })
}

// CostedSlice is Slice, but also keeps what decides the cost of each step.
func (t *Theory) CostedSlice(formulas ...Formula) FluentSet {
	formulas = slices.Clip(formulas)
	for _, a := range t.Actions {
		formulas = append(formulas, readByCosts(a.Effects))
	}
	return t.Slice(formulas...)
}

// readByCosts returns a formula that has the amounts of some statements in it, and the conditions on the way to them.
// It is empty if they have no cost.
func readByCosts(effects []Effect) (read And) {
	for _, e := range effects {
		if cost, ok := e.(Cost); ok {
			read = append(read, Reading(cost.Amount))
		}
		for _, b := range blocks(e) {
			if inside := readByCosts(b.effects); len(inside) > 0 {
				read = append(read, b.guards, inside)
			}
		}
	}
	return read
}
