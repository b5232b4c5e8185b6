package theory

import (
	"cmp"
	"iter"
	"slices"

	"ken.example/ken/internal/support/seq"
)

// Whole returns the pattern that matches every instance of the action.
func (a *Action) Whole() Pattern { return Pattern{Action: a, Args: make([]Term, len(a.Params))} }

// For restates the pattern for an action whose Original it names.
func (p Pattern) For(a *Action) Pattern {
	whole := a.Whole()
	copy(whole.Args, p.Args)
	return whole
}

// Read returns a formula that has the arguments of the pattern in their places.
func (p Pattern) Read() Formula {
	return Does{Action: p.Action, Args: seq.Map(p.Args, func(arg Term) Term { return cmp.Or[Term](arg, None{}) })}
}

// HasVariable reports whether an argument of the pattern is a variable.
func (p Pattern) HasVariable() bool { return slices.ContainsFunc(p.Args, isVariable) }

func isVariable(t Term) bool {
	_, ok := t.(*Variable)
	return ok
}

func (p Pattern) with(values Substitution) Pattern {
	return Pattern{Action: p.Action, Args: seq.Map(p.Args, values.Term)}
}

// Instances yields the pattern with each Declared member of its sort in place of each variable, but for those that are
// demoted, if d is set. A variable is also left as it is if there are other members, to stand for them. Instances that
// can match nothing are left out.
func (p Pattern) Instances(d *Demoted) iter.Seq[Pattern] {
	return func(yield func(Pattern) bool) { p.instantiate(0, d, yield) }
}

// instantiate replaces the variables that first occur at a place or after it, until yield returns false.
func (p Pattern) instantiate(place int, d *Demoted, yield func(Pattern) bool) bool {
	if place == len(p.Args) {
		return yield(p)
	}
	sort := p.Action.Params[place].Sort
	v, ok := p.Args[place].(*Variable)
	if !ok || slices.Contains(p.Args[:place], Term(v)) {
		n, isNumber := p.Args[place].(Number)
		return isNumber && !sort.Range.Has(int(n)) || p.instantiate(place+1, d, yield)
	}
	if v.Sort.Size() < sort.Size() {
		sort = v.Sort
	}
	isLeft := !v.Sort.Finite
	for i := range sort.Size() {
		if o := sort.Member(i); d.has(sort, o) {
			isLeft = true
		} else if v.Sort.Has(o) && !p.with(Substitution{v: o.Term()}).instantiate(place, d, yield) {
			return false
		}
	}
	return !isLeft || p.instantiate(place+1, d, yield)
}

// Has reports whether the theory has an action of a kind.
func (t *Theory) Has(kind ActionKind) bool {
	return slices.ContainsFunc(t.Actions, func(a *Action) bool { return a.Kind == kind })
}

// MatchedBy returns the normal formula, over the parameters of an action whose Original the pattern names, that says
// that an instance matches.
func (p Pattern) MatchedBy(a *Action) Formula {
	var claims And
	for i, arg := range p.Args {
		if v, isVariable := arg.(*Variable); isVariable {
			arg = a.Params[slices.Index(p.Args, arg)]
			for j := 0; j < len(v.Sort.Constants) && !v.Sort.Finite; j++ {
				claims = append(claims, Not{Body: Equal{Left: arg, Right: v.Sort.Constants[j]}})
			}
		}
		if arg != nil {
			claims = append(claims, Equal{Left: a.Params[i], Right: arg})
		}
	}
	return Normal(claims)
}

// Introduces reports whether the pattern has a variable at a place, and at none before.
func (p Pattern) Introduces(place int) bool {
	return place < len(p.Args) && isVariable(p.Args[place]) && slices.Index(p.Args, p.Args[place]) == place
}
