// Package resolve turns a syntax tree into a theory.Theory: it looks up names, infers sorts, expands defs and
// refuses what has no meaning. Every error that it returns is a source.Errors.
//
// Names are declared first (declare.go, classify.go), and then bodies are resolved: statements (action.go, cost.go),
// derived relations (derived.go), axioms (axiom.go), init and the goal (init.go), formulas (formula.go, comparison.go),
// terms (term.go, number.go), fairness (pattern.go) and properties (property.go, temporal.go). Sorts are inferred by
// unification (infer.go).
//
// A def is a macro. A first-order one is resolved once, and copied at each use (def.go, copy.go). A temporal one
// (call.go), like a quantifier across states over a finite sort (quantifier.go), is written out in the syntax tree
// (substitute.go). A program is resolved once too (program.go, command.go, condition.go), and copied for each call and
// thread (expand.go). Last comes the check that nothing can be infinite that must not be (finite.go, fresh.go,
// freshterm.go). module.go, step.go, question.go and analysis.go are the ways in, and name.go reads the
// objects that a step or a question names.
package resolve

import (
	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// Module is a theory with its names, in which further text can be read. It is safe for concurrent use.
type Module struct {
	Theory *theory.Theory

	object     *theory.Sort
	sorts      map[string]*theory.Sort
	ranges     map[theory.Interval]*theory.Sort // those written inline
	params     map[string]*param
	constants  map[string]*theory.Constant
	fluents    map[string]*theory.Fluent
	defs       map[string]*def
	actions    map[string]*theory.Action
	programs   map[string]*program
	goalSyntax syntax.Expr
	names      Names // nil if there are none
}

// Theory reads a theory, and reports every independent error in it.
func Theory(file *source.File, settings ...Setting) (*Module, error) {
	r := newResolver(newModule())
	return r.module(syntax.ParseTheory(file, &r.errs), settings)
}

// Tree resolves a theory that was built. Its errors are at the spans that its nodes were given.
func Tree(tree *syntax.File) (*Module, error) { return newResolver(newModule()).module(tree, nil) }

func (r *resolver) module(tree *syntax.File, settings []Setting) (*Module, error) {
	if !r.errs.Full() {
		r.file(tree, settings)
	}
	if err := r.errs.Err(); err != nil {
		return nil, err
	}
	return r.Module, nil
}

func newModule() *Module {
	object := &theory.Sort{Name: "Object"}
	return &Module{
		Theory:    &theory.Theory{Sorts: []*theory.Sort{object}},
		object:    object,
		sorts:     map[string]*theory.Sort{object.Name: object},
		ranges:    map[theory.Interval]*theory.Sort{},
		params:    map[string]*param{},
		constants: map[string]*theory.Constant{},
		fluents:   map[string]*theory.Fluent{},
		defs:      map[string]*def{},
		actions:   map[string]*theory.Action{},
		programs:  map[string]*program{},
	}
}

// GoalText spells the theory's goal, which it must have.
func (m *Module) GoalText() string { return format.Formula(m.goalSyntax) }

// Fluent returns the fluent with a name, or nil.
func (m *Module) Fluent(name string) *theory.Fluent { return m.fluents[name] }

// Constant returns the constant with a name, or nil.
func (m *Module) Constant(name string) *theory.Constant { return m.constants[name] }

// DeclaresTerm reports whether a name is that of a constant, a param, a function or a def of a term.
func (m *Module) DeclaresTerm(name string) bool {
	return m.constants[name] != nil || m.params[name] != nil || m.isApplied(name)
}

// Property reads a temporal formula, which may follow `offline`, `of main:` or both. It may use done without `of`,
// since the caller may know of a program.
func (m *Module) Property(name, text string) (*theory.Property, error) {
	return fragment(m, "formula", text, func(r *resolver, file *source.File) *theory.Property {
		decl := syntax.ParseProperty(file, &r.errs)
		decl.Name.Text = name
		return r.property(decl)
	})
}

// Sentence reads a first-order formula with no free variable.
func (m *Module) Sentence(text string) (theory.Formula, error) {
	return fragment(m, "formula", text, func(r *resolver, file *source.File) theory.Formula {
		return r.formulaIn(elsewhere, syntax.ParseFormula(file, &r.errs))
	})
}

// fragment reads text that is no part of the theory's file. Its errors give label as their file.
func fragment[T any](m *Module, label, text string, read func(*resolver, *source.File) T) (T, error) {
	var none T
	file, err := source.Decode(label, []byte(text))
	if err != nil {
		return none, err
	}
	r := newResolver(m)
	result := read(r, file)
	r.settle()
	if err := r.errs.Err(); err != nil {
		return none, err
	}
	return result, nil
}
