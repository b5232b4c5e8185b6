package ken

import (
	"embed"
	"io/fs"
	"path"
	"strings"

	"ken.example/ken/internal/support/source"
)

//go:embed examples/*.*
var examples embed.FS

// Example is a built-in input file.
type Example struct {
	// Name is the file's name, extension included.
	Name string `json:"name"`
	// Summary is the comment that the file starts with.
	Summary string `json:"summary"`
	Text    string `json:"text"`
}

// Examples returns the built-in examples in order of name.
func Examples() []Example {
	names, _ := fs.Glob(examples, "examples/*") // fails only for a bad pattern
	var all []Example
	for _, name := range names {
		text, _ := examples.ReadFile(name) // it is embedded
		var comment []string
		for line := range strings.Lines(string(text)) {
			words := strings.TrimLeft(line, "/;")
			if words == line {
				break
			}
			comment = append(comment, strings.TrimSpace(words))
		}
		all = append(all, Example{Name: path.Base(name), Summary: strings.Join(comment, " "), Text: string(text)})
	}
	return all
}

// FindExample returns the example with a name, whose extension may be left out.
func FindExample(name string) (Example, error) {
	var stems []string
	for _, e := range Examples() {
		stem := strings.TrimSuffix(e.Name, path.Ext(e.Name))
		if name == e.Name || name == stem {
			return e, nil
		}
		stems = append(stems, stem)
	}
	hint := source.DidYouMean(strings.TrimSuffix(name, path.Ext(name)), stems)
	return Example{}, source.Pos{}.Errorf("there is no example %s", name).WithHint(hint).Alone()
}
