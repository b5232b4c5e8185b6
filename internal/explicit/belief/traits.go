package belief

import (
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// traits is what a system works out once about its program.
type traits struct {
	program *world.Program
	offline bool
	single  bool // every belief is one world, with no unknown individual
	pinned  bool // some pattern reads a pin
	follows bool // some pattern has a variable, so objects are followed from state to state

	schemas   []schema       // by Action.Index
	variables [][]int        // by pattern, its variablePlaces
	nameSorts []*theory.Sort // that a name can have
}

func newTraits(p *world.Program, offline bool) traits {
	t := traits{program: p, offline: offline, pinned: p.HasPins(), follows: p.Follows(), variables: seq.Map(p.Patterns, variablePlaces)}
	t.single = offline || p.Certain && p.Deterministic && !slices.ContainsFunc(p.Actions, isHidden)
	t.schemas, t.nameSorts = t.listSchemas(), t.listNameSorts()
	return t
}

// schema is how a system treats the instances of an action.
type schema struct {
	*theory.Action
	kind space.Kind
	// unseen actions are no steps: beliefs are closed under them.
	unseen bool
	// partial is set on an event that may be possible in only some worlds of a belief. Its arguments decide which
	// worlds survive, so no idle instance can stand for another, and they all count as active.
	partial    bool
	hasIdle    bool
	sensesTerm bool
}

func (t *traits) listSchemas() []schema {
	p := t.program
	schemas := make([]schema, len(p.Theory.Actions))
	for _, a := range p.Actions {
		c := schema{Action: a, unseen: a.Kind == theory.Hidden && !t.offline}
		switch a.Kind {
		case theory.Plain:
			c.kind = space.Move
		case theory.Exogenous, theory.Hidden:
			c.kind = space.Event
		case theory.Pin:
			c.kind = space.Choice
		}
		c.partial = a.Kind == theory.Exogenous && !t.single
		c.hasIdle = p.HasIdle(a.Index) && !c.partial
		c.sensesTerm = slices.ContainsFunc(a.Senses, func(sense theory.Sense) bool { return sense.Term != nil })
		schemas[a.Index] = c
	}
	return schemas
}

// schemaOf returns the schema of a ground action.
func (t *traits) schemaOf(move world.Tuple) *schema { return &t.schemas[t.program.Moves.Index(move)] }

func isHidden(a *theory.Action) bool  { return a.Kind == theory.Hidden }
func isGuarded(a *theory.Action) bool { return a.Guard != nil }

// listNameSorts goes by how names come in: with the first belief, as arguments, as sensed values and, offline, as any object of a world.
func (t *traits) listNameSorts() []*theory.Sort {
	sorts := slices.Clone(t.program.Moves.OpenSorts())
	add := func(sort *theory.Sort) {
		if slices.Contains(t.program.Facts.OpenSorts(), sort) && !slices.Contains(sorts, sort) {
			sorts = append(sorts, sort)
		}
	}
	for _, a := range t.program.Actions {
		for _, sense := range a.Senses {
			if sense.Term != nil {
				add(theory.SortOf(sense.Term))
			}
		}
	}
	for _, name := range t.program.Names {
		add(name.Sort)
	}
	if t.offline {
		for _, sort := range t.program.Facts.OpenSorts() {
			add(sort)
		}
	}
	return sorts
}
