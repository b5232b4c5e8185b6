package kbfile

import (
	"context"
	"slices"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/rules/anytime"
	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/rules/whynot"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

func explainable(s *anytime.Source, model *horn.Model) whynot.Program {
	return whynot.Program{Program: s.Program, Model: model, Constant: func(t ruleset.Term) string { return s.Program.Constants.Value(t).Symbol }}
}

func whyNot(ctx context.Context, s *anytime.Source, model *horn.Model) *result.Missing {
	p := explainable(s, model)
	why := p.Explain(ctx, s.Atoms)
	return &result.Missing{Facts: seq.Map(why.Missing, p.Spell), Causes: why.Causes}
}

// causesByRules is for a base that is fully ground. If its formulas are Horn clauses with variables, those explain a
// failure better than their instances, of which each would name some arbitrary constant. Otherwise it returns nil.
func (r *reader) causesByRules(tree *items, constants []string) func(context.Context) []result.Cause {
	if !slices.ContainsFunc(tree.Known, func(known *syntax.Known) bool { return len(known.Vars) > 0 }) || !r.isProgram(tree) {
		return nil
	}
	return func(ctx context.Context) []result.Cause {
		s := new(reader).source(tree, constants)
		return whyNot(ctx, s, horn.NewModel(s.Program)).Causes
	}
}

// IsPattern reports whether a goal has `_` for an argument.
func IsPattern(goal string) bool { return syntax.HasBlank(goal) }

// List answers a goal of which IsPattern holds. With the error of a limit comes what was found until then.
func List(ctx context.Context, file *source.File, goal string) (whynot.Listing, error) {
	r := new(reader)
	tree, err := r.parse(file, "", nil)
	if err != nil {
		return whynot.Listing{}, err
	}
	goalFile, err := source.Decode("goal", []byte(goal))
	if err != nil {
		return whynot.Listing{}, err
	}
	tree.Goals = []*syntax.Goal{{Body: syntax.ParseBasePattern(goalFile, &r.errs)}}
	if r.errs.Err() == nil && !r.isProgram(tree) {
		r.errs.Errorf(source.Pos{File: goalFile}, "facts can be listed only for the rule reasoner, from atoms and rules from atoms to an atom").
			WithHint("give a goal with no `_`")
	}
	if err := r.errs.Err(); err != nil {
		return whynot.Listing{}, err
	}
	s := r.source(tree, slices.DeleteFunc(constantsOf(tree), func(name string) bool { return name == "_" }))
	pattern, model := s.Atoms[0], horn.NewModel(s.Program)
	for i, t := range pattern.Args {
		if s.Program.Constants.Value(t).Symbol == "_" {
			pattern.Args[i] = ruleset.Variable(i)
		}
	}
	return explainable(s, model).List(ctx, pattern, func() *result.Missing { return whyNot(ctx, s, model) })
}
