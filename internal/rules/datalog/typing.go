package datalog

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
)

// typing finds the sorts in one clause.
type typing struct {
	*program
	faults    *source.Collector
	clause    clause
	variables map[string]sort
	unsigned  map[string]bool
}

// check reports whether an atom of a goal fits its relation, and records the sorts of its variables.
func (p *program) check(a atom, variables map[string]sort) bool {
	if i := slices.IndexFunc(a.args, term.isCompound); i >= 0 {
		p.errs.Errorf(a.args[i].pos, "a goal cannot hold arithmetic")
		return false
	}
	y := typing{program: p, faults: p.errs, variables: variables}
	return y.fits(a)
}

// typed checks a clause, and returns it with only the operators of ruleset. It is not ok if an atom fits no relation.
func (p *program) typed(c clause, faults *source.Collector) (typed clause, ok bool) {
	y := typing{program: p, faults: faults, clause: c, variables: map[string]sort{}, unsigned: map[string]bool{}}
	if c.isFact() {
		return c, y.fits(c.head)
	}
	literals := append(conjunction{{role: present, atom: c.head}}, c.body...)
	ok = true
	for _, l := range literals {
		ok = (l.role == compared || y.fits(l.atom)) && ok
	}
	if !ok {
		return c, false
	}
	for known := -1; known < len(y.variables)+len(y.unsigned); {
		known = len(y.variables) + len(y.unsigned)
		for _, l := range literals {
			y.infer(l)
		}
	}
	for i, l := range literals {
		literals[i].args = y.lowerArgs(l)
	}
	return clause{head: literals[0].atom, body: literals[1:]}, true
}

// fits reports whether an atom has the arity of a relation, and records the sorts of its variables.
func (y *typing) fits(a atom) bool {
	r := y.relation(a.word, y.faults)
	if r == nil {
		return false
	}
	if len(a.args) != len(r.sorts) {
		y.faults.Errorf(a.pos, "`%s` is declared with arity %d, but used with %d", a.text, len(r.sorts), len(a.args))
		return false
	}
	for i, t := range a.args {
		switch want, have := r.sorts[i], y.sortOfTerm(t); {
		case !have.clashes(want):
			y.assume(t, want)
		case t.variable != "":
			y.faults.Errorf(t.pos, "`%s` is used both as a symbol and as a number", t.variable)
		case t.isCompound():
			y.faults.Errorf(t.pos, "`%s` takes %s here, but `%s` gives %s", a.text, want, t.operator, have)
		default:
			y.faults.Errorf(t.pos, "`%s` takes %s here, but %s is %s", a.text, want, t.Constant, have).
				WithHint("a symbol goes in double quotes, and a number does not")
		}
	}
	return true
}

// sortOfTerm is otherSort while the sort is not known.
func (y *typing) sortOfTerm(t term) sort {
	switch t.operator {
	case "":
		return cmp.Or(t.sort, y.variables[t.variable])
	case cast:
		return y.typeNamed(word{pos: t.pos, text: t.Symbol}, y.faults).sort
	case ruleset.ToString:
		return symbols
	case ruleset.Add, ruleset.Min, ruleset.Max: // which Soufflé has for symbols too
		return cmp.Or(y.sortOfTerm(t.operands[0]), y.sortOfTerm(t.operands[1]), numbers)
	default:
		return numbers
	}
}

func (y *typing) assume(t term, s sort) {
	if t.variable != "" && t.variable != anonymous && s != otherSort && y.variables[t.variable] == otherSort {
		y.variables[t.variable] = s
	}
}

// infer passes what is known between the sides of a comparison, and into casts.
func (y *typing) infer(l literal) {
	for i, t := range l.args {
		if l.role == compared {
			y.assume(t, y.sortOfTerm(l.args[1-i]))
		}
		if t.operator == cast {
			y.assume(t.operands[0], y.sortOfTerm(t))
		}
		y.spreadUnsigned(t, y.wantsUnsigned(l, i))
	}
}

func (y *typing) lowerArgs(l literal) []term {
	if l.role == compared {
		if left, right := y.sortOfTerm(l.args[0]), y.sortOfTerm(l.args[1]); left.clashes(right) {
			y.faults.Errorf(l.pos, "this compares %s with %s", left, right)
		}
	}
	args := make([]term, len(l.args))
	for i, t := range l.args {
		args[i] = y.lower(t, y.wantsUnsigned(l, i))
	}
	return args
}

// lower checks the operands of a term, and drops the conversions that change no value.
func (y *typing) lower(t term, unsigned bool) term {
	if !t.isCompound() {
		return t
	}
	if isConversion(t) {
		return y.lowerConversion(t)
	}
	if y.sortOfTerm(t) == symbols {
		y.refuseTerm(t, "`"+string(t.operator)+"` of symbols", "")
		return t
	}
	for _, operand := range t.operands {
		if y.sortOfTerm(operand) == symbols {
			y.faults.Errorf(operand.pos, "`%s` takes numbers, but this is a symbol", t.operator)
		}
	}
	y.refuseWrapping(t, unsigned)
	if t.operator == shiftRightUnsigned {
		t.operator = ruleset.ShiftRight
	}
	t.operands = seq.Map(t.operands, func(operand term) term { return y.lower(operand, unsigned) })
	return t
}

func isConversion(t term) bool { return t.operator == cast || conversions[string(t.operator)] != "" }

func (y *typing) lowerConversion(t term) term {
	operand := t.operands[0]
	from, to := y.sortOfTerm(operand), y.sortOfTerm(t)
	switch {
	case to == otherSort:
		y.refuseTerm(t, otherTypes, "")
	case t.operator == cast && from != to && from != otherSort:
		y.refuseTerm(t, "`as` between a symbol and a number", "it gives Soufflé's own number for a symbol; `to_number` and `to_string` convert the text")
	case t.operator == toUnsigned && from == symbols:
		y.refuseTerm(t, "`to_unsigned` of a symbol", "use `to_number`")
	default:
		y.refuseWrapping(t, y.isUnsigned(t))
	}
	lowered := y.lower(operand, y.isUnsigned(operand))
	if from == to || t.operator == cast || t.operator == toUnsigned {
		return lowered
	}
	t.operands = []term{lowered}
	return t
}

func (y *typing) refuseTerm(t term, what, hint string) {
	y.refuse(y.clause.head.text, &refusal{pos: t.pos, what: what, hint: hint})
}
