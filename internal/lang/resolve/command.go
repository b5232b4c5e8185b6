package resolve

import (
	"slices"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// commandResolver reads the commands of programs, and spells each with those of package theory.
type commandResolver struct {
	*resolver
	target  *program
	lines   lineCounter
	threads []pendingVariable // of parallel commands, whose sorts must turn out finite
	passed  []argument
}

// argument is what a do gives to a parameter of an action or a program.
type argument struct {
	callee  string
	written syntax.Term
	term    theory.Term
	param   *theory.Variable
}

func (r *commandResolver) sequence(b syntax.Commands) template {
	return sequence(seq.Map(b.Statements, r.command)...)
}

func (r *commandResolver) command(c syntax.Command) template {
	line := r.lines.line(c.Extent().Pos)
	switch c := c.(type) {
	case *syntax.Do:
		return r.do(c.Call, line)
	case *syntax.Test:
		return test(r.condition(c.Cond).positive, line)
	case *syntax.If:
		cond := r.condition(c.Cond)
		then, otherwise := sequence(test(cond.positive, line), r.sequence(c.Then)), test(cond.negative, line)
		if c.Else != nil {
			otherwise = sequence(otherwise, r.sequence(*c.Else))
		} else if c.ElseIf != nil {
			otherwise = sequence(otherwise, r.command(c.ElseIf))
		}
		return choose(then, otherwise)
	case *syntax.While:
		cond := r.condition(c.Cond)
		return sequence(repeat(sequence(test(cond.positive, line), r.sequence(c.Body))), test(cond.negative, line))
	case *syntax.Choose:
		return choose(seq.Map(c.Branches, r.sequence)...)
	case *syntax.Pick:
		vars := r.variables(c.Vars)
		defer r.bind(vars)()
		if c.Where == nil {
			return pick(vars, r.sequence(c.Body))
		}
		return pick(vars, sequence(test(r.condition(c.Where).positive, line), r.sequence(c.Body)))
	case *syntax.Repeat:
		if c.Forever {
			return sequence(repeat(r.sequence(c.Body)), test(r.condition(syntax.Bool{}).positive, line))
		}
		return repeat(r.sequence(c.Body))
	case *syntax.Parallel:
		return parallel(seq.Map(c.Threads, r.sequence), c.Prioritised)
	case *syntax.ParallelFor:
		vars := r.variables(c.Vars)
		defer r.bind(vars)()
		for i, v := range vars {
			r.threads = append(r.threads, pendingVariable{Variable: v, pos: c.Vars[i].Pos})
		}
		return parallelFor(vars, r.sequence(c.Body))
	}
	return nil
}

// checkThreads needs the sorts to be settled.
func (r *commandResolver) checkThreads() {
	for _, v := range r.threads {
		if !v.Sort.Finite {
			r.errorf(v.pos, "`parallel` cannot have a thread for each `%s` of the infinite sort %s", v.Name, v.Sort.Name).
				WithHint("give it a finite sort, or take the objects one at a time with `pick` in a `while`")
		}
	}
}

// checkArguments refuses a literal with which a do could never step. It needs the sorts to be settled.
func (r *commandResolver) checkArguments() {
	for _, a := range r.passed {
		if pos, s := a.written.Extent().Pos, a.param.Sort; a.term == (theory.None{}) {
			r.errorf(pos, "`none` is no value, so `%s` can never take it", a.callee).WithHint("write a value, or `_` for any")
		} else if r.isAlwaysOutside(a.written, a.term, s) {
			r.errorf(pos, "%d is outside %d..%d, so `%s` can never take it", a.term, s.Range.Low, s.Range.High, a.callee).
				WithHint("write a number of that range, or `_` for any")
		}
	}
}

func (r *commandResolver) do(e syntax.Atom, line int) template {
	texts := seq.Map(e.Args, format.Term)
	if callee := r.programs[e.Name.Text]; callee != nil {
		r.target.calls = append(r.target.calls, e.Name)
		return r.withArguments(e, callee.params, func(args []theory.Term) template { return call(callee, args, texts, line) })
	}
	action := r.actions[e.Name.Text]
	if action == nil {
		r.undeclared(e.Name, "an action or a program", "", func() []string { return slices.Concat(namesOf(r.actions), namesOf(r.programs)) })
		r.argumentsOnly(e)
		return nil
	}
	switch action.Kind {
	case theory.Exogenous:
		r.errorf(e.Span, "`%s` is exogenous, so a program cannot do it", action.Name).
			WithHint("it happens whatever the program does; wait for its effect with `test`")
	case theory.Hidden:
		r.errorf(e.Span, "`%s` is hidden, so a program cannot do it", action.Name).
			WithHint("it happens whatever the program does; sense its effect with an action of the agent's")
	}
	return r.withArguments(e, action.Params, func(args []theory.Term) template {
		return do(theory.Do{Action: action, Args: args, Line: line, Text: format.Formula(e), ArgTexts: texts})
	})
}

// withArguments resolves the arguments of a do. It picks each `_`, under the name of its parameter.
func (r *commandResolver) withArguments(e syntax.Atom, params []*theory.Variable, body func([]theory.Term) template) template {
	size := r.expansion.size
	r.unboundHint = "declare it with `const`, or bind it with `pick`, as in `pick x { do a(x) }`"
	args, wild, _ := r.arguments(e, params)
	r.unboundHint = ""
	for i, arg := range args {
		r.passed = append(r.passed, argument{callee: e.Name.Text, written: e.Args[i], term: arg, param: params[i]})
	}
	for _, v := range wild {
		v.Name = params[slices.Index(args, theory.Term(v))].Name
	}
	return sized(r.expansion.size-size, pick(wild, body(args)))
}
