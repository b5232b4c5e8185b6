package resolve

import (
	"cmp"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// Question is a formula about named objects. Each of Vars stands for the name at its place in Names.
type Question struct {
	Formula theory.Formula
	Vars    []*theory.Variable
	Names   []theory.Object
	// Free are the other free variables, whose values are asked for, in the order of the text.
	Free []*theory.Variable
}

// asking has what the question being read has used so far.
type asking struct {
	isQuestion bool
	known      []theory.Object
	names      []objectName
	vars       []*theory.Variable // one for each of names
	free       []pendingVariable
}

// Question reads a first-order formula that may use free variables, and names such as #1. Those that are not known
// get their sorts from their uses.
func (m *Module) Question(text string, known []theory.Object) (Question, error) {
	return fragment(m, "formula", text, func(r *resolver, file *source.File) Question {
		r.asking = asking{isQuestion: true, known: known}
		formula := r.formulaIn(elsewhere, syntax.ParseQuestion(file, &r.errs))
		q := Question{Formula: formula, Vars: r.asking.vars}
		for i, v := range q.Vars {
			if sort := cmp.Or(r.inference.sortOf(v), m.object); sort != faultySort {
				q.Names = append(q.Names, r.named(r.asking.names[i], sort, map[int]*theory.Sort{}))
			}
		}
		for _, v := range r.asking.free {
			r.checkHasRange(v)
			q.Free = append(q.Free, v.Variable)
		}
		return q
	})
}

// variableFor returns the variable that stands for a name in a question.
func (r *resolver) variableFor(written syntax.Term) theory.Term {
	name, ok := r.objectName(written)
	if !ok {
		return r.faultyTerm()
	}
	a := &r.asking
	if i := slices.IndexFunc(a.names, func(n objectName) bool { return n.index == name.index }); i >= 0 {
		return a.vars[i]
	}
	v := r.inference.fresh(format.Term(written), source.Pos{})
	r.inference.excuse(v)
	if i := slices.IndexFunc(a.known, func(o theory.Object) bool { return o.Index == name.index }); i >= 0 {
		v.Sort = a.known[i].Sort
	}
	a.names, a.vars = append(a.names, name), append(a.vars, v)
	return v
}

// mayBeFree reports whether a word that is no term is a free variable, and not a slip. By custom, `n` is no slip for a
// param or a function `N`.
func (r *resolver) mayBeFree(word string) bool {
	if !r.asking.isQuestion || r.fluents[word] != nil || r.defs[word] != nil || source.Suggest(word, namesOf(r.constants)) != "" {
		return false
	}
	meant := source.Suggest(word, slices.Concat(namesOf(r.params), r.appliedNames()))
	return meant == "" || word == strings.ToLower(meant)
}

func (r *resolver) freeVariable(name syntax.Name) *theory.Variable {
	v := r.inference.fresh(name.Text, name.Pos)
	r.scope[name.Text] = v
	r.asking.free = append(r.asking.free, pendingVariable{Variable: v, pos: name.Pos})
	return v
}

// checkHasRange does for a free variable what settle does for a bound one, whose sort could be written.
func (r *resolver) checkHasRange(v pendingVariable) {
	in := &r.inference
	if in.sortOf(v.Variable) == theory.Integers && !in.clues[v.Variable].open && len(in.appendRanges(nil, v.Variable, map[*theory.Variable]bool{})) != 1 {
		r.errorf(v.pos, "`%s` is a number, but the question does not give it one range", v.Name).
			WithHint("make it a whole argument, or compare it with a function, of just one range; or ask about one number at a time")
		in.excuse(v.Variable)
	}
}
