package agent

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// fairnessFor returns the declarations on which a property's verdict can depend. Leaving the others out matters, since
// a graph that follows objects costs more.
func (m *Model) fairnessFor(p *theory.Property) []theory.Fairness {
	if len(m.Theory.Fairness) == 0 || !temporal.NeedsFairness(p.Formula) {
		return nil
	}
	ofPaths := temporal.NeedsFairness(p.Formula.Copy(func(f *property.Formula) {
		if f.Op == property.Ensure {
			f.Op = property.Force
		}
	}))
	return slices.DeleteFunc(slices.Clone(m.Theory.Fairness), func(f theory.Fairness) bool {
		kind := f.Pattern.Action.Kind
		return kind == theory.Plain && !ofPaths || kind == theory.Hidden && !p.Offline
	})
}

// followsObjects reports whether a declaration asks for fairness to each object of an infinite sort.
func followsObjects(f theory.Fairness) bool {
	return slices.ContainsFunc(f.Pattern.Args, func(t theory.Term) bool {
		v, ok := t.(*theory.Variable)
		return ok && !v.Sort.Finite
	})
}

// maxRequirements bounds the instances of the declarations of fairness.
const maxRequirements = 4096

const errManyRequirements = limit.Reached("there are more than 4,096 requirements of fairness")

// environment returns what the checker must know of the group's graph, with the fairness that is declared.
func (g *group) environment(declared []theory.Fairness) (temporal.Environment, error) {
	env := temporal.Environment{Events: g.Theory.Has(theory.Exogenous) || g.offline && g.Theory.Has(theory.Hidden)}
	for _, f := range declared {
		for instance := range f.Pattern.Instances(g.demoted) {
			if len(env.Fairness) == maxRequirements {
				return env, errManyRequirements
			}
			env.Fairness = append(env.Fairness, temporal.Requirement{
				Pattern:   g.pattern(instance),
				Strong:    f.Strong,
				OfEvent:   instance.Action.Kind != theory.Plain,
				PerObject: instance.HasVariable(),
			})
		}
	}
	return env, nil
}

// passedOver says which fair events the environment may withhold in a lost game, as they are possible in some belief
// of the graph without being known to be enabled there.
func (q *question) passedOver(graph *space.Graph) (notes []string) {
	if q.reducedBy != nil {
		q = q.reduced
	}
	isFair := map[int]bool{}
	for _, r := range q.env.Fairness {
		isFair[r.Pattern] = isFair[r.Pattern] || r.OfEvent
	}
	if q.goal.Verdict != property.No || len(isFair) == 0 || !q.formula.Has(property.Ensure) {
		return nil
	}
	isUnsure := map[*theory.Action]bool{}
	note := func(pattern int) {
		if isFair[pattern] {
			isUnsure[q.patterns[pattern].Action] = true
		}
	}
	for s := space.State(1); int(s) < graph.States; s++ {
		_, marks := graph.Edges(s)
		for edge, mark := range marks {
			for _, pattern := range graph.Label(mark).Unsure {
				note(pattern)
			}
			for _, instance := range graph.Trail(s, edge).Instances {
				if instance.Unsure {
					note(instance.Pattern)
				}
			}
		}
	}
	for _, a := range q.Theory.Actions {
		if isUnsure[a] {
			notes = append(notes, fmt.Sprintf("in some beliefs %s is possible but not known to be, so its fairness does not bind there", a.Name))
		}
	}
	return notes
}

// uselessFairness says why a plan cannot count on the environment, if the theory's author may think that it can.
func (m *Model) uselessFairness() (notes []string) {
	isFair := func(kind theory.ActionKind) bool {
		return slices.ContainsFunc(m.Theory.Fairness, func(f theory.Fairness) bool { return f.Pattern.Action.Kind == kind })
	}
	if m.Theory.Has(theory.Exogenous) && !isFair(theory.Exogenous) {
		notes = append(notes, "no event is declared `fair`, so none need ever happen")
	}
	if isFair(theory.Hidden) {
		notes = append(notes, "the fairness of a hidden action counts only offline, so a plan cannot rest on it")
	}
	return notes
}

func asWarnings(messages []string) (warnings []result.Warning) {
	for _, message := range messages {
		warnings = append(warnings, result.Warning{Message: message})
	}
	return warnings
}
