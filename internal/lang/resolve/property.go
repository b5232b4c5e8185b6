package resolve

import (
	"fmt"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// propertyResolver reads one property of a theory, and is its vocabulary.
type propertyResolver struct {
	*resolver
	temporalResolver
	target          *theory.Property
	atoms, patterns map[meaning]int
	isRehearsal     bool // see quantified
	isInDef         bool // see checkTemporal
	mayEnd          bool // whether done has a meaning
	instances       int
}

// meaning determines an atom or a pattern.
type meaning struct {
	text      string
	variables string // the addresses of those that are free in it
}

func meaningOf(text string, f theory.Formula) meaning {
	m := meaning{text: text}
	for _, v := range theory.FreeVariables(f) {
		m.variables += fmt.Sprintf("%p", v)
	}
	return m
}

func (r *resolver) newProperty(name string, offline bool) *propertyResolver {
	p := &propertyResolver{resolver: r, target: &theory.Property{Name: name, Offline: offline}, atoms: map[meaning]int{}, patterns: map[meaning]int{}}
	p.temporalResolver = temporalResolver{vocabulary: p, binders: map[string]binder{}, ofTheory: p}
	return p
}

func (r *propertyResolver) Fault(pos source.Pos, message string) source.Report {
	return r.errorf(pos, "%s", message)
}

func (r *resolver) property(decl *syntax.Property) *theory.Property {
	r.surroundings = newSurroundings(elsewhere)
	p := r.newProperty(decl.Name.Text, decl.Offline)
	if p.mayEnd = decl.Program != nil || !r.isFile; decl.Program != nil {
		p.follow(*decl.Program)
	}
	p.target.Formula = p.temporal(decl.Body, position{})
	return p.target
}

func (r *propertyResolver) Query(e syntax.Query) *property.Formula {
	if r.isRehearsal {
		r.formula(e.Body)
		return faultyProperty()
	}
	faults, key := r.faults, meaning{text: spelling(e.Text, e)}
	index, seen := r.atoms[key]
	if !seen || len(r.scope) > 0 || r.bound != nil { // an analysis wants the variables of each occurrence
		f := r.formula(e.Body)
		if len(r.scope) > 0 {
			key = meaningOf(key.text, f)
		}
		if index, seen = r.atoms[key]; !seen {
			index = len(r.target.Atoms)
			r.target.Atoms = append(r.target.Atoms, theory.Query{Formula: f, Possible: e.Possible, Implication: isImplication(e.Body)})
		}
	}
	if r.faults == faults {
		r.atoms[key] = index
	}
	return &property.Formula{Op: property.Atom, Index: index, Text: key.text}
}

// isDone tells the keyword done from the call of a def that could stand in a temporal formula.
func (m *Module) isDone(e syntax.Atom) bool {
	d := m.defs[e.Name.Text]
	return e.Name.Text == "done" && e.Args == nil && (d == nil || d.logic == firstOrder || len(d.decl.Head.Params) > 0)
}

func (r *propertyResolver) done(e syntax.Atom) *property.Formula {
	if !r.mayEnd {
		hint := "write `property " + r.target.Name + " of main: …`"
		if r.fluents[e.Name.Text] != nil || r.defs[e.Name.Text] != nil {
			hint = syntax.KnowingHint(e.Name.Text)
		}
		r.errorf(e.Pos, "`done` says that a program has ended, but this property is of none").WithHint(hint)
	}
	if !r.checkVisible(e) || r.isRehearsal {
		return faultyProperty()
	}
	key := meaning{text: e.Name.Text}
	if _, seen := r.atoms[key]; !seen {
		r.atoms[key] = len(r.target.Atoms)
		r.target.Atoms = append(r.target.Atoms, theory.Query{Formula: theory.Bool(true), Done: true})
	}
	return &property.Formula{Op: property.Atom, Index: r.atoms[key], Text: key.text}
}

func isImplication(e syntax.Expr) bool {
	if all, ok := syntax.Unparen(e).(syntax.Quantified); ok && all.Universal {
		return isImplication(all.Body)
	}
	chain, ok := syntax.Unparen(e).(syntax.Chain)
	return ok && chain.Op == property.Implies
}

func (r *propertyResolver) Pattern(e syntax.Atom) (index int, text string) {
	pattern, ok := r.pattern(e)
	if ok && pattern.Action.Kind == theory.Hidden && !r.target.Offline {
		r.errorf(e.Pos, "`%s` is hidden, so it is no step of an online property", e.Name.Text).
			WithHint("ask what the agent knows of its effects with possible(…), or make the property `offline`")
	}
	if !ok || r.isRehearsal {
		return property.AnyMove, ""
	}
	text = e.Name.Text
	if len(e.Args) > 0 {
		text = format.Formula(e)
	}
	key := meaningOf(text, theory.Does{Args: pattern.Args})
	index, seen := r.patterns[key]
	if !seen {
		index = len(r.target.Patterns)
		r.patterns[key] = index
		r.target.Patterns = append(r.target.Patterns, pattern)
	}
	return index, text
}
