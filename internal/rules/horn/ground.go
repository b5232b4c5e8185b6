package horn

import (
	"context"
	"fmt"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/limit"
)

// Part is a ground part of a program.
type Part struct {
	Facts     []ruleset.Atom
	Instances []ruleset.Instance
	// Failed has the first few atoms that were wanted and do not follow, those nearest the goals first.
	Failed []ruleset.Atom
}

// Ground returns the part of the program that holds every shortest proof of the goals, which are ground.
// For a goal that does not follow, it adds some instances that come close to firing.
func Ground(ctx context.Context, p *ruleset.Program, goals []ruleset.Atom) (part Part, err error) {
	m, visited := NewModel(p), map[int]*rowSet{}
	var wanted []ruleset.Atom
	want := func(a ruleset.Atom) {
		if visited[a.Relation] == nil {
			visited[a.Relation] = &rowSet{}
		}
		if _, isNew := visited[a.Relation].add(a.Args); isNew {
			wanted = append(wanted, a)
		}
	}
	for _, goal := range goals {
		want(goal)
	}
	for i, goalCount := 0, len(wanted); i < len(wanted); i++ {
		a := wanted[i]
		if m.IsFact(a) {
			if part.Facts = append(part.Facts, a); i >= goalCount {
				continue
			}
		}
		var instances []ruleset.Instance
		follows, err := m.Follows(ctx, a)
		if follows {
			instances, _, err = m.Instances(ctx, a, unlimited)
		} else if err == nil && len(part.Failed) < 200 {
			part.Failed = append(part.Failed, a)
			instances, err = m.nearMisses(ctx, a)
		}
		if err != nil {
			return part, err
		}
		if part.Instances = append(part.Instances, instances...); len(part.Instances) > maxInstances {
			return part, limit.Reached(fmt.Sprintf("the goal depends on more than %d instances of rules", maxInstances))
		}
		for _, instance := range instances {
			for _, premise := range p.Rules[instance.Rule].Body {
				want(premise.In(instance.Values))
			}
		}
	}
	return part, nil
}

// nearMisses returns a few instances whose values are fixed by the head, or by all of the body but one atom.
func (m *Model) nearMisses(ctx context.Context, a ruleset.Atom) (misses []ruleset.Instance, err error) {
	for number := range m.relation(a).rulesByHead.matching(a.Args) {
		rule := &m.rules[number]
		head, values := newChoice(rule.Head.Args, boundColumns(rule.Head.Args, nil)), unboundValues(rule.Variables)
		if !head.bind(a.Args, values) {
			continue
		}
		bodies := [][]ruleset.Atom{nil}
		for i := 0; i < len(rule.Body) && slices.Contains(values, ruleset.Unbound); i++ {
			bodies = append(bodies, slices.Concat(rule.Body[:i], rule.Body[i+1:]))
		}
		for _, body := range bodies {
			found, err := m.Solutions(ctx, Conjunction{Body: body, Absent: rule.Absent, Comparisons: rule.Comparisons, Values: values}, 4)
			if err != nil {
				return nil, err
			}
			for _, values := range found {
				if !slices.Contains(values, ruleset.Unbound) {
					misses = append(misses, ruleset.Instance{Rule: number, Values: values})
				}
			}
		}
	}
	return misses, nil
}
