package certify

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/recheck/certify/bdd"
	"ken.example/ken/internal/recheck/certify/cdcl"
	"ken.example/ken/internal/support/seq"
)

// converter turns literals of a machine's circuit into diagrams, whose variables are the inputs of the circuit. An input
// is either that of a row, for good, or a choice, which serves one step.
type converter struct {
	*machine
	diagrams  *bdd.Diagrams
	variables map[*row]bdd.Var
	owners    map[bdd.Var]*row

	care      bdd.Ref // where the diagrams are right
	converted map[cdcl.Lit]bdd.Ref
}

// variable returns that of a row. It gets a place in the order only once something constrains it.
func (c *converter) variable(r *row) bdd.Var {
	if c.variables[r] == 0 {
		c.own(r, bdd.Var(c.circuit.Var()))
	}
	return c.variables[r]
}

func (c *converter) own(r *row, v bdd.Var) { c.variables[r], c.owners[v] = v, r }

func (c *converter) careFor(set bdd.Ref) {
	if c.care != set {
		c.care, c.converted = set, map[cdcl.Lit]bdd.Ref{}
	}
}

// support lists, depth first, the inputs on which a literal depends, but for those under gates that are converted.
func (c *converter) support(l cdcl.Lit) (inputs []bdd.Var) {
	seen := map[cdcl.Lit]bool{cdcl.False: true}
	var visit func(cdcl.Lit)
	visit = func(l cdcl.Lit) {
		if l = l.Positive(); seen[l] {
			return
		}
		seen[l] = true
		if _, isConverted := c.converted[l]; c.circuit.Inputs(l) == nil {
			inputs = append(inputs, bdd.Var(l))
		} else if !isConverted {
			for _, areGates := range []bool{true, false} { // so a counter's inputs come in the order in which it takes them
				for _, input := range c.circuit.Inputs(l) {
					if (c.circuit.Inputs(input) != nil) == areGates {
						visit(input)
					}
				}
			}
		}
	}
	visit(l)
	return inputs
}

// place puts related variables near each other in the order, and keeps the values of a function's place together.
func (c *converter) place(related []bdd.Var) {
	if !slices.ContainsFunc(related, func(v bdd.Var) bool { return !c.diagrams.IsPlaced(v) }) {
		return
	}
	var all []bdd.Var
	seen := map[*cell]bool{nil: true}
	for _, v := range related {
		if r := c.owners[v]; r != nil && !seen[r.cell] {
			seen[r.cell] = true
			all = append(all, seq.Map(c.liveRows(r.cell), c.variable)...)
		}
		if r := c.owners[v]; r == nil || !r.isLive {
			all = append(all, v)
		}
	}
	c.diagrams.Place(all)
}

// diagram returns a function that agrees with a literal on the care set, and is constant if the literal is so there.
func (c *converter) diagram(l cdcl.Lit) bdd.Ref {
	if l > cdcl.True {
		c.place(c.support(l))
	}
	return c.convert(l)
}

func (c *converter) convert(l cdcl.Lit) bdd.Ref {
	gate := l.Positive()
	f, isConverted := c.converted[gate]
	switch inputs := c.circuit.Inputs(gate); {
	case isConverted || gate == cdcl.False:
		return f.Is(l == gate)
	case inputs == nil:
		f = c.diagrams.Within(c.diagrams.Of(bdd.Var(gate)), c.care)
	default:
		f = c.diagrams.All(seq.Map(inputs, c.convert))
	}
	c.converted[gate] = f
	return f.Is(l == gate)
}

// fewInputs is the most that a condition has if it is cheaper to convert by itself than within a set.
const fewInputs = 8

// conjunction returns the set in which all the conditions hold. Those that tie a few places together go first: they
// decide the order, which a count over many can follow, and they narrow the set within which that is converted.
func (c *converter) conjunction(conditions []cdcl.Lit) bdd.Ref {
	type conjunct struct {
		condition cdcl.Lit
		inputs    []bdd.Var
		places    int
	}
	c.care, c.converted = bdd.True, map[cdcl.Lit]bdd.Ref{}
	conjuncts := seq.Map(conditions, func(l cdcl.Lit) conjunct {
		inputs := c.support(l)
		return conjunct{condition: l, inputs: inputs, places: c.places(inputs)}
	})
	slices.SortStableFunc(conjuncts, func(a, b conjunct) int { return cmp.Compare(a.places, b.places) })
	for _, ties := range []bool{true, false} {
		for _, part := range conjuncts {
			if (part.places > 1) == ties {
				c.place(part.inputs)
			}
		}
	}
	isLarge := func(part conjunct) bool { return len(part.inputs) > fewInputs && part.places > 1 }
	set := c.diagrams.All(seq.Map(slices.DeleteFunc(slices.Clone(conjuncts), isLarge), func(part conjunct) bdd.Ref { return c.convert(part.condition) }))
	for _, part := range conjuncts {
		if isLarge(part) {
			c.careFor(set)
			set = c.diagrams.And(set, c.convert(part.condition))
		}
	}
	c.careFor(set)
	return set
}

// places counts some inputs, taking the values of a function's place as one.
func (c *converter) places(inputs []bdd.Var) (count int) {
	seen := map[*cell]bool{}
	for _, v := range inputs {
		if r := c.owners[v]; r == nil || r.cell == nil {
			count++
		} else {
			seen[r.cell] = true
		}
	}
	return count + len(seen)
}
