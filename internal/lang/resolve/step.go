package resolve

import (
	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// Step reads a ground action such as `ask(#1)=true`. The values sensed are nil if none are given.
func (m *Module) Step(text string) (theory.Move, []theory.Object, error) {
	s, err := fragment(m, "action", text, func(r *resolver, file *source.File) step {
		s := step{resolver: r, sorts: map[int]*theory.Sort{}}
		if written, ok := syntax.ParseMove(file, &r.errs); ok {
			s.read(written)
		}
		return s
	})
	return s.move, s.sensed, err
}

// step reads one ground action.
type step struct {
	*resolver
	move   theory.Move
	sensed []theory.Object
	sorts  map[int]*theory.Sort // of the names so far
}

func (s *step) read(written syntax.Move) {
	action := s.action(written.Action.Name)
	if action == nil || !s.checkArity(written.Action.Name, len(written.Action.Args), len(action.Params)) {
		return
	}
	s.move.Action = action
	for i, arg := range written.Action.Args {
		s.move.Args = append(s.move.Args, s.member(arg, action.Params[i].Sort))
	}
	if given := len(written.Sensed); given > 0 && given != len(action.Senses) {
		s.errorf(written.SensedPos, "`%s` senses %s, not %d", action.Name, countOrNo(len(action.Senses), "value"), given)
		return
	}
	for i, value := range written.Sensed {
		s.sensed = append(s.sensed, s.value(value, action.Senses[i]))
	}
}

func (s *step) value(written syntax.Expr, sense theory.Sense) theory.Object {
	truth, isTruth := written.(syntax.Bool)
	switch {
	case sense.Term == nil && isTruth:
		return theory.Truth(truth.Value)
	case sense.Term == nil:
		s.errorf(written.Extent(), "expected `true` or `false`, found `%s`", format.Formula(written)).
			WithHint("`" + s.move.Action.Name + "` senses whether `" + sense.Text + "`")
	case isTruth:
		s.errorf(truth.Pos, "expected a value of `%s`, found `%t`", sense.Text, truth.Value).
			WithHint("write a constant, a number, a name such as `#1`, or `none`")
	default:
		t, sort := syntax.AsTerm(written), theory.SortOf(sense.Term)
		if name, _ := t.(syntax.Name); name.Text == "none" && (s.constants[name.Text] == nil || s.constants[name.Text].Sort != sort) {
			return theory.Nothing
		}
		return s.member(t, sort)
	}
	return theory.Object{}
}

// member resolves a constant, a number, a numbered name or a string, which must be of a sort.
func (s *step) member(written syntax.Term, sort *theory.Sort) theory.Object {
	if s.isObjectName(written) {
		if name, ok := s.objectName(written); ok {
			return s.named(name, sort, s.sorts)
		}
		return theory.Object{}
	}
	pos, owner := written.Extent().Pos, s.move.Action.Name
	if name, ok := written.(syntax.Name); ok && s.constants[name.Text] == nil && s.params[name.Text] == nil {
		what, hint := "a constant", ""
		if sort.Numeric {
			what, hint = "a param", "`"+owner+"` needs a number here"
		} else if !sort.Finite && s.names != nil {
			hint = "for an object that the theory does not declare, write `\"" + name.Text + "\"` or a name such as `#1`"
		}
		s.undeclared(name, what, hint, func() []string { return append(namesOf(s.constants), namesOf(s.params)...) })
		return theory.Object{}
	}
	t := s.term(written)
	o, isLiteral := theory.Literal(t)
	switch {
	case isFaulty(t):
	case !isLiteral || o == theory.Nothing:
		s.errorf(pos, "`%s` cannot stand in a ground action", format.Term(written)).WithHint("write a constant, a number or a name such as `#1`")
	case sort.Numeric && o.Sort == theory.Integers && !sort.Has(o):
		s.errorf(pos, "`%s` needs a number from %d to %d here, not %d", owner, sort.Range.Low, sort.Range.High, o.Index).
			WithHint("its sort is " + sort.Name)
	default:
		s.checkSort(written, t, owner, &theory.Variable{Sort: sort})
	}
	return o
}
