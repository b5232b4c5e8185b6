package replay

import (
	"context"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/result"
)

// Theory is a slice of a theory, which is to say some of its fluents, under the plain semantics.
type Theory struct {
	module    *resolve.Module
	semantics *reference.Semantics
	initial   theory.Belief
}

// NewTheory lists the initial worlds, from an init that all the slices of the theory may share.
func NewTheory(ctx context.Context, module *resolve.Module, init *reference.Init, kept theory.FluentSet) (*Theory, error) {
	semantics, err := reference.New(module.Theory, kept)
	if err != nil {
		return nil, Invalid(err.Error())
	}
	t := &Theory{module: module, semantics: semantics}
	t.initial, err = init.Belief(ctx, kept)
	return t, err
}

// RunUntilCancelled is the function of that name, for a replay on a copy of the theory that polls the context.
func (t *Theory) RunUntilCancelled(ctx context.Context, replay func(*Theory) error) error {
	halting := *t
	halting.semantics = t.semantics.Until(ctx)
	return RunUntilCancelled(ctx, func() error { return replay(&halting) })
}

// Starts returns the states at which a property is judged. Offline, an initial world may be named
// in any way, so the evidence, if there is any, decides.
func (t *Theory) Starts(p *theory.Property, e *result.Evidence) ([]State, error) {
	for _, atom := range p.Atoms {
		if err := t.semantics.Covers(atom.Formula); err != nil {
			return nil, Invalid(err.Error())
		}
	}
	run := &run{Theory: t, property: p}
	var starts []State
	for _, b := range reference.Starts(t.initial, p.Offline) {
		if p.Offline {
			b = t.namedAsIn(e, b)
		}
		starts = append(starts, run.with(b))
	}
	return starts, nil
}

// namedAsIn returns an offline start with the names that the evidence gives its individuals, if it has that start.
func (t *Theory) namedAsIn(e *result.Evidence, start theory.Belief) theory.Belief {
	for _, node := range e.Starts {
		if node < 0 || node >= len(e.Nodes) {
			continue
		}
		w, _ := t.world(e.Nodes[node].Belief.Known)
		if named := reference.Name(w); reference.Isomorphic(start, named) {
			return named
		}
	}
	return start
}

// Steps checks that each step of the evidence is possible, and leads to the belief that it says. It returns
// the beliefs reached, which are all that the evidence shows: it may have nodes that no step leads to.
func (t *Theory) Steps(ctx context.Context, e *result.Evidence, offline bool) (reached []theory.Belief, err error) {
	starts, err := t.Starts(&theory.Property{Offline: offline}, e)
	if err != nil {
		return nil, err
	}
	w, err := walk(ctx, e, starts)
	if err != nil {
		return nil, err
	}
	for _, node := range w.reached {
		reached = append(reached, w.nodes[node].(*belief).Belief)
	}
	return reached, nil
}

// StartsAs reports whether the initial belief is the one described.
func (t *Theory) StartsAs(described result.Belief) bool { return t.start().Is(described) }

// run is what the beliefs of one replay share: the property, and the table that numbers them.
type run struct {
	*Theory
	property *theory.Property
	table    reference.Table
}

// belief is the State of a theory.
type belief struct {
	*run
	theory.Belief
}

func (r *run) with(b theory.Belief) *belief { return &belief{run: r, Belief: b} }

func (b *belief) Number() int { return b.table.Intern(b.Belief) }

func (b *belief) Atom(index int) property.Truth {
	return property.Definite(b.semantics.Answer(b.Belief, b.property.Atoms[index], nil))
}

func (b *belief) Decides(described result.Belief, rest []string, atom int) bool {
	w, ok := b.world(slices.Concat(described.Known, rest))
	if query := b.property.Atoms[atom]; !ok || reference.Holds(w, query.Formula) != query.Possible {
		return false
	}
	return slices.ContainsFunc(described.Alternatives, func(facts []string) bool { return slices.Equal(facts, rest) }) ||
		reference.Equal(b.Belief, theory.Belief{Names: b.Names, Worlds: append(slices.Clip(b.Worlds), w)})
}

func (b *belief) Moves(pattern int) []string {
	moves := b.semantics.DistinctMoves(b.Belief, b.property.Patterns, b.property.Offline)
	if pattern != property.AnyMove {
		moves = slices.DeleteFunc(moves, func(m theory.Move) bool { return !reference.Matches(b.property.Patterns[pattern], m, nil) })
	}
	return describe.Strings(moves)
}

func (b *belief) Matches(action string, pattern int) bool {
	move, _, err := b.module.Move(action)
	return err == nil && reference.Matches(b.property.Patterns[pattern], move, nil)
}

func (b *belief) Do(action string) ([]Outcome, error) {
	move, picked, err := b.module.Move(action)
	if err != nil {
		return nil, errNoAction(action)
	} else if picked != nil {
		return nil, invalidf("%s picks an outcome, which the agent cannot", action)
	}
	return b.do(move, action)
}

func errNoAction(action string) error { return invalidf("%s is not an action of the theory", action) }

// do returns all the outcomes of a move, whose text is for messages.
func (b *belief) do(move theory.Move, action string) ([]Outcome, error) {
	for _, arg := range move.Args {
		clashes := func(o theory.Object) bool {
			return arg.Kind == theory.Named && o.Index == arg.Index && o.Sort != arg.Sort
		}
		if slices.ContainsFunc(b.Names, clashes) {
			return nil, invalidf("%s uses %s with a second sort", action, arg)
		}
	}
	results, refusal, err := b.semantics.Do(b.Belief, move)
	if err != nil {
		return nil, err
	} else if refusal != nil {
		return nil, invalidf("%s is not known to be executable: its precondition fails in %s", action, describeWorld(*refusal))
	}
	var outcomes []Outcome
	if b.property.Offline {
		successors, err := b.semantics.Successors(b.Belief, move, true)
		for _, next := range successors {
			outcomes = append(outcomes, Outcome{State: b.with(next)})
		}
		return outcomes, err
	}
	for _, r := range results {
		sensed, _ := result.Observation(describe.Strings(r.Sensed)).Fields()
		outcomes = append(outcomes, Outcome{Sensed: sensed, State: b.with(r.Belief)})
	}
	return outcomes, nil
}

func describeWorld(w theory.World) string {
	return "the world {" + strings.Join(describe.Strings(w), ", ") + "}"
}

func (b *belief) Renamed(names map[string]string) (State, error) {
	renaming, taken := reference.Renaming{}, map[int]bool{}
	for _, name := range b.Names {
		to, ok := name, true
		if text, renamed := names[name.String()]; renamed {
			to, ok = b.object(text, name.Sort)
		}
		if !ok || to.Kind != theory.Named || taken[to.Index] {
			return nil, Invalid("a renaming is not one-to-one")
		}
		renaming[name], taken[to.Index] = to, true
	}
	return b.with(reference.Rename(b.Belief, renaming)), nil
}

func (b *belief) Is(described result.Belief) bool {
	other := theory.Belief{Names: b.Names}
	alternatives := described.Alternatives
	if len(alternatives) == 0 {
		alternatives = [][]string{nil}
	}
	for _, rest := range alternatives {
		w, ok := b.world(slices.Concat(described.Known, rest))
		if !ok {
			return false
		}
		other.Worlds = append(other.Worlds, w)
	}
	if !slices.Equal(slices.Sorted(slices.Values(described.Names)), slices.Sorted(slices.Values(describe.Strings(b.Names)))) {
		return false
	}
	if described.Unsure != nil && !b.hasExactly(slices.Concat(described.Known, described.Unsure)) {
		return false
	}
	if described.Omitted > 0 { // what is listed must be among the worlds
		other.Worlds = append(other.Worlds, b.Worlds...)
		return len(b.Worlds) == len(alternatives)+described.Omitted && len(reference.Reduce(other).Worlds) == len(b.Worlds) &&
			b.knows(described.Known)
	}
	return reference.Equal(b.Belief, other)
}
