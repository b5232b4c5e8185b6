package resolve

import (
	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// propertyResolver is the vocabulary of one property of a theory.
type propertyResolver struct {
	*resolver
	target          *theory.Property
	atoms, patterns map[string]int
}

func (r *propertyResolver) Fault(pos source.Pos, message string) source.Report {
	return r.errorf(pos, "%s", message)
}

func (r *resolver) property(decl *syntax.Property) *theory.Property {
	p := &theory.Property{Name: decl.Name.Text, Offline: decl.Offline}
	r.surroundings = newSurroundings(elsewhere)
	p.Formula = Temporal(decl.Body, &propertyResolver{resolver: r, target: p, atoms: map[string]int{}, patterns: map[string]int{}})
	return p
}

func (r *propertyResolver) Query(e syntax.Query) *property.Formula {
	faults, text := r.faults, spelling(e.Text, e)
	index, seen := r.atoms[text]
	if !seen {
		index = len(r.target.Atoms)
		r.target.Atoms = append(r.target.Atoms, theory.Query{Formula: r.formula(e.Body), Possible: e.Possible, Implication: isImplication(e.Body)})
	} else if r.index != nil {
		r.formula(e.Body) // for the uses of names in it
	}
	if r.faults == faults {
		r.atoms[text] = index
	}
	return &property.Formula{Op: property.Atom, Index: index, Text: text}
}

func isImplication(e syntax.Expr) bool {
	if all, ok := syntax.Unparen(e).(syntax.Quantified); ok && all.Universal {
		return isImplication(all.Body)
	}
	chain, ok := syntax.Unparen(e).(syntax.Chain)
	return ok && chain.Op == property.Implies
}

func (r *propertyResolver) Pattern(e syntax.Atom) (index int, text string) {
	action := r.action(e.Name)
	if action == nil || len(e.Args) > 0 && !r.checkArity(e.Name, len(e.Args), action.Params) {
		return property.AnyMove, ""
	}
	args := make([]theory.Term, len(action.Params))
	for i, name := range e.Args {
		if !syntax.IsWildcard(name) {
			if c := r.constantFor(name, action, action.Params[i]); c != nil {
				args[i] = c
			}
		}
	}
	text = e.Name.Text
	if len(e.Args) > 0 {
		text = format.Formula(e)
	}
	index, seen := r.patterns[text]
	if !seen {
		index = len(r.target.Patterns)
		r.patterns[text] = index
		r.target.Patterns = append(r.target.Patterns, theory.Pattern{Action: action, Args: args})
	}
	return index, text
}
