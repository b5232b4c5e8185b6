package ground

import (
	"maps"
	"slices"

	"ken.example/ken/internal/finite/seminaive"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
)

// relaxation is a Datalog program whose least model has every fact that may ever hold, and every instance of an action
// that may ever be possible (Helmert, "Concise finite-domain representations for PDDL planning tasks", AIJ 2009). It starts
// from the facts of all the initial worlds, takes every branch and deletes nothing. What it cannot say of a condition, it
// leaves out.
type relaxation struct {
	*grounder
	relations  []*seminaive.Relation // by fluent; nil until it is needed
	isBounded  theory.FluentSet      // its table lists what may hold at the start, and its adds have plain arguments
	identities map[*theory.Sort]*seminaive.Relation
	rules      []seminaive.Rule
}

// scope has the Datalog variable for each of the theory's.
type scope map[*theory.Variable]*seminaive.Variable

const (
	// maxBodies bounds the rules that one condition is split into, unless a single disjunction has more cases.
	maxBodies  = 16
	maxProduct = 1 << 20

	maxReached        = 40_000_000
	errReachesTooMuch = limit.Reached("the facts and actions that may be reachable have more than 40,000,000 names and arguments")
)

// reach finds the instances of the operators, and completes the tables of the fluents that change or are derived.
func (g *grounder) reach(operators []operator, derived []*theory.Fluent) {
	x := &relaxation{grounder: g, relations: make([]*seminaive.Relation, len(g.tables)), identities: map[*theory.Sort]*seminaive.Relation{}}
	x.isBounded = seq.Map(g.tables, func(t *table) bool { return t.closed })
	for _, o := range operators {
		o.rule.Walk(func(r *theory.Rule) {
			for _, add := range r.Adds {
				x.isBounded[add.Fluent.Index] = x.isBounded.Has(add.Fluent) && isPlain(add)
			}
		})
	}
	x.defineAll(derived)
	for i := 0; i < len(operators) && g.running(); i++ {
		o, s := &operators[i], scope{}.with(operators[i].Params)
		instance := seminaive.Atom{Relation: &o.instances, Args: s.args(theory.Terms(o.Params))}
		x.conclude(instance, x.require([]seminaive.Rule{{}}, o.useful(), s))
		x.effects(&o.rule, []seminaive.Rule{{Body: []seminaive.Atom{instance}}}, s)
	}
	seminaive.Solve(g.meter, x.rules, maxReached, errReachesTooMuch)
	for i, t := range g.tables {
		if t.complete = x.isBounded[i] && !t.static; t.complete && x.relations[i] != nil {
			x.fill(t, x.relations[i])
		}
	}
}

// closeTables closes those of which init has given each tuple a row, and marks those that it leaves in no doubt.
func (g *grounder) closeTables() {
	for _, t := range g.tables {
		if !t.closed && float64(len(t.rows)) == tupleCount(t.fluent.Params) {
			g.listPossible(t, t.rows)
			t.closed = true
		}
		t.isKnown = t.closed && !slices.ContainsFunc(t.possible, func(r *row) bool { return r.start == property.Unknown })
	}
}

func tupleCount(params []*theory.Variable) float64 {
	count := 1.0
	for _, p := range params {
		count *= float64(p.Sort.Size())
	}
	return count
}

// define adds the rules of a derived fluent, unless one of them would list more than maxProduct tuples for a single match.
// The fluent is then taken to hold of anything, and costs only the atoms that are read.
func (x *relaxation) define(f *theory.Fluent) {
	s := scope{}.with(f.Params)
	bodies := x.require([]seminaive.Rule{{}}, theory.Normal(f.Definition), s)
	if slices.ContainsFunc(bodies, func(body seminaive.Rule) bool {
		return maxProduct < tupleCount(slices.DeleteFunc(slices.Clone(f.Params), func(p *theory.Variable) bool {
			return slices.ContainsFunc(body.Body, func(a seminaive.Atom) bool { return slices.Contains(a.Args, s[p]) })
		}))
	}) {
		x.isBounded[f.Index] = false
		return
	}
	x.conclude(x.atom(theory.Atom{Fluent: f, Args: theory.Terms(f.Params)}, s), bodies)
}

// defineAll starts again whenever a fluent turns out to be unbounded, since earlier rules may have read it.
func (x *relaxation) defineAll(derived []*theory.Fluent) {
	for i := 0; i < len(derived); i++ {
		if f := derived[i]; x.isBounded.Has(f) {
			if x.define(f); !x.isBounded.Has(f) {
				x.rules, i = nil, -1
			}
		}
	}
}

// fill lists the tuples of a relation in a table, in the order of their arguments.
func (x *relaxation) fill(t *table, r *seminaive.Relation) {
	tuples := seq.Map(seq.Range(0, r.Len()), r.At)
	slices.SortFunc(tuples, slices.Compare)
	t.unlist()
	for i := 0; i < len(tuples) && x.running(); i++ {
		x.list(t, tuples[i])
	}
}

// effects adds the rules for what a rule of the theory adds, given the bodies under which it is run.
func (x *relaxation) effects(r *theory.Rule, bodies []seminaive.Rule, s scope) {
	s = s.with(r.Vars)
	bodies = x.require(combined(bodies, []seminaive.Rule{{}}), r.Cond, s) // on a copy
	for _, add := range r.Adds {
		if x.isBounded.Has(add.Fluent) {
			x.conclude(x.atom(add, s), bodies)
		}
	}
	for _, inner := range slices.Concat(r.Nested, r.Picks, slices.Concat(r.Choices...)) {
		x.effects(&inner, bodies, s)
	}
}

func (x *relaxation) conclude(head seminaive.Atom, bodies []seminaive.Rule) {
	for _, rule := range bodies {
		rule.Head = head
		x.rules = push(x.rules, rule)
	}
}

// require returns bodies of which one holds wherever one of those given does and a normal formula is true. It uses those up.
func (x *relaxation) require(bodies []seminaive.Rule, f theory.Formula, s scope) []seminaive.Rule {
	if len(bodies) == 0 || !x.running() {
		return nil
	}
	isFixed, free := x.isFixed(f), theory.FreeVariables(f)
	if _, isConjunction := f.(theory.And); isFixed && len(free) <= 1 && !isConjunction && !x.isLookup(f) {
		return x.test(bodies, f, free, s)
	}
	if atom, ok := asAtom(f); ok && allSimple(atom.Args) && x.isBounded.Has(atom.Fluent) {
		return extended(bodies, seminaive.Rule{Body: []seminaive.Atom{x.atom(atom, s)}})
	}
	switch f := f.(type) {
	case theory.And:
		for _, conjunct := range f {
			bodies = x.require(bodies, conjunct, s)
		}
		return bodies
	case theory.Or:
		if cases, ok := x.cases(f, s); ok && (len(bodies) == 1 || len(bodies)*len(cases) <= maxBodies) {
			return combined(bodies, cases)
		}
	case theory.Exists:
		return x.require(bodies, f.Body, s.with(f.Vars))
	case theory.AtLeast:
		bodies = x.require(bodies, f.Body, s.with(f.Vars))
	case theory.Equal:
		if left, ok := f.Left.(*theory.Variable); ok && isSimple(f.Right) {
			return extended(bodies, seminaive.Rule{Body: []seminaive.Atom{{Relation: x.identity(left.Sort), Args: s.args(theory.Arguments(f))}}})
		}
	case theory.Bool, theory.Atom, theory.Less, theory.Not, theory.Iff, theory.Forall, theory.Extension, theory.Does:
	}
	if isFixed {
		return x.test(bodies, f, free, s)
	}
	return bodies
}

// cases returns a body for each way for a disjunction to hold. It reports false if one of them is empty.
func (x *relaxation) cases(disjuncts theory.Or, s scope) (cases []seminaive.Rule, restricts bool) {
	for _, f := range disjuncts {
		cases = append(cases, x.require([]seminaive.Rule{{}}, f, s)...)
	}
	return cases, !slices.ContainsFunc(cases, func(r seminaive.Rule) bool { return len(r.Body)+len(r.Tests) == 0 })
}

// extended adds the same to each of some bodies, in place.
func extended(bodies []seminaive.Rule, more seminaive.Rule) []seminaive.Rule {
	for i, body := range bodies {
		bodies[i] = seminaive.Rule{Body: append(body.Body, more.Body...), Tests: append(body.Tests, more.Tests...)}
	}
	return bodies
}

// combined returns each of some bodies with each of some cases.
func combined(bodies, cases []seminaive.Rule) (longer []seminaive.Rule) {
	for _, body := range bodies {
		for _, c := range cases {
			longer = append(longer, seminaive.Rule{Body: slices.Concat(body.Body, c.Body), Tests: slices.Concat(body.Tests, c.Tests)})
		}
	}
	return longer
}

// isFixed reports whether a formula reads only static fluents.
func (x *relaxation) isFixed(f theory.Formula) bool {
	for fluent := range theory.FluentsOf(f) {
		if !x.tables[fluent.Index].static {
			return false
		}
	}
	return true
}

// isLookup reports whether a formula with one variable is better joined than tested on each value of that.
func (x *relaxation) isLookup(f theory.Formula) bool {
	_, isExistential := f.(theory.Exists)
	atom, _ := f.(theory.Atom)
	return isExistential || len(atom.Args) > 1
}

// test requires a formula that isFixed, by grounding it for each binding.
func (x *relaxation) test(bodies []seminaive.Rule, f theory.Formula, free []*theory.Variable, s scope) []seminaive.Rule {
	ground, slots := x.formula(f, free), seq.Map(theory.Terms(free), x.slot)
	test := seminaive.Test{Args: s.args(theory.Terms(free)), Holds: func(values []int) bool {
		for i, slot := range slots {
			*slot = values[i]
		}
		return !new(ground()).IsFalse()
	}}
	not, _ := f.(theory.Not)
	if equal, ok := not.Body.(theory.Equal); ok && len(free) == 2 && allSimple(theory.Arguments(equal)) {
		test.Holds = func(values []int) bool { return values[0] != values[1] }
	}
	switch {
	case len(free) > 0:
		return extended(bodies, seminaive.Rule{Tests: []seminaive.Test{test}})
	case test.Holds(nil):
		return bodies
	}
	return nil
}

func (x *relaxation) atom(a theory.Atom, s scope) seminaive.Atom {
	if x.relations[a.Fluent.Index] == nil {
		r := new(seminaive.Relation)
		for _, row := range x.tables[a.Fluent.Index].possible {
			r.Add(row.args)
		}
		x.relations[a.Fluent.Index] = r
	}
	return seminaive.Atom{Relation: x.relations[a.Fluent.Index], Args: s.args(a.Args)}
}

// identity returns equality as a relation, so that a join can go through it.
func (x *relaxation) identity(s *theory.Sort) *seminaive.Relation {
	if x.identities[s] == nil {
		var value int
		x.identities[s] = new(seminaive.Relation)
		x.forEachMember(s, &value, func() { x.identities[s].Add([]int{value, value}) })
	}
	return x.identities[s]
}

// with returns the scope inside a binder.
func (s scope) with(vars []*theory.Variable) scope {
	inner := maps.Clone(s)
	for _, v := range vars {
		inner[v] = &seminaive.Variable{Low: v.Sort.Range.Low, High: v.Sort.Range.Low + v.Sort.Size() - 1}
	}
	return inner
}

// args translates simple terms.
func (s scope) args(terms []theory.Term) []*seminaive.Variable {
	return seq.Map(terms, func(t theory.Term) *seminaive.Variable {
		if v, ok := t.(*theory.Variable); ok {
			return s[v]
		}
		o, _ := theory.Literal(t)
		return &seminaive.Variable{Low: o.Index, High: o.Index}
	})
}
