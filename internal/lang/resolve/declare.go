package resolve

import (
	"slices"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// file declares every name first, since declarations come in any order, and then reads the bodies.
func (r *resolver) file(tree *syntax.File, settings []Setting) {
	r.isFile, r.unread = true, tree.Unread
	r.declared = declarations{sorts: namespace{}, terms: namespace{}, relations: namespace{}, actions: namespace{}}
	params, sorts, actions := syntax.All[*syntax.Param](tree), syntax.All[*syntax.Sort](tree), syntax.All[*syntax.Action](tree)
	r.declareParams(params)
	r.declareSorts(sorts)
	r.declareConstants(tree)
	fluents, definitions := r.declareFluents(syntax.All[*syntax.Fluents](tree)), syntax.All[*syntax.Derived](tree)
	derived, defs := r.declareDerived(definitions), r.declareDefs(syntax.All[*syntax.Def](tree))
	r.classifyDefs(defs, actions)

	r.evaluateParams(params, settings)
	r.evaluateRanges(sorts)
	for _, f := range fluents {
		f.Params = r.fluentParams(f.head)
	}
	for i, f := range derived {
		f.Params = r.derivedParams(definitions[i].Head)
	}
	declared, programs := r.declareActions(actions), r.declarePrograms(syntax.All[*syntax.Program](tree))
	for i, a := range declared {
		r.actionBody(a, actions[i].Body)
	}
	for i, f := range derived {
		r.definition(f, definitions[i].Body)
	}
	r.axioms(syntax.All[*syntax.Axiom](tree))
	r.inits(tree)
	r.goal(syntax.All[*syntax.Goal](tree))
	r.defineAll(defs, false)
	// Settling here keeps programs, fairness and properties from deciding the sort of an action's parameter.
	r.settle()

	for _, f := range derived {
		r.checkFiniteDefinition(f)
	}
	r.stratify()

	r.defineAll(defs, true)
	r.definePrograms(programs)
	for _, decl := range syntax.All[*syntax.Fairness](tree) {
		r.fairness(decl)
	}
	names := namespace{}
	for _, decl := range syntax.All[*syntax.Property](tree) {
		r.claim(names, decl.Name)
		r.Theory.Properties = append(r.Theory.Properties, r.property(decl))
	}
	r.settle()
	if own, ok := names["well_defined"]; ok && r.errs.Err() == nil && r.Theory.WellDefined() != nil {
		r.errorf(own.Pos, "`well_defined` is a built-in property of this theory, in which a step might misfire").WithHint("choose another name")
	}
}

// namespace has the place where each name is declared.
type namespace map[string]source.Span

// claim reports whether name is new, and otherwise blames the later declaration.
func (r *resolver) claim(names namespace, name syntax.Name) bool {
	first, taken := names[name.Text]
	if !taken {
		names[name.Text] = name.Span
		return true
	}
	second := name.Span
	if second.Offset < first.Offset {
		first, second = second, first
	}
	err := r.errorf(second.Pos, "`%s` is already declared on line %d", name.Text, r.lineOf(first.Pos))
	if r.params[name.Text] != nil || r.isApplied(name.Text) {
		err.WithHint("constants, params, functions and defs of terms share their names; choose another")
	}
	return false
}

func (r *resolver) declareSorts(decls []*syntax.Sort) {
	for _, d := range decls {
		if d.Name.Text == r.object.Name {
			r.errorf(d.Name.Pos, "the sort `Object` is predeclared").WithHint("choose another name, or add members with `const`")
		} else if r.claim(r.declared.sorts, d.Name) {
			s := &theory.Sort{Name: d.Name.Text, Index: len(r.Theory.Sorts), Finite: d.Finite || d.Range != nil, Numeric: d.Range != nil}
			r.sorts[s.Name] = s
			r.Theory.Sorts = append(r.Theory.Sorts, s)
		}
	}
}

func (r *resolver) evaluateRanges(decls []*syntax.Sort) {
	for _, d := range decls {
		if d.Range == nil {
			continue
		}
		value, s := r.numberRange(d.Range), r.sorts[d.Name.Text]
		if value == faultySort {
			r.sorts[d.Name.Text] = faultySort
		} else if s.Numeric {
			s.Range = value.Range
		}
	}
}

func (r *resolver) declareConstants(tree *syntax.File) {
	declare := func(name syntax.Name, sort *theory.Sort) {
		if !r.claim(r.declared.terms, name) {
			if first := r.constants[name.Text]; first != nil && first.Sort != sort {
				r.constants[name.Text] = &theory.Constant{Name: name.Text, Sort: faultySort}
			}
			return
		}
		c := &theory.Constant{Name: name.Text, Sort: sort, Index: len(sort.Constants)}
		r.constants[name.Text] = c
		if sort != faultySort {
			sort.Constants = append(sort.Constants, c)
		}
	}
	for _, d := range syntax.All[*syntax.Sort](tree) {
		for _, member := range d.Members {
			declare(member, r.sorts[d.Name.Text])
		}
	}
	for _, d := range syntax.All[*syntax.Constants](tree) {
		sort := r.object
		if name, isName := d.Sort.(*syntax.Name); isName {
			sort = r.sort(name)
		}
		if _, isRange := d.Sort.(*syntax.Range); isRange || sort.Numeric {
			r.errorf(d.Sort.Extent(), "a range has no constants").WithHint("name a number with `param`, or an unknown one with `rigid`")
			sort = faultySort
		} else if sort.Finite && sort != faultySort {
			r.errorf(d.Sort.Extent(), "sort %s has exactly the constants that it lists", sort.Name).
				WithHint("list the constant in the declaration of the sort")
		}
		for _, name := range d.Names {
			declare(name, sort)
		}
	}
}

// declaredFluent still lacks its parameters, whose names must be checked against every other.
type declaredFluent struct {
	*theory.Fluent
	head syntax.Head
}

func (r *resolver) declareFluents(decls []*syntax.Fluents) (fluents []declaredFluent) {
	for _, d := range decls {
		for _, head := range d.Heads {
			f := &theory.Fluent{
				Name: head.Name.Text, Index: len(r.Theory.Fluents), Pos: head.Pos,
				Rigid: d.Rigid, IsFunction: head.Value != nil, IsPartial: head.Partial,
			}
			fluents = append(fluents, declaredFluent{Fluent: f, head: head})
			if r.claim(r.declared.relations, head.Name) {
				r.fluents[f.Name] = f
				r.Theory.Fluents = append(r.Theory.Fluents, f)
				if f.IsFunction {
					r.claim(r.declared.terms, head.Name)
				}
			}
		}
	}
	return fluents
}

// declareDefs gives defs their names among the fluents, since the two are used alike.
func (r *resolver) declareDefs(decls []*syntax.Def) (defs []*def) {
	for _, d := range decls {
		template := &def{decl: d}
		defs = append(defs, template)
		if r.claim(r.declared.relations, d.Head.Name) {
			r.defs[d.Head.Name.Text] = template
		}
	}
	return defs
}

func (r *resolver) fluentParams(head syntax.Head) []*theory.Variable {
	fallback := r.object
	bare := slices.IndexFunc(head.Params, func(p syntax.Variable) bool { return p.Sort == nil })
	if bare >= 0 && slices.ContainsFunc(head.Params, func(p syntax.Variable) bool { return p.Sort != nil }) {
		r.errorf(head.Params[bare].Pos, "`%s` has no sort, though another parameter of `%s` has", head.Params[bare].Name.Text, head.Name.Text).
			WithHint("a sort applies only to the name before it; give one to every parameter or to none")
		fallback = faultySort
	}
	params := r.variables(head.Params)
	for _, p := range params {
		if p.Sort == nil {
			p.Sort = fallback
		}
	}
	if head.Value == nil {
		return params
	}
	value := &theory.Variable{Name: "value", Sort: r.sort(head.Value)}
	if i := slices.IndexFunc(params, func(p *theory.Variable) bool { return !p.Sort.Finite }); i >= 0 && !head.Partial {
		r.errorf(head.Value.Extent(), "`%s` cannot have a value for each of infinitely many `%s`", head.Name.Text, params[i].Name).
			WithHint("write `?` after the sort, so that it can be `none`")
	}
	if c := r.constants["none"]; head.Partial && c != nil && c.Sort == value.Sort && c.Sort != faultySort {
		r.errorf(head.PartialPos, "`%s` may have no value, which could not be told from the constant `none` of sort %s", head.Name.Text, c.Sort.Name).
			WithHint("rename the constant")
	}
	return append(params, value)
}

func (r *resolver) declareActions(decls []*syntax.Action) []*theory.Action {
	actions := make([]*theory.Action, len(decls))
	for i, d := range decls {
		a := &theory.Action{Name: d.Head.Name.Text, Index: len(r.Theory.Actions), Kind: d.Kind, Pos: d.Head.Pos, Params: r.variables(d.Head.Params)}
		for _, p := range a.Params {
			r.inference.shared[p] = true
		}
		actions[i] = a
		if r.claim(r.declared.actions, d.Head.Name) {
			r.actions[a.Name] = a
			r.Theory.Actions = append(r.Theory.Actions, a)
		}
	}
	return actions
}
