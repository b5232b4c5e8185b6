package format_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
)

func implies(premise, conclusion syntax.Expr) syntax.Expr {
	return syntax.Chain{Op: property.Implies, Operands: []syntax.Expr{premise, conclusion}}
}

func parserFor(name string) format.Parser {
	if filepath.Ext(name) == ".kb" {
		return syntax.ParseBase
	}
	return syntax.ParseTheory
}

// meaning spells a tree without its places, comments and layout.
func meaning(out *strings.Builder, v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if !v.IsNil() {
			fmt.Fprint(out, v.Elem().Type())
			meaning(out, v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			meaning(out, v.Index(i))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			isSpelling := field.Name == "Text" && v.Type() != reflect.TypeFor[syntax.Name]()
			if !isSpelling && !slices.Contains([]string{"Span", "OpPos", "PartialPos", "Item", "Inline", "Opening", "Closing"}, field.Name) {
				meaning(out, value)
			}
		}
	default:
		fmt.Fprint(out, v)
	}
	out.WriteByte(';')
}

// checkFormat tests the promises of the formatter on a text, and reports whether that parses.
func checkFormat(t *testing.T, name, text string) bool {
	t.Helper()
	parse := parserFor(name)
	meaningOf := func(text string) (string, error) {
		var errs source.Collector
		var out strings.Builder
		meaning(&out, reflect.ValueOf(parse(&source.File{Text: text}, &errs).Declarations))
		return out.String(), errs.Err()
	}
	want, err := meaningOf(text)
	if err != nil {
		return false
	}
	once, err := format.Source(&source.File{Text: text}, parse) // which fails if a comment is lost
	if err != nil {
		t.Fatalf("%v\n%s\nbecomes\n%s", err, text, format.File(parse(&source.File{Text: text}, new(source.Collector))))
	}
	if got, _ := meaningOf(once); got != want {
		t.Fatalf("the meaning changes from\n%s\nto\n%s", text, once)
	}
	if twice, err := format.Source(&source.File{Text: once}, parse); twice != once {
		t.Fatalf("a second pass (%v) changes\n%s\nto\n%s\nfrom\n%s", err, once, twice, text)
	}
	return true
}

// samples returns the layouts of the test data and the examples, by name.
func samples(t testing.TB) (files []txtar.File) {
	for _, path := range must.Get(filepath.Glob("../../../examples/*.k*"))(t) {
		files = append(files, txtar.File{Name: path, Data: must.Get(os.ReadFile(path))(t)})
	}
	return append(files, must.Get(txtar.ParseFile("testdata/layouts.txtar"))(t).Files...)
}

func TestEachLayoutBecomesTheOneAfterIt(t *testing.T) {
	for pair := range slices.Chunk(must.Get(txtar.ParseFile("testdata/layouts.txtar"))(t).Files, 2) {
		got, err := format.Source(&source.File{Text: string(pair[0].Data)}, parserFor(pair[0].Name))
		if err != nil || got != string(pair[1].Data) {
			t.Errorf("%s: %v\n%s", pair[0].Name, err, got)
		}
	}
}

func TestTheExamplesAreFormatted(t *testing.T) {
	for _, f := range samples(t) {
		if got, err := format.Source(&source.File{Text: string(f.Data)}, parserFor(f.Name)); strings.Contains(f.Name, "examples") && got != string(f.Data) {
			t.Errorf("%s is not formatted: %v", f.Name, err)
		}
	}
}

func TestCommentsAndLineBreaksMayStandAnywhere(t *testing.T) {
	token := regexp.MustCompile(`(?s)//[^\n]*\n|/\*.*?\*/|[\pL\w]+|<<->>|<->|<=>|->|:=|\.\.|[!<>]=|\|-|&&|\|\||.`)
	gaps := []string{"\n", "\n\n", " ", "/* a */", " // b\n", "\n// c\n", "\n\n  /* d */ ", "/* e\n f */", "/* g */ /* h */", "\n/* i */ // j\n\n", "\n/**/ // k\n     // l\n"}
	random, parsed := rand.New(rand.NewPCG(1, 2)), 0
	for _, f := range samples(t) {
		for range 150 {
			tokens := token.FindAllString(string(f.Data), -1)
			for at := random.IntN(len(tokens)); at < len(tokens); at += random.IntN(8) {
				if tokens[at] += gaps[random.IntN(len(gaps))]; random.IntN(4) == 0 {
					break
				}
			}
			if checkFormat(t, f.Name, strings.Join(tokens, "")) {
				parsed++
			}
		}
	}
	if parsed < 2000 {
		t.Errorf("only %d of the texts parse", parsed)
	}
}

func TestABuiltTreeGetsParenthesesAndIsWrapped(t *testing.T) {
	p, q := syntax.Call("P", "x"), syntax.Call("Q", "_")
	some := syntax.Quantified{Vars: []syntax.Variable{syntax.Declare("x", "S")}, Body: syntax.Or(p, q)}
	tree := &syntax.File{Declarations: []syntax.Declaration{
		&syntax.Goal{Body: implies(implies(p, q), syntax.And(some, syntax.Not{Body: syntax.And(p, q)}, syntax.Or(p, q), some))},
		&syntax.Init{Item: syntax.Item{Spaced: true}, Body: syntax.Stack(syntax.Or(syntax.And(slices.Repeat([]syntax.Expr{p}, 16)...), q))},
	}}
	want := `goal (P(x) -> Q(_))
  -> (exists x: S. P(x) | Q(_)) & !(P(x) & Q(_)) & (P(x) | Q(_)) & exists x: S. P(x) | Q(_)

init P(x) & P(x) & P(x) & P(x) & P(x) & P(x) & P(x) & P(x) & P(x) & P(x) & P(x) & P(x) & P(x) & P(x)
     & P(x) & P(x)
   | Q(_)
`
	if got := format.File(tree); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestABuiltTermGetsParentheses(t *testing.T) {
	x, one := syntax.Name{Text: "x"}, syntax.Number{Value: -1}
	difference := syntax.Arithmetic{Op: theory.Minus, Left: x, Right: one}
	product := syntax.Arithmetic{Op: theory.Times, Left: difference, Right: syntax.Negative{Body: difference}}
	term := syntax.Arithmetic{Op: theory.Minus, Left: difference, Right: syntax.Arithmetic{Op: theory.Plus, Left: product, Right: x}}
	if got := format.Term(term); got != "x - -1 - ((x - -1) * -(x - -1) + x)" {
		t.Errorf("got %s", got)
	}
}

func FuzzSource(f *testing.F) {
	for _, sample := range samples(f) {
		f.Add(filepath.Ext(sample.Name), sample.Data)
	}
	f.Fuzz(func(t *testing.T, extension string, data []byte) {
		if file, err := source.Decode("", data); err == nil {
			checkFormat(t, extension, file.Text)
		}
	})
}
