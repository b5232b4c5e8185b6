package perfect

import (
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/meter"
)

// joiner finds the values of a rule's variables that satisfy its body.
type joiner struct {
	*meter.Meter
	constants *ruleset.Constants
	known     *store
}

func unbound(rule ruleset.Rule) []ruleset.Term {
	return slices.Repeat([]ruleset.Term{ruleset.Unbound}, rule.Variables)
}

// unify returns a copy of values, extended so that pattern has the constants of a.
func unify(values []ruleset.Term, pattern, a ruleset.Atom) (extended []ruleset.Term, ok bool) {
	if pattern.Relation != a.Relation || len(pattern.Args) != len(a.Args) {
		return nil, false
	}
	values = slices.Clone(values)
	for i, t := range pattern.Args {
		switch has, want := t.In(values), a.Args[i]; {
		case isVariable(want):
		case has == ruleset.Unbound:
			values[^t] = want
		case has != want:
			return nil, false
		}
	}
	return values, true
}

// join yields each extension of values under which the atoms are known and the comparisons hold.
func (j *joiner) join(values []ruleset.Term, atoms []ruleset.Atom, comparisons []ruleset.Comparison, yield func([]ruleset.Term) error) error {
	comparisons, hold := settle(j.constants, values, comparisons)
	switch {
	case !hold:
		return nil
	case len(atoms) == 0 && len(comparisons) > 0:
		return ErrOverflow
	case len(atoms) == 0:
		return yield(values)
	}
	var next int
	var rows []int32
	for i, a := range atoms {
		if candidates := j.known.candidates(a.In(values)); i == 0 || len(candidates) < len(rows) {
			next, rows = i, candidates
		}
	}
	rest := slices.Concat(atoms[:next], atoms[next+1:])
	for _, row := range rows {
		if !j.Spend(1) {
			return j.Err()
		}
		if extended, ok := unify(values, atoms[next], j.known.atoms[row]); ok {
			if err := j.join(extended, rest, comparisons, yield); err != nil {
				return err
			}
		}
	}
	return nil
}
