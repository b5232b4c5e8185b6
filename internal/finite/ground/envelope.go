package ground

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// addition is an add of an action, with the static atoms that must hold for it to happen and bear on its variables.
type addition struct {
	theory.Atom
	guards theory.And
}

// listEnvelopes lists the envelope of each relation over finite sorts whose adds all have static guards: the tuples
// that it may have at the start, and those that an add may give it. That is a cheap first part of relaxed reachability.
// Without it `Holds(_, f)` would be ground for every holder, though only the neighbours of f can take it.
func (b *builder) listEnvelopes() {
	additions := make([][]addition, len(b.tables))
	for i := range b.schemas {
		b.gather(additions, &b.schemas[i].rule, theory.Conjuncts(b.schemas[i].pre))
	}
	isLoose := func(a addition) bool { return len(a.guards) == 0 || !isPlain(a.Atom) }
	for i, t := range b.tables {
		// A relation with one parameter has no more tuples than there are instances of its adds.
		if f := t.fluent; t.static || !t.closed || f.IsFunction || len(f.Params) < 2 || len(infinite(f.Params)) > 0 || slices.ContainsFunc(additions[i], isLoose) {
			continue
		}
		for _, a := range additions[i] {
			row := b.row(a.Atom)
			b.join(theory.FreeVariables(append(a.guards, a.Atom)), a.guards, nil, everyCopy, func() { b.list(t, row().args) })()
		}
		t.complete = true
	}
}

// gather sorts the adds of a rule by fluent, given conjuncts that hold wherever it runs.
func (b *builder) gather(additions [][]addition, r *theory.Rule, given []theory.Formula) {
	given = slices.Concat(given, theory.Conjuncts(r.Cond))
	for _, add := range r.Adds {
		a, vars := addition{Atom: add}, theory.FreeVariables(add)
		for _, f := range given {
			if atom, ok := asAtom(f); ok && allSimple(atom.Args) && theory.Mentions(atom, vars) && len(infinite(atom.Fluent.Params)) == 0 {
				if t := b.tables[atom.Fluent.Index]; t.static && t.closed {
					a.guards = append(a.guards, atom)
				}
			}
		}
		additions[add.Fluent.Index] = append(additions[add.Fluent.Index], a)
	}
	for _, inner := range slices.Concat(r.Nested, r.Picks, slices.Concat(r.Choices...)) {
		b.gather(additions, &inner, given)
	}
}
