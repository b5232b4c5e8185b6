package pddl

import (
	"maps"
	"slices"

	"ken.example/ken/internal/support/source"
)

// Some published domains use the values of a type, such as hurt and healthy, and never declare them. Where the type has
// no declared object and no variable ranges over it, declaring them would change nothing, so they are implied.

// noteImplied notes the undeclared arguments of an atom whose types have no object.
func (r *reader) noteImplied(p *predicate, args []node) {
	for i, arg := range args[:min(len(args), len(p.params))] {
		if len(r.rangeOf(p, i).members) > 0 || !isName(arg.word) || p.types[i][0] == rootType {
			continue
		}
		if r.objects.byName[arg.word] == nil && r.implied.byName[arg.word] == nil && r.scope["?"+arg.word] == nil {
			r.implied.add(arg.word, &term{name: arg.word, span: arg.span, types: p.types[i], inAction: true})
		}
	}
}

// declareImplied must follow the last binding of a variable.
func (r *reader) declareImplied() {
	for _, o := range r.implied.all {
		if r.errs.Full() {
			return
		}
		isRangedOver := slices.ContainsFunc(slices.Collect(maps.Values(r.extents)), func(e *extent) bool {
			return e.span.File != nil && e.covers(o.types)
		})
		known := slices.Collect(maps.Keys(r.objects.byName))
		if meant := source.Suggest(o.name, known); isRangedOver || meant != "" && !areSiblings(o.name, meant) {
			r.undeclared(node{span: o.span, word: o.name}, "object", slices.Values(known))
		} else {
			r.objects.add(o.name, o)
		}
	}
}
