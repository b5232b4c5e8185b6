package replay

import (
	"slices"
	"strings"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// belief is the State of a theory.
type belief struct {
	*run
	reference.Arrival
	via   *origin           // nil at a start
	place *reference.Place  // once asked for
	moves *[]reference.Step // that the program allows, likewise
}

// origin is the step that led to a belief.
type origin struct {
	// Leg has only the chosen object, as an argument, if the step is the choice of a quantifier.
	reference.Leg
	old []theory.Object // the names of the belief before, the arguments and the picks
}

// after returns an outcome of a step from b.
func (b *belief) after(move theory.Move, a reference.Arrival) *belief {
	leg := reference.Leg{Move: move, Sensed: a.Sensed, Picked: a.Left.Names()}
	via := &origin{Leg: leg, old: slices.Concat(b.Names, move.Args, leg.Picked)}
	return &belief{run: b.run, Arrival: a, via: via}
}

func (b *belief) locate() reference.Place {
	if b.place == nil {
		b.place = new(b.view.Locate(b.Point))
	}
	return *b.place
}

func (b *belief) Number() int { return b.locate().State }

func (b *belief) Atom(index int) property.Truth { return b.view.Atom(b.Point, index) }

func (b *belief) Enabled(pattern int) bool { return b.view.Enables(b.Point, pattern) }

func (b *belief) Decides(described result.Belief, rest []string, atom int) bool {
	w, ok := b.world(slices.Concat(described.Known, rest))
	alone := reference.Point{Belief: theory.Belief{Names: b.Names, Worlds: []theory.World{w}}, Chosen: b.Chosen, Left: b.Left}
	if !ok || b.view.Atom(alone, atom) != property.Definite(b.view.Property.Atoms[atom].Possible) {
		return false
	}
	return slices.ContainsFunc(described.Alternatives, func(facts []string) bool { return slices.Equal(facts, rest) }) ||
		b.includes([]theory.World{w})
}

func (b *belief) Moves(pattern int) []string { return distinct(describe.Strings(b.steps(pattern))) }

func (b *belief) steps(pattern int) []reference.Step {
	if pattern == property.AnyEvent && !b.view.HasEvents() {
		return nil
	}
	return slices.DeleteFunc(b.view.Steps(b.Point), func(s reference.Step) bool {
		if pattern == property.AnyEvent {
			return !b.view.IsEvent(s.Action)
		}
		return pattern != property.AnyMove && !b.view.Matches(b.Point, s.Move, pattern)
	})
}

// someMove returns a move of the agent's own, if it has one.
func (b *belief) someMove() (theory.Move, bool) {
	for _, s := range b.view.Steps(b.Point) {
		if !b.view.IsEvent(s.Action) {
			return s.Move, true
		}
	}
	return theory.Move{}, false
}

func (b *belief) Matches(action string, pattern int) bool {
	move, _, err := b.module.Step(action)
	return err == nil && b.view.Matches(b.Point, move, pattern)
}

func (b *belief) Do(action string) ([]State, error) {
	ways, err := b.ways(action, 0, nil)
	return slices.Concat(ways...), err
}

// ways returns all the outcomes of each step that is fitting.
func (b *belief) ways(action string, line int, mentioned []int) ([][]State, error) {
	move, err := b.read(action)
	if err != nil {
		return nil, err
	}
	steps, err := b.fitting(move, line, mentioned)
	if err != nil {
		return nil, err
	}
	return eachWay(steps, func(s reference.Step) ([]State, error) {
		outcomes, err := b.do(s, action)
		return seq.Map(outcomes, func(o *belief) State { return o }), err
	})
}

// read reads a ground action that leaves its outcome open.
func (r *run) read(action string) (theory.Move, error) {
	if action == result.End && r.view.Property.Program != nil {
		return theory.Move{Action: reference.End}, nil
	}
	move, picked, err := r.module.Step(action)
	if err != nil {
		return move, errNoAction(action)
	} else if picked != nil {
		return move, invalidf("%s picks an outcome, which the agent cannot", action)
	}
	return move, nil
}

func errNoAction(action string) error { return invalidf("%s is not an action of the theory", action) }

// do returns all the outcomes of a move or an event, whose text is for messages.
func (b *belief) do(step reference.Step, action string) (outcomes []*belief, err error) {
	move := step.Move
	if err := b.checkSorts(move.Args, action); err != nil {
		return nil, err
	} else if move.Action.Kind == theory.Hidden && !b.view.Property.Offline {
		return nil, invalidf("%s is hidden, and so is no step that the agent sees", action)
	}
	arrivals, refusal, err := b.view.Take(b.Point, step)
	if err != nil {
		return nil, asLimit(err)
	} else if refusal != nil {
		return nil, b.refused(move, action, *refusal)
	}
	for _, a := range arrivals {
		outcomes = append(outcomes, b.after(move, a))
	}
	return outcomes, nil
}

func (b *belief) checkSorts(args []theory.Object, action string) error {
	for _, arg := range args {
		clashes := func(o theory.Object) bool {
			return arg.Kind == theory.Named && o.Index == arg.Index && o.Sort != arg.Sort
		}
		if slices.ContainsFunc(b.Names, clashes) {
			return invalidf("%s uses %s with a second sort", action, arg)
		}
	}
	return nil
}

func (b *belief) refused(move theory.Move, action string, w theory.World) error {
	if misfire := b.semantics.MisfireOf(w, move); misfire != nil {
		return invalidf("%s is not possible in %s: %s", action, describeWorld(w), misfire)
	} else if b.view.IsEvent(move.Action) {
		return invalidf("%s is possible in no world", action)
	}
	return invalidf("%s is not known to be executable: its precondition fails in %s", action, describeWorld(w))
}

func describeWorld(w theory.World) string {
	return "the world {" + strings.Join(describe.Strings(w), ", ") + "}"
}

// choose returns the belief to which the choice of a quantifier leads.
func (b *belief) choose(choice result.Binding) (*belief, error) {
	variables := b.view.Property.Variables
	if choice.Quantifier < 0 || choice.Quantifier >= len(variables) || variables[choice.Quantifier].Name != choice.Variable {
		return nil, invalidf("%s is the choice of no quantifier of the property", choice)
	}
	o, ok := b.object(choice.Object, variables[choice.Quantifier].Sort)
	if !ok || o.Kind == theory.Anonymous {
		return nil, invalidf("%s chooses no named object of its sort", choice)
	}
	move := theory.Move{Args: []theory.Object{o}}
	return b.after(move, b.view.Choose(b.Point, choice.Quantifier, o)), b.checkSorts(move.Args, choice.String())
}

// hasChosen reports whether these are the bindings in force.
func (b *belief) hasChosen(described []result.Binding) bool {
	count := 0
	for q, o := range b.Chosen {
		if o == theory.Nothing {
			continue
		}
		if count++; !slices.Contains(described, result.Binding{Quantifier: q, Variable: b.view.Property.Variables[q].Name, Object: o.String()}) {
			return false
		}
	}
	return count == len(described)
}
