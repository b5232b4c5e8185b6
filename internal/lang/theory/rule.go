package theory

import (
	"slices"

	"ken.example/ken/internal/support/seq"
)

// Rule is the form in which engines run effects and successor state axioms alike: for every binding
// of Vars that satisfies Cond, make the changes, run the nested rules, and run one rule of each choice.
// Conditions are in normal form, and sit with the variables that they restrict, ready for a join.
// A change with an argument outside its sort is no change, so an assignment is a del of the old tuple and an add of
// the new one. A rule says nothing of misfires, and is right only where there is none.
type Rule struct {
	Vars       []*Variable
	Cond       Formula
	Adds, Dels []Atom
	Nested     []Rule
	Choices    [][]Rule
	// Picks are rules that run for just one binding of their Vars that satisfies their Cond, if there is any.
	Picks []Rule
	// Costs are paid each time that the changes are made, with 0 for none. Only a CostedRule has any.
	Costs []Term
}

// Rule returns all that an action does to the kept fluents that are not derived.
func (t *Theory) Rule(a *Action, kept FluentSet) Rule { return lowering{kept: kept}.action(t, a) }

// CostedRule is Rule, with the action's costs. The kept fluents must be a CostedSlice.
func (t *Theory) CostedRule(a *Action, kept FluentSet) Rule {
	return lowering{kept: kept, keepsCosts: true}.action(t, a)
}

func (l lowering) action(t *Theory, a *Action) Rule {
	rule := l.block(Bool(true), a.Effects)
	for _, f := range t.Fluents {
		if f.Next != nil && l.kept.Has(f) && a.Kind != Pin && !a.Ends {
			rule.nestAxiom(f, a)
		}
	}
	return rule
}

func (r *Rule) isEmpty() bool {
	return len(r.Adds)+len(r.Dels)+len(r.Nested)+len(r.Choices)+len(r.Picks)+len(r.Costs) == 0
}

func (r *Rule) nest(inner Rule) {
	if b, constant := inner.Cond.(Bool); !inner.isEmpty() && (!constant || bool(b)) {
		r.Nested = append(r.Nested, inner)
	}
}

// nestAxiom states a successor state axiom as changes, by Shannon expansion on the fluent's old value: add each
// false tuple that it makes true, and delete each true tuple that it makes false. The usual frame clause,
// `| F(x) & …`, then costs nothing.
func (r *Rule) nestAxiom(f *Fluent, a *Action) {
	self := Atom{Fluent: f, Args: Terms(f.Params)}
	after := func(before Bool) Formula {
		return rewriteDeep(f.Next, func(leaf Formula) Formula {
			switch leaf := leaf.(type) {
			case Does:
				return a.is(leaf)
			case Atom:
				if leaf.Fluent == f && slices.Equal(leaf.Args, self.Args) {
					return before
				}
			case Bool, Equal, Less, Extension, Not, And, Or, Iff, Exists, Forall, AtLeast:
			}
			return leaf
		})
	}
	r.nest(Rule{Vars: f.Params, Cond: Conjoin(after(false), Not{self}), Adds: []Atom{self}})
	r.nest(Rule{Vars: f.Params, Cond: Conjoin(Negation(after(true)), self), Dels: []Atom{self}})
}

// is returns the condition on a's parameters for it to be the action that d describes.
func (a *Action) is(d Does) Formula {
	if d.Action != a.Original() {
		return Bool(false)
	}
	return equalities(d.Args, Terms(a.Params))
}

type lowering struct {
	kept       FluentSet
	keepsCosts bool
}

func (l lowering) block(cond Formula, effects []Effect) Rule {
	rule := Rule{Cond: cond}
	for _, e := range effects {
		switch e := e.(type) {
		case Add:
			if l.kept.Has(e.Fluent) {
				rule.Adds = append(rule.Adds, Atom(e))
			}
		case Del:
			if l.kept.Has(e.Fluent) {
				rule.Dels = append(rule.Dels, Atom(e))
			}
		case Assign:
			if l.kept.Has(e.Place.Function) {
				rule.Dels = append(rule.Dels, e.Place.Tuple(e.Place))
				if e.Value != (None{}) {
					rule.Adds = append(rule.Adds, e.Place.Tuple(e.Value))
				}
			}
		case Cost:
			if l.keepsCosts {
				rule.Costs = append(rule.Costs, e.Amount)
			}
		case EitherOf:
			if pick := l.block(Normal(e.Cond), e.Body); !pick.isEmpty() {
				pick.Vars = e.Vars
				rule.Picks = append(rule.Picks, pick)
			}
		case When:
			rule.nest(l.block(Normal(e.Cond), e.Then))
			rule.nest(l.block(Negation(e.Cond), e.Else))
		case ForEach:
			l.loop(&rule, e.Vars, Bool(true), e.Body)
		case Either:
			branches := seq.Map(e, func(branch []Effect) Rule { return l.block(Bool(true), branch) })
			if slices.ContainsFunc(branches, func(r Rule) bool { return !r.isEmpty() }) {
				rule.Choices = append(rule.Choices, branches)
			}
		}
	}
	return rule
}

// loop gives each statement under a forall its own rule, with every condition on the way to it.
func (l lowering) loop(parent *Rule, vars []*Variable, cond Formula, effects []Effect) {
	for _, e := range effects {
		switch e := e.(type) {
		case When:
			l.loop(parent, vars, Conjoin(cond, Normal(e.Cond)), e.Then)
			l.loop(parent, vars, Conjoin(cond, Negation(e.Cond)), e.Else)
		case ForEach:
			l.loop(parent, slices.Concat(vars, e.Vars), cond, e.Body)
		case Add:
			parent.nest(l.change(vars, cond, e, e.Args))
		case Del:
			parent.nest(l.change(vars, Conjoin(Normal(Atom(e)), cond), e, e.Args))
		case Assign:
			if _, clears := e.Value.(None); clears {
				parent.nest(l.change(vars, Conjoin(Negation(Equal{Left: e.Place, Right: None{}}), cond), e, e.Place.Args))
			} else {
				parent.nest(l.change(vars, cond, e, e.Place.Tuple(e.Value).Args))
			}
		case Either, EitherOf, Cost: // every turn counts, also of a variable that it does not mention
			rule := l.block(cond, []Effect{e})
			rule.Vars = vars
			parent.nest(rule)
		}
	}
}

// change makes the rule for one add, del or assignment. Variables that are not in its args move into the condition.
func (l lowering) change(vars []*Variable, cond Formula, e Effect, args []Term) Rule {
	var used, unused []*Variable
	free := FreeVariables(Reading(args...))
	for _, v := range vars {
		if slices.Contains(free, v) {
			used = append(used, v)
		} else {
			unused = append(unused, v)
		}
	}
	rule := l.block(Some(unused, cond), []Effect{e})
	rule.Vars = used
	return rule
}

// ClearedPlace recognises the del with which an assignment removes the old value, whatever that is.
func ClearedPlace(del Atom) (*Apply, bool) {
	if !del.Fluent.IsFunction {
		return nil, false
	}
	place, ok := del.Args[len(del.Args)-1].(*Apply)
	return place, ok
}

// Walk calls visit on r and on every rule inside it.
func (r *Rule) Walk(visit func(*Rule)) {
	visit(r)
	for _, inner := range r.inner() {
		inner.Walk(visit)
	}
}

func (r *Rule) inner() []Rule { return slices.Concat(r.Nested, r.Picks, slices.Concat(r.Choices...)) }

// Sensitivity returns a condition on params. Arguments that fail it are called idle: the rule does the same thing
// for all of them, so they can be explored as one case.
func (r *Rule) Sensitivity(params []*Variable) Formula { return r.sensitivity(params, false) }

func (r *Rule) sensitivity(params []*Variable, dependent bool) Formula {
	if !dependent && len(r.Vars) == 0 && Mentions(r.Cond, params) {
		// A rule that fires for most arguments, such as an else, and does the same for all of them
		// is the idle case itself: the arguments that stand out are those for which it does not fire.
		unfired := Negation(r.Cond)
		if restricts(unfired, params) && !restricts(r.Cond, params) {
			if varies, constant := r.varyingChanges(params, false).(Bool); constant && !bool(varies) {
				return unfired
			}
		}
	}
	return Some(r.Vars, Conjoin(r.Cond, r.varyingChanges(params, dependent || Mentions(r.Cond, params))))
}

// varyingChanges returns the condition for a rule that fires to make a change that depends on params.
// If whether it fires is dependent on them, every change does.
func (r *Rule) varyingChanges(params []*Variable, dependent bool) Formula {
	var changes []Formula
	for _, add := range r.Adds {
		changes = append(changes, Bool(dependent || Mentions(add, params)))
	}
	for _, cost := range r.Costs {
		changes = append(changes, Bool(dependent || Mentions(Reading(cost), params)))
	}
	for _, del := range r.Dels {
		if !dependent && !Mentions(del, params) {
			continue
		} else if place, ok := ClearedPlace(del); ok {
			changes = append(changes, Negation(Equal{Left: place, Right: None{}}))
		} else {
			changes = append(changes, Normal(del))
		}
	}
	for _, inner := range r.inner() {
		changes = append(changes, inner.sensitivity(params, dependent))
	}
	return Disjoin(changes...)
}

// restricts reports whether a normal formula is true only if one of vars is in a fact or a side of an equation.
func restricts(f Formula, vars []*Variable) bool {
	among := func(t Term) bool { return slices.Contains(Terms(vars), t) }
	isArgument := func(t Term) bool {
		apply, ok := t.(*Apply)
		return ok && slices.ContainsFunc(apply.Args, among)
	}
	hasValue := func(t, value Term) bool { return isArgument(t) && IsDefined(value) }
	switch f := f.(type) {
	case Atom:
		return slices.ContainsFunc(f.Args, among)
	case Equal:
		return among(f.Left) || among(f.Right) || hasValue(f.Left, f.Right) || hasValue(f.Right, f.Left)
	case Not:
		eq, _ := f.Body.(Equal)
		return eq.Right == None{} && isArgument(eq.Left)
	case Exists:
		return restricts(f.Body, vars)
	case And:
		return slices.ContainsFunc(f, func(g Formula) bool { return restricts(g, vars) })
	case Or:
		return !slices.ContainsFunc(f, func(g Formula) bool { return !restricts(g, vars) })
	case Bool, Less, Extension, Does, Iff, Forall, AtLeast:
	}
	return false
}

// Mentions reports whether any of vars is free in f.
func Mentions(f Formula, vars []*Variable) bool {
	return slices.ContainsFunc(FreeVariables(f), func(v *Variable) bool { return slices.Contains(vars, v) })
}
