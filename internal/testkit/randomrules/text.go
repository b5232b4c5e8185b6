package randomrules

import (
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
)

// Text writes the program in Soufflé's syntax.
func (p *Program) Text() string {
	var text strings.Builder
	for r, relation := range p.Relations {
		var columns []string
		for i, numeric := range p.Numeric[r] {
			sort := "symbol"
			if numeric {
				sort = "number"
			}
			columns = append(columns, fmt.Sprintf("c%d: %s", i, sort))
		}
		fmt.Fprintf(&text, ".decl %s(%s)\n", relation.Name, strings.Join(columns, ", "))
	}
	for _, fact := range p.Facts {
		fmt.Fprintf(&text, "%s.\n", p.Atom(fact))
	}
	for _, rule := range p.Rules {
		body := seq.Map(rule.Body, p.Atom)
		for _, a := range rule.Absent {
			body = append(body, "!"+p.call(a, func(t ruleset.Term) string {
				if t < 0 && !isBound(rule, t) {
					return "_"
				}
				return p.term(t)
			}))
		}
		for _, c := range rule.Comparisons {
			body = append(body, fmt.Sprintf("%s %s %s", p.expr(c.Left), c.Order, p.expr(c.Right)))
		}
		fmt.Fprintf(&text, "%s :- %s.\n", p.Atom(rule.Head), strings.Join(body, ", "))
	}
	return text.String()
}

// Atom writes an atom as a program or a goal does.
func (p *Program) Atom(a ruleset.Atom) string { return p.call(a, p.term) }

func (p *Program) call(a ruleset.Atom, term func(ruleset.Term) string) string {
	return p.Relations[a.Relation].Name + "(" + strings.Join(seq.Map(a.Args, term), ", ") + ")"
}

func isBound(rule ruleset.Rule, v ruleset.Term) bool {
	return slices.ContainsFunc(rule.Body, func(a ruleset.Atom) bool { return slices.Contains(a.Args, v) }) ||
		slices.ContainsFunc(rule.Comparisons, func(c ruleset.Comparison) bool { return c.Left.Term == v || c.Right.Term == v })
}

func (p *Program) term(t ruleset.Term) string {
	if t < 0 {
		return fmt.Sprintf("x%d", ^t)
	}
	return p.Constants.Value(t).String()
}

func (p *Program) expr(e ruleset.Expr) string {
	operands := seq.Map(e.Operands, p.expr)
	switch {
	case len(operands) == 0:
		return p.term(e.Term)
	case slices.Contains([]ruleset.Operator{ruleset.Min, ruleset.Max, ruleset.ToNumber, ruleset.ToString}, e.Operator):
		return fmt.Sprintf("%s(%s)", e.Operator, strings.Join(operands, ", "))
	case len(operands) == 1:
		return fmt.Sprintf("(%s %s)", e.Operator, operands[0])
	}
	return fmt.Sprintf("(%s %s %s)", operands[0], e.Operator, operands[1])
}
