package randomtheory

import (
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
)

// programWriter generates the commands of programs.
type programWriter struct {
	*generator
	plain       []symbol // those with no pre more than once, so that a program is seldom stuck at once
	callee      *symbol  // nil if there is none to call
	mayKnow     bool     // whether a condition may use holds and possible
	isEpistemic bool     // whether one has
}

// declarePrograms declares main and, mostly, a program for it to call.
func (g *generator) declarePrograms() {
	w := programWriter{generator: g, mayKnow: g.oneIn(2)}
	for _, a := range g.actions {
		if a.kind == theory.Plain && a.hasPre {
			w.plain = append(w.plain, a)
		} else if a.kind == theory.Plain {
			w.plain = append([]symbol{a, a, a}, w.plain...)
		}
	}
	main := &syntax.Program{Head: head("main", nil)}
	g.declare(main)
	g.programs = []string{"main"}
	if !g.oneIn(3) {
		params := g.variablesFor(pick(g, w.plain...))
		g.declare(&syntax.Program{Head: head("part", params), Body: w.commands(params, 1)})
		if w.callee = (&symbol{name: "part", params: sortsOf(params)}); len(params) == 0 {
			g.programs = append(g.programs, "part")
		}
	}
	main.Body = w.lively(w.commands(nil, 2))
	g.hasEpistemicProgram = w.isEpistemic
}

// lively mostly puts steps before or beside a body, which may well wait for ever by itself.
func (w *programWriter) lively(body syntax.Commands) syntax.Commands {
	step := func() syntax.Command { return &syntax.Do{Call: w.plain[0].ofAnything()} }
	switch w.r.IntN(8) {
	case 0:
		return body
	case 1, 2:
		return commands(&syntax.Repeat{Forever: w.oneIn(2), Body: commands(append([]syntax.Command{step()}, body.Statements...)...)})
	case 3, 4:
		return commands(&syntax.Parallel{Prioritised: w.oneIn(2), Threads: []syntax.Commands{body, commands(step(), step())}})
	case 5:
		return commands(append([]syntax.Command{&syntax.Repeat{Body: commands(step())}}, body.Statements...)...)
	}
	return commands(append([]syntax.Command{step(), step()}, body.Statements...)...)
}

// commands is on one line if it only does and tests.
func commands(all ...syntax.Command) syntax.Commands {
	isCompound := func(c syntax.Command) bool {
		_, isDo := c.(*syntax.Do)
		_, isTest := c.(*syntax.Test)
		return !isDo && !isTest
	}
	return syntax.Commands{Statements: all, Inline: !slices.ContainsFunc(all, isCompound)}
}

// commands has at most depth compound commands above any do.
func (w *programWriter) commands(scope []variable, depth int) syntax.Commands {
	all := []syntax.Command{w.command(scope, depth)}
	if w.oneIn(2) {
		all = append(all, w.command(scope, w.r.IntN(depth+1)))
	}
	if w.oneIn(20) {
		all = slices.Insert(all, w.r.IntN(len(all)+1), syntax.Command(&syntax.Test{Cond: w.condition(scope)}))
	}
	return commands(all...)
}

func (w *programWriter) command(scope []variable, depth int) syntax.Command {
	if depth == 0 {
		return w.do(scope)
	}
	body := func() syntax.Commands { return w.commands(scope, depth-1) }
	other := func() syntax.Commands { return w.commands(scope, w.r.IntN(depth)) }
	switch w.r.IntN(14) {
	case 0, 1:
		return w.conditional(scope, depth-1)
	case 2:
		return &syntax.While{Cond: w.condition(scope), Body: body()}
	case 3:
		return &syntax.Choose{Branches: []syntax.Commands{body(), other()}}
	case 4:
		return &syntax.Choose{Branches: []syntax.Commands{body(), commands()}}
	case 5, 6, 7:
		return w.pick(scope, depth-1)
	case 8, 9:
		return &syntax.Repeat{Forever: w.oneIn(4), Body: body()}
	case 10, 11, 12:
		return &syntax.Parallel{Prioritised: w.oneIn(2), Threads: []syntax.Commands{body(), other()}}
	}
	finite := slices.DeleteFunc(slices.Clone(w.sorts), isInfinite)
	if len(finite) == 0 {
		return w.do(scope)
	}
	each := []variable{w.newVariable(pick(w.generator, finite...))}
	return &syntax.ParallelFor{Vars: declarations(each), Body: w.commands(slices.Concat(scope, each), 0)}
}

// do passes on the variables in scope where it can, so that they stay live.
func (w *programWriter) do(scope []variable) syntax.Command {
	target := pick(w.generator, w.plain...)
	if w.callee != nil && w.oneIn(4) {
		target = *w.callee
	}
	wanted := scope
	if w.oneIn(3) {
		wanted = nil
	}
	call := w.atom(target, scope, wanted...)
	for i, arg := range call.Args {
		if _, isNegative := arg.(syntax.Negative); isNegative { // a bare literal outside its range is an error
			call.Args[i] = syntax.Group{Body: arg}
		}
	}
	return &syntax.Do{Call: call}
}

func (w *programWriter) conditional(scope []variable, depth int) *syntax.If {
	c := &syntax.If{Cond: w.condition(scope), Then: w.commands(scope, depth)}
	if w.oneIn(6) {
		c.ElseIf = w.conditional(scope, 0)
	} else if !w.oneIn(3) {
		c.Else = new(w.commands(scope, 0))
	}
	return c
}

func (w *programWriter) pick(scope []variable, depth int) syntax.Command {
	vars := w.variablesFor(pick(w.generator, w.plain...))
	if len(vars) == 0 {
		vars = w.newVariables(1)
	}
	vars = vars[:min(len(vars), pick(w.generator, 1, 1, 2))]
	scope = slices.Concat(scope, vars)
	c := &syntax.Pick{Vars: declarations(vars), Body: w.commands(scope, depth)}
	if _, atom, ok := w.atomAbout(vars[0], w.fluents, scope); ok && w.oneIn(2) {
		if c.Where = w.sign()(atom); w.mayKnow && w.oneIn(2) {
			c.Where = w.knowing(c.Where)
		}
	} else if w.oneIn(4) {
		c.Where = w.condition(scope)
	}
	return c
}

func (w *programWriter) condition(scope []variable) syntax.Expr {
	formula := w.formula(scope, pick(w.generator, 0, 0, 1))
	switch {
	case !w.mayKnow || w.oneIn(3):
		return formula
	case w.oneIn(3):
		op := pick(w.generator, property.And, property.Or, property.Implies, property.Iff)
		return binary(op, w.knowing(formula), w.knowing(w.formula(scope, 0)))
	}
	return w.knowing(formula)
}

func (w *programWriter) knowing(formula syntax.Expr) syntax.Expr {
	w.isEpistemic = true
	return w.sign()(syntax.Query{Possible: w.oneIn(2), Body: formula})
}

// followedProgram is for the property being generated. It is nil about half of the time.
func (g *generator) followedProgram() *syntax.Name {
	if !g.opts.Programs || g.offline && g.hasEpistemicProgram || g.oneIn(2) {
		return nil
	}
	return &syntax.Name{Text: pick(g, "main", pick(g, g.programs...))}
}
