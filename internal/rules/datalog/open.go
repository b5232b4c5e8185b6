package datalog

import (
	"context"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/source"
)

// Opened is a program whose facts are not loaded yet, since it is still to be seen which atoms are asked about.
type Opened struct {
	// Named has the atoms that Atom has read, by their spelling.
	Named map[string]ruleset.Atom

	read  *program
	asked []ruleset.Atom
}

// Open reads a program. Faults in it are returned as source.Errors.
func Open(ctx context.Context, file *source.File, files Files) (*Opened, error) {
	p, err := readProgram(ctx, file, files)
	if err != nil {
		return nil, err
	}
	return &Opened{Named: map[string]ruleset.Atom{}, read: p}, nil
}

// Atom is the syntax.AtomReader of the program's ground atoms.
func (o *Opened) Atom(at source.Pos, errs *source.Collector) (name string, end int) {
	p := &parser{file: at.File, errs: errs, token: tokenAt(at.File.Text, at.Offset)}
	a := atom{word: p.name("a relation")}
	if p.at("(") {
		a.args = parenthesised(p, p.term)
	}
	if p.refused != nil {
		errs.Errorf(p.refused.pos, "a formula cannot hold %s", p.refused.what)
	}
	defer func(own *source.Collector) { o.read.errs = own }(o.read.errs)
	if o.read.errs = errs; p.stopped || !o.read.check(a, map[string]sort{}) {
		return "", at.Offset
	}
	ground := ruleset.Atom{Relation: o.read.named[a.text].number}
	for _, t := range a.args {
		if t.variable != "" {
			errs.Errorf(t.pos, "a formula has no variables, but `%s` is one", t.variable).WithHint("a symbol goes in double quotes")
			return "", at.Offset
		}
		ground.Args = append(ground.Args, o.read.Constants.Term(t.Constant))
	}
	name = o.read.Spell(ground)
	o.Named[name], o.asked = ground, append(o.asked, ground)
	return name, p.previous.end
}

// Load returns the part of the program that the atoms read so far depend on, with its facts.
func (o *Opened) Load(ctx context.Context) (*ruleset.Program, error) {
	return &o.read.Program, o.read.slice(ctx, o.asked)
}
