package initial

import (
	"iter"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/unionfind"
)

// part is a piece of init that shares no fluent and no witness with the rest.
type part struct {
	block
	fluents []*theory.Fluent
	objects []int // by sort: enough non-constants for the facts and witnesses of any world
}

// partition splits b into as many parts as it can. Every fluent that is not derived is in one of them.
func partition(t *theory.Theory, b block) []*part {
	// The members of this union-find are the fluents, then the witnesses, then the clauses.
	firstClause := len(t.Fluents) + len(b.witnesses)
	linked := unionfind.New[int](firstClause + len(b.clauses))
	member := map[*witness]int{}
	for i, w := range b.witnesses {
		member[w] = len(t.Fluents) + i
	}
	for i, c := range b.clauses {
		for _, f := range c.fluents {
			linked.Union(f.Index, firstClause+i)
		}
		for _, w := range c.uses {
			linked.Union(member[w], firstClause+i)
		}
	}

	var parts []*part
	byRoot := make([]*part, len(linked))
	partOf := func(i int) *part {
		if i = linked.Find(i); byRoot[i] == nil {
			byRoot[i] = &part{}
			parts = append(parts, byRoot[i])
		}
		return byRoot[i]
	}
	for _, f := range t.Fluents {
		if !f.IsDerived() {
			p := partOf(f.Index)
			p.fluents = append(p.fluents, f)
		}
	}
	for _, w := range b.witnesses {
		p := partOf(member[w])
		p.witnesses = append(p.witnesses, w)
	}
	for i, c := range b.clauses {
		p := partOf(firstClause + i)
		p.clauses = append(p.clauses, c)
	}
	return parts
}

// join returns the conjunction of parts.
func join(t *theory.Theory, parts []*part) *part {
	whole := &part{objects: make([]int, len(t.Sorts))}
	for _, p := range parts {
		whole.witnesses = append(whole.witnesses, p.witnesses...)
		whole.clauses = append(whole.clauses, p.clauses...)
		whole.fluents = append(whole.fluents, p.fluents...)
		for i, n := range p.objects {
			whole.objects[i] += n
		}
	}
	slices.SortFunc(whole.fluents, func(f, g *theory.Fluent) int { return f.Index - g.Index })
	return whole
}

// caseBudget is how many cases are worth making out of several choices. Cases may overlap or be
// empty, so their product must not be what the solver is left to walk.
const caseBudget = 256

// cases yields blocks whose disjunction is b. It splits on choices among extensions of kept
// fluents, because an extension that is certain needs no table. The widest is split at any width.
func (b block) cases(kept theory.FluentSet) iter.Seq[block] {
	return func(yield func(block) bool) { b.split(kept, 1, yield) }
}

func (b block) split(kept theory.FluentSet, siblings int, yield func(block) bool) bool {
	widest, width := -1, 0
	for i, c := range b.clauses {
		n := len(c.options)
		if n > width && (siblings == 1 || siblings*n <= caseBudget) && c.lists(kept) {
			widest, width = i, n
		}
	}
	if widest < 0 {
		return yield(b)
	}
	for _, option := range b.clauses[widest].options {
		if !b.choose(widest, option).split(kept, siblings*width, yield) {
			return false
		}
	}
	return true
}

// lists reports whether every way of satisfying c gives the extension of a kept fluent.
func (c *clause) lists(kept theory.FluentSet) bool {
	if c.options == nil {
		extension, ok := c.formula.(theory.Extension)
		return ok && c.value && kept.Has(extension.Fluent)
	}
	for _, option := range c.options {
		if !slices.ContainsFunc(option.clauses, func(c *clause) bool { return c.lists(kept) }) {
			return false
		}
	}
	return true
}
