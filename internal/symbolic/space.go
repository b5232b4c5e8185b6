// Package symbolic checks properties on the graph of a theory's single worlds, with sets of states kept as decision
// diagrams (Burch, Clarke, McMillan, Dill and Hwang, "Symbolic model checking: 10^20 states and beyond", 1992).
//
// Package ground makes the theory a finite system, and package layout gives its atoms to levels. Conditions become
// sets and steps become relations (encode.go, relation.go), and saturation finds the reachable states (space.go), with
// the levels one way up or the other (race.go). All later sets are subsets of those.
//
// A property is restated with a few existential operators and negation (formula.go, path.go), which are evaluated by
// fixpoints (check.go): over fair paths (fair.go), and for `ensure` as a game (ensure.go). A verdict's witness is
// made of shortest paths and fair loops (witness.go, choose.go, lasso.go).
package symbolic

import (
	"errors"
	"math/big"
	"slices"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/finite/layout"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/mdd"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// Space is the reachable states of a theory. It serves one goroutine, and counts all its work on one meter.
type Space struct {
	*encoder
	starts, reachable mdd.Set
	relations         []mdd.Relation // by step
	bundles           map[selector]*bundle
	queries           map[int]mdd.Set
	// garbage has all but the literals. It is collected only where every set still wanted is pinned.
	garbage mdd.Region
}

var errUnlisted = errors.New("a reachable state has a local state that the layout lacks")

// Explore finds the reachable states, with more objects each time that they show a shortage. Its diagrams take at
// most so many bytes.
func Explore(m *meter.Meter, p *ground.Problem, memory int64) (*Space, error) {
	for supply := ground.NewSupply(p); ; {
		system, err := supply.System(m)
		if err != nil {
			return nil, err
		}
		levels, err := layout.New(m, system)
		if err != nil {
			return nil, err
		}
		s, err := race(m, system, levels, memory)
		if err != nil {
			return nil, err
		}
		var short []int
		for i, shortage := range system.Shortages {
			if s.where(shortage, s.reachable) != mdd.Empty {
				short = append(short, i)
			}
		}
		if m.Err() != nil {
			return nil, m.Err()
		} else if short == nil {
			return s, nil
		} else if err := supply.Grow(short); err != nil {
			return nil, err
		}
	}
}

func explore(e *encoder) (*Space, error) {
	s := &Space{encoder: e, bundles: map[selector]*bundle{}, queries: map[int]mdd.Set{}, garbage: e.Begin()}
	for i := range s.system.Steps {
		s.relations = append(s.relations, s.relation(&s.system.Steps[i]))
		s.Pin(s.relations[i])
		s.garbage.Keep(s.unlisted)
	}
	s.starts = s.pin(s.initial())
	s.reachable = s.pin(s.bundle(everyStep).Closure(s.starts, mdd.All))
	s.garbage.Keep(s.unlisted)
	if escapes := s.And(s.unlisted, s.reachable); s.meter.Err() != nil {
		return nil, s.meter.Err()
	} else if escapes != mdd.Empty {
		return nil, errUnlisted
	}
	return s, nil
}

// Naming says how the states hold objects. Unless it is by a pool, the counts are those of the theory's graph.
func (s *Space) Naming() task.Naming { return s.system.Naming }

// Size counts the initial states and all of them.
func (s *Space) Size() (starts, states *big.Int, err error) {
	return s.Count(s.starts), s.Count(s.reachable), s.meter.Err()
}

// Transitions counts the pairs of states that a step links.
func (s *Space) Transitions() (*big.Int, error) {
	return s.bundle(everyStep).Transitions(s.reachable), s.meter.Err()
}

// HasTaken reports whether an action has a step in some state. Under a program, all the actions with one original
// count as one.
func (s *Space) HasTaken(a *theory.Action) (bool, error) {
	return s.hasStep(func(step *task.Step) bool { return step.Move.Action.Original() == a.Original() })
}

// Matches reports whether a step of some state matches a pattern.
func (s *Space) Matches(pattern int) (bool, error) { return s.hasStep(matching(pattern).selects) }

func (s *Space) hasStep(isWanted func(*task.Step) bool) (bool, error) {
	found := slices.ContainsFunc(s.system.Steps, func(step task.Step) bool {
		return isWanted(&step) && s.where(step.Pre, s.reachable) != mdd.Empty
	})
	return found, s.meter.Err()
}

// Misfired lists the actions that misfire in some state.
func (s *Space) Misfired() (actions []*theory.Action, err error) {
	for _, misfire := range s.system.Misfires {
		if s.where(misfire.When, s.reachable) != mdd.Empty {
			actions = append(actions, misfire.Action)
		}
	}
	return actions, s.meter.Err()
}

// Diagram is a set of worlds. Each has the Fixed facts, and those of one value of each level along a path from the
// root.
type Diagram struct {
	Fixed   theory.World
	Levels  [][][]theory.Fact // by level and value
	ByRoles bool
	Nodes   []mdd.Node
	Root    int
}

// Diagram returns the reachable states, which are the certificate of every invariant.
func (s *Space) Diagram() *Diagram {
	d := &Diagram{Fixed: s.system.Fixed, ByRoles: s.Naming() == task.ByRoles}
	d.Nodes, d.Root = s.Export(s.reachable)
	for _, level := range s.layout.Levels {
		d.Levels = append(d.Levels, seq.Map(level.States, func(atoms []task.Atom) (facts []theory.Fact) {
			for _, atom := range atoms {
				facts = append(facts, s.system.Facts[atom]...)
			}
			return facts
		}))
	}
	return d
}
