package datalog

import (
	"context"
	"slices"
	"strings"

	"ken.example/ken/internal/support/components"
	"ken.example/ken/internal/support/source"
)

// use is an atom in the body of a rule.
type use struct {
	relation *relation
	absent   bool
	pos      source.Pos
}

// stratify gives each relation the least stratum that it can have (Apt, Blair and Walker, 1988). A relation that
// depends on its own negation has none, and is charged with that.
func (p *program) stratify(ctx context.Context) error {
	edges := func(v, i int) (int, bool) {
		if uses := p.relations[v].uses; i < len(uses) {
			return uses[i].relation.number, true
		}
		return 0, false
	}
	finished := make([]bool, len(p.relations))
	return components.Walk(ctx, len(p.relations), edges, func(members []int32, _ bool) {
		stratum, stratified := 0, true
		for _, member := range members {
			for _, u := range p.relations[member].uses {
				switch below := p.Relations[u.relation.number].Stratum; {
				case !u.absent:
					stratum = max(stratum, below)
				case finished[u.relation.number]:
					stratum = max(stratum, below+1)
				case stratified:
					stratified = false
					p.chargeCycle(p.relations[member], u)
				}
			}
		}
		for _, member := range members {
			p.Relations[member].Stratum, finished[member] = stratum, true
		}
	})
}

// chargeCycle names a shortest cycle through a negated atom in a rule of r.
func (p *program) chargeCycle(r *relation, negated use) {
	type step struct {
		from *relation
		use
	}
	reached := map[*relation]step{negated.relation: {from: r, use: negated}}
	for queue := []*relation{negated.relation}; reached[r].from == nil; queue = queue[1:] {
		for _, u := range queue[0].uses {
			if reached[u.relation].from == nil {
				reached[u.relation] = step{from: queue[0], use: u}
				queue = append(queue, u.relation)
			}
		}
	}
	var cycle []string
	for at := r; at != r || cycle == nil; at = reached[at].from {
		needed := at.text
		if reached[at].absent {
			needed = "!" + needed
		}
		cycle = append(cycle, "`"+reached[at].from.text+"` needs `"+needed+"`")
	}
	slices.Reverse(cycle)
	var faults source.Collector
	faults.Errorf(negated.pos, "`%s` depends on its own negation: %s", r.text, strings.Join(cycle, ", ")).
		WithHint("negation must be stratified: a rule may negate only relations that do not depend on its head")
	p.charge(r.text, &faults)
}
