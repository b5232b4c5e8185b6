package pddl

import (
	"slices"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/seq"
)

// none is the value of a function that has no other, unless a term has taken the name.
const none = "none"

// settleCosts adds to each precondition that the costs have values. It then drops the costs if no metric counts them,
// and otherwise sees to it that there is one, since a theory with none counts steps.
func (m *model) settleCosts() {
	actions, pays := m.possibleActions(), false
	for _, a := range actions {
		if condition := payable(a.effects); len(condition.conjuncts()) > 0 {
			a.pre = join(and, a.pre, condition)
		}
		if !m.hasCosts {
			a.effects = withoutPayments(a.effects)
		}
		walkEffects(a.effects, func(e effect) { pays = pays || e.kind == payment })
	}
	if m.hasCosts && !pays && len(actions) > 0 {
		actions[0].effects = append(actions[0].effects, effect{span: actions[0].span, kind: payment})
	}
}

// costScale is what the theory's costs are multiplied by.
func (m *model) costScale() int {
	if !m.hasCosts {
		return 1
	}
	return scale(m.places)
}

func withoutPayments(effects []effect) []effect {
	effects = slices.DeleteFunc(effects, func(e effect) bool { return e.kind == payment })
	for _, e := range effects {
		for i, branch := range e.branches {
			e.branches[i] = withoutPayments(branch)
		}
	}
	return effects
}

func (l *lowering) number(d decimal) syntax.Number {
	return syntax.Number{Span: d.span, Value: d.times(l.places)}
}

func (l *lowering) nameFunction(f *predicate) {
	name := l.another(f.span, f.name) // a predicate or an object may have the same
	l.functionNames[f], l.variables.taken[name.Text] = name.Text, 1
}

func (l *lowering) declareFunction(f *predicate) {
	most := 0
	for _, v := range f.values.all {
		most = max(most, l.number(v.number).Value)
	}
	head := l.head(f)
	head.Value = &syntax.Range{Span: f.span, Low: syntax.Number{Span: f.span}, High: syntax.Number{Span: f.span, Value: most}}
	head.Partial = true
	l.declare(f.span, &syntax.Fluents{Rigid: true, Heads: []syntax.Head{head}})
}

func (l *lowering) values(f *predicate) {
	tuples := seq.Map(f.values.all, func(v *value) syntax.Tuple {
		return syntax.Tuple{Span: v.place.span, Terms: append(l.arguments(v.place), l.number(v.number))}
	})
	l.declareInit(f.span, syntax.Extension{Span: f.span, Fluent: l.symbol(f.span, f), Tuples: tuples})
}

func (l *lowering) amount(e effect) syntax.Term {
	if e.formula.op == valued {
		return syntax.AsTerm(l.atom(e.formula))
	}
	return l.number(e.number)
}
