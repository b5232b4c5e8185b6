// Package randomrules makes seeded random Datalog programs that are stratified, well typed, and have small finite models.
package randomrules

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
)

// Options leaves features out. Recursion and comparisons are always there.
type Options struct {
	NoNegation, NoArithmetic bool
}

// Program is a random program. Text spells it.
type Program struct {
	ruleset.Program
	// Numeric says of each column of each relation whether it holds numbers or symbols.
	Numeric [][]bool
}

// A computed number that may reach a head lies from least to most, which keeps the model finite.
const least, most = -2, 5

var symbols = []string{"a", "b", "c", "1"}

type generator struct {
	*Program
	Options
	*rand.Rand
	rule    ruleset.Rule
	numeric []bool // of each variable of the rule that has a value
}

// Generate returns the program of a seed.
func Generate(seed uint64, options Options) *Program {
	g := &generator{Program: &Program{}, Options: options, Rand: rand.New(rand.NewPCG(seed, 0))}
	g.Constants = &ruleset.Constants{}
	inputs, stratum := 2+g.IntN(2), 0
	for r := range inputs + 2 + g.IntN(3) {
		if r == inputs || r > inputs && g.IntN(3) == 0 {
			stratum++
		}
		columns := make([]bool, pick(g, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3))
		for i := range columns {
			columns[i] = g.IntN(3) > 0
		}
		g.Numeric = append(g.Numeric, columns)
		g.Relations = append(g.Relations, ruleset.Relation{Name: fmt.Sprintf("r%d", r), Stratum: stratum})
	}
	for r := range g.Relations {
		facts, rules := 1+g.IntN(1+3*len(g.Numeric[r])), 0
		if r >= inputs {
			facts, rules = pick(g, 0, 0, 1), 1+g.IntN(3)
		}
		for range facts {
			g.Facts = append(g.Facts, g.atom(r, g.constant))
		}
		for range rules {
			g.addRule(r)
		}
	}
	return g.Program
}

// Goal returns a ground atom of a relation with rules, which may or may not follow.
func (p *Program) Goal(seed uint64) ruleset.Atom {
	g := &generator{Program: p, Rand: rand.New(rand.NewPCG(seed, 1))}
	return g.atom(pick(g, p.Rules...).Head.Relation, g.constant)
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) addRule(head int) {
	g.rule, g.numeric = ruleset.Rule{}, nil
	stratum := g.Relations[head].Stratum
	for range pick(g, 0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3) {
		g.rule.Body = append(g.rule.Body, g.atom(g.below(stratum+1), func(numeric bool) ruleset.Term {
			if g.IntN(2) == 0 || g.IntN(4) > 0 && !slices.Contains(g.numeric, numeric) {
				return g.fresh(numeric)
			}
			return g.bound(numeric)
		}))
	}
	for !g.NoArithmetic && g.IntN(3) == 0 {
		g.addEquation()
	}
	for g.IntN(4) == 0 || len(g.rule.Body)+len(g.rule.Comparisons) == 0 {
		numeric := g.IntN(4) > 0
		order := pick(g, ruleset.Equal, ruleset.Unequal, ruleset.Unequal, ruleset.Less, ruleset.AtMost, ruleset.Greater, ruleset.AtLeast)
		g.compare(g.expr(numeric, g.IntN(2)), order, g.expr(numeric, g.IntN(2)))
	}
	g.rule.Head, g.rule.Variables = g.atom(head, g.bound), len(g.numeric)
	for !g.NoNegation && g.IntN(5) < 2 {
		g.rule.Absent = append(g.rule.Absent, g.atom(g.below(stratum), func(numeric bool) ruleset.Term {
			if g.IntN(5) > 0 {
				return g.bound(numeric)
			}
			g.rule.Variables++
			return ruleset.Variable(g.rule.Variables - 1)
		}))
	}
	g.Rules = append(g.Rules, g.rule)
}

// addEquation gives a new variable a computed value.
func (g *generator) addEquation() {
	numeric := g.IntN(8) > 0
	value := g.expr(numeric, 1+g.IntN(2))
	if !numeric {
		value = ruleset.Expr{Operator: ruleset.ToString, Operands: []ruleset.Expr{g.expr(true, 0)}}
	}
	v := ruleset.Expr{Term: g.fresh(numeric)}
	if g.IntN(4) == 0 {
		g.compare(value, ruleset.Equal, v)
	} else {
		g.compare(v, ruleset.Equal, value)
	}
	if numeric {
		g.compare(v, ruleset.AtLeast, ruleset.Expr{Term: g.number(least)})
		g.compare(v, ruleset.AtMost, ruleset.Expr{Term: g.number(most)})
	}
}

// compare puts a comparison anywhere among the others, since their order means nothing.
func (g *generator) compare(left ruleset.Expr, order ruleset.Order, right ruleset.Expr) {
	c := ruleset.Comparison{Order: order, Left: left, Right: right}
	g.rule.Comparisons = slices.Insert(g.rule.Comparisons, g.IntN(len(g.rule.Comparisons)+1), c)
}

// expr never overflows, and has no negative exponent or shift.
func (g *generator) expr(numeric bool, depth int) ruleset.Expr {
	if depth == 0 || g.NoArithmetic {
		return ruleset.Expr{Term: g.bound(numeric)}
	}
	apply := func(op ruleset.Operator, operands ...ruleset.Expr) ruleset.Expr {
		return ruleset.Expr{Operator: op, Operands: operands}
	}
	if !numeric {
		return apply(ruleset.ToString, g.expr(true, depth-1))
	}
	left, small := g.expr(true, depth-1), ruleset.Expr{Term: g.number(g.IntN(3))}
	switch g.IntN(12) {
	case 0:
		return apply(ruleset.ToNumber, g.expr(false, depth-1))
	case 1:
		return apply(pick(g, ruleset.BitNot, ruleset.Not), left)
	case 2:
		return apply(pick(g, ruleset.Power, ruleset.ShiftLeft, ruleset.ShiftRight), left, small)
	case 3:
		return apply(pick(g, ruleset.BitAnd, ruleset.BitOr, ruleset.BitXor, ruleset.And, ruleset.Or, ruleset.Xor), left, g.expr(true, depth-1))
	case 4, 5, 6, 7:
		return apply(pick(g, ruleset.Add, ruleset.Subtract), left, small)
	}
	op := pick(g, ruleset.Add, ruleset.Subtract, ruleset.Multiply, ruleset.Divide, ruleset.Remainder, ruleset.Min, ruleset.Max)
	return apply(op, left, g.expr(true, depth-1))
}

// below returns a relation of a lower stratum.
func (g *generator) below(stratum int) int {
	n := 0
	for n < len(g.Relations) && g.Relations[n].Stratum < stratum {
		n++
	}
	return g.IntN(n)
}

func (g *generator) atom(relation int, term func(numeric bool) ruleset.Term) ruleset.Atom {
	a := ruleset.Atom{Relation: relation}
	for _, numeric := range g.Numeric[relation] {
		a.Args = append(a.Args, term(numeric))
	}
	return a
}

func (g *generator) fresh(numeric bool) ruleset.Term {
	g.numeric = append(g.numeric, numeric)
	return ruleset.Variable(len(g.numeric) - 1)
}

// bound returns a variable that has a value or, at times, a constant.
func (g *generator) bound(numeric bool) ruleset.Term {
	if slices.Contains(g.numeric, numeric) && g.IntN(8) > 0 {
		for {
			if v := g.IntN(len(g.numeric)); g.numeric[v] == numeric {
				return ruleset.Variable(v)
			}
		}
	}
	return g.constant(numeric)
}

func (g *generator) constant(numeric bool) ruleset.Term {
	if numeric {
		return g.number(g.IntN(4))
	}
	return g.Constants.Term(ruleset.Constant{Symbol: pick(g, symbols...)})
}

func (g *generator) number(n int) ruleset.Term {
	return g.Constants.Term(ruleset.Constant{IsNumber: true, Number: int64(n)})
}
