package perfect

import (
	"errors"

	"ken.example/ken/internal/rules/ruleset"
)

// settle decides the comparisons that it can, and gives values to the variables that equations determine.
// It returns the others, which wait for a variable or overflow.
func settle(constants *ruleset.Constants, values []ruleset.Term, comparisons []ruleset.Comparison) (open []ruleset.Comparison, hold bool) {
	for {
		open = nil
		for _, c := range comparisons {
			switch holds, err := decide(constants, values, c); {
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

func decide(constants *ruleset.Constants, values []ruleset.Term, c ruleset.Comparison) (bool, error) {
	left, leftErr := evaluate(constants, values, c.Left)
	right, rightErr := evaluate(constants, values, c.Right)
	isUnbound := func(e ruleset.Expr) bool { return len(e.Operands) == 0 && e.Term.In(values) == ruleset.Unbound }
	assign := func(variable ruleset.Expr, v value) (bool, error) {
		constant, err := v.constant()
		if err == nil {
			values[^variable.Term] = constants.Term(constant)
		}
		return true, err
	}
	switch {
	case c.Order == ruleset.Equal && isUnbound(c.Left) && rightErr == nil:
		return assign(c.Left, right)
	case c.Order == ruleset.Equal && isUnbound(c.Right) && leftErr == nil:
		return assign(c.Right, left)
	case leftErr != nil || rightErr != nil:
		return false, worse(leftErr, rightErr)
	}
	return ordered(c.Order, left, right), nil
}
