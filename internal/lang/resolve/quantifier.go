package resolve

import (
	"slices"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
)

// maxInstances limits what the quantifiers of one property over finite sorts expand to.
const maxInstances = 100_000

// binding identifies the copies that expansion makes of one quantifier over an infinite sort, under the same others.
type binding struct {
	name      syntax.Name
	sort      *theory.Sort
	enclosing *theory.Variable
}

// quantified resolves a quantifier across states. What that becomes depends on the sorts of its variables, which
// depend on its body, so it reads the body twice. The first time is a rehearsal, which finds the sorts and the errors,
// expands no quantifier and keeps nothing.
func (r *propertyResolver) quantified(e syntax.Quantified, at position) *property.Formula {
	e = r.withOwnName(e)
	if r.isRehearsal {
		defer r.bind(r.variables(e.Vars))()
		return r.temporal(e.Body, at)
	}
	faults, resume := r.faults, r.apart()
	vars := r.variables(e.Vars)
	r.rehearse(vars, e.Body, at)
	r.settle()
	resume()
	if r.faults > faults || vars[0].Sort.Finite && vars[0].Sort.Size() == 0 { // only an error leaves a sort empty
		return faultyProperty()
	}
	body := e.Body
	if len(e.Vars) > 1 {
		body = syntax.Quantified{Span: e.Span, Universal: e.Universal, Vars: e.Vars[1:], Body: e.Body}
	}
	if vars[0].Sort.Finite {
		return r.expanded(e, vars[0], body, at)
	}
	return r.pinned(e, vars[0], body, at)
}

func (r *propertyResolver) rehearse(vars []*theory.Variable, body syntax.Expr, at position) {
	defer r.bind(vars)()
	r.isRehearsal = true
	r.temporal(body, at)
	r.isRehearsal = false
}

// withOwnName renames the variables that would hide another, or the `none` of a def, since evidence goes by names.
func (r *propertyResolver) withOwnName(e syntax.Quantified) syntax.Quantified {
	for i, v := range e.Vars {
		if name := v.Name.Text; r.scope[name] != nil || name == "none" && !r.DeclaresTerm(name) {
			renamed := r.unusedName(v.Name, wordsOf(e))
			e.Vars, e.Body = slices.Clone(e.Vars), r.substitution(map[string]syntax.Term{name: renamed}).expr(e.Body)
			e.Vars[i].Name.Text = renamed.Text
		}
	}
	return e
}

// pinned resolves a quantifier over an infinite sort.
func (r *propertyResolver) pinned(e syntax.Quantified, v *theory.Variable, body syntax.Expr, at position) *property.Formula {
	key := binding{name: e.Vars[0].Name, sort: v.Sort, enclosing: at.pinned}
	index, isCopy := at.copies[key]
	if !isCopy {
		index = len(r.target.Variables)
		r.target.Variables = append(r.target.Variables, v)
		if at.copies != nil {
			at.copies[key] = index
		}
	}
	f := &property.Formula{Op: property.Exists, Index: index, Text: v.Name + ": " + v.Sort.Name}
	if e.Universal {
		f.Op = property.ForAll
	}
	at.pinned, at.leftPath, at.onPath = r.target.Variables[index], at.onPath || at.leftPath, false
	defer r.bind([]*theory.Variable{at.pinned})()
	f.Left = r.temporal(body, at)
	return f
}

// expanded resolves a quantifier over a finite sort.
func (r *propertyResolver) expanded(e syntax.Quantified, v *theory.Variable, body syntax.Expr, at position) *property.Formula {
	size := v.Sort.Size()
	at.instances, r.instances = max(at.instances, 1)*size, r.instances+size
	if max(at.instances, r.instances) > maxInstances {
		r.errorf(e.Pos, "the quantifiers of this property have more than %d instances", maxInstances).
			WithHint("each member of a finite sort gets a copy of the formula; a quantifier inside holds(…) needs none")
		return faultyProperty()
	}
	if !r.checkVisible(e) {
		return faultyProperty()
	}
	if at.copies == nil {
		at.copies = map[binding]int{}
	}
	faults, instances := r.faults, make([]*property.Formula, size)
	for i := range instances {
		member := v.Sort.Member(i)
		var value syntax.Term = syntax.Name{Text: member.String()}
		if v.Sort.Numeric {
			value = syntax.Number{Value: member.Index}
		}
		s := r.substitution(map[string]syntax.Term{v.Name: value})
		instance := s.expr(body)
		if i == 0 && !r.chargeCopy(e.Pos, size*s.nodes, 0) {
			return faultyProperty()
		}
		instances[i] = &property.Formula{Op: property.Instance, Text: v.Name + " = " + member.String(), Left: r.temporal(instance, at)}
		if r.faults > faults {
			return faultyProperty()
		}
	}
	junction := property.Or
	if e.Universal {
		junction = property.And
	}
	return &property.Formula{Op: property.Expansion, Text: format.Formula(e), Left: groupLeft(junction, instances)}
}

// checkVisible reports whether no word of e is hidden by a fixpoint variable. That can only be so if e is from a def,
// and it would then be misread when the property is printed.
func (r *propertyResolver) checkVisible(e syntax.Expr) bool {
	var word string
	if path, ok := e.(syntax.Path); ok && path.Power == nil {
		word = path.Letters
	} else if call, ok := e.(syntax.Atom); ok {
		word = call.Name.Text
	}
	if b := r.binders[word]; b.formula != nil {
		r.errorf(b.name.Pos, "fixpoint variable `%s` hides a word of a def that is used under it", word).WithHint("choose another name")
		return false
	}
	for operand := range syntax.Operands(e) {
		if _, isQuery := operand.(syntax.Query); !isQuery && !r.checkVisible(operand) {
			return false
		}
	}
	return true
}
