package initial

import (
	"iter"
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// clauseSteps is the work after which a clause is taken to say nothing more.
const clauseSteps = 1 << 20

// evaluator is an abstract interpreter for one clause under a hypothesis. Its variables range over symbols, and the
// value of a formula is an upper bound on the number of subjects.
type evaluator struct {
	*hypothesis
	scope    scope
	bound    []binding // innermost last
	giveUpAt int64     // on the bounder's meter
}

type binding struct {
	variable *theory.Variable
	symbol   *symbol
}

// limit returns the most subjects for which f can have the value. Unless some variable in scope
// varies with the subject, f is one statement for them all.
func (e *evaluator) limit(f theory.Formula, value, varies bool) amount {
	if e.bounder.work.Add(1); e.spent() {
		return infinite
	}
	f, value = unwrap(f, value)
	if parts, ok := junction(f, value, true); ok {
		least := infinite
		for i := 0; i < len(parts) && least > 0; i++ {
			least = min(least, e.limit(parts[i], value, varies))
		}
		return least
	}
	if parts, ok := junction(f, value, false); ok {
		total := amount(0)
		for i := 0; i < len(parts) && total != infinite; i++ {
			total = either(total, e.limit(parts[i], value, varies), varies)
		}
		return total
	}
	if vars, body, ok := existential(f, value); ok {
		return e.some(vars, body, value, varies)
	} else if body != nil {
		return e.every(vars, body, value, varies)
	}
	switch f := f.(type) {
	case theory.Bool:
		if bool(f) != value {
			return 0
		}
	case theory.Atom:
		n := e.atom(literal{fluent: f.Fluent, args: e.symbols(f.Args), value: value})
		if value {
			n = min(n, e.defined(f.Args...))
		}
		return n
	case theory.Equal:
		return min(e.equal(e.symbol(f.Left), e.symbol(f.Right), value),
			e.equation(f.Left, f.Right, value, varies), e.equation(f.Right, f.Left, value, varies))
	case theory.Less:
		return e.less(f, value, varies)
	case theory.Iff:
		return either(
			min(e.limit(f.Left, true, varies), e.limit(f.Right, value, varies)),
			min(e.limit(f.Left, false, varies), e.limit(f.Right, !value, varies)), varies)
	case theory.AtLeast:
		return e.count(f, value, varies)
	case theory.Extension:
		if value && f.Fluent == e.column.fluent {
			total := amount(0)
			for _, tuple := range f.Tuples {
				total = total.plus(e.equal(e.subject, e.symbol(tuple[e.column.index]), true))
			}
			return total
		}
	case theory.Does, theory.Not, theory.And, theory.Or, theory.Exists, theory.Forall:
	}
	return infinite
}

func (e *evaluator) spent() bool { return e.bounder.work.Spent() > e.giveUpAt }

// either combines the limits of two disjuncts. If they vary, each may serve different subjects.
func either(a, b amount, varies bool) amount {
	if varies {
		return a.plus(b)
	}
	return max(a, b)
}

// some bounds an existential. If its object may depend on the subject, there are two cases: it is the subject, or
// not.
func (e *evaluator) some(vars []*theory.Variable, body theory.Formula, value, varies bool) amount {
	cases := make([][]*symbol, len(vars))
	for i, v := range vars {
		if varies && v.Sort == e.column.sort() {
			cases[i] = []*symbol{e.subject, {varies: true, apart: true}}
		} else {
			cases[i] = []*symbol{{varies: varies}}
		}
	}
	total := amount(0)
	for symbols := range product(cases) {
		if total = total.plus(e.instance(vars, symbols, body, value, varies)); total == infinite {
			break
		}
	}
	return total
}

// every bounds a universal by the instance that allows the fewest subjects.
func (e *evaluator) every(vars []*theory.Variable, body theory.Formula, value, varies bool) amount {
	least := infinite
	for symbols := range e.instances(vars, body) {
		if least = min(least, e.instance(vars, symbols, body, value, varies)); least == 0 || e.spent() {
			break
		}
	}
	return least
}

// count bounds a counting quantifier.
func (e *evaluator) count(f theory.AtLeast, value, varies bool) amount {
	switch {
	case f.N <= 0 && value:
		return infinite
	case f.N <= 0:
		return 0
	case value:
		return e.some(f.Vars, f.Body, true, varies)
	case f.N == 1:
		return e.every(f.Vars, f.Body, false, varies)
	case varies && slices.ContainsFunc(theory.FreeVariables(f), func(v *theory.Variable) bool { return e.symbol(v).varies }):
		return infinite
	}
	// Each subject puts a tuple of its own in the count, but for those that fail the body.
	uncounted := infinite
	for symbols := range e.instances(f.Vars, f.Body) {
		if e.bounder.work.Add(1); slices.Contains(symbols, e.subject) {
			uncounted = min(uncounted, e.instance(f.Vars, symbols, f.Body, false, true))
		}
		if uncounted == 0 || e.spent() {
			break
		}
	}
	return uncounted.plus(min(amount(f.N-1), saturated))
}

func (e *evaluator) instance(vars []*theory.Variable, symbols []*symbol, body theory.Formula, value, varies bool) amount {
	outer := e.bound
	for i, v := range vars {
		e.bound = append(e.bound, binding{variable: v, symbol: symbols[i]})
		varies = varies || symbols[i].varies
	}
	n := e.limit(body, value, varies)
	e.bound = e.bound[:len(outer)]
	return n
}

// instances yields promising values for universal variables; any values would be sound. A variable
// takes the members at the places where it stands in the supposed fluent, or else all of its sort.
func (e *evaluator) instances(vars []*theory.Variable, body theory.Formula) iter.Seq[[]*symbol] {
	fluent := e.column.fluent
	candidates := make([][]*symbol, len(vars))
	offer := func(i int, s *symbol, place int) {
		member, isConstant := theory.Literal(s.constant)
		fits := includes(vars[i].Sort, fluent.Params[place].Sort) || isConstant && vars[i].Sort.Numeric && vars[i].Sort.Has(member)
		if fits && !slices.Contains(candidates[i], s) {
			candidates[i] = append(candidates[i], s)
		}
	}
	offerAt := func(args []theory.Term) {
		for place, arg := range args {
			if v, ok := arg.(*theory.Variable); ok && slices.Contains(vars, v) {
				offer(slices.Index(vars, v), e.tuple[place], place)
				offer(slices.Index(vars, v), e.sample[place], place)
			}
		}
	}
	for f := range theory.Subformulas(body) {
		e.bounder.work.Add(1)
		if atom, ok := f.(theory.Atom); ok && atom.Fluent == fluent {
			offerAt(atom.Args)
		}
	}
	if fluent.IsFunction {
		for t := range theory.TermsOf(body) {
			if apply, ok := t.(*theory.Apply); ok && apply.Function == fluent {
				offerAt(apply.Args)
			}
		}
	}
	for i, v := range vars {
		if candidates[i] != nil {
			continue
		}
		for place, member := range e.tuple {
			offer(i, member, place)
		}
		if v.Sort.Finite {
			candidates[i] = append(candidates[i], e.members(v.Sort)...)
		} else {
			candidates[i] = append(candidates[i], &symbol{})
		}
	}
	return product(candidates)
}

// product yields, in lexicographic order and in one reused slice, every way to take one of each.
func product[T comparable](choices [][]T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		taken := make([]T, len(choices))
		var from func(i int) bool
		from = func(i int) bool {
			if i == len(choices) {
				return yield(taken)
			}
			for _, taken[i] = range choices[i] {
				if !from(i + 1) {
					return false
				}
			}
			return true
		}
		from(0)
	}
}
