package world

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// maker draws theories that lean on terms: overlapping ranges, partial functions, loops that clash and picks. They need
// not be bounded, since a test takes one step from a world of its own.
type maker struct {
	*rand.Rand
	theory.Theory
	guard *theory.Fluent // confines a variable of the infinite sort, if there is one
}

func oneOf[T any](m *maker, items ...T) T { return items[m.IntN(len(items))] }

func newMaker(seed uint64) *maker {
	m := &maker{Rand: rand.New(rand.NewPCG(seed, 1))}
	place := m.addSort(&theory.Sort{Finite: true}, "A", "B")
	low := m.addSort(&theory.Sort{Finite: true, Numeric: true, Range: theory.Interval{Low: -1, High: 1}})
	high := m.addSort(&theory.Sort{Finite: true, Numeric: true, Range: theory.Interval{Low: 0, High: 2}})
	m.addFluent(theory.Fluent{Rigid: true, IsFunction: true, IsPartial: m.IntN(2) == 0}, oneOf(m, low, place), high)
	if seed%2 == 0 {
		m.guard = m.addFluent(theory.Fluent{}, m.addSort(&theory.Sort{}, "K"))
	}
	for range 2 {
		m.addFluent(theory.Fluent{}, m.sorts(m.IntN(3))...)
	}
	for range 3 {
		sorts := m.sorts(1 + m.IntN(5)/2)
		open := slices.ContainsFunc(sorts, func(s *theory.Sort) bool { return !s.Finite })
		m.addFluent(theory.Fluent{IsFunction: true, IsPartial: open || m.IntN(3) == 0}, sorts...)
	}
	for i := range 3 {
		a := &theory.Action{Name: "a" + strconv.Itoa(i), Index: i, Kind: oneOf(m, theory.Plain, theory.Exogenous), Params: m.variables(m.IntN(3))}
		a.Pre, a.Effects = m.formula(m.IntN(2), a.Params), m.effects(m.IntN(3), a.Params)
		m.Actions = append(m.Actions, a)
	}
	return m
}

func (m *maker) addSort(s *theory.Sort, constants ...string) *theory.Sort {
	for i, name := range constants {
		s.Constants = append(s.Constants, &theory.Constant{Name: name, Sort: s, Index: i})
	}
	s.Index, m.Sorts = len(m.Sorts), append(m.Sorts, s)
	return s
}

func (m *maker) addFluent(f theory.Fluent, sorts ...*theory.Sort) *theory.Fluent {
	f.Name, f.Index, f.Params = "F"+strconv.Itoa(len(m.Fluents)), len(m.Fluents), seq.Map(sorts, variable)
	m.Fluents = append(m.Fluents, &f)
	return &f
}

func variable(s *theory.Sort) *theory.Variable { return &theory.Variable{Name: "x", Sort: s} }

func (m *maker) sorts(n int) (sorts []*theory.Sort) {
	for range n {
		sorts = append(sorts, oneOf(m, m.Sorts...))
	}
	return sorts
}

func (m *maker) variables(n int) []*theory.Variable { return seq.Map(m.sorts(n), variable) }

// confined says that the variables of the infinite sort are in facts.
func (m *maker) confined(vars []*theory.Variable) (guards theory.And) {
	for _, v := range vars {
		if isOpen(v) {
			guards = append(guards, theory.Atom{Fluent: m.guard, Args: []theory.Term{v}})
		}
	}
	return guards
}

func (m *maker) fluent(isFunction, changes bool) *theory.Fluent {
	for {
		if f := oneOf(m, m.Fluents...); f.IsFunction == isFunction && (!changes || !f.Rigid) {
			return f
		}
	}
}

func (m *maker) args(params []*theory.Variable, depth int, in scope) []theory.Term {
	return seq.Map(params, func(p *theory.Variable) theory.Term { return m.term(p.Sort, depth, in) })
}

func (m *maker) apply(f *theory.Fluent, depth int, in scope) *theory.Apply {
	return &theory.Apply{Function: f, Args: m.args(f.Params[:len(f.Params)-1], depth, in)}
}

func (m *maker) term(s *theory.Sort, depth int, in scope) theory.Term {
	fits := func(other *theory.Sort) bool { return other == s || other.Numeric && s.Numeric }
	if f := m.fluent(true, false); depth > 0 && fits(f.Value().Sort) && m.IntN(3) > 0 {
		return m.apply(f, depth-1, in)
	}
	if kind, vars := m.IntN(12), m.variables(1); depth > 0 && s.Numeric {
		switch {
		case kind < 5:
			op := oneOf(m, theory.Plus, theory.Minus, theory.Operator(m.IntN(int(theory.Distance)+1)))
			return &theory.Arithmetic{Op: op, Left: m.term(s, depth-1, in), Right: m.term(s, depth-1, in)}
		case kind == 5:
			return &theory.Count{Vars: vars, Body: append(m.confined(vars), m.formula(0, in.with(vars...)))}
		case kind == 6 && !isOpen(vars[0]):
			return &theory.Sum{Vars: vars, Body: m.term(s, depth-1, in.with(vars...))}
		}
	}
	terms := []theory.Term{s.Member(m.IntN(s.Size())).Term()}
	for _, v := range in {
		if fits(v.Sort) {
			terms = append(terms, v, v)
		}
	}
	return oneOf(m, terms...)
}

func (m *maker) formula(depth int, in scope) theory.Formula {
	if depth == 0 {
		return m.leaf(in)
	}
	vars := m.variables(1 + m.IntN(4)/3)
	part := func(bound ...*theory.Variable) theory.Formula { return m.formula(depth-1, in.with(bound...)) }
	switch m.IntN(7) {
	case 0:
		return theory.And{part(), part()}
	case 1:
		return theory.Or{part(), part()}
	case 2:
		return theory.Iff{Left: part(), Right: part()}
	case 3, 4:
		return theory.Exists{Vars: vars, Body: theory.And{part(vars...), part(vars...)}}
	case 5:
		return theory.Forall{Vars: vars, Body: part(vars...)}
	}
	return theory.AtLeast{N: 1 + m.IntN(3), Vars: vars, Body: part(vars...)}
}

func (m *maker) leaf(in scope) (f theory.Formula) {
	relation, s, number := m.fluent(false, false), oneOf(m, m.Sorts...), m.Sorts[1]
	switch m.IntN(10) {
	case 0, 1, 2:
		f = theory.Atom{Fluent: relation, Args: m.args(relation.Params, m.IntN(2), in)}
	case 3, 4, 5:
		f = theory.Equal{Left: m.term(s, 1+m.IntN(2), in), Right: m.term(s, m.IntN(2), in)}
	case 6:
		f = theory.Equal{Left: m.term(s, 2, in), Right: theory.None{}}
	case 7, 8:
		f = theory.Less{Left: m.term(number, m.IntN(2), in), Right: m.term(number, m.IntN(2), in), OrEqual: m.IntN(2) == 0}
	default:
		listed := oneOf(m, m.Fluents...)
		f = theory.Extension{Fluent: listed, Tuples: [][]theory.Term{m.args(listed.Params, m.IntN(2), in)}[:m.IntN(2)]}
	}
	return oneOf(m, f, f, theory.Formula(theory.Not{Body: f}))
}

func (m *maker) effects(depth int, in scope) (effects []theory.Effect) {
	for range 1 + m.IntN(2) {
		effects = append(effects, m.effect(depth, in))
	}
	return effects
}

func (m *maker) effect(depth int, in scope) theory.Effect {
	if depth == 0 || m.IntN(4) == 0 {
		relation, function := m.fluent(false, true), m.fluent(true, true)
		atom := theory.Atom{Fluent: relation, Args: m.args(relation.Params, m.IntN(3)/2, in)}
		assign := theory.Assign{Place: m.apply(function, m.IntN(3)/2, in), Value: m.term(function.Value().Sort, m.IntN(2), in)}
		if function.IsPartial && m.IntN(3) == 0 {
			assign.Value = theory.None{}
		}
		return oneOf[theory.Effect](m, theory.Add(atom), theory.Del(atom), assign, assign)
	}
	vars := m.variables(1 + m.IntN(8)/7*(2-depth))
	inner := in.with(vars...)
	switch m.IntN(4) {
	case 0:
		return theory.When{Cond: m.formula(m.IntN(2), in), Then: m.effects(depth-1, in), Else: m.effects(0, in)}
	case 1:
		cond := append(m.confined(vars), oneOf(m, m.leaf(inner), theory.Formula(theory.Bool(true))))
		return theory.ForEach{Vars: vars, Body: []theory.Effect{theory.When{Cond: cond, Then: []theory.Effect{m.effect(depth-1, inner)}}}}
	case 2:
		return theory.Either{m.effects(depth-1, in), m.effects(0, in)}
	}
	return theory.EitherOf{Vars: vars, Cond: oneOf(m, m.leaf(inner), theory.Formula(theory.Bool(true))), Body: m.effects(depth-1, inner)}
}

// world draws one in which the rigid fluents are as in every other.
func (m *maker) world() (w theory.World) {
	members := func(s *theory.Sort) (all []theory.Object) {
		for place := range s.Size() {
			all = append(all, s.Member(place))
		}
		if !s.Finite {
			all = append(all, theory.Object{Sort: s, Kind: theory.Named, Index: 1}, theory.Object{Sort: s, Kind: theory.Named, Index: 2})
		}
		return all
	}
	for _, f := range m.Fluents {
		r, keys, places := m.Rand, f.Params, [][]theory.Object{nil}
		if f.Rigid {
			r = rand.New(rand.NewPCG(1, 1))
		}
		if f.IsFunction {
			keys = keys[:len(keys)-1]
		}
		for _, key := range keys {
			places = slices.Concat(seq.Map(members(key.Sort), func(o theory.Object) [][]theory.Object {
				return seq.Map(places, func(args []theory.Object) []theory.Object { return append(slices.Clip(args), o) })
			})...)
		}
		for _, args := range places {
			if f.IsFunction {
				values := members(f.Value().Sort)
				args = append(args, values[r.IntN(len(values))])
			}
			if f.IsFunction && !f.IsPartial || r.IntN(2) == 0 {
				w = append(w, theory.Fact{Fluent: f, Args: args})
			}
		}
	}
	slices.SortFunc(w, theory.Fact.Compare)
	return w
}
