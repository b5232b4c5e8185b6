package kbfile

import (
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/source"
)

// propertyReader gives resolve.Temporal the meaning of the atoms of one property.
type propertyReader struct {
	*reader
	pos    source.Pos
	target *kb.Property
	atoms  map[string]int
}

// properties resolves the properties. Ω must be complete by then.
func (r *reader) properties(decls []*syntax.Property) {
	taken := map[string]bool{}
	for _, decl := range decls {
		if taken[decl.Name.Text] && decl.Name.File != nil {
			r.errs.Errorf(decl.Name.Pos, "there is already a property `%s`", decl.Name.Text)
		}
		taken[decl.Name.Text] = true
		p := &kb.Property{Name: decl.Name.Text}
		p.Formula = resolve.Temporal(decl.Body, &propertyReader{reader: r, pos: decl.Name.Pos, target: p, atoms: map[string]int{}})
		r.base.Properties = append(r.base.Properties, p)
	}
}

func (r *propertyReader) Fault(pos source.Pos, message string) source.Report {
	return r.errs.Errorf(pos, "%s", message)
}

func (r *propertyReader) Pattern(e syntax.Atom) (index int, text string) {
	r.Fault(e.Pos, "a reasoner has no named actions").WithHint("write `<->` or `[-]` for any step")
	return property.AnyMove, ""
}

func (r *propertyReader) Query(e syntax.Query) *property.Formula {
	index, seen := r.atoms[e.Text]
	if !seen && r.checkDepth(r.pos, e.Body) {
		index = len(r.target.Atoms)
		r.atoms[e.Text] = index
		r.target.Atoms = append(r.target.Atoms, kb.Query{Condition: r.condition(e.Body), Possible: e.Possible})
	}
	return &property.Formula{Op: property.Atom, Index: index, Text: e.Text}
}

func (r *propertyReader) condition(e syntax.Expr) *kb.Condition {
	never := &kb.Condition{Op: kb.Atom, Formula: kb.None}
	switch e := syntax.Unparen(e).(type) { //nolint:gochecksumtype // the parser allows no other kind here
	case syntax.Bool:
		if e.Value {
			return combine(kb.Not, never, nil)
		}
	case syntax.Not:
		return combine(kb.Not, r.condition(e.Body), nil)
	case syntax.Chain:
		return associate(e, r.condition, combine)
	case syntax.Belief:
		if !r.checkDepth(e.Pos, e.Body) {
			break
		}
		// A formula that is new to the builder falls past the end of Ω.
		if id := intern(&r.omega, e.Body, nil); r.isOpen && isPositive(e.Body) || int(id) < len(r.base.Formulas) {
			return &kb.Condition{Op: kb.Atom, Formula: id, Value: e.Value}
		}
	}
	return never
}

// isPositive reports whether a formula has only the connectives that a Datalog program's can have.
func isPositive(e syntax.Expr) bool {
	switch e := syntax.Unparen(e).(type) { //nolint:gochecksumtype // the parser allows no other kind here
	case syntax.Not:
		return false
	case syntax.Chain:
		return (e.Op == property.And || e.Op == property.Implies) && !slices.ContainsFunc(e.Operands, func(e syntax.Expr) bool { return !isPositive(e) })
	}
	return true
}

func combine(op kb.Op, left, right *kb.Condition) *kb.Condition {
	return &kb.Condition{Op: op, Left: left, Right: right, Formula: kb.None}
}
