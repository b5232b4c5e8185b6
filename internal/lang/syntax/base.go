package syntax

import (
	"slices"

	"ken.example/ken/internal/support/source"
)

var (
	itemWords   = []string{"goal", "reasoner", "rule", "property"}
	beliefWords = []string{"believes", "disbelieves"}
)

// IsBuiltInRule reports whether a name is that of a rule that the rule reasoner always has.
func IsBuiltInRule(name string) bool { return name == "read" || name == "mp" }

const beliefHint = "a formula of the knowledge base goes inside believes(…) or disbelieves(…)"

// ParseBase reads a knowledge base. It leaves out each item that has a syntax error.
func ParseBase(file *source.File, errs *source.Collector) *File {
	return startParser(file, errs, lexer{text: file.Text, base: true}).knowledgeBase()
}

func (p *parser) knowledgeBase() *File {
	tree := &File{Source: p.file, IsBase: true}
	for p.token.kind != tEnd && !p.givesUp() {
		p.startPart()
		item, d := p.startItem(), p.item()
		if !p.endItem() {
			p.skipItem(item.Offset)
			p.endPart()
			continue
		}
		end := p.previous.end
		p.endPart()
		p.accept(tLineEnd)
		*d.Common() = p.finishItem(item, end)
		tree.Declarations = append(tree.Declarations, d)
	}
	tree.Closing = p.comments
	return tree
}

// ParseBaseFormula reads a ground formula of a knowledge base. If atoms is nil, they are those of a .kb file.
func ParseBaseFormula(file *source.File, atoms AtomReader, errs *source.Collector) Expr {
	p := baseFragmentParser(file, atoms, errs)
	return p.whole(p.proposition())
}

// ParseBaseProperty reads a temporal formula about a reasoner, with atoms as in ParseBaseFormula.
func ParseBaseProperty(file *source.File, atoms AtomReader, errs *source.Collector) Expr {
	p := baseFragmentParser(file, atoms, errs)
	return p.whole(p.temporal())
}

// baseFragmentParser starts as if inside a bracket, where the ends of lines mean nothing.
func baseFragmentParser(file *source.File, atoms AtomReader, errs *source.Collector) *parser {
	p := startParser(file, errs, lexer{text: file.Text, base: true, open: 1, foreign: map[int]token{}})
	p.atoms = atoms
	return p
}

func (p *parser) item() Declaration {
	if !p.atItemWord() {
		return p.known()
	}
	switch p.advance().text {
	case "goal":
		return &Goal{Body: p.proposition()}
	case "reasoner":
		return &Reasoner{Name: p.name(AReasoner, "`rules` or `classical`")}
	case "rule":
		return p.schema()
	}
	return &Property{Name: p.label(NewProperty, "the property"), Body: p.temporal()}
}

// atItemWord tells the word that starts an item from an atom of that name, which has an operator or
// arguments after it. A goal may itself start with a parenthesis.
func (p *parser) atItemWord() bool {
	if !slices.Contains(itemWords, p.token.text) {
		return false
	}
	next := p.peek().kind
	return !next.joins() && (next != tLParen || p.token.text == "goal")
}

// endItem reports whether an item has been read without fault, to the end of its line.
func (p *parser) endItem() bool {
	if p.failed || p.at(tLineEnd) || p.at(tEnd) {
		return !p.failed
	}
	hint := ""
	switch {
	case p.at(tDot):
		hint = "an item needs no full stop"
	case p.at(tComma):
		hint = "write one formula a line, or join them with `&`"
	case p.at(tTurnstile):
		hint = "an inference rule is written `rule name: P & Q |- P`"
	case p.at(tColon) && p.peek().kind == tMinus:
		hint = "write `a & b -> h`; a Datalog program goes in a file whose name ends in .dl"
	case p.previous.startsLine:
		hint = source.DidYouMean(p.previous.text, append([]string{"forall"}, itemWords...))
	}
	p.expected("an operator or the end of the line").WithHint(hint)
	return false
}

// atNewItem reports whether the token in hand looks like the first of an item, brackets aside.
func (p *parser) atNewItem() bool {
	t, before := p.token, p.previous.kind
	return t.startsLine && !t.kind.joins() && t.kind != tRParen && t.kind != tRBracket &&
		(!before.continuesLine() || before == tDot || p.atItemWord())
}

// skipItem resumes after the faulty item that began at start.
func (p *parser) skipItem(start int) {
	for p.token.kind != tEnd && (p.token.start == start || !p.atNewItem()) {
		p.advance()
	}
	p.lexer = lexer{text: p.file.Text, offset: p.token.start, base: true}
	p.failed, p.token = false, p.lexer.next()
}

func (p *parser) known() *Known {
	known := new(Known)
	if p.token.kind.joins() {
		p.expected("a formula").WithHint("to go on with the line before, put the operator at its end")
	}
	for p.accept(tForall) {
		known.Vars = append(known.Vars, list(p, p.knownVariable)...)
		p.expect(tDot, "`.` after the variables")
	}
	known.Body = p.proposition()
	return known
}

func (p *parser) knownVariable() Name {
	name := p.word(NewVariable, "a variable")
	p.bind()
	return name
}

func (p *parser) schema() *Schema {
	s := &Schema{Name: p.label(NewRule, "the rule")}
	if !p.at(tTurnstile) {
		s.Premises = list(p, p.proposition)
	}
	p.expect(tTurnstile, "an operator, `,` or `|-`")
	s.Conclusion = p.proposition()
	return s
}

func (p *parser) label(role Role, of string) Name {
	name := p.word(role, "a name for "+of)
	p.expect(tColon, "`:` after the name")
	return name
}

// atWord also accepts the words that are reserved in properties alone.
func (p *parser) atWord() bool {
	return p.at(tName) || !p.failed && tHolds <= p.token.kind && p.token.kind <= tNu
}

func (p *parser) word(role Role, what string) Name {
	if p.want(role); p.atWord() {
		return p.takeName()
	}
	return p.name(role, what)
}

// proposition parses a formula that a reasoner can hold.
func (p *parser) proposition() Expr { return p.connectives(p.propositionOperand) }

func (p *parser) propositionOperand() Expr {
	switch p.want(AProposition); {
	case p.atForeignAtom():
		return p.foreignAtom()
	case p.token.startsLine && (p.previous.kind.joins() || p.previous.kind == tTurnstile || p.previous.kind == tNot) && p.atItemWord() && p.peek().kind == tName:
		p.expected("a formula").WithHint("the line before ends in an operator")
	case p.atWord():
		return p.atomOf(p.takeName(), p.constant)
	case p.at(tForall), p.at(tExists):
		p.fail("the only quantifier is `forall` at the start of a formula of K")
	default:
		if e, ok := p.propositional(p.propositionOperand, p.proposition); ok {
			return e
		}
		p.expected("a formula")
	}
	return p.bad()
}

func (p *parser) constant() Term {
	if p.want(ATerm); p.at(tNumber) || p.at(tTrue) || p.at(tFalse) {
		return p.takeName()
	}
	return p.word(ATerm, "a constant or variable")
}

// condition parses a Boolean mix of beliefs.
func (p *parser) condition() Expr { return p.connectives(p.conditionOperand) }

func (p *parser) conditionOperand() Expr {
	if p.want(ABelief); p.atBelief() {
		return p.belief()
	}
	if e, ok := p.propositional(p.conditionOperand, p.condition); ok {
		return e
	}
	p.expected("`believes` or `disbelieves`").WithHint(beliefHint)
	return p.bad()
}

func (p *parser) atBelief() bool {
	return p.lexer.base && p.at(tName) && slices.Contains(beliefWords, p.token.text)
}

func (p *parser) belief() Expr {
	word := p.takeWord()
	p.expect(tLParen, "`(` after `"+word.Text+"`")
	body := p.proposition()
	p.expect(tRParen, "an operator or `)`")
	return Belief{Value: word.Text == "believes", Body: body, Span: p.since(word.Pos)}
}
