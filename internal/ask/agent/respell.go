package agent

import (
	"slices"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// The engines and the rechecks spell actions in Ken's notation. This file takes those of a PDDL task's results to the notation
// of its plans, and back for a replay. Facts stay as formulas need them.

// spellMove writes a ground action as plans do.
func (m *Model) spellMove(move theory.Move) string {
	if !m.isTask() {
		return move.String()
	}
	return m.notation.Spell(move.Action.Name, move.Args)
}

// spellName writes the name of an action or a constant as plans do.
func (m *Model) spellName(name string) string {
	if !m.isTask() {
		return name
	}
	return strings.Trim(m.notation.Spell(name, nil), "()")
}

// toPDDL respells an action, with any values that it sensed. It leaves alone what is no action, such as a quantifier's choice.
func (m *Model) toPDDL(text string) string {
	move, sensed, err := m.Step(text)
	if err != nil {
		return text
	}
	var o result.Outcome
	o.Sensed, o.Values = describe.Observation(sensed).Fields()
	o.When = m.seenLiterals(move, o.Sensed)
	return o.After(m.spellMove(move))
}

// fewLiterals is how many of them a step can have and still be read at a glance.
const fewLiterals = 6

// seenLiterals restates what a move has sensed, if it has seen an outcome: the author of the task did not write those senses,
// and would not know their order. All the true facts come first, and then false ones while there is room.
func (m *Model) seenLiterals(move theory.Move, sensed []bool) []string {
	if m.outcomes != result.OutcomesSeen || len(sensed) != len(move.Action.Senses) {
		return nil
	}
	var affirmed, denied []string
	for i, sense := range move.Action.Senses {
		atom, isAtom := sense.Formula.(theory.Atom)
		fact, isGround := instance(atom, move)
		if !isAtom || !isGround || !sense.After {
			return nil
		}
		literals := &denied
		if sensed[i] {
			literals = &affirmed
		}
		if literal := m.spellLiteral(fact, sensed[i]); !slices.Contains(*literals, literal) {
			*literals = append(*literals, literal)
		}
	}
	return append(affirmed, denied[:min(len(denied), max(fewLiterals-len(affirmed), 0))]...)
}

// eachSeenOutcome visits the outcomes in the evidence of a check, whose actions are in Ken's notation, with their seenLiterals.
func (m *Model) eachSeenOutcome(check *result.Check, visit func(move theory.Move, o *result.Outcome, literals []string)) {
	for _, p := range check.Properties {
		if p.Evidence == nil {
			continue
		}
		for _, node := range p.Evidence.Nodes {
			for _, taken := range node.Moves {
				if move, _, err := m.Step(taken.Action); err == nil {
					for i, o := range taken.Outcomes {
						visit(move, &taken.Outcomes[i], m.seenLiterals(move, o.Sensed))
					}
				}
			}
		}
	}
}

// checkSeenLiterals finds literals in a saved check that are not those of the values beside them, which the replay goes by.
func (m *Model) checkSeenLiterals(check *result.Check) (fault error) {
	m.eachSeenOutcome(check, func(move theory.Move, o *result.Outcome, literals []string) {
		if fault == nil && o.When != nil && !slices.Equal(o.When, literals) {
			fault = replay.Invalid(o.After(m.spellMove(move)) + " does not say what was sensed there")
		}
	})
	return fault
}

// fromPDDL is the inverse of toPDDL.
func (m *Model) fromPDDL(text string) string {
	if !strings.HasPrefix(text, "(") {
		return text
	}
	move, _, err := m.notation.Move(text)
	if err != nil {
		return text
	}
	return move.String()
}

// inNotation respells the actions of a new result, if that is of a PDDL task.
func inNotation[R result.Result](m *Model, r R) R {
	if check, ok := result.Result(r).(*result.Check); ok && m.outcomes == result.OutcomesSeen {
		m.eachSeenOutcome(check, func(_ theory.Move, o *result.Outcome, literals []string) { o.When = literals })
	}
	if m.isTask() {
		spelt := map[string]string{} // a drawing repeats few actions many times
		rewriteActions(r, func(text string) string {
			if spelt[text] == "" {
				spelt[text] = m.toPDDL(text)
			}
			return spelt[text]
		})
	}
	return r
}

// forRecheck returns a copy of what was saved of a PDDL task, with the evidence in Ken's notation.
func (m *Model) forRecheck(saved *replay.Saved) (*replay.Saved, error) {
	if !m.isTask() || saved.Plan != nil {
		return saved, nil
	}
	own, err := saved.Copy()
	if err != nil {
		return nil, err
	} else if own.Check != nil {
		rewriteActions(own.Check, m.fromPDDL)
	} else if own.Bounds != nil {
		rewriteActions(own.Bounds, m.fromPDDL)
	}
	return own, nil
}

func rewriteActions(r result.Result, rewrite func(string) string) {
	var evidence []*result.Evidence
	var drawings []*result.Drawing
	switch r := r.(type) {
	case *result.Check:
		for _, p := range r.Properties {
			if evidence = append(evidence, p.Evidence); p.Growth != nil {
				evidence = append(evidence, p.Growth.Trace)
			}
		}
	case *result.Bounds:
		evidence = seq.Map(r.Fluents, func(b result.Bound) *result.Evidence { return b.Growth })
	case *result.Graph:
		drawings = append(drawings, r.Drawing)
	case *result.Plan:
		r.Plan, evidence = rewritten(r.Plan, rewrite), append(evidence, r.Evidence)
		for i, node := range r.Policy {
			r.Policy[i].Action = rewrite(node.Action)
		}
	}
	for _, e := range slices.DeleteFunc(evidence, func(e *result.Evidence) bool { return e == nil }) {
		drawings = append(drawings, e.Drawing)
		for _, node := range e.Nodes {
			for i, move := range node.Moves {
				node.Moves[i].Action = rewrite(move.Action)
			}
		}
	}
	for _, d := range slices.DeleteFunc(drawings, func(d *result.Drawing) bool { return d == nil }) {
		for _, state := range d.States {
			for i, edge := range state.Edges {
				state.Edges[i].Actions = rewritten(edge.Actions, rewrite)
			}
			for i, move := range state.Moves {
				state.Moves[i].Action = rewrite(move.Action)
				for j, o := range move.Outcomes {
					move.Outcomes[j].Which = strings.TrimPrefix(rewrite(move.Action+o.Which), state.Moves[i].Action)
				}
			}
		}
	}
}

// rewritten keeps a nil list nil, and an empty one empty, as their JSON differs.
func rewritten(texts []string, rewrite func(string) string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = rewrite(text)
	}
	return texts
}
