package resolve_test

import (
	"fmt"
	"reflect"
	"testing"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
)

const prelude = `
	sort Loc = {Dock, Hold}  sort Item  const I: Item
	fluent At(x: Item, l: Loc), P, Q, F, μέγα
	def Free(l) := !At(_, l)
	action move(x, l) { add At(x, l) }
	action ask(x: Item) { senses At(x,Dock)  senses after (P /* or */ | Q) }
	action ship
	action pair(x: Item, y)
	init At = {} & P & Q & F & μέγα
`

func TestSentencesThatAreTheSame(t *testing.T) {
	m := mustLoad(t, prelude)
	for _, pair := range [][2]string{
		{"!P & Q | F -> P <=> Q", "((((!P) & Q) | F) -> P) <=> Q"},
		{"P -> Q -> F", "!P | !Q | F"},
		{"P & exists x. Q | F", "P & (exists x: Object. (Q | F))"},
		{"¬P ∧ Q ∨ F ⊃ P ≡ Q", "!P & Q | F -> P <=> Q"},
		{"not P and Q or F => P <-> Q", "!P && Q || F → P ↔ Q"},
		{"∀x.∃𝑦.\u00a0x ≠ y ∧ x\u0338= I\u200b", "forall x: Item. exists y: Item. !(x = y) & x != I"},
		{"count(At) ≤ 2", "!count(x, l. At(x, l)) ≥ 3"},
		{"count(At) != 2", "!(count(At) > 1 & count(At) < 3)"},
		{"count(P) > 1 & P = {}", "false & !P"},
		{"Free(Dock)", "!At(_, Dock)"},
	} {
		a, errA := m.Sentence(pair[0])
		b, errB := m.Sentence(pair[1])
		if errA != nil || errB != nil || !reflect.DeepEqual(a, b) {
			t.Errorf("%q and %q differ: %v, %v", pair[0], pair[1], errA, errB)
		}
	}
}

func TestWildcardIsQuantifiedOutsideADef(t *testing.T) {
	f, err := mustLoad(t, prelude).Sentence("Free(_)")
	if e, ok := f.(theory.Exists); !ok || e.Vars[0].Sort.Name != "Loc" {
		t.Errorf("got %#v, %v", f, err)
	}
}

func TestPropertiesPrint(t *testing.T) {
	m := mustLoad(t, prelude)
	for text, want := range map[string]string{
		"AGEF holds( At( _ ,Dock ) /**/ )":            "AG EF holds(At(_, Dock))",
		"EX^3 holds(F)":                               "EX^3 holds(F)",
		"AGEX^2 E(X^2 true) & EX^0 false":             "AG EX^3 X true & false",
		"E[true U false] | A[F(holds(P))]":            "E(true U false) | AF holds(P)",
		"E[ship] A[-] A[move(I,_)] true":              "E [ship] A [-] A [move(I, _)] true",
		"E(true U (false R true) & X true)":           "E(true U false R true & X true)",
		"E((true U false) U !(X true))":               "E((true U false) U !X true)",
		"true->(false->true)":                         "true -> false -> true",
		"(true->false)->true&(false&true)":            "(true -> false) -> true & (false & true)",
		"<->true<-><->false":                          "<-> true <=> <-> false",
		"true-><ship><<->><move>true":                 "true -> <ship> <<->> <move> true",
		"μZ.νY.⟨−⟩Z ∧ [−]Y ∨ ⟨⟨−⟩⟩ holds(μέγα)":       "mu Z. nu Y. <-> Z & [-] Y | <<->> holds(μέγα)",
		"µ Z. ensure Z":                               "mu Z. ensure Z",
		"mu X. EX true | <-> X":                       "mu X. EX true | <-> X",
		"mu X. X | E(true U X^1 true)":                "mu X. X | E(true U X^1 true)",
		"(!(mu Z. Z)) & (nu Z. (Z & true))":           "!(mu Z. Z) & nu Z. Z & true",
		"(true & (mu Z. Z)) | (possible(P) <=> true)": "true & (mu Z. Z) | (possible(P) <=> true)",
	} {
		p, err := m.Property("p", text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		if got := p.Formula.String(); got != want {
			t.Errorf("%s prints as %s, want %s", text, got, want)
		}
		checkRoundTrip(t, m, p)
	}
}

func TestPropertyTables(t *testing.T) {
	p, err := mustLoad(t, prelude).Property("p", "offline mu Z. (nu Z. <move(I, _)> Z) & Z & holds(P) & holds( P ) & possible(P)")
	if err != nil {
		t.Fatal(err)
	}
	if !p.Offline || len(p.Atoms) != 2 || p.Atoms[0].Possible || !p.Atoms[1].Possible {
		t.Errorf("got %+v", p)
	}
	if args := p.Patterns[0].Args; args[0].(*theory.Constant).Name != "I" || args[1] != nil {
		t.Errorf("got pattern %v", args)
	}
	pair := p.Formula.Left.Left.Left.Left
	if inner := pair.Left; inner.Op != property.Nu || inner.Left.Left.Binder != inner || pair.Right.Binder != p.Formula {
		t.Error("the two variables named Z are confused")
	}
}

func TestSortsAreInferredThroughDoesAndDefs(t *testing.T) {
	m := mustLoad(t, `
		sort S  fluent P(x: S)  init P = {}
		action a(x, y)  action b(x)
		def Same(x, y) := x = y
		def Did(x) := exists z. does a(z, _) & Same(z, x)
		def Either(x) := Did(x) | does b(x)
		next P(x) := Either(x)`)
	checkWellFormed(t, m.Theory)
	a, b := m.Theory.Actions[0].Params, m.Theory.Actions[1].Params
	if got := fmt.Sprintln(a[0].Sort.Name, a[1].Sort.Name, b[0].Sort.Name); got != "S Object S\n" {
		t.Errorf("got sorts %s", got)
	}
}

func TestWordsOfOtherLanguagesAreNames(t *testing.T) {
	mustLoad(t, `const if, enabled  fluent V: Object, then: Object, mod: Object  init V = if & then = if & mod = if
		action a { V := if  then := if  senses enabled  mod := V }
		def D := enabled  fair a
		def Always := A[true U AG[a] true]`)
}

func TestWellDefinedIsFreeWithoutMisfires(t *testing.T) {
	mustLoad(t, "fluent V: 0..1  init V = 0  action up { V := 1 }  property well_defined: true")
}

func TestAfterIsContextual(t *testing.T) {
	for text, want := range map[string]string{
		"fluent P  init P  action a { senses after (P) }":                                    "true (P)",
		"fluent after  init after  action a { senses after forall x { } }":                   "false after",
		"fluent after  init after  action a { senses after after }":                          "true after",
		"action a(x) { senses after(x) }  fluent after(x)  init after = {}":                  "false after(x)",
		"action a { senses after forall x. after(x) }  def after(x) := x = x":                "true forall x. after(x)",
		"fluent X: 0..1  init X = 0  action a { senses after -X }":                           "true -X",
		"fluent after: 0..1  init after = 0  action a { senses after - 1 }":                  "false after - 1",
		"fluent after: 0..1  init after = 0  action a { senses after  after := 1 }":          "false after",
		"fluent after  init after  action a { senses after forall x: 1..2 where x > 1 { } }": "false after",
		"action a(x) { senses after (after(x)) | x = x }  def after(x) := x = x":             "true (after(x)) | x = x",
		"action a { senses after ((Q)) }  fluent after(x), Q  init after = {} & Q":           "true ((Q))",
		"action a(x) { senses after(D(x)) }  def after(x) := x = x  def D(x) := x":           "false after(D(x))",
		"action a(after) { senses after = after }":                                           "false after = after",
	} {
		s := mustLoad(t, text).Theory.Actions[0].Senses[0]
		if got := fmt.Sprintf("%t %s", s.After, s.Text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestMoves(t *testing.T) {
	m := mustLoad(t, prelude+`
		param N = 2  fluent Held: Item?, Level: -3..3  init unknown Held & unknown Level
		action turn(n: -N..N) { senses Level + n  senses Held  senses P }`)
	for text, want := range map[string]string{
		"ship":                  "ship []",
		" ship() ":              "ship []",
		"move(#12,Dock)":        "move(#12, Dock) []",
		"ask(I) = true,false":   "ask(I) [true false]",
		"turn(-2)=-5,#1,true":   "turn(-2) [-5 #1 true]",
		"turn(N)=N,none,false":  "turn(2) [2 none false]",
		"turn(-N)=none,I,false": "turn(-2) [none I false]",
	} {
		if move, sensed, err := m.Step(text); err != nil || fmt.Sprint(move, sensed) != want {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
	for text, want := range map[string]string{
		"":                    "expected an action",
		"shop":                "not declared",
		"ship ship":           "expected the end",
		"move(I)":             "takes 2 arguments",
		"move(I, #1)":         "only its constants",
		"move(I, I)":          "needs sort Loc",
		"move(_, Dock)":       "expected a constant",
		"ask(#0)":             "from #1",
		"pair(#1, #1)":        "both sorts",
		"ask(I)=true":         "senses 2 values",
		"turn(3)":             "from -2 to 2",
		"turn(I)":             "needs a number",
		"turn(#1)":            "a number is needed",
		"turn(Level)":         "is a function",
		"turn(1/0)":           "cannot stand",
		"ask(1)":              "needs sort Item",
		"turn(0)=true,I,true": "a value of `Level + n`",
		"turn(0)=0,Dock,true": "needs sort Item",
		"turn(0)=0,I,1":       "`true` or `false`",
		"ship=false":          "senses no values",
		"ask(I)=maybe,true":   "`true` or `false`",
	} {
		_, _, err := m.Step(text)
		checkOneError(t, err, want)
	}
}
