package syntax

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

var declarationWords = []string{
	"sort", "const", "fluent", "rigid", "def", "action", "next", "init", "goal", "offline", "property",
	"param", "exogenous", "hidden", "fair", "strongly", "program", "derived",
}

// theoryParser adds declarations and statements to the formulas that parser reads.
type theoryParser struct {
	*parser
	tree File
}

// ParseTheory reads a theory. It reports its errors to errs and returns all that it could read.
func ParseTheory(file *source.File, errs *source.Collector) *File {
	return newParser(file, errs).theory()
}

func (p *parser) theory() *File {
	p.relations = sync.OnceValue(func() map[string]declared { return declaredRelations(p.file.Text) })
	return (&theoryParser{parser: p, tree: File{Source: p.file, Unread: map[string]bool{}}}).declarations()
}

func (p *theoryParser) declarations() *File {
	for !p.at(tEnd) && !p.givesUp() {
		p.startPart()
		first, item := p.token, p.startItem()
		if d := p.declaration(); d != nil {
			*d.Common() = p.finishItem(item, p.previous.end)
			p.tree.Declarations = append(p.tree.Declarations, d)
		}
		if p.failed {
			p.skipDeclaration(first)
		}
		p.endPart()
	}
	p.tree.Closing = p.comments
	return &p.tree
}

// declaration returns nil if too little of it can be read to be of use.
func (p *theoryParser) declaration() Declaration {
	switch {
	case p.accept(tSort):
		return p.sort()
	case p.accept(tConst):
		return p.constants()
	case p.at(tFluent), p.at(tRigid):
		return &Fluents{Rigid: p.advance().kind == tRigid, Heads: list(p.parser, p.fluent)}
	case p.accept(tDef):
		if head, ok := p.definedHead(NewDef, "a name for the def"); ok {
			return &Def{Head: head, Body: p.defBody()}
		}
	case p.acceptWord("derived"):
		if head, ok := p.definedHead(NewDerived, "a name for the derived relation"); ok {
			return &Derived{Head: head, Body: p.formula()}
		}
	case p.accept(tNext):
		if head, ok := p.definedHead(AFluent, "a fluent"); ok {
			return &Axiom{Head: head, Body: p.formula()}
		}
	case p.at(tAction):
		return p.action(theory.Plain)
	case p.acceptWord("exogenous"):
		return p.action(theory.Exogenous)
	case p.acceptWord("hidden"):
		return p.action(theory.Hidden)
	case p.acceptWord("param"):
		return p.param()
	case p.token.text == "fair", p.token.text == "strongly":
		return p.fairness()
	case p.acceptWord("program"):
		return p.program()
	case p.at(tForall):
		p.expected("a declaration").WithHint("`forall` goes inside one, as in `property p: forall x. …` or `fair forall x. a(x)`")
	case p.accept(tInit):
		return &Init{Body: p.formula()}
	case p.accept(tGoal):
		return &Goal{Body: p.formula()}
	case p.at(tOffline), p.at(tProperty):
		return p.property()
	case p.token.kind.startsStatement():
		p.expected("a declaration").WithHint(quote(p.token.text) + " belongs between the braces of an action")
	case p.token.startsLine && p.atCommand():
		p.expected("a declaration").WithHint(quote(p.token.text) + " belongs between the braces of a program")
	case p.token.startsLine:
		p.expected("a declaration").WithHint(cmp.Or(source.DidYouMean(p.token.text, declarationWords),
			"a declaration starts with param, sort, const, fluent, rigid, derived, def, action, fair, program, next, init, goal or property"))
	default:
		p.expected("the end of the declaration")
	}
	return nil
}

// skipDeclaration resumes at the next declaration, and notes what the one that starts with first
// may have said.
func (p *theoryParser) skipDeclaration(first token) {
	if p.backUpToDeclaration(first); p.token.start < first.start {
		p.failed = false
		return
	}
	for !p.resumesDeclarations() && (!p.token.startsLine || !p.atTopLevelWord()) {
		p.advance()
	}
	p.failed, p.braces, p.lastFault = false, 0, p.token.start

	unrecognised := !slices.Contains(declarationWords, first.text)
	cutShort := p.previous.kind == tOpenComment
	p.tree.InitUnread = p.tree.InitUnread || unrecognised || cutShort
	skipped := lexer{text: p.file.Text[first.start:p.token.start]}
	switch {
	case cutShort:
		p.noteUnread(lexer{text: p.previous.text[len("/*"):]})
	case first.text == "exogenous", first.text == "hidden":
		skipped.next()
		fallthrough
	case first.kind == tDef, first.kind == tAction, first.text == "param", first.text == "program", first.text == "derived":
		skipped.next()
		p.tree.Unread[skipped.next().text] = true
	}
	if unrecognised || slices.Contains([]kind{tSort, tConst, tFluent, tRigid}, first.kind) {
		p.noteUnread(skipped)
	}
}

// backUpToDeclaration gives back a word such as `program`, if an unfinished formula on the line before has taken it for a
// name and so met the error.
func (p *theoryParser) backUpToDeclaration(first token) {
	word := p.previous
	if word.start == first.start || !p.isAtMargin(word) || p.file.Text[word.end:p.token.start] != " " {
		return
	}
	back := p.trial()
	back.token, back.lexer.offset = word, word.end
	if back.atDeclarationWord() {
		p.token, p.lexer, p.previous = word, back.lexer, token{start: word.start, end: word.start}
		p.unmark()
	}
}

func (p *parser) isAtMargin(t token) bool {
	return t.startsLine && strings.HasSuffix(p.file.Text[:t.start], "\n")
}

func (p *theoryParser) noteUnread(l lexer) {
	for t := l.next(); t.kind != tEnd; t = l.next() {
		if t.kind == tName {
			p.tree.Unread[t.text] = true
		}
	}
}

// resumesDeclarations reports whether the token in hand is the end or surely starts a declaration.
// A keyword in mid-line that caused the error was more likely meant as a name.
func (p *parser) resumesDeclarations() bool {
	t := p.token
	if t.kind == tName { // which is not reserved
		return p.isAtMargin(t) && p.atDeclarationWord()
	}
	return t.kind == tEnd || t.kind.startsDeclaration() && (t.startsLine || t.start != p.lastFault && !p.misused[t.text])
}

func (p *theoryParser) sort() Declaration {
	s := &Sort{Name: p.newName(NewSort, "a name for the sort")}
	if p.failed {
		return nil
	}
	s.Finite = p.accept(tEqual)
	switch {
	case !s.Finite:
	case p.atRange():
		s.Range = p.numberRange()
	case p.at(tLBrace) && (p.peek().kind == tNumber || p.rangeAhead() != ""):
		p.fail("a sort in braces lists constants").WithHint(p.bracedSortHint("a sort of numbers is a range, such as `1..10`"))
	default:
		p.expect(tLBrace, "`{` or a range")
		s.Members = list(p.parser, func() Name { return p.newName(NewConstant, "a constant") })
		p.expect(tRBrace, "`,` or `}`")
	}
	if p.failed && s.Members == nil {
		return nil
	}
	return s
}

func (p *theoryParser) param() Declaration {
	name := p.newName(NewParam, "a name for the param")
	if !p.accept(tEqual) {
		p.expected("`=`").WithHint("write " + quote("param "+name.Text+" = 3"))
	}
	value := p.term()
	if p.at(tRange) {
		p.fail(rangeIsNoTerm).WithHint("declare it with `sort`")
	} else if p.at(tComma) {
		p.fail("a `param` declares one number").WithHint("start another `param` for the next")
	}
	if p.failed {
		return nil
	}
	return &Param{Name: name, Value: value}
}

func (p *theoryParser) constants() Declaration {
	names := list(p.parser, func() Name { return p.newName(NewConstant, "a name for the constant") })
	sort := p.optionalSort()
	for _, name := range names {
		p.noteSort(name, sort)
	}
	if p.at(tComma) {
		p.fail("a `const` declares members of one sort").WithHint("start another `const` for the rest")
	} else if p.at(tEqual) {
		p.fail("a `const` names an object, and has no value").WithHint("name a number with `param N = 3`")
	}
	p.endUnless(tComma, "`,`")
	if p.failed {
		return nil
	}
	return &Constants{Names: names, Sort: sort}
}

func (p *theoryParser) fluent() Head {
	head := p.head(NewFluent, "a name for the fluent")
	p.scope = nil
	if head.Value = p.optionalSort(); head.Value != nil {
		head.PartialPos = p.pos()
		head.Partial, head.Span = p.accept(tQuestion), p.since(head.Pos)
		p.noteSort(head.Name, head.Value)
	}
	if p.at(tEqual) || p.at(tDefine) {
		p.expected("`,` or the end of the declaration").WithHint("give the first value in `init`, as in `fluent X: 0..9  init X = 0`")
	} else if p.atMembership() && !p.token.startsLine {
		p.fail("a function's sort follows a colon").WithHint("write " + quote(p.textOf(head)+": "+p.sortAhead()))
	}
	p.endUnless(tComma, "`,`")
	return head
}

// endUnless reports an error unless k or the end of the declaration comes next, so that a garbled declaration
// declares nothing.
func (p *theoryParser) endUnless(k kind, spelling string) {
	if !p.at(k) && !p.token.startsLine && !p.resumesDeclarations() && !p.atDeclarationWord() {
		p.expected(spelling + " or the end of the declaration")
	}
}

func (p *theoryParser) head(role Role, what string) Head {
	start := p.pos()
	return Head{Name: p.newName(role, what), Params: arguments(p.parser, p.variable), Span: p.since(start)}
}

// definedHead parses a def, a derived relation or an axiom up to its body, and reports whether it could.
func (p *theoryParser) definedHead(role Role, what string) (Head, bool) {
	head := p.head(role, what)
	p.expect(tDefine, "`:=`")
	return head, !p.failed
}

func (p *theoryParser) action(kind theory.ActionKind) Declaration {
	p.expect(tAction, "`action`")
	a := &Action{Kind: kind, Head: p.head(NewAction, "a name for the action")}
	p.endUnless(tLBrace, "`{`")
	if p.failed {
		return nil
	}
	if p.at(tLBrace) {
		a.Body = new(p.block(true))
	}
	return a
}

func (p *theoryParser) fairness() Declaration {
	f := &Fairness{Strong: p.acceptWord("strongly")}
	if !p.acceptWord("fair") {
		p.expected("`fair` after `strongly`")
	}
	if p.accept(tForall) {
		f.Vars = p.binder()
	}
	if p.at(tAction) && !p.token.startsLine {
		p.fail("`fair` names an action that is declared apart").WithHint("write `action a { … }`, and then `fair a`")
	}
	f.Patterns = list(p.parser, func() Atom { return p.atom(AnAction, "an action") })
	return f
}

func (p *theoryParser) property() Declaration {
	offline := p.accept(tOffline)
	p.expect(tProperty, "`property` after `offline`")
	name := p.newName(NewProperty, "a name for the property")
	switch {
	case p.acceptWord("of"):
		if program := p.programOfProperty(); !p.failed {
			return &Property{Name: name, Offline: offline, Program: program, Body: p.temporal()}
		}
	case p.accept(tColon):
		return &Property{Name: name, Offline: offline, Body: p.temporal()}
	case p.at(tLParen), p.at(tForall):
		p.expected("`:` after the name of the property").WithHint("write " + quote("property "+name.Text+": forall x. …"))
	default:
		p.expected("`:` after the name of the property").WithHint("write `property name: formula`")
	}
	return nil
}

// programOfProperty parses `main:`, after `of`.
func (p *parser) programOfProperty() *Name {
	name := p.name(AProgram, "a program")
	if p.at(tLParen) {
		p.expected("`:`").WithHint("a property is of a program with no parameters; write one that calls " + quote(name.Text))
	}
	p.expect(tColon, "`:` after the name of the program")
	return &name
}
