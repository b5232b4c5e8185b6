package whynot

import (
	"context"
	"slices"
	"strconv"

	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// Program is a program with its model, and with what its reader knows of the text. A relation with no name is the
// reader's own device, and is never mentioned.
type Program struct {
	*ruleset.Program
	Model *horn.Model
	// Constant spells one. By default, symbols are quoted.
	Constant func(ruleset.Term) string
	// FactFiles, if set, names the files that hold the facts of a relation.
	FactFiles func(relation int) []string
	// Stated finds one of the Facts in its file. Only a program with negation needs it.
	Stated func(fact ruleset.Atom) source.Pos
}

// Explanation says why some goals do not all follow.
type Explanation struct {
	// AllFollow says that there is proved to be nothing to explain.
	AllFollow bool
	Causes    []result.Cause
	// Missing are facts with which all the goals would follow. None is a goal that a rule could conclude.
	Missing []ruleset.Atom
	// Failed has atoms that were wanted and do not follow, those nearest the goals first. They may have variables.
	Failed []ruleset.Atom
	// Used has facts on which the near misses rest.
	Used []ruleset.Atom
}

// explainer finds the misses of a program's rules.
type explainer struct {
	Program
	*inquiry
	defining map[int][]*ruleset.Rule
	files    map[int][]string // what FactFiles has said
	failures map[string]*failure
	failed   []failedAtom // oldest first
	given    []ruleset.Atom
}

type failedAtom struct {
	*failure
	atom   ruleset.Atom
	starts []state // of the rules that could conclude it
}

// Explain says why those of some goals fail that do. A variable in one stands for any value.
func (p Program) Explain(ctx context.Context, goals []ruleset.Atom) Explanation {
	e := explainer{
		Program: p, inquiry: newInquiry(ctx, p.Model), defining: map[int][]*ruleset.Rule{},
		files: map[int][]string{}, failures: map[string]*failure{},
	}
	for i := range p.Rules {
		rule := &p.Rules[i]
		e.defining[rule.Head.Relation] = append(e.defining[rule.Head.Relation], rule)
	}
	var failing []*failure
	allDecided := true
	for _, goal := range goals {
		found, decided := e.matching(goal, 1)
		if allDecided = allDecided && decided; decided && len(found) == 0 && !slices.Contains(failing, e.failure(goal)) {
			failing = append(failing, e.failure(goal))
		}
	}
	out := Explanation{AllFollow: allDecided && len(failing) == 0, Causes: causes(failing)}
	for i := 0; i < min(len(e.failed), mostFailing); i++ {
		f := e.failed[i]
		f.nearest()
		for _, fact := range closest(f.atom, slices.Concat(seq.Map(f.starts, e.lastFacts)...)) {
			f.mends = append(f.mends, []*failure{e.failure(fact)})
		}
		out.Failed = append(out.Failed, f.atom)
	}
	if allDecided && len(failing) > 0 && !slices.ContainsFunc(goals, hasVariables) {
		out.Missing = e.missing(goals, failing)
	}
	out.Used = e.factsUnder(e.given)
	return out
}

// failure is for an atom of which no instance follows.
func (e *explainer) failure(a ruleset.Atom) *failure {
	formula := e.Spell(a)
	if f := e.failures[formula]; f != nil {
		return f
	}
	var starts []state
	e.left -= int64(len(e.defining[a.Relation]))
	for _, rule := range e.defining[a.Relation] {
		if s, unifies := start(rule, a); unifies {
			starts = append(starts, s)
		}
	}
	f := &failure{formula: formula, rules: len(starts)}
	if e.FactFiles != nil && len(starts) == 0 {
		if e.files[a.Relation] == nil {
			e.files[a.Relation] = e.FactFiles(a.Relation)
		}
		f.factFiles = e.files[a.Relation]
	}
	f.expand = func() (misses []miss) {
		for _, s := range starts {
			misses = append(misses, e.misses(s)...)
		}
		for _, m := range misses {
			f.mends = append(f.mends, m.needs)
		}
		return misses
	}
	e.failures[formula], e.failed = f, append(e.failed, failedAtom{failure: f, atom: a, starts: starts})
	return f
}

// mostMisses limits those of each kind for one rule and one atom.
const mostMisses = 4

// misses finds the nearest of one rule, whose head has been matched to an atom.
func (e *explainer) misses(s state) []miss {
	if m, found := e.instead(s); found {
		return []miss{m}
	}
	return seq.Map(e.deadEnds(s, mostMisses), e.missAt)
}

// lastFacts finds facts with each of which a rule would fire. A join starts from the facts that are there, and one
// that is not may be better seen from the rest of the body.
func (e *explainer) lastFacts(s state) (facts []ruleset.Atom) {
	for i, c := range s.open {
		if c.kind != premise || len(e.defining[s.atom(c).Relation]) > 0 || !hasVariables(s.atom(c)) || len(s.rule.Body) == 1 {
			continue
		}
		for _, rest := range e.solutions(s.without(i), mostMisses) {
			if fact := rest.atom(c); len(rest.open) == 0 && !hasVariables(fact) && !e.Model.IsFact(fact) {
				facts, e.given = append(facts, fact), append(e.given, seq.Map(rest.premises(), rest.atom)...)
				e.failure(fact) // it may have a lookalike
			}
		}
	}
	return facts
}

// closest returns the facts with the fewest arguments that an atom does not have, since those are the least contrived.
func closest(a ruleset.Atom, facts []ruleset.Atom) []ruleset.Atom {
	if len(facts) == 0 {
		return nil
	}
	foreign := func(fact ruleset.Atom) int {
		return len(slices.DeleteFunc(slices.Clone(fact.Args), func(t ruleset.Term) bool { return slices.Contains(a.Args, t) }))
	}
	fewest := slices.Min(seq.Map(facts, foreign))
	return slices.DeleteFunc(facts, func(fact ruleset.Atom) bool { return foreign(fact) > fewest })
}

// missAt goes on past a dead end, to see how much else is wrong.
func (e *explainer) missAt(end deadEnd) miss {
	last, unmet := e.pressOn(end)
	m := miss{rule: end.rule.Pos, unmet: len(unmet) + len(last.open), met: len(last.met)}
	for _, c := range last.premises() {
		// What is met after a missing premise may give its variables values that nothing calls for.
		if end.unmet.kind != premise || !hasVariables(end.atom(c)) {
			e.give(&m, last.atom(c))
		}
	}
	switch end.unmet.kind {
	case comparison:
		c := end.rule.Comparisons[end.unmet.index]
		m.Comparison, m.Evaluated = e.spellComparison(c, end.values), e.spellEvaluated(c, end.values)
	case absence:
		m.Blocker, m.blockerOrigin = e.blocker(end.blocker)
	case premise:
		m.premise, m.isVague = e.failure(end.atom(end.unmet)), hasVariables(end.atom(end.unmet))
		for _, c := range last.premises() {
			if hasVariables(end.atom(c)) {
				m.guessed++
			}
		}
	}
	if m.guessed > 0 && len(unmet) == 1 && len(e.defining[end.atom(end.unmet).Relation]) == 0 {
		return m // lastFacts has a choice of guesses
	}
	if len(last.open) == 0 && !slices.ContainsFunc(unmet, func(c condition) bool { return c.kind != premise || hasVariables(last.atom(c)) }) {
		m.needs = seq.Map(unmet, func(c condition) *failure { return e.failure(last.atom(c)) })
	}
	return m
}

func (e *explainer) give(m *miss, a ruleset.Atom) {
	if text := e.Spell(a); e.Relations[a.Relation].Name != "" && !slices.Contains(m.Given, text) {
		m.Given, e.given = append(m.Given, text), append(e.given, a)
	}
}

func (e *explainer) blocker(fact ruleset.Atom) (b *result.Blocker, origin func() source.Pos) {
	instance, isDerived := e.Model.Support(fact)
	return &result.Blocker{Fact: e.Spell(fact), Derived: isDerived}, func() source.Pos {
		if isDerived {
			return e.Rules[instance.Rule].Pos
		}
		return e.Stated(fact)
	}
}

// factsUnder returns the first few facts in the proofs of some atoms that follow.
func (e *explainer) factsUnder(atoms []ruleset.Atom) (facts []ruleset.Atom) {
	const mostAtoms = 10 * mostFailing
	for i := 0; i < min(len(atoms), mostAtoms); i++ {
		if instance, isDerived := e.Model.Support(atoms[i]); isDerived {
			for _, a := range e.Rules[instance.Rule].Body {
				atoms = append(atoms, a.In(instance.Values))
			}
		} else if e.Model.IsFact(atoms[i]) {
			facts = append(facts, atoms[i])
		}
	}
	return facts
}

func isVariable(t ruleset.Term) bool { return t < 0 }

func hasVariables(a ruleset.Atom) bool { return slices.ContainsFunc(a.Args, isVariable) }

// Spell writes an atom with `_` for a variable, or `_1`, `_2`… for those that it has more than once.
func (p Program) Spell(a ruleset.Atom) string {
	var repeated []ruleset.Term
	args := make([]string, len(a.Args))
	for i, t := range a.Args {
		if isVariable(t) && slices.Contains(a.Args[i+1:], t) && !slices.Contains(repeated, t) {
			repeated = append(repeated, t)
		}
		if args[i] = p.spellTerm(t); slices.Contains(repeated, t) {
			args[i] += strconv.Itoa(slices.Index(repeated, t) + 1)
		}
	}
	return kb.AtomName(p.Relations[a.Relation].Name, args)
}

func (p Program) spellTerm(t ruleset.Term) string {
	switch {
	case isVariable(t):
		return "_"
	case p.Constant != nil:
		return p.Constant(t)
	}
	return p.Constants.Value(t).String()
}
