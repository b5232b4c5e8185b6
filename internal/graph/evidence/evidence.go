// Package evidence turns proofs about a graph of canonical states back into the agent's own terms.
// It walks the agent from its real initial state and, at each step of the proof, finds a real move
// that leads to the same canonical states, so no step can be an artefact of renaming. This undoes
// the symmetry reduction, as a checker with scalarsets does when it prints a counterexample.
//
// evidence.go decides what is worth showing, and translate.go translates a proof, by the moves that match.go finds.
// unfold.go copies its nodes where the graph takes constants up to renaming too. follow.go translates a plain path of
// keys, and draw.go describes the states around either.
package evidence

import (
	"context"
	"errors"
	"math"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/result"
)

// Position is a state of an agent, with real names.
type Position interface {
	// Key returns the state's key, and its names in an order that is the same for equal keys.
	Key() (key []byte, names []string)
	Belief() result.Belief
	// Witness returns the alternative that decides an atom by itself, or nil.
	Witness(ctx context.Context, atom int) ([]string, error)
	// Moves calls try on enough moves, events and choices to reach every successor in every way, until it returns true.
	Moves(ctx context.Context, try func(Move) bool) error
}

// Obstructed is a Position of an agent that may follow a program.
type Obstructed interface {
	// Obstacles says why the program gives the agent no move. It is nil if there is one, or the program has ended.
	Obstacles(ctx context.Context) ([]result.Obstacle, error)
}

// Move is a real step of a Position.
type Move struct {
	Action   string
	Line     int             // of the program, if the move is one's
	Label    space.Label     // as the graph has it
	Chooses  *result.Binding // set on every space.Choice
	Outcomes []Outcome
}

// shown returns the move as evidence has it, so far without outcomes.
func (m Move) shown() result.Move {
	return result.Move{Action: m.Action, Line: m.Line, Event: m.Label.Kind == space.Event, Chooses: m.Chooses}
}

// Outcome is a real outcome of a Move.
type Outcome struct {
	Sensed result.Observation
	Case   []string    // as in a result.Outcome
	Trail  space.Trail // as the graph has it
	To     Position
}

// shown returns an outcome of evidence with what tells it from the others added.
func (o Outcome) shown(arrival result.Outcome) result.Outcome {
	arrival.Sensed, arrival.Values = o.Sensed.Fields()
	arrival.Case = o.Case
	return arrival
}

// Readable keeps branching evidence to what a person can follow.
var Readable = temporal.Options{Branching: 30, MaxNodes: 2000}

// Evidence that goes through several initial states, or claims something of every successor, is worth reading
// only while it is small.
const (
	MaxStarts        = 8
	maxNodesOfStarts = 16
	maxClaims        = 3
)

// Build returns the evidence for a settled formula. The starts are the roots of the graph.
func Build(ctx context.Context, s *verify.Settlement, formula *property.Formula, starts []Position, options temporal.Options) (*result.Evidence, error) {
	return Checked{Store: s.Explorer.Store(), Graph: s.Graph, Result: s.Result, Drawn: s.Drawn}.Build(ctx, formula, starts, options)
}

// Checked is a verify.Settlement on a graph that need not come from an explorer.
type Checked struct {
	Store  *space.Store
	Graph  *space.Graph
	Result *temporal.Result
	Drawn  int
}

// Build is the function of that name, for such a graph.
func (s Checked) Build(ctx context.Context, formula *property.Formula, starts []Position, options temporal.Options) (*result.Evidence, error) {
	roots := s.Graph.Roots
	if i, err := s.Result.Refuting(ctx, roots); err != nil {
		return nil, err
	} else if i >= 0 {
		roots, starts = roots[i:i+1], starts[i:i+1]
	}
	b, err := s.translate(ctx, formula, roots, starts, options)
	if errors.Is(err, errUnfolding) && options.Branching > 0 { // claims are allowed
		if b, err = s.translate(ctx, formula, roots, starts, temporal.Options{}); errors.Is(err, errUnfolding) {
			b, err = new(builder), nil
		}
	}
	if err != nil {
		return nil, err
	}
	if !isWorthReading(&b.out) {
		b.out, b.shown = result.Evidence{Kind: result.WholeGraph}, nil
	} else {
		b.out.Kind = Kind(&b.out)
	}
	if s.Drawn > 0 {
		b.out.Drawing = Around(ctx, starts, b.shown, b.out.Nodes, s.Drawn)
	}
	return new(b.out), nil // a copy, so that the builder and its graph can be freed
}

// translate proves a formula at some roots, unless they are many.
func (s Checked) translate(ctx context.Context, formula *property.Formula, roots []space.State, starts []Position, options temporal.Options) (*builder, error) {
	b := &builder{Checked: s, patterns: patternTexts(formula), isExact: readsLabels(formula, s.Result.Environment()), most: math.MaxInt}
	for i := 0; i < len(roots) && len(roots) <= MaxStarts; i++ {
		proof, err := s.Result.Prove(ctx, roots[i], options)
		if err != nil {
			return nil, err
		}
		if _, isFolded := starts[i].(Folded); isFolded {
			b.most = len(b.shown) + len(proof.Nodes) + mostCopies(proof, formula, options)
		}
		if err := b.add(ctx, proof, starts[i]); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// isWorthReading is false of evidence that only restates the verdict, once or for many successors.
func isWorthReading(e *result.Evidence) bool {
	claims, shown := 0, false
	for _, n := range e.Nodes {
		claims += len(n.Claims)
		shown = shown || len(n.Claims) == 0 || len(n.Atoms)+len(n.Moves)+len(n.Exhausts) > 0
	}
	if !shown || len(e.Starts) != 1 && len(e.Nodes) > maxNodesOfStarts {
		return false
	}
	return len(e.Nodes[0].Exhausts) == 0 || claims <= maxClaims
}

// Kind classifies evidence that has nodes.
func Kind(e *result.Evidence) result.EvidenceKind {
	kind := result.Trace
	for i, n := range e.Nodes {
		switch {
		case len(e.Starts) > 1 || len(n.Moves) > 1 || len(n.Moves) == 1 && (len(n.Moves[0].Outcomes) > 1 || n.Stays != nil):
			return result.Branching
		case n.Stays != nil && *n.Stays <= i || len(n.Moves) == 1 && n.Moves[0].Outcomes[0].To <= i:
			kind = result.Lasso
		}
	}
	return kind
}

// patternTexts lists the spellings of each pattern, such as move and move(_, _).
func patternTexts(formula *property.Formula) map[int][]string {
	texts := map[int][]string{property.AnyMove: {result.AnyStep}, property.AnyEvent: {result.AnyEvent}}
	for f := range formula.Subformulas() {
		if f.HasPattern() {
			texts[f.Index] = append(texts[f.Index], f.Text)
		}
	}
	return texts
}
