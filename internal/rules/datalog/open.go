package datalog

import (
	"context"

	"ken.example/ken/internal/rules/kb"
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
	own := o.read.errs
	o.read.errs = errs
	defer func() { o.read.errs = own }()
	g := goalReader{parser: &parser{file: at.File, errs: errs, token: tokenAt(at.File.Text, at.Offset)}, program: o.read, omega: new(kb.Builder)}
	id := g.operand()
	if g.refused != nil {
		errs.Errorf(g.refused.pos, "a formula cannot hold %s", g.refused.what)
	}
	if g.stopped || id == kb.None {
		return "", at.Offset
	}
	name = g.omega.Text(id)
	o.Named[name], o.asked = g.atoms[0], append(o.asked, g.atoms[0])
	return name, g.previous.end
}

// Load returns the part of the program that the atoms read so far depend on, with its facts.
func (o *Opened) Load(ctx context.Context) (*ruleset.Program, error) {
	return &o.read.Program, o.read.slice(ctx, o.asked)
}
