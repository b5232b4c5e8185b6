package describe

import (
	"context"
	"iter"
	"math"
	"slices"
	"sort"
	"strconv"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/show/shorten"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// inFull is for a formula that must be exact, and need only be short enough to be read back.
var inFull = shorten.Budget{Steps: 2_000_000, Literals: 200_000}

// A belief with no such formula is written world by world, if it has no more than maxListed.
const (
	maxListed    = 1 << 20
	errNoFormula = limit.TooLarge("the belief has more than 1,048,576 worlds, and no formula of 200,000 literals was found for it")
)

// product writes for each fluent which facts must hold and which may, and then the constraints.
func (s *speller) product(ctx context.Context, t *theory.Theory, p product) (all []sentence, _ error) {
	unsure := p.unsure()
	var constraints []sentence
	var valued theory.World // a fact for each place at which a function is known to have some value
	isMentioned := make([]bool, len(t.Fluents))
	for _, part := range p.parts {
		formula := shorten.Factor(ctx, part.Factor, inFull)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if !formula.IsExact {
			return nil, errNoFormula
		}
		for _, c := range formula.Constraints {
			facts := seq.Map(slices.Concat(c.Terms...), func(l shorten.Literal) theory.Fact { return part.Facts[l.Fact] })
			if c.IsChoice && c.Least > 0 {
				valued = append(valued, placeOf(facts[0]))
			} else if !c.IsChoice {
				written := s.constraint(c, part.Facts, p.known, unsure)
				constraints = append(constraints, sentence{Expr: written, hasWitness: slices.ContainsFunc(facts, hasUnknown)})
				for _, f := range facts {
					isMentioned[f.Fluent.Index] = true
				}
			}
		}
	}
	slices.SortFunc(valued, theory.Fact.Compare)
	for _, f := range t.Fluents {
		if f.IsDerived() {
			continue
		}
		known, open := factsOf(p.known, f), factsOf(unsure, f)
		possible := merged(known, open)
		var conjuncts []syntax.Expr
		switch {
		case len(open) == 0:
			conjuncts = []syntax.Expr{s.extension(f, known)}
		case f.IsFunction:
			conjuncts = s.values(f, possible, func(value theory.Fact) bool { return !f.IsPartial || known.Has(value) || valued.Has(placeOf(value)) })
		default:
			conjuncts = append(seq.Map(known, s.atom), s.noOthers(f, f.Params, possible)...)
		}
		if len(conjuncts) > 0 {
			all = append(all, sentence{Expr: syntax.And(conjuncts...), hasWitness: slices.ContainsFunc(possible, hasUnknown)})
		} else if !isMentioned[f.Index] {
			all = append(all, sentence{Expr: syntax.Unknown{Fluent: syntax.Name{Text: f.Name}}})
		}
	}
	return append(all, constraints...), nil
}

// placeOf takes the value off the fact of a function.
func placeOf(f theory.Fact) theory.Fact {
	return theory.Fact{Fluent: f.Fluent, Args: f.Args[:len(f.Args)-1]}
}

// values says what a function may be at each place.
func (s *speller) values(f *theory.Fluent, possible theory.World, isValued func(theory.Fact) bool) (conjuncts []syntax.Expr) {
	var places theory.World
	for rest := possible; len(rest) > 0; {
		place, n := placeOf(rest[0]), 1
		for n < len(rest) && placeOf(rest[n]).Equal(place) {
			n++
		}
		some := s.among([]syntax.Term{apply(f, seq.Map(place.Args, s.term))}, rest[:n], len(place.Args))
		if isPartOfSort := n < f.Value().Sort.Size(); isValued(rest[0]) && (isPartOfSort || f.IsPartial || !isFinite(f)) {
			conjuncts = append(conjuncts, some)
		} else if isPartOfSort && isFinite(f) {
			conjuncts = append(conjuncts, syntax.Or(some, s.absent(place)))
		}
		places, rest = append(places, place), rest[n:]
	}
	if !isFinite(f) {
		return append(conjuncts, s.noOthers(f, f.Params, possible)...)
	}
	return append(conjuncts, s.noOthers(f, f.Params[:len(f.Params)-1], places)...)
}

func isFinite(f *theory.Fluent) bool {
	return !slices.ContainsFunc(f.Params, func(p *theory.Variable) bool { return !p.Sort.Finite })
}

// noOthers says that a relation holds, or that a function has a value, at no other tuples than some. It names the others
// if they are no more.
func (s *speller) noOthers(f *theory.Fluent, params []*theory.Variable, some theory.World) (conjuncts []syntax.Expr) {
	if tuples(params) > 2*len(some) {
		vars, terms := s.variables(len(f.Params))
		body := syntax.Join(source.Span{}, property.Implies, []syntax.Expr{holds(f, terms), s.among(terms[:len(params)], some, 0)})
		return []syntax.Expr{syntax.Quantified{Universal: true, Vars: vars, Body: body}}
	}
	for tuple := range eachTuple(params) {
		if fact := (theory.Fact{Fluent: f, Args: tuple}); !some.Has(fact) {
			conjuncts = append(conjuncts, s.absent(fact))
		}
	}
	return conjuncts
}

// absent denies the fact of a relation, or says that a function has no value at a place.
func (s *speller) absent(f theory.Fact) syntax.Expr {
	args := seq.Map(f.Args, s.term)
	switch {
	case !f.Fluent.IsFunction:
		return syntax.Not{Body: holds(f.Fluent, args)}
	case s.hidesNone:
		vars, terms := s.variables(1)
		return syntax.Not{Body: syntax.Quantified{Vars: vars, Body: holds(f.Fluent, append(args, terms...))}}
	}
	return holds(f.Fluent, append(args, s.term(theory.Nothing)))
}

// among says that some terms are the arguments, from one on, of one of some facts. Ranges apart, it has the one form from
// which grounding sees that a fluent of an infinite sort has only constants, and so need not list the worlds.
func (s *speller) among(terms []syntax.Term, facts theory.World, from int) syntax.Expr {
	var cases []syntax.Expr
	for last, hasRanges := len(terms)-1, isFinite(facts[0].Fluent); len(facts) > 0; {
		args, n := facts[0].Args[from:], 1
		equations := make([]syntax.Expr, len(terms))
		for i, term := range terms {
			equations[i] = syntax.Equal{Left: term, Right: s.term(args[i])}
		}
		for hasRanges && n < len(facts) && facts[n].Args[from+last] == theory.Integer(args[last].Index+n) &&
			args[last].Sort == theory.Integers && slices.Equal(facts[n].Args[from:from+last], args[:last]) {
			n++
		}
		if n > 2 {
			equations[last] = between(terms[last], args[last].Index, args[last].Index+n-1)
		} else {
			n = 1
		}
		cases, facts = append(cases, syntax.And(equations...)), facts[n:]
	}
	return syntax.Or(cases...)
}

func compare(term syntax.Term, comparison syntax.Comparison, n int) syntax.Expr {
	return syntax.Compare(source.Span{}, term, comparison, syntax.Number{Value: n})
}

func between(term syntax.Term, low, high int) syntax.Expr {
	return syntax.And(compare(term, syntax.AtLeast, low), compare(term, syntax.AtMost, high))
}

// constraint writes one about the facts of a factor.
func (s *speller) constraint(c shorten.Constraint, facts []theory.Fact, known, unsure theory.World) syntax.Expr {
	var counted theory.World // the facts, if all are asserted and of one fluent
	terms := seq.Map(c.Terms, func(t shorten.Term) syntax.Expr {
		return syntax.And(seq.Map(t, func(l shorten.Literal) syntax.Expr {
			fact := facts[l.Fact]
			if !l.Value {
				return not(s.atom(fact))
			} else if fact.Fluent == facts[c.Terms[0][0].Fact].Fluent {
				counted = append(counted, fact)
			}
			return s.atom(fact)
		})...)
	})
	n := len(terms)
	switch {
	case c.IsDisjunction() && slices.ContainsFunc(c.Terms, func(t shorten.Term) bool { return len(t) > 1 }):
		return syntax.Stack(syntax.Or(terms...))
	case c.IsDisjunction():
		return syntax.Or(terms...)
	case c.Parity || n == 2 && c.Least == c.Most:
		if (n-c.Least)%2 == 1 {
			terms[n-1] = not(terms[n-1])
		}
		return evenlyFalse(terms)
	}

	var count syntax.Count
	more := 0
	slices.SortFunc(counted, theory.Fact.Compare)
	if len(counted) < n {
		vars, index := s.variables(1)
		vars[0].Sort = &syntax.Range{Low: syntax.Number{Value: 1}, High: syntax.Number{Value: n}}
		for i, term := range terms {
			terms[i] = syntax.And(compare(index[0], syntax.Exactly, i+1), term)
		}
		count = syntax.Count{Vars: vars, Body: syntax.Or(terms...)}
	} else if f := counted[0].Fluent; n < len(factsOf(unsure, f)) {
		vars, args := s.variables(len(f.Params))
		count = syntax.Count{Vars: vars, Body: syntax.And(holds(f, args), s.among(args, counted, 0))}
	} else {
		count, more = syntax.Count{Fluent: syntax.Name{Text: f.Name}}, len(factsOf(known, f))
	}
	switch {
	case c.Least == c.Most:
		return compare(count, syntax.Exactly, c.Most+more)
	case c.Least == 0:
		return compare(count, syntax.AtMost, c.Most+more)
	case c.Most == n:
		return compare(count, syntax.AtLeast, c.Least+more)
	}
	return between(count, c.Least+more, c.Most+more)
}

// evenlyFalse says that an even number of formulas are false. The tree is balanced, since grounding copies each side.
func evenlyFalse(all []syntax.Expr) syntax.Expr {
	if len(all) == 1 {
		return all[0]
	}
	return syntax.Chain{Op: property.Iff, Operands: []syntax.Expr{evenlyFalse(all[:len(all)/2]), evenlyFalse(all[len(all)/2:])}}
}

func not(e syntax.Expr) syntax.Expr {
	if equal, ok := e.(syntax.Equal); ok {
		equal.Negated = !equal.Negated
		return equal
	}
	return syntax.Not{Body: e}
}

func (s *speller) atom(f theory.Fact) syntax.Expr { return holds(f.Fluent, seq.Map(f.Args, s.term)) }

// holds says that a fluent has a tuple.
func holds(f *theory.Fluent, args []syntax.Term) syntax.Expr {
	if last := len(args) - 1; f.IsFunction {
		return syntax.Equal{Left: apply(f, args[:last]), Right: args[last]}
	}
	return syntax.Atom{Name: syntax.Name{Text: f.Name}, Args: args}
}

func apply(f *theory.Fluent, args []syntax.Term) syntax.Term {
	if len(args) == 0 {
		return syntax.Name{Text: f.Name}
	}
	return syntax.Apply{Name: syntax.Name{Text: f.Name}, Args: args}
}

// variables returns some that hide nothing. They take their sorts from their uses.
func (s *speller) variables(n int) (vars []syntax.Variable, terms []syntax.Term) {
	for i := 0; len(vars) < n; i++ {
		word := "x" + strconv.Itoa(i-2)
		if i < 3 {
			word = "xyz"[i : i+1]
		}
		if !s.taken[word] {
			vars, terms = append(vars, syntax.Declare(word, "")), append(terms, syntax.Name{Text: word})
		}
	}
	return vars, terms
}

// factsOf returns the facts of one fluent.
func factsOf(w theory.World, f *theory.Fluent) theory.World {
	w = w[sort.Search(len(w), func(i int) bool { return w[i].Fluent.Index >= f.Index }):]
	return takeFacts(&w, f)
}

// tuples counts those of some parameters, as far as the largest int32.
func tuples(params []*theory.Variable) int {
	n := 1
	for _, p := range params {
		if !p.Sort.Finite || p.Sort.Size() > math.MaxInt32/n {
			return math.MaxInt32
		}
		n *= p.Sort.Size()
	}
	return n
}

// eachTuple yields those of some parameters of finite sorts, in order, in a slice that it reuses.
func eachTuple(params []*theory.Variable) iter.Seq[[]theory.Object] {
	return func(yield func([]theory.Object) bool) {
		tuple := make([]theory.Object, len(params))
		for number := range tuples(params) {
			for i, p := range slices.Backward(params) {
				tuple[i], number = p.Sort.Member(number%p.Sort.Size()), number/p.Sort.Size()
			}
			if !yield(tuple) {
				return
			}
		}
	}
}
