package datalog

import (
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// flattener makes a rule of a typed clause.
type flattener struct {
	*program
	rule    ruleset.Rule
	equal   map[string]term // what an equation has replaced a variable by
	numbers map[string]ruleset.Term
	// For each variable, where it is first written and whether it gets a value.
	written []term
	bound   []bool
}

// flatten returns the rule for a clause, and the variables that nothing gives a value.
func (p *program) flatten(c clause) (rule ruleset.Rule, unbound []term) {
	f := flattener{program: p, rule: ruleset.Rule{Pos: c.head.pos}, equal: map[string]term{}, numbers: map[string]ruleset.Term{}}
	for _, l := range f.solveEquations(c.body) {
		f.compare(ruleset.Order(l.text), f.expr(l.args[0]), f.expr(l.args[1]))
	}
	f.rule.Head = f.atom(c.head)
	for _, l := range c.body {
		if l.role == compared {
			continue
		}
		a := f.atom(l.atom)
		for i, t := range l.args {
			if t = f.solved(t); t.variable == anonymous || l.role == present && a.Args[i] < 0 {
				f.bound[^a.Args[i]] = true
			}
		}
		if l.role == present {
			f.rule.Body = append(f.rule.Body, a)
		} else {
			f.rule.Absent = append(f.rule.Absent, a)
		}
	}
	f.orderComparisons()
	f.rule.Variables = len(f.written)
	for i, t := range f.written {
		if !f.bound[i] && !t.isCompound() {
			unbound = append(unbound, t)
		}
	}
	return f.rule, unbound
}

// solveEquations substitutes away each equation of a variable with a variable or a constant, and returns the other
// comparisons.
func (f *flattener) solveEquations(body conjunction) (rest []literal) {
	for _, l := range body {
		if l.role != compared {
			continue
		}
		left, right := f.solved(l.args[0]), f.solved(l.args[1])
		if left.variable == "" {
			left, right = right, left
		}
		switch {
		case !l.isEquation() || left.variable == "" || right.isCompound():
			rest = append(rest, l)
		case left.variable != right.variable && left.variable != anonymous && right.variable != anonymous:
			f.equal[left.variable] = right
		}
	}
	return rest
}

func (f *flattener) solved(t term) term {
	for {
		next, replaced := f.equal[t.variable]
		if !replaced {
			return t
		}
		t = next
	}
}

func (f *flattener) compare(order ruleset.Order, left, right ruleset.Expr) {
	f.rule.Comparisons = append(f.rule.Comparisons, ruleset.Comparison{Order: order, Left: left, Right: right})
}

func (f *flattener) atom(a atom) ruleset.Atom {
	return ruleset.Atom{Relation: f.named[a.text].number, Args: seq.Map(a.args, f.term)}
}

func (f *flattener) expr(t term) ruleset.Expr {
	if t.isCompound() {
		return ruleset.Expr{Operator: t.operator, Operands: seq.Map(t.operands, f.expr)}
	}
	return ruleset.Expr{Term: f.term(t)}
}

// term gives arithmetic a variable of its own, and an equation.
func (f *flattener) term(t term) ruleset.Term {
	solved := f.solved(t)
	if solved.variable == "" && !t.isCompound() {
		return f.Constants.Term(solved.Constant)
	}
	if v, known := f.numbers[solved.variable]; known {
		return v
	}
	v := ruleset.Variable(len(f.written))
	f.written, f.bound = append(f.written, t), append(f.bound, false)
	if t.isCompound() {
		f.compare(ruleset.Equal, ruleset.Expr{Term: v}, f.expr(t))
	} else if solved.variable != anonymous {
		f.numbers[solved.variable] = v
	}
	return v
}

// orderComparisons puts each comparison after the equations that give its variables their values.
func (f *flattener) orderComparisons() {
	waiting := f.rule.Comparisons
	f.rule.Comparisons = nil
	for before := -1; before != len(waiting); {
		before = len(waiting)
		waiting = slices.DeleteFunc(waiting, func(c ruleset.Comparison) bool {
			ready := f.hasValue(c.Left) && f.hasValue(c.Right) || c.Order == ruleset.Equal && (f.binds(c.Left, c.Right) || f.binds(c.Right, c.Left))
			if ready {
				f.rule.Comparisons = append(f.rule.Comparisons, c)
			}
			return ready
		})
	}
}

func (f *flattener) hasValue(e ruleset.Expr) bool {
	if len(e.Operands) == 0 {
		return e.Term >= 0 || f.bound[^e.Term]
	}
	return !slices.ContainsFunc(e.Operands, func(operand ruleset.Expr) bool { return !f.hasValue(operand) })
}

func (f *flattener) binds(variable, value ruleset.Expr) bool {
	if len(variable.Operands) > 0 || variable.Term >= 0 || !f.hasValue(value) {
		return false
	}
	f.bound[^variable.Term] = true
	return true
}

// addClause adds a clause that is typed and unfolded to its relation.
func (p *program) addClause(c clause) {
	r := p.named[c.head.text]
	rule, unbound := p.flatten(c)
	switch {
	case len(unbound) > 0:
		p.charge(r.text, unboundFaults(r, c, unbound))
	case len(rule.Body)+len(rule.Absent)+len(rule.Comparisons) == 0:
		r.facts = append(r.facts, fact{Atom: rule.Head, pos: c.head.pos})
	default:
		r.rules = append(r.rules, rule)
	}
	for _, l := range c.body {
		if l.role != compared {
			r.uses = append(r.uses, use{relation: p.named[l.text], absent: l.role == absent, pos: l.pos})
		}
	}
}

func unboundFaults(r *relation, c clause, unbound []term) *source.Collector {
	var faults source.Collector
	for _, t := range unbound {
		name := writtenName(t.variable)
		hint := `if a symbol is meant, write "` + name + `"`
		negates := func(l literal) bool { return l.role == absent && slices.ContainsFunc(l.args, t.equals) }
		switch {
		case r.inline:
			hint = "only a rule that uses `" + r.text + "` can give it one, so ask about that rule's head"
		case slices.ContainsFunc(c.body, negates):
			hint = "a negated atom gives no values; for any value at all, write `_`"
		case name == anonymous, slices.ContainsFunc(c.body, func(l literal) bool { return slices.ContainsFunc(l.args, term.isCompound) }):
			hint = "a variable must stand alone as an argument of an atom, or on one side of `=`"
		}
		faults.Errorf(t.pos, "variable `%s` gets no value from an atom of the body", name).WithHint(hint)
	}
	return &faults
}
