// Package kbfile reads a .kb file into a ground knowledge base. Every error that it returns for the input is a
// source.Errors.
//
// It checks the items of the syntax tree and interns their formulas (read.go). A forall is instantiated over all
// constants (forall.go) or, in a large base of Horn clauses, only as far as the goal needs (demand.go). Properties
// come last, since their atoms refer to the finished Ω (property.go). A base in another language takes goals
// and properties in the same syntax, around atoms of its own (foreign.go).
package kbfile

import (
	"context"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/rules/anytime"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// reader reads one knowledge base.
type reader struct {
	errs    source.Collector
	base    kb.Base
	omega   kb.Builder
	isKnown []bool
	atoms   syntax.AtomReader // of the goal and the formulas, if the base is in another language
	isOpen  bool              // Ω takes in each positive formula that a property names
}

// items are those of a file, by kind.
type items struct {
	Known      []*syntax.Known
	Goals      []*syntax.Goal
	Schemas    []*syntax.Schema
	Properties []*syntax.Property
}

// Read reads a knowledge base. A goal that is not empty replaces the file's. Each of formulas is one
// more property, named by its text.
func Read(ctx context.Context, file *source.File, goal string, formulas []string) (*kb.Base, error) {
	base, program, err := ReadLazily(ctx, file, goal, formulas)
	if program != nil {
		return anytime.Whole(ctx, *program)
	}
	return base, err
}

// ReadLazily is Read, except that for a base that is to be ground on demand it returns a program instead.
func ReadLazily(ctx context.Context, file *source.File, goal string, formulas []string) (*kb.Base, *anytime.Source, error) {
	r := &reader{base: kb.Base{Goal: kb.None}}
	tree, err := r.parse(file, goal, formulas)
	if err != nil {
		return nil, nil, err
	}
	if r.errs.Err() == nil {
		constants := constantsOf(tree)
		if r.onDemand(tree, constants) {
			return nil, r.source(tree, constants), nil
		}
		if err := r.ground(ctx, tree, constants); err != nil {
			return nil, nil, err
		}
		r.base.Causes = r.causesByRules(tree, constants)
	}
	base, err := r.finish(tree)
	return base, nil, err
}

// Check returns the faults of a knowledge base. It grounds nothing.
func Check(file *source.File) error {
	r := &reader{base: kb.Base{Goal: kb.None}}
	tree, err := r.parse(file, "", nil)
	if err != nil {
		return err
	}
	// With nothing asked yet, a goal may still come for which the base is ground on demand.
	if constants := constantsOf(tree); r.errs.Err() == nil && len(tree.Goals)+len(tree.Properties) > 0 && !r.onDemand(tree, constants) {
		r.fits(tree, constants)
	}
	_, err = r.finish(tree)
	return err
}

// parse returns the items of a file, and leaves their faults in errs.
func (r *reader) parse(file *source.File, goal string, formulas []string) (*items, error) {
	parsed := syntax.ParseBase(file, &r.errs)
	tree := &items{
		Known: syntax.All[*syntax.Known](parsed), Goals: syntax.All[*syntax.Goal](parsed),
		Schemas: syntax.All[*syntax.Schema](parsed), Properties: syntax.All[*syntax.Property](parsed),
	}
	if err := r.addFragments(tree, goal, formulas); err != nil {
		return nil, err
	}
	r.omega = kb.NewBuilder(len(tree.Known))
	r.reasoner(syntax.All[*syntax.Reasoner](parsed))
	for _, schema := range tree.Schemas {
		r.schema(schema)
	}
	for _, known := range tree.Known {
		r.checkDepth(known.Pos, known.Body)
		r.checkVariables(known)
	}
	if len(tree.Goals) > 0 {
		r.checkDepth(tree.Goals[0].Pos, tree.Goals[0].Body)
	}
	return tree, nil
}

// finish closes Ω, and reads the properties.
func (r *reader) finish(tree *items) (*kb.Base, error) {
	r.base.Formulas = slices.Clip(r.omega.Formulas)
	r.properties(tree.Properties)
	if err := r.errs.Err(); err != nil {
		return nil, err
	}
	base := r.base // a copy lets the builder's tables go
	return &base, nil
}

// addFragments leaves the tree with at most one goal, and with the extra properties.
func (r *reader) addFragments(tree *items, goal string, formulas []string) error {
	for _, extra := range tree.Goals[min(1, len(tree.Goals)):] {
		r.errs.Errorf(extra.Pos, "there is already a goal, on line %d", tree.Goals[0].Pos.Line()).WithHint("join them with `&`")
		if r.errs.Full() {
			break
		}
	}
	if goal != "" {
		file, err := r.fragment("goal", goal)
		if err != nil {
			return err
		}
		tree.Goals = []*syntax.Goal{{Body: syntax.ParseBaseFormula(file, r.atoms, &r.errs)}}
		tree.Goals[0].File = file
	}
	for _, text := range formulas {
		file, err := r.fragment("formula", text)
		if err != nil {
			return err
		}
		tree.Properties = append(tree.Properties, &syntax.Property{Name: syntax.Name{Text: text}, Body: syntax.ParseBaseProperty(file, r.atoms, &r.errs)})
	}
	return nil
}

// fragment leaves the characters of another language's atoms as they were typed, since they may be data.
func (r *reader) fragment(name, text string) (*source.File, error) {
	file, err := source.Decode(name, []byte(text))
	if err == nil && r.atoms != nil {
		file = file.Exact()
	}
	return file, err
}

func (r *reader) reasoner(decls []*syntax.Reasoner) {
	for i, decl := range decls {
		switch name := decl.Name; {
		case name.Text != "rules" && name.Text != "classical":
			r.errs.Errorf(name.Pos, "there is no reasoner `%s`", name.Text).WithHint("choose `rules` or `classical`")
		case i > 0:
			r.errs.Errorf(name.Pos, "the reasoner has already been chosen")
		default:
			r.base.Classical = name.Text == "classical"
		}
	}
}

func (r *reader) schema(decl *syntax.Schema) {
	switch name := decl.Name.Text; {
	case r.base.Classical:
		r.errs.Errorf(decl.Name.Pos, "the classical reasoner takes no extra rules").WithHint("remove the rule, or use `reasoner rules`")
	case syntax.IsBuiltInRule(name):
		r.errs.Errorf(decl.Name.Pos, "`%s` is a built-in rule", name).WithHint("choose another name")
	case slices.ContainsFunc(r.base.Schemas, func(s kb.Schema) bool { return s.Name == name }):
		r.errs.Errorf(decl.Name.Pos, "there is already a rule `%s`", name)
	}
	var patterns kb.Builder
	pattern := func(e syntax.Expr) kb.ID {
		if !r.checkDepth(decl.Name.Pos, e) {
			return kb.None
		}
		eachAtom(e, func(a syntax.Atom) {
			if len(a.Args) > 0 {
				r.errs.Errorf(a.Pos, "in a rule, `%s` stands for any formula and takes no arguments", a.Name.Text).
					WithHint("for a rule about objects, write `forall x. P(x) -> Q(x)`")
			}
		})
		return intern(&patterns, e, nil)
	}
	premises, conclusion := seq.Map(decl.Premises, pattern), pattern(decl.Conclusion)
	r.base.Schemas = append(r.base.Schemas, kb.Schema{Name: decl.Name.Text, Patterns: patterns.Formulas, Premises: premises, Conclusion: conclusion})
}

// know adds a formula to K, unless it is there.
func (r *reader) know(id kb.ID, pos source.Pos) {
	r.isKnown = append(r.isKnown, make([]bool, len(r.omega.Formulas)-len(r.isKnown))...)
	if !r.isKnown[id] {
		r.isKnown[id] = true
		r.base.Known, r.base.Places = append(r.base.Known, id), append(r.base.Places, pos)
	}
}

func (r *reader) checkDepth(pos source.Pos, e syntax.Expr) bool {
	if depth(e) > kb.MaxDepth {
		r.errs.Errorf(pos, "this formula is more than %d connectives deep", kb.MaxDepth).WithHint("name some of its parts with atoms")
		return false
	}
	return true
}

// depth is the height of the tree that e stands for.
func depth(e syntax.Expr) int {
	if not, ok := syntax.Unparen(e).(syntax.Not); ok {
		return 1 + depth(not.Body)
	}
	chain, _ := syntax.Unparen(e).(syntax.Chain)
	deepest, last := 0, len(chain.Operands)-1
	for i, operand := range chain.Operands {
		if chain.Op != property.Implies {
			i = last - i
		}
		deepest = max(deepest, min(i+1, last)+depth(operand))
	}
	return deepest
}

func eachAtom(e syntax.Expr, visit func(syntax.Atom)) {
	if atom, ok := e.(syntax.Atom); ok {
		visit(atom)
	}
	for operand := range syntax.Operands(e) {
		eachAtom(operand, visit)
	}
}

var connectives = [...]kb.Op{property.And: kb.And, property.Or: kb.Or, property.Implies: kb.Implies, property.Iff: kb.Iff}

// intern adds e to a table, with values in place of its variables.
func intern(b *kb.Builder, e syntax.Expr, values map[string]string) kb.ID {
	switch e := syntax.Unparen(e).(type) { //nolint:gochecksumtype // the parser allows no other kind here
	case syntax.Atom:
		return b.Atom(kb.AtomName(e.Name.Text, seq.Map(e.Args, func(arg syntax.Term) string {
			if value, isVariable := values[wordOf(arg)]; isVariable {
				return value
			}
			return wordOf(arg)
		})))
	case syntax.Bool:
		return b.Constant(e.Value)
	case syntax.Not:
		return b.Compound(kb.Not, intern(b, e.Body, values), kb.None)
	case syntax.Chain:
		return associate(e, func(operand syntax.Expr) kb.ID { return intern(b, operand, values) }, b.Compound)
	}
	return b.Atom("") // a stand-in, since the fault has been reported
}

// associate builds the tree of a chain: to the right for Implies, and otherwise to the left.
func associate[T any](e syntax.Chain, operand func(syntax.Expr) T, join func(kb.Op, T, T) T) T {
	tree, rest := operand(e.Operands[0]), e.Operands[1:]
	if e.Op == property.Implies && len(rest) > 1 {
		return join(kb.Implies, tree, associate(syntax.Chain{Op: e.Op, Operands: rest}, operand, join))
	}
	for _, next := range rest {
		tree = join(connectives[e.Op], tree, operand(next))
	}
	return tree
}

// wordOf spells an argument, which in a knowledge base is always a name.
func wordOf(arg syntax.Term) string {
	name, _ := arg.(syntax.Name)
	return name.Text
}
