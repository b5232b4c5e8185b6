package datalog

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
)

// maxDisjuncts limits the rules that one clause may stand for.
const maxDisjuncts = 1000

// body is in disjunctive normal form. The nil body is false.
type body []conjunction

type conjunction []literal

// literal is an atom or, if it is compared, an order applied to two terms.
type literal struct {
	atom
	role role
}

type role uint8

const (
	present role = iota
	absent
	compared
)

func equation(left, right term) literal {
	return literal{role: compared, atom: atom{word: word{pos: left.pos, text: string(ruleset.Equal)}, args: []term{left, right}}}
}

func (l literal) isEquation() bool { return l.role == compared && l.text == string(ruleset.Equal) }

var (
	opposites = map[string]string{"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
	converses = map[string]string{"=": "=", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
)

func (l literal) not() literal {
	switch l.role {
	case present:
		l.role = absent
	case absent:
		l.role = present
	case compared:
		l.text = opposites[l.text]
	}
	return l
}

// replace applies a function to each variable.
func (c conjunction) replace(variable func(term) term) conjunction {
	replaced := slices.Clone(c)
	for i, l := range c {
		replaced[i].atom = l.replace(variable)
	}
	return replaced
}

// excess names the limit that a body is past, or is empty.
type excess string

var (
	tooManyDisjuncts = excess(fmt.Sprintf("a clause with more than %d alternatives", maxDisjuncts))
	tooLong          = excess(fmt.Sprintf("a body of more than %d atoms or comparisons", ruleset.MaxBody))
)

func (b body) or(other body) (body, excess) {
	if len(b)+len(other) > maxDisjuncts {
		return nil, tooManyDisjuncts
	}
	return append(b, other...), ""
}

func (b body) and(other body) (body, excess) {
	if len(b)*len(other) > maxDisjuncts {
		return nil, tooManyDisjuncts
	}
	var product body
	for _, left := range b {
		for _, right := range other {
			both := slices.Concat(left, right)
			if both.isTooLong() {
				return nil, tooLong
			}
			product = append(product, both)
		}
	}
	return product, ""
}

func (c conjunction) isTooLong() bool {
	comparisons := 0
	for _, l := range c {
		if l.role == compared {
			comparisons++
		}
	}
	return max(comparisons, len(c)-comparisons) > ruleset.MaxBody
}

// not applies De Morgan's laws. They hold for `_` too, since its scope is its atom.
func (b body) not() (body, excess) {
	negation := body{{}}
	for _, c := range b {
		var some body
		for _, l := range c {
			some = append(some, conjunction{l.not()})
		}
		var past excess
		if negation, past = negation.and(some); past != "" {
			return nil, past
		}
	}
	return negation, ""
}
