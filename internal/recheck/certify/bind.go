package certify

import (
	"math"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/cdcl"
)

// each visits the bindings of the variables, once each, skipping only some under which the guard cannot
// have the value. It returns false as soon as visit does.
func (m *machine) each(vars []*theory.Variable, guard theory.Formula, value bool, visit func() bool) bool {
	if len(vars) == 0 {
		return m.meter.Spend(1) && visit()
	}
	v := vars[0]
	objects, narrowed := m.candidates(v, guard, value)
	try := func(object int) bool {
		m.bindings = append(m.bindings, binding{variable: v, object: object})
		more := m.meter.Spend(1) && m.each(vars[1:], guard, value, visit)
		m.bindings = m.bindings[:len(m.bindings)-1]
		return more
	}
	window := theory.Interval{High: v.Sort.Size() - 1}
	switch {
	case v.Sort.Numeric && narrowed:
		window = v.Sort.Range
	case v.Sort.Numeric:
		window = m.window(v, v.Sort.Range, guard, value)
	case !v.Sort.Finite && !narrowed && m.individuals != nil:
		return !slices.ContainsFunc(m.cases(v.Sort), func(object int) bool { return !try(object) })
	case !v.Sort.Finite && narrowed:
		window.High = math.MaxInt
	case !v.Sort.Finite:
		m.meter.Stop(ErrInfinite)
		return true
	}
	if narrowed {
		slices.Sort(objects)
		return !slices.ContainsFunc(slices.Compact(objects), func(object int) bool { return window.Has(object) && !try(object) })
	}
	for object := window.Low; object <= window.High; object++ {
		if !try(object) {
			return false
		}
	}
	return true
}

// window shrinks an interval to where the number t must be for f to have a value, going by the conjuncts that compare
// it with something else.
func (m *machine) window(t theory.Term, within theory.Interval, f theory.Formula, value bool) theory.Interval {
	if not, ok := f.(theory.Not); ok {
		return m.window(t, within, not.Body, !value)
	} else if isConjunctive(f, value) && theory.BoundBy(f) == nil {
		for _, part := range theory.Operands(f) {
			within = m.window(t, within, part, value)
		}
	}
	less, ok := f.(theory.Less)
	other, isBelow := less.Right, value
	if less.Right == t {
		other, isBelow = less.Left, !value
	}
	if !ok || less.Left != t && less.Right != t || !m.isClosed(other) {
		return within
	}
	switch limits := m.values(other); { // in order
	case len(limits) == 0 || limits.is(theory.Nothing) != cdcl.False:
	case isBelow:
		within.High = min(within.High, limits[len(limits)-1].object.Index)
	default:
		within.Low = max(within.Low, limits[0].object.Index)
	}
	return within
}

// candidates lists, if it can, objects one of which v must be for f to have a value, whatever the other
// unbound variables are.
func (m *machine) candidates(v *theory.Variable, f theory.Formula, value bool) (objects []int, narrowed bool) {
	switch g := f.(type) {
	case theory.Bool:
		return nil, bool(g) != value
	case theory.Not:
		return m.candidates(v, g.Body, !value)
	case theory.Equal:
		return m.equals(v, g, value)
	case theory.Atom:
		if value {
			return m.column(v, g)
		}
	case theory.Does:
		if value && g.Action != m.move.Action {
			return nil, true
		} else if place := slices.Index(g.Args, theory.Term(v)); value && place >= 0 {
			return []int{numberOf(m.move.Args[place])}, true
		}
	case theory.And, theory.Or:
		if isConjunctive(f, value) {
			return m.fewest(v, theory.Operands(f), value)
		}
		return m.union(v, theory.Operands(f), value)
	case theory.Exists, theory.Forall:
		if !isConjunctive(f, value) {
			return m.union(v, theory.Operands(f), value)
		}
	case theory.Less, theory.Extension, theory.Iff, theory.AtLeast:
	}
	return nil, false
}

// fewEnough is how many candidates are quicker to try than to narrow further.
const fewEnough = 2

// fewest asks last the atoms that have no bound argument, since each costs a pass over its whole table.
func (m *machine) fewest(v *theory.Variable, parts []theory.Formula, value bool) (objects []int, narrowed bool) {
	for _, isWide := range [...]bool{false, true} {
		for _, part := range parts {
			if m.isUnboundAtom(part) != isWide {
				continue
			} else if some, ok := m.candidates(v, part, value); ok && (!narrowed || len(some) < len(objects)) {
				if objects, narrowed = some, true; len(objects) <= fewEnough {
					return objects, true
				}
			}
		}
	}
	return objects, narrowed
}

func (m *machine) isUnboundAtom(f theory.Formula) bool {
	atom, ok := f.(theory.Atom)
	return ok && len(atom.Args) > 0 && !slices.ContainsFunc(atom.Args, func(t theory.Term) bool { return m.object(t) != unbound })
}

func (m *machine) union(v *theory.Variable, parts []theory.Formula, value bool) (objects []int, narrowed bool) {
	for _, part := range parts {
		some, ok := m.candidates(v, part, value)
		if !ok {
			return nil, false
		}
		objects = append(objects, some...)
	}
	return objects, true
}

func (m *machine) equals(v *theory.Variable, f theory.Equal, value bool) (objects []int, narrowed bool) {
	switch left, right := m.object(f.Left), m.object(f.Right); {
	case left != unbound && right != unbound:
		return nil, (left == right) != value
	case value && left != unbound && f.Right == v:
		return []int{left}, true
	case value && right != unbound && f.Left == v:
		return []int{right}, true
	case isSimple(f.Left) && isSimple(f.Right):
		return nil, false
	}
	if objects, narrowed = m.equalsComputed(v, f.Left, f.Right, value); narrowed {
		return objects, true
	}
	return m.equalsComputed(v, f.Right, f.Left, value)
}

// equalsComputed is equals from what t is.
func (m *machine) equalsComputed(v *theory.Variable, t, other theory.Term, value bool) (objects []int, narrowed bool) {
	if value && other == v && m.isClosed(t) {
		for _, o := range m.values(t) {
			if o.object != theory.Nothing {
				objects = append(objects, numberOf(o.object))
			}
		}
		return objects, true
	}
	if apply, ok := t.(*theory.Apply); ok && (value && isSimple(other) || !value && other == theory.None{}) {
		return m.column(v, apply.Tuple(other))
	}
	return nil, false
}

// column lists what v is in the rows that may hold and that agree with the atom's bound arguments.
func (m *machine) column(v *theory.Variable, a theory.Atom) (objects []int, narrowed bool) {
	t := m.table(a.Fluent)
	rows, pattern := t.rows, make([]int, 0, 8)
	for place, term := range a.Args {
		object := m.object(term)
		pattern = append(pattern, object)
		if object != unbound {
			if some := t.byArg[argument{place: place, object: object}]; len(some) < len(rows) {
				rows = some
			}
		}
	}
	place := slices.Index(a.Args, theory.Term(v))
	for _, r := range rows {
		if m.value(r) != cdcl.False && slices.EqualFunc(pattern, r.args, func(p, o int) bool { return p == unbound || p == o }) {
			if place < 0 {
				return nil, false
			}
			objects = append(objects, r.args[place])
		}
	}
	return objects, true
}
