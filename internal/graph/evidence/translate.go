package evidence

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/result"
)

// builder translates proofs, one for each start, breadth first.
type builder struct {
	Checked
	patterns map[int][]string
	isExact  bool // a real move must have the very label and trails of the proof's
	out      result.Evidence
	shown    []Position // by node of out, those yet to be written included

	// Of the proof being translated:
	proof  *temporal.Proof
	queue  [][]int        // the nodes of the proof that each unwritten node of out stands for, which are in one state
	places map[copyOf]int // the first node of out that stands for it alone
	named  map[naming]int // every node of out
	most   int            // how many nodes out may have
}

// copyOf is a node of the proof, in one of its guises.
type copyOf struct {
	node  int
	guise string
}

// naming spells some nodes of a proof, and the names that a position gives the objects of their state.
type naming string

// add appends the translation of a proof whose root is at start.
func (b *builder) add(ctx context.Context, proof *temporal.Proof, start Position) error {
	b.proof, b.places, b.named = proof, map[copyOf]int{}, map[naming]int{}
	b.out.Starts = append(b.out.Starts, b.reach(0, start).To)
	for ; len(b.queue) > 0; b.queue = b.queue[1:] {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		node, err := b.node(ctx, b.queue[0], b.shown[len(b.out.Nodes)])
		if err != nil {
			return err
		}
		if b.out.Nodes = append(b.out.Nodes, node); len(b.shown) > b.most {
			return errUnfolding
		}
	}
	return nil
}

// place returns the node of out that stands for some nodes of the proof, under the very names of a position.
func (b *builder) place(nodes []int, at Position) int {
	guise, names := b.guise(at)
	key, first := naming(fmt.Sprint(nodes, names, guise)), copyOf{node: nodes[0], guise: guise}
	place, isKnown := b.named[key]
	if !isKnown {
		place = len(b.shown)
		b.named[key], b.queue, b.shown = place, append(b.queue, nodes), append(b.shown, at)
	}
	if _, isReached := b.places[first]; !isReached && len(nodes) == 1 {
		b.places[first] = place
	}
	return place
}

// reach arrives at a node of the proof by a move. The first arrival gives the node its names.
func (b *builder) reach(node int, at Position) result.Outcome {
	guise, from := b.guise(at)
	place, isReached := b.places[copyOf{node: node, guise: guise}]
	if !isReached {
		return result.Outcome{To: b.place([]int{node}, at)}
	}
	_, to := b.guise(b.shown[place])
	return result.Outcome{To: place, Renaming: renaming(from, to)}
}

// renaming maps each name of one list to its counterpart in another, where they differ.
func renaming(from, to []string) map[string]string {
	renamed := map[string]string{}
	for i, name := range from {
		if name != to[i] {
			renamed[name] = to[i]
		}
	}
	return renamed
}

// node translates some nodes of the proof into one, at their real position.
//
// A state has only one stay, which renames nothing. So it leads to one node, which shows all that the proof needs after
// it, as in the subset construction, and is a copy if the proof has been there under other names.
func (b *builder) node(ctx context.Context, nodes []int, at Position) (result.Node, error) {
	out := result.Node{Belief: at.Belief()}
	var shows *property.Formula
	var afterStay []int
	for _, number := range nodes {
		n := &b.proof.Nodes[number]
		if shows == nil {
			shows = n.Shows
		} else {
			shows = &property.Formula{Op: property.And, Left: shows, Right: n.Shows}
		}
		if err := addClaims(ctx, &out, n, at); err != nil {
			return out, err
		}
		for _, step := range n.Steps {
			if step.Repeats != temporal.NoNode {
				afterStay = append(afterStay, step.Repeats)
			}
			if err := b.step(ctx, &out, n, at, step); err != nil {
				return out, err
			}
		}
	}
	out.Shows = shows.String()
	if slices.Sort(afterStay); afterStay != nil {
		out.Stays = new(b.place(slices.Compact(afterStay), at))
	}
	var err error
	if obstructed, ok := at.(Obstructed); ok && (out.Moves == nil || out.Stays != nil || slices.Contains(out.Exhausts, result.AnyStep)) {
		out.Stuck, err = obstructed.Obstacles(ctx)
	}
	return out, err
}

// addClaims adds to a node all that one of the proof says of its state.
func addClaims(ctx context.Context, out *result.Node, n *temporal.Node, at Position) error {
	for _, atom := range n.Atoms {
		world, err := at.Witness(ctx, atom.Formula.Index)
		if err != nil {
			return err
		}
		listWorld(&out.Belief, world)
		out.Atoms = addClaim(out.Atoms, atom, world)
	}
	for _, atom := range n.Enabled {
		out.Atoms = addClaim(out.Atoms, atom, nil)
	}
	for _, claim := range n.Claims {
		out.Claims = addClaim(out.Claims, claim, nil)
	}
	for _, instance := range n.Instances {
		if !slices.Contains(out.Instances, instance) {
			out.Instances = append(out.Instances, instance)
		}
	}
	return nil
}

func addClaim(claims []result.Claim, c temporal.Claim, world []string) []result.Claim {
	text := c.Formula.String()
	if slices.ContainsFunc(claims, func(known result.Claim) bool { return known.Formula == text && known.Holds == c.Holds }) {
		return claims
	}
	return append(claims, result.Claim{Formula: text, Holds: c.Holds, World: world})
}

// step adds the moves of a step of the proof to a node.
func (b *builder) step(ctx context.Context, out *result.Node, from *temporal.Node, at Position, step temporal.Step) error {
	moves, err := b.moves(ctx, from, at, step)
	if err != nil {
		return err
	}
	texts := b.patterns[step.Pattern]
	for _, found := range moves {
		if found.Chooses != nil { // a quantifier always has some choice
			texts = []string{result.AnyChoice(found.Chooses.Quantifier)}
		}
		if !slices.ContainsFunc(out.Moves, func(m result.Move) bool { return isSameMove(m, found) }) {
			out.Moves = append(out.Moves, found)
		}
	}
	for i := 0; step.Every && i < len(texts); i++ {
		exhaust(out, texts[i], moves)
	}
	return nil
}

// exhaust records that some moves stand for all the steps that match a pattern.
func exhaust(out *result.Node, pattern string, moves []result.Move) {
	if !slices.Contains(out.Exhausts, pattern) {
		out.Exhausts = append(out.Exhausts, pattern)
	}
	if !result.IsActionPattern(pattern) {
		return
	} else if out.Matching == nil {
		out.Matching = map[string]result.Matching{}
	}
	switch {
	case len(moves) > 0 && isGround(pattern, moves[0].Action):
		out.Matching[pattern] = result.MatchesItself
	case len(moves) > 0:
		out.Matching[pattern] = result.MatchesSome
	case out.Matching[pattern] == "": // under a quantifier, one text spells several patterns
		out.Matching[pattern] = result.MatchesNone
	}
}

// isGround reports whether a pattern gives every argument of an action that matches it.
func isGround(pattern, action string) bool {
	words := func(call string) []string {
		return strings.FieldsFunc(call, func(r rune) bool { return strings.ContainsRune("(, )", r) })
	}
	given := words(pattern)
	return len(given) >= len(words(action)) && !slices.Contains(given, "_")
}

// moves finds the real moves for a step of the proof.
func (b *builder) moves(ctx context.Context, from *temporal.Node, at Position, step temporal.Step) (moves []result.Move, err error) {
	if folded, ok := at.(Folded); ok && step.Every {
		return b.everyMove(ctx, from, folded, step)
	}
	for _, move := range step.Moves {
		found, err := b.move(ctx, from.State, at, step.Pattern, move)
		if err != nil {
			return nil, err
		}
		moves = append(moves, found)
	}
	return moves, nil
}

func isSameMove(a, b result.Move) bool {
	return a.Action == b.Action && a.Line == b.Line && (a.Chooses == nil || b.Chooses != nil && *a.Chooses == *b.Chooses) &&
		slices.EqualFunc(a.Outcomes, b.Outcomes, func(a, b result.Outcome) bool { return a.To == b.To })
}

// listWorld makes sure that a deciding world is not among those that a large belief leaves out.
func listWorld(b *result.Belief, world []string) {
	if b.Omitted > 0 && world != nil && !slices.ContainsFunc(b.Alternatives, func(w []string) bool { return slices.Equal(w, world) }) {
		b.Alternatives = append(b.Alternatives, world)
		b.Omitted--
	}
}
