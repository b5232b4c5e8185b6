package rulebase

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/recheck/perfect"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
)

// ground is a way for a formula to be in K, if its absent atoms do not follow: an instance of a rule whose
// comparisons hold or, with no rule, the file's own statement of it.
type ground struct {
	rule   *ruleset.Rule
	absent []ruleset.Atom
}

// stated says which of some formulas are in K as they stand.
func (k *K) stated(formulas []kb.ID) map[kb.ID]bool {
	isStated := map[kb.ID]bool{}
	var facts []kb.ID
	for _, id := range formulas {
		isStated[id] = k.idle[id]
		if _, isAtom := k.atoms[id]; isAtom {
			facts = append(facts, id)
		}
	}
	for i, is := range perfect.Stated(k.source.Program, seq.Map(facts, func(id kb.ID) ruleset.Atom { return k.atoms[id] })) {
		isStated[facts[i]] = is
	}
	return isStated
}

// grounds lists those of a formula, with the fewest absent atoms first. If there are none, it says why.
func (k *K) grounds(ctx context.Context, id kb.ID, isStated bool) (found []ground, err error) {
	if isStated {
		found = append(found, ground{})
	}
	body, head := kb.None, id
	if f := k.omega.Formulas[id]; f.Op == kb.Implies {
		body, head = f.Left, f.Right
	}
	var fitting *ruleset.Rule
	if conclusion, isAtom := k.atoms[head]; isAtom {
		for i := range k.oracle.Concluding(conclusion) {
			rule := &k.source.Program.Rules[i]
			m := matching{K: k, rule: rule, patterns: []ruleset.Atom{rule.Head}, found: []ruleset.Atom{conclusion}}
			values, fits := m.match(k.source.Bodies[i], body)
			if !fits {
				continue
			}
			fitting = rule
			if hold, decided := perfect.Compare(k.source.Program.Constants, *rule, values); !hold || !decided {
				continue
			}
			if exists, err := m.unwrittenFollow(ctx, values); err != nil {
				return nil, err
			} else if exists {
				found = append(found, ground{rule: rule, absent: seq.Map(rule.Absent, func(a ruleset.Atom) ruleset.Atom { return a.In(values) })})
			}
		}
	}
	switch {
	case len(found) > 0:
		slices.SortStableFunc(found, func(a, b ground) int { return cmp.Compare(len(a.absent), len(b.absent)) })
		return found, nil
	case fitting != nil && len(fitting.Comparisons) > 0:
		return nil, replay.Invalid(fmt.Sprintf("%s has the form of %s, but a comparison or an equation of that rule fails", k.omega.Text(id), describe(fitting)))
	}
	return nil, replay.Invalid(k.omega.Text(id) + " is neither a fact nor an instance of a rule, among those that the goal depends on")
}

func describe(rule *ruleset.Rule) string {
	if rule.Pos.File == nil {
		return "a rule"
	}
	return fmt.Sprintf("the rule at %s:%d", rule.Pos.File.Name, rule.Pos.Line())
}

// matching pairs atoms of a rule with those of a formula.
type matching struct {
	*K
	rule            *ruleset.Rule
	patterns, found []ruleset.Atom
	written         []int // of the rule's Body
}

func (m *matching) match(body *ruleset.Grouping, id kb.ID) (values []ruleset.Term, fits bool) {
	if !m.pair(body, id) {
		return nil, false
	}
	return perfect.Match(*m.rule, m.patterns, m.found)
}

func (m *matching) pair(body *ruleset.Grouping, id kb.ID) bool {
	switch {
	case body == nil || id == kb.None:
		return body == nil && id == kb.None
	case body.Left != nil:
		f := m.omega.Formulas[id]
		return f.Op == kb.And && m.pair(body.Left, f.Left) && m.pair(body.Right, f.Right)
	}
	a, isAtom := m.atoms[id]
	m.patterns, m.found, m.written = append(m.patterns, m.rule.Body[body.Atom]), append(m.found, a), append(m.written, body.Atom)
	return isAtom
}

// unwrittenFollow checks the premises that are not in the formula, and only decide which instances exist. They are
// facts, so that needs no limit.
func (m *matching) unwrittenFollow(ctx context.Context, values []ruleset.Term) (bool, error) {
	for i, premise := range m.rule.Body {
		if !slices.Contains(m.written, i) {
			if follows, err := m.follows(context.WithoutCancel(ctx), premise.In(values)); !follows {
				return false, err
			}
		}
	}
	return true, nil
}

// unblocked returns nil if none of the absent atoms of a ground follows, and a replay.Invalid if one does.
func (k *K) unblocked(ctx context.Context, g ground) (fault error) {
	for _, a := range g.absent {
		if follows, err := k.follows(ctx, a); follows {
			return replay.Invalid(fmt.Sprintf("%s needs %s to be absent, but it follows", describe(g.rule), k.source.Program.Spell(a)))
		} else if fault == nil {
			fault = err
		}
	}
	return fault
}

// choose returns a ground that is not blocked. If a limit leaves that open, it returns one that may be, and the limit.
func (k *K) choose(ctx context.Context, grounds []ground) (best ground, fault error) {
	for i, g := range grounds {
		err := k.unblocked(ctx, g)
		if err == nil {
			return g, nil
		} else if i == 0 || isInvalid(fault) && !isInvalid(err) {
			best, fault = g, err
		}
	}
	return best, fault
}

func (k *K) absent(g ground) (atoms []string) {
	for _, a := range g.absent {
		if text := k.source.Program.Spell(a); !slices.Contains(atoms, text) {
			atoms = append(atoms, text)
		}
	}
	return atoms
}

func listed(atoms []string) string { return cmp.Or(strings.Join(atoms, ", "), "nothing") }
