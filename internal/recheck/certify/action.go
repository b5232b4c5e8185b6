package certify

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify/cdcl"
	"ken.example/ken/internal/support/seq"
)

// change adds or deletes a row under a condition.
type change struct {
	row  *row
	when cdcl.Lit
	add  bool
}

// update is what an action's statements do.
type update struct {
	changes []change
	strays  []cdcl.Lit // when an argument or a value is outside its sort
	writes  []write
}

// write is one := at one place, with the values that it may put there.
type write struct {
	cell   *cell
	values []option
}

// do requires a move to be possible where it is reached, changes the state, and returns what is sensed.
func (m *machine) do(at int, reached cdcl.Lit, move theory.Move) []options {
	m.enter(move)
	m.require(Precondition, at, reached, move.Action.Pre)
	sensed, misfires := m.run(move.Action.Effects)
	if misfires = m.circuit.And(reached, misfires); misfires != cdcl.False {
		m.risks = append(m.risks, risk{kind: Misfire, at: at, when: misfires})
	}
	m.bindings = m.bindings[:0]
	return sensed
}

// enter binds the parameters of a move, or the first few, and nothing else.
func (m *machine) enter(move theory.Move) {
	m.move, m.bindings = move, m.bindings[:0]
	for i, arg := range move.Args {
		m.bindings = append(m.bindings, binding{variable: move.Action.Params[i], object: numberOf(arg)})
	}
}

// run changes the state by some statements of the move that has been entered, and by the axioms.
func (m *machine) run(effects []theory.Effect) (sensed []options, misfires cdcl.Lit) {
	action, u := m.move.Action, update{changes: m.axioms()}
	sensed = make([]options, len(action.Senses))
	sense := func(after bool) {
		for i, s := range action.Senses {
			if s.After == after {
				sensed[i] = m.sense(s)
			}
		}
	}
	sense(false)
	m.effects(&u, effects, cdcl.True)
	m.apply(u.changes)
	sense(true)
	return sensed, m.misfires(u)
}

func (m *machine) sense(s theory.Sense) options {
	if s.Formula == nil {
		return m.values(s.Term)
	}
	holds := m.eval(s.Formula)
	return m.merged([]option{{object: theory.True, when: holds}, {object: theory.False, when: holds.Not()}})
}

// axioms returns the changes that give each fluent with a successor state axiom its next value.
func (m *machine) axioms() (changes []change) {
	defer func(params []binding) { m.bindings = params }(m.bindings)
	m.bindings = nil // an axiom sees the arguments only through does
	for _, f := range m.theory.Fluents {
		if f.Next == nil || !m.kept.Has(f) {
			continue
		}
		for _, r := range m.tables[f.Index].rows {
			changes = append(changes, change{row: r, when: cdcl.True, add: false})
		}
		atom := head(f)
		m.each(f.Params, f.Next, true, func() bool {
			if next := m.eval(f.Next); next != cdcl.False {
				changes = append(changes, change{row: m.row(atom), when: next, add: true})
			}
			return true
		})
	}
	return changes
}

// effects adds what the statements do if they are run under a condition.
func (m *machine) effects(u *update, effects []theory.Effect, when cdcl.Lit) {
	if when == cdcl.False {
		return
	}
	for _, e := range effects {
		switch e := e.(type) {
		case theory.Add:
			m.ground(e.Args, when, func(args []theory.Term, when cdcl.Lit) { m.add(u, theory.Atom{Fluent: e.Fluent, Args: args}, when) })
		case theory.Del:
			m.ground(e.Args, when, func(args []theory.Term, when cdcl.Lit) {
				if r := m.find(theory.Atom{Fluent: e.Fluent, Args: args}); r != nil {
					u.changes = append(u.changes, change{row: r, when: when, add: false})
				}
			})
		case theory.Assign:
			values := m.values(e.Value)
			m.ground(e.Place.Args, when, func(args []theory.Term, when cdcl.Lit) {
				m.assign(u, &theory.Apply{Function: e.Place.Function, Args: args}, values, when)
			})
		case theory.When:
			cond := m.eval(e.Cond)
			m.effects(u, e.Then, m.circuit.And(when, cond))
			if len(e.Else) > 0 {
				m.effects(u, e.Else, m.circuit.And(when, cond.Not()))
			}
		case theory.ForEach:
			m.each(e.Vars, guardOf(e.Body), true, func() bool {
				m.effects(u, e.Body, when)
				return true
			})
		case theory.Either:
			for i, taken := range m.circuit.OneOf(len(e)) {
				m.effects(u, e[i], m.circuit.And(when, taken))
			}
		case theory.EitherOf:
			m.choose(u, e, when)
		case theory.Cost:
			m.pay(e, when)
		}
	}
}

func (m *machine) add(u *update, a theory.Atom, when cdcl.Lit) {
	if m.fit(a.Fluent, a.Args) {
		u.changes = append(u.changes, change{row: m.row(a), when: when, add: true})
	} else {
		u.strays = append(u.strays, when)
	}
}

func (m *machine) assign(u *update, place *theory.Apply, values options, when cdcl.Lit) {
	if !m.fit(place.Function, place.Args) {
		u.strays = append(u.strays, when)
		return
	}
	w := write{cell: m.cell(place.Function, place.Args)}
	for _, r := range m.liveRows(w.cell) {
		u.changes = append(u.changes, change{row: r, when: when, add: false})
	}
	for _, o := range values {
		o.when = m.circuit.And(when, o.when)
		if w.values = append(w.values, o); o.object != theory.Nothing || !place.Function.IsPartial {
			m.add(u, place.Tuple(termOf(o.object)), o.when)
		}
	}
	u.writes = append(u.writes, w)
}

// choose runs an `either x`. Each tuple that satisfies the condition may take over from those before it, and does if
// it is the first.
func (m *machine) choose(u *update, e theory.EitherOf, when cdcl.Lit) {
	type choice struct {
		bindings  []binding
		takesOver cdcl.Lit
	}
	var choices []choice
	outer, noneYet := slices.Clone(m.bindings), cdcl.True
	m.each(e.Vars, e.Cond, true, func() bool {
		if cond := m.eval(e.Cond); cond != cdcl.False && !m.isLeftToNewcomers(len(e.Vars)) {
			takesOver := m.circuit.And(cond, m.circuit.Or(noneYet, m.circuit.Var()))
			choices, noneYet = append(choices, choice{bindings: slices.Clone(m.bindings), takesOver: takesOver}), m.circuit.And(noneYet, cond.Not())
		}
		return true
	})
	for _, c := range slices.Backward(choices) {
		m.bindings = c.bindings
		m.effects(u, e.Body, m.circuit.And(when, c.takesOver))
		when = m.circuit.And(when, c.takesOver.Not())
	}
	m.bindings = outer
}

// misfires returns the condition for something to be outside its sort, or for a place to get two values.
func (m *machine) misfires(u update) cdcl.Lit {
	ways, byCell := u.strays, map[*cell][]write{}
	for _, w := range u.writes {
		byCell[w.cell] = append(byCell[w.cell], w)
	}
	for _, w := range u.writes {
		if rivals := byCell[w.cell]; len(rivals) > 1 {
			values := m.merged(slices.Concat(seq.Map(rivals, func(w write) []option { return w.values })...))
			ways = append(ways, m.circuit.AtLeast(2, seq.Map(values, func(o option) cdcl.Lit { return o.when })...))
		}
		delete(byCell, w.cell)
	}
	return m.circuit.Or(ways...)
}

// guardOf returns a formula that is true wherever the statements may change or cost something.
func guardOf(effects []theory.Effect) theory.Formula {
	var cases theory.Or
	for _, e := range effects {
		switch e := e.(type) {
		case theory.Add, theory.Assign, theory.Cost:
			return theory.Bool(true)
		case theory.Del:
			cases = append(cases, theory.Atom(e))
		case theory.When:
			cases = append(cases, theory.And{e.Cond, guardOf(e.Then)})
			if len(e.Else) > 0 {
				cases = append(cases, theory.And{theory.Not{Body: e.Cond}, guardOf(e.Else)})
			}
		case theory.ForEach:
			cases = append(cases, theory.Exists{Vars: e.Vars, Body: guardOf(e.Body)})
		case theory.EitherOf:
			cases = append(cases, theory.Exists{Vars: e.Vars, Body: e.Cond})
		case theory.Either:
			for _, branch := range e {
				cases = append(cases, guardOf(branch))
			}
		}
	}
	return cases
}

// apply makes the deletes first, so that an add wins.
func (m *machine) apply(changes []change) {
	for _, c := range changes {
		if !c.add {
			m.set(c.row, m.circuit.And(m.value(c.row), c.when.Not()))
		}
	}
	for _, c := range changes {
		if c.add {
			m.set(c.row, m.circuit.Or(m.value(c.row), c.when))
		}
	}
}
