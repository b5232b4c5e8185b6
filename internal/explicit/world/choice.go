package world

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// newcomer is an object that a pick has brought in. It stays among the machine's objects for the rest of the move, so
// that a later pick may take it too.
type newcomer struct {
	slot int
	sort *theory.Sort
}

// bring returns a slot for a new object, unless there is no room. It reuses one that only another option has taken.
func (m *Machine) bring(sort *theory.Sort) (int, bool) {
	slot := len(m.objects)
	if i := slices.IndexFunc(m.newcomers, func(n newcomer) bool { return n.sort == sort && m.objects[n.slot] == nil }); i >= 0 {
		slot = m.newcomers[i].slot
		m.objects[slot] = sort
	} else if !m.push(sort) {
		return 0, false
	}
	m.newcomers = append(m.newcomers, newcomer{slot: slot, sort: sort})
	return slot, true
}

// choose records a choice among everything that so many options may do. None of them sees the newcomers of another.
func (m *Machine) choose(count int, run func(option int)) {
	outer, first := m.changes, len(m.newcomers)
	var options []delta
	for i := 0; i < count && m.meter.Spend(1); i++ {
		m.changes = changes{}
		run(i)
		if options = append(options, m.resolve(&m.changes)...); len(options) > m.program.MaxWorlds {
			m.meter.Stop(m.program.ErrManyWorlds())
		}
		own := m.newcomers[first:]
		slices.SortFunc(own, func(a, b newcomer) int { return cmp.Compare(a.slot, b.slot) })
		m.newcomers = m.newcomers[:first+len(slices.Compact(own))]
		for _, n := range m.newcomers[first:] {
			m.objects[n.slot] = nil
		}
	}
	for _, n := range m.newcomers[first:] {
		m.objects[n.slot] = n.sort
	}
	m.changes = outer
	m.changes.choices = append(m.changes.choices, options)
}

// bindings lists the values of a rule's variables that satisfy its condition, once each. A body that chooses runs only
// when the search is over, since it may bring in objects.
type bindings struct {
	machine *Machine
	vars    []*theory.Variable
	cells   []*uint64
	search  test
	found   []uint64 // one binding after another
	inUse   int      // slots from here on stand for new objects
}

func (c *compiler) bindings(r *theory.Rule, bound scope) *bindings {
	b := &bindings{machine: c.Machine, vars: r.Vars, cells: seq.Map(r.Vars, c.cell)}
	b.search = c.distinct(r.Cond, r.Vars, bound, func() bool {
		for _, cell := range b.cells {
			b.found = append(b.found, *cell)
		}
		if len(b.found) > MaxWorlds*len(b.cells) {
			b.machine.meter.Stop(b.machine.program.ErrManyWorlds())
		}
		return b.machine.Err() != nil
	})
	return b
}

// find returns how many there are in the loaded world.
func (b *bindings) find() int {
	b.found, b.inUse = b.found[:0], len(b.machine.objects)
	b.search()
	return len(b.found) / len(b.cells)
}

// set gives the variables the values of one binding, and reports whether there is room for its new objects.
func (b *bindings) set(binding int) bool {
	values := b.found[binding*len(b.cells):]
	for i, v := range b.vars {
		*b.cells[i] = values[i]
		if !isOpen(v) || values[i] < uint64(v.Sort.Size()+b.inUse) {
			continue
		}
		same := 0
		for b.vars[same].Sort != v.Sort || values[same] != values[i] {
			same++
		}
		if same < i {
			*b.cells[i] = *b.cells[same]
		} else if slot, ok := b.machine.bring(v.Sort); ok {
			*b.cells[i] = uint64(v.Sort.Size() + slot)
		} else {
			return false
		}
	}
	return true
}

// pick compiles `either x`.
func (c *compiler) pick(r *theory.Rule, bound scope) test {
	m, b, body := c.Machine, c.bindings(r, bound), c.body(r, bound.with(r.Vars...))
	run := func(binding int) { _ = b.set(binding) && body() }
	return func() bool {
		if count := b.find(); count > 0 {
			m.choose(count, run)
		}
		return false
	}
}

// either compiles a choice of one branch.
func (c *compiler) either(choice []theory.Rule, bound scope) test {
	m, branches := c.Machine, c.rules(choice, bound)
	run := func(branch int) { branches[branch]() }
	return func() bool {
		m.choose(len(branches), run)
		return false
	}
}

// choosingLoop compiles a rule with variables whose body chooses, anew for each binding.
func (c *compiler) choosingLoop(r *theory.Rule, bound scope) test {
	m, b, body := c.Machine, c.bindings(r, bound), c.body(r, bound.with(r.Vars...))
	return func() bool {
		for binding := range b.find() {
			_ = m.meter.Spend(1) && b.set(binding) && body()
		}
		return false
	}
}

// resolve multiplies the choices out. It drops repeats after each, since many choices often have
// few results.
func (m *Machine) resolve(c *changes) []delta {
	results := []delta{c.delta}
	for _, options := range c.choices {
		if len(results)*len(options) > m.program.MaxWorlds {
			m.meter.Stop(m.program.ErrManyWorlds())
			return nil
		}
		var next []delta
		for _, result := range results {
			for _, option := range options {
				if !m.meter.Spend(1) {
					return nil
				}
				next = append(next, delta{adds: union(result.adds, option.adds), dels: union(result.dels, option.dels)})
			}
		}
		slices.SortFunc(next, compareDeltas)
		results = slices.CompactFunc(next, func(a, b delta) bool { return compareDeltas(a, b) == 0 })
	}
	return results
}

func union(a, b []Tuple) []Tuple {
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

func compareDeltas(a, b delta) int {
	if order := slices.Compare(a.adds, b.adds); order != 0 {
		return order
	}
	return slices.Compare(a.dels, b.dels)
}
