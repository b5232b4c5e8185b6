package report

import (
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/support/plural"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

func (p *page) undo(u *result.Undo) {
	p.line("undid %s", p.paint(bold, u.Undone))
	p.transition(u.Before, u.Situation)
}

func (p *page) progression(r *result.Progression) {
	switch {
	case r.Failure != nil:
		p.line("stopped after %s", plural.Count(len(r.Actions), "action"))
		p.attempt(r.Failure)
	case r.Reason != "":
		p.line("stopped after %s: %s", plural.Count(len(r.Actions), "action"), r.Reason)
	case r.Theory != "":
		fmt.Fprintln(p.out, strings.TrimSuffix(r.Theory, "\n"))
	default:
		fmt.Fprint(p.out, r.Init)
	}
}

func (p *page) attempt(s *result.Attempt) {
	defer p.warnings(s.Warnings, "")
	switch s.Result {
	case result.Done:
		p.line("%d. %s", s.Steps, p.stepText(s.Event, s.Observation().After(s.Action)))
		p.transition(s.Before, s.Situation)
		return
	case result.Refused:
		if s.Event {
			p.line("%s cannot happen: it is possible in no world", p.paint(red, s.Action))
			return
		} else if s.Misfire != "" {
			p.line("%s is not known to be executable: in this world, %s", p.paint(red, s.Action), s.Misfire)
		} else {
			p.line("%s is not known to be executable: its precondition fails in this world", p.paint(red, s.Action))
		}
		p.indented("   ", func() {
			if len(s.World) == 0 {
				p.facts("facts", dim, []string{"none"})
			} else {
				p.facts("facts", dim, s.World)
			}
			p.explainUnknowns(result.Belief{Known: s.World, Names: s.Belief.Names})
		})
		return
	case result.Impossible:
		p.line("%s cannot happen: no world gives that", p.paint(red, s.Observation().After(s.Action)))
	case result.Undecided:
		p.line("%s has %s: what was sensed?", p.paint(yellow, s.Action), plural.Count(len(s.Observations()), "outcome"))
	}
	p.indented("   ", func() {
		p.facts("senses", dim, s.Senses)
		outcomes := seq.Map(s.Observations(), func(o result.Observation) string { return o.After(s.Action) })
		p.facts("possible", dim, outcomes)
	})
}

var knowledgeWords = map[result.Knowledge]string{result.KnownTrue: "known true", result.KnownFalse: "known false", result.NotKnown: "unknown"}

func (p *page) transition(before, after result.Situation) {
	p.indented("   ", func() {
		p.change(before.Belief, after.Belief)
		if before.Goal != after.Goal {
			p.facts("goal", dim, []string{"now " + knowledgeWords[after.Goal]})
		}
	})
}

func (p *page) situation(s *result.Situation) {
	p.line("%s after %s", plural.Count(s.Worlds, "world"), plural.Count(s.Steps, "step"))
	p.indented("   ", func() {
		p.belief(s.Belief)
		if s.Goal != "" {
			p.facts("goal", dim, []string{knowledgeWords[s.Goal]})
		}
	})
}

func (p *page) query(q *result.Query) {
	c := map[result.Knowledge]colour{result.KnownTrue: green, result.KnownFalse: red, result.NotKnown: yellow}[q.Known]
	p.line("%s: it holds in %d of %s", p.paint(c, knowledgeWords[q.Known]), q.Holds, plural.Count(q.Worlds, "world"))
}

// maxIdle is how many of an action's moves that leave the belief as it is are worth spelling out.
const maxIdle = 3

func (p *page) choices(m *result.Moves) {
	if len(m.Moves) == 0 {
		p.line("no action is known to be executable")
	}
	p.bySchema(m.Moves, "move", "can do")
	p.bySchema(m.Events, "event", "may happen")
	if len(m.New) == 1 {
		p.line("%s is any new name", m.New[0])
	} else if len(m.New) > 1 {
		p.line("%s are any distinct new names", listed(m.New))
	}
	p.warnings(m.Warnings, "")
}

func (p *page) bySchema(choices []result.Choice, noun, label string) {
	for rest := choices; len(rest) > 0; {
		var active, idle []string
		schema := rest[0].Schema
		for ; len(rest) > 0 && rest[0].Schema == schema; rest = rest[1:] {
			if rest[0].Idle {
				idle = append(idle, rest[0].Action)
			} else {
				active = append(active, rest[0].Action)
			}
		}
		p.line("%s: %s", p.paint(bold, schema), plural.Count(len(active)+len(idle), noun))
		idle = clipped(idle, maxIdle)
		p.indented("   ", func() {
			for some := range slices.Chunk(active, maxFacts) {
				p.facts(label, dim, some)
			}
			p.facts("no change", dim, idle)
		})
	}
}
