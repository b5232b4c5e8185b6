package initial

import (
	"maps"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// witness is a Skolem constant: it replaces an existential variable that is under no universal one.
type witness struct {
	sort *theory.Sort
	used bool
}

// scope gives the witness for each variable that has been Skolemised.
type scope map[*theory.Variable]*witness

// block says that some choice of its witnesses makes all its clauses true.
type block struct {
	witnesses []*witness
	clauses   []*clause
}

// clause is a disjunction of blocks, its options. If it has none it is a leaf, and says that a formula has a value.
type clause struct {
	options []block
	formula theory.Formula
	value   bool
	scope   scope
	pos     source.Pos // of its conjunct of init

	fluents []*theory.Fluent // those that it mentions
	uses    []*witness       // those that are free in it
}

// skolemise turns the conjunctions, disjunctions and existentials at the top of sentences into a block. What is
// under a universal stays a formula, so no Skolem function is needed.
func skolemise(sentences []theory.Init) block {
	var b block
	for _, s := range sentences {
		b.add(recogniseCounts(s.Formula), true, nil, s.Pos)
	}
	return b
}

func (b *block) add(f theory.Formula, value bool, sc scope, pos source.Pos) {
	f, value = unwrap(f, value)
	if vars, body, ok := existential(f, value); ok {
		b.addExistential(vars, body, value, sc, pos)
		return
	}
	if parts, ok := junction(f, value, true); ok {
		for _, part := range parts {
			b.add(part, value, sc, pos)
		}
		return
	}
	c := &clause{formula: f, value: value, scope: sc, pos: pos}
	for _, v := range theory.FreeVariables(f) {
		sc[v].used = true
		c.uses = append(c.uses, sc[v])
	}
	c.fluents = slices.SortedFunc(theory.FluentsOf(f), func(p, q *theory.Fluent) int { return p.Index - q.Index })
	c.fluents = slices.Compact(c.fluents)
	if parts, ok := alternatives(f, value); ok {
		for _, part := range parts {
			var option block
			option.add(part, value, sc, pos)
			c.addOption(option)
		}
	}
	b.clauses = append(b.clauses, c)
}

func (b *block) addExistential(vars []*theory.Variable, body theory.Formula, value bool, outer scope, pos source.Pos) {
	sc := scope{}
	maps.Copy(sc, outer)
	for _, v := range vars {
		sc[v] = &witness{sort: v.Sort}
	}
	b.add(body, value, sc, pos)
	for _, v := range vars {
		if sc[v].used {
			b.witnesses = append(b.witnesses, sc[v])
		}
	}
}

func (c *clause) addOption(option block) {
	if len(option.witnesses) == 0 && len(option.clauses) == 1 && option.clauses[0].options != nil {
		c.options = append(c.options, option.clauses[0].options...)
	} else {
		c.options = append(c.options, option)
	}
}

// choose returns b with an option in place of its clause i.
func (b block) choose(i int, option block) block {
	return block{
		witnesses: slices.Concat(b.witnesses, option.witnesses),
		clauses:   slices.Concat(b.clauses[:i], option.clauses, b.clauses[i+1:]),
	}
}

// countWitnesses returns the most witnesses of a sort that one way of satisfying b needs.
func (b block) countWitnesses(sort *theory.Sort) int {
	n := 0
	for _, w := range b.witnesses {
		if w.sort == sort {
			n++
		}
	}
	for _, c := range b.clauses {
		most := 0
		for _, option := range c.options {
			most = max(most, option.countWitnesses(sort))
		}
		n += most
	}
	return n
}

// unwrap moves the negations at the top of f into its value.
func unwrap(f theory.Formula, value bool) (theory.Formula, bool) {
	for {
		not, ok := f.(theory.Not)
		if !ok {
			return f, value
		}
		f, value = not.Body, !value
	}
}

// junction returns the parts of f, if f has the value just when all (or else some) of them do.
func junction(f theory.Formula, value, all bool) ([]theory.Formula, bool) {
	switch f := f.(type) {
	case theory.And:
		return f, value == all
	case theory.Or:
		return f, value != all
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Extension, theory.Does, theory.Not, theory.Iff, theory.Exists, theory.Forall, theory.AtLeast:
	}
	return nil, false
}

// existential takes f apart, if f has the value just when some instance of its body does.
func existential(f theory.Formula, value bool) ([]*theory.Variable, theory.Formula, bool) {
	switch f := f.(type) {
	case theory.Exists:
		return f.Vars, f.Body, value
	case theory.Forall:
		return f.Vars, f.Body, !value
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Extension, theory.Does, theory.Not, theory.And, theory.Or, theory.Iff, theory.AtLeast:
	}
	return nil, nil, false
}

// alternatives returns formulas such that f has the value just when one of them does. Nested
// equivalences stay whole, since each level would double the block.
func alternatives(f theory.Formula, value bool) ([]theory.Formula, bool) {
	iff, ok := f.(theory.Iff)
	if !ok {
		return junction(f, value, false)
	}
	for g := range theory.Subformulas(theory.And{iff.Left, iff.Right}) {
		if _, nested := g.(theory.Iff); nested {
			return nil, false
		}
	}
	left, right := theory.Not{Body: iff.Left}, theory.Not{Body: iff.Right}
	if value {
		return []theory.Formula{theory.And{iff.Left, iff.Right}, theory.And{left, right}}, true
	}
	return []theory.Formula{theory.Or{left, iff.Right}, theory.Or{iff.Left, right}}, true
}
