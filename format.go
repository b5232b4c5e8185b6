package ken

import (
	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/source"
)

// Format returns the text of a theory, or of a knowledge base if the name ends in .kb, in the standard layout.
// It keeps every comment and the meaning, and changes nothing in a text that it has formatted. The text must
// parse, but its names need not be declared.
func Format(name string, text []byte) ([]byte, error) {
	file, err := source.Decode(name, text)
	if err != nil {
		return nil, err
	}
	kind, parse := TheoryKind, syntax.ParseTheory
	switch named := KindOf(name); named {
	case BaseKind:
		kind, parse = BaseKind, syntax.ParseBase
	case DatalogKind, TPTPKind, DIMACSKind, PDDLKind, SavedKind:
		return nil, file.Errorf("is %s, and only .ken and .kb files can be formatted", named).Alone()
	}
	formatted, err := format.Source(file, parse)
	if err != nil {
		return nil, blameKind(err, file, kind)
	}
	return []byte(formatted), nil
}
