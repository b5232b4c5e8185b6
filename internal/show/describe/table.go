package describe

import (
	"context"
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// list gives each fluent that is independent of the others a sentence to itself. The rest share a disjunction, with one
// case for each combination of their extensions.
func (s *speller) list(ctx context.Context, t *theory.Theory, f factored) (all []sentence, _ error) {
	table, err := s.tabulate(ctx, t, f)
	if err != nil {
		return nil, err
	}
	var dependent []column
	for i, c := range table.columns {
		switch {
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case len(c.values) == 1:
			all = append(all, sentence{Expr: c.values[0], hasWitness: c.hasWitness})
		case c.hasWitness || !table.factorOut(i):
			dependent = append(dependent, c)
		default:
			all = append(all, sentence{Expr: c.anyValue()})
		}
	}
	if len(dependent) > 0 {
		hasWitness := slices.ContainsFunc(table.columns, func(c column) bool { return c.hasWitness })
		all = append(all, sentence{Expr: table.cases(dependent), hasWitness: hasWitness})
	}
	return all, nil
}

// table is a belief as a relation, with a row for each world and a column for each fluent.
type table struct {
	columns []column
	rows    []int // one world for each combination of values in the columns that are not factored out
}

// column lists the extensions that a fluent takes.
type column struct {
	fluent     *theory.Fluent
	values     []syntax.Expr
	cells      []int // by world, the place in values; nil if all worlds agree
	hasWitness bool  // some value speaks of an unknown individual
	numbers    []int // the values of a numeric function with no arguments, but for none
}

// anyValue says that the fluent takes one of the column's values, of which there are several.
func (c column) anyValue() syntax.Expr {
	f, name := c.fluent, syntax.Name{Text: c.fluent.Name}
	if len(f.Params) == 0 || isVariable(f) && f.Value().Sort.Finite && len(c.values) == choices(f) {
		return syntax.Unknown{Fluent: name}
	}
	if n := len(c.numbers); n == len(c.values) && n > 2 && slices.Max(c.numbers)-slices.Min(c.numbers) == n-1 {
		return between(name, slices.Min(c.numbers), slices.Max(c.numbers))
	}
	return syntax.Stack(syntax.Or(c.values...))
}

// choices returns how many values a function of a finite sort may have at one place.
func choices(f *theory.Fluent) int {
	if f.IsPartial {
		return f.Value().Sort.Size() + 1
	}
	return f.Value().Sort.Size()
}

func (s *speller) tabulate(ctx context.Context, t *theory.Theory, f factored) (*table, error) {
	out := new(table)
	varies := make([]bool, len(t.Fluents))
	for row, rest := range f.rests {
		out.rows = append(out.rows, row)
		for _, fact := range rest {
			varies[fact.Fluent.Index] = true
		}
	}
	// The facts of a world are in the order of their fluents, so each column takes its own from the start.
	common, rests := f.common, slices.Clone(f.rests)
	var key []byte
	var facts []theory.Fact
	for _, fluent := range t.Fluents {
		if fluent.IsDerived() {
			continue
		}
		c, places := column{fluent: fluent}, map[string]int{}
		shared := takeFacts(&common, fluent)
		placeOf := func(own []theory.Fact) int {
			key = appendKey(key[:0], own)
			place, seen := places[string(key)]
			if !seen {
				facts = append(append(facts[:0], shared...), own...)
				slices.SortFunc(facts, theory.Fact.Compare)
				place = len(c.values)
				places[string(key)] = place
				c.values = append(c.values, s.extension(fluent, facts))
				c.hasWitness = c.hasWitness || slices.ContainsFunc(facts, hasUnknown)
				if isVariable(fluent) && fluent.Value().Sort.Numeric && len(facts) > 0 {
					c.numbers = append(c.numbers, facts[0].Args[0].Index)
				}
			}
			return place
		}
		if !varies[fluent.Index] {
			placeOf(nil)
		}
		for row := 0; varies[fluent.Index] && row < len(f.rests); row++ {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			c.cells = append(c.cells, placeOf(takeFacts(&rests[row], fluent)))
		}
		out.columns = append(out.columns, c)
	}
	return out, nil
}

// appendKey encodes facts of one fluent, so that different lists get different keys.
func appendKey(key []byte, facts []theory.Fact) []byte {
	key = binary.AppendUvarint(key, uint64(len(facts)))
	for _, fact := range facts {
		for _, arg := range fact.Args {
			key = binary.AppendUvarint(append(key, byte(arg.Kind)), uint64(arg.Index))
		}
	}
	return key
}

// takeFacts removes the facts of a fluent from the start of a world, and returns them.
func takeFacts(w *theory.World, fluent *theory.Fluent) []theory.Fact {
	n := 0
	for n < len(*w) && (*w)[n].Fluent == fluent {
		n++
	}
	facts := (*w)[:n]
	*w = (*w)[n:]
	return facts
}

// factorOut reports whether a column is independent: each of its values goes with every combination of the
// others. If so, it keeps only the rows that have the first value.
func (t *table) factorOut(i int) bool {
	c := &t.columns[i]
	kept := slices.DeleteFunc(slices.Clone(t.rows), func(row int) bool { return c.cells[row] != 0 })
	if len(kept)*len(c.values) != len(t.rows) {
		return false
	}
	// The rows are distinct, so they are the whole product if the others combine in no further way.
	combinations := map[string]bool{}
	var key []byte
	for _, row := range t.rows {
		key = key[:0]
		for j, other := range t.columns {
			if j != i && other.cells != nil {
				key = binary.AppendUvarint(key, uint64(other.cells[row]))
			}
		}
		combinations[string(key)] = true
		if len(combinations) > len(kept) {
			return false
		}
	}
	t.rows = kept
	return true
}

// cases is the disjunction of the rows, each as a conjunction over some columns.
func (t *table) cases(columns []column) syntax.Expr {
	cases := make([]syntax.Expr, len(t.rows))
	for i, row := range t.rows {
		conjuncts := seq.Map(columns, func(c column) syntax.Expr { return c.values[c.cells[row]] })
		cases[i] = syntax.And(conjuncts...)
	}
	return syntax.Stack(syntax.Or(cases...))
}
