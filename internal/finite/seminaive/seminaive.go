// Package seminaive finds the least model of Datalog rules over integers. A rule is run only on the matches that have a
// tuple which it has not seen (Bancilhon, "Naive evaluation of recursively defined relations", 1986).
//
// Each run is an index nested-loop join (join.go), in an order chosen from the present sizes of the relations (plan.go).
// Relations and their indexes are hash tables with no pointers (tuples.go).
package seminaive

import (
	"slices"

	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

// Relation starts with the given facts, and ends with all that follow. The zero value is empty.
type Relation struct {
	Tuples
	indexes  []*index
	readers  []*rule
	hasGrown bool // in this round
}

// Variable ranges from Low to High. A constant is a variable with one value.
type Variable struct{ Low, High int }

// Atom says that a relation has a tuple.
type Atom struct {
	Relation *Relation
	Args     []*Variable
}

// Test is a fixed condition on some variables, whose values it is given.
type Test struct {
	Args  []*Variable
	Holds func(values []int) bool
}

// Rule adds its Head for all values of its variables that match the Body and pass the Tests.
type Rule struct {
	Head  Atom
	Body  []Atom
	Tests []Test
}

// Solve adds all that the rules derive. It stops the meter with tooLarge rather than add more than so many values.
func Solve(m *meter.Meter, rules []Rule, room int, tooLarge error) {
	s := &solver{meter: m, room: room, tooLarge: tooLarge}
	var due []*rule
	for _, r := range rules {
		due = s.compile(due, r)
	}
	for len(due) > 0 {
		var grown []*Relation
		for _, r := range due {
			head := r.head.relation
			before := head.Len()
			if r.isDue = false; !m.Spend(1) {
				return
			}
			if s.run(r); head.Len() > before && !head.hasGrown {
				head.hasGrown, grown = true, append(grown, head)
			}
		}
		due = due[:0]
		for _, relation := range grown {
			relation.hasGrown = false
			for _, r := range relation.readers {
				if !r.isDue {
					r.isDue, due = true, append(due, r)
				}
			}
		}
	}
}

type solver struct {
	meter    *meter.Meter
	room     int
	tooLarge error
	buffer   []int // as long as any tuple
}

// rule is a Rule with its variables numbered.
type rule struct {
	head    atom
	gates   []atom // those of the body that have only constants, and do not hold yet
	body    []atom // those that have variables
	tests   []test
	domains []domain
	values  []int

	isDue, hasRun bool
	plans         []plan // by the atom that takes the new tuples
	magnitude     int    // of the relations, when the plans were made
}

type atom struct {
	relation *Relation
	args     []int
	// The rule has been run on the tuples below seen, and the present run goes up to known.
	seen, known int
	estimate
}

type test struct {
	args  []int
	holds func([]int) bool
}

// domain has the values of a variable that pass the tests on it alone.
type domain struct {
	Variable
	only bitset.Set // from Low; nil for all
	size int
}

func (d *domain) has(value int) bool {
	return d.Low <= value && value <= d.High && (d.only == nil || d.only.Has(value-d.Low))
}

func (v Variable) isConstant() bool { return v.Low == v.High }

// compile appends a rule to a list.
func (s *solver) compile(list []*rule, given Rule) []*rule {
	r, numbers := &rule{isDue: true}, map[*Variable]int{}
	number := func(args []*Variable) []int {
		if len(args) > len(s.buffer) {
			s.buffer = make([]int, len(args))
		}
		return seq.Map(args, func(v *Variable) int {
			if _, isKnown := numbers[v]; !isKnown {
				numbers[v] = len(r.domains)
				r.domains, r.values = append(r.domains, domain{Variable: *v, size: v.High - v.Low + 1}), append(r.values, v.Low)
			}
			return numbers[v]
		})
	}
	r.head = atom{relation: given.Head.Relation, args: number(given.Head.Args)}
	for _, a := range given.Body {
		if slices.ContainsFunc(a.Args, func(v *Variable) bool { return !v.isConstant() }) {
			r.body = append(r.body, atom{relation: a.Relation, args: number(a.Args)})
		} else {
			r.gates = append(r.gates, atom{relation: a.Relation, args: number(a.Args)})
		}
		a.Relation.readers = append(a.Relation.readers, r)
	}
	r.tests = seq.Map(given.Tests, func(t Test) test { return test{args: number(t.Args), holds: t.Holds} })
	return append(list, r)
}

// run joins, for each atom in turn, its new tuples with the old ones of the atoms before it and all of those after it.
func (s *solver) run(r *rule) {
	for ; len(r.gates) > 0; r.gates = r.gates[1:] {
		if gate := &r.gates[0]; gate.relation.Find(pick(s.buffer, r.values, gate.args)) < 0 {
			return
		}
	}
	for i := range r.body {
		if r.body[i].known = r.body[i].relation.Len(); r.body[i].known == 0 {
			return
		}
	}
	if !r.hasRun {
		s.narrow(r)
	}
	s.review(r)
	if !r.hasRun {
		s.join(r, s.plan(r, anyAtom), anyAtom)
	}
	for i := 0; i < len(r.body) && r.hasRun; i++ {
		if r.body[i].seen < r.body[i].known {
			if r.plans[i].steps == nil {
				r.plans[i] = s.plan(r, i)
			}
			s.join(r, r.plans[i], i)
		}
	}
	for i := range r.body {
		r.body[i].seen = r.body[i].known
	}
	r.hasRun = true
}

// narrow turns the tests on one variable, such as those of types, into its domain.
func (s *solver) narrow(r *rule) {
	r.tests = slices.DeleteFunc(r.tests, func(t test) bool {
		if len(t.args) != 1 || r.domains[t.args[0]].isConstant() {
			return false
		}
		d := &r.domains[t.args[0]]
		if d.only == nil {
			d.only = bitset.Full(d.size)
		}
		for place := range d.only.All() {
			if s.buffer[0] = d.Low + place; s.meter.Spend(1) && !t.holds(s.buffer[:1]) {
				d.only.Remove(place)
				d.size--
			}
		}
		return true
	})
}
