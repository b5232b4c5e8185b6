package syntax

import (
	"cmp"
	"slices"

	"ken.example/ken/internal/support/source"
)

var commandWords = []string{"do", "test", "if", "while", "choose", "pick", "repeat", "loop", "parallel", "priority"}

func (p *theoryParser) program() Declaration {
	head := p.head(NewProgram, "a name for the program")
	if !p.at(tLBrace) {
		p.expected("`{`").WithHint("write " + quote("program "+head.Name.Text+" { do … }"))
		return nil
	}
	return &Program{Head: head, Body: p.commands()}
}

func (p *theoryParser) commands() Commands {
	return nested(p.parser, 1, func() Commands { return braces(p, p.command, p.resumesCommands) })
}

func (p *parser) atCommand() bool {
	return p.token.kind == tName && slices.Contains(commandWords, p.token.text)
}

// resumesCommands passes over a word of a command that is more likely a name, or that goes on with an else.
func (p *theoryParser) resumesCommands() bool {
	before := p.previous.kind
	return p.atCommand() && before != tElse && before != tAdd && before != tDel && !before.continuesLine() && !before.followsTerm()
}

func (p *theoryParser) command() Command {
	switch p.want(ACommand); {
	case p.atCommand() && p.peek().kind == tDefine:
		p.notACommand()
	case p.acceptWord("do"):
		return &Do{Call: p.atom(ACallee, "an action or a program")}
	case p.acceptWord("test"):
		return &Test{Cond: p.programCondition()}
	case p.acceptWord("if"):
		return p.conditional()
	case p.acceptWord("while"):
		return &While{Cond: p.programCondition(), Body: p.commands()}
	case p.acceptWord("choose"):
		return &Choose{Branches: p.branches(tOr, "`or`", "for commands that may be left out, write `choose { … } or { }`")}
	case p.acceptWord("pick"):
		return p.pick()
	case p.acceptWord("repeat"):
		return &Repeat{Body: p.commands()}
	case p.acceptWord("loop"):
		return &Repeat{Forever: true, Body: p.commands()}
	case p.acceptWord("parallel"):
		if p.atName() {
			return &ParallelFor{Vars: list(p.parser, p.variable), Body: p.commands()}
		}
		return &Parallel{Threads: p.branches(tAnd, "`and`", "write `parallel { … } and { … }`, or `parallel x: S { … }` for a thread for each x")}
	case p.acceptWord("priority"):
		return &Parallel{Prioritised: true, Threads: p.branches(tElse, "`else`", "write `priority { … } else { … }`, with the most urgent thread first")}
	default:
		p.notACommand()
	}
	return nil
}

func (p *theoryParser) notACommand() {
	hint := "a command starts with do, test, if, while, choose, pick, repeat, loop, parallel or priority"
	switch t := p.token; {
	case t.kind == tAdd, t.kind == tDel, t.kind == tSenses, p.atAssignment():
		hint = "a program changes and senses nothing itself: put this statement in an action, and `do` that"
	case t.kind == tPre:
		hint = "a program waits for a condition with `test`"
	case t.kind == tQuestion: // expected would take it for the start of a variable
		p.fail("expected a command or `}`, found `?`").WithHint("a test is written `test P`, with no `?`")
		return
	case t.text == "break", t.text == "continue", t.text == "return":
		hint = "a program cannot jump: put the reason to stop in the condition of a `while` or an `if`"
	case t.kind == tWhen:
		hint = "write `if φ { … } else { … }`"
	case t.kind == tEither:
		hint = "write `choose { … } or { … }`, or `pick x where φ { … }`"
	case t.kind == tForall:
		hint = "write `parallel x: S { … }`, or `while P(_) { pick x where P(x) { … } }`"
	case t.kind == tComma, t.text == ";":
		hint = "nothing separates commands"
	case p.atDeclarationWord():
		hint = "this declaration belongs outside the braces of the program"
	case t.kind == tName:
		hint = cmp.Or(p.missingDoHint(), source.DidYouMean(t.text, commandWords), hint)
	}
	p.expected("a command or `}`").WithHint(hint)
}

// missingDoHint is for an atom that stands alone.
func (p *parser) missingDoHint() string {
	trial := p.trial()
	call := trial.atom(AnAction, "an action")
	if trial.failed || !trial.at(tRBrace) && !trial.token.startsLine && !trial.atCommand() && trial.token.text != ";" {
		return ""
	}
	return "write " + quote("do "+p.textOf(call))
}

func (p *parser) programCondition() Expr {
	p.inCondition = true
	defer func() { p.inCondition = false }()
	return p.formula()
}

func (p *theoryParser) conditional() *If {
	c := &If{Cond: p.programCondition(), Then: p.commands()}
	if !p.accept(tElse) {
		return c
	}
	if start := p.pos(); !p.acceptWord("if") {
		c.Else = new(p.commands())
	} else if c.ElseIf = nested(p.parser, 1, p.conditional); c.ElseIf != nil {
		c.ElseIf.Span = p.since(start)
	}
	return c
}

func (p *theoryParser) pick() Command {
	c := &Pick{Vars: list(p.parser, p.variable)}
	if p.acceptWord("where") {
		c.Where = p.programCondition()
	} else if p.at(tDot) {
		p.expected("`{` or `where`").WithHint("write `pick x where P(x) { do a(x) }`")
	}
	c.Body = p.commands()
	return c
}

// branches parses two or more blocks with a keyword between them.
func (p *theoryParser) branches(separator kind, spelling, hint string) []Commands {
	branches := []Commands{p.commands()}
	if !p.at(separator) {
		p.expected(spelling).WithHint(hint)
	}
	for p.accept(separator) {
		branches = append(branches, p.commands())
	}
	return branches
}
