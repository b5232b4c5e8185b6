package rulebase_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/recheck/perfect"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/recheck/rulebase"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomrules"
	"ken.example/ken/result"
)

// newK has an engine that never gets anywhere.
func newK(p *ruleset.Program, work int64) *rulebase.K {
	var omega kb.Builder
	goal := omega.Atom(p.Spell(p.Facts[0]))
	return rulebase.New(rulebase.Source{
		Program: p, Formulas: omega.Formulas, Goal: goal, Work: work,
		Bodies: seq.Map(p.Rules, func(r ruleset.Rule) (body *ruleset.Grouping) {
			for i := range r.Body {
				if next := (&ruleset.Grouping{Atom: i}); i == 0 {
					body = next
				} else {
					body = &ruleset.Grouping{Left: body, Right: next}
				}
			}
			return body
		}),
		Engine: func(*ruleset.Program) rulebase.Search {
			return func(context.Context, ruleset.Atom) (bool, error) { return false, limit.ErrSlow }
		},
	})
}

func formula(p *ruleset.Program, body []ruleset.Atom, head ruleset.Atom) string {
	if len(body) == 0 {
		return p.Spell(head)
	}
	return strings.Join(seq.Map(body, p.Spell), " & ") + " -> " + p.Spell(head)
}

func reading(text string) []result.DerivationStep {
	return []result.DerivationStep{{Rule: kb.RuleRead, Writes: []string{text}}}
}

// A formula whose premises follow is in K exactly if it is a fact or an instance that fires.
func TestMembershipAgreesWithTheWholeModel(t *testing.T) {
	var accepted, rejected, assuming int
	for seed := range uint64(300) {
		p := randomrules.Generate(seed, randomrules.Options{})
		model := must.Get(perfect.Evaluate(t.Context(), &p.Program, 1<<24))(t)
		spell := func(r ruleset.Rule, values []ruleset.Term) string {
			return formula(&p.Program, seq.Map(r.Body, func(a ruleset.Atom) ruleset.Atom { return a.In(values) }), r.Head.In(values))
		}
		inK := map[string]bool{}
		for _, fact := range p.Facts {
			inK[p.Spell(fact)] = true
		}
		for _, i := range model.Instances {
			inK[spell(p.Rules[i.Rule], i.Values)] = true
		}
		// The candidates are what would fire without negation, and the same bodies with other heads.
		lax := p.Program
		lax.Facts, lax.Rules = model.Facts, seq.Map(p.Rules, func(r ruleset.Rule) ruleset.Rule { r.Absent = nil; return r })
		k := newK(&p.Program, 1<<24)
		for n, i := range must.Get(perfect.Evaluate(t.Context(), &lax, 1<<24))(t).Instances {
			rule := p.Rules[i.Rule]
			if n%2 == 1 {
				rule.Head = p.Goal(seed + uint64(n))
			}
			if n > 60 || slices.ContainsFunc(rule.Body, func(a ruleset.Atom) bool { return !model.Follows(a.In(i.Values)) }) {
				continue
			}
			text := spell(rule, i.Values)
			steps := reading(text)
			unchecked, err := k.Justify(t.Context(), steps)
			if _, isInvalid := errors.AsType[replay.Invalid](err); inK[text] != (err == nil) || inK[text] == isInvalid || len(unchecked) > 0 {
				t.Fatalf("seed %d: %s is in K: %t, but got %v, %q\n%s", seed, text, inK[text], err, unchecked, p.Text())
			} else if isInvalid {
				rejected++
				continue
			}
			accepted++
			must.Get(k.Part(t.Context(), steps))(t)
			if len(steps[0].Absent) > 0 {
				assuming++
				if _, err := k.Part(t.Context(), reading(text)); err == nil {
					t.Fatalf("seed %d: %s passes without %q\n%s", seed, text, steps[0].Absent, p.Text())
				}
			}
		}
	}
	if min(accepted, rejected, assuming) < 100 {
		t.Errorf("only %d were accepted, %d of them with absent atoms, and %d rejected", accepted, assuming, rejected)
	}
}

func TestAnAbsenceThatALimitLeavesOpenIsNotClaimed(t *testing.T) {
	// even(0).  even(y) :- even(x), y = x + 2.  odd(3) :- !even(3).
	p := &ruleset.Program{Relations: []ruleset.Relation{{Name: "even"}, {Name: "odd", Stratum: 1}}, Constants: &ruleset.Constants{}}
	number := func(n int64) ruleset.Term { return p.Constants.Term(ruleset.Constant{IsNumber: true, Number: n}) }
	even := func(t ruleset.Term) ruleset.Atom { return ruleset.Atom{Args: []ruleset.Term{t}} }
	x, y := ruleset.Variable(0), ruleset.Variable(1)
	sum := ruleset.Expr{Operator: ruleset.Add, Operands: []ruleset.Expr{{Term: x}, {Term: number(2)}}}
	p.Facts = []ruleset.Atom{even(number(0))}
	p.Rules = []ruleset.Rule{
		{Head: even(y), Body: []ruleset.Atom{even(x)}, Comparisons: []ruleset.Comparison{{Order: ruleset.Equal, Left: ruleset.Expr{Term: y}, Right: sum}}, Variables: 2},
		{Head: ruleset.Atom{Relation: 1, Args: []ruleset.Term{number(3)}}, Absent: []ruleset.Atom{even(number(3))}},
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for work, ctx := range map[int64]context.Context{10_000: t.Context(), 1 << 60: ended} {
		steps := reading("odd(3)")
		if unchecked := must.Get(newK(p, work).Justify(ctx, steps))(t); !slices.Equal(unchecked, []string{"even(3)"}) || !slices.Equal(steps[0].Absent, unchecked) {
			t.Errorf("it assumes %q, and leaves %q unchecked", steps[0].Absent, unchecked)
		}
		if _, err := newK(p, work).Part(ctx, steps); !errors.Is(err, limit.ErrSlow) {
			t.Errorf("the replay ends with %v", err)
		}
	}
}
