package resolve

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/support/source"
)

// call resolves the call of a def in a temporal formula.
func (r *propertyResolver) call(e syntax.Atom, at position) *property.Formula {
	d := r.defs[e.Name.Text]
	if r.isDone(e) {
		return r.done(e)
	} else if d == nil || d.logic == firstOrder {
		r.notTemporal(e)
		return faultyProperty()
	}
	if syntax.IsPathWord(e.Name.Text) {
		r.errorf(e.Pos, "in a temporal formula `%s` is path letters, and not the def", e.Name.Text).WithHint("give the def another name")
		return faultyProperty()
	}
	body, ok := r.writeOut(d, e)
	if !ok {
		return faultyProperty()
	}
	if r.isInDef { // the callee has had its own check, so it is measured and not written out
		if r.chargeCopy(e.Pos, d.size, 0) {
			r.expansion.copied -= d.size
		}
		return faultyProperty()
	}
	if at.call.File == nil {
		at.call = e.Pos
	}
	return r.temporal(body, at)
}

// writeOut returns the body of a temporal def with the arguments of a call written in, and reports whether it could.
func (r *resolver) writeOut(d *def, e syntax.Atom) (syntax.Expr, bool) {
	if !r.prepare(d, e) || !r.checkArity(e.Name, len(e.Args), len(d.params)) || d.faulty {
		r.faults++
		return nil, false
	}
	faults, size := r.faults, r.expansion.size
	terms := map[string]syntax.Term{}
	for i, arg := range e.Args {
		written := d.decl.Head.Params[i]
		terms[written.Name.Text] = arg
		if syntax.IsWildcard(arg) {
			r.errorf(arg.Extent(), "`_` cannot be an argument of `%s`, which is temporal", e.Name.Text).
				WithHint("name the object with `exists` or `forall`")
		} else if t := r.term(arg); written.Sort != nil {
			r.checkSort(arg, t, e.Name.Text, d.params[i])
		}
	}
	s := r.substitution(terms)
	body := s.expr(d.decl.Body)
	return body, r.faults == faults && r.chargeCopy(e.Pos, s.nodes+s.replaced*(r.expansion.size-size), 0)
}

// checkTemporal rehearses the body of a temporal def by itself. It may be a path formula, and be about any action.
// Whether its calls fit their places shows only where a property uses it.
func (r *resolver) checkTemporal(d *def) {
	r.expansion.enter()
	defer r.expansion.leave()
	p := r.newProperty("", true)
	p.isInDef, p.mayEnd = true, true
	p.rehearse(d.params, d.decl.Body, position{onPath: true})
}

// notTemporal reports a name that means nothing in a temporal formula.
func (r *propertyResolver) notTemporal(e syntax.Atom) {
	if r.unread[e.Name.Text] || r.errs.Full() {
		r.faults++
		return
	}
	name, fixpoints := e.Name.Text, namesOf(r.binders)
	fixpoints = slices.DeleteFunc(fixpoints, func(z string) bool { return r.binders[z].formula == nil })
	hint := syntax.KnowingHint(format.Formula(e))
	switch {
	case r.fluents[name] != nil || r.defs[name] != nil:
	case r.isInDef && r.scope[name] != nil:
		hint = "a def's parameters are terms, like every variable, and never formulas; write the formula itself here"
	case r.actions[name] != nil:
		hint = "to speak of an action, write `does " + format.Formula(e) + "` or `enabled " + format.Formula(e) + "`"
	case e.Args == nil && len(fixpoints) == 1:
		hint = cmp.Or(syntax.SuggestOperator(name, fixpoints), "did you mean `"+fixpoints[0]+"`, or `holds("+name+")`?")
	default:
		hint = cmp.Or(syntax.SuggestOperator(name, fixpoints), source.DidYouMean(name, namesOf(r.defs)), hint)
	}
	r.errorf(e.Pos, "%s", syntax.NotTemporal(name)).WithHint(hint)
}
