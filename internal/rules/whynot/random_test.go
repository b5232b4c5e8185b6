package whynot_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/recheck/perfect"
	"ken.example/ken/internal/rules/datalog"
	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomrules"
	"ken.example/ken/result"
)

// audit gathers what an explanation says of a program, as bodies of rules that must or must not hold.
type audit struct {
	*testing.T
	text   string
	claims map[string]bool
	seen   map[string]int // how often each kind of claim was made
}

func (a *audit) line(p result.Place) string { return strings.Split(a.text, "\n")[p.Line-1] }

func relationOf(atom string) string { return atom[:2] }

func (a *audit) claim(kind, body string, holds bool) {
	if len(body) == 2 { // a relation with no arguments
		body += "()"
	}
	if said, again := a.claims[body]; again && said != holds {
		a.Errorf("says both ways whether %s holds, in\n%s", body, a.text)
	}
	a.claims[body] = holds
	a.seen[kind]++
}

func (a *audit) cause(c result.Cause) {
	a.claim("failure", strings.ReplaceAll(c.Formula, "_1", "same"), false)
	for _, m := range c.Misses {
		head, body, _ := strings.Cut(a.line(m.Rule), ":-")
		mentions := func(part, what string) {
			if !strings.Contains(part, what) {
				a.Errorf("line %d is not about %s, in\n%s", m.Rule.Line, what, a.text)
			}
		}
		mentions(head, relationOf(c.Formula))
		for _, given := range m.Given {
			mentions(body, relationOf(given))
			a.claim("given", given, true)
		}
		if m.Evaluated != "" {
			a.claim("evaluated", m.Evaluated, false)
		}
		if m.Instead != "" {
			a.claim("instead", m.Instead, true)
		}
		switch {
		case m.Blocker != nil:
			mentions(body, "!"+relationOf(m.Blocker.Fact))
			a.claim("blocker", m.Blocker.Fact, true)
			if from := a.line(m.Blocker.From); !strings.HasPrefix(from, relationOf(m.Blocker.Fact)) || !m.Blocker.Derived && !strings.HasPrefix(from, m.Blocker.Fact) {
				a.Errorf("%s does not come from %s", m.Blocker.Fact, from)
			}
		case m.Premise != nil:
			mentions(body, relationOf(m.Premise.Formula))
			a.cause(*m.Premise)
		case !strings.Contains(strings.ReplaceAll(m.Comparison, "to_", ""), "_"): // with an unknown, it is no rule's body
			a.claim("comparison", m.Comparison, false)
		}
	}
}

// judge has the plain semantics decide each claim, with some facts added.
func (a *audit) judge(facts []string) {
	text, goals, bodies := a.text, []string(nil), []string(nil)
	for _, fact := range facts {
		if len(fact) == 2 {
			fact += "()"
		}
		text += fact + ".\n"
	}
	for body := range a.claims {
		name := fmt.Sprintf("claim%d()", len(goals))
		text += fmt.Sprintf(".decl %s %s :- %s.\n", name, name, body)
		goals, bodies = append(goals, name), append(bodies, body)
	}
	q := must.Get(datalog.Read(a.Context(), &source.File{Name: "p.dl", Text: text}, strings.Join(goals, " & "), nil))(a.T)
	model := must.Get(perfect.Evaluate(a.Context(), q.Program, 1<<24))(a.T)
	for i, body := range bodies {
		if model.Follows(q.Atoms[i]) != a.claims[body] {
			a.Errorf("says that %s is %t, in\n%s", body, a.claims[body], text)
		}
	}
	clear(a.claims)
}

const seeds = 200

func TestExplanationsAreTrue(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(seeds) {
		p := randomrules.Generate(seed, randomrules.Options{})
		model := must.Get(perfect.Evaluate(t.Context(), &p.Program, 1<<24))(t)
		a := audit{T: t, text: p.Text(), claims: map[string]bool{}, seen: seen}
		for i := range uint64(3) {
			goal := p.Goal(3*seed + i)
			if model.Follows(goal) {
				continue
			}
			q := must.Get(datalog.Read(t.Context(), &source.File{Name: "p.dl", Text: a.text}, p.Atom(goal), nil))(t)
			why := q.WhyNot(t.Context(), horn.NewModel(q.Program))
			if len(why.Causes) != 1 || why.Causes[0].Rules > 0 && len(why.Causes[0].Misses) == 0 {
				t.Fatalf("seed %d: %s is not explained, in\n%s", seed, p.Atom(goal), a.text)
			}
			a.cause(why.Causes[0])
			a.judge(nil)
			if len(why.Facts) > 0 {
				a.claim("missing", p.Atom(goal), true)
				a.judge(why.Facts)
			}
		}
	}
	for _, kind := range []string{"given", "instead", "blocker", "comparison", "missing"} {
		if seen[kind] < 5 {
			t.Errorf("too few claims: %v", seen)
		}
	}
	t.Log(seen)
}

func TestListingsAreWhatFollows(t *testing.T) {
	listed := 0
	for seed := range uint64(seeds) {
		p := randomrules.Generate(seed, randomrules.Options{})
		pattern := p.Goal(seed)
		if len(pattern.Args) == 0 {
			continue
		}
		for i := range pattern.Args {
			if i == int(seed)%len(pattern.Args) || seed%3 == 0 {
				pattern.Args[i] = ruleset.Variable(i)
			}
		}
		var want []string
		for _, f := range must.Get(perfect.Evaluate(t.Context(), &p.Program, 1<<24))(t).Facts {
			if f.Relation == pattern.Relation && slices.EqualFunc(pattern.Args, f.Args, func(s, t ruleset.Term) bool { return s < 0 || s == t }) {
				want = append(want, p.Spell(f))
			}
		}
		l := must.Get(datalog.List(t.Context(), &source.File{Name: "p.dl", Text: p.Text()}, p.Spell(pattern), nil))(t)
		if len(want) == 0 {
			a := audit{T: t, text: p.Text(), claims: map[string]bool{}, seen: map[string]int{}}
			a.cause(l.Missing.Causes[0])
			a.judge(nil)
			continue
		}
		listed++
		if m := l.Matches; m == nil || !m.Complete || m.Count != len(want) || !slices.Equal(slices.Sorted(slices.Values(m.Facts)), slices.Sorted(slices.Values(want))) {
			t.Errorf("seed %d: %s matches %v, want %q", seed, l.Goal, m, want)
		}
	}
	if listed < seeds/10 {
		t.Errorf("only %d listings", listed)
	}
}
