package initial

import (
	"math"
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// A pattern gives each of some variables an object, or the wildcard.
type pattern = []int

const wildcard = math.MinInt

// maxJoin is the most pairs of patterns that are worth combining, beyond a linear number.
const maxJoin = 64

// sweepAdvantage is how many rows for each object make it cheaper to try every object than to read them.
const sweepAdvantage = 8

// coverer finds a cover of a formula: patterns for vars that match every assignment under which it has a given
// value, and maybe more. It reads them off equalities and listed tables, so that neither tables nor quantifiers
// need span the domain. Other variables with no value may be anything.
type coverer struct {
	*grounder
	vars []*theory.Variable
	// assumed is taken to be true, if it has a fluent. That of a function has no value, and says that there is one.
	assumed theory.Atom
}

// cover returns patterns, one of which matches whenever f has the value.
func (c coverer) cover(f theory.Formula, value bool) []pattern {
	if !c.meter.Spend(1) {
		return nil
	}
	f, value = unwrap(f, value)
	if parts, ok := junction(f, value, true); ok {
		return c.coverAll(parts, value)
	}
	if parts, ok := alternatives(f, value); ok {
		var patterns []pattern
		for _, part := range parts {
			more := c.cover(part, value)
			if len(more) > 0 && vacuous(more[0]) {
				return more[:1]
			}
			patterns = append(patterns, more...)
		}
		return patterns
	}
	if _, body, ok := existential(f, value); ok {
		return c.cover(body, value)
	}
	switch f := f.(type) {
	case theory.Bool:
		if bool(f) != value {
			return nil
		}
	case theory.Equal:
		return meet(c.equation(f.Left, f.Right, value), c.equation(f.Right, f.Left, value))
	case theory.Less:
		if value {
			return meet(c.defined(f.Left), c.defined(f.Right))
		}
	case theory.Atom:
		if !value && f.Fluent == c.assumed.Fluent && slices.Equal(f.Args, c.assumed.Args) {
			return nil
		}
		if t := c.tables[f.Fluent]; value && t != nil && t.listed {
			return c.matches(f.Args[:len(columns(f.Fluent))], t)
		}
	case theory.Extension, theory.Does, theory.Not, theory.And, theory.Or, theory.Iff, theory.Exists, theory.Forall, theory.AtLeast:
	}
	return c.anything()
}

// coverAll covers a conjunction. Small tables go first, since they may leave nothing to look up in
// the large ones.
func (c coverer) coverAll(parts []theory.Formula, value bool) []pattern {
	bySize := func(f, g theory.Formula) int { return c.rowsOf(f) - c.rowsOf(g) }
	if !slices.IsSortedFunc(parts, bySize) {
		parts = slices.SortedStableFunc(slices.Values(parts), bySize)
	}
	patterns := c.anything()
	for _, part := range parts {
		patterns = meet(patterns, c.cover(part, value))
		if len(patterns) == 0 || len(patterns) == 1 && !slices.Contains(patterns[0], wildcard) {
			break
		}
	}
	return patterns
}

// rowsOf returns the size of a literal's table, if it has one yet.
func (c coverer) rowsOf(f theory.Formula) int {
	f, _ = unwrap(f, true)
	if atom, ok := f.(theory.Atom); ok && c.tables[atom.Fluent] != nil {
		return len(c.tables[atom.Fluent].rows)
	}
	return 0
}

func (c coverer) anything() []pattern {
	return []pattern{slices.Repeat(pattern{wildcard}, len(c.vars))}
}

func vacuous(p pattern) bool {
	return !slices.ContainsFunc(p, func(object int) bool { return object != wildcard })
}

// equation covers a = b having the value, by what b says of a.
func (c coverer) equation(a, b theory.Term, value bool) []pattern {
	apply, applies := a.(*theory.Apply)
	_, isNone := b.(theory.None)
	switch {
	case isNone && !value:
		return c.defined(a)
	case isNone && applies && apply.Function == c.assumed.Fluent && slices.Equal(apply.Args, c.assumed.Args):
		return nil
	case !value:
		return c.anything()
	}
	v, ok := c.lookUp(b)
	_, isVariable := b.(*theory.Variable)
	switch {
	case applies && (ok || isVariable):
		return c.defined(a)
	case !ok || v.word != nil:
		return c.anything()
	}
	var rows []row
	for _, object := range c.members(v, theory.SortOf(b)) {
		rows = append(rows, row{tuple: []int{object}})
	}
	return c.matches([]theory.Term{a}, &table{rows: rows})
}

// defined covers t being other than none.
func (c coverer) defined(t theory.Term) []pattern {
	switch t := t.(type) {
	case *theory.Apply:
		if table := c.tables[t.Function]; table != nil && table.listed {
			return c.matches(t.Args, table)
		}
	case *theory.Arithmetic:
		return meet(c.defined(t.Left), c.defined(t.Right))
	case *theory.Constant, *theory.Variable, theory.Number, theory.None, *theory.Count, *theory.Sum:
	}
	return c.anything()
}

// matches returns the patterns under which args may begin the tuple of one of a table's rows.
func (c coverer) matches(args []theory.Term, t *table) []pattern {
	fixed, places := make([]int, len(args)), make([]int, len(args))
	for i, arg := range args {
		fixed[i], places[i] = wildcard, slices.IndexFunc(c.vars, func(v *theory.Variable) bool { return v == arg })
		if v, ok := c.lookUp(arg); ok && v.isFixed() {
			fixed[i] = v.object
		}
	}
	rows := t.near(fixed)
	if len(c.vars) == 1 && amount(len(rows)) > min(amount(c.size(c.vars[0].Sort)), saturated)*sweepAdvantage {
		return c.anything()
	}
	var patterns []pattern
	for _, r := range rows {
		if !c.meter.Spend(1) || !compatible(fixed, r.tuple[:len(args)]) {
			continue
		}
		p, admitted := c.anything()[0], true
		for i, place := range places {
			if place >= 0 {
				p[place], admitted = r.tuple[i], admitted && admits(c.vars[place].Sort, r.tuple[i])
			}
		}
		if !admitted {
			continue
		}
		patterns = append(patterns, p)
		if vacuous(p) {
			break
		}
	}
	return patterns
}

func compatible(p, q pattern) bool {
	return slices.EqualFunc(p, q, func(a, b int) bool { return a == b || a == wildcard || b == wildcard })
}

// meet covers what both a and b cover.
func meet(a, b []pattern) []pattern {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) > 1 && len(a)*len(b) > maxJoin {
		return a
	}
	var patterns []pattern
	for _, p := range a {
		for _, q := range b {
			if compatible(p, q) {
				both := make(pattern, len(p))
				for i := range both {
					both[i] = max(p[i], q[i])
				}
				patterns = append(patterns, both)
			}
		}
	}
	return patterns
}
