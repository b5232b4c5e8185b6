package resolve_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

func load(text string) (*resolve.Module, error) {
	file, err := source.Decode("test.ken", []byte(text))
	if err != nil {
		return nil, err
	}
	return resolve.Theory(file)
}

func mustLoad(t testing.TB, text string) *resolve.Module {
	t.Helper()
	m, err := load(text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// texts returns the contents of the files that match, by path.
func texts(t testing.TB, pattern string) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files match %s: %v", pattern, err)
	}
	contents := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		contents[path] = string(data)
	}
	return contents
}

func checkRoundTrip(t *testing.T, m *resolve.Module, p *theory.Property) {
	t.Helper()
	text := p.Formula.String()
	if p.Offline {
		text = "offline " + text
	}
	again, err := m.Property(p.Name, text)
	if err != nil {
		t.Fatalf("%s does not read back: %v", p.Formula, err)
	}
	if !reflect.DeepEqual(again.Formula, p.Formula) {
		t.Fatalf("%s reads back as another tree, %s", p.Formula, again.Formula)
	}
}

func TestCorpusLoadsAndPropertiesReadBack(t *testing.T) {
	for _, pattern := range []string{"testdata/*.ken", "../../../examples/*.ken", "../../../testdata/random/*.ken"} {
		for path, text := range texts(t, pattern) {
			t.Run(filepath.Base(path), func(t *testing.T) {
				m := mustLoad(t, text)
				checkWellFormed(t, m.Theory)
				for _, p := range m.Theory.Properties {
					checkRoundTrip(t, m, p)
				}
			})
		}
	}
}
