package resolve

import (
	"fmt"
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
				r.declareVariable(f.Params[i], d.Params[i].Name)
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

func (r *resolver) inits(tree *syntax.File) {
	r.surroundings = newSurroundings(inInit)
	for _, d := range syntax.All[*syntax.Init](tree) {
		r.Theory.Init = append(r.Theory.Init, theory.Init{Formula: r.formula(d.Body), Pos: d.Pos})
	}
	if tree.InitUnread || r.uses.partial {
		return
	}
	for _, f := range r.Theory.Fluents {
		if r.uses.fluents[f] {
			continue
		}
		hint := "nothing is false by default: write `init %[1]s`, `init !%[1]s` or `init unknown %[1]s`"
		if f.IsFunction && len(f.Params) == 1 {
			hint = "no value is a default: write `init %[1]s = …` or `init unknown %[1]s`"
		} else if f.IsFunction && !f.IsPartial {
			hint = "no value is a default: write `init forall x. %[1]s(x) = …` or `init unknown %[1]s`"
		} else if len(f.Params) > 0 {
			hint = "nothing is false by default: write `init %[1]s = {}` if it starts empty, or `init unknown %[1]s`"
		}
		r.errorf(f.Pos, "`init` never mentions `%s`", f.Name).WithHint(fmt.Sprintf(hint, f.Name))
	}
}

func (r *resolver) goal(decls []*syntax.Goal) {
	for i, d := range decls {
		if i > 0 {
			r.errorf(d.Pos, "there is already a goal on line %d", r.lineOf(decls[0].Pos)).WithHint("join the two with `&`")
		}
		r.Theory.Goal, r.goalSyntax = r.formulaIn(elsewhere, d.Body), d.Body
	}
}
