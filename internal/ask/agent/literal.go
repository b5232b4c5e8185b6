package agent

import (
	"context"
	"errors"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/pddl"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

func (kenNotation) Deny(fact string) string {
	if place, value, isFunction := strings.Cut(fact, " = "); isFunction {
		return place + " != " + value
	}
	return "!" + fact
}

var errNoLiteral = errors.New("this is neither a fact nor its negation")

func (n kenNotation) Literal(text string) (_ theory.Fact, holds bool, _ error) {
	f, err := n.Sentence(text)
	if err != nil {
		return theory.Fact{}, false, err
	}
	not, isDenied := f.(theory.Not)
	if isDenied {
		f = not.Body
	}
	if equal, ok := f.(theory.Equal); ok {
		if place, ok := equal.Left.(*theory.Apply); ok {
			f = place.Tuple(equal.Right)
		}
	}
	atom, isAtom := f.(theory.Atom)
	fact, isGround := instance(atom, theory.Move{})
	if !isAtom || !isGround {
		return theory.Fact{}, false, errNoLiteral
	}
	return fact, !isDenied, nil
}

func (pddlNotation) Deny(fact string) string { return "(not " + fact + ")" }

// inKenNotation respells the literals of some outcomes for the plain semantics.
func (m *Model) inKenNotation(outcomes []result.Outcome) ([]result.Outcome, error) {
	outcomes = slices.Clone(outcomes)
	for i, o := range outcomes {
		outcomes[i].When = nil
		for _, text := range o.When {
			fact, holds, err := m.notation.Literal(text)
			if err != nil {
				return nil, replay.Invalid(text + " is not a literal here")
			}
			if text = fact.String(); fact.Fluent.Index == pddl.Absent {
				text = "false"
			}
			if !holds {
				text = kenNotation{}.Deny(text)
			}
			outcomes[i].When = append(outcomes[i].When, text)
		}
	}
	return outcomes, nil
}

// instance returns the fact that an atom is in a move, if its arguments are the move's parameters or members of their sorts.
func instance(atom theory.Atom, move theory.Move) (theory.Fact, bool) {
	fact := theory.Fact{Fluent: atom.Fluent}
	for i, term := range atom.Args {
		object, isMember := theory.Literal(term)
		if v, ok := term.(*theory.Variable); ok && move.Action != nil && slices.Contains(move.Action.Params, v) {
			object, isMember = move.Args[slices.Index(move.Action.Params, v)], true
		}
		if !isMember || !atom.Fluent.Params[i].Sort.Has(object) {
			return fact, false
		}
		fact.Args = append(fact.Args, object)
	}
	return fact, true
}

// nameOutcomes puts literals in place of the values that a policy senses, if it is of a PDDL task with seen outcomes. Its
// author did not write those senses, and would not know their order.
func (r *planRequest) nameOutcomes(ctx context.Context, out *result.Plan) error {
	const mostOutcomes = 32 // since the recheck tries each outcome on every branch
	isLeftAlone := func(n result.PolicyNode) bool { return n.HasWhen() || len(n.Outcomes) > mostOutcomes }
	if r.outcomes != result.OutcomesSeen || out.Policy == nil || slices.ContainsFunc(out.Policy, isLeftAlone) || !r.hasFewWorldsOn(ctx, r.Theory.AllFluents()) {
		return nil
	}
	named := &result.Plan{Policy: slices.Clone(out.Policy), StrongCyclic: true}
	for i, node := range named.Policy {
		if len(node.Outcomes) == 0 {
			continue
		}
		var ok bool
		if named.Policy[i].Outcomes, ok = r.byLiterals(node); !ok {
			return nil
		}
	}
	ctx, cancel := limit.WithGrace(ctx)
	defer cancel()
	err := r.checkPlan(ctx, named, r.aim)
	if err == nil {
		out.Policy, out.Evidence = named.Policy, nil
	}
	_, err = limit.Stop(ctx, replay.OwnFault("the policy", err))
	return err
}

// byLiterals restates the outcomes of a node by the facts in which they differ. It fails if more than a fact is sensed.
func (m *Model) byLiterals(node result.PolicyNode) (_ []result.Outcome, ok bool) {
	move, _, err := m.notation.Move(node.Action)
	if err != nil {
		return nil, false
	}
	outcomes := seq.Map(node.Outcomes, func(o result.Outcome) result.Outcome { return result.Outcome{To: o.To} })
	for i, sense := range move.Action.Senses {
		has := func(value bool) bool {
			return slices.ContainsFunc(node.Outcomes, func(o result.Outcome) bool { return len(o.Sensed) == 0 || o.Sensed[i] == value })
		}
		if !has(true) || !has(false) {
			continue
		}
		atom, isAtom := sense.Formula.(theory.Atom)
		fact, isGround := instance(atom, move)
		if !isAtom || !isGround {
			return nil, false
		}
		for j, o := range node.Outcomes {
			if len(o.Sensed) > 0 {
				outcomes[j].When = append(outcomes[j].When, m.spellLiteral(fact, o.Sensed[i]))
			}
		}
	}
	return outcomes, true
}

func (m *Model) spellLiteral(fact theory.Fact, holds bool) string {
	text := m.notation.Spell(fact.Fluent.Name, fact.Args)
	if holds {
		return text
	}
	return m.notation.Deny(text)
}
