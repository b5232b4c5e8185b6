package datalog

import (
	"cmp"
	"context"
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

// baseType is what a declared type is built on.
type baseType struct {
	sort     sort
	unsigned bool
}

const otherTypes = "a type other than symbols or whole numbers"

type relation struct {
	decl
	number    int
	sorts     []sort
	unsigned  []bool
	inputs    []input
	files     []string // of the inputs that are loaded
	clauses   []clause // typed
	unfolding unfolding
	facts     []fact
	rules     []ruleset.Rule
	uses      []use
}

// program is a tree with its names resolved and its constants numbered.
type program struct {
	*tree
	ruleset.Program // has the Facts and Rules of a slice, once one is taken
	files           Files
	resolved        map[string]baseType
	relations       []*relation
	named           map[string]*relation
	renamed         int // variables so far
}

func resolve(ctx context.Context, t *tree, files Files) (*program, error) {
	p := &program{
		tree: t, files: files, named: map[string]*relation{}, Program: ruleset.Program{Constants: &ruleset.Constants{}},
		resolved: map[string]baseType{
			"symbol": {sort: symbols}, "number": {sort: numbers}, "unsigned": {sort: numbers, unsigned: true}, "float": {sort: otherSort},
		},
	}
	for _, d := range t.decls {
		p.declare(d)
	}
	for _, in := range t.inputs {
		if r := p.subject(in.word); r != nil {
			r.inputs = append(r.inputs, in)
		}
	}
	t.outputs = slices.DeleteFunc(t.outputs, func(output word) bool { return p.subject(output) == nil })
	for _, head := range t.mentioned {
		p.subject(head)
	}
	for _, c := range t.clauses {
		if ctx.Err() != nil || p.errs.Full() {
			break
		}
		p.admit(c)
	}
	t.clauses = nil
	for _, r := range p.relations {
		p.unfold(r)
		for _, c := range r.clauses {
			if ctx.Err() != nil || p.errs.Full() {
				return nil, cmp.Or(ctx.Err(), p.errs.Err())
			}
			p.addClause(c)
		}
	}
	return p, cmp.Or(p.stratify(ctx), p.errs.Err())
}

// admit types a clause, and gives it to its relation. A fact need not wait to be unfolded.
func (p *program) admit(c clause) {
	r := p.subject(c.head.word)
	if r == nil {
		return
	}
	var faults source.Collector
	switch typed, ok := p.typed(c, &faults); {
	case !ok || faults.Err() != nil:
		p.charge(r.text, &faults)
	case c.isFact() && !r.inline:
		p.addClause(typed)
	default:
		r.clauses = append(r.clauses, typed)
	}
}

func (p *program) declare(d decl) {
	if p.named[d.text] != nil {
		p.errs.Errorf(d.pos, "relation `%s` is declared twice", d.text)
		return
	}
	r := &relation{decl: d, number: len(p.relations)}
	for _, a := range d.attributes {
		base := p.typeNamed(a.typeName, p.errs)
		r.sorts, r.unsigned = append(r.sorts, base.sort), append(r.unsigned, base.unsigned)
		if base.sort == otherSort {
			p.refuse(d.text, &refusal{pos: a.typeName.pos, what: otherTypes})
		}
	}
	if len(r.sorts) > ruleset.MaxArity {
		p.refuse(d.text, &refusal{pos: d.pos, what: fmt.Sprintf("a relation of more than %d attributes", ruleset.MaxArity)})
	}
	p.named[d.text] = r
	p.Relations = append(p.Relations, ruleset.Relation{Name: d.text})
	p.relations = append(p.relations, r)
}

func (p *program) typeNamed(name word, faults *source.Collector) baseType {
	if base, known := p.resolved[name.text]; known {
		return base
	}
	p.resolved[name.text] = baseType{sort: otherSort} // which also ends a cycle
	parts, declared := p.types[name.text]
	if !declared && !p.inComponent(name.text) {
		faults.Errorf(name.pos, "type `%s` is not declared", name.text).WithHint("the basic types are `symbol` and `number`")
	}
	if len(parts) > 0 { // the parts of a union are all of one sort
		p.resolved[name.text] = p.typeNamed(parts[0], faults)
	}
	return p.resolved[name.text]
}

// subject returns the relation of a head or a directive, or nil for one of a component. If it is not declared,
// any relation may be meant, so that stops every goal.
func (p *program) subject(name word) *relation {
	if p.named[name.text] == nil && p.inComponent(name.text) {
		return nil
	}
	return p.relation(name, p.errs)
}

func (p *program) relation(name word, faults *source.Collector) *relation {
	r := p.named[name.text]
	switch {
	case r != nil, faults.Full():
	case p.inComponent(name.text):
		faults.Errorf(name.pos, "a component is not supported, and `%s` belongs to one", name.text).WithHint("write its rules outside the component")
	default:
		hint := source.DidYouMean(name.text, slices.Collect(maps.Keys(p.named)))
		faults.Errorf(name.pos, "relation `%s` is not declared", name.text).WithHint(cmp.Or(hint, "declare it with `.decl`"))
	}
	return r
}
