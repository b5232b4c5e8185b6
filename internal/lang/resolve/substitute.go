package resolve

import (
	"maps"
	"slices"
	"strconv"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// substitution puts terms in place of variables in the text of a temporal formula, and renames a bound variable
// that would capture one. Working on text means that each atom is spelt as it is meant, and so can be read back.
type substitution struct {
	*resolver
	terms    map[string]syntax.Term
	incoming map[string]bool // the names in them
	// nodes and replaced count what has been visited, and the variables among that.
	nodes, replaced int
}

func (r *resolver) substitution(terms map[string]syntax.Term) *substitution {
	s := &substitution{resolver: r, terms: terms, incoming: map[string]bool{}}
	for _, t := range terms {
		if _, isNumber := t.(syntax.Number); !isNumber {
			maps.Copy(s.incoming, wordsOf(syntax.AsExpr(t)))
		}
	}
	return s
}

func wordsOf(e syntax.Expr) map[string]bool {
	return syntax.Words(&source.File{Text: format.Formula(e)})
}

// unusedName returns a variant of a variable's name that means nothing here, and is not among some words. It has no place.
func (r *resolver) unusedName(name syntax.Name, words map[string]bool) syntax.Name {
	for i := 1; ; i++ {
		if text := name.Text + "_" + strconv.Itoa(i); !words[text] && r.describe(text) == "" {
			return syntax.Name{Text: text}
		}
	}
}

// enter passes the variables of a binder, until the function that it returns is called.
func (s *substitution) enter(vars []syntax.Variable, binder syntax.Expr) (renamed []syntax.Variable, leave func()) {
	terms, incoming := s.terms, s.incoming
	s.terms, renamed = maps.Clone(terms), slices.Clone(vars)
	for _, v := range vars {
		delete(s.terms, v.Name.Text)
	}
	for i, v := range vars {
		if len(s.terms) > 0 && incoming[v.Name.Text] {
			words := wordsOf(binder)
			maps.Copy(words, s.incoming)
			name := s.unusedName(v.Name, words)
			s.incoming, s.terms[v.Name.Text] = maps.Clone(s.incoming), name
			s.incoming[name.Text], renamed[i].Name.Text = true, name.Text
		}
	}
	return renamed, func() { s.terms, s.incoming = terms, incoming }
}

func (s *substitution) expr(e syntax.Expr) syntax.Expr {
	s.nodes++
	switch e := e.(type) {
	case syntax.Not:
		e.Body = s.expr(e.Body)
		return e
	case syntax.Paren:
		e.Body = s.expr(e.Body)
		return e
	case syntax.Chain:
		e.Operands = seq.Map(e.Operands, s.expr)
		return e
	case syntax.Atom:
		return s.atom(e)
	case syntax.Quantified:
		vars, leave := s.enter(e.Vars, e)
		defer leave()
		e.Vars, e.Body = vars, s.expr(e.Body)
		return e
	case syntax.Does:
		e.Action = s.atom(e.Action)
		return e
	case syntax.Enabled:
		e.Action = s.atom(e.Action)
		return e
	case syntax.Equal:
		e.Left, e.Right = s.term(e.Left), s.term(e.Right)
		return e
	case syntax.Order:
		e.Left, e.Right = s.term(e.Left), s.term(e.Right)
		return e
	case syntax.Extension:
		e.Tuples = seq.Map(e.Tuples, func(t syntax.Tuple) syntax.Tuple { return syntax.Tuple{Span: t.Span, Terms: seq.Map(t.Terms, s.term)} })
		return e
	case syntax.Value:
		e.Term = s.term(e.Term)
		return e
	case syntax.Query:
		e.Body, e.Text = s.expr(e.Body), ""
		return e
	case syntax.Modal:
		if e.Pattern != nil {
			e.Pattern = new(s.atom(*e.Pattern))
		}
		e.Body = s.expr(e.Body)
		return e
	case syntax.Path:
		e.Body = s.expr(e.Body)
		return e
	case syntax.Until:
		e.Left, e.Right = s.expr(e.Left), s.expr(e.Right)
		return e
	case syntax.Fixpoint:
		e.Body = s.expr(e.Body)
		return e
	case syntax.Bad, syntax.Bool, syntax.Unknown, syntax.Belief, syntax.Recursion:
	}
	return e
}

func (s *substitution) atom(a syntax.Atom) syntax.Atom {
	if len(a.Args) > 0 {
		a.Args = seq.Map(a.Args, s.term)
	}
	return a
}

func (s *substitution) term(t syntax.Term) syntax.Term {
	s.nodes++
	switch t := t.(type) {
	case syntax.Name:
		if value := s.terms[t.Text]; value != nil {
			s.replaced++
			if name, ok := value.(syntax.Name); ok && name.File == nil && s.constants[name.Text] == nil {
				return syntax.Name{Span: t.Span, Text: name.Text} // a variable that is renamed stays where it is
			}
			return value
		}
	case syntax.Apply:
		return syntax.Apply(s.atom(syntax.Atom(t)))
	case syntax.Group:
		t.Body = s.term(t.Body)
		return t
	case syntax.Negative:
		t.Body = s.term(t.Body)
		return t
	case syntax.Arithmetic:
		t.Left, t.Right = s.term(t.Left), s.term(t.Right)
		return t
	case syntax.Count:
		if t.Body != nil {
			vars, leave := s.enter(t.Vars, syntax.AsExpr(t))
			defer leave()
			t.Vars, t.Body = vars, s.expr(t.Body)
		}
		return t
	case syntax.Sum:
		vars, leave := s.enter(t.Vars, syntax.AsExpr(t))
		defer leave()
		t.Vars, t.Body = vars, s.term(t.Body)
		return t
	case syntax.Wildcard, syntax.Numbered, syntax.Quoted, syntax.Number:
	}
	return t
}
