package evidence

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// Folded is a Position in a graph that takes some constants up to renaming, as it does names. Its Key lists them among
// the names. Evidence can rename only names, so it unfolds a proof: a node gets a copy for each real state in which it is
// reached, and a lasso goes round until it really closes.
type Folded interface {
	Position
	// Real returns the same state in the graph that tells all constants apart.
	Real() Position
	// AllMoves is Moves, but no move stands for those that differ from it in their constants.
	AllMoves(ctx context.Context, try func(Move) bool) error
}

const errUnfolding = limit.TooLarge("the evidence is too large once its constants are told apart")

// These bound the copies that unfolding makes, where the options do not.
const (
	maxCopiesInLasso    = 1 << 12
	maxCopiesInStrategy = 1 << 16
)

// mostCopies bounds the unfolding of a proof as the options bound the proof itself.
func mostCopies(proof *temporal.Proof, formula *property.Formula, options temporal.Options) int {
	for _, n := range proof.Nodes {
		for _, step := range n.Steps {
			if !step.Every && !slices.ContainsFunc(step.Moves, func(m temporal.Move) bool { return m.Every }) {
				continue
			} else if formula.Has(property.Ensure, property.Force) {
				return min(options.MaxNodes, maxCopiesInStrategy)
			}
			return options.Branching
		}
	}
	return maxCopiesInLasso
}

func realOf(at Position) Position {
	if folded, ok := at.(Folded); ok {
		return folded.Real()
	}
	return at
}

// guise tells the copies of a node apart. Two positions at one node with one guise differ just in the given names.
//
// Where fairness follows objects, it also matters which of some twins plays which part in the proof: a loop may be fair
// only because they take turns.
func (b *builder) guise(at Position) (guise string, names []string) {
	_, names = at.Key()
	folded, ok := at.(Folded)
	if !ok {
		return "", names
	} else if !slices.ContainsFunc(b.Result.Environment().Fairness, func(r temporal.Requirement) bool { return r.PerObject }) {
		key, names := folded.Real().Key()
		return string(key), names
	}
	return fmt.Sprint(seq.Map(names, func(name string) string {
		if strings.HasPrefix(name, "#") {
			return "#"
		}
		return name
	})), names
}

// everyMove finds enough real moves to reach all that the real moves of a step do, if the step is about every move.
func (b *builder) everyMove(ctx context.Context, from *temporal.Node, at Folded, step temporal.Step) (found []result.Move, err error) {
	seen := map[string]bool{}
	err = at.AllMoves(ctx, func(move Move) bool {
		for _, wanted := range step.Moves {
			if out, ok := b.match(from.State, move, step.Pattern, wanted); ok {
				targets := fmt.Sprint(move.Label, seq.Map(out.Outcomes, func(o result.Outcome) int { return o.To }))
				if !seen[targets] {
					seen[targets], found = true, append(found, out)
				}
				break
			}
		}
		return len(b.shown) > b.most
	})
	return found, err
}
