package pddl

import (
	"iter"
	"slices"

	"ken.example/ken/internal/support/source"
)

// model is a task in which every name is resolved. No variable of a formula or an effect has an empty range.
type model struct {
	domain, problem string
	objects         table[*term]
	predicates      table[*predicate]
	functions       table[*predicate]
	actions         []*action
	namesakes       map[string][]*action // the actions of each name
	init            knowledge
	goal            formula
	goalSpan        source.Span
	mismatches      source.Errors

	isNondeterministic bool // by its :requirements
	seesOutcomes       bool
	hasCosts           bool // the metric is the total cost
	places             int  // the most decimal places of any cost
}

// table holds declarations by name and in order.
type table[T comparable] struct {
	all    []T
	byName map[string]T
}

func (t *table[T]) add(name string, value T) {
	if t.byName == nil {
		t.byName = map[string]T{}
	}
	t.all = append(t.all, value)
	t.byName[name] = value
}

// term is an object or a variable.
type term struct {
	name  string
	span  source.Span // of its declaration
	types []string    // those that an object is declared with
	over  *extent     // nil for an object
	class class       // of an object

	isParameter bool // of an action
	inAction    bool // some action names the object, or has a variable that ranges over it
}

// extent is the range of a variable: the objects that have any of some types.
type extent struct {
	span    source.Span // of the first variable with this range
	types   []string
	within  map[string]bool // those types, and their subtypes
	members []*term
	has     map[string]bool
	class   class
}

// covers reports whether an object of some types belongs to e.
func (e *extent) covers(types []string) bool {
	return e.within[rootType] || slices.ContainsFunc(types, func(t string) bool { return e.within[t] })
}

func (e *extent) meets(other *extent) bool {
	return slices.ContainsFunc(e.members, func(o *term) bool { return other.has[o.name] })
}

// predicate is also a function, which has values in place of facts.
type predicate struct {
	span    source.Span
	name    string
	params  []string
	types   [][]string // of each parameter, though arguments are not held to them
	ranges  []*extent  // of those types, once they are needed
	classes []class    // one for each parameter

	used, changed, isDerived bool
	rules                    []rule
	values                   table[*value]
}

type action struct {
	span     source.Span
	name     string
	params   []*term
	pre      formula
	effects  []effect
	observed []formula
	cases    []effect // one for each action that it has absorbed, and one for itself
}

// hasEmptyRange reports whether there is no way to bind vars.
func hasEmptyRange(vars []*term) bool {
	return slices.ContainsFunc(vars, func(v *term) bool { return len(v.over.members) == 0 })
}

type connective uint8

const (
	and connective = iota
	or
	not
	imply
	forall
	exists
	equal
	atomic
	valued // a function has a value at these arguments
)

// formula is a condition. The zero formula is true.
type formula struct {
	span      source.Span // may be empty in a compound formula that no file spells out
	op        connective
	predicate *predicate
	terms     []*term // arguments, or bound variables
	parts     []formula
}

var falsehood = formula{op: or}

// join makes a flat conjunction or disjunction.
func join(op connective, parts ...formula) formula {
	joined := formula{op: op, parts: make([]formula, 0, len(parts))}
	for _, part := range parts {
		if part.op == op {
			joined.parts = append(joined.parts, part.parts...)
		} else {
			joined.parts = append(joined.parts, part)
		}
	}
	if len(joined.parts) == 1 {
		return joined.parts[0]
	}
	return joined
}

func negate(f formula) formula {
	if f.op == not {
		return f.parts[0]
	}
	return formula{op: not, parts: []formula{f}}
}

// unsigned returns f without its leading negation.
func (f formula) unsigned() formula {
	if f.op == not {
		return f.parts[0]
	}
	return f
}

func (f formula) conjuncts() []formula {
	if f.op == and {
		return f.parts
	}
	return []formula{f}
}

// walk visits f and all that is inside it.
func (f formula) walk(visit func(formula)) {
	visit(f)
	for _, part := range f.parts {
		part.walk(visit)
	}
}

// variablesOf returns the different variables among the arguments of an atom.
func variablesOf(atom formula) []*term {
	return slices.DeleteFunc(distinct(atom.terms), func(t *term) bool { return t.over == nil })
}

// instances yields an atom with each choice of objects for vars.
func (f formula) instances(vars []*term) iter.Seq[formula] {
	return func(yield func(formula) bool) { f.instantiate(vars, yield) }
}

func (f formula) instantiate(vars []*term, yield func(formula) bool) bool {
	if len(vars) == 0 {
		return yield(f)
	}
	for _, o := range vars[0].over.members {
		instance := f
		instance.terms = slices.Clone(f.terms)
		for i, t := range f.terms {
			if t == vars[0] {
				instance.terms[i] = o
			}
		}
		if !instance.instantiate(vars[1:], yield) {
			return false
		}
	}
	return true
}

type effectKind uint8

const (
	change effectKind = iota
	conditional
	universal
	choice
	payment
)

type effect struct {
	span     source.Span
	kind     effectKind
	formula  formula // the literal of a change, the condition, or the function that is paid
	number   decimal // that is paid, if no function is
	vars     []*term
	branches [][]effect // one, unless this is a choice
}

func walkEffects(effects []effect, visit func(effect)) {
	for _, e := range effects {
		visit(e)
		for _, branch := range e.branches {
			walkEffects(branch, visit)
		}
	}
}

// knowledge is the content of :init.
type knowledge struct {
	facts      table[*fact]
	clauses    []formula
	oneOfs     []oneOf
	caseSplits []caseSplit
}

// isCertain reports whether :init only lists literals.
func (k *knowledge) isCertain() bool {
	return !slices.ContainsFunc(k.facts.all, func(f *fact) bool { return f.uncertain })
}

// oneOf says that exactly one of the literals is true.
type oneOf struct {
	span     source.Span
	literals []literal
}

// caseSplit is a oneof of conjunctions: the facts of one case are true, and those only in the others are false.
type caseSplit struct {
	span  source.Span
	cases [][]*fact
}

// fact is a ground atom that :init mentions.
type fact struct {
	atom                      formula
	listed, denied, uncertain bool
}

func (f *fact) possible() bool { return f.listed || f.uncertain }

type literal struct {
	*fact
	negated bool
}

func (l literal) formula() formula {
	if l.negated {
		return negate(l.atom)
	}
	return l.atom
}
