package reference

import (
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
)

// View is a theory as one property sees it: online or offline, under its program, and with the objects that its
// quantifiers across states have chosen. It numbers states up to renaming, and turns real steps into the moves of a Model.
type View struct {
	*Semantics
	Property *theory.Property
	Points   []Point // the first that was met of each state

	program *Remainder       // the whole of it
	free    []*theory.Action // those whose steps need no program's leave
	around  map[int][]int    // by quantifier: those that it is in the scope of
	follows bool             // some duty can have a name among its values
	table   Table
	duties  map[int][]Duty // by state, once asked for
}

// Point is a state, with real names. Offline its belief has one world, with no unknown individual.
type Point struct {
	theory.Belief
	Chosen []theory.Object // by quantifier; theory.Nothing where there is none
	Left   *Remainder
}

// Arrival is a Point after a step.
type Arrival struct {
	Point
	Sensed []theory.Object
	// Carry gives its names for the objects of the point before that are still there.
	Carry Renaming
}

// Place is the state that a Point is in.
type Place struct {
	State int
	names Renaming // from those of the point to those of the state; only if duties need them
}

// View fails if the property, whose Formula may be nil, or its program reads a fluent that is not kept.
func (s *Semantics) View(p *theory.Property) (*View, error) {
	for _, q := range p.Atoms {
		if q.WellDefined {
			continue
		} else if err := s.Covers(q.Formula); err != nil {
			return nil, err
		}
	}
	v := &View{Semantics: s, Property: p, around: map[int][]int{}, duties: map[int][]Duty{}}
	v.program, v.free = Begin(p.Program), s.actionsOf(p.Offline)
	if v.program != nil {
		v.free = slices.DeleteFunc(v.free, func(a *theory.Action) bool { return !v.IsEvent(a) })
		for _, c := range v.program.pending {
			if err := s.Covers(c.reads); err != nil {
				return nil, err
			}
		}
	}
	for outer := range p.Formula.Subformulas() {
		if !outer.IsQuantifier() {
			continue
		}
		for inner := range outer.Left.Subformulas() {
			if inner.IsQuantifier() {
				v.around[inner.Index] = append(v.around[inner.Index], outer.Index)
			}
		}
	}
	for _, f := range v.Fairness() {
		v.follows = v.follows || slices.ContainsFunc(VariablesOf(f.Pattern), func(x *theory.Variable) bool { return !x.Sort.Finite })
	}
	return v, nil
}

// Start is the point of a belief at which nothing is chosen yet, and the program has yet to begin.
func (v *View) Start(b theory.Belief) Point {
	return Point{Belief: b, Chosen: slices.Repeat([]theory.Object{theory.Nothing}, len(v.Property.Variables)), Left: v.program}
}

// kept lists the chosen and the picked names, which stay in the belief even if they are in no fact.
func (p Point) kept() []theory.Object { return namesAmong(p.Chosen, p.Left.Names()) }

// bound lists all that a renaming must respect besides the belief.
func (p Point) bound() []theory.Object { return slices.Concat(p.Chosen, p.Left.Objects()) }

func (v *View) bindings(p Point) Bindings {
	bound := Bindings{}
	for q, o := range p.Chosen {
		if o != theory.Nothing {
			bound[v.Property.Variables[q]] = o
		}
	}
	return bound
}

// Renamed applies a renaming that is one-to-one on the names of the point.
func (a Arrival) Renamed(r Renaming) Arrival {
	carry := Renaming{}
	for before, now := range a.Carry {
		carry[before] = r.image(now)
	}
	at := Point{Belief: Rename(a.Belief, r), Chosen: r.Apply(a.Chosen), Left: a.Left.Renamed(r)}
	return Arrival{Point: at, Sensed: r.Apply(a.Sensed), Carry: carry}
}

// Locate numbers the state of a point, from 0.
func (v *View) Locate(p Point) Place {
	place := Place{State: v.table.InternWith(p.Belief, p.bound())}
	if place.State == len(v.Points) {
		v.Points = append(v.Points, p)
	} else if first := v.Points[place.State]; v.follows {
		place.names, _ = IsomorphismWith(p.Belief, p.bound(), first.Belief, first.bound())
	}
	return place
}

// Atom is the value of one of the property's atoms. It is unknown if one of its variables has no object yet.
func (v *View) Atom(p Point, atom int) property.Truth {
	q, bound := v.Property.Atoms[atom], v.bindings(p)
	if q.Done {
		return property.Definite(p.Left.IsDone())
	} else if len(bound) < len(p.Chosen) && slices.ContainsFunc(theory.FreeVariables(q.Formula), func(x *theory.Variable) bool {
		_, isBound := bound[x]
		return !isBound
	}) {
		return property.Unknown
	}
	return property.Definite(v.Answer(p.Belief, q, bound))
}

// Matches reports whether a step from a point is an instance of one of the property's patterns.
func (v *View) Matches(p Point, m theory.Move, pattern int) bool {
	return Matches(v.Property.Patterns[pattern], m, v.bindings(p))
}

// Enables reports whether one of the property's patterns is enabled at a point.
func (v *View) Enables(p Point, pattern int) bool {
	if p.Left != nil && v.Property.Patterns[pattern].Action.Kind == theory.Plain {
		return slices.ContainsFunc(v.Allowed(p.Belief, p.Left), func(s Step) bool { return v.Matches(p, s.Move, pattern) })
	}
	return v.Enabled(p.Belief, v.Property.Patterns[pattern], v.bindings(p))
}

// Steps lists the moves and events of a point, or enough of them for the property and for fairness.
func (v *View) Steps(p Point) []Step {
	if v.follows || len(p.Chosen) > 0 {
		return v.allSteps(p)
	}
	return v.withAllowed(p, v.distinctMovesAmong(p.Belief, v.Property.Patterns, v.free))
}

func (v *View) allSteps(p Point) []Step { return v.withAllowed(p, v.movesAmong(p.Belief, v.free)) }

// withAllowed lists the moves that the program allows, if there is one, and then some that leave it as it is.
func (v *View) withAllowed(p Point, free []theory.Move) (steps []Step) {
	if p.Left != nil {
		steps = v.Allowed(p.Belief, p.Left)
	}
	for _, m := range free {
		steps = append(steps, Step{Move: m, Left: p.Left})
	}
	return steps
}

// FollowsObjects reports whether fairness is owed to objects that are no constants.
func (v *View) FollowsObjects() bool { return v.follows }

// HasEvents reports whether the environment has actions that are steps.
func (v *View) HasEvents() bool { return slices.ContainsFunc(v.theory.Actions, v.IsEvent) }

// IsEvent reports whether the environment takes an action, as a step of its own.
func (v *View) IsEvent(a *theory.Action) bool {
	return a.Kind == theory.Exogenous || a.Kind == theory.Hidden && v.Property.Offline
}

// Take returns all the outcomes of a move or an event or, if it is not possible, a world that shows that. It does not
// ask whether the program allows it.
func (v *View) Take(p Point, s Step) (arrivals []Arrival, refusal *theory.World, err error) {
	var outcomes []Outcome
	next := Point{Chosen: p.Chosen, Left: s.Left}
	switch {
	case s.Action == End:
		outcomes = []Outcome{{Belief: Reduce(p.Belief, next.kept()...)}}
	case v.Property.Offline:
		var beliefs []theory.Belief
		if beliefs, err = v.Successors(p.Belief, s.Move, true, next.kept()...); len(beliefs) == 0 {
			refusal = &p.Worlds[0]
		}
		for _, b := range beliefs {
			outcomes = append(outcomes, Outcome{Belief: b})
		}
	default:
		outcomes, refusal, err = v.Do(p.Belief, s.Move, next.kept()...)
	}
	for _, o := range outcomes {
		next.Belief = o.Belief
		arrivals = append(arrivals, p.arrive(next, o.Sensed))
	}
	return arrivals, refusal, err
}

func (p Point) arrive(at Point, sensed []theory.Object) Arrival {
	carry := Renaming{}
	for _, name := range p.Names {
		if slices.Contains(at.Names, name) {
			carry[name] = name
		}
	}
	return Arrival{Point: at, Sensed: sensed, Carry: carry}
}

// Choose gives a quantifier its object. The quantifiers around it keep theirs, and the others have no more use for one.
func (v *View) Choose(p Point, quantifier int, o theory.Object) Arrival {
	next := v.Start(Split(p.Belief, []theory.Object{o}))
	for _, outer := range v.around[quantifier] {
		next.Chosen[outer] = p.Chosen[outer]
	}
	next.Chosen[quantifier], next.Left = o, p.Left
	next.Belief = Reduce(next.Belief, next.kept()...)
	return p.arrive(next, nil)
}

// AllChoices lists the points to which a quantifier can lead.
func (v *View) AllChoices(p Point, quantifier int) (arrivals []Arrival) {
	for _, o := range Choices(p.Belief, v.Property.Variables[quantifier].Sort) {
		arrivals = append(arrivals, v.Choose(p, quantifier, o))
	}
	return arrivals
}

// Link returns the Move of a real step from a point at some place. It has no outcomes yet.
func (v *View) Link(from Place, m theory.Move) Move {
	m.Args = from.names.Apply(m.Args)
	return Move{AllOutcomes: true, Event: v.IsEvent(m.Action), Fulfils: v.Fulfils(m)}
}

// AddOutcome adds to such a Move an outcome, given the Carry of its Arrival.
func (v *View) AddOutcome(m *Move, from, to Place, carry Renaming) {
	if m.Outcomes = append(m.Outcomes, to.State); !v.follows {
		return
	}
	betweenStates := Renaming{}
	for before, after := range carry {
		betweenStates[from.names.image(before)] = to.names.image(after)
	}
	m.Carries = append(m.Carries, betweenStates)
}

// Describe gives a model of the numbered states all that can be read off a state by itself.
func (v *View) Describe(m *Model) {
	m.Events = v.HasEvents()
	m.Atom = func(state, atom int) property.Truth { return v.Atom(v.Points[state], atom) }
	m.Enabled = func(state, pattern int) bool { return v.Enables(v.Points[state], pattern) }
	m.Due = func(state int) []Duty {
		if _, isKnown := v.duties[state]; !isKnown {
			v.duties[state] = v.Due(v.Points[state])
		}
		return v.duties[state]
	}
}
