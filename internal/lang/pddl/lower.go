package pddl

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// lowering builds the syntax tree of a theory from a model. Each node gets the span of the PDDL text that it
// comes from, so that whatever is found wrong with the theory is reported in the user's files.
type lowering struct {
	*model
	tree syntax.File
	// spaced says that the next declaration starts a paragraph.
	spaced           bool
	names, variables namer
	// others has the PDDL word of each name that is not the one which names gives for it.
	others        map[string]string
	functionNames map[*predicate]string
	sorts         map[*class]*finiteSort
	// guards has a predicate for each range that is only a part of its sort.
	guards map[*extent]*predicate
	// firstConstraint is the number of init declarations that come before those for oneof and or.
	firstConstraint int
}

type finiteSort struct {
	name    string
	members []*term
}

// lower leaves actions out of the tree if ctx is cancelled.
func lower(ctx context.Context, m *model) *lowering {
	l := &lowering{
		model: m, names: newNamer(), variables: newNamer(), sorts: map[*class]*finiteSort{}, guards: map[*extent]*predicate{},
		others: map[string]string{}, functionNames: map[*predicate]string{},
	}
	m.settleCosts()
	extents := inferSorts(m)
	m.functions.all = slices.DeleteFunc(m.functions.all, func(f *predicate) bool { return !f.used })
	if len(m.functions.all) > 0 {
		l.names.taken[none], l.variables.taken[none] = 1, 1
	}
	l.paragraph()
	l.declareSorts(extents)
	for _, f := range m.functions.all {
		l.nameFunction(f)
	}
	l.paragraph()
	for _, p := range m.predicates.all {
		if p.used && !p.isDerived {
			l.declarePredicate(p)
		}
	}
	for _, f := range m.functions.all {
		l.declareFunction(f)
	}
	l.declareGuards(extents)
	l.paragraph()
	for _, p := range m.predicates.all {
		if p.used && p.isDerived {
			l.define(p)
		}
	}
	for _, a := range m.possibleActions() {
		if ctx.Err() != nil {
			break
		}
		l.paragraph()
		l.action(a)
	}
	l.paragraph()
	l.initial()
	l.paragraph()
	l.declareGoal()
	title := fmt.Sprintf("// Problem %s of domain %s, from PDDL.", printable(m.problem), printable(m.domain))
	heading := []syntax.Comment{{Text: title, StartsLine: true}}
	if m.costScale() > 1 {
		heading = append(heading, syntax.Comment{Text: fmt.Sprintf("// Its costs are multiplied by %d, to make them whole.", m.costScale()), StartsLine: true})
	}
	if m.seesOutcomes {
		heading = append(heading, syntax.Comment{Text: "// The task allows retries. Here `ken plan` needs --cyclic for that, and `solvable` allows none.", StartsLine: true})
	}
	l.tree.Declarations[0].Common().Leading = heading
	return l
}

// spelling returns the PDDL name of each action, fluent and constant in the tree.
func (l *lowering) spelling() map[string]string {
	spelling := maps.Clone(l.others)
	for word, name := range l.names.given {
		spelling[name] = strings.ReplaceAll(word, " ", "-") // only type predicates have spaces
	}
	return spelling
}

// printable keeps control characters out of a comment.
func printable(word string) string { return strings.Trim(fmt.Sprintf("%q", word), `"`) }

func (l *lowering) paragraph() { l.spaced = true }

func (l *lowering) declare(at source.Span, d syntax.Declaration) {
	*d.Common() = syntax.Item{Span: at, Spaced: l.spaced}
	l.tree.Declarations = append(l.tree.Declarations, d)
	l.spaced = false
}

// declareSorts names each sort after a type with exactly its objects, or else after its objects' types.
func (l *lowering) declareSorts(extents []*extent) {
	var sorts []*finiteSort
	for _, o := range l.objects.all {
		s := l.sorts[o.sort()]
		if s == nil {
			s = &finiteSort{}
			l.sorts[o.sort()] = s
			sorts = append(sorts, s)
		}
		s.members = append(s.members, o)
		l.variables.taken[l.names.name(o.name)] = 1 // a variable may not hide a constant
	}
	names := newNamer()
	for _, e := range extents {
		if s := l.sorts[e.class.Find()]; s.name == "" && len(s.members) == len(e.members) {
			s.name = names.fresh(strings.Join(e.types, "_or_"))
		}
	}
	for _, s := range sorts {
		if s.name == "" {
			types := distinct(seq.Map(s.members, func(o *term) string { return o.types[0] }))
			if len(types) > 3 {
				types = []string{rootType}
			}
			s.name = names.fresh(strings.Join(types, "_or_"))
		}
		at := s.members[0].span
		members := seq.Map(s.members, func(o *term) syntax.Name { return l.name(o.span, o.name) })
		l.declare(at, &syntax.Sort{Name: syntax.Name{Span: at, Text: s.name}, Finite: true, Members: members})
	}
}

func (l *lowering) declarePredicate(p *predicate) {
	l.declare(p.span, &syntax.Fluents{Rigid: !p.changed, Heads: []syntax.Head{l.head(p)}})
}

func (l *lowering) head(p *predicate) syntax.Head {
	var params []syntax.Variable
	for i, name := range l.parameters(p) {
		params = append(params, l.typed(p.span, name, p.classes[i].Find()))
	}
	return syntax.Head{Span: p.span, Name: l.symbol(p.span, p), Params: params}
}

// parameters names the arguments of a predicate, whose declaration may repeat a variable.
func (l *lowering) parameters(p *predicate) []string {
	params := seq.Map(p.params, l.variables.name)
	if len(distinct(params)) < len(params) {
		for i := range params {
			params[i] = l.variables.name(fmt.Sprint("?x", i+1))
		}
	}
	return params
}

// declareGuards adds the type predicates to the model, with their facts.
func (l *lowering) declareGuards(extents []*extent) {
	for _, e := range extents {
		if len(e.members) == len(l.sorts[e.class.Find()].members) {
			continue
		}
		// No PDDL name has a space, so this one is new.
		name := "is " + strings.Join(e.types, " or ")
		p := &predicate{span: e.span, name: name, params: []string{"?x"}, classes: make([]class, 1), used: true}
		e.class.Union(&p.classes[0])
		l.guards[e] = p
		l.predicates.add(name, p)
		l.declarePredicate(p)
		for _, o := range e.members {
			atom := formula{span: o.span, op: atomic, predicate: p, terms: []*term{o}}
			l.init.facts.add(key(atom), &fact{atom: atom, listed: true})
		}
	}
}

// guard says that vars have their types. It is an empty conjunction if their sorts say so already.
func (l *lowering) guard(vars []*term) formula {
	var atoms []formula
	for _, v := range vars {
		if p := l.guards[v.over]; p != nil {
			atoms = append(atoms, formula{span: v.span, op: atomic, predicate: p, terms: []*term{v}})
		}
	}
	return join(and, atoms...)
}

func (l *lowering) action(a *action) {
	head := syntax.Head{Span: a.span, Name: l.name(a.span, a.name), Params: l.binders(a.params)}
	if a != l.namesakes[a.name][0] {
		head.Name = l.another(a.span, a.name)
	}
	var body []syntax.Statement
	if pre := join(and, l.guard(a.params), a.pre); len(pre.conjuncts()) > 0 {
		at := cmp.Or(a.pre.span, a.span)
		body = append(body, &syntax.Pre{Item: syntax.Item{Span: at}, Body: l.formula(at, pre)})
	}
	body = append(body, seq.Map(a.effects, l.effect)...)
	sensed := map[string]bool{}
	for _, observed := range a.observed {
		e := l.formula(a.span, observed)
		if text := format.Formula(e); !sensed[text] {
			sensed[text] = true
			body = append(body, &syntax.Senses{Item: syntax.Item{Span: e.Extent()}, After: true, Body: e})
		}
	}
	l.declare(a.span, &syntax.Action{Head: head, Body: &syntax.Block{Span: a.span, Statements: body}})
}

func (l *lowering) effect(e effect) syntax.Statement {
	item := syntax.Item{Span: e.span}
	block := func(body []effect) syntax.Block {
		onlyChanges := !slices.ContainsFunc(body, func(e effect) bool { return len(e.branches) > 0 })
		return syntax.Block{Span: e.span, Statements: seq.Map(body, l.effect), Inline: onlyChanges}
	}
	switch e.kind {
	case conditional:
		return &syntax.When{Item: item, Cond: l.formula(e.span, e.formula), Then: block(e.branches[0])}
	case universal:
		body := e.branches[0]
		if guard := l.guard(e.vars); len(guard.conjuncts()) > 0 {
			body = []effect{{span: e.span, kind: conditional, formula: guard, branches: e.branches}}
		}
		return &syntax.ForEach{Item: item, Vars: l.binders(e.vars), Body: block(body)}
	case payment:
		return &syntax.Cost{Item: item, Amount: l.amount(e)}
	case choice:
		return &syntax.Either{Item: item, Branches: seq.Map(e.branches, block)}
	default:
		return &syntax.Change{Item: item, Add: e.formula.op != not, Atom: l.atom(e.formula.unsigned())}
	}
}

// declareGoal names the goal with a def, so that `ken check` can be asked about it too.
func (l *lowering) declareGoal() {
	at := l.goal.span
	solved := syntax.Atom{Span: at, Name: syntax.Name{Span: at, Text: l.names.fresh("solved")}}
	l.declare(at, &syntax.Def{Head: syntax.Head{Span: at, Name: solved.Name}, Body: l.formula(at, l.goal)})
	l.declare(at, &syntax.Goal{Body: solved})
	l.declare(at, &syntax.Property{
		Name: syntax.Name{Span: at, Text: "solvable"},
		Body: syntax.Modal{Span: at, Op: property.Ensure, Body: syntax.Query{Span: at, Body: solved}},
	})
}
