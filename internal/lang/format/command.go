package format

import "ken.example/ken/internal/lang/syntax"

func (p *printer) commands(b *syntax.Commands) { block(p, b, (*printer).command) }

func (p *printer) command(c syntax.Command) {
	switch c := c.(type) {
	case *syntax.Do:
		p.write("do ")
		p.atom(c.Call)
	case *syntax.Test:
		p.body("test", c.Cond)
	case *syntax.If:
		p.body("if", c.Cond)
		p.commands(&c.Then)
		if c.Else != nil {
			p.joiner("else", c.Else)
			p.commands(c.Else)
		} else if c.ElseIf != nil {
			p.elseBefore(c.ElseIf)
			p.command(c.ElseIf)
		}
	case *syntax.While:
		p.body("while", c.Cond)
		p.commands(&c.Body)
	case *syntax.Choose:
		branches(p, "choose", "or", c.Branches, (*printer).command)
	case *syntax.Pick:
		p.binding("pick ", c.Vars, c.Where)
		p.commands(&c.Body)
	case *syntax.Repeat:
		p.write(pick(c.Forever, "loop", "repeat"))
		p.commands(&c.Body)
	case *syntax.Parallel:
		branches(p, pick(c.Prioritised, "priority", "parallel"), pick(c.Prioritised, "else", "and"), c.Threads, (*printer).command)
	case *syntax.ParallelFor:
		p.binding("parallel ", c.Vars, nil)
		p.commands(&c.Body)
	}
}
