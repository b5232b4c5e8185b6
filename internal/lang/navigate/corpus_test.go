package navigate

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/rules/kbfile"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
)

var (
	seeds  = flag.Int("seeds", 6, "how many random theories to try")
	stride = flag.Int("stride", 23, "damage a text at one in so many tokens")
	more   = flag.String("files", "", "a pattern for further files to try")
)

func read(name, text string) *Document {
	file := &source.File{Name: name, Text: text}
	if strings.HasSuffix(name, ".kb") {
		return Base(file)
	}
	return Theory(file)
}

// eachText runs a test on the examples and on random theories, none of which has an error.
func eachText(t *testing.T, test func(*testing.T, *Document)) {
	t.Helper()
	run := func(name, text string) {
		if d := read(name, text); d.Err() == nil {
			t.Run(filepath.Base(name), func(t *testing.T) { test(t, d) })
		} else if *more == "" {
			t.Errorf("%s: %v", name, d.Err())
		}
	}
	for _, pattern := range []string{"../../../examples/*.k*", "../resolve/testdata/*.ken", *more} {
		for _, path := range must.Get(filepath.Glob(pattern))(t) {
			run(path, must.Get(source.Decode(path, must.Get(os.ReadFile(path))(t)))(t).Text)
		}
	}
	for seed := range uint64(*seeds) {
		options := randomtheory.Options{
			Unknowns: true, Either: true, Senses: true, Numbers: true, Environment: true, Programs: true, Costs: true,
			Derived: seed%2 == 0, FiniteSorts: seed%3 == 0,
		}
		run(fmt.Sprintf("seed%d.ken", seed), randomtheory.Generate(rand.New(rand.NewPCG(seed, 0)), options).Text)
	}
}

func TestEveryNameHasItsDeclaration(t *testing.T) {
	eachText(t, func(t *testing.T, d *Document) {
		for i, m := range d.marks {
			if !m.IsName {
				isKeyword := syntax.IsReserved(m.Text) || syntax.IsContextual(m.Text) || syntax.IsTemporalOperator(m.Text) || m.Text == "μ" || m.Text == "ν"
				if syntax.IsName(m.Text) && !isKeyword {
					t.Errorf("%s on line %d is not taken for a name", m.Text, d.line(i))
				}
				continue
			}
			at, isDeclared := d.Definition(m.Start)
			hover, hasHover := d.Hover(m.End)
			switch {
			case m.Role == syntax.AReasoner:
			case !hasHover || !strings.Contains(hover.Signature, m.Text):
				t.Errorf("%s on line %d has the hover %q", m.Text, d.line(i), hover.Signature)
			case !isDeclared && !d.isBuiltIn(i), isDeclared && d.marks[d.nameAt(at.Offset)].Text != m.Text, d.doubts[i] != nil:
				t.Errorf("%s on line %d has no one declaration", m.Text, d.line(i))
			}
		}
	})
}

// Whatever is written in a correct text is among what is offered in its place.
func TestCompletionOffersWhatWasWritten(t *testing.T) {
	eachText(t, func(t *testing.T, d *Document) {
		if filepath.Base(d.file.Name) == "words.ken" {
			t.Skip("its names are keywords, which another word after them would turn back into keywords")
		}
		for i, m := range d.marks {
			isOperator := slices.Contains([]string{"not", "and", "or"}, m.Text) || syntax.IsTemporalOperator(m.Text) && len(m.Text) > 1
			isNew := d.meaning[i] != nil && d.meaning[i].mark == i
			if i%(*stride/8+1) > 0 || !syntax.IsName(m.Text) || isNew || !m.IsName && (isOperator || m.Text[0] > 'z') {
				continue
			}
			if _, offered := d.Complete(m.End); !slices.ContainsFunc(offered, func(c Candidate) bool { return c.Word == m.Text }) {
				t.Errorf("%s is not offered on line %d, after %s", m.Text, d.line(i), d.marks.spell(max(i-5, 0), i))
			}
		}
	})
}

func apply(text string, spans []source.Span, name string) string {
	for _, span := range slices.Backward(spans) {
		text = text[:span.Offset] + name + text[span.End:]
	}
	return text
}

// structure spells all that a value holds, other than text and places.
func structure(b *strings.Builder, v reflect.Value, seen map[uintptr]int) {
	switch v.Kind() {
	case reflect.Pointer:
		if n, ok := seen[v.Pointer()]; ok || v.IsNil() {
			fmt.Fprint(b, "@", n)
			return
		}
		seen[v.Pointer()] = len(seen) + 1
		structure(b, v.Elem(), seen)
	case reflect.Interface:
		if !v.IsNil() {
			b.WriteString(v.Elem().Type().Name())
			structure(b, v.Elem(), seen)
		}
	case reflect.Struct:
		for i := 0; i < v.NumField() && v.Type() != reflect.TypeFor[source.Pos](); i++ {
			structure(b, v.Field(i), seen)
		}
	case reflect.Slice:
		b.WriteByte('[')
		for i := range v.Len() {
			structure(b, v.Index(i), seen)
		}
		b.WriteByte(']')
	case reflect.String, reflect.Map:
	default:
		fmt.Fprint(b, v, " ")
	}
}

// meaningOf is what the engines would be given for a text, without its names. It owes nothing to this package.
func meaningOf(t *testing.T, name, text string) string {
	t.Helper()
	var b strings.Builder
	if file := (&source.File{Text: text}); strings.HasSuffix(name, ".kb") {
		structure(&b, reflect.ValueOf(must.Get(kbfile.Read(t.Context(), file, "", nil))(t)), map[uintptr]int{})
	} else {
		th := *must.Get(resolve.Theory(file))(t).Theory
		th.Properties = nil // which share the atoms that are spelt alike
		structure(&b, reflect.ValueOf(th), map[uintptr]int{})
	}
	return b.String()
}

// Each name in turn gets a fresh one, so a use that is missed or wrongly taken leaves a name undeclared.
func TestRenamingChangesOnlyTheName(t *testing.T) {
	eachText(t, func(t *testing.T, d *Document) {
		name, text := d.file.Name, d.file.Text
		renamed := slices.Clone(d.marks)
		for n, s := range d.declared {
			fresh, offset := fmt.Sprintf("fresh%d", n), d.marks[s.mark].Start
			spans := d.References(offset, true)
			for _, span := range spans {
				renamed[d.nameAt(span.Offset)].Text = fresh
			}
			if n%(*stride/8+1) > 0 {
				continue
			}
			if got, err := d.Rename(offset, fresh); err != nil || !slices.Equal(got, spans) {
				t.Errorf("%s of line %d: %v", s.name, d.line(s.mark), err)
			}
		}
		after := text
		for _, m := range slices.Backward(renamed) {
			after = after[:m.Start] + m.Text + after[m.End:]
		}
		if meaningOf(t, name, after) != meaningOf(t, name, text) {
			t.Errorf("with every name changed, this means something else:\n%s", after)
		}
	})
}

// askAll asks each question at an offset, and checks that the answers lie in the text.
func askAll(t *testing.T, d *Document, offset int) {
	t.Helper()
	inside := func(inner, outer source.Span) {
		if inner.Offset < outer.Offset || inner.End < inner.Offset || outer.End < inner.End {
			t.Fatalf("%d..%d is not inside %d..%d of\n%s", inner.Offset, inner.End, outer.Offset, outer.End, d.file.Text)
		}
	}
	hover, _ := d.Hover(offset)
	definition, _ := d.Definition(offset)
	word, _ := d.Complete(offset)
	edits, _ := d.Rename(offset, "fresh")
	for _, span := range slices.Concat(d.References(offset, false), edits, []source.Span{hover.Span, definition, word}) {
		inside(span, source.Span{End: len(d.file.Text)})
	}
	for _, h := range append(d.Outline(), d.Properties()...) {
		if inside(h.NameSpan, h.Span); h.Name == "" {
			t.Fatalf("a heading has no name in\n%s", d.file.Text)
		}
		for _, child := range h.Children {
			inside(child.Span, h.Span)
		}
	}
}

func TestDamageNeitherBreaksAQueryNorLosesAUse(t *testing.T) {
	eachText(t, func(t *testing.T, whole *Document) {
		name, text := whole.file.Name, whole.file.Text
		for i := len(text) % *stride; i < len(whole.marks); i += *stride {
			cut := whole.marks[i]
			askAll(t, read(name, text[:(cut.Start+cut.End+1)/2]), cut.Start)
			// Spaces keep each other token in its place.
			d := read(name, text[:cut.Start]+strings.Repeat(" ", cut.End-cut.Start)+text[cut.End:])
			askAll(t, d, cut.Start)
			if part := whole.partAt(i); part >= 0 && slices.ContainsFunc(d.parts, func(p syntax.Part) bool { return p.IsBroken }) {
				checkNoUseIsLost(t, whole, d, part, i)
			}
		}
	})
}

// checkNoUseIsLost checks that each name of a damaged part is renamed everywhere that it was used, or not at all.
func checkNoUseIsLost(t *testing.T, whole, damaged *Document, part, cut int) {
	t.Helper()
	seen := map[*symbol]bool{nil: true}
	for _, s := range whole.meaning[whole.parts[part].First:whole.parts[part].End] {
		if seen[s] || s.mark == cut {
			continue
		}
		seen[s] = true
		offset := whole.marks[s.mark].Start
		if _, err := damaged.PrepareRename(offset); err != nil {
			continue
		}
		edits := damaged.References(offset, true)
		for _, use := range whole.References(offset, true) {
			if use.Offset != whole.marks[cut].Start && !slices.ContainsFunc(edits, func(e source.Span) bool { return e.Offset == use.Offset }) {
				t.Errorf("without the %q of %q, renaming the %s of line %d misses line %d",
					whole.marks[cut].Text, whole.marks.spell(max(cut-4, 0), min(cut+5, len(whole.marks))), s.name, whole.line(s.mark), use.Line())
				break
			}
		}
	}
}

func FuzzQueries(f *testing.F) {
	f.Add("fluent P(x)\naction a(x) { pre P(x) & }\nproperty p: μZ. <a(_)> Z", 20)
	f.Add("forall x. P(x) ->\nrule r: P |- P\n/* P", 12)
	f.Fuzz(func(t *testing.T, text string, offset int) {
		askAll(t, read("a.ken", text), offset)
		askAll(t, read("a.kb", text), offset)
	})
}

// large returns a theory of 5,000 lines, each group of which has a slip in it if slip is not empty.
func large(old, slip string) string {
	const group = `// Shelf #.
sort Loc# = {Left#, Right#}
fluent At#(x: Item, l: Loc#), Level#(l: Loc#): 0..9
def Free#(l) := !At#(_, l)
derived Full#(l: Loc#) := Level#(l) = 9
action move#(x, l) {
  pre Free#(l) & Level#(l) < 9  del At#(x, _)  add At#(x, l)  Level#(l) := Level#(l) + 1 }
program run# { pick x { do move#(x, Left#) } }
init At# = {} & Free#(Left#) & forall l. Level#(l) = 0
property safe#: AG forall l. holds(Free#(l) | exists x. At#(x, l))
`
	var b strings.Builder
	b.WriteString("sort Item\n")
	for i := range 500 {
		b.WriteString(strings.ReplaceAll(strings.Replace(group, old, slip, 1), "#", fmt.Sprint(i)))
	}
	return b.String()
}

func BenchmarkTheory(b *testing.B) {
	for name, text := range map[string]string{
		"correct": large("", ""), "syntax": large("< 9", "< & 9"), "names": large("add At#", "add Att#"),
		"terms": large("Left#) }", "Lefft#) }"), "temporal": large("AG", "Foo# & AG"), "keywords": large("action", "acton"),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Theory(&source.File{Text: text})
			}
		})
	}
}
