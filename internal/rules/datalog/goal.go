package datalog

import (
	"fmt"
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
}

func (p *program) readGoal(file *source.File, omega *kb.Builder) (kb.ID, []ruleset.Atom) {
	g := goalReader{parser: newParser(file, p.errs), program: p, omega: omega}
	goal := g.implication()
	g.accept(".")
	if !g.atKind(tEnd) {
		g.expected("`&`, `->` or the end of the goal")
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
	for _, t := range a.args {
		if t.variable != "" {
			g.fail(t.pos, "a goal has no variables, but `"+t.variable+"` is one").
				WithHint("a symbol goes in double quotes: " + g.program.named[a.text].example())
		}
		ground.Args = append(ground.Args, g.program.Constants.Term(t.Constant))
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
		fault.Hint += ", as in the goal " + p.named[p.outputs[0].text].example()
	}
	return source.Errors{fault}
}
