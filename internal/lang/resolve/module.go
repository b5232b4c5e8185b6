// Package resolve turns a syntax tree into a theory.Theory: it looks up names, infers sorts, expands defs and
// refuses what has no meaning. Every error that it returns is a source.Errors.
//
// Names are declared first (declare.go), and then bodies are resolved (action.go, formula.go, property.go,
// temporal.go). Sorts are inferred by unification (infer.go). A def is a macro, copied at each use (def.go).
// Last comes the check that no action can make a fluent infinite (finite.go, fresh.go). module.go, question.go and
// analysis.go are the ways in.
package resolve

import (
	"strconv"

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
	constants  map[string]*theory.Constant
	fluents    map[string]*theory.Fluent
	defs       map[string]*def
	actions    map[string]*theory.Action
	goalSyntax syntax.Expr
}

// Setting replaces the value of a param.
type Setting struct {
	Name  string
	Value int
}

// Theory reads a theory, and reports every independent error in it.
func Theory(file *source.File, settings ...Setting) (*Module, error) {
	r := newResolver(newModule())
	for _, s := range settings {
		r.errorf(source.Pos{}, "the theory has no param `%s` to set", s.Name)
	}
	return r.module(syntax.ParseTheory(file, &r.errs))
}

// Tree resolves a theory that was built. Its errors are at the spans that its nodes were given.
func Tree(tree *syntax.File) (*Module, error) { return newResolver(newModule()).module(tree) }

func (r *resolver) module(tree *syntax.File) (*Module, error) {
	if !r.errs.Full() {
		r.file(tree)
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
		constants: map[string]*theory.Constant{},
		fluents:   map[string]*theory.Fluent{},
		defs:      map[string]*def{},
		actions:   map[string]*theory.Action{},
	}
}

// GoalText spells the theory's goal, which it must have.
func (m *Module) GoalText() string { return format.Formula(m.goalSyntax) }

// Fluent returns the fluent with a name, or nil.
func (m *Module) Fluent(name string) *theory.Fluent { return m.fluents[name] }

// Constant returns the constant with a name, or nil.
func (m *Module) Constant(name string) *theory.Constant { return m.constants[name] }

// Property reads a temporal formula, which is offline if it starts with that word.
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

// Move reads a ground action such as `ask(#1)=true`. The values sensed are nil if none are given.
func (m *Module) Move(text string) (theory.Move, []bool, error) {
	var sensed []bool
	move, err := fragment(m, "action", text, func(r *resolver, file *source.File) theory.Move {
		written, ok := syntax.ParseMove(file, &r.errs)
		if !ok {
			return theory.Move{}
		}
		sensed = written.Sensed
		return r.move(written)
	})
	if err != nil {
		return move, nil, err
	}
	return move, sensed, nil
}

// Step reads a ground action such as `ask(#1)=true`. The values sensed are nil if none are given.
func (m *Module) Step(text string) (theory.Move, []theory.Object, error) {
	move, truths, err := m.Move(text)
	var sensed []theory.Object
	for _, b := range truths {
		sensed = append(sensed, theory.Truth(b))
	}
	return move, sensed, err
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
	r.inference.settle(m.object)
	if err := r.errs.Err(); err != nil {
		return none, err
	}
	return result, nil
}

func (r *resolver) move(written syntax.Move) theory.Move {
	action := r.action(written.Action.Name)
	if action == nil || !r.checkArity(written.Action.Name, len(written.Action.Args), action.Params) {
		return theory.Move{}
	}
	if given := len(written.Sensed); given > 0 && given != len(action.Senses) {
		r.errorf(written.SensedPos, "`%s` senses %s, not %d", action.Name, countOrNo(len(action.Senses), "value"), given)
	}
	move := theory.Move{Action: action}
	sorts := map[int]*theory.Sort{}
	for i, arg := range written.Action.Args {
		param := action.Params[i]
		if numbered, ok := arg.(syntax.Numbered); ok {
			move.Args = append(move.Args, r.numbered(numbered, param.Sort, sorts))
		} else if c := r.constantFor(arg, action, param); c != nil {
			move.Args = append(move.Args, c.Object())
		}
	}
	return move
}

// numbered resolves #n as a member of sort, given the sorts of the numbers used so far.
func (r *resolver) numbered(name syntax.Numbered, sort *theory.Sort, sorts map[int]*theory.Sort) theory.Object {
	n, err := strconv.Atoi(name.Digits)
	switch {
	case err != nil || n < 1 || n > syntax.MaxNumber:
		r.errorf(name.Pos, "numbered names run from #1 to #%d", syntax.MaxNumber)
	case sort.Finite:
		r.errorf(name.Pos, "`%s` cannot be of sort %s, which has only its constants", name, sort.Name).
			WithHint("name one of them, such as `" + sort.Constants[0].Name + "`")
	case sorts[n] != nil && sorts[n] != sort:
		r.errorf(name.Pos, "`%s` cannot be of both sorts %s and %s", name, sorts[n].Name, sort.Name).
			WithHint("use another number")
	}
	sorts[n] = sort
	return theory.Object{Sort: sort, Kind: theory.Named, Index: n}
}
