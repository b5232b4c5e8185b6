package perfect

import (
	"iter"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
)

// heads finds the numbers of rules by what they conclude.
type heads struct {
	ofRelation [][]int
	byPattern  patterns[int]
}

func indexHeads(p *ruleset.Program) *heads {
	h := &heads{ofRelation: make([][]int, len(p.Relations))}
	for i, rule := range p.Rules {
		h.ofRelation[rule.Head.Relation] = append(h.ofRelation[rule.Head.Relation], i)
		h.byPattern.add(rule.Head, i)
	}
	return h
}

func (h *heads) derives(relation int) bool { return len(h.ofRelation[relation]) > 0 }

// candidates yields some rules, among which are all that could conclude an instance of a pattern.
func (h *heads) candidates(pattern ruleset.Atom) iter.Seq[int] {
	if isGround(pattern) {
		return h.byPattern.covering(pattern)
	}
	return slices.Values(h.ofRelation[pattern.Relation])
}

// Concluding yields the numbers of some rules, among which are all that could conclude a ground atom.
func (o *Oracle) Concluding(head ruleset.Atom) iter.Seq[int] { return o.heads.candidates(head) }

// Match gives values to the variables of a rule, so that some of its atoms become the ground ones.
func Match(rule ruleset.Rule, atoms, ground []ruleset.Atom) (values []ruleset.Term, ok bool) {
	values, ok = unbound(rule), len(atoms) == len(ground)
	for i := 0; ok && i < len(atoms); i++ {
		values, ok = unify(values, atoms[i], ground[i])
	}
	return values, ok
}

// Compare completes values by the equations of a rule. It reports whether no comparison fails, and whether all were decided.
func Compare(constants *ruleset.Constants, rule ruleset.Rule, values []ruleset.Term) (hold, decided bool) {
	open, hold := settle(constants, values, rule.Comparisons)
	return hold, len(open) == 0
}

// Stated says of each ground atom whether it is one of a program's Facts. It looks at each fact once, and keeps none.
func Stated(p *ruleset.Program, atoms []ruleset.Atom) []bool {
	isStated := make(map[string]bool, len(atoms))
	for _, a := range atoms {
		isStated[key(a)] = false
	}
	var buffer []byte
	for _, fact := range p.Facts {
		buffer = appendKey(buffer[:0], fact, allColumns)
		if _, isAsked := isStated[string(buffer)]; isAsked {
			isStated[string(buffer)] = true
		}
	}
	return seq.Map(atoms, func(a ruleset.Atom) bool { return isStated[key(a)] })
}
