package datalog

import (
	"cmp"
	"context"

	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/source"
)

// tree is a program as it is written.
type tree struct {
	types     map[string][]word // to the types that each is made from; none for a record
	decls     []decl
	inputs    []input
	outputs   []word
	clauses   []clause
	mentioned []word          // the heads of the clauses that were passed over
	instances map[string]bool // of components
	factDir   string

	// errs has the faults that stop every goal. Those of a relation stop only the goals that depend on it.
	errs     *source.Collector
	refusals map[string]*refusal // the first for each relation
	faults   map[string][]*source.Collector
	charges  int
}

func newTree(errs *source.Collector) *tree {
	return &tree{
		errs: errs, types: map[string][]word{}, instances: map[string]bool{},
		refusals: map[string]*refusal{}, faults: map[string][]*source.Collector{},
	}
}

func parse(ctx context.Context, file *source.File, files Files) (*tree, error) {
	t := newTree(&source.Collector{})
	in := includer{files: files, work: meter.New(ctx, meter.Options{Interval: 1 << 6}), once: map[string]bool{}, guards: map[string]bool{}}
	in.parseFile(t, file, t.errs)
	return t, cmp.Or(in.work.Err(), t.errs.Err())
}

// items reads up to a closing token, or the end of the file.
func (p *parser) items(t *tree, closer string) {
	for !p.errs.Full() && !p.includer.abandoned && p.includer.work.Spend(1) {
		p.stopped, p.refused = false, nil
		switch {
		case p.atKind(tEnd), p.at(closer):
			return
		case p.at("#"):
			p.preprocessorLine(t)
		case p.atKind(tDirective):
			p.directive(t)
			if p.stopped {
				p.skipDirective()
			}
		default:
			p.clause(t)
		}
	}
}

func (t *tree) refuse(relation string, r *refusal) {
	if t.refusals[relation] == nil {
		t.refusals[relation] = r
	}
}

// maxCharges bounds the work of locating faults that may never be shown.
const maxCharges = 1000

// charge keeps the faults of a clause for the goals that depend on its head.
func (t *tree) charge(relation string, faults *source.Collector) {
	t.faults[relation] = append(t.faults[relation], faults)
	if t.charges++; t.charges > maxCharges {
		t.errs.Merge(faults)
	}
}
