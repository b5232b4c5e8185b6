package world

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// action is an action of the theory, prepared for compiling. The formulas active and idle divide the arguments that
// satisfy the precondition. Idle ones all have the same effect, sense the same and match the same patterns.
type action struct {
	rule              theory.Rule
	pre, active, idle theory.Formula
	patterns          []pattern
	unread            []unread
	patchable         bool // its moves can be cached as patches
}

// pattern is an action pattern of a property, such as move(A, _). A move matches if move&mask == value.
type pattern struct {
	number      int
	mask, value Tuple
}

// lower prepares an action, given the patterns that name it.
func lower(t *theory.Theory, a *theory.Action, kept theory.FluentSet, patterns []theory.Pattern) action {
	rule := t.Rule(a, kept)
	special := []theory.Formula{rule.Sensitivity(a.Params)}
	for _, sense := range a.Senses {
		if theory.Mentions(sense.Formula, a.Params) {
			special = append(special, theory.Bool(sense.After), theory.Normal(sense.Formula))
		}
	}
	for _, each := range patterns {
		var match theory.And
		for i, arg := range each.Args {
			if arg != nil {
				match = append(match, theory.Equal{Left: a.Params[i], Right: arg})
			}
		}
		if len(match) > 0 {
			special = append(special, theory.Normal(match))
		}
	}
	pre, sensitive := theory.Normal(a.Pre), theory.Disjoin(special...)
	if len(a.Params) == 0 || implies(pre, special[0]) {
		sensitive = theory.Bool(true)
	}
	unread, tried := unreadParams(a, &rule, patterns), pre
	for _, u := range unread {
		tried = theory.Conjoin(tried, u.condition(a))
	}
	return action{rule: rule, pre: pre, unread: unread, active: theory.Conjoin(tried, sensitive), idle: theory.Conjoin(tried, theory.Negation(sensitive))}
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

func (p *Program) packPattern(number int, from theory.Pattern) pattern {
	r := &p.Moves.relations[from.Action.Index]
	packed := pattern{number: number}
	for i, arg := range from.Args {
		if field := &r.fields[i]; arg != nil {
			packed.mask |= field.place(field.mask)
			packed.value |= field.place(uint64(arg.(*theory.Constant).Index))
		}
	}
	return packed
}

// Matches appends the patterns that a move matches.
func (p *Program) Matches(dst []int, move Tuple) []int {
	for _, each := range p.actions[p.Moves.Index(move)].patterns {
		if move&each.mask == each.value {
			dst = append(dst, each.number)
		}
	}
	return dst
}

// HasIdle reports whether an action may have idle instances.
func (p *Program) HasIdle(action int) bool {
	b, constant := p.actions[action].idle.(theory.Bool)
	return !constant || bool(b)
}

// HasStaticPre reports whether an action's precondition is the same in every world.
func (p *Program) HasStaticPre(action int) bool {
	for f := range theory.FluentsOf(p.actions[action].pre) {
		if p.stored.Has(f) {
			return false
		}
	}
	return true
}
