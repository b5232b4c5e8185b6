package symbolic

import (
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/logic/mdd"
	"ken.example/ken/internal/support/limit"
)

// Requirement is the weak or strong fairness of one pattern.
type Requirement struct {
	Pattern int
	Strong  bool
	OfEvent bool
}

// Verdict is where a property is true.
type Verdict struct {
	// Holds says that it is true in every initial state, AtSomeStart in some, and Somewhere in some reachable state.
	Holds, AtSomeStart, Somewhere bool

	checker *checker
	formula *formula
}

// checker evaluates the formulas of one property.
type checker struct {
	*Space
	fairness []Requirement
	closed   map[*formula]mdd.Set // pinned
	values   map[*formula]mdd.Set // the present one of each fixpoint's variable
	cores    map[*formula]mdd.Set // of each opAlways, which is always closed, for its witness; pinned
}

const errOutside = limit.Reached("the symbolic engine does not decide this kind of path formula")

// Check decides a property whose pins have been lowered. If the meter stops it, the Space is still fit for use.
func (s *Space) Check(f *property.Formula, fairness []Requirement) (*Verdict, error) {
	v := &Verdict{
		checker: &checker{Space: s, fairness: fairness, closed: map[*formula]mdd.Set{}, values: map[*formula]mdd.Set{}, cores: map[*formula]mdd.Set{}},
		formula: translate(f),
	}
	if v.formula == nil {
		return nil, errOutside
	}
	v.checker.settle(v.formula)
	truth := v.checker.truth(v.formula)
	starts := s.And(s.starts, truth)
	v.Holds, v.AtSomeStart, v.Somewhere = starts == s.starts, starts != mdd.Empty, truth != mdd.Empty
	if err := s.meter.Err(); err != nil {
		return nil, err
	}
	return v, nil
}

// settle evaluates the closed parts of a formula from the inside out. Between two of them only pinned sets are held,
// so all else can be freed there, with what earlier checks and witnesses have left.
func (c *checker) settle(f *formula) {
	if _, isSettled := c.closed[f]; isSettled || !c.meter.Spend(1) {
		return
	}
	for _, g := range f.operands {
		c.settle(g)
	}
	if f.isClosed() {
		c.closed[f] = c.pin(c.evaluate(f))
		c.garbage.Keep()
	}
}

// truth returns the reachable states in which a formula is true. Its closed parts must have been settled.
func (c *checker) truth(f *formula) mdd.Set {
	if f.isClosed() || !c.meter.Spend(1) {
		return c.closed[f]
	}
	return c.evaluate(f)
}

func (s *Space) pin(set mdd.Set) mdd.Set {
	s.Pin(mdd.Relation(set))
	return set
}

func (c *checker) evaluate(f *formula) (set mdd.Set) {
	switch f.op {
	case opAnd:
		set = c.reachable
		for _, g := range f.operands {
			set = c.And(set, c.truth(g))
		}
	case opOr:
		for _, g := range f.operands {
			set = c.Or(set, c.truth(g))
		}
	case opNot:
		set = c.outside(c.truth(f.operands[0]))
	case opAtom:
		set = c.query(f.atom)
	case opNext:
		set = c.before(f.steps, c.truth(f.operands[0]), c.reachable)
	case opStay:
		set = c.Minus(c.truth(f.operands[0]), c.enabled(agentSteps))
	case opUntil:
		goal, bound := c.span(f)
		set = c.leadingTo(f.steps, goal, bound)
	case opAlways:
		invariant := c.truth(f.operands[0])
		c.cores[f] = c.pin(c.fairCore(invariant, c.loops(f)))
		set = c.leadingTo(f.steps, c.cores[f], invariant)
	case opForce:
		set = c.force(c.truth(f.operands[0]))
	case opEnsure:
		set = c.ensure(c.truth(f.operands[0]))
	case opLeast:
		set = c.fixpoint(mdd.Empty, func(z mdd.Set) mdd.Set {
			c.values[f] = z
			return c.truth(f.operands[0])
		})
	case opVariable:
		set = c.values[f.binder]
	}
	return set
}

// span returns the states in which a path for an opUntil may end, and all that it may have.
func (c *checker) span(until *formula) (goal, bound mdd.Set) {
	goal = c.truth(until.operands[1])
	return goal, c.Or(c.truth(until.operands[0]), goal)
}

// outside returns the reachable states that are not in a set.
func (s *Space) outside(set mdd.Set) mdd.Set { return s.Minus(s.reachable, set) }

func (s *Space) query(number int) mdd.Set {
	set, isKnown := s.queries[number]
	if !isKnown {
		if set = s.where(s.system.Queries[number], s.reachable); s.meter.Err() == nil {
			s.queries[number] = s.pin(set)
		}
	}
	return set
}

// fixpoint applies a function until the set stays the same. The function must pin any set that it keeps.
func (s *Space) fixpoint(set mdd.Set, next func(mdd.Set) mdd.Set) mdd.Set {
	for region := s.Begin(); s.meter.Spend(1); region.Keep(set) {
		last := set
		if set = next(last); set == last {
			break
		}
	}
	return set
}
