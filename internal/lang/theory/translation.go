package theory

import (
	"slices"

	"ken.example/ken/internal/support/seq"
)

// translation restates formulas, statements and beliefs in another vocabulary, which is numbered as the first is.
type translation struct {
	object func(Object, *Sort) Object // given the sort of its place

	// Where these have no entry, nothing changes.
	fluents   []*Fluent
	actions   []*Action
	sorts     map[*Sort]*Sort
	variables map[*Variable]*Variable // so far
	domains   map[*Sort]*Fluent       // by new sort: the fluent to which its variables are confined
}

// dynamics translates the fluents and actions, which refer to each other.
func (tr *translation) dynamics(t *Theory) ([]*Fluent, []*Action) {
	tr.fluents = seq.Map(t.Fluents, func(f *Fluent) *Fluent { return new(*f) })
	tr.actions = seq.Map(t.Actions, func(a *Action) *Action { return new(*a) })
	for _, f := range tr.fluents {
		f.Params = seq.Map(f.Params, tr.variable)
	}
	for _, a := range tr.actions {
		a.Params, a.Pre = tr.bind(a.Params, a.Pre)
		a.Of, a.Guard, a.Effects = tr.action(a.Of), tr.condition(a.Guard), tr.effects(a.Effects)
		a.Senses = seq.Map(a.Senses, func(s Sense) Sense {
			if s.Formula == nil {
				s.Term = tr.term(s.Term, SortOf(s.Term))
			} else {
				s.Formula = tr.formula(s.Formula)
			}
			return s
		})
	}
	for _, f := range tr.fluents {
		if f.Next != nil {
			f.Next = tr.confine(f.Params, tr.formula(f.Next))
		} else if f.IsDerived() {
			f.Definition = tr.confine(f.Params, tr.formula(f.Definition))
		}
	}
	return tr.fluents, tr.actions
}

func (tr *translation) fluent(f *Fluent) *Fluent {
	if tr.fluents == nil {
		return f
	}
	return tr.fluents[f.Index]
}

func (tr *translation) action(a *Action) *Action {
	if a == nil || tr.actions == nil {
		return a
	}
	return tr.actions[a.Index]
}

func (tr *translation) variable(v *Variable) *Variable {
	if tr.sorts[v.Sort] == nil {
		return v
	} else if tr.variables[v] == nil {
		tr.variables[v] = &Variable{Name: v.Name, Sort: tr.sorts[v.Sort]}
	}
	return tr.variables[v]
}

// confine adds to a translated formula that some new variables are in their domains. No fact has any other object, so
// it needs no saying of a variable that the formula puts in one.
func (tr *translation) confine(vars []*Variable, f Formula) Formula {
	for _, v := range vars {
		isInFact := func(part Formula) bool {
			atom, ok := part.(Atom)
			return ok && slices.Contains(atom.Args, Term(v))
		}
		if domain := tr.domains[v.Sort]; domain != nil {
			if f = Normal(f); !slices.ContainsFunc(Conjuncts(f), isInFact) {
				f = Conjoin(f, Atom{Fluent: domain, Args: []Term{v}})
			}
		}
	}
	return f
}

// bind translates some variables, and a formula that holds only of their old values.
func (tr *translation) bind(vars []*Variable, f Formula) ([]*Variable, Formula) {
	vars = seq.Map(vars, tr.variable)
	return vars, tr.confine(vars, tr.formula(f))
}

func (tr *translation) formula(f Formula) Formula {
	switch f := mapPlaces(f, tr.term).(type) {
	case Atom:
		return Atom{Fluent: tr.fluent(f.Fluent), Args: f.Args}
	case Extension:
		return Extension{Fluent: tr.fluent(f.Fluent), Tuples: f.Tuples}
	case Does:
		return Does{Action: tr.action(f.Action), Args: f.Args}
	case Not:
		return Not{Body: tr.formula(f.Body)}
	case And:
		return And(seq.Map(f, tr.formula))
	case Or:
		return Or(seq.Map(f, tr.formula))
	case Iff:
		return Iff{Left: tr.formula(f.Left), Right: tr.formula(f.Right)}
	case Exists:
		f.Vars, f.Body = tr.bind(f.Vars, f.Body)
		return f
	case Forall:
		vars, fails := tr.bind(f.Vars, Not{Body: f.Body})
		return Forall{Vars: vars, Body: Not{Body: fails}}
	case AtLeast:
		f.Vars, f.Body = tr.bind(f.Vars, f.Body)
		return f
	case Bool, Equal, Less:
		return f
	}
	return f
}

func (tr *translation) term(t Term, sort *Sort) Term {
	switch t := t.(type) {
	case *Constant, Number, None:
		o, _ := Literal(t)
		return tr.object(o, sort).Term()
	case *Variable:
		return tr.variable(t)
	case *Apply:
		return tr.apply(t)
	case *Arithmetic:
		return &Arithmetic{Op: t.Op, Left: tr.term(t.Left, Integers), Right: tr.term(t.Right, Integers)}
	case *Count:
		vars, body := tr.bind(t.Vars, t.Body)
		return &Count{Vars: vars, Body: Normal(body)}
	case *Sum:
		sum := &Sum{Vars: seq.Map(t.Vars, tr.variable), Body: tr.term(t.Body, Integers)}
		// The count is 1 in the domain and 0 outside, where the quotient is none. A product would pass for a term that
		// always has a value, although a total function has none there.
		for _, v := range sum.Vars {
			if same := new(*v); tr.domains[v.Sort] != nil {
				isInside := &Count{Vars: []*Variable{same}, Body: tr.confine([]*Variable{same}, Equal{Left: same, Right: v})}
				sum.Body = &Arithmetic{Op: Divide, Left: sum.Body, Right: isInside}
			}
		}
		return sum
	}
	return t
}

func (tr *translation) apply(t *Apply) *Apply {
	return &Apply{Function: tr.fluent(t.Function), Args: mapArgs(t.Args, t.Function.Params, tr.term)}
}

func (tr *translation) effects(effects []Effect) []Effect { return seq.Map(effects, tr.effect) }

func (tr *translation) effect(e Effect) Effect {
	switch e := e.(type) {
	case Add:
		return Add(tr.formula(Atom(e)).(Atom))
	case Del:
		return Del(tr.formula(Atom(e)).(Atom))
	case Assign:
		return Assign{Place: tr.apply(e.Place), Value: tr.term(e.Value, SortOf(e.Place))}
	case When:
		return When{Cond: tr.formula(e.Cond), Then: tr.effects(e.Then), Else: tr.effects(e.Else)}
	case ForEach:
		vars, inside := tr.bind(e.Vars, Bool(true))
		return ForEach{Vars: vars, Body: []Effect{When{Cond: inside, Then: tr.effects(e.Body)}}}
	case Either:
		return Either(seq.Map(e, tr.effects))
	case EitherOf:
		e.Vars, e.Cond = tr.bind(e.Vars, e.Cond)
		e.Body = tr.effects(e.Body)
		return e
	case Cost:
		return Cost{Amount: tr.term(e.Amount, Integers)}
	}
	return e
}

func (tr *translation) condition(c Condition) Condition {
	switch c := c.(type) {
	case Known:
		c.Formula = Normal(tr.formula(c.Formula))
		return c
	case Unless:
		return Unless{Cond: tr.condition(c.Cond)}
	case AllOf:
		return AllOf(seq.Map(c, tr.condition))
	case AnyOf:
		return AnyOf(seq.Map(c, tr.condition))
	case ForSome:
		vars, inside := tr.bind(c.Vars, Bool(true))
		return ForSome{Vars: vars, Cond: allOf(holds(inside), tr.condition(c.Cond))}
	}
	return c
}

func (tr *translation) objects(objects []Object, params []*Variable) []Object {
	mapped := make([]Object, len(objects))
	for i, o := range objects {
		mapped[i] = tr.object(o, params[i].Sort)
	}
	return mapped
}

func (tr *translation) fact(f Fact) Fact {
	return Fact{Fluent: tr.fluent(f.Fluent), Args: tr.objects(f.Args, f.Fluent.Params)}
}

func (tr *translation) belief(b Belief) Belief {
	b.Names = seq.Map(b.Names, func(o Object) Object { return tr.object(o, o.Sort) })
	return b.Map(tr.fact)
}
