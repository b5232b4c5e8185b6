package theory

import (
	"slices"

	"ken.example/ken/internal/support/seq"
)

const (
	// maxBoxes bounds the search for one contradiction. It is enough to compare two numbers with some thousand values each.
	maxBoxes = 1 << 14
	// maxBoxesInAll bounds the searches for one action, which has one for each pair of its assignments.
	maxBoxesInAll = 1 << 19
)

// refuter rules out cases under the precondition of one action.
type refuter struct {
	pre   Formula
	boxes int // spent so far
}

// rulesOut reports whether it can show that a normal formula is false wherever the precondition holds, for all values
// of its variables. Each variable, fact, function value, count and quantified formula is an independent unknown with an
// interval of values. The search halves intervals until the formula is false throughout every box (branch and prune:
// Van Hentenryck, McAllester and Kapur, SIAM Journal on Numerical Analysis, 1997).
func (r *refuter) rulesOut(f Formula) bool {
	f = unify(Conjoin(f, r.pre))
	if b, constant := f.(Bool); constant {
		return !bool(b)
	}
	p := &pruner{unknowns: map[string]*Interval{}}
	for range TermsOf(f) {
		p.objects++
	}
	goals := seq.Map(Conjuncts(f), func(conjunct Formula) constraint {
		p.read = nil
		truth := p.formula(conjunct)
		return constraint{truth: truth, unknowns: p.read}
	})
	for len(goals) > 0 {
		var group []constraint
		group, goals = connected(goals)
		if r.refutes(group, min(r.boxes+maxBoxes, maxBoxesInAll)) {
			return true
		}
	}
	return false
}

// unify uses up the conjuncts that equate a variable with a variable or a literal, so that F(x) and F(y) become one
// unknown. The result is true of some values if f is.
func unify(f Formula) Formula {
	for _, conjunct := range Conjuncts(f) {
		if v, t, ok := definition(conjunct, FreeVariables(conjunct), false); ok {
			return unify(Substitute(f, Substitution{v: t}))
		}
	}
	return f
}

// constraint is a conjunct, with the unknowns that it reads.
type constraint struct {
	truth    func() verdict
	unknowns []*Interval
}

// verdict says whether a formula may be true, and whether it may be false, somewhere in a box.
type verdict struct{ yes, no bool }

func (v verdict) not() verdict          { return verdict{yes: v.no, no: v.yes} }
func (v verdict) and(w verdict) verdict { return verdict{yes: v.yes && w.yes, no: v.no || w.no} }
func (v verdict) or(w verdict) verdict  { return v.not().and(w.not()).not() }

// estimate says whether a term may be none in a box, whether it may be anything else, and what then.
type estimate struct {
	Interval
	none, some bool
}

// connected splits off the goals that shared unknowns link to the first, nearest first.
func connected(goals []constraint) (group, rest []constraint) {
	group, rest = []constraint{goals[0]}, goals[1:]
	for i := 0; i < len(group); i++ {
		rest = slices.DeleteFunc(rest, func(g constraint) bool {
			linked := slices.ContainsFunc(g.unknowns, func(u *Interval) bool { return slices.Contains(group[i].unknowns, u) })
			if linked {
				group = append(group, g)
			}
			return linked
		})
	}
	return group, rest
}

// refutes reports whether some goal is false at each point of the box. It halves the widest unknown of the first goal
// that is undecided, and gives up once it has spent limit boxes.
func (r *refuter) refutes(goals []constraint, limit int) bool {
	var widest *Interval
	for _, g := range goals {
		v := g.truth()
		if !v.yes {
			return true
		} else if v.no && widest == nil {
			for _, u := range g.unknowns {
				if u.width() > 0 && (widest == nil || u.width() > widest.width()) {
					widest = u
				}
			}
		}
	}
	if r.boxes++; widest == nil || r.boxes > limit {
		return false
	}
	whole := *widest
	defer func() { *widest = whole }()
	middle := whole.Low + int(whole.width()/2)
	if widest.High = middle; !r.refutes(goals, limit) {
		return false
	}
	*widest = Interval{Low: middle + 1, High: whole.High}
	return r.refutes(goals, limit)
}

func (i Interval) width() uint { return uint(i.High - i.Low) }

// pruner compiles formulas to their verdicts on the present box. An object that is no number counts as its place in
// its sort.
type pruner struct {
	keys     keyer
	unknowns map[string]*Interval
	read     []*Interval
	objects  int // how many besides its constants an infinite sort needs
}

func (p *pruner) unknown(key string, values Interval) *Interval {
	if p.unknowns[key] == nil {
		p.unknowns[key] = &values
	}
	p.read = append(p.read, p.unknowns[key])
	return p.unknowns[key]
}

func (p *pruner) opaque(f Formula) func() verdict {
	u := p.unknown(p.keys.ofFormula(f), Interval{High: 1})
	return func() verdict { return verdict{yes: u.High == 1, no: u.Low == 0} }
}

func (p *pruner) formula(f Formula) func() verdict {
	switch f := f.(type) {
	case Bool:
		return combine(nil, verdict{yes: bool(f), no: !bool(f)}, nil)
	case Not:
		body := p.formula(f.Body)
		return func() verdict { return body().not() }
	case And:
		return combine(seq.Map(f, p.formula), verdict{yes: true}, verdict.and)
	case Or:
		return combine(seq.Map(f, p.formula), verdict{no: true}, verdict.or)
	case Iff:
		left, right := p.formula(f.Left), p.formula(f.Right)
		return func() verdict {
			l, r := left(), right()
			return l.and(r).or(l.not().and(r.not()))
		}
	case Equal:
		left, right := p.term(f.Left), p.term(f.Right)
		return func() verdict { return left().equals(right()) }
	case Less:
		left, right := p.term(f.Left), p.term(f.Right)
		return func() verdict { return left().isBelow(right(), f.OrEqual) }
	case Atom:
		return combine(append(p.inSorts(f.Args, f.Fluent), p.opaque(f)), verdict{yes: true}, verdict.and)
	case AtLeast:
		return p.formula(Less{Left: Number(f.N), Right: &Count{Vars: f.Vars, Body: f.Body}, OrEqual: true})
	case Forall:
		return p.formula(Not{Exists{Vars: f.Vars, Body: Negation(f.Body)}})
	case Exists, Extension, Does:
	}
	return p.opaque(f)
}

func combine(parts []func() verdict, unit verdict, op func(v, w verdict) verdict) func() verdict {
	return func() verdict {
		v := unit
		for _, part := range parts {
			v = op(v, part())
		}
		return v
	}
}

// inSorts returns the conditions for the arguments of a fluent to be in their sorts.
func (p *pruner) inSorts(args []Term, f *Fluent) (conditions []func() verdict) {
	for i, arg := range args {
		for _, way := range append(undefined(arg), beyond(arg, f.Params[i].Sort)...) {
			conditions = append(conditions, p.formula(Not{way}))
		}
	}
	return conditions
}

func (p *pruner) term(t Term) func() estimate {
	var values *Interval
	defined := combine(nil, verdict{yes: true}, nil)
	switch t := t.(type) {
	case None:
		return func() estimate { return estimate{none: true} }
	case *Constant:
		values = &Interval{Low: t.Index, High: t.Index}
	case Number:
		values = &Interval{Low: int(t), High: int(t)}
	case *Arithmetic:
		left, right := p.term(t.Left), p.term(t.Right)
		return func() estimate { return t.Op.estimate(left(), right()) }
	case *Apply:
		conditions := p.inSorts(t.Args, t.Function)
		if t.Function.IsPartial {
			conditions = append(conditions, p.opaque(Not{Equal{Left: t, Right: None{}}}))
		}
		defined = combine(conditions, verdict{yes: true}, verdict.and)
	case *Variable, *Count, *Sum:
	}
	if values == nil {
		values = p.unknown(p.keys.ofTerm(t), p.domain(t))
	}
	return func() estimate {
		v := defined()
		return estimate{Interval: *values, some: v.yes, none: v.no}
	}
}

func (p *pruner) domain(t Term) Interval {
	if _, isCount := t.(*Count); isCount && Values(t).High == maxTuples {
		return Interval{High: Infinity}
	}
	switch s := SortOf(t); {
	case s.Numeric:
		return Values(t)
	case s.Finite:
		return Interval{High: s.Size() - 1}
	default:
		return Interval{High: s.Size() + p.objects}
	}
}

func (a estimate) equals(b estimate) verdict {
	both := a.some && b.some
	return verdict{
		yes: a.none && b.none || both && a.Low <= b.High && b.Low <= a.High,
		no:  a.none && b.some || a.some && b.none || both && (a.Low != b.High || a.High != b.Low),
	}
}

func (a estimate) isBelow(b estimate, orEqual bool) verdict {
	return verdict{
		yes: a.some && b.some && (a.Low < b.High || orEqual && a.Low == b.High),
		no:  a.none || b.none || a.High > b.Low || !orEqual && a.High == b.Low,
	}
}

func (op Operator) estimate(a, b estimate) estimate {
	result := estimate{Interval: Integers.Range, some: a.some && b.some, none: a.none || b.none}
	if (op == Divide || op == Modulo) && b.Has(0) {
		result.none, result.some = true, result.some && b.width() > 0
	}
	values, fits := op.Bounds(a.Interval, b.Interval)
	if !fits {
		return result
	}
	result.Interval = values
	if a.width() == 0 && b.width() == 0 { // the bounds of a remainder are loose
		value, _ := op.Of(a.Low, b.Low)
		result.Interval = Interval{Low: value, High: value}
	}
	return result
}
