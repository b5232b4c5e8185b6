package navigate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/kbfile"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

const shop = `param N = 2 * 2
sort Loc = {Dock, Shelf}
sort Item
const I1: Item

// Where things are.
// It changes.
fluent At(x: Item, l: Loc),
  Level(l: Loc): 0..N, // how full
  Held: Item?
rigid Heavy(x: Item)
def Free(l) := !At(_, l)
def Room(l) := N - Level(l)
def Served(x) := AF holds(At(x, Dock))
/* Takes an item
 * somewhere. */
action move(x, l) { pre Free(l)  add At(x, l) }
exogenous action ring
program fetch(y) { do move(y, Dock) }
program main { pick y { do fetch(y) } }
init At = {} & Heavy = {} & Held = none & unknown Level
`

// at reads a text, and returns the offset of the ‸ in it. A text that starts with `+` is added to shop, and one that
// starts with `kb:` is a knowledge base.
func at(text string) (*Document, int) {
	name := "a.ken"
	if rest, ok := strings.CutPrefix(text, "+"); ok {
		text = shop + rest
	} else if rest, ok := strings.CutPrefix(text, "kb:"); ok {
		name, text = "a.kb", rest
	}
	return read(name, strings.Replace(text, "‸", "", 1)), strings.Index(text, "‸")
}

func TestHover(t *testing.T) {
	for text, want := range map[string]string{
		"+goal ‸At(I1, Dock)":                                "fluent At(x: Item, l: Loc) | Where things are.\nIt changes.",
		"+goal Level‸(Dock) = 1":                             "fluent Level(l: Loc): 0..N | how full",
		"+goal At(I‸1, Dock)":                                "const I1: Item | ",
		"+goal At(I1, ‸Dock)":                                "const Dock: Loc | ",
		"+goal ‸Free(Dock)":                                  "def Free(l: Loc) | ",
		"+goal ‸Room(Dock) = N":                              "def Room(l: Loc): number | ",
		"+goal Room(Dock) = ‸N":                              "param N = 2 * 2 // 4 | ",
		"+goal exists n. Level(Dock) = ‸n":                   "n: 0..4 | ",
		"+goal Held = ‸none":                                 "none | No value.",
		"+fair ‸move":                                        "action move(x: Item, l: Loc) | Takes an item\nsomewhere.",
		"+fair ‸ring":                                        "exogenous action ring | ",
		"+program p { do ‸fetch(I1) }":                       "program fetch(y: Item) | ",
		"+property p: forall l. AG holds(Free(‸l))":          "l: Loc | ",
		"+property p: ‸Served(I1)":                           "def Served(x: Item) | ",
		"+property p: νZ. [-] ‸Z":                            "ν Z | ",
		"+property ‸p: νZ. μY. [-] Z | <-> Y":                "property p: νZ. μY. [-] Z | <-> Y | ",
		"+fluent S(o: Item)\nnext S(z) := S(‸z)":             "z: Item | ",
		"+action a(l) { pre & & ‸Free(l) }":                  "def Free(l: Loc) | ",
		"+action a(l) { pre & & Free(‸l)  add At(I1, l) }":   "l: Loc | ",
		"+action a(l) { pre & & Free(‸l) }":                  "l | ",
		"+goal & exists y. Heavy(‸y)":                        "y | ",
		"+action a(l: Loc {\nfair ‸a":                        "action a(l: Loc) | ",
		"+action a { pre Free(Dock)\nprogram p { do ‸ring }": "exogenous action ring | ",
		"+goal Free(\nprogram p(x) { do move(‸x, Dock) }":    "x: Item | ",
		"kb:P(a, b)\ngoal ‸P(b, a)":                          "predicate P(_, _) | ",
		"kb:// Splits.\nrule ‸left: P & Q |- P":              "rule left: P & Q |- P | Splits.",
		"kb:rule left: P & Q |- ‸P":                          "P | Stands for any formula.",
		"kb:forall x. P(‸x)":                                 "forall x | ",
	} {
		d, offset := at(text)
		if h, _ := d.Hover(offset); h.Signature+" | "+h.Comment != want {
			t.Errorf("%s\ngot  %s | %s\nwant %s", text, h.Signature, h.Comment, want)
		}
	}
}

func TestDefinitionIsFoundPastTheLimitOnErrors(t *testing.T) {
	d, offset := at("goal ‸P\n" + strings.Repeat("init &\n", 2*source.MaxErrors) + "fluent Q(x: ), P\n")
	if span, ok := d.Definition(offset); !ok || span.Line() != 2*source.MaxErrors+2 {
		t.Errorf("got %v, at offset %d", ok, span.Offset)
	}
	if with, without := d.References(offset, true), d.References(offset, false); len(with) != 2 || len(without) != 1 {
		t.Errorf("%d references with the declaration, and %d without", len(with), len(without))
	}
}

func TestRename(t *testing.T) {
	for _, c := range []struct{ text, name, want string }{
		{text: "sort ‸P fluent P(x: P) action P property P: <P> true", name: "Q", want: "sort Q fluent P(x: Q) action P property P: <P> true"},
		{text: "action ‸a(x) fair forall x. a(x) property p: [a] E does a(_) & enabled a", name: "b", want: "action b(x) fair forall x. b(x) property p: [b] E does b(_) & enabled b"},
		{text: "goal exists ‸x. x = x & (exists x. x = x) & count(x. x = x) = 1 & x = x", name: "y", want: "goal exists y. y = y & (exists x. x = x) & count(x. x = x) = 1 & y = y"},
		{text: "property p: μ‸Z. forall Z. holds(Z = Z) | <-> Z", name: "Y", want: "property p: μY. forall Z. holds(Z = Z) | <-> Y"},
		{text: "fluent ‸A init A property p: A G holds(A)", name: "E", want: "fluent E init E property p: A G holds(E)"},
		{text: "fluent ‸𝑃 init P", name: "Q", want: "fluent Q init Q"},
		{text: "fluent ‸P(x) action a(x) { pre & P(x)  add P(x) }", name: "Q", want: "fluent Q(x) action a(x) { pre & Q(x)  add Q(x) }"},
		{text: "def D(‸x) := x = x x = x", name: "y", want: "def D(y) := y = y y = y"},
		{text: "kb:‸P(P)\nforall x. P(x)\nrule r: P |- P\nproperty p: EF believes(P(a))", name: "sort", want: "sort(P)\nforall x. sort(x)\nrule r: P |- P\nproperty p: EF believes(sort(a))"},
		{text: "kb:P(‸x)\nforall x. P(x)\ngoal Q(b x)", name: "a", want: "P(a)\nforall x. P(x)\ngoal Q(b a)"},
		{text: "kb:P\nrule r: ‸P & Q |- P\nrule s: P |- P", name: "R", want: "P\nrule r: R & Q |- R\nrule s: P |- P"},

		{text: "‸goal true", name: "x", want: "there is no name here"},
		{text: "goal ‸P", name: "x", want: "`P` is not declared"},
		{text: "const c: ‸Object", name: "x", want: "`Object` is built in"},
		{text: "sort ‸S", name: "a b", want: "`a b` is not a name, which starts with a letter and goes on with letters, digits and `_`"},
		{text: "sort ‸S", name: "when", want: "`when` is a reserved word"},
		{text: "sort ‸S", name: "Object", want: "the sort `Object` is predeclared"},
		{text: "action ‸a\nprogram b { }", name: "b", want: "`b` is already declared on line 2"},
		{text: "action a\nprogram ‸b { }", name: "a", want: "`a` is already declared on line 1"},
		{text: "const c\naction a(‸x)", name: "c", want: "`c` is already declared on line 1"},
		{text: "const ‸c\naction a(x)", name: "x", want: "`x` is already declared on line 2"},
		{text: "action a(‸x, y)", name: "y", want: "variable `y` is listed twice"},
		{text: "goal exists ‸x. exists y. x = y", name: "y", want: "`y` is taken: the name on line 1 would change its meaning"},
		{text: "const ‸c\nfluent F: Object? init F = none", name: "none", want: "`none` is taken: the name on line 2 would change its meaning"},
		{text: "def ‸D := AF true\nproperty p: D & D", name: "AG", want: "`AG` would be read as a keyword on line 2"},
		{text: "fluent ‸P action P\ngoal & P", name: "Q", want: "an error leaves it unclear whether line 2 uses `P`; mend that first"},
		{text: "fluent ‸P\n/* init P", name: "Q", want: "an error leaves it unclear whether line 2 uses `P`; mend that first"},
		{text: "const ‸A\nproperty p: & A G true", name: "B", want: "an error leaves it unclear whether line 2 uses `A`; mend that first"},
		{text: "kb:‸P\nQ", name: "Q", want: "`Q` is taken: the name on line 2 would change its meaning"},
		{text: "kb:forall x. P(x, ‸a)", name: "x", want: "`x` is taken: the name on line 1 would change its meaning"},
		{text: "kb:‸P", name: "goal", want: "`goal` would be read as a keyword on line 1"},
		{text: "kb:property p: μ‸Z. <-> Z", name: "goal", want: "`goal` is a reserved word"},
		{text: "kb:rule ‸r: P |- P", name: kb.RuleMP, want: "`mp` is a built-in rule"},
		{text: "kb:rule ‸r: P |- P", name: kb.RuleRead, want: "`read` is a built-in rule"},
	} {
		d, offset := at(c.text)
		spans, err := d.Rename(offset, c.name)
		got := apply(d.file.Text, spans, c.name)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s\ngot  %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestCompletion(t *testing.T) {
	// A list that ends in … is the start of what is offered.
	for text, want := range map[string]string{
		"‸":                                "sort const param …",
		"+prop‸":                           "sort const param …",
		"fluent P ‸":                       "sort const param …",
		"+offline ‸":                       "property",
		"+property p ‸":                    "of",
		"+property p of ‸":                 "main",
		"+fluent ‸":                        "",
		"+// At‸":                          "",
		"+/* ‸ */":                         "",
		"+goal N = 1‸":                     "",
		"+fluent F(x: ‸":                   "N Loc Item Object",
		"+param M = ‸":                     "N min max abs",
		"+action a(p) { ‸ }":               "pre senses add del when forall either cost Level Held",
		"+action a { when true { add‸ } }": "add del when forall either cost Level Held",
		"+action a { when true { } ‸":      "else pre …",
		"+action a { either { } ‸":         "or",
		"+action a { forall x ‸":           "where",
		"+action a { add ‸":                "At",
		"+action a(p) { add At(p, ‸":       "Dock Shelf p …",
		"+action a(p) { Held := ‸ }":       "I1 Held p …",
		"+action a(p) { forall q { } pre exists r. ‸": "r p N …",
		"+action a(p) { pre & & At(‸":                 "I1 Held p …",
		"+action a(p, { pre true\n  ‸":                "pre senses add …",
		"+program p { ‸":                              "do test if while choose pick repeat loop parallel priority",
		"+program p { do ‸ }":                         "move fetch main",
		"+fair ‸":                                     "move ring forall",
		"+property p: <‸":                             "move ring",
		"+property p: AG ‸":                           "holds possible AG …",
		"+goal count(‸":                               "At Level Held Heavy",
		"kb:Parent(ann, bob)\nPar‸":                   "Parent forall goal rule property reasoner",
		"kb:Parent(ann, bob)\nforall x. Parent(x, ‸":  "x ann bob",
		"kb:A\nrule r: P & Q |- ‸":                    "Q P true false",
		"kb:reasoner ‸":                               "rules classical",
		"kb:A\nproperty p: EF believes(‸":             "A true false",
	} {
		d, offset := at(text)
		_, offered := d.Complete(offset)
		got := strings.Join(seq.Map(offered, func(c Candidate) string { return c.Word }), " ")
		if start, isOpen := strings.CutSuffix(want, "…"); got != want && (!isOpen || !strings.HasPrefix(got, start)) {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestCompletionReplacesTheWholeWordAndHasSignatures(t *testing.T) {
	d, offset := at("+goal Fr‸ed &")
	word, offered := d.Complete(offset)
	if text := d.file.Text[word.Offset:word.End]; text != "Fred" || !slices.Contains(offered, Candidate{Word: "Free", Kind: Def, Signature: "def Free(l: Loc)"}) {
		t.Errorf("for %q: %v", text, offered)
	}
}

func spellOutline(headings []Heading) string {
	return strings.Join(seq.Map(headings, func(h Heading) string {
		if len(h.Children) == 0 {
			return h.Name
		}
		return fmt.Sprintf("%s[%s]", h.Name, spellOutline(h.Children))
	}), ", ")
}

func TestOutline(t *testing.T) {
	for text, want := range map[string]string{
		"+next Heavy(x) :=\nfair ring\naction a(p { }\noops\nproperty p: &": "N, Loc[Dock, Shelf], Item, I1, At[x, l], Level[l], Held, Heavy[x], " +
			"Free[l], Room[l], Served[x], move[x, l], ring, fetch[y], main, init, next Heavy, fair ring, a[p], p",
		"kb:P(a)\nrule r: P |-\ngoal P(a)\nproperty p: EF true": "P(a), r, goal, p",
	} {
		if d, _ := at(text); spellOutline(d.Outline()) != want {
			t.Errorf("got  %s\nwant %s", spellOutline(d.Outline()), want)
		}
	}
}

func TestPropertiesHaveTheirSpans(t *testing.T) {
	d, _ := at("+offline property p: AG\n  true // so\nproperty q: AG &\ngoal true")
	got := seq.Map(d.Properties(), func(h Heading) string { return h.Name + "=" + d.file.Text[h.Span.Offset:h.Span.End] })
	if want := []string{"p=offline property p: AG\n  true", "q=property q: AG &"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// An editor must show the errors that the commands give.
func TestErrorsAreThoseOfTheReaders(t *testing.T) {
	for _, text := range []string{"P(a)\ngoal P(a)", "rule mp: P |- P\nproperty p: F true\nP &\nrule r: Q(a) |- Q"} {
		file := &source.File{Text: text}
		if _, err := kbfile.Read(t.Context(), file, "", nil); fmt.Sprint(err) != fmt.Sprint(kbfile.Check(file)) {
			t.Errorf("got  %v\nwant %v", kbfile.Check(file), err)
		}
	}
}
