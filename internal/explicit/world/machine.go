package world

import (
	"context"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/scratch"
	"ken.example/ken/internal/support/seq"
)

// Machine evaluates formulas and runs actions in one world at a time. Formulas are compiled to
// closures over the machine's own tables and variables, so it serves one goroutine, and one
// question at a time.
//
// A machine that is cancelled or runs out of room gives meaningless answers until the next Load:
// check Err before using any.
type Machine struct {
	program *Program
	actions []*compiledAction // by Action.Index; nil if the program leaves it out

	facts   []Tuple
	tables  [][]Tuple      // of each kept fluent, in order
	objects []*theory.Sort // the world's slots, then a stack of objects that are in no fact
	slots   int
	cells   []uint64 // the values of variables are handed out from here

	strata []stratum
	found  []Tuple // by a definition

	changes   changes
	newcomers []newcomer
	after     []Tuple
	only      [1]delta
	visit     func(Tuple) bool

	meter meter.Meter // every loop of a join spends on it, since a join may be long
	_     scratch.Pad
}

type compiledAction struct {
	params []*uint64
	pre    test
	active enumerator
	idle   test
	senses []func() theory.Object
	run    test
	// Both are nil unless the action may misfire. The first is about the parameters, and the second about all instances.
	misfires, someMisfires test
	original               int
}

// NewMachine compiles the program.
func (p *Program) NewMachine() *Machine {
	m := &Machine{program: p, tables: append(scratch.Buffer[[]Tuple](), make([][]Tuple, len(p.keptIndexes))...)}
	m.objects, m.changes.delta = scratch.Buffer[*theory.Sort](), delta{adds: scratch.Buffer[Tuple](), dels: scratch.Buffer[Tuple]()}
	m.meter = meter.New(context.Background(), meter.Options{Interval: 1 << 14}) // Load gives it a context
	for i, f := range p.keptIndexes {
		if !p.Theory.Fluents[f].IsDerived() {
			m.tables[i] = p.Facts.table(p.Static, f)
		}
	}
	m.strata = seq.Map(p.strata, m.compileStratum)
	m.actions = make([]*compiledAction, len(p.actions))
	for _, a := range p.Actions {
		m.actions[a.Index] = m.compileAction(a, p.actions[a.Index])
	}
	return m
}

func (m *Machine) compileAction(a *theory.Action, lowered *action) *compiledAction {
	c, moves := m.newCompiler(), m.program.Moves
	compiled := &compiledAction{pre: c.test(lowered.pre, a.Params), run: c.rule(&lowered.rule, a.Params), original: lowered.original}
	for _, p := range a.Params {
		compiled.params = append(compiled.params, c.cell(p))
	}
	for _, sense := range a.Senses {
		compiled.senses = append(compiled.senses, c.sense(sense, a.Params))
	}
	if lowered.misfire != theory.Bool(false) {
		compiled.misfires = c.test(lowered.misfire, a.Params)
		compiled.someMisfires = c.test(theory.Some(a.Params, theory.Conjoin(lowered.pre, lowered.misfire)), nil)
	}
	move := c.template(&moves.relations[a.Index], theory.Terms(a.Params), a.Params)
	compiled.active = c.enumerator(a, lowered.active)
	compiled.idle = c.search(lowered.idle, a.Params, nil, func() bool {
		return m.visit(moves.Renumber(move.fill(), Slot(m.slots)))
	})
	return compiled
}

// Compile returns a function that tells whether a sentence is true in the loaded world.
func (m *Machine) Compile(sentence theory.Formula) func() bool {
	return m.newCompiler().test(normal(sentence), nil)
}

// Load makes w the world that questions are about. The caller must leave it unchanged meanwhile.
func (m *Machine) Load(ctx context.Context, w *World) {
	m.meter.Resume(ctx)
	m.objects, m.slots = append(m.objects[:0], w.Sorts...), len(w.Sorts)
	m.setFacts(w.Facts)
}

func (m *Machine) setFacts(facts []Tuple) {
	m.facts = facts
	for i, f := range m.program.keptIndexes {
		if m.program.stored[f] {
			n := m.program.Facts.leading(facts, f)
			m.tables[i], facts = facts[:n], facts[n:]
		}
	}
	if len(m.strata) > 0 {
		m.derive()
	}
}

// table returns the place where the tuples of a fluent are, whichever world is loaded.
func (m *Machine) table(f *theory.Fluent) *[]Tuple {
	if i, isKept := slices.BinarySearch(m.program.keptIndexes, f.Index); isKept {
		return &m.tables[i]
	}
	return new([]Tuple) // worlds have no fact of it
}

// Size returns how many tuples a fluent has in the loaded world.
func (m *Machine) Size(f *theory.Fluent) int { return len(*m.table(f)) }

// Err says why the answers since the last Load are meaningless, if they are.
func (m *Machine) Err() error { return m.meter.Err() }

// push adds an object that is in no fact, if there is room.
func (m *Machine) push(sort *theory.Sort) bool {
	if len(m.objects) >= m.program.Capacity() {
		m.meter.Stop(m.program.ErrCapacity())
		return false
	}
	m.objects = append(m.objects, sort)
	return true
}

// AppendActive appends the active instances of an action. Slots past the world's own stand for new objects.
func (m *Machine) AppendActive(moves []Tuple, action int) []Tuple {
	a := m.actions[action]
	if a.someMisfires != nil && !m.program.misfired.Has(a.original) {
		if m.objects = m.objects[:m.slots]; a.someMisfires() && m.Err() == nil {
			m.program.misfired.Add(a.original)
		}
	}
	return m.appendActive(moves, &a.active)
}

// Idle calls visit on the idle instances of an action, maybe with repeats, until it returns true. Visit must not
// use this machine.
func (m *Machine) Idle(action int, visit func(Tuple) bool) {
	m.visit, m.objects = visit, m.objects[:m.slots]
	m.actions[action].idle()
}

// bind sets the parameters of a move, whose new objects are numbered in order of occurrence.
func (m *Machine) bind(move Tuple) *compiledAction {
	index := m.program.Moves.Index(move)
	a, fields := m.actions[index], m.program.Moves.relations[index].fields
	m.objects = m.objects[:m.slots]
	for i, cell := range a.params {
		field := &fields[i]
		*cell = field.value(move)
		if *cell == field.constants+uint64(len(m.objects)) {
			m.push(field.Sort)
		}
	}
	return a
}

// Executable reports whether the move's precondition holds, and it does not misfire.
func (m *Machine) Executable(move Tuple) bool {
	a := m.bind(move)
	if holds := a.pre(); !holds || a.misfires == nil || !a.misfires() {
		return holds
	} else if m.Err() == nil {
		m.program.misfired.Add(a.original)
	}
	return false
}

// Apply calls yield with the facts of each world that the move may lead to, and the number of slots
// that they range over. Slots past the world's and the move's are objects that picks brought in. The facts are valid
// during the call.
func (m *Machine) Apply(move Tuple, yield func(facts []Tuple, slots int)) {
	deltas, slots := m.effects(move)
	for i := 0; i < len(deltas) && m.meter.Spend(1); i++ {
		m.after = deltas[i].applyTo(m.after[:0], m.facts)
		yield(m.after, slots)
	}
}

// effects returns each change that a move may make, valid until the next call.
func (m *Machine) effects(move Tuple) (deltas []delta, slots int) {
	m.changes.reset()
	m.newcomers = m.newcomers[:0]
	m.bind(move).run()
	if len(m.changes.choices) > 0 {
		return m.resolve(&m.changes), len(m.objects)
	}
	m.only[0] = m.changes.delta
	return m.only[:], len(m.objects)
}

// AppendSensed appends the value of each formula and term that the move senses, given the facts that it led to and
// their number of slots, as Apply yields them. A slot is an Anonymous object with the slot as its Index.
func (m *Machine) AppendSensed(dst []theory.Object, move Tuple, after []Tuple, slots int) []theory.Object {
	senses := m.program.Theory.Actions[m.program.Moves.Index(move)].Senses
	if len(senses) == 0 {
		return dst
	}
	a, before := m.bind(move), m.facts
	m.admit(after, slots)
	for i, sense := range senses {
		if sense.After {
			m.setFacts(after)
		}
		dst = append(dst, a.senses[i]())
		m.setFacts(before)
	}
	return dst
}

// admit adds the objects that picks have brought into some facts.
func (m *Machine) admit(facts []Tuple, slots int) {
	if slots <= len(m.objects) {
		return
	}
	m.objects = append(m.objects, make([]*theory.Sort, slots-len(m.objects))...)
	for _, fact := range facts {
		for _, field := range m.program.Facts.Open(fact) {
			if slot, ok := field.Slot(fact); ok {
				m.objects[slot] = field.Sort
			}
		}
	}
}

func (c *compiler) sense(s theory.Sense, params scope) func() theory.Object {
	if s.Formula != nil {
		holds := c.test(normal(s.Formula), params)
		return func() theory.Object { return theory.Truth(holds()) }
	}
	term, sort := c.value(s.Term, params), theory.SortOf(s.Term)
	return func() theory.Object {
		switch v := term(); {
		case v == none:
			return theory.Nothing
		case sort.Numeric:
			return theory.Integer(v)
		case v < sort.Size():
			return sort.Member(v)
		default:
			return theory.Object{Sort: sort, Kind: theory.Anonymous, Index: v - sort.Size()}
		}
	}
}

// CompileOver returns a function that tells whether a formula is true in the loaded world, given an object for each
// free variable. A slot is an Anonymous object with the slot as its Index. Slots past the world's own are objects in no
// fact, and must be numbered in order.
func (m *Machine) CompileOver(formula theory.Formula, free []*theory.Variable) func([]theory.Object) bool {
	c := m.newCompiler()
	holds, cells := c.test(normal(formula), free), seq.Map(free, c.cell)
	return func(objects []theory.Object) bool {
		m.objects = m.objects[:m.slots]
		for i, o := range objects {
			sort := free[i].Sort
			if o.Kind == theory.Declared {
				*cells[i] = uint64(sort.Place(o))
				continue
			} else if o.Index == len(m.objects) && !m.push(sort) {
				return false
			}
			*cells[i] = uint64(sort.Size() + o.Index)
		}
		return holds()
	}
}

// CompileOpen is CompileOver for variables that all stand for slots.
func (m *Machine) CompileOpen(formula theory.Formula, free []*theory.Variable) func([]Slot) bool {
	holds, objects := m.CompileOver(formula, free), make([]theory.Object, len(free))
	return func(slots []Slot) bool {
		for i, v := range free {
			objects[i] = theory.Object{Sort: v.Sort, Kind: theory.Anonymous, Index: int(slots[i])}
		}
		return holds(objects)
	}
}
