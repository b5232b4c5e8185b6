package resolve

import (
	"maps"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

const (
	// maxCopied limits the subformulas and arguments that expansion adds to one input.
	maxCopied = 2_000_000
	// maxDepth limits an expanded formula. One level of nesting in the text can be five in the tree.
	maxDepth = 6 * syntax.MaxNesting
)

// def is resolved once, into a template that each call copies. A temporal one is only checked.
type def struct {
	decl *syntax.Def

	isClassified bool
	isTerm       bool
	logic        logic

	isDefined   bool
	params      []*theory.Variable
	body        theory.Formula
	value       theory.Term // in place of body, if it is a term
	uses        *uses
	faulty      bool
	size, depth int
	open        map[*theory.Variable]openVariable
}

// openVariable is one whose sort or range the body of a def does not fix. Each call decides that for itself.
type openVariable struct {
	root  *theory.Variable // of its class; nil for a number
	pos   source.Pos
	clues clues
}

// expansion measures formulas as they will be with every def expanded.
type expansion struct {
	size, copied   int
	depth, deepest int
	refused        bool   // a limit has been reported
	open           []*def // being resolved, outermost first
}

func (e *expansion) enter() {
	e.size++
	e.depth++
	e.deepest = max(e.deepest, e.depth)
}

func (e *expansion) leave() { e.depth-- }

// chargeCopy accounts for a copy of a formula, and reports whether it is within the limits.
func (r *resolver) chargeCopy(pos source.Pos, size, depth int) bool {
	e := &r.expansion
	switch {
	case e.refused:
		r.faults++
	case e.copied+size > maxCopied:
		r.errorf(pos, "expanding defs, counts and quantifiers adds more than %d subformulas and arguments", maxCopied).
			WithHint("a def is copied at every use, so defs that each use the last twice grow exponentially")
	case e.depth+depth > maxDepth:
		r.errorf(pos, "with its defs expanded, this formula is more than %d operators deep", maxDepth)
	default:
		e.size += size
		e.copied += size
		e.deepest = max(e.deepest, e.depth+depth)
		return true
	}
	e.refused = true
	return false
}

func (d *def) isTemporal() bool { return d.logic&temporal != 0 }

// defineAll defines the temporal defs, or the others.
func (r *resolver) defineAll(defs []*def, temporal bool) {
	for _, d := range defs {
		if !d.isDefined && d.isTemporal() == temporal {
			r.define(d)
		}
	}
}

func (r *resolver) define(d *def) {
	e := &r.expansion
	outer, before, faults := r.surroundings, *e, r.faults
	defer r.apart()() // what needs sorts is checked in each copy
	r.surroundings = newSurroundings(inDef)
	e.deepest = e.depth
	e.open = append(e.open, d)

	d.params = r.variables(d.decl.Head.Params)
	if d.isTemporal() {
		r.place = elsewhere
		r.checkTemporal(d)
	} else if r.bind(d.params); d.isTerm {
		d.value = r.term(syntax.AsTerm(d.decl.Body))
	} else {
		d.body = r.formula(d.decl.Body)
	}
	d.isDefined, d.uses, d.faulty = true, r.uses, r.faults > faults
	d.size, d.depth = e.size-before.size, e.deepest-e.depth
	for _, p := range d.params {
		r.inference.excuse(p)
	}
	d.open = r.inference.leaveOpen()

	// The template counts only where it is copied.
	r.surroundings = outer
	e.size, e.deepest = before.size, before.deepest
	e.open = before.open
}

// leaveOpen gives the pending variables of a def the sorts that are known, and returns the others.
func (in *inference) leaveOpen() map[*theory.Variable]openVariable {
	open := map[*theory.Variable]openVariable{}
	for _, v := range in.pending {
		if v.Sort = in.sortOf(v.Variable); !mayNeedRange(v.Variable) {
			continue
		}
		o := openVariable{pos: v.pos, clues: in.clues[v.Variable]}
		o.clues.places = slices.Clip(o.clues.places) // each copy adds its own
		if v.Sort == nil {
			o.root = in.root(v.Variable)
		}
		open[v.Variable] = o
	}
	return open
}

// prepare defines a def that is called, if that is still to do, and reports whether it could.
func (r *resolver) prepare(d *def, call syntax.Atom) bool {
	if d.isDefined {
		return true
	} else if i := slices.Index(r.expansion.open, d); i >= 0 {
		r.reportCycle(call.Name, r.expansion.open[i:])
		return false
	} else if !r.chargeCopy(call.Pos, 0, 1) {
		return false
	}
	r.define(d)
	return true
}

// instantiate returns a copier for a call, and the variables of its wildcards. The copier is nil after an error.
func (r *resolver) instantiate(d *def, e syntax.Atom) (*copier, []*theory.Variable) {
	if !r.prepare(d, e) || !r.chargeCopy(e.Pos, d.size, d.depth) {
		r.unreadable()
		return nil, nil
	}
	r.inherit(d.uses, e.Name)

	c := &copier{resolver: r, def: d, call: e.Pos, terms: map[*theory.Variable]theory.Term{}, members: map[*theory.Variable]*theory.Variable{}}
	faults, deepest := r.faults, r.expansion.deepest
	r.expansion.deepest = r.expansion.depth
	args, wild, ok := r.argumentsOfDef(e, c.variables(d.params))
	c.argumentDepth, r.expansion.deepest = r.expansion.deepest-r.expansion.depth, max(deepest, r.expansion.deepest)
	if !ok || d.faulty || r.faults > faults {
		for _, arg := range args {
			r.inference.excuse(arg)
		}
		r.faults++
		return nil, nil
	}
	for i, p := range d.params {
		c.terms[p] = args[i]
	}
	return c, wild
}

func (r *resolver) call(d *def, e syntax.Atom) theory.Formula {
	if d.isTemporal() {
		r.errorf(e.Span, "`%s` is a temporal formula, so it cannot stand in a first-order one", e.Name.Text).
			WithHint("use it in a property, outside holds(…) and possible(…)")
		return r.unreadable()
	}
	c, wild := r.instantiate(d, e)
	if c == nil {
		return faultyFormula
	}
	return exists(wild, c.formula(d.body))
}

func (r *resolver) callTerm(d *def, e syntax.Atom) theory.Term {
	c, _ := r.instantiate(d, e)
	if c == nil {
		return r.faultyTerm()
	}
	return c.term(d.value)
}

func (r *resolver) reportCycle(call syntax.Name, cycle []*def) {
	var path strings.Builder
	for _, d := range cycle {
		path.WriteString(d.decl.Head.Name.Text + " uses ")
	}
	r.errorf(call.Pos, "def `%s` is recursive", call.Text).WithHint(path.String() + call.Text +
		"; a def is only an abbreviation, so declare a recursive relation with `derived`")
}

// inherit adds the uses of a def to those of its caller.
func (r *resolver) inherit(u *uses, call syntax.Name) {
	maps.Copy(r.uses.fluents, u.fluents)
	r.uses.partial = r.uses.partial || u.partial
	if r.place == inInit {
		var first *theory.Fluent
		for f := range u.fluents {
			if f.IsDerived() && (first == nil || f.Index < first.Index) {
				first = f
			}
		}
		if first != nil {
			r.refuseInInit(first, call)
		}
	}
	if u.does {
		r.useDoes(call.Pos, "`"+call.Text+"` uses `does`, which")
	}
	if u.unknown {
		r.useUnknown(call.Pos, "`"+call.Text+"` uses `unknown`, which")
	}
}
