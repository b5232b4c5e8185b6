package seminaive

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
)

var errFull = errors.New("full")

func newMeter(t *testing.T) *meter.Meter {
	return new(meter.New(t.Context(), meter.Options{Interval: 1 << 10}))
}

type model map[*Relation]map[string]bool

func TestAgreesWithTryingEveryBinding(t *testing.T) {
	derived := 0
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 0))
		relations, arities, want := make([]Relation, 4), make([]int, 4), model{}
		for i := range relations {
			arities[i], want[&relations[i]] = r.IntN(4), map[string]bool{}
			for range r.IntN(1 + 4*arities[i]) {
				tuple := seq.Map(make([]int, arities[i]), func(int) int { return r.IntN(4) - 1 })
				relations[i].Add(tuple)
				want[&relations[i]][fmt.Sprint(tuple)] = true
			}
		}
		rules, variables := make([]Rule, 1+r.IntN(5)), make([][]*Variable, 5)
		for i := range rules {
			rules[i], variables[i] = randomRule(r, relations, arities)
		}
		for grew := true; grew; {
			grew = false
			for i, rule := range rules {
				added := want.apply(rule, variables[i], map[*Variable]int{})
				grew, derived = grew || added > 0, derived+added
			}
		}
		Solve(newMeter(t), rules, 1<<20, errFull)
		for i := range relations {
			got := seq.Map(seq.Range(0, relations[i].Len()), func(n int) string { return fmt.Sprint(relations[i].At(n)) })
			if want := want[&relations[i]]; len(got) != len(want) || slices.ContainsFunc(got, func(tuple string) bool { return !want[tuple] }) {
				t.Fatalf("seed %d: relation %d is %v, want %v", seed, i, got, want)
			}
		}
	}
	if derived < 3000 {
		t.Errorf("only %d tuples were derived", derived)
	}
}

func randomRule(r *rand.Rand, relations []Relation, arities []int) (rule Rule, variables []*Variable) {
	for range 2 + r.IntN(4) {
		v := &Variable{Low: r.IntN(4)/3 - 1, High: 2}
		if r.IntN(6) == 0 {
			v.High = v.Low
		}
		variables = append(variables, v)
	}
	args := func(n int) []*Variable {
		return seq.Map(make([]int, n), func(int) *Variable { return variables[r.IntN(len(variables))] })
	}
	atom := func() Atom {
		i := r.IntN(len(relations))
		return Atom{Relation: &relations[i], Args: args(arities[i])}
	}
	rule.Head = atom()
	for range r.IntN(5) {
		rule.Body = append(rule.Body, atom())
	}
	for range r.IntN(3) {
		avoided := r.IntN(3)
		rule.Tests = append(rule.Tests, Test{Args: args(1 + r.IntN(2)), Holds: func(v []int) bool { return v[0]+v[len(v)-1] != avoided }})
	}
	return rule, variables
}

// apply returns how many tuples a rule adds, for all values of the variables that have none yet.
func (m model) apply(rule Rule, free []*Variable, values map[*Variable]int) (added int) {
	if len(free) > 0 {
		for value := free[0].Low; value <= free[0].High; value++ {
			values[free[0]] = value
			added += m.apply(rule, free[1:], values)
		}
		return added
	}
	tuple := func(args []*Variable) []int { return seq.Map(args, func(v *Variable) int { return values[v] }) }
	lacks := func(a Atom) bool { return !m[a.Relation][fmt.Sprint(tuple(a.Args))] }
	if slices.ContainsFunc(rule.Tests, func(t Test) bool { return !t.Holds(tuple(t.Args)) }) || slices.ContainsFunc(rule.Body, lacks) || !lacks(rule.Head) {
		return 0
	}
	m[rule.Head.Relation][fmt.Sprint(tuple(rule.Head.Args))] = true
	return 1
}

// walk returns a rule that links the ends of each walk of some length in a complete graph.
func walk(nodes, length int) Rule {
	edge, at := new(Relation), seq.Map(make([]int, length+1), func(int) *Variable { return &Variable{High: nodes - 1} })
	for pair := range nodes * nodes {
		edge.Add([]int{pair / nodes, pair % nodes})
	}
	rule := Rule{Head: Atom{Relation: new(Relation), Args: []*Variable{at[0], at[length]}}}
	for i := range length {
		rule.Body = append(rule.Body, Atom{Relation: edge, Args: at[i : i+2]})
	}
	return rule
}

func TestAChainCostsItsLinksAndNotItsPaths(t *testing.T) {
	m, rule := newMeter(t), walk(10, 12)
	if Solve(m, []Rule{rule}, 1<<20, errFull); rule.Head.Relation.Len() != 100 || m.Spent() > 50_000 {
		t.Errorf("%d tuples took %d steps", rule.Head.Relation.Len(), m.Spent())
	}
}

func TestStopsWhenThereIsNoRoom(t *testing.T) {
	m := newMeter(t)
	if Solve(m, []Rule{walk(10, 2)}, 100, errFull); !errors.Is(m.Err(), errFull) {
		t.Errorf("got error %v", m.Err())
	}
}
