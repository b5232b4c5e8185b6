package resolve

import (
	"fmt"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
)

// inits reads the init declarations, which must mention every fluent that is not derived.
func (r *resolver) inits(tree *syntax.File) {
	r.surroundings = newSurroundings(inInit)
	for _, d := range syntax.All[*syntax.Init](tree) {
		r.Theory.Init = append(r.Theory.Init, theory.Init{Formula: r.formula(d.Body), Pos: d.Pos})
	}
	if tree.InitUnread || r.uses.partial {
		return
	}
	for _, f := range r.Theory.Fluents {
		if r.uses.fluents[f] || f.IsDerived() {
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
