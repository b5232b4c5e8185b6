package resolve

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// Setting replaces the value of a param.
type Setting struct {
	Name  string
	Value int
}

// param is evaluated when it is first needed, since declarations come in any order.
type param struct {
	decl             *syntax.Param
	value            theory.Term // a Number, or a faulty term; nil until it is evaluated
	isBeingEvaluated bool
}

func (r *resolver) declareParams(decls []*syntax.Param) {
	for _, d := range decls {
		if r.claim(r.declared.terms, d.Name) {
			r.params[d.Name.Text] = &param{decl: d}
		}
	}
}

// evaluateParams gives each param its value. One that is set is checked as written too.
func (r *resolver) evaluateParams(decls []*syntax.Param, settings []Setting) {
	for _, s := range settings {
		switch p := r.params[s.Name]; {
		case p == nil && !r.unread[s.Name]:
			hint := source.DidYouMean(s.Name, namesOf(r.params))
			if hint == "" {
				hint = fmt.Sprintf("only a number that is declared as `param %s = …` can be set", s.Name)
			}
			r.errorf(source.Pos{}, "the theory has no param `%s` to set", s.Name).WithHint(hint)
		case s.Value <= -theory.Infinity || s.Value == theory.Infinity:
			r.errorf(source.Pos{}, "the value of `%s` is too large", s.Name).WithHint(overflowHint)
		case p != nil:
			p.value = theory.Number(s.Value)
		}
	}
	for _, d := range decls {
		if n, ok := r.paramValue(r.params[d.Name.Text], d.Name).(theory.Number); ok {
			if r.Theory.Params == nil {
				r.Theory.Params = map[string]int{}
			}
			r.Theory.Params[d.Name.Text] = int(n)
		}
		r.number(d.Value)
	}
}

func (r *resolver) paramValue(p *param, use syntax.Name) theory.Term {
	switch {
	case p == nil:
		return r.faultyTerm()
	case p.value != nil:
	case p.isBeingEvaluated:
		r.errorf(use.Pos, "param `%s` is defined by itself", use.Text).WithHint("give one of these params a number")
		return r.faultyTerm()
	case !r.chargeCopy(use.Pos, 0, 1):
		return r.faultyTerm()
	default:
		p.isBeingEvaluated = true
		p.value = r.number(p.decl.Value)
	}
	return p.value
}

// number evaluates a term over literals and params.
func (r *resolver) number(t syntax.Term) theory.Term {
	r.expansion.enter()
	defer r.expansion.leave()
	value := r.operation(t, r.number)
	switch name, isName := t.(syntax.Name); {
	case value == theory.None{}:
		r.errorf(t.Extent(), "`%s` divides by zero", format.Term(t)).WithHint("a param or the end of a range must be a number")
	case value != nil:
		return value
	case isName && r.params[name.Text] != nil:
		return r.paramValue(r.params[name.Text], name)
	case isName:
		r.undeclared(name, "a param", "declare it: `param "+name.Text+" = 3`", func() []string { return namesOf(r.params) })
	default:
		r.errorf(t.Extent(), "`%s` is not a fixed number", format.Term(t)).WithHint("use only literals, params and arithmetic here")
	}
	return r.faultyTerm()
}

// numberRange returns a sort with no name or index yet, or faultySort.
func (r *resolver) numberRange(written *syntax.Range) *theory.Sort {
	low, hasLow := r.number(written.Low).(theory.Number)
	high, hasHigh := r.number(written.High).(theory.Number)
	switch {
	case !hasLow || !hasHigh:
	case low > high:
		r.errorf(written.Pos, "the range %d..%d is empty", low, high).WithHint("a sort needs a member, so the lower end comes first")
	case low < -syntax.MaxNumber || high > syntax.MaxNumber:
		r.errorf(written.Pos, "the range %d..%d is past the limit of %d either side of 0", low, high, syntax.MaxNumber).
			WithHint("narrow it, or split the number between two functions")
	default:
		s := &theory.Sort{Finite: true, Numeric: true, Range: theory.Interval{Low: int(low), High: int(high)}}
		if !isLiteral(written.Low) || !isLiteral(written.High) {
			r.settable[s.Range] = true
		}
		return s
	}
	return faultySort
}

// isLiteral reports whether a term is a number in digits, with or without a sign.
func isLiteral(t syntax.Term) bool {
	if negative, ok := t.(syntax.Negative); ok {
		t = negative.Body
	}
	_, isNumber := t.(syntax.Number)
	return isNumber
}

// inlineRange returns the one sort for all the equal ranges that are written where a sort could be named. A theory
// does not change once it is read, so a range that only later text has is outside it, as theory.Integers is.
func (r *resolver) inlineRange(written *syntax.Range) *theory.Sort {
	s := r.numberRange(written)
	if s == faultySort {
		return s
	}
	s.Name, s.Index = fmt.Sprintf("%d..%d", s.Range.Low, s.Range.High), theory.Integers.Index
	if same := r.ranges[s.Range]; same != nil {
		return same
	} else if r.isFile {
		s.Index, r.ranges[s.Range] = len(r.Theory.Sorts), s
		r.Theory.Sorts = append(r.Theory.Sorts, s)
	}
	return s
}

var builtIns = map[string]struct {
	op    theory.Operator
	arity int
}{
	"min": {op: theory.Min, arity: 2},
	"max": {op: theory.Max, arity: 2},
	"abs": {op: theory.Distance, arity: 1},
}

// operation resolves a literal, or arithmetic on operands. It returns nil for any other term.
func (r *resolver) operation(t syntax.Term, operand func(syntax.Term) theory.Term) theory.Term {
	switch t := t.(type) {
	case syntax.Number:
		return theory.Number(t.Value)
	case syntax.Group:
		return operand(t.Body)
	case syntax.Negative:
		return r.arithmetic(t.Pos, theory.Minus, theory.Number(0), operand(t.Body))
	case syntax.Arithmetic:
		return r.arithmetic(t.Pos, t.Op, operand(t.Left), operand(t.Right))
	case syntax.Apply:
		builtIn, ok := builtIns[t.Name.Text]
		switch {
		case !ok:
		case !r.checkArity(t.Name, len(t.Args), builtIn.arity):
			return r.faultyTerm()
		case builtIn.arity == 1:
			return r.arithmetic(t.Pos, builtIn.op, operand(t.Args[0]), theory.Number(0))
		default:
			return r.arithmetic(t.Pos, builtIn.op, operand(t.Args[0]), operand(t.Args[1]))
		}
	case syntax.Name, syntax.Wildcard, syntax.Numbered, syntax.Quoted, syntax.Count, syntax.Sum:
	}
	return nil
}

// arithmetic builds an operation, or its value if that is fixed.
func (r *resolver) arithmetic(pos source.Pos, op theory.Operator, left, right theory.Term) theory.Term {
	a, isLeftFixed := left.(theory.Number)
	b, isRightFixed := right.(theory.Number)
	t := &theory.Arithmetic{Op: op, Left: left, Right: right}
	switch {
	case slices.ContainsFunc([]theory.Term{left, right}, isFaulty):
		r.inference.excuse(left)
		r.inference.excuse(right)
		return r.faultyTerm()
	case left == theory.None{} || right == theory.None{}:
		return theory.None{}
	case !isLeftFixed || !isRightFixed:
		r.requireFinite(pos, left)
		r.requireFinite(pos, right)
		r.computed = append(r.computed, computation{pos: pos, term: t})
		return t
	}
	if _, fits := theory.Bounds(t); !fits {
		r.overflows(pos)
		return r.faultyTerm()
	} else if n, ok := op.Of(int(a), int(b)); ok {
		return theory.Number(n)
	}
	return theory.None{}
}

// computation is an Arithmetic or a Sum, which must not overflow. Its parts come before it.
type computation struct {
	pos  source.Pos
	term theory.Term
}

const overflowHint = "arithmetic is exact, so every value must stay within 2⁶³ either side of 0"

func (r *resolver) overflows(pos source.Pos) {
	r.errorf(pos, "this term could overflow").WithHint(overflowHint + "; narrow a range, or use `%` or `min` sooner")
}

// checkOverflow reports the innermost terms that could overflow. It takes those as 0 in the terms around them.
func (r *resolver) checkOverflow() {
	known := map[theory.Term]theory.Interval{}
	bounds := func(t theory.Term) theory.Interval {
		b, ok := known[t]
		if !ok {
			b, _ = theory.Bounds(t)
		}
		return b
	}
	for _, c := range r.computed {
		var b theory.Interval
		var fits bool
		if a, ok := c.term.(*theory.Arithmetic); ok {
			b, fits = a.Op.Bounds(bounds(a.Left), bounds(a.Right))
		} else if sum, ok := c.term.(*theory.Sum); ok {
			b, fits = theory.Times.Bounds(bounds(sum.Body), bounds(&theory.Count{Vars: sum.Vars}))
		}
		if !fits {
			r.overflows(c.pos)
			b = theory.Interval{}
		}
		known[c.term] = b
	}
}
