package perfect

import (
	"context"
	"errors"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
)

// joiner finds the values of a rule's variables that satisfy its body.
type joiner struct {
	ctx       context.Context
	constants *ruleset.Constants
	known     *store
	work      int // what is left
}

func (j *joiner) spend() error {
	if j.work--; j.work < 0 {
		return ErrWork
	}
	if j.work%1024 == 0 {
		return j.ctx.Err()
	}
	return nil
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
	comparisons, hold := j.settle(values, comparisons)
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
		if err := j.spend(); err != nil {
			return err
		}
		if extended, ok := unify(values, atoms[next], j.known.atoms[row]); ok {
			if err := j.join(extended, rest, comparisons, yield); err != nil {
				return err
			}
		}
	}
	return nil
}

// settle decides the comparisons that it can, and gives values to the variables that equations determine.
// It returns the others, which wait for a variable or overflow.
func (j *joiner) settle(values []ruleset.Term, comparisons []ruleset.Comparison) (open []ruleset.Comparison, hold bool) {
	for {
		open = nil
		for _, c := range comparisons {
			switch holds, err := j.decide(values, c); {
			case errors.Is(err, errNoValue), err == nil && !holds:
				return nil, false
			case err != nil:
				open = append(open, c)
			}
		}
		if len(open) == len(comparisons) {
			return open, true
		}
		comparisons = open
	}
}

func (j *joiner) decide(values []ruleset.Term, c ruleset.Comparison) (bool, error) {
	left, leftErr := evaluate(j.constants, values, c.Left)
	right, rightErr := evaluate(j.constants, values, c.Right)
	isUnbound := func(e ruleset.Expr) bool { return len(e.Operands) == 0 && e.Term.In(values) == ruleset.Unbound }
	assign := func(variable ruleset.Expr, v value) (bool, error) {
		constant, err := v.constant()
		if err == nil {
			values[^variable.Term] = j.constants.Term(constant)
		}
		return true, err
	}
	switch {
	case c.Order == ruleset.Equal && isUnbound(c.Left) && rightErr == nil:
		return assign(c.Left, right)
	case c.Order == ruleset.Equal && isUnbound(c.Right) && leftErr == nil:
		return assign(c.Right, left)
	case leftErr != nil || rightErr != nil:
		return false, errors.Join(leftErr, rightErr)
	}
	return ordered(c.Order, left, right), nil
}
