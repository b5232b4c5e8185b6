package format

import (
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
)

var actionKinds = map[theory.ActionKind]string{theory.Exogenous: "exogenous ", theory.Hidden: "hidden "}

func (p *printer) declaration(d syntax.Declaration) {
	switch d := d.(type) {
	case *syntax.Param:
		p.write("param ")
		p.name(d.Name)
		p.write(" = ")
		p.term(d.Value)
	case *syntax.Sort:
		p.write("sort ")
		p.name(d.Name)
		if d.Range != nil {
			p.write(" = ")
			p.numberRange(d.Range)
		} else if d.Finite {
			p.write(" = ")
			braced(p, d.Members, (*printer).name, d.End)
		}
	case *syntax.Constants:
		p.write("const ")
		list(p, d.Names, (*printer).name)
		p.sort(d.Sort)
	case *syntax.Fluents:
		p.write(pick(d.Rigid, "rigid ", "fluent "))
		list(p, d.Heads, (*printer).head)
	case *syntax.Def:
		p.write("def ")
		p.head(d.Head)
		p.body(" :=", d.Body)
	case *syntax.Derived:
		p.write("derived ")
		p.head(d.Head)
		p.body(" :=", d.Body)
	case *syntax.Axiom:
		p.write("next ")
		p.head(d.Head)
		p.body(" :=", d.Body)
	case *syntax.Action:
		p.write(actionKinds[d.Kind] + "action ")
		p.head(d.Head)
		if d.Body != nil {
			p.block(d.Body)
		}
	case *syntax.Program:
		p.write("program ")
		p.head(d.Head)
		p.commands(&d.Body)
	case *syntax.Fairness:
		p.fairness(d)
	case *syntax.Init:
		p.body("init", d.Body)
	case *syntax.Goal:
		p.body("goal", d.Body)
	case *syntax.Property:
		p.write(pick(d.Offline, "offline property ", "property "))
		p.name(d.Name)
		if d.Program != nil {
			p.write(" of ")
			p.name(*d.Program)
		}
		p.body(":", d.Body)
	case *syntax.Known:
		p.known(d)
	case *syntax.Reasoner:
		p.write("reasoner ")
		p.name(d.Name)
	case *syntax.Schema:
		p.schema(d)
	}
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func (p *printer) fairness(d *syntax.Fairness) {
	p.write(pick(d.Strong, "strongly fair", "fair"))
	if len(d.Vars) > 0 {
		p.write(" forall ")
		list(p, d.Vars, (*printer).variable)
		p.write(".")
	}
	p.separate(d.Patterns[0], p.authorBreaksBefore(d.Patterns[0]), p.indent+hang)
	list(p, d.Patterns, (*printer).atom)
}

func (p *printer) known(d *syntax.Known) {
	if len(d.Vars) == 0 {
		p.formula(d.Body)
		return
	}
	p.write("forall ")
	list(p, d.Vars, (*printer).name)
	p.body(".", d.Body)
}

func (p *printer) schema(d *syntax.Schema) {
	p.write("rule ")
	p.name(d.Name)
	p.write(":")
	if len(d.Premises) > 0 {
		p.separate(d.Premises[0], p.authorBreaksBefore(d.Premises[0]), p.indent+hang)
		list(p, d.Premises, (*printer).formula)
	}
	p.body(" |-", d.Conclusion)
}

func (p *printer) name(n syntax.Name) { p.node(n.Extent(), func() { p.write(n.Text) }) }

func (p *printer) head(h syntax.Head) {
	p.node(h.Extent(), func() {
		p.name(h.Name)
		arguments(p, h.Params, (*printer).variable)
		p.sort(h.Value)
		if h.Partial {
			p.write("?")
		}
	})
}

func (p *printer) variable(v syntax.Variable) {
	p.name(v.Name)
	p.sort(v.Sort)
}

func (p *printer) sort(s syntax.SortExpr) {
	switch s := s.(type) {
	case *syntax.Name:
		p.write(": ")
		p.name(*s)
	case *syntax.Range:
		p.write(": ")
		p.numberRange(s)
	}
}

func (p *printer) statement(s syntax.Statement) {
	switch s := s.(type) {
	case *syntax.Pre:
		p.body("pre", s.Body)
	case *syntax.Senses:
		p.body(pick(s.After, "senses after", "senses"), s.Body)
	case *syntax.Change:
		p.write(pick(s.Add, "add ", "del "))
		p.atom(s.Atom)
	case *syntax.Assign:
		p.atom(s.Place)
		p.write(" :=")
		p.separate(s.Value, p.authorBreaksBefore(s.Value), p.indent+hang)
		p.term(s.Value)
	case *syntax.Cost:
		p.write("cost")
		p.separate(s.Amount, p.authorBreaksBefore(s.Amount), p.indent+hang)
		p.term(s.Amount)
	case *syntax.When:
		p.body("when", s.Cond)
		p.block(&s.Then)
		if s.Else != nil {
			p.joiner("else", s.Else)
			p.block(s.Else)
		} else if s.ElseWhen != nil {
			p.elseBefore(s.ElseWhen)
			p.statement(s.ElseWhen)
		}
	case *syntax.ForEach:
		p.binding("forall ", s.Vars, s.Where)
		p.block(&s.Body)
	case *syntax.EitherOf:
		p.binding("either ", s.Vars, s.Where)
		p.block(&s.Body)
	case *syntax.Either:
		branches(p, "either", "or", s.Branches, (*printer).statement)
	}
}

func (p *printer) block(b *syntax.Block) { block(p, b, (*printer).statement) }

// braced prints a list in braces that end at an offset of the source.
// If its author began it on a new line, the braces stand apart from it.
func braced[N syntax.Node](p *printer, items []N, printItem func(*printer, N), end int) {
	p.write("{")
	isApart := len(items) > 0 && p.authorBreaksBefore(items[0])
	if isApart {
		p.separate(items[0], true, p.indent+step)
	}
	column := p.aligned()
	list(p, items, printItem)
	p.commentsBefore(end, column)
	if isApart || p.mustBreak {
		p.newline(p.indent)
	}
	p.write("}")
}
