package agent

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/pddl"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// condition is some literals about the world after a step.
type condition struct {
	texts    []string
	formulas []theory.Formula
}

// literal reads one in the notation of plans.
func (m *Model) literal(text string) (theory.Formula, error) {
	if !m.isTask() {
		return m.Sentence(text)
	}
	fact, holds, err := m.notation.Literal(text)
	if err != nil {
		return nil, err
	} else if fact.Fluent.Index == pddl.Absent {
		return theory.Bool(!holds), nil
	}
	atom := theory.Atom{Fluent: fact.Fluent, Args: seq.Map(fact.Args, theory.Object.Term)}
	if holds {
		return atom, nil
	}
	return theory.Not{Body: atom}, nil
}

func (m *Model) readCondition(literals []string) (c condition, _ error) {
	for _, text := range literals {
		f, err := m.literal(text)
		if err != nil {
			return condition{}, err
		}
		c.texts, c.formulas = append(c.texts, text), append(c.formulas, f)
	}
	return c, nil
}

// knowledgeOf says what is known of a condition in a state.
func knowledgeOf(ctx context.Context, agent online.Agent, s online.State, formulas ...theory.Formula) (result.Knowledge, error) {
	if len(formulas) == 0 {
		return result.KnownTrue, nil
	}
	answer, err := (&inquiry{agent: agent, state: s, given: s.Names()}).query(ctx, theory.Conjoin(formulas...))
	if err != nil {
		return result.NotKnown, err
	}
	return answer.Known, nil
}

var (
	kenCall = regexp.MustCompile(`^\s*[^\s():]+\(`)
	// pddlLiteral also matches what is left over between literals, for the reader to refuse.
	pddlLiteral = regexp.MustCompile(`\([^()]*(?:\([^()]*\)\s*)?\)|[^\s,]+`)
)

func areLiterals(report string) bool { return strings.HasPrefix(strings.TrimSpace(report), "(") }

// readTaskStep reads an action of a PDDL task in either notation. After an equals sign may come the values that it sensed,
// or literals that hold after it.
func (m *Model) readTaskStep(text string) (s step, err error) {
	action, report, isReported := strings.Cut(text, "=")
	if s.Move, err = m.readTaskMove(action); err != nil || !isReported {
		return s, err
	}
	if areLiterals(report) {
		s.when, err = m.readCondition(slices.DeleteFunc(pddlLiteral.FindAllString(report, -1), func(word string) bool { return word == "and" }))
		return s, err
	}
	_, s.sensed, err = m.Step(s.String() + "=" + report)
	return s, withHint(err, "after `=` come the truth values sensed, as in true,false, or literals such as (not (held a))")
}

func (m *Model) readTaskMove(text string) (theory.Move, error) {
	if kenCall.MatchString(text) {
		move, _, err := m.Step(text)
		return move, withHint(err, "write the action as in PDDL, like (pick-up a), or with the names that `ken convert` prints, like pick_up(a)")
	}
	move, _, err := m.notation.Move(text)
	if err != nil {
		if move, _, kenErr := m.Step(text); kenErr == nil {
			return move, nil
		}
	}
	return move, err
}

// withHint adds one to the first fault in an input, after any that it has.
func withHint(err error, hint string) error {
	if faults, ok := errors.AsType[source.Errors](err); ok && faults[0].Hint == "" {
		faults[0].Hint = hint
	} else if ok {
		faults[0].Hint += "; " + hint
	}
	return err
}

// fitting returns the outcomes after which a condition may hold.
func (r *Run) fitting(ctx context.Context, outcomes []online.Outcome, c condition) (fit []online.Outcome, _ error) {
	for _, o := range outcomes {
		known, err := knowledgeOf(ctx, r.now.agent, o.State, c.formulas...)
		if err != nil {
			return nil, err
		} else if known != result.KnownFalse {
			fit = append(fit, o)
		}
	}
	return fit, nil
}

// tellApart lists, for each outcome of a PDDL action, its literals of the facts in which the outcomes differ. It returns nil
// unless outcomes are seen, there are several, and each is one world.
func (m *Model) tellApart(agent online.Agent, outcomes []online.Outcome) (literals [][]string) {
	isUnsure := func(o online.Outcome) bool { return o.State.Worlds().BitLen() > 1 }
	if m.outcomes != result.OutcomesSeen || len(outcomes) < 2 || slices.ContainsFunc(outcomes, isUnsure) {
		return nil
	}
	facts, holders := map[string]theory.Fact{}, map[string][]int{}
	for i, o := range outcomes {
		for _, f := range agent.Belief(o.State).Worlds[0] {
			if !f.Fluent.Rigid {
				text := f.String()
				facts[text], holders[text] = f, append(holders[text], i)
			}
		}
	}
	maps.DeleteFunc(facts, func(text string, _ theory.Fact) bool { return len(holders[text]) == len(outcomes) })
	literals = make([][]string, len(outcomes))
	for _, f := range slices.SortedFunc(maps.Values(facts), theory.Fact.Compare) {
		holding := holders[f.String()]
		for i := range outcomes {
			_, holds := slices.BinarySearch(holding, i)
			literals[i] = append(literals[i], m.spellLiteral(f, holds))
		}
	}
	return literals
}
