package syntax_test

import (
	"slices"
	"testing"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

func parse(t *testing.T, text string) *syntax.File {
	t.Helper()
	var errs source.Collector
	tree := syntax.ParseTheory(&source.File{Text: text}, &errs)
	if err := errs.Err(); err != nil {
		t.Fatal(err)
	}
	return tree
}

func spanned[N syntax.Node](n N) string {
	span := n.Extent()
	return span.File.Text[span.Offset:span.End]
}

func expect[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\ngot  %#v\nwant %#v", what, got, want)
	}
}

func TestDeclarationsKeepTheirOrderAndSpans(t *testing.T) {
	tree := parse(t, "init P  fluent P, Q(x) // two\naction a { add P }\ninit unknown Q")
	expect(t, "declarations", seq.Map(tree.Declarations, spanned), "init P", "fluent P, Q(x)", "action a { add P }", "init unknown Q")
	expect(t, "inits", seq.Map(syntax.All[*syntax.Init](tree), spanned), "init P", "init unknown Q")
}

func TestEverySubformulaHasItsSpan(t *testing.T) {
	tree := parse(t, "property p: A(<a(_)> true U EX^2 holds(!P(x) & exists y: S. x != y | count(z. Q = {z}) < 2))")
	var got []string
	var walk func(syntax.Expr)
	walk = func(e syntax.Expr) {
		got = append(got, spanned(e))
		for operand := range syntax.Operands(e) {
			walk(operand)
		}
	}
	walk(tree.Declarations[0].(*syntax.Property).Body)
	const or = "x != y | count(z. Q = {z}) < 2"
	const and = "!P(x) & exists y: S. " + or
	const until = "<a(_)> true U EX^2 holds(" + and + ")"
	expect(t, "subformulas", got, "A("+until+")", "("+until+")", until, "<a(_)> true", "true", "EX^2 holds("+and+")", "holds("+and+")",
		and, "!P(x)", "P(x)", "exists y: S. "+or, or, "x != y", "count(z. Q = {z}) < 2")
}

func TestCommentsAreAttachedWhereTheyStand(t *testing.T) {
	tree := parse(t, `// before
action a /* inside */ { // opening
  // leading
  pre P /* between */ & Q // trailing
  // closing
} // after
// last`)
	action := tree.Declarations[0].(*syntax.Action)
	pre := action.Body.Statements[0].Common()
	var got []string
	for _, comments := range [][]syntax.Comment{
		action.Leading, action.Inner, action.Body.Opening, pre.Leading, pre.Inner, pre.Trailing, action.Body.Closing, action.Trailing, tree.Closing,
	} {
		expect(t, "the number in one place", []int{len(comments)}, 1)
		got = append(got, seq.Map(comments, spanned)...)
	}
	expect(t, "comments", got, syntax.Comments(tree.Source)...)
}

func TestTermsAreNodes(t *testing.T) {
	atom := syntax.ParseQuestion(&source.File{Text: "P(x, _, #12)"}, new(source.Collector)).(syntax.Atom)
	expect(t, "spans", seq.Map(atom.Args, spanned), "x", "_", "#12")
	if _, isName := atom.Args[0].(syntax.Name); !isName || !syntax.IsWildcard(atom.Args[1]) || atom.Args[2].(syntax.Numbered).Digits != "12" {
		t.Errorf("got %#v", atom.Args)
	}
}

func TestAPowerRepeatsTheLastOperator(t *testing.T) {
	expect(t, "AGEX^2", syntax.Path{Letters: "AGEX", Power: new(2)}.Operators(),
		property.AllPaths, property.Globally, property.SomePath, property.Next, property.SomePath, property.Next)
	expect(t, "GX^0", syntax.Path{Letters: "GX", Power: new(0)}.Operators(), property.Globally)
}

func TestParsingGoesOnAfterAnError(t *testing.T) {
	var errs source.Collector
	tree := syntax.ParseTheory(&source.File{Text: "fluent P\ndef D( := P\naction a { add  del P }\ngoal P &\ninit P"}, &errs)
	expect(t, "declarations", seq.Map(tree.Declarations, spanned), "fluent P", "action a { add  del P }", "goal P &", "init P")
	if errs.Err() == nil || !tree.Unread["D"] {
		t.Errorf("errors %v, unread %v", errs.Err(), tree.Unread)
	}
}
