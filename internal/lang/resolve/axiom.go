package resolve

import (
	"strings"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

func (r *resolver) axioms(decls []*syntax.Axiom) {
	seen := map[*theory.Fluent]source.Pos{}
	for _, decl := range decls {
		d := decl.Head
		r.surroundings = newSurroundings(inNext)
		faults := r.faults
		f := r.changeable(d.Name, false)
		if r.isApplied(d.Name.Text) {
			continue
		}
		params := r.variables(d.Params)
		r.bind(params)
		if f != nil && r.checkArity(d.Name, len(params), len(f.Params)) {
			for i, p := range params {
				if own := f.Params[i].Sort; p.Sort != nil && p.Sort.Numeric && own.Numeric && p.Sort.Range != own.Range {
					r.errorf(d.Params[i].Pos, "an axiom covers all of `%s`, so `%s` ranges over %s", f.Name, p.Name, own.Name).
						WithHint("leave the sort out, and compare the number in the formula")
				}
				r.checkSort(d.Params[i].Name, p, f.Name, f.Params[i])
				r.scope[p.Name] = f.Params[i]
			}
		}
		body := r.formula(decl.Body)
		if f == nil {
			continue
		}
		if r.faults == faults {
			r.obligations = append(r.obligations, obligation{of: anAxiom, pos: d.Pos, fluent: f, vars: f.Params, names: params, condition: body})
		}
		if first, ok := seen[f]; ok {
			r.errorf(d.Pos, "`%s` already has a `next` axiom on line %d", f.Name, r.lineOf(first)).WithHint("join the two with `|`")
			continue
		}
		if change, ok := r.changed[f]; ok {
			r.errorf(change, "`%s` has a `next` axiom on line %d, so `add` and `del` cannot change it", f.Name, r.lineOf(d.Pos)).
				WithHint("put this effect into the axiom with `does`, or drop the axiom")
		}
		seen[f], f.Next = d.Pos, body
	}
}

// changeable looks up the function of an assignment, or the relation of an add, del or next. It returns nil after an error.
func (r *resolver) changeable(name syntax.Name, isAssigned bool) *theory.Fluent {
	if isAssigned && r.fluents[name.Text] == nil {
		r.notATerm(name, "a function", "declare it with a sort, as in `fluent "+name.Text+": 0..9`")
		return nil
	}
	switch f := r.fluent(name, false); {
	case f == nil:
	case f.IsDerived():
		r.errorf(name.Pos, "`%s` is derived, so only its definition decides it", f.Name).WithHint("change the fluents that it reads, or declare it with `fluent`")
	case f.Rigid:
		r.errorf(name.Pos, "`%s` is rigid, so nothing may change it", f.Name).WithHint("declare it with `fluent`")
	case f.IsFunction && !isAssigned:
		r.errorf(name.Pos, "`%s` is a function, so only `:=` changes it", f.Name).
			WithHint("write `" + placeOf(f) + " := …` in an action")
	case !f.IsFunction && isAssigned:
		r.errorf(name.Pos, "`%s` is a relation, so `:=` cannot change it", f.Name).
			WithHint("use `add` and `del`, or make it a function by declaring the sort of its value")
	default:
		return f
	}
	return nil
}

// placeOf spells a function at its own parameters.
func placeOf(f *theory.Fluent) string {
	if len(f.Params) == 1 {
		return f.Name
	}
	return f.Name + "(" + strings.Join(seq.Map(f.Params[:len(f.Params)-1], func(v *theory.Variable) string { return v.Name }), ", ") + ")"
}
