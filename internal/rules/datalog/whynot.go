package datalog

import (
	"context"
	"slices"

	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/rules/whynot"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// WhyNot explains a goal that is known not to follow. At a limit, it says less.
func (q *Query) WhyNot(ctx context.Context, model *horn.Model) *result.Missing {
	goals, implications := q.conjuncts(q.Goal)
	why := q.explainable(model).Explain(ctx, goals)
	out := &result.Missing{Causes: why.Causes, Lookalikes: q.read.lookalikes(ctx, goals, why)}
	if len(implications) == 0 {
		out.Facts = seq.Map(why.Missing, q.Program.Spell)
	} else if len(implications) == 1 && why.AllFollow {
		out.Facts = []string{q.Omega.Text(implications[0])}
		out.Causes = []result.Cause{{Formula: out.Facts[0]}}
	}
	return out
}

func (q *Query) conjuncts(id kb.ID) (atoms []ruleset.Atom, implications []kb.ID) {
	named := map[string]ruleset.Atom{}
	for _, a := range q.Atoms {
		named[q.Program.Spell(a)] = a
	}
	for pending := []kb.ID{id}; len(pending) > 0; {
		id, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if f := q.Omega.Formulas[id]; f.Op == kb.And {
			pending = append(pending, f.Right, f.Left)
		} else if f.Op == kb.Atom {
			atoms = append(atoms, named[f.Name])
		} else {
			implications = append(implications, id)
		}
	}
	return atoms, implications
}

func (q *Query) explainable(model *horn.Model) whynot.Program {
	return whynot.Program{
		Program: q.Program, Model: model,
		FactFiles: func(relation int) []string { return q.read.relations[relation].factFiles() },
		Stated: func(a ruleset.Atom) source.Pos {
			facts := q.read.relations[a.Relation].facts
			return facts[slices.IndexFunc(facts, func(f fact) bool { return slices.Equal(f.Args, a.Args) })].pos
		},
	}
}

// factFiles names the relation's inputs, and any file that states a fact of it or, failing all those, declares it.
func (r *relation) factFiles() []string {
	var files []string
	for _, f := range r.facts {
		if slices.Contains(r.files, f.pos.File.Name) {
			break // rows are loaded last
		} else if !slices.Contains(files, f.pos.File.Name) {
			files = append(files, f.pos.File.Name)
		}
	}
	if len(r.files)+len(files) == 0 {
		return []string{r.pos.File.Name}
	}
	return slices.Concat(r.files, files)
}

// List answers a goal of which IsPattern holds. With the error of a limit comes what was found until then.
func List(ctx context.Context, file *source.File, goal string, files Files) (whynot.Listing, error) {
	q, err := readQuery(ctx, file, goal, files, true)
	if err != nil {
		return whynot.Listing{}, err
	}
	model := horn.NewModel(q.Program)
	return q.explainable(model).List(ctx, q.Atoms[0], func() *result.Missing { return q.WhyNot(ctx, model) })
}
