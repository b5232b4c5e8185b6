package world

import (
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
)

// action is an action of the theory, prepared for compiling. The formulas active and idle divide the arguments that
// satisfy the precondition and do not misfire. Idle ones all have the same effect, sense the same and match the same
// patterns.
type action struct {
	kind          space.Kind
	original      int // the Index under which it is recorded as taken or misfired
	rule          theory.Rule
	pre, misfire  theory.Formula
	active, idle  theory.Formula
	patterns      []pattern
	matchesByArgs bool // some pattern matches only some of its instances
	unread        []unread
	patchable     bool // its moves can be cached as patches
}

// lower prepares an action, given the patterns that name it.
func lower(t *theory.Theory, a *theory.Action, kept theory.FluentSet, patterns []theory.Pattern) action {
	lowered := action{kind: kindOf(a), original: a.Original().Index, rule: tabulate(t.Rule(a, kept)), pre: normal(a.Pre)}
	lowered.misfire = normal(theory.Misfire(a.Original()))
	lowered.unread = unreadParams(a, &lowered, patterns)
	special := []theory.Formula{lowered.rule.Sensitivity(a.Params)}
	for _, sense := range a.Senses {
		if !theory.Mentions(sense.Read(), a.Params) {
			continue
		} else if sense.Formula == nil {
			sense.Formula = theory.Not{Body: theory.Equal{Left: sense.Term, Right: theory.None{}}}
		}
		special = append(special, theory.Bool(sense.After), normal(sense.Formula))
	}
	for _, each := range patterns {
		special = append(special, singledOut(a, each))
	}
	sensitive := theory.Disjoin(special...)
	if len(a.Params) == 0 || implies(lowered.pre, special[0]) {
		sensitive = theory.Bool(true)
	}
	tried := theory.Conjoin(lowered.worthTrying(a), theory.Negation(lowered.misfire))
	lowered.active, lowered.idle = theory.Conjoin(tried, sensitive), theory.Conjoin(tried, theory.Negation(sensitive))
	return lowered
}

// worthTrying returns the precondition, less the arguments that others stand for.
func (l *action) worthTrying(a *theory.Action) theory.Formula {
	tried := l.pre
	for _, u := range l.unread {
		tried = theory.Conjoin(tried, u.condition(a))
	}
	return tried
}

// singledOut returns the condition for a pattern to tell an instance from the idle ones.
func singledOut(a *theory.Action, p theory.Pattern) theory.Formula {
	if hasArgument[*theory.Variable](p) {
		return theory.Bool(true) // each object is followed on its own
	}
	var match theory.And
	for i, arg := range p.Args {
		if arg != nil {
			match = append(match, theory.Equal{Left: a.Params[i], Right: arg})
		}
	}
	if match == nil {
		return theory.Bool(false)
	}
	return normal(match)
}

// implies guesses whether every executable instance is active, by spotting an action that deletes an atom of its
// precondition. Saying yes wrongly would only cost time.
func implies(pre, sensitive theory.Formula) bool {
	cases, ok := sensitive.(theory.Or)
	if !ok {
		cases = theory.Or{sensitive}
	}
	return slices.ContainsFunc(cases, func(c theory.Formula) bool {
		deleted, ok := c.(theory.Atom)
		return ok && slices.ContainsFunc(theory.Conjuncts(pre), func(f theory.Formula) bool {
			needed, ok := f.(theory.Atom)
			return ok && needed.Fluent == deleted.Fluent && slices.Equal(needed.Args, deleted.Args)
		})
	})
}

// HasIdle reports whether an action may have idle instances.
func (p *Program) HasIdle(action int) bool {
	b, constant := p.actions[action].idle.(theory.Bool)
	return !constant || bool(b)
}

// HasStaticPre reports whether the possible instances of an action are the same in every world.
func (p *Program) HasStaticPre(action int) bool {
	return !p.readsStored(theory.And{p.actions[action].pre, p.actions[action].misfire})
}

// readsStored reports whether the value of a formula may depend on the stored facts.
func (p *Program) readsStored(f theory.Formula) bool {
	for fluent := range theory.FluentsOf(f) {
		if p.stored.Has(fluent) || fluent.IsDerived() {
			return true
		}
	}
	return false
}
