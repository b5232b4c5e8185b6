package report

import (
	"cmp"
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
		if s.Action == result.End {
			p.line("the program has ended")
			return
		}
		p.line("%d. %s%s", s.Steps, p.stepText(s.Event, s.Step()), p.paint(dim, onLine(s.Line)))
		p.transition(s.Before, s.Situation)
		return
	case result.Refused:
		if s.Event {
			p.line("%s cannot happen: it is possible in no world", p.paint(red, s.Action))
			p.clash(s.Clash)
			return
		} else if s.Action == result.End {
			p.line("%s", p.paint(red, "the program cannot end here"))
			p.standing(s.Program)
			return
		} else if s.Program != nil {
			p.line("%s is no move of the program here", p.paint(red, s.Action))
			p.standing(s.Program)
			if s.Reason != "" {
				p.indented("   ", func() { p.line("%s", s.Reason) })
			}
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
		p.line("%s cannot happen: no world gives that", p.paint(red, s.Step()))
		p.clash(s.Clash)
	case result.Undecided:
		p.line("%s has %s: what was sensed?", p.paint(yellow, s.Action), plural.Count(len(s.Observations()), "outcome"))
	}
	p.indented("   ", func() {
		if s.WhenOutcomes == nil {
			p.facts("senses", dim, s.Senses)
			p.facts("possible", dim, s.Choices())
		}
		for _, literals := range clipped(seq.Map(s.WhenOutcomes, func(l []string) string { return strings.Join(l, " ") }), maxFacts) {
			p.facts("possible", dim, []string{literals})
		}
	})
}

// onLine follows a move of a program.
func onLine(line int) string {
	if line == 0 {
		return ""
	}
	return fmt.Sprintf(" at line %d", line)
}

func (p *page) clash(c *result.Clash) {
	if c == nil {
		return
	}
	label, known := "known", seq.Map(c.Known, func(l result.Literal) string { return l.Text })
	if len(known) == 0 {
		known = []string{c.Sentence}
	} else if c.After {
		label = "after it"
	}
	p.indented("   ", func() { p.facts(label, dim, known) })
}

func (p *page) standing(s *result.Standing) {
	p.indented("   ", func() {
		if s.Done {
			p.line("the program has ended")
		}
		p.facts("it allows", dim, seq.Map(s.Allows, func(a result.Allowed) string { return a.Action + onLine(a.Line) }))
		for _, o := range s.Obstacles {
			p.line("at line %d, %s", o.Line, o.Reason)
		}
	})
}

func (p *page) told(t *result.Told) {
	if t.Result != result.Done {
		p.line("%s cannot be so: it holds in no world", p.paint(red, t.Formula))
		p.clash(t.Clash)
		return
	}
	p.line("told %s", p.paint(bold, t.Formula))
	p.transition(t.Before, t.Situation)
}

func (p *page) next(n *result.Next) {
	if n.Replanned && n.Advice != result.Stuck {
		p.line("%s", p.paint(dim, "planned again"))
	}
	switch {
	case n.Advice == result.Act:
		p.line("next: %s%s", p.paint(bold, n.Action), p.paint(dim, onLine(n.Line)))
	case n.Advice == result.Wait:
		p.line("%s for an event", p.paint(yellow, "wait"))
	case n.Advice == result.Stuck:
		p.line("%s %s", p.paint(red, "stuck:"), cmp.Or(n.Reason, "the program has no move, and no event can happen"))
	case n.Policy:
		p.line("%s the goal is known", p.paint(green, "done:"))
	default:
		p.line("%s the program has ended", p.paint(green, "done:"))
	}
	p.standing(&result.Standing{Obstacles: n.Obstacles})
	p.newNames(n.New)
	p.warnings(n.Warnings, "")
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
	p.line("%s after %s", plural.About(s.ExactWorlds(), "world"), plural.Count(s.Steps, "step"))
	p.indented("   ", func() {
		p.belief(s.Belief)
		p.facts("picked", dim, seq.Map(s.Belief.Picked, result.Picked.String))
		if s.Belief.Done {
			p.line("the program has ended")
		} else if s.Remainders > 0 {
			p.line("the steps so far fit the program in %d ways", s.Remainders)
		}
		if s.Goal != "" {
			p.facts("goal", dim, []string{knowledgeWords[s.Goal]})
		}
	})
}

func (p *page) query(q *result.Query) {
	if q.Variables != nil {
		p.answers(q)
		return
	}
	c := map[result.Knowledge]colour{result.KnownTrue: green, result.KnownFalse: red, result.NotKnown: yellow}[q.Known]
	p.line("%s: it holds in %s of %s", p.paint(c, knowledgeWords[q.Known]), number(q.ExactHolds()), plural.About(q.ExactWorlds(), "world"))
}

func (p *page) answers(q *result.Query) {
	p.line("%s, and %d only possible", plural.Count(len(q.Answers), "known answer"), len(q.Possible))
	kinds := map[result.ValueKind]bool{}
	texts := func(tuples []result.Tuple) []string {
		return seq.Map(tuples, func(t result.Tuple) string {
			for _, v := range t.Values {
				kinds[v.Kind] = true
			}
			if len(t.Values) > 1 {
				return "(" + t.Text + ")"
			}
			return t.Text
		})
	}
	p.indented("   ", func() {
		p.facts("known", green, texts(q.Answers))
		p.facts("possible", yellow, texts(q.Possible))
		if kinds[result.Individual] {
			p.facts("where", dim, []string{"?1, ?2… are unknown individuals"})
		}
		if kinds[result.Other] {
			p.facts("where", dim, []string{"*1, *2… are any other objects"})
		}
	})
}

// maxIdle is how many of an action's moves that leave the belief as it is are worth spelling out.
const maxIdle = 3

func (p *page) choices(m *result.Moves) {
	if m.Program != nil {
		p.line("the program has no move")
		p.standing(m.Program)
	} else if len(m.Moves) == 0 {
		p.line("no action is known to be executable")
	}
	p.bySchema(m.Moves, "move", "can do")
	p.bySchema(m.Events, "event", "may happen")
	p.newNames(m.New)
	p.warnings(m.Warnings, "")
}

func (p *page) newNames(names []string) {
	if len(names) == 1 {
		p.line("%s is any new name", names[0])
	} else if len(names) > 1 {
		p.line("%s are any distinct new names", listed(names))
	}
}

func (p *page) bySchema(choices []result.Choice, noun, label string) {
	for rest := choices; len(rest) > 0; {
		var active, idle []string
		schema := rest[0].Schema
		for ; len(rest) > 0 && rest[0].Schema == schema; rest = rest[1:] {
			if rest[0].Idle {
				idle = append(idle, rest[0].Action+onLine(rest[0].Line))
			} else {
				active = append(active, rest[0].Action+onLine(rest[0].Line))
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
