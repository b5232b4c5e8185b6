package certify

import (
	"context"
	"encoding/binary"
	"math"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/cdcl"
	"ken.example/ken/internal/support/meter"
)

const (
	maxRows = 4_000_000
	unbound = math.MinInt // a variable's value
	noSlot  = -1
)

// machine runs a theory in all its worlds at once. Objects are numbers (object.go).
type machine struct {
	meter   meter.Meter // once it stops, no value means anything
	theory  *theory.Theory
	circuit *cdcl.Circuit

	tables  []table // by Fluent.Index
	rows    []*row
	changed []*row     // by slot
	state   []cdcl.Lit // by slot; rows past its end are as at the start
	key     []byte
	pending []*theory.Fluent // the functions that are yet to get their initial rows

	bindings []binding
	move     theory.Move
	risks    []risk
	paid     *[]options // gets the amount of each cost statement that may be run; nil unless those are wanted

	kept         theory.FluentSet // those whose axioms are applied
	*individuals                  // nil unless variables may range over infinite sorts
}

// table has a row for each tuple of a fluent that may ever have held. All others are false.
type table struct {
	rows   []*row
	byArgs map[string]*row
	byArg  map[argument][]*row
	cells  map[string]*cell // of a function, by its arguments

	stratum    *stratum   // if the fluent is derived
	dependents []*stratum // those that a change may affect
}

type argument struct{ place, object int }

// row is a fact. Its value is start until an action changes it, and from then on is in the state.
type row struct {
	fluent *theory.Fluent
	args   []int
	start  cdcl.Lit
	slot   int   // given at the first change, so that states hold no rigid facts
	cell   *cell // if the fluent is a function
	isLive bool  // it is listed there
}

type binding struct {
	variable *theory.Variable
	object   int
}

func newMachine(ctx context.Context, t *theory.Theory, kept theory.FluentSet) *machine {
	m := &machine{
		meter:  meter.New(ctx, meter.Options{Interval: 256, PollFirst: true}),
		theory: t, kept: kept, circuit: cdcl.New(), tables: make([]table, len(t.Fluents)),
	}
	for _, fluents := range t.Strata(kept) {
		m.addStratum(fluents)
	}
	return m
}

// object is what a simple term is. Any other counts as unbound.
func (m *machine) object(t theory.Term) int {
	if c, ok := t.(*theory.Constant); ok {
		return c.Index
	} else if n, ok := t.(theory.Number); ok {
		return int(n)
	}
	variable, _ := t.(*theory.Variable)
	for _, b := range m.bindings {
		if b.variable == variable {
			return b.object
		}
	}
	return unbound
}

// find returns the row of an atom whose terms are simple and bound, or nil. With none among them it is nil.
func (m *machine) find(a theory.Atom) *row {
	t := m.table(a.Fluent) // which may overwrite the key
	return t.byArgs[string(m.keyOf(a.Args))]
}

func (m *machine) keyOf(args []theory.Term) []byte {
	m.key = m.key[:0]
	for _, t := range args {
		m.key = binary.AppendUvarint(m.key, uint64(m.object(t)))
	}
	return m.key
}

// row is find, but adds the row, as false, if there is none.
func (m *machine) row(a theory.Atom) *row {
	if r := m.find(a); r != nil {
		return r
	}
	t, r := &m.tables[a.Fluent.Index], &row{fluent: a.Fluent, args: make([]int, len(a.Args)), slot: noSlot}
	if t.rows == nil {
		t.byArgs, t.byArg = map[string]*row{}, map[argument][]*row{}
	}
	for place, term := range a.Args {
		r.args[place] = m.object(term)
		arg := argument{place: place, object: r.args[place]}
		t.byArg[arg] = append(t.byArg[arg], r)
	}
	t.byArgs[string(m.key)], t.rows, m.rows = r, append(t.rows, r), append(m.rows, r)
	if a.Fluent.IsFunction {
		r.cell = m.cell(a.Fluent, a.Args[:len(a.Args)-1])
		r.wake()
	}
	if len(m.rows) > maxRows {
		m.meter.Stop(ErrTooLarge)
	}
	return r
}

func (m *machine) value(r *row) cdcl.Lit {
	switch {
	case r == nil:
		return cdcl.False
	case r.slot == noSlot || r.slot >= len(m.state):
		return r.start
	}
	return m.state[r.slot]
}

func (m *machine) set(r *row, value cdcl.Lit) {
	if r.slot == noSlot {
		r.slot, m.changed = len(m.changed), append(m.changed, r)
	}
	m.state = m.padded(m.state)
	m.state[r.slot] = value
	m.touch(r)
}

// restore goes on from another state.
func (m *machine) restore(state []cdcl.Lit) {
	m.state = state
	for _, r := range m.changed {
		m.touch(r)
	}
}

// touch notes that a row may have another value.
func (m *machine) touch(r *row) {
	for _, s := range m.tables[r.fluent.Index].dependents {
		s.isClosed = false
	}
	r.wake()
}

// padded extends a state to all the slots given so far.
func (m *machine) padded(state []cdcl.Lit) []cdcl.Lit {
	for _, r := range m.changed[len(state):] {
		state = append(state, r.start)
	}
	return state
}

func (r *row) fact() theory.Fact {
	f := theory.Fact{Fluent: r.fluent}
	for place, object := range r.args {
		f.Args = append(f.Args, objectOf(r.fluent.Params[place].Sort, object))
	}
	return f
}

// head returns the atom of a fluent over its own parameters.
func head(f *theory.Fluent) theory.Atom { return theory.Atom{Fluent: f, Args: theory.Terms(f.Params)} }
