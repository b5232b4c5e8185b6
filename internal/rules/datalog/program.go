package datalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/source"
)

// sort is the primitive type that a declared type is built on.
type sort uint8

const (
	otherSort sort = iota // floats, records, and types at fault
	symbols
	numbers
)

func (s sort) String() string { return [...]string{symbols: "a symbol", numbers: "a number"}[s] }

func (s sort) clashes(t sort) bool { return s != t && s != otherSort && t != otherSort }

// fact is a row of a file, or a clause with no body.
type fact struct {
	ruleset.Atom
	pos source.Pos
}

type relation struct {
	decl
	number int
	sorts  []sort
	inputs []input
	facts  []fact
	rules  []ruleset.Rule
}

// program is a tree with its names resolved and its constants numbered.
type program struct {
	*tree
	ruleset.Program // has the Facts and Rules of a slice, once one is taken
	files           Files
	errs            *source.Collector
	sorts           map[string]sort
	relations       []*relation
	named           map[string]*relation
}

func resolve(t *tree, files Files, errs *source.Collector) *program {
	p := &program{
		tree: t, errs: errs, named: map[string]*relation{}, files: files, Program: ruleset.Program{Constants: &ruleset.Constants{}},
		sorts: map[string]sort{"symbol": symbols, "number": numbers, "unsigned": numbers, "float": otherSort},
	}
	for _, d := range t.decls {
		p.declare(d)
	}
	for _, in := range t.inputs {
		if r := p.relation(in.word); r != nil {
			r.inputs = append(r.inputs, in)
		}
	}
	for _, output := range t.outputs {
		p.relation(output)
	}
	for _, c := range t.clauses {
		p.addClause(c)
	}
	return p
}

func (p *program) declare(d decl) {
	if p.named[d.text] != nil {
		p.errs.Errorf(d.pos, "relation `%s` is declared twice", d.text)
		return
	}
	r := &relation{decl: d, number: len(p.relations)}
	for i, a := range d.attributes {
		r.sorts = append(r.sorts, p.sortOf(a.typeName))
		if r.sorts[i] == otherSort {
			p.refuse(d.text, &refusal{pos: a.typeName.pos, what: "a type other than symbols or whole numbers"})
		}
	}
	if len(r.sorts) > ruleset.MaxArity {
		p.refuse(d.text, &refusal{pos: d.pos, what: fmt.Sprintf("a relation of more than %d attributes", ruleset.MaxArity)})
	}
	p.named[d.text] = r
	p.Relations = append(p.Relations, ruleset.Relation{Name: d.text})
	p.relations = append(p.relations, r)
}

func (p *program) sortOf(typeName word) sort {
	if s, known := p.sorts[typeName.text]; known {
		return s
	}
	p.sorts[typeName.text] = otherSort // which also ends a cycle
	parts, declared := p.types[typeName.text]
	if !declared {
		p.errs.Errorf(typeName.pos, "type `%s` is not declared", typeName.text).WithHint("the basic types are `symbol` and `number`")
	}
	if len(parts) > 0 { // the parts of a union are all of one sort
		p.sorts[typeName.text] = p.sortOf(parts[0])
	}
	return p.sorts[typeName.text]
}

func (p *program) relation(name word) *relation {
	r := p.named[name.text]
	if r == nil && !p.errs.Full() {
		hint := source.DidYouMean(name.text, slices.Collect(maps.Keys(p.named)))
		p.errs.Errorf(name.pos, "relation `%s` is not declared", name.text).WithHint(cmp.Or(hint, "declare it with `.decl`"))
	}
	return r
}

// check reports whether an atom fits its relation, and records the sorts of its variables.
func (p *program) check(a atom, variables map[string]sort) bool {
	r := p.relation(a.word)
	if r == nil {
		return false
	}
	if len(a.args) != len(r.sorts) {
		p.errs.Errorf(a.pos, "`%s` is declared with arity %d, but used with %d", a.text, len(r.sorts), len(a.args))
		return false
	}
	for i, t := range a.args {
		switch want := r.sorts[i]; {
		case t.sort.clashes(want):
			p.errs.Errorf(t.pos, "`%s` takes %s here, but %s is %s", a.text, want, t.Constant, t.sort).
				WithHint("a symbol goes in double quotes, and a number does not")
		case variables[t.variable].clashes(want):
			p.errs.Errorf(t.pos, "`%s` is used both as a symbol and as a number", t.variable)
		case t.variable != "" && t.variable != "_":
			variables[t.variable] = want
		}
	}
	return true
}
