package world

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// scan goes through the facts that match an atom with plain arguments, binding its other variables for then.
func (c *compiler) scan(atom theory.Atom, bound scope, then test) test {
	m, table, pattern := c.Machine, c.table(atom.Fluent), c.fact(atom, bound)
	known, prefix := pattern.known, c.prefix(atom, bound)
	var outputs []Field
	var cells []*uint64
	for i, field := range c.program.Facts.relations[atom.Fluent.Index].fields {
		if v, ok := atom.Args[i].(*theory.Variable); ok && !bound.has(v) {
			outputs, cells = append(outputs, field), append(cells, c.cell(v))
		}
	}
	if then == nil {
		return func() bool {
			key := pattern.fill()
			for _, fact := range narrow(*table, key, prefix) {
				if fact&known == key {
					return true
				}
			}
			return false
		}
	}
	return func() bool {
		if !m.meter.Spend(1) {
			return true
		}
		key := pattern.fill()
		for _, fact := range narrow(*table, key, prefix) {
			if fact&known != key {
				continue
			}
			for i, cell := range cells {
				*cell = outputs[i].value(fact)
			}
			if then() {
				return true
			}
		}
		return false
	}
}

// prefix returns the bits of an atom's facts before its first argument that has no value.
func (c *compiler) prefix(atom theory.Atom, bound scope) Tuple {
	for i, field := range c.program.Facts.relations[atom.Fluent.Index].fields {
		if !bound.has(atom.Args[i]) {
			return ^(field.place(field.mask+1) - 1)
		}
	}
	return ^Tuple(0)
}

// narrow cuts a long table down to the facts that agree with key on the leading bits in prefix.
func narrow(table []Tuple, key, prefix Tuple) []Tuple {
	if len(table) <= 16 {
		return table
	}
	return narrowLong(table, key&prefix, key|^prefix)
}

func narrowLong(table []Tuple, least, greatest Tuple) []Tuple {
	from, _ := slices.BinarySearch(table, least)
	to, _ := slices.BinarySearch(table, greatest+1)
	return table[from:to]
}

// everyObject tries the active domain, which is the constants and the objects in use, and then one new object,
// which stands for all the others.
func (c *compiler) everyObject(v *theory.Variable, then test) test {
	m, cell, sort, constants := c.Machine, c.cell(v), v.Sort, uint64(len(v.Sort.Constants))
	return func() bool {
		if !m.meter.Spend(1) {
			return true
		}
		for value := range constants {
			*cell = value
			if then() {
				return true
			}
		}
		if sort.Finite {
			return false
		}
		inUse := len(m.objects)
		for slot := range inUse {
			if m.objects[slot] == sort {
				*cell = constants + uint64(slot)
				if then() {
					return true
				}
			}
		}
		*cell = constants + uint64(inUse)
		done := !m.push(sort) || then()
		m.objects = m.objects[:inUse]
		return done
	}
}

// everyNumber tries the members of a range, within the limits that the goals set.
func (c *compiler) everyNumber(v *theory.Variable, goals []theory.Formula, bound scope, then test) test {
	compile := func(t theory.Term) value { return c.value(t, bound) }
	lowTerms, highTerms := limits(v, goals, bound)
	m, cell, lows, highs := c.Machine, c.cell(v), seq.Map(lowTerms, compile), seq.Map(highTerms, compile)
	return func() bool {
		from, to := v.Sort.Range.Low, v.Sort.Range.High
		for _, low := range lows {
			from = max(from, low())
		}
		for _, high := range highs {
			to = min(to, high())
		}
		for n := from; n <= to; n++ {
			if *cell = uint64(n - v.Sort.Range.Low); !m.meter.Spend(1) || then() {
				return true
			}
		}
		return false
	}
}
