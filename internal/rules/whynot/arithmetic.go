package whynot

import (
	"slices"
	"strings"

	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

func mentions(e ruleset.Expr, v ruleset.Term) bool {
	return len(e.Operands) == 0 && e.Term == v || slices.ContainsFunc(e.Operands, func(o ruleset.Expr) bool { return mentions(o, v) })
}

func isGround(e ruleset.Expr, values []ruleset.Term) bool {
	if len(e.Operands) == 0 {
		return !isVariable(e.Term.In(values))
	}
	return !slices.ContainsFunc(e.Operands, func(o ruleset.Expr) bool { return !isGround(o, values) })
}

func canDecide(c ruleset.Comparison, values []ruleset.Term) bool {
	_, _, isSolved := horn.Solve(c, values)
	return isSolved || isGround(c.Left, values) && isGround(c.Right, values)
}

// compare tries a comparison that can be decided, unless a number overflows. An equation may give its unknown a value,
// so `day(n + 1)` with the goal `day(9)` is explained by what 8 lacks.
func (e *explainer) compare(s state, c ruleset.Comparison) (state, result.Verdict) {
	sides := []ruleset.Expr{c.Left, c.Right}
	if variable, expr, isSolved := horn.Solve(c, s.values); isSolved {
		if value, hasValue := horn.Value(e.Constants, expr, s.values); hasValue {
			return s.with(variable, e.Constants.Term(value)), result.True
		}
		sides = []ruleset.Expr{expr}
	} else if horn.Holds(e.Constants, c, s.values) {
		return s, result.True
	}
	if slices.ContainsFunc(sides, func(side ruleset.Expr) bool { return horn.Overflows(e.Constants, side, s.values) }) {
		return s, result.Unknown
	}
	return s, result.False
}

// instead looks for an argument of the head that the rule computes, and to which the other arguments leave a single
// value. That is the nearest of all misses. A result usually comes last, so the search starts there.
func (e *explainer) instead(s state) (m miss, found bool) {
	for _, v := range slices.Backward(s.rule.Head.Args) {
		if !isVariable(v) || isVariable(v.In(s.values)) {
			continue
		}
		i := slices.IndexFunc(s.rule.Comparisons, func(c ruleset.Comparison) bool { return computes(c, v) })
		if i < 0 {
			continue
		}
		others := e.solutions(s.with(v, v), 4*mostMisses)
		if len(others) == 0 || slices.ContainsFunc(others, func(o state) bool { return o.values[^v] != others[0].values[^v] }) {
			continue
		}
		// The equation can still hold if the atom has a repeated variable, which the head does not see.
		other, equation := others[0], s.rule.Comparisons[i]
		wanted := other.with(v, v.In(s.values))
		if _, holds := e.compare(wanted, equation); holds != result.False || len(other.open) > 0 {
			continue
		}
		m.rule, m.Comparison, m.Instead = s.rule.Pos, e.spellComparison(equation, wanted.values), e.Spell(s.rule.Head.In(other.values))
		for _, c := range other.premises() {
			e.give(&m, other.atom(c))
		}
		return m, true
	}
	return m, false
}

// computes reports whether a comparison is an equation between a variable and some arithmetic.
func computes(c ruleset.Comparison, v ruleset.Term) bool {
	defines := func(a, b ruleset.Expr) bool { return len(a.Operands) == 0 && a.Term == v && len(b.Operands) > 0 }
	return c.Order == ruleset.Equal && (defines(c.Left, c.Right) || defines(c.Right, c.Left))
}

func (p Program) spellComparison(c ruleset.Comparison, values []ruleset.Term) string {
	return p.spellExpr(c.Left, values) + " " + string(c.Order) + " " + p.spellExpr(c.Right, values)
}

// spellEvaluated writes a comparison with its arithmetic worked out, if it has any and that has a value.
func (p Program) spellEvaluated(c ruleset.Comparison, values []ruleset.Term) string {
	if len(c.Left.Operands)+len(c.Right.Operands) == 0 || !isGround(c.Left, values) || !isGround(c.Right, values) {
		return ""
	}
	left, hasLeft := horn.Value(p.Constants, c.Left, values)
	right, hasRight := horn.Value(p.Constants, c.Right, values)
	if !hasLeft || !hasRight {
		return ""
	}
	return left.String() + " " + string(c.Order) + " " + right.String()
}

var functions = []ruleset.Operator{ruleset.Min, ruleset.Max, ruleset.ToNumber, ruleset.ToString}

// spellExpr puts an operation within another in parentheses, unless it continues a sum or a product.
func (p Program) spellExpr(e ruleset.Expr, values []ruleset.Term) string {
	if len(e.Operands) == 0 {
		return p.spellTerm(e.Term.In(values))
	}
	operands := seq.Map(e.Operands, func(o ruleset.Expr) string { return p.spellExpr(o, values) })
	if len(operands) == 1 || slices.Contains(functions, e.Operator) {
		return kb.AtomName(string(e.Operator), operands)
	}
	for i, o := range e.Operands {
		continues := i == 0 && o.Operator == e.Operator && (e.Operator == ruleset.Add || e.Operator == ruleset.Multiply)
		isInfix := len(o.Operands) > 1 && !slices.Contains(functions, o.Operator)
		if isInfix && !continues || e.Operator == ruleset.Power && strings.HasPrefix(operands[i], "-") {
			operands[i] = "(" + operands[i] + ")"
		}
	}
	return strings.Join(operands, " "+string(e.Operator)+" ")
}
