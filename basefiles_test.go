package ken_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"slices"
	"strings"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func gzipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must.Get(w.Write([]byte(text)))(t)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestIncludedAndGzippedFiles(t *testing.T) {
	f := folder{ctx: t.Context(), path: t.TempDir(), rename: asIs, typed: asIs}
	if err := os.Mkdir(f.file("lib"), 0o777); err != nil {
		t.Fatal(err)
	}
	f.save(t, map[string]string{
		"p.dl":     `#include "lib/a.dl"`,
		"lib/a.dl": `.include "b.dl"`,
		"lib/b.dl": `.decl s, huge, cut(x: symbol) .input s(filename="s.gz") .input huge(filename="huge.gz") .input cut(filename="cut.gz")`,
		"s.gz":     gzipped(t, "a\n"),
		"huge.gz":  strings.Repeat(gzipped(t, strings.Repeat("\n", 1<<20)), source.MaxSize>>20+1),
		"cut.gz":   gzipped(t, "a\nb\n")[:20],
	}, func(_, text string) string { return text })
	base := must.Get(ken.LoadBase(f.file("p.dl")))(t)
	if d := must.Get(base.Derive(t.Context(), ken.DeriveOptions{Goal: `s("a")`}))(t); d.Result != result.Derived {
		t.Errorf("got %s", d.Result)
	}
	if got, want := base.FactFiles(), []string{f.file("lib/a.dl"), f.file("lib/b.dl"), f.file("s.gz")}; !slices.Equal(got, want) {
		t.Errorf("read %q, want %q", got, want)
	}
	for goal, want := range map[string]string{`huge("a")`: "larger than the limit", `cut("a")`: "unexpected EOF"} {
		if _, err := base.Derive(t.Context(), ken.DeriveOptions{Goal: goal}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", goal, err)
		}
	}
}
