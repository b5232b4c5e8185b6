package horn

import (
	"context"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/components"
	"ken.example/ken/internal/support/meter"
)

// program is what all evaluators of a model share.
type program struct {
	meter     meter.Meter // once it stops, everything unwinds
	constants *ruleset.Constants
	rules     []ruleset.Rule
	relations []*relation // nil for one that has not been mentioned
}

type relation struct {
	number, arity int
	name          string // for messages
	facts         table
	rules         []int
	rulesByHead   patterns[int]
	component     *component // nil if there are no rules
	// closure is what has been derived bottom-up, and whole has all rows that follow. Each is nil until it exists.
	closure  *extent
	whole    *table
	envelope envelope
}

// component is a largest set of relations whose rules depend on one another.
type component struct {
	number     int // above that of each one that it needs
	members    []*relation
	needs      []*component
	evaluator  *evaluator // while it is being closed
	isClosed   bool
	failure    error      // why it cannot be
	envelope   *component // if that is an overflow
	isEnvelope bool
}

func newProgram(source *ruleset.Program) *program {
	p := &program{
		meter:     meter.New(context.Background(), meter.Options{Interval: 512}),
		constants: source.Constants, rules: slices.Clip(source.Rules),
		relations: make([]*relation, len(source.Relations)),
	}
	for _, fact := range source.Facts {
		facts := &p.relation(fact).facts
		facts.add(fact.Args)
		facts.visible = facts.count
	}
	uses := map[int][]int{}
	for i, rule := range p.rules {
		r := p.relation(rule.Head)
		r.rules, r.whole = append(r.rules, i), nil
		r.rulesByHead.add(rule.Head.Args, i)
		for _, atoms := range [][]ruleset.Atom{rule.Body, rule.Absent} {
			for _, a := range atoms {
				uses[r.number] = append(uses[r.number], p.relation(a).number)
			}
		}
	}
	for i, r := range p.relations[:len(source.Relations)] {
		if r != nil {
			r.name = "`" + source.Relations[i].Name + "`"
		}
	}
	p.findComponents(uses)
	return p
}

func (p *program) relation(a ruleset.Atom) *relation {
	for len(p.relations) <= a.Relation {
		p.relations = append(p.relations, nil)
	}
	if p.relations[a.Relation] == nil {
		r := &relation{number: a.Relation, arity: len(a.Args), name: "a relation"}
		r.whole = &r.facts
		p.relations[a.Relation] = r
	}
	return p.relations[a.Relation]
}

func (p *program) findComponents(uses map[int][]int) {
	edges := func(v, i int) (int, bool) {
		if i == len(uses[v]) {
			return 0, false
		}
		return uses[v][i], true
	}
	count := 0
	// The walk fails only if its context ends.
	_ = components.Walk(context.Background(), len(p.relations), edges, func(members []int32, _ bool) {
		if r := p.relations[members[0]]; r == nil || len(r.rules) == 0 {
			return
		}
		c := &component{number: count}
		count++
		for _, number := range members {
			c.members = append(c.members, p.relations[number])
			p.relations[number].component = c
		}
		listed := map[*component]bool{nil: true, c: true}
		for _, r := range c.members {
			for _, used := range uses[r.number] {
				if needed := p.relations[used].component; !listed[needed] {
					listed[needed] = true
					c.needs = append(c.needs, needed)
				}
			}
		}
	})
}
