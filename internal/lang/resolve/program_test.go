package resolve_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
)

const lift = `sort Item  sort Floor = 1..3  sort Side = {L, R}
	fluent P, Q(x: Item), At: Floor  init P & Q = {} & At = 1
	action a  action b  action go(f: Floor)  action take(x: Item)  action turn(s: Side, f: Floor)
	def Sure(x) := holds(Q(x)) | holds(!Q(x))
	program visit(f) { do go(f)  do a }
`

// spell writes a command with `;` for a sequence, `|` for a choice, and `||` or `>>` for threads.
func spell(c theory.Command) string {
	all := func(parts []theory.Command, between string) string {
		return "(" + strings.Join(seq.Map(parts, spell), between) + ")"
	}
	switch c := c.(type) {
	case *theory.Do:
		return c.Action.Name + fmt.Sprint(seq.Map(c.Args, spellTerm))
	case *theory.Test:
		if c.Callee != "" {
			return c.Callee + " gets " + spellCondition(c.Cond)
		}
		return spellCondition(c.Cond) + "?"
	case theory.Sequence:
		return all(c, "; ")
	case theory.Choose:
		return all(c, " | ")
	case *theory.Pick:
		return fmt.Sprint("pick", seq.Map(c.Vars, func(v *theory.Variable) string { return v.Name + ":" + v.Sort.Name }), spell(c.Body))
	case *theory.Repeat:
		return spell(c.Body) + "*"
	case *theory.Parallel:
		return all(c.Threads, map[bool]string{false: " || ", true: " >> "}[c.Prioritised])
	}
	return ""
}

func spellTerm(t theory.Term) string {
	if o, ok := theory.Literal(t); ok {
		return o.String()
	} else if v, ok := t.(*theory.Variable); ok {
		return v.Name
	}
	return "…"
}

func spellCondition(c theory.Condition) string {
	switch c := c.(type) {
	case theory.Known:
		if _, isNot := c.Formula.(theory.Not); c.IsNegation && isNot {
			return "K(not " + c.Text + ")"
		}
		return map[bool]string{false: "K(", true: "M("}[c.Possible] + c.Text + ")"
	case theory.Unless:
		return "!" + spellCondition(c.Cond)
	case theory.AllOf:
		return fmt.Sprint("all", seq.Map(c, spellCondition))
	case theory.AnyOf:
		return fmt.Sprint("any", seq.Map(c, spellCondition))
	case theory.ForSome:
	}
	return ""
}

func TestCommandsAreExpanded(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "()",
		"if P { do a }":                         "((K(P)?; a[]) | K(not P)?)",
		"if holds(P) { } else if P { do b }":    "((K(P)?; ()) | (!K(P)?; ((K(P)?; b[]) | K(not P)?)))",
		"while P { do a }":                      "((K(P)?; a[])*; K(not P)?)",
		"loop { repeat { do a } }":              "(a[]**; K(false)?)",
		"choose { do a } or { do b } or { }":    "(a[] | b[] | ())",
		"priority { do a } else { do b }":       "(a[] >> b[])",
		"parallel { do a } and { do b }":        "(a[] || b[])",
		"parallel s, f: 2..3 { do turn(s, f) }": "(turn[L 2] || turn[L 3] || turn[R 2] || turn[R 3])",
		"pick x where Q(x) { do take(x) }":      "pick[x:Item](K(Q(x))?; take[x])",
		"pick x where !Sure(x) { }":             "pick[x:Item](!any[K(Q(x)) K(!Q(x))]?; ())",
		"test possible(P) -> true":              "any[!M(P) K(true)]?",
		"test holds(P) <=> possible(Q(_))":      "any[all[K(P) M(Q(_))] !any[K(P) M(Q(_))]]?",
		"do turn(_, At)":                        "pick[s:Side]turn[s …]",
		"do visit(2)":                           "(go[2]; a[])",
		"do visit(_)":                           "pick[f:Floor](go[f]; a[])",
		"do visit(At)":                          "pick[f:Floor](visit gets K(At); (go[f]; a[]))",
		"do visit(2 + 2)":                       "pick[f:Floor](visit gets K(2 + 2); (go[f]; a[]))",
		"pick n { do visit(n) }":                "pick[n:Floor](go[n]; a[])",
		"pick n: 0..3 { do visit(n) }":          "pick[n:0..3]pick[f:Floor](visit gets K(n); (go[f]; a[]))",
		"do idle(L) }  program idle(s) { do a":  "a[]",
	} {
		m := mustLoad(t, lift+"program main { "+text+" }")
		checkWellFormed(t, m.Theory)
		p := must.Get(m.Program("main"))(t)
		if got := spell(p.Body); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", text, got, want)
		}
		if want := strings.Contains(text, "holds") || strings.Contains(text, "possible") || strings.Contains(text, "Sure"); p.IsEpistemic != want {
			t.Errorf("%s: IsEpistemic is %t", text, p.IsEpistemic)
		}
	}
}

func TestEachCallIsACopyWithItsOwnLines(t *testing.T) {
	m := mustLoad(t, `action take(x)
		program one { pick x {
			do take(x) } }
		program main { do one
			do one
			test true }`)
	body := must.Get(m.Program("main"))(t).Body.(theory.Sequence)
	first, second := body[0].(*theory.Pick), body[1].(*theory.Pick)
	if first.Vars[0] == second.Vars[0] || first.Body == second.Body {
		t.Error("two calls share a variable or a command")
	}
	if do, test := second.Body.(*theory.Do), body[2].(*theory.Test); do.Line != 3 || do.Text != "take(x)" || test.Line != 6 {
		t.Errorf("%s is on line %d, and the test on line %d", do.Text, do.Line, test.Line)
	}
}

func TestPropertiesOfPrograms(t *testing.T) {
	m := mustLoad(t, lift+"program main { do a }  program wary { test possible(P) }  def of := holds(P)")
	main := must.Get(m.Program("main"))(t)
	for text, want := range map[string]*theory.Program{"of main: AF done": main, "offline of main: EF done & EF done": main, "AF done": nil} {
		p := must.Get(m.Property("p", text))(t)
		if p.Program != want || len(p.Atoms) != 1 || !p.Atoms[0].Done || p.Offline != strings.HasPrefix(text, "offline") {
			t.Errorf("%s is read as %+v", text, p)
		}
	}
	if p := must.Get(m.Property("p", "of & A(of U of)"))(t); p.Program != nil || slices.ContainsFunc(p.Atoms, func(q theory.Query) bool { return q.Done }) {
		t.Errorf("a def named `of` is read as %+v", p)
	}
	for text, want := range map[string]string{"of main true": "expected `:`", "of visit: true": "has parameters", "offline of wary: true": "no meaning offline"} {
		_, err := m.Property("p", text)
		checkOneError(t, err, want)
	}
	for name, want := range map[string]string{"mian": "not declared", "visit": "has parameters", "a": "is an action"} {
		_, err := m.Program(name)
		checkOneError(t, err, want)
	}
}
