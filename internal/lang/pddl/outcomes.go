package pddl

import (
	"context"
	"slices"

	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// maxSeen limits the atoms that all actions together must sense for their outcomes to be seen.
const maxSeen = 200_000

// reading says whether the agent sees outcomes. Unless that is chosen, it does in a FOND task: one that declares
// :non-deterministic, has one initial state and observes nothing. The result is empty if no effect has a oneof.
func (m *model) reading(chosen result.Outcomes) result.Outcomes {
	chooses, observes := false, false
	for _, a := range m.actions {
		observes = observes || len(a.observed) > 0
		walkEffects(a.effects, func(e effect) { chooses = chooses || e.kind == choice })
	}
	switch {
	case !chooses:
		return ""
	case chosen != "":
		return chosen
	case m.isNondeterministic && m.init.isCertain() && !observes:
		return result.OutcomesSeen
	}
	return result.OutcomesUnseen
}

// seeOutcomes has each action observe every atom that one of its oneofs adds or deletes.
func (m *model) seeOutcomes(ctx context.Context) error {
	m.seesOutcomes = true
	room := maxSeen
	for _, a := range m.possibleActions() {
		seen := map[string]bool{}
		for _, atom := range chosenAtoms(a.effects, false) {
			bound := slices.DeleteFunc(variablesOf(atom), func(v *term) bool { return v.isParameter })
			instances := 1
			for _, v := range bound {
				instances = min(instances*len(v.over.members), maxSeen+1)
			}
			if room -= instances; room < 0 {
				return tooManySeen(atom.span.Pos)
			}
			for instance := range atom.instances(bound) {
				if name := key(instance); !seen[name] {
					seen[name], a.observed = true, append(a.observed, instance)
				}
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func tooManySeen(at source.Pos) error {
	return at.Errorf("to see their outcomes, the actions would observe more than %d atoms", maxSeen).
		WithHint("each instance of an atom under a forall counts; give its variables narrower types").Alone()
}

func chosenAtoms(effects []effect, isInChoice bool) (atoms []formula) {
	for _, e := range effects {
		if e.kind == change && isInChoice {
			atoms = append(atoms, e.formula.unsigned())
		}
		for _, branch := range e.branches {
			atoms = append(atoms, chosenAtoms(branch, isInChoice || e.kind == choice)...)
		}
	}
	return atoms
}
