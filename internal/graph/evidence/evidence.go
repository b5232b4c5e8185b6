// Package evidence turns proofs about a graph of canonical states back into the agent's own terms.
// It walks the agent from its real initial state and, at each step of the proof, finds a real move
// that leads to the same canonical states, so no step can be an artefact of renaming. This undoes
// the symmetry reduction, as a checker with scalarsets does when it prints a counterexample.
//
// evidence.go translates a proof, by the moves that match.go finds. follow.go translates a plain path of keys, and
// draw.go describes the states around either.
package evidence

import (
	"context"
	"slices"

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

// Move is a real step of a Position.
type Move struct {
	Action   string
	Label    space.Label     // as the graph has it
	Chooses  *result.Binding // set on every space.Choice
	Outcomes []Outcome
}

// shown returns the move as evidence has it, so far without outcomes.
func (m Move) shown() result.Move {
	return result.Move{Action: m.Action, Event: m.Label.Kind == space.Event, Chooses: m.Chooses}
}

// Outcome is a real outcome of a Move.
type Outcome struct {
	Sensed result.Observation
	Trail  space.Trail // as the graph has it
	To     Position
}

// shown returns an outcome of evidence with what was sensed added.
func (o Outcome) shown(arrival result.Outcome) result.Outcome {
	arrival.Sensed, arrival.Values = o.Sensed.Fields()
	return arrival
}

// Readable keeps branching evidence to what a person can follow.
var Readable = temporal.Options{Branching: 30, MaxNodes: 2000}

// Evidence that goes through several initial states, or claims something of every successor, is worth reading
// only while it is small.
const (
	maxStarts        = 8
	maxNodesOfStarts = 16
	maxClaims        = 3
)

// Build returns the evidence for a settled formula. The starts are the roots of the graph.
func Build(ctx context.Context, s *verify.Settlement, formula *property.Formula, starts []Position, options temporal.Options) (*result.Evidence, error) {
	roots := s.Graph.Roots
	if i := slices.IndexFunc(roots, func(r space.State) bool { return s.Result.At(r) == property.No }); i >= 0 {
		roots, starts = roots[i:i+1], starts[i:i+1]
	}
	b := &builder{Settlement: s, patterns: patternTexts(formula), isExact: readsLabels(formula, s.Result.Environment())}
	for i := 0; i < len(roots) && len(roots) <= maxStarts; i++ {
		proof, err := s.Result.Prove(ctx, roots[i], options)
		if err != nil {
			return nil, err
		}
		if err := b.add(ctx, proof, starts[i]); err != nil {
			return nil, err
		}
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

// builder translates proofs, one for each start, breadth first.
type builder struct {
	*verify.Settlement
	patterns map[int][]string
	isExact  bool // a real move must have the very label and trails of the proof's
	out      result.Evidence
	shown    []Position // by node of out

	// Of the proof being translated:
	first     int        // the place in out of the proof's root
	queue     []int      // nodes of the proof, in the order of out
	positions []Position // by node of the proof
	places    []int      // in out, by node of the proof
}

// add appends the translation of a proof whose root is at start.
func (b *builder) add(ctx context.Context, proof *temporal.Proof, start Position) error {
	b.first, b.queue = len(b.out.Nodes), nil
	b.positions, b.places = make([]Position, len(proof.Nodes)), make([]int, len(proof.Nodes))
	b.out.Starts = append(b.out.Starts, b.reach(0, start).To)
	for i := 0; i < len(b.queue); i++ {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		node, err := b.node(ctx, &proof.Nodes[b.queue[i]], b.positions[b.queue[i]])
		if err != nil {
			return err
		}
		b.out.Nodes, b.shown = append(b.out.Nodes, node), append(b.shown, b.positions[b.queue[i]])
	}
	return nil
}

// reach arrives at a node of the proof. The first arrival gives the node its names.
func (b *builder) reach(node int, at Position) result.Outcome {
	if b.positions[node] == nil {
		b.positions[node], b.places[node] = at, b.first+len(b.queue)
		b.queue = append(b.queue, node)
		return result.Outcome{To: b.places[node]}
	}
	outcome := result.Outcome{To: b.places[node], Renaming: map[string]string{}}
	_, from := at.Key()
	_, to := b.positions[node].Key()
	for i, name := range from {
		if name != to[i] {
			outcome.Renaming[name] = to[i]
		}
	}
	return outcome
}

// node translates a node of the proof, at its real position.
func (b *builder) node(ctx context.Context, n *temporal.Node, at Position) (result.Node, error) {
	out := result.Node{Belief: at.Belief(), Shows: n.Shows.String(), Instances: n.Instances}
	for _, atom := range n.Atoms {
		world, err := at.Witness(ctx, atom.Formula.Index)
		if err != nil {
			return out, err
		}
		listWorld(&out.Belief, world)
		out.Atoms = append(out.Atoms, result.Claim{Formula: atom.Formula.String(), Holds: atom.Holds, World: world})
	}
	for _, claim := range n.Claims {
		out.Claims = append(out.Claims, result.Claim{Formula: claim.Formula.String(), Holds: claim.Holds})
	}
	for _, step := range n.Steps {
		if err := b.step(ctx, &out, n.State, at, step); err != nil {
			return out, err
		}
	}
	return out, nil
}

// step adds a step of the proof to a node.
func (b *builder) step(ctx context.Context, out *result.Node, from space.State, at Position, step temporal.Step) error {
	if step.Repeats != temporal.NoNode {
		out.Stays = new(b.reach(step.Repeats, at).To)
	}
	texts := b.patterns[step.Pattern]
	for _, move := range step.Moves {
		found, err := b.move(ctx, from, at, step.Pattern, move)
		if err != nil {
			return err
		}
		if found.Chooses != nil { // a quantifier always has some choice
			texts = []string{result.AnyChoice(found.Chooses.Quantifier)}
		}
		if !slices.ContainsFunc(out.Moves, func(m result.Move) bool { return isSameMove(m, found) }) {
			out.Moves = append(out.Moves, found)
		}
	}
	for _, text := range texts {
		if step.Every && !slices.Contains(out.Exhausts, text) {
			out.Exhausts = append(out.Exhausts, text)
		}
	}
	return nil
}

func isSameMove(a, b result.Move) bool {
	return a.Action == b.Action && (a.Chooses == nil || b.Chooses != nil && *a.Chooses == *b.Chooses) &&
		slices.EqualFunc(a.Outcomes, b.Outcomes, func(a, b result.Outcome) bool { return a.To == b.To })
}

// listWorld makes sure that a deciding world is not among those that a large belief leaves out.
func listWorld(b *result.Belief, world []string) {
	if b.Omitted > 0 && world != nil && !slices.ContainsFunc(b.Alternatives, func(w []string) bool { return slices.Equal(w, world) }) {
		b.Alternatives = append(b.Alternatives, world)
		b.Omitted--
	}
}
