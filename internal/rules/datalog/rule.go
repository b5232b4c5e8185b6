package datalog

import (
	"cmp"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
)

// scope numbers the variables of one clause.
type scope struct {
	*program
	equal     map[string]term // what an equation has replaced a variable by
	variables map[string]ruleset.Term
	count     int
}

func (p *program) addClause(c clause) {
	sorts := map[string]sort{}
	fits := p.check(c.head, sorts)
	for _, a := range c.atoms {
		fits = p.check(a, sorts) && fits
	}
	if !fits {
		return
	}
	s := scope{program: p, equal: map[string]term{}, variables: map[string]ruleset.Term{}}
	tests := s.solveEquations(c.comparisons, sorts)
	rule := ruleset.Rule{Pos: c.head.pos}
	for _, a := range c.atoms {
		rule.Body = append(rule.Body, s.atom(a, s.binding))
	}
	rule.Head, rule.Variables = s.atom(c.head, s.use), s.count
	for _, test := range tests {
		rule.Comparisons = append(rule.Comparisons, ruleset.Comparison{Order: ruleset.Order(test.text), Left: ruleset.Expr{Term: s.use(test.left)}, Right: ruleset.Expr{Term: s.use(test.right)}})
	}
	if r := p.named[c.head.text]; len(rule.Body)+len(rule.Comparisons) == 0 {
		r.facts = append(r.facts, fact{Atom: rule.Head, pos: c.head.pos})
	} else {
		r.rules = append(r.rules, rule)
	}
}

// solveEquations substitutes away each equation with a variable, and returns the other comparisons.
func (s *scope) solveEquations(comparisons []comparison, sorts map[string]sort) []comparison {
	sortOf := func(t term) sort { return cmp.Or(t.sort, sorts[t.variable]) }
	checkSorts := func(c comparison) {
		if left, right := sortOf(s.solved(c.left)), sortOf(s.solved(c.right)); left.clashes(right) {
			s.errs.Errorf(c.pos, "this compares %s with %s", left, right)
		}
	}
	var tests []comparison
	for _, c := range comparisons {
		left, right := s.solved(c.left), s.solved(c.right)
		if left.variable == "" {
			left, right = right, left
		}
		switch {
		case c.text != "=" || left.variable == "":
			tests = append(tests, c)
		case left.variable != right.variable && left.variable != "_" && right.variable != "_":
			checkSorts(c)
			s.equal[left.variable] = right
			if right.variable != "" {
				sorts[right.variable] = cmp.Or(sortOf(right), sortOf(left))
			}
		}
	}
	for _, c := range tests {
		checkSorts(c)
	}
	return tests
}

func (s *scope) solved(t term) term {
	for {
		next, replaced := s.equal[t.variable]
		if !replaced {
			return t
		}
		t = next
	}
}

func (s *scope) atom(a atom, convert func(term) ruleset.Term) ruleset.Atom {
	return ruleset.Atom{Relation: s.named[a.text].number, Args: seq.Map(a.args, convert)}
}

// binding converts a term of an atom of the body, where a variable may be new.
func (s *scope) binding(t term) ruleset.Term {
	name := s.solved(t).variable
	if _, known := s.variables[name]; known || name == "" {
		return s.use(t)
	}
	fresh := ruleset.Variable(s.count)
	s.count++
	if name != "_" {
		s.variables[name] = fresh
	}
	return fresh
}

// use converts a term of the head or of a comparison, where a variable must already be bound.
func (s *scope) use(t term) ruleset.Term {
	solved := s.solved(t)
	if solved.variable == "" {
		return s.Constants.Term(solved.Constant)
	}
	v, known := s.variables[solved.variable]
	if !known {
		s.errs.Errorf(t.pos, "variable `%s` gets no value from an atom of the body", t.variable).
			WithHint(`if a symbol is meant, write "` + t.variable + `"`)
	}
	return v
}
