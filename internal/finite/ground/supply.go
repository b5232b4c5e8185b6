package ground

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

// ErrTooWide says that a theory has numbers too many to spell out as atoms.
const ErrTooWide = limit.Reached("the symbolic engine takes no range of more than 1,024 members, and no atom or comparison whose terms have more than 1,048,576 combinations of values")

const (
	errSystemTooLarge = limit.Reached("the system has more than 20,000,000 ground atoms, steps and effects")
)

// Supply is how many objects the system of a problem has room for. It starts with few, and grows where it is short.
type Supply struct {
	problem *Problem
	naming  task.Naming

	schemas []schema       // once a system has been asked for
	worlds  []theory.World // the initial ones, if they have had to be listed

	room  map[stock]int // where it has grown, or the initial worlds need some
	short []stock       // by shortage of the last system
}

// stock is what can be short: the copies of a profile, or the pool of a sort.
type stock struct {
	sort    *theory.Sort
	profile string // its key
}

// schema is an action, lowered for the kept fluents.
type schema struct {
	*theory.Action
	rule         theory.Rule
	pre, misfire theory.Formula
}

// NewSupply returns the least supply for a problem.
func NewSupply(p *Problem) *Supply {
	links := 0
	for _, f := range p.Theory.Fluents {
		if p.Kept.Has(f) {
			links = max(links, len(infinite(f.Params)))
		}
	}
	namings := []task.Naming{task.NoNames, task.ByRoles, task.ByPool}
	return &Supply{problem: p, naming: namings[min(links, 2)], room: map[stock]int{}}
}

// Naming is that of every system of the supply.
func (s *Supply) Naming() task.Naming { return s.naming }

// System grounds the problem with the present supply. A limit is a limit.Reached.
func (s *Supply) System(m *meter.Meter) (*task.System, error) {
	if s.schemas == nil {
		if err := s.lower(m); err != nil {
			return nil, err
		}
	}
	b, err := s.start(m)
	if err != nil {
		return nil, err
	}
	system := b.build()
	if m.Err() != nil {
		return nil, m.Err()
	}
	return system, nil
}

func (s *Supply) lower(m *meter.Meter) error {
	p := s.problem
	if len(p.Theory.Strata(p.Kept)) > 0 {
		return ErrDerived
	}
	c, schemas := contents{fluents: p.Kept, read: slices.Clone(p.Queries)}, make([]schema, len(p.Actions))
	for i, a := range p.Actions {
		if !m.Spend(500) {
			return m.Err()
		}
		schemas[i] = schema{Action: a, rule: p.Theory.Rule(a, p.Kept), pre: theory.Normal(a.Pre), misfire: theory.Misfire(a)}
		c.addAction(a, &schemas[i].rule, a.Pre, schemas[i].misfire)
	}
	if !c.isNarrow(p.Theory, maxRange*maxRange) {
		return ErrTooWide
	}
	s.schemas = schemas
	return nil
}

// Grow makes more room, given the indexes of those Shortages of the last system that are reachable. A limit is a
// limit.Reached.
func (s *Supply) Grow(shortages []int) error {
	largest := 0
	for _, room := range s.room {
		largest = max(largest, room)
	}
	grown := map[stock]bool{}
	for _, i := range shortages {
		stock := s.short[i]
		if grown[stock] {
			continue
		}
		grown[stock] = true
		switch room := s.roomFor(stock); {
		case s.naming == task.ByRoles && room >= maxCopies:
			return errTooManyCopies
		case s.naming == task.ByRoles:
			// Objects pass from profile to profile, so one that is short may well need as much as any other.
			s.room[stock] = min(max(2*room, largest), maxCopies)
		case room >= maxPool:
			return errPoolTooLarge
		default:
			// Each name too many multiplies the states.
			s.room[stock] = min(room+max(1, room/8*2), maxPool)
		}
	}
	return nil
}

func (s *Supply) roomFor(stock stock) int { return max(s.room[stock], 1) }
