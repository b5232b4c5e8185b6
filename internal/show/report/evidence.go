package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/plural"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// maxSteps is the most steps of one piece of evidence that the text shows.
const maxSteps = 200

// story writes evidence depth first as numbered steps. A node is written once, and later steps refer back to it.
type story struct {
	*page
	evidence   *result.Evidence
	ending     string      // said at the end of each branch
	stepOf     map[int]int // by node: the step that led there, or 0 for a start
	steps      int
	hasProgram bool
	isCut      bool                // by maxSteps
	showing    string              // the formula last announced on this branch
	covered    map[occurrence]bool // what an earlier remark has said
}

// heading says what kind of evidence follows.
func heading(e *result.Evidence, verdict result.Verdict) string {
	noun := map[result.Verdict]string{result.True: "witness", result.False: "counterexample"}[verdict]
	if slices.ContainsFunc(e.Nodes, func(n result.Node) bool { return len(n.Exhausts) > 0 && len(n.Moves) > 0 }) {
		return "by cases:"
	}
	switch steps := len(describe.Trace(e)); {
	case e.Kind == result.Branching:
		return "a branching " + noun + ":"
	case steps == 0:
		return "at the start:"
	case e.Kind == result.Lasso:
		return "a " + noun + " that loops, in " + plural.Count(steps, "step") + ":"
	default:
		return "a " + noun + " in " + plural.Count(steps, "step") + ":"
	}
}

// story writes evidence, with the belief that it starts from unless the reader has seen that.
func (p *page) story(e *result.Evidence, showStart bool, ending string) {
	s := &story{page: p, evidence: e, ending: ending, stepOf: map[int]int{}, covered: map[occurrence]bool{}}
	s.hasProgram = slices.ContainsFunc(e.Nodes, func(n result.Node) bool {
		return slices.ContainsFunc(n.Moves, func(m result.Move) bool { return m.Line > 0 })
	})
	for _, start := range e.Starts {
		if showStart {
			p.start(e.Nodes[start].Belief)
		}
		s.stepOf[start] = 0
		s.showing = ""
		s.remark(start)
		s.tell(start)
	}
	if s.isCut {
		p.line("… the rest is in the JSON of this result")
	}
}

func (p *page) start(b result.Belief) {
	if len(b.Alternatives) == 0 && !b.IsFactored() {
		p.facts("from", dim, orNothing(b.Known))
		p.explainUnknowns(b)
		return
	}
	p.line("from")
	p.indented("   ", func() { p.belief(b) })
}

// tell writes all that follows a node.
func (s *story) tell(at int) {
	for isNew := true; isNew; {
		switch node := &s.evidence.Nodes[at]; {
		case len(node.Moves) == 0:
			at, isNew = s.stay(at)
		case len(node.Moves) == 1 && len(node.Moves[0].Outcomes) == 1 && node.Stays == nil:
			at, isNew = s.step(node, node.Moves[0], node.Moves[0].Outcomes[0])
		default:
			s.branch(at)
			return
		}
	}
}

const staysOnce = "the agent has no move, and the path stays here for a step"

// stay follows a path that stands still, as it may where the agent has no move.
func (s *story) stay(at int) (next int, isNew bool) {
	node := &s.evidence.Nodes[at]
	if node.Stays == nil {
		return at, false
	}
	if earlier, told := s.stepOf[*node.Stays]; told && earlier == s.stepOf[at] {
		s.line("and the path stays here for ever")
		return at, false
	} else if told {
		s.line(staysOnce)
		s.line("%s", s.paint(yellow, s.reference(earlier, nil)))
		return at, false
	} else if slices.Contains(node.Exhausts, result.AnyStep) && len(s.evidence.Nodes[*node.Stays].Moves) == 0 {
		s.covered[occurrence{node: *node.Stays, formula: result.AnyStep}] = true // a dead end, as has been said
	} else if then := &s.evidence.Nodes[*node.Stays]; len(then.Moves) > 0 || !slices.Contains(then.Exhausts, result.AnyStep) {
		s.line(staysOnce)
	}
	s.stepOf[*node.Stays], s.covered[occurrence{node: *node.Stays, formula: "stuck"}] = s.stepOf[at], true
	s.remark(*node.Stays)
	return *node.Stays, true
}

// branch writes each way on from a node. Here a stay is one of them, and has a number like the others.
func (s *story) branch(at int) {
	node := &s.evidence.Nodes[at]
	if first := node.Moves[0]; len(node.Moves) == 1 && node.Stays == nil && len(first.Outcomes[0].Observation()) == 0 {
		s.line("%s has %s:", first.Action, plural.Count(len(first.Outcomes), "outcome"))
	}
	showing := s.showing
	way := func(isLast bool, step func() (next int, isNew bool)) {
		s.showing = showing
		s.subtree(isLast, " ", func() {
			if next, isNew := step(); isNew {
				s.tell(next)
			}
		})
	}
	for i, move := range node.Moves {
		for j, outcome := range move.Outcomes {
			isLast := i == len(node.Moves)-1 && j == len(move.Outcomes)-1 && node.Stays == nil
			way(isLast, func() (int, bool) { return s.step(node, move, outcome) })
		}
	}
	if node.Stays != nil {
		way(true, func() (int, bool) { return s.numbered(staysOnce, result.Outcome{To: *node.Stays}, func() {}) })
	}
}

// step writes one outcome of a move, and reports whether the node that it reaches has yet to be told.
func (s *story) step(from *result.Node, move result.Move, o result.Outcome) (next int, isNew bool) {
	text := s.stepText(move.Event, o.After(move.Action))
	if move.Chooses != nil {
		text = s.paint(dim, "let") + " " + s.paint(bold, move.Action)
	} else if move.Line > 0 {
		text += s.paint(dim, fmt.Sprintf(", at line %d", move.Line))
	}
	return s.numbered(text, o, func() {
		if to := s.evidence.Nodes[o.To].Belief; s.reasoner {
			s.memoryChange(from.Belief, to)
		} else if move.Action == result.End {
			return
		} else if move.Chooses == nil {
			s.change(from.Belief, to)
			s.facts("picked", dim, describe.Strings(slices.DeleteFunc(slices.Clone(to.Picked), func(p result.Picked) bool { return slices.Contains(from.Belief.Picked, p) })))
		} else if !slices.Contains(from.Belief.Names, move.Chooses.Object) && strings.HasPrefix(move.Chooses.Object, "#") {
			s.line("%s", s.paint(dim, move.Chooses.Object+" is any new name"))
		}
	})
}

// numbered writes a step, and under it either what it changes and shows, or where its node was told.
func (s *story) numbered(text string, o result.Outcome, change func()) (next int, isNew bool) {
	if s.steps == maxSteps {
		s.isCut = true
		return 0, false
	}
	s.steps++
	number := fmt.Sprintf("%d. ", s.steps)
	s.line("%s%s", number, text)
	earlier, told := s.stepOf[o.To]
	s.indented(strings.Repeat(" ", len(number)), func() {
		if told {
			s.line("%s", s.paint(yellow, s.reference(earlier, o.Renaming)))
			return
		}
		s.stepOf[o.To] = s.steps
		change()
		s.remark(o.To)
	})
	return o.To, !told
}

// stepText tells an event from a move.
func (p *page) stepText(isEvent bool, step string) string {
	if isEvent {
		return p.paint(yellow, "event") + " " + p.paint(bold, step)
	}
	return p.paint(bold, step)
}

func (s *story) reference(step int, renaming map[string]string) string {
	text := "the same belief as " + after(step)
	if s.reasoner {
		text = "the same memory as " + after(step)
	} else if s.hasProgram {
		text = "the same belief, and place in the program, as " + after(step)
	}
	text += renamed(renaming)
	if s.evidence.Kind == result.Lasso {
		return text + ", and so on for ever"
	}
	return text + "; go on from there"
}

// renamed words a renaming, as the end of a sentence.
func renamed(renaming map[string]string) string {
	if len(renaming) == 0 {
		return ""
	}
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(renaming)) {
		pairs = append(pairs, name+" in place of "+renaming[name])
	}
	return ", with " + listed(pairs)
}

// remark says what a node shows. An atom that stays the same along a path is said once.
func (s *story) remark(at int) {
	node := &s.evidence.Nodes[at]
	say := func(format string, args ...any) { s.line("%s", s.paint(cyan, fmt.Sprintf(format, args...))) }
	if s.evidence.Kind == result.Branching && len(node.Moves) > 0 && node.Shows != s.showing {
		say("to show: %s", node.Shows)
		s.showing = node.Shows
	}
	if len(node.Instances) > 0 {
		say("let %s", listed(node.Instances))
	}
	for _, atom := range node.Atoms {
		if s.covered[occurrence{node: at, formula: atom.Formula}] {
			continue
		}
		if lasts := s.cover(at, atom); lasts > 0 {
			say("here and for the next %s, %s is %t%s", strings.TrimPrefix(plural.Count(lasts, "step"), "1 "), atom.Formula, atom.Holds, s.because(", at first ", atom))
		} else {
			say("here %s is %t%s", atom.Formula, atom.Holds, s.because(", ", atom))
		}
		if len(atom.Unseen) > 0 {
			say("that world comes about by %s, unseen", listed(clipped(seq.Map(atom.Unseen, s.unseen), maxAlternatives)))
		}
	}
	for _, claim := range node.Claims {
		say("here %s is %t, which rests on the graph from here on", claim.Formula, claim.Holds)
	}
	for _, pattern := range node.Exhausts {
		if text := Exhaustion(pattern, node); text != "" && !s.covered[occurrence{node: at, formula: pattern}] {
			say("%s", text)
		}
	}
	if !s.covered[occurrence{node: at, formula: "stuck"}] {
		for _, obstacle := range node.Stuck {
			say("the program waits at line %d: %s", obstacle.Line, obstacle.Reason)
		}
	}
	if len(node.Moves) == 0 && s.ending != "" {
		say("%s", s.ending)
	}
}

// unseen says when a hidden action is taken.
func (s *story) unseen(u result.Unseen) string { return u.Action + " " + after(s.stepOf[u.Node]) }

// after names the point that a step leads to.
func after(step int) string {
	if step == 0 {
		return "at the start"
	}
	return fmt.Sprintf("after step %d", step)
}

// because names the world that decides an atom, if one does, after some leading words.
func (s *story) because(lead string, atom result.Claim) string {
	switch {
	case atom.World == nil:
		return ""
	case s.reasoner:
		return lead + "because of the alternative {" + strings.Join(atom.World, ", ") + "}"
	case len(atom.World) == 0:
		return lead + "because of the world with only the known facts"
	}
	return lead + "because of the world with " + factList(clipped(atom.World, maxFacts))
}

// occurrence is an atom, or a pattern that is exhausted, at a node.
type occurrence struct {
	node    int
	formula string
}

// cover counts the further steps of a path after which an atom has the same value, and marks them.
func (s *story) cover(at int, atom result.Claim) (steps int) {
	same := func(c result.Claim) bool { return c.Formula == atom.Formula && c.Holds == atom.Holds }
	for nodes := s.evidence.Nodes; s.evidence.Kind != result.Branching && len(nodes[at].Moves) == 1; steps++ {
		next := nodes[at].Moves[0].Outcomes[0].To
		if next <= at || !slices.ContainsFunc(nodes[next].Atoms, same) {
			break
		}
		s.covered[occurrence{node: next, formula: atom.Formula}] = true
		at = next
	}
	return steps
}
