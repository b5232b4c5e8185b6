package format

import (
	"strconv"
	"strings"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
)

// binding says how tightly an operator holds its operands.
type binding int

const (
	bindsLoosely binding = iota
	bindsIff
	bindsImplies
	bindsOr
	bindsAnd
	bindsUntil
	bindsPrefix
)

// infixes gives how tightly each operator binds, and how tightly its operands must. A chain inside a chain of
// the same & or | needs no parentheses.
var infixes = map[property.Op]struct {
	symbol       string
	own, operand binding
}{
	property.Iff:       {symbol: "<=>", own: bindsIff, operand: bindsImplies},
	property.Implies:   {symbol: "->", own: bindsImplies, operand: bindsOr},
	property.Or:        {symbol: "|", own: bindsOr, operand: bindsOr},
	property.And:       {symbol: "&", own: bindsAnd, operand: bindsAnd},
	property.Until:     {symbol: "U", own: bindsUntil, operand: bindsPrefix},
	property.Release:   {symbol: "R", own: bindsUntil, operand: bindsPrefix},
	property.WeakUntil: {symbol: "W", own: bindsUntil, operand: bindsPrefix},
}

var (
	comparisons = [...]string{
		syntax.Fewer: "<", syntax.AtMost: "<=", syntax.Exactly: "=", syntax.NotExactly: "!=", syntax.AtLeast: ">=", syntax.More: ">",
	}
	modalities = map[property.Op]struct{ open, close string }{
		property.Diamond: {open: "<", close: "> "},
		property.Box:     {open: "[", close: "] "},
		property.Force:   {open: "<<", close: ">> "},
	}
)

// place is what the surroundings of a formula allow it without parentheses.
type place struct {
	loosest binding
	isLast  bool // so a quantifier, which reaches as far right as it can, may stand here

	// For an operand of a chain, its operator and the column of its operands.
	chainOp     property.Op
	chainColumn int
}

func (p *printer) formula(e syntax.Expr) { p.expr(e, place{isLast: true}) }

// body prints the last token of a heading, and then a formula, which may start on the next line.
func (p *printer) body(heading string, e syntax.Expr) {
	p.write(heading)
	chain, _ := e.(syntax.Chain)
	p.separate(e, p.authorBreaksBefore(e) || chain.Stacked && heading == "." && !p.isFlat, p.indent+hang)
	p.formula(e)
}

func (p *printer) authorBreaksBefore(n syntax.Node) bool {
	return p.source != nil && p.breaksBefore(n, 0, nil)
}

func (at place) admits(e syntax.Expr) bool {
	switch e := e.(type) { //nolint:gochecksumtype // any other kind is a prefix operator or has no operand
	case syntax.Chain:
		return infixes[e.Op].own >= at.loosest
	case syntax.Until:
		return bindsUntil >= at.loosest
	case syntax.Quantified, syntax.Fixpoint:
		return at.isLast
	}
	return true
}

func (p *printer) expr(e syntax.Expr, at place) {
	if p.isOutOfRoom() {
		return
	} else if !at.admits(e) {
		e = syntax.Paren{Span: e.Extent(), Body: e}
	}
	p.node(e.Extent(), func() { p.root(e, at) })
}

func (p *printer) root(e syntax.Expr, at place) {
	operand := place{loosest: bindsPrefix, isLast: at.isLast}
	switch e := e.(type) {
	case syntax.Bad:
	case syntax.Bool:
		p.write(strconv.FormatBool(e.Value))
	case syntax.Not:
		p.write("!")
		if p.source == nil && isComparison(e.Body) {
			e.Body = syntax.Paren{Body: e.Body} // only for the reader
		}
		p.expr(e.Body, operand)
	case syntax.Paren:
		p.enclosed(pick(e.Square, "[", "("), e.Body, pick(e.Square, "]", ")"), e.End)
	case syntax.Chain:
		p.chain(e, at)
	case syntax.Atom:
		p.atom(e)
	case syntax.Equal:
		p.term(e.Left)
		p.write(pick(e.Negated, " != ", " = "))
		p.term(e.Right)
	case syntax.Order:
		p.term(e.Left)
		p.write(" " + comparisons[e.Comparison] + " ")
		p.term(e.Right)
	case syntax.Value:
		p.term(e.Term)
	case syntax.Quantified:
		p.write(pick(e.Universal, "forall ", "exists "))
		list(p, e.Vars, (*printer).variable)
		p.body(".", e.Body)
	case syntax.Extension:
		p.name(e.Fluent)
		p.write(pick(e.Negated, " != ", " = "))
		braced(p, e.Tuples, (*printer).tuple, e.End)
	case syntax.Enabled:
		p.write("enabled ")
		p.atom(e.Action)
	case syntax.Does:
		p.write("does ")
		p.atom(e.Action)
	case syntax.Unknown:
		p.write("unknown ")
		p.name(e.Fluent)
	case syntax.Query:
		if e.Bare {
			p.formula(e.Body)
		} else {
			p.enclosed(pick(e.Possible, "possible(", "holds("), e.Body, ")", e.End)
		}
	case syntax.Belief:
		p.enclosed(pick(e.Value, "believes(", "disbelieves("), e.Body, ")", e.End)
	case syntax.Modal:
		p.modality(e)
		p.expr(e.Body, operand)
	case syntax.Path:
		p.pathWord(e)
		p.expr(e.Body, operand)
	case syntax.Until:
		p.expr(e.Left, place{loosest: bindsPrefix})
		if breaks := p.authorBreaksBefore(e.Right); breaks && !p.isBase {
			p.separate(e.Right, true, p.indent+hang)
			p.write(infixes[e.Op].symbol + " ")
		} else {
			p.write(" " + infixes[e.Op].symbol)
			p.separate(e.Right, breaks, p.indent+hang)
		}
		p.expr(e.Right, place{loosest: bindsUntil, isLast: at.isLast})
	case syntax.Fixpoint:
		p.write(pick(e.Op == property.Mu, "mu ", "nu "))
		p.name(e.Var)
		p.body(".", e.Body)
	case syntax.Recursion:
		p.write(e.Var)
	}
}

func isChain(e syntax.Expr) bool {
	_, is := e.(syntax.Chain)
	return is
}

func isComparison(e syntax.Expr) bool {
	_, isEquation := e.(syntax.Equal)
	_, isOrder := e.(syntax.Order)
	_, isExtension := e.(syntax.Extension)
	return isEquation || isOrder || isExtension
}

// enclosed prints a formula in brackets that end at an offset of the source.
func (p *printer) enclosed(open string, e syntax.Expr, closing string, end int) {
	p.write(open)
	isApart := p.authorBreaksBefore(e)
	if isApart {
		p.separate(e, true, p.indent+hang)
	}
	p.formula(e)
	hasComments := p.commentsBefore(end, p.indent+hang)
	if isApart && (hasComments || strings.Contains(p.source.Text[p.passed:end], "\n")) {
		p.newline(p.indent)
	}
	p.write(closing)
}

// chain aligns the operands that start a line. In a theory their operator hangs to the left of them; in a
// knowledge base it must end the line before.
func (p *printer) chain(e syntax.Chain, at place) {
	infix, column := infixes[e.Op], p.aligned()
	switch {
	case e.Op == at.chainOp: // it reads back as one chain with the outer
		column = at.chainColumn
	case e.Op == property.And && at.chainOp == property.Or && column == at.chainColumn:
		column += step // or a continued disjunct would look like a new one
	case p.column > maxAligned && !p.isBase:
		column += len(infix.symbol) - 1 // so that a long operator is indented as far as a short one
	}
	for i, operand := range e.Operands {
		here := place{loosest: infix.operand, isLast: at.isLast && i == len(e.Operands)-1, chainOp: e.Op, chainColumn: column}
		if p.isOutOfRoom() {
			return
		} else if i > 0 {
			printOperand := func(measure *printer) { measure.expr(operand, here) }
			// Above the lines of a long conclusion, a hanging -> would look like one of their operators.
			staysOnLine := p.source == nil && !p.isFlat && e.Op == property.Implies && isChain(operand) && !p.fits(column, printOperand)
			breaks := e.Stacked && !p.isFlat || !staysOnLine && p.breaksBefore(operand, len(infix.symbol)+2, printOperand)
			if breaks && !p.isBase {
				p.separate(operand, true, max(column-len(infix.symbol)-1, 0))
				p.write(infix.symbol + " ")
			} else {
				p.write(" " + infix.symbol)
				p.separate(operand, breaks, max(column, p.indent+hang))
			}
		}
		p.expr(operand, here)
	}
}

func (p *printer) atom(a syntax.Atom) {
	p.name(a.Name)
	arguments(p, a.Args, (*printer).term)
}

func (p *printer) tuple(t syntax.Tuple) {
	p.node(t.Extent(), func() {
		if len(t.Terms) == 1 {
			p.term(t.Terms[0])
		} else {
			arguments(p, t.Terms, (*printer).term)
		}
	})
}

func (p *printer) modality(e syntax.Modal) {
	if e.Op == property.Ensure {
		p.write("ensure ")
		return
	}
	p.write(modalities[e.Op].open)
	if e.Pattern == nil {
		p.write("-")
	} else {
		p.atom(*e.Pattern)
	}
	p.write(modalities[e.Op].close)
}

// pathWord leaves no space in E(…) and A(…), which read as calls.
func (p *printer) pathWord(e syntax.Path) {
	p.write(e.Letters)
	if e.Power != nil {
		p.write("^" + strconv.Itoa(*e.Power))
	}
	_, isEnclosed := e.Body.(syntax.Paren)
	isEnclosed = isEnclosed || !place{loosest: bindsPrefix, isLast: true}.admits(e.Body)
	if isQuantifier := e.Letters == "E" || e.Letters == "A"; !isQuantifier || !isEnclosed || e.Power != nil {
		p.write(" ")
	}
}
