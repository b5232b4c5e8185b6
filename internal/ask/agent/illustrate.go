package agent

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/evidence"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// maxIllustrated bounds the facts that the beliefs along a plan may list in all.
const maxIllustrated = 1_000_000

// illustrate adds the beliefs along a plan that was found without them, unless they are too large.
func (m *Model) illustrate(ctx context.Context, out *result.Plan, goal theory.Formula, limits limit.Limits) {
	v := &view{kept: m.Theory.Slice(goal)}
	if slices.ContainsFunc(out.Policy, result.PolicyNode.HasWhen) {
		v.kept = m.Theory.AllFluents() // a literal may be about any
	}
	if worlds, _, err := m.packing.List(ctx, v.kept, describe.MaxAlternatives+1); err != nil || len(worlds) > describe.MaxAlternatives {
		return
	}
	system, err := m.listedSystem(ctx, v, limits)
	if err != nil {
		return
	}
	agent := system.NewAgent()
	starts, err := agent.Starts(ctx)
	if err != nil {
		return
	}
	il := &illustrator{Model: m, agent: agent, program: system.Program(), policy: out.AsPolicy(), numbers: map[visit]int{}}
	il.Unlisted = m.unlisted(v.kept)
	il.Unlisted.Ignored, il.Unlisted.Derived = seq.Map(il.Unlisted.Ignored, m.spellName), seq.Map(il.Unlisted.Derived, m.spellName)
	il.Unlisted.Unchanging = seq.Map(slices.DeleteFunc(agent.Belief(starts[0]).Worlds[0], il.mayChange), il.spell)
	il.reach(0, starts[0])
	for i := 0; i < len(il.states); i++ {
		if il.facts > maxIllustrated || il.follow(ctx, i) != nil {
			return
		}
	}
	il.addDerived(ctx, v.kept)
	il.Starts = []int{0}
	il.Kind, out.Evidence = evidence.Kind(&il.Evidence), &il.Evidence
}

// illustrator unfolds a policy, since one of its nodes may serve many beliefs.
type illustrator struct {
	*Model
	result.Evidence
	agent   online.Agent
	program *world.Program
	policy  []result.PolicyNode

	numbers map[visit]int
	states  []online.State // by node of the evidence
	places  []int          // likewise, in the policy
	facts   int
}

type visit struct {
	place int
	key   string
}

// mayChange is false of a fact that is the same in every world of every belief.
func (il *illustrator) mayChange(f theory.Fact) bool { return il.program.Stored().Has(f.Fluent) }

func (il *illustrator) spell(f theory.Fact) string {
	if !il.isTask() {
		return f.String()
	}
	return il.notation.Spell(f.Fluent.Name, f.Args)
}

func (il *illustrator) reach(place int, state online.State) int {
	key, _ := il.agent.Key(state)
	if n, known := il.numbers[visit{place: place, key: string(key)}]; known {
		return n
	}
	b := il.agent.Belief(state)
	for i, w := range b.Worlds {
		b.Worlds[i] = slices.DeleteFunc(w, func(f theory.Fact) bool { return !il.mayChange(f) })
		il.facts += 1 + len(w)
	}
	il.numbers[visit{place: place, key: string(key)}] = len(il.Nodes)
	il.Nodes, il.states, il.places = append(il.Nodes, result.Node{Belief: describe.BeliefAs(b, il.spell)}), append(il.states, state), append(il.places, place)
	return len(il.Nodes) - 1
}

func (il *illustrator) follow(ctx context.Context, node int) error {
	step := il.policy[il.places[node]]
	if step.Action == "" {
		return nil
	}
	move, _, err := il.notation.Move(step.Action)
	if err != nil {
		return err
	}
	outcomes, err := il.agent.Do(ctx, il.states[node], move, 1)
	taken := result.Move{Action: step.Action}
	literals := il.tellApart(il.agent, outcomes)
	for i, o := range outcomes {
		seen := describe.Observation(o.Sensed)
		next, _ := step.Follow(seen, func(literal string) bool { // the policy has been proved
			f, unread := il.literal(literal)
			if err = cmp.Or(err, unread); err != nil {
				return false
			}
			var known result.Knowledge
			known, err = knowledgeOf(ctx, il.agent, o.State, f)
			return known == result.KnownTrue
		})
		outcome := result.Outcome{To: il.reach(next.To, o.State)}
		if literals != nil {
			outcome.When = literals[i]
		} else if il.outcomes != result.OutcomesSeen || len(outcomes) > 1 {
			outcome.Sensed, outcome.Values = seen.Fields()
		}
		taken.Outcomes = append(taken.Outcomes, outcome)
	}
	il.Nodes[node].Moves = []result.Move{taken}
	return err
}

// maxDerivedQuestions bounds the facts of derived fluents that an illustration asks about, over all its nodes.
const maxDerivedQuestions = 2000

// addDerived lists the derived facts too, if every belief is one world and there are few to ask about. The goal of a task
// is often in their terms.
func (il *illustrator) addDerived(ctx context.Context, kept theory.FluentSet) {
	if slices.ContainsFunc(il.states, func(s online.State) bool { return s.Worlds().Int64() > 1 }) {
		return
	}
	candidates, areFew := groundFacts(slices.Concat(il.Theory.Strata(kept)...), maxDerivedQuestions/len(il.states))
	if !areFew {
		return
	}
	nodes := slices.Clone(il.Nodes)
	for i, state := range il.states {
		for _, fact := range candidates {
			atom := theory.Atom{Fluent: fact.Fluent, Args: seq.Map(fact.Args, theory.Object.Term)}
			if holds, err := il.agent.Satisfies(ctx, state, theory.Known{Formula: atom}); err != nil {
				return
			} else if holds {
				nodes[i].Belief.Known = append(nodes[i].Belief.Known, il.spell(fact))
			}
		}
	}
	il.Nodes, il.Unlisted.Derived = nodes, nil
}

// groundFacts lists every fact that some fluents can have, unless they are too many.
func groundFacts(fluents []*theory.Fluent, most int) (all []theory.Fact, areFew bool) {
	for _, f := range fluents {
		facts := []theory.Fact{{Fluent: f}}
		for _, param := range f.Params {
			if !param.Sort.Finite || len(all)+len(facts)*param.Sort.Size() > most {
				return nil, false
			}
			var longer []theory.Fact
			for _, fact := range facts {
				for i := range param.Sort.Size() {
					longer = append(longer, theory.Fact{Fluent: f, Args: append(slices.Clip(fact.Args), param.Sort.Member(i))})
				}
			}
			facts = longer
		}
		all = append(all, facts...)
	}
	return all, len(all) <= most
}
