package horn

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
)

// clause is a conjunction, and what to do with each of its solutions. Just one of derives, asks and collect is set.
type clause struct {
	body        []literal
	absent      []ruleset.Atom
	comparisons []ruleset.Comparison
	bindable    variables // the others stand for `_`

	head    []term
	derives *extent
	asks    *adornment
	collect func() (enough bool)

	rule int       // the one that this was made from
	of   *relation // that it concludes
	// moot is the head of that rule. Where it is known to follow, there is no need to derive it or to ask more.
	moot literal

	values []term
	stages map[string]*stage // by progress
}

type literal struct {
	table   *table
	args    []term
	growing *extent // that the table belongs to, if it may get more rows
}

// progress is how far a join has come.
type progress struct {
	bound                    variables
	joined, compared, denied []bool // for each of the body, the comparisons and the absent atoms
	hasMoot                  bool   // the moot atom has been checked
	// overflowed says that a comparison was left out because of an overflow, which matters only if all else holds.
	overflowed bool
}

func (c *clause) start(bound variables) progress {
	p := progress{
		bound:  make(variables, len(c.values)),
		joined: make([]bool, len(c.body)), compared: make([]bool, len(c.comparisons)), denied: make([]bool, len(c.absent)),
	}
	copy(p.bound, bound)
	return p
}

func (p progress) clone() progress {
	p.bound, p.joined = slices.Clone(p.bound), slices.Clone(p.joined)
	p.compared, p.denied = slices.Clone(p.compared), slices.Clone(p.denied)
	return p
}

func (p progress) key() string {
	var key []byte
	for _, flag := range slices.Concat(p.bound, p.joined, p.compared, p.denied, []bool{p.hasMoot, p.overflowed}) {
		key = append(key, byte(truth(flag)))
	}
	return string(key)
}

// stage is a point in the plan of a join. It checks what can be checked, and then goes on by whichever choice has
// the fewest rows. So a plan is a decision diagram, of which only the parts that are reached get built.
type stage struct {
	conditions []condition
	denials    []denial
	choices    []choice // none at the end
	checksMoot bool
	hasHead    bool // the head is bound, so one solution is enough

	before, after progress // the checks
}

// condition tests a comparison or, if there is a value, uses it to bind an unknown.
type condition struct {
	comparison int
	unknown    term
	value      *ruleset.Expr
}

// denial checks an absent atom.
type denial struct {
	relation *relation
	bound    columns
	key      []term
}

// choice joins one atom of the body.
type choice struct {
	access
	key            []term
	binds, repeats []binding
	atom           int
	next           *stage
}

type binding struct{ column, variable int32 }

const (
	mostChoices = 4
	// mostStages bounds the plan of a long body. Once it has so many, later stages offer no choice.
	mostStages = 512
)

func boundColumns(args []term, bound variables) (c columns) {
	for i, t := range args {
		if bound.binds(t) {
			c |= 1 << i
		}
	}
	return c
}

func (v variables) bindsEach(args []term) bool { return boundColumns(args, v) == every(len(args)) }

func (p *program) plan(c *clause, before progress) *stage {
	key := before.key()
	if s := c.stages[key]; s != nil {
		return s
	}
	p.meter.Add(len(key) + 32)
	s := &stage{before: before, after: before.clone()}
	if c.stages == nil {
		c.stages = map[string]*stage{}
	}
	c.stages[key] = s
	s.planConditions(c)
	s.planChoices(c)
	p.planDenials(c, s)
	s.hasHead = s.after.bound.bindsEach(c.head)
	if c.moot.table != nil && !before.hasMoot && s.after.bound.bindsEach(c.moot.args) {
		s.after.hasMoot = true
		s.checksMoot = c.derives == nil || len(s.choices)+len(s.denials) > 0 // deriving a row checks it anyway
	}
	return s
}

// planConditions puts each test before any equation that it does not need, since solving may add a constant.
func (s *stage) planConditions(c *clause) {
	bound, compared := s.after.bound, s.after.compared
	for again := true; again; {
		for i, comparison := range c.comparisons {
			if !compared[i] && bound.bindsAll(comparison.Left) && bound.bindsAll(comparison.Right) {
				s.conditions, compared[i] = append(s.conditions, condition{comparison: i}), true
			}
		}
		again = false
		for i := 0; i < len(c.comparisons) && !again; i++ {
			if unknown, value, ok := bound.solve(c.comparisons[i]); ok && !compared[i] {
				s.conditions = append(s.conditions, condition{comparison: i, unknown: unknown, value: &value})
				bound.add(unknown)
				compared[i], again = true, true
			}
		}
	}
}

// planChoices takes an atom that is a mere check, or else offers those that share a variable with what is bound first.
func (s *stage) planChoices(c *clause) {
	var atoms []int
	for i, joined := range s.after.joined {
		if !joined {
			atoms = append(atoms, i)
		}
	}
	rank := func(i int) int {
		switch args := c.body[i].args; boundColumns(args, s.after.bound) {
		case every(len(args)):
			return 0
		case boundColumns(args, nil):
			return 2
		}
		return 1
	}
	slices.SortStableFunc(atoms, func(i, j int) int {
		return cmp.Or(cmp.Compare(rank(i), rank(j)), cmp.Compare(c.body[i].table.count, c.body[j].table.count))
	})
	if len(atoms) > 0 && (rank(atoms[0]) == 0 || len(c.stages) > mostStages) {
		atoms = atoms[:1]
	}
	for _, i := range atoms[:min(len(atoms), mostChoices)] {
		l := c.body[i]
		given := boundColumns(l.args, s.after.bound)
		next := newChoice(l.args, given)
		next.access, next.key, next.atom = l.table.by(given, len(l.args)), given.pick(nil, l.args), i
		s.choices = append(s.choices, next)
	}
}

func newChoice(args []term, given columns) (c choice) {
	for column, t := range args {
		switch b := (binding{column: int32(column), variable: int32(^t)}); {
		case given>>column&1 != 0:
		case slices.Contains(args[:column], t):
			c.repeats = append(c.repeats, b)
		default:
			c.binds = append(c.binds, b)
		}
	}
	return c
}

// planDenials leaves to the end an absent atom that takes an evaluation of its own, which may be long or endless.
// It is not worth that just to save a query.
func (p *program) planDenials(c *clause, s *stage) {
	for i, a := range c.absent {
		r, bound := p.relation(a), boundColumns(a.Args, s.after.bound)
		isDue := r.whole != nil || len(s.choices) == 0 && c.asks == nil
		if isDue && !s.after.denied[i] && bound == boundColumns(a.Args, c.bindable) {
			s.denials = append(s.denials, denial{relation: r, bound: bound, key: bound.pick(nil, a.Args)})
			s.after.denied[i] = true
		}
	}
}

// joining returns the progress after one more atom.
func (p progress) joining(c *clause, atom int) progress {
	p = p.clone()
	p.joined[atom] = true
	p.bound.add(c.body[atom].args...)
	return p
}
