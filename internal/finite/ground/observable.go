package ground

import (
	"context"
	"slices"

	"ken.example/ken/internal/finite/seminaive"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// IsFullyObservable reports whether every belief of a theory that Suits is plainly a single world: init gives each fact a
// value, and an action senses afterwards each fact that one of its choices may change. It is false if the context ends.
func IsFullyObservable(ctx context.Context, t *theory.Theory) bool {
	g, all := newGrounder(new(meter.New(ctx, meter.Options{Interval: 1 << 12})), t, errTooLarge), t.AllFluents()
	g.init(conjuncts(t), all)
	g.closeTables()
	rules := make([]theory.Rule, len(t.Actions))
	for i, a := range t.Actions {
		rules[i] = t.Rule(a, all)
		g.markChanged(&rules[i])
	}
	if slices.ContainsFunc(g.tables, func(t *table) bool { return !t.isKnown && !t.fluent.IsDerived() }) {
		return false
	}
	for i, a := range t.Actions {
		if !g.sensesChoices(revealedBy(a), &rules[i], nil, nil, false) {
			return false
		}
	}
	return g.meter.Err() == nil
}

// sensesChoices reports whether an action senses all that the choices in one of its rules change. The rule is inside
// some variables and conditions, and perhaps inside a choice.
func (g *grounder) sensesChoices(sensed *revealed, r *theory.Rule, vars []*theory.Variable, given []theory.Formula, isChosen bool) bool {
	vars, given = slices.Concat(vars, r.Vars), slices.Concat(given, theory.Conjuncts(r.Cond))
	allSensed := func(rules []theory.Rule, isChosen bool) bool {
		return !slices.ContainsFunc(rules, func(inner theory.Rule) bool { return !g.sensesChoices(sensed, &inner, vars, given, isChosen) })
	}
	for _, branches := range r.Choices {
		if !allSensed(branches, isChosen || len(branches) > 1) {
			return false
		}
	}
	for _, change := range slices.Concat(r.Adds, r.Dels) {
		if isChosen && !g.sensesEach(sensed, change, vars, given) {
			return false
		}
	}
	return allSensed(r.Nested, isChosen) && allSensed(r.Picks, true)
}

// sensesEach reports whether an action senses a changed atom for all values of some variables that the conditions allow.
func (g *grounder) sensesEach(sensed *revealed, change theory.Atom, vars []*theory.Variable, given []theory.Formula) bool {
	if change.Fluent.IsFunction {
		change.Args = change.Args[:len(change.Args)-1] // the place
	}
	if !allSimple(change.Args) {
		return false // what it denotes may change too
	}
	vars = slices.DeleteFunc(theory.FreeVariables(change), func(v *theory.Variable) bool { return !slices.Contains(vars, v) })
	guard := theory.Conjoin(slices.DeleteFunc(slices.Clone(given), func(f theory.Formula) bool {
		return slices.ContainsFunc(theory.FreeVariables(f), func(v *theory.Variable) bool { return !slices.Contains(vars, v) })
	})...)
	mayHappen, allSensed := g.formula(guard, vars), true
	g.join(vars, guard, nil, everyCopy, func() {
		if !allSensed || new(mayHappen()).IsFalse() {
			return
		}
		args := slices.Clone(change.Args)
		for i, arg := range args {
			if v, ok := arg.(*theory.Variable); ok && slices.Contains(vars, v) {
				args[i] = g.object(v.Sort, *g.slot(v)).Term()
			}
		}
		allSensed = sensed.has(change.Fluent, args)
	})()
	return allSensed
}

// revealed has the relations and functions, at simple terms, whose values an action senses afterwards.
type revealed struct {
	places  map[*theory.Fluent]*seminaive.Tuples
	numbers map[theory.Term]int // of their arguments, from 1
}

func revealedBy(a *theory.Action) *revealed {
	r := &revealed{places: map[*theory.Fluent]*seminaive.Tuples{}, numbers: map[theory.Term]int{}}
	for _, s := range a.Senses {
		if f, args := placeOf(s); f != nil && s.After && allSimple(args) {
			r.add(f, args)
		}
	}
	return r
}

// placeOf returns the fluent whose value a sense tells, or nil, and its arguments.
func placeOf(s theory.Sense) (*theory.Fluent, []theory.Term) {
	if apply, ok := s.Term.(*theory.Apply); ok {
		return apply.Function, apply.Args
	}
	sensed := s.Formula
	if not, ok := sensed.(theory.Not); ok {
		sensed = not.Body
	}
	atom, _ := sensed.(theory.Atom)
	return atom.Fluent, atom.Args
}

func (r *revealed) add(f *theory.Fluent, args []theory.Term) {
	for _, arg := range args {
		if r.numbers[arg] == 0 {
			r.numbers[arg] = len(r.numbers) + 1
		}
	}
	if r.places[f] == nil {
		r.places[f] = new(seminaive.Tuples)
	}
	r.places[f].Add(r.tuple(args))
}

func (r *revealed) has(f *theory.Fluent, args []theory.Term) bool {
	return r.places[f] != nil && r.places[f].Find(r.tuple(args)) >= 0
}

func (r *revealed) tuple(args []theory.Term) []int {
	return seq.Map(args, func(arg theory.Term) int { return r.numbers[arg] })
}
