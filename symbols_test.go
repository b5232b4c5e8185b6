package ken_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// program saves a Datalog program with a relation s, and other files beside it.
func program(t *testing.T, text string, files map[string]string) *ken.Base {
	f := folder{ctx: t.Context(), path: t.TempDir(), rename: asIs}
	if err := os.Mkdir(f.file("new"), 0o777); err != nil {
		t.Fatal(err)
	}
	unchanged := func(_, text string) string { return text }
	f.save(t, files, unchanged)
	f.save(t, map[string]string{"p.dl": ".decl s(x: symbol)\n" + text}, unchanged)
	return must.Get(ken.LoadBase(f.file("p.dl")))(t)
}

func derivationOf(t *testing.T, base *ken.Base, goal string) *result.Derivation {
	return must.Get(base.Derive(t.Context(), ken.DeriveOptions{Goal: goal}))(t)
}

func lookalikes(d *result.Derivation) (found []string) {
	if d.Missing != nil {
		for _, l := range d.Missing.Lookalikes {
			found = append(found, fmt.Sprintf("%s:%d %s for %s", filepath.Base(l.File), l.Line, l.Found, l.Wanted))
		}
	}
	return found
}

func TestSymbolsAreExact(t *testing.T) {
	for _, c := range []struct{ odd, printed, plain string }{
		{"ad\u200bmin", `"ad\u200bmin"`, "admin"},
		{"admin\ufe0f", `"admin\ufe0f"`, "admin"},
		{"cafe\u0301", `"cafe\u0301"`, "café"},
		{"ﬁn", `"\ufb01n"`, "fin"},
		{"a\u00a0b", `"a\u00a0b"`, "a b"},
		{"a\u2028b", `"a\u2028b"`, "a b"},
		{"a\u0085b", `"a\u0085b"`, "a b"},
		{"a\rb", `"a\rb"`, "a b"},
		{" a", `" a"`, "a"},
		{" ", `" "`, ""},
		{"'Émile'", `"'Émile'"`, "émile"},
	} {
		odd, plain := `s("`+c.odd+`")`, `s("`+c.plain+`")`
		for file, base := range map[string]*ken.Base{
			"p.dl":    program(t, odd+".", nil),
			"s.facts": program(t, ".input s", map[string]string{"s.facts": "\ufeffx\r\n" + c.odd + "\r\n"}),
		} {
			want := []string{fmt.Sprintf("%s:2 s(%s) for %s", file, c.printed, plain)}
			if d := derivationOf(t, base, plain); d.Result != result.None || !slices.Equal(lookalikes(d), want) {
				t.Errorf("%s: got %s with %q, want none with %q", plain, d.Result, lookalikes(d), want)
			}
			d := derivationOf(t, base, odd)
			if d.Result != result.Derived || d.Goal != "s("+c.printed+")" {
				t.Fatalf("%q in %s: got %s of %s", odd, file, d.Result, d.Goal)
			}
			byHand := strings.NewReplacer("(", " ( ", "\u0085", `\u0085`).Replace(odd)
			for written, want := range map[string]result.Verdict{d.Goal: result.True, byHand: result.True, plain: result.False} {
				d.Derivation[0].Writes = []string{written}
				saved := must.Get(ken.ParseSaved("d.json", must.Get(json.Marshal(d))(t)))(t)
				if got := must.Get(base.Replay(t.Context(), saved, ken.ReplayOptions{}))(t); got.Answer() != want {
					t.Errorf("replaying %q for %q: got %+v", written, odd, got)
				}
			}
		}
	}
}

func TestProgramsMeanWhatTheySay(t *testing.T) {
	files := map[string]string{"s.facts": "old\u2028er\n", "new/s.facts": "new\n"}
	for _, c := range []struct {
		text, goal string
		want       result.Found
	}{
		{`s("o\'clock").`, `s("o'clock")`, result.Derived},
		{`s("\"\\\a\b\f\n\r\t\v\d").`, `s("\x22\x5c\x07\x08\x0c\x0a\x0d\x09\x0b\\d")`, result.Derived},
		{"// a \" and\u2028s(\"a\").", `s("a")`, result.None},
		{"/* \" */ s(\"ﬁ\"). // \"", `s("fi")`, result.None},
		{`.input s`, `s("er")`, result.None},
		{`.pragma "fact-dir" "new" .input s`, `s("new")`, result.Derived},
		{`.input s .pragma "legacy" .pragma "fact-dir" "new"`, `s("old\u2028er")`, result.None},
	} {
		if got := derivationOf(t, program(t, c.text, files), c.goal).Result; got != c.want {
			t.Errorf("%s from %q: got %s", c.goal, c.text, got)
		}
	}
	base := program(t, `.pragma "fact-dir" "absent" .input s`, nil)
	base.Facts = t.TempDir()
	for text, want := range map[string]string{"a\n": "", "a\rb\r": "s.facts:1:2: the lines of this file end in CR alone"} {
		if err := os.WriteFile(filepath.Join(base.Facts, "s.facts"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := base.Derive(t.Context(), ken.DeriveOptions{Goal: `s("a")`}); (err == nil) != (want == "") || !strings.HasSuffix(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestLookalikesAreFoundThroughRules(t *testing.T) {
	const rules = `.decl e, p(x: symbol, y: symbol) .input e(delimiter=",") p(x, y) :- e(x, y). p(x, y) :- e(x, z), p(z, y).`
	for rows, want := range map[string][]string{
		"a,b\nb, c\n":                {`e.facts:2 e("b", " c") for e("b", "c")`},
		"\"a\",\"b\"\n\"b\",\"c\"\n": {`e.facts:1 e("\"a\"", "\"b\"") for "a"`, `e.facts:2 e("\"b\"", "\"c\"") for "c"`},
		"a,b\nb,x\nx,y\nY,z\nz,c\n":  {`e.facts:3 e("x", "y") for e("x", "Y")`, `e.facts:4 e("Y", "z") for e("y", "z")`},
		"a,b\nb,d\n":                 nil,
	} {
		d := derivationOf(t, program(t, rules, map[string]string{"e.facts": rows}), `p("a", "c")`)
		if d.Result != result.None || !slices.Equal(lookalikes(d), want) {
			t.Errorf("%q: got %s with %q", rows, d.Result, lookalikes(d))
		}
	}
}
