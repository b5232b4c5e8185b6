package certify

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/cdcl"
	"ken.example/ken/internal/support/seq"
)

// cell is a place of a function, whose values are rows.
type cell struct {
	live      []*row // those that may hold now, and some that cannot; a counter leaves a long trail of dead ones
	isStarted bool   // an equation of init has given it its initial rows
}

// findCell returns the cell of a function at simple arguments, or nil.
func (m *machine) findCell(f *theory.Fluent, args []theory.Term) *cell {
	return m.tables[f.Index].cells[string(m.keyOf(args))]
}

// cell is findCell, but adds the cell, with no value, if there is none.
func (m *machine) cell(f *theory.Fluent, args []theory.Term) *cell {
	c, t := m.findCell(f, args), &m.tables[f.Index]
	if c == nil {
		if c = new(cell); t.cells == nil {
			t.cells = map[string]*cell{}
		}
		t.cells[string(m.key)] = c
	}
	return c
}

// wake notes that a row may have come to hold.
func (r *row) wake() {
	if r.cell != nil && !r.isLive {
		r.isLive, r.cell.live = true, append(r.cell.live, r)
	}
}

// liveRows returns the rows of a cell, which may be nil, that are not plainly false.
func (m *machine) liveRows(c *cell) []*row {
	if c == nil {
		return nil
	}
	c.live = slices.DeleteFunc(c.live, func(r *row) bool {
		r.isLive = m.value(r) != cdcl.False
		return !r.isLive
	})
	return c.live
}

// startFunctions gives the pending functions their initial rows. A place gets only the values that a conjunct of init
// leaves it, so that a wide range is not listed.
func (m *machine) startFunctions(init theory.Formula) {
	for len(m.pending) > 0 && m.meter.Err() == nil {
		windows := map[*cell]theory.Interval{}
		defined := m.define(init, windows)
		// One whose places are all defined may help to define the others, and so goes first.
		next := max(0, slices.IndexFunc(m.pending, func(f *theory.Fluent) bool { return hasPlaces(f, defined[f]) }))
		f := m.pending[next]
		m.eachPlace(f, func(args []theory.Term) { m.openCell(f, args, windows) })
		m.pending = slices.Delete(m.pending, next, next+1)
	}
}

// define starts the places that conjuncts equate with a term, and counts the started places by function. It notes the
// windows that conjuncts leave to other places.
func (m *machine) define(init theory.Formula, windows map[*cell]theory.Interval) map[*theory.Fluent]int {
	m.split(init, true, func(f theory.Formula, value bool) bool {
		sides := theory.Arguments(f)
		for i, side := range sides {
			place, ok := side.(*theory.Apply)
			if !ok || !slices.Contains(m.pending, place.Function) || !m.fit(place.Function, place.Args) {
				continue
			}
			c, sort := m.cell(place.Function, place.Args), place.Function.Value().Sort
			if _, isEqual := f.(theory.Equal); isEqual && value && !c.isStarted && m.isClosed(sides[1-i]) {
				c.isStarted = true
				for _, o := range m.values(sides[1-i]) {
					if sort.Has(o.object) {
						m.row(place.Tuple(o.object.Term())).start = o.when
					}
				}
			} else if sort.Numeric {
				if _, ok := windows[c]; !ok {
					windows[c] = sort.Range
				}
				windows[c] = m.window(side, windows[c], f, value)
			}
		}
		return true
	})
	started := map[*theory.Fluent]int{}
	for _, f := range m.pending {
		for _, c := range m.tables[f.Index].cells {
			if c.isStarted {
				started[f]++
			}
		}
	}
	return started
}

// hasPlaces reports whether a function has no more than n places.
func hasPlaces(f *theory.Fluent, n int) bool {
	for _, v := range f.Params[:len(f.Params)-1] {
		if !v.Sort.Finite {
			return false
		}
		n /= v.Sort.Size()
	}
	return n > 0
}

func (m *machine) eachPlace(f *theory.Fluent, visit func(args []theory.Term)) {
	params := f.Params[:len(f.Params)-1]
	args := theory.Terms(params)
	m.each(params, theory.Bool(true), true, func() bool { visit(args); return true })
}

// openCell lets a place that is not started have any value in its window.
func (m *machine) openCell(f *theory.Fluent, args []theory.Term, windows map[*cell]theory.Interval) {
	c, v := m.cell(f, args), f.Value()
	if c.isStarted {
		return
	}
	var within theory.And
	if window, ok := windows[c]; ok {
		within = theory.And{
			theory.Less{Left: theory.Number(window.Low), Right: v, OrEqual: true},
			theory.Less{Left: v, Right: theory.Number(window.High), OrEqual: true},
		}
	}
	atom := head(f)
	m.each([]*theory.Variable{v}, within, true, func() bool { m.open(atom); return true })
}

// functional says that a function has at most one value at each place and, unless it is partial, at least one.
func (m *machine) functional(f *theory.Fluent) (conditions []cdcl.Lit) {
	holding := func(c *cell) []cdcl.Lit { return seq.Map(m.liveRows(c), m.value) }
	seen := map[*cell]bool{}
	for _, r := range m.tables[f.Index].rows {
		if !seen[r.cell] {
			seen[r.cell] = true
			conditions = append(conditions, m.circuit.AtLeast(2, holding(r.cell)...).Not())
		}
	}
	if !f.IsPartial {
		m.eachPlace(f, func(args []theory.Term) {
			conditions = append(conditions, m.circuit.Or(holding(m.findCell(f, args))...))
		})
	}
	return conditions
}
