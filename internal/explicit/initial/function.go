package initial

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/sat"
)

// isNumeric reports whether f is a function whose values are numbers. Its table has a row for each tuple of
// arguments, with the value as a word. Any other function has the table of the relation of its tuples.
func isNumeric(f *theory.Fluent) bool { return f.IsFunction && f.Value().Sort.Numeric }

// columns returns the parameters that the tuples in f's table have.
func columns(f *theory.Fluent) []*theory.Variable {
	if isNumeric(f) {
		return arguments(f)
	}
	return f.Params
}

// arguments returns the parameters of f but for the value of a function.
func arguments(f *theory.Fluent) []*theory.Variable {
	if f.IsFunction {
		return f.Params[:len(f.Params)-1]
	}
	return f.Params
}

// install gives a fluent its table, and requires of a function what init leaves unsaid: at most one value at each
// tuple of arguments and, unless it is partial, at least one.
func (g *grounder) install(f *theory.Fluent, t *table) {
	if g.tables[f] = t; !f.IsFunction {
		return
	}
	arity, places := len(arguments(f)), amount(0)
	for rows := t.rows; len(rows) > 0 && g.meter.Spend(1); places++ {
		var values []sat.Lit
		for place := rows[0].tuple[:arity]; len(rows) > 0 && slices.Equal(rows[0].tuple[:arity], place); rows = rows[1:] {
			values = append(values, rows[0].lit)
		}
		g.circuit.Require(g.atLeast(2, values).Not())
		if !f.IsPartial {
			g.circuit.Require(g.circuit.Or(values...))
		}
	}
	if !f.IsPartial && places < g.span(f, coverer{vars: arguments(f)}.anything()) {
		g.circuit.Require(sat.False)
	}
}

// letters returns literals that tell whether f has a row and, if so, which number is in it.
func (g *grounder) letters(f *theory.Fluent, r row) []sat.Lit {
	letters := []sat.Lit{r.lit}
	if !isNumeric(f) {
		return letters
	}
	w := value{word: r.word}.bits()
	for i := range width(f.Value().Sort.Range) {
		letters = append(letters, g.circuit.And(r.lit, w.bit(i)))
	}
	return letters
}
