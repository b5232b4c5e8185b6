package layout

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
)

// anchors counts, for each argument of each fluent, how often it stays where a step adds one fact in exchange for
// another, as b does between At(b, r) and Held(b, h).
func anchors(m *meter.Meter, s *task.System, relational []*theory.Fact) map[*theory.Fluent][]int {
	stays := map[*theory.Fluent][]int{}
	for _, facts := range s.Facts {
		for _, f := range facts {
			if stays[f.Fluent] == nil {
				stays[f.Fluent] = make([]int, len(f.Args))
			}
		}
	}
	exchange := func(added, deleted *theory.Fact) {
		for i, o := range added.Args {
			if j := slices.Index(deleted.Args, o); j >= 0 {
				stays[added.Fluent][i]++
				stays[deleted.Fluent][j]++
			}
		}
	}
	deletedBy := make([]*task.Step, len(s.Facts))
	var deleted, required []task.Atom
	for i := 0; i < len(s.Steps) && m.Spend(1); i++ {
		step := &s.Steps[i]
		deleted = deleted[:0]
		for j := range step.Effects {
			for _, atom := range step.Effects[j].Dels {
				if relational[atom] != nil && deletedBy[atom] != step {
					deletedBy[atom], deleted = step, append(deleted, atom)
				}
			}
		}
		for j := 0; j < len(step.Effects) && len(deleted) > 0; j++ {
			// An add is in exchange for the deletes that its condition requires, or failing that for all.
			required = required[:0]
			for _, l := range step.Effects[j].Cond.Literals {
				if l.Value() && deletedBy[l.Atom()] == step {
					required = append(required, l.Atom())
				}
			}
			for _, added := range step.Effects[j].Adds {
				if len(required) == 0 {
					required = append(required, deleted...)
				}
				for k := 0; k < len(required) && relational[added] != nil && m.Spend(1); k++ {
					exchange(relational[added], relational[required[k]])
				}
			}
		}
	}
	return stays
}
