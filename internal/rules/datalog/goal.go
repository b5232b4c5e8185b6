package datalog

import (
	"fmt"
	"slices"
	"strconv"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/source"
)

// maxGoalAtoms also bounds the depth of a goal.
const maxGoalAtoms = 1000

// goalReader reads ground atoms joined by & and ->, which is all that a program's formulas are made of.
type goalReader struct {
	*parser
	program *program
	omega   *kb.Builder
	atoms   []ruleset.Atom
	// takesBlanks allows `_` for an argument, if the goal is a single atom.
	takesBlanks bool
}

// IsPattern reports whether a goal has a `_`, and so asks for the facts that match it.
func IsPattern(goal string) bool {
	text := plainOutsideStrings(goal)
	for t := tokenAt(text, 0); t.kind != tEnd; t = tokenAt(text, t.end) {
		if t.kind == tName && t.text == "_" {
			return true
		}
	}
	return false
}

func (p *program) readGoal(file *source.File, omega *kb.Builder, takesBlanks bool) (kb.ID, []ruleset.Atom) {
	g := goalReader{parser: newParser(file, p.errs), program: p, omega: omega, takesBlanks: takesBlanks}
	goal := g.implication()
	g.accept(".")
	if !g.atKind(tEnd) {
		g.expected("`&`, `->` or the end of the goal")
	}
	if takesBlanks && len(g.atoms) > 1 {
		p.errs.Errorf(source.Pos{File: file}, "a goal with `_` is a single atom").WithHint("list the facts of one relation at a time")
	}
	if g.refused != nil {
		p.errs.Errorf(g.refused.pos, "a goal cannot hold %s", g.refused.what)
	}
	return goal, g.atoms
}

func (g *goalReader) implication() kb.ID {
	left := g.operand()
	for g.accept("&") || g.accept(",") {
		left = g.omega.Compound(kb.And, left, g.operand())
	}
	if g.accept("->") {
		return g.omega.Compound(kb.Implies, left, nested(g.parser, g.implication))
	}
	return left
}

func (g *goalReader) operand() kb.ID {
	if g.accept("(") {
		inner := nested(g.parser, g.implication)
		g.expect(")", "`&`, `->` or `)`")
		return inner
	}
	a := atom{word: g.name("a relation")}
	if g.at("(") {
		a.args = parenthesised(g.parser, g.term)
	}
	if len(g.atoms) == maxGoalAtoms {
		g.fail(a.pos, fmt.Sprintf("the goal has more than %d atoms", maxGoalAtoms))
	}
	if g.stopped || !g.program.check(a, map[string]sort{}) {
		return kb.None
	}
	ground := ruleset.Atom{Relation: g.program.named[a.text].number}
	for i, t := range a.args {
		switch {
		case t.variable == "":
			ground.Args = append(ground.Args, g.program.Constants.Term(t.Constant))
		case t.variable == "_" && g.takesBlanks:
			ground.Args = append(ground.Args, ruleset.Variable(i))
		case t.variable == "_":
			g.fail(t.pos, "this goal must be ground").WithHint("only a derivation or a trade-off lists the facts that match a `_`")
		default:
			g.fail(t.pos, "a goal has no variables, but `"+t.variable+"` is one").
				WithHint("`_` in its place lists the facts that follow; a symbol goes in double quotes: " + g.program.named[a.text].example())
		}
	}
	g.atoms = append(g.atoms, ground)
	return g.omega.Atom(g.program.Spell(ground))
}

// example spells an atom of the relation, with its attributes as stand-ins.
func (r *relation) example() string {
	args := make([]string, len(r.sorts))
	for i, a := range r.attributes {
		args[i] = strconv.Quote(a.name.text)
		if r.sorts[i] == numbers {
			args[i] = strconv.Itoa(i + 1)
		}
	}
	return kb.AtomName(r.text, args)
}

func (p *program) noGoal(file *source.File) error {
	fault := &source.Error{File: file.Name, Message: file.Name + " is a Datalog program, which has no goal of its own", Hint: "give a fact as the goal"}
	if len(p.outputs) > 0 {
		r := p.named[p.outputs[0].text]
		if fault.Hint += ", as in the goal " + r.example(); len(r.sorts) > 0 {
			fault.Hint += ", or list those that follow with the goal " + kb.AtomName(r.text, slices.Repeat([]string{"_"}, len(r.sorts)))
		}
	}
	return source.Errors{fault}
}
