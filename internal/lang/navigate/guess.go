package navigate

import (
	"slices"

	"ken.example/ken/internal/lang/syntax"
)

// This file makes what it can of names that the parser skipped, or that mean nothing in their place.

var (
	// binderWords come before new variables.
	binderWords = []string{"forall", "exists", "∀", "∃", "mu", "nu", "μ", "ν", "pick", "either", "parallel"}
	// actionWords come before an action or a program.
	actionWords = []string{"do", "does", "enabled", "fair", "of", "["}
	// kindUsedAs is the likeliest kind of a name whose declaration could not be read.
	kindUsedAs = map[syntax.Role]Kind{
		syntax.ASort: Sort, syntax.ATerm: Constant, syntax.AFormula: Fluent, syntax.AFluent: Fluent, syntax.ATemporal: Def,
		syntax.AnAction: Action, syntax.ACallee: Action, syntax.AProgram: Program,
	}
)

// isStray reports whether a part starts as no declaration does.
func (d *Document) isStray(part int) bool { return d.marks[d.parts[part].First].IsSkipped }

// goesOn reports whether a part may be the rest of the one before, cut off by an error.
func (d *Document) goesOn(part int) bool {
	return d.isStray(part) || d.isBase && part > 0 && d.parts[part-1].IsBroken && d.marks.text(d.parts[part].First-1) == "."
}

// isMisreadAsVariable reports whether the lack of a `)` has made a variable of a name, as in `count(P = 1` and
// `fluent P(x, Q(y)`.
func (d *Document) isMisreadAsVariable(i int) bool {
	return d.marks.text(i+1) == "(" || d.marks.text(i-2) == "count" && !d.marks.is(i+1, ".", ",", ":")
}

// findSkippedDeclarations notes the skipped names in lists of fluents or constants, and after a misspelt keyword.
func (b *binder) findSkippedDeclarations() {
	isList := false
	for part, p := range b.parts {
		isStray := b.isStray(part)
		isList = isList && isStray || b.marks.is(p.First, "sort", "const", "fluent", "rigid")
		for i, depth := p.First, 0; i < p.End && p.IsBroken && !b.isBase; i++ {
			switch m := &b.marks[i]; {
			case m.Text == "(":
				depth++
			case m.Text == ")":
				depth = 0
			case !m.IsSkipped || !m.IsName || b.marks.is(i-1, ":", "..") || depth > 0 && b.marks.text(i+1) != "(":
			case isList, isStray && (i <= p.First+2 || b.marks.text(i-1) == ","):
				if _, isKnown := b.skipped[m.Text]; !isKnown {
					b.skipped[m.Text] = place{mark: i, part: part}
				}
			}
		}
	}
}

// guess ties a name to the likeliest symbol of its spelling, and notes a doubt if it could mean anything else.
func (b *binder) guess(i int) {
	m := &b.marks[i]
	if m.IsSkipped && b.looksBound(i) {
		b.addLocal(b.declare(Variable, i, b.part))
		return
	}
	found := b.namesakes(i)
	mayBeKeyword := m.IsSkipped && (syntax.IsContextual(m.Text) || b.isTemporal && syntax.IsTemporalOperator(m.Text))
	switch at, mayBeDeclared := b.skipped[m.Text]; {
	case len(found) > 0:
		if b.meaning[i] = found[0]; len(found) > 1 || mayBeKeyword {
			b.doubts[i] = found
		}
	case b.isBase && !mayBeKeyword && b.looksLikeArgument(i):
		b.meaning[i] = b.implicit(i, Constant)
	case b.isBase && !mayBeKeyword:
		b.meaning[i] = b.implicit(i, Predicate)
	case mayBeDeclared && !m.IsSkipped && b.meaning[at.mark] == nil:
		b.meaning[i] = b.declare(kindUsedAs[m.Role], at.mark, at.part)
	}
}

// namesakes lists the symbols that a name could mean, the likeliest first.
func (b *binder) namesakes(i int) []*symbol {
	const mostLocals = 8 // of one name; more would only cost time
	name, locals := b.marks[i].Text, b.locals[b.marks[i].Text]
	found := slices.Clone(locals[max(len(locals)-mostLocals, 0):])
	slices.Reverse(found)
	if b.isRule {
		return found
	}
	add := func(in namespace, isLikeliest bool) {
		if s := b.global(in, name); s != nil && isLikeliest {
			found = slices.Insert(slices.DeleteFunc(found, func(t *symbol) bool { return t == s }), 0, s)
		} else if s != nil && !slices.Contains(found, s) {
			found = append(found, s)
		}
	}
	add(terms, false)
	add(relations, b.marks.text(i+1) == "(" || b.marks[i].Role == syntax.AProposition)
	add(sorts, b.marks.text(i-1) == ":")
	add(actions, b.marks.is(i-1, actionWords...))
	return found
}

// looksBound reports whether a skipped name seems to be a new variable.
func (b *binder) looksBound(i int) bool {
	ts := b.marks
	if ts.text(i+1) == "(" || b.skipped[ts[i].Text] == (place{mark: i, part: b.part}) || !b.isBase && b.global(terms, ts[i].Text) != nil {
		return false
	}
	if ts.is(i-1, binderWords...) || ts.text(i-1) == "(" && ts.is(i-2, "count", "sum") && ts.is(i+1, ".", ",", ":") {
		return true
	}
	if ts.is(i-1, "(", ",") && ts.is(i+1, ":", ".") {
		return true
	}
	before := i - 2 // the variable before the comma
	if ts.text(i-3) == ":" {
		before = i - 4
	}
	return ts.text(i-1) == "," && before >= 0 && b.meaning[before] != nil && b.meaning[before].kind == Variable &&
		b.meaning[before].mark == before && !b.meaning[before].isImplicit
}

// looksLikeArgument tells a constant of a knowledge base from a predicate.
func (b *binder) looksLikeArgument(i int) bool {
	ts := b.marks
	if !ts[i].IsSkipped {
		return ts[i].Role == syntax.ATerm
	}
	return ts.text(i+1) != "(" && (ts.text(i-1) == "," && !b.isRule || ts.text(i-1) == "(" && i >= 2 && b.meaning[i-2] != nil)
}
