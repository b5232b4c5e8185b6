package resolve

import (
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// maxProgramSize limits the commands, subformulas and arguments of all the programs of a theory, once expanded.
const maxProgramSize = 1_000_000

// template makes a new copy of a command each time that it is run. It may be run only once the sorts are settled,
// and if there is no error.
type template func(*expander) theory.Command

// expander runs the templates of one program. Its copier has what each of their variables now stands for.
type expander struct {
	*copier
	room int // what is left of maxProgramSize
}

func (r *resolver) expandPrograms(programs []*program) {
	defer r.apart()() // what needs sorts has been checked in the templates
	room := maxProgramSize
	for _, p := range programs {
		if len(p.params) > 0 {
			continue
		}
		head := p.decl.Head
		x := expander{copier: &copier{resolver: r, def: new(def), call: head.Pos, terms: map[*theory.Variable]theory.Term{}}, room: room}
		body := x.run(p.body)
		if room = x.room; room < 0 {
			r.errorf(head.Pos, "with `%s` expanded, the programs have more than %d commands, subformulas and arguments", head.Name.Text, maxProgramSize).
				WithHint("each call of a program is a copy of it, and so is each thread of a `parallel` over a sort")
			return
		}
		p.expanded = &theory.Program{Name: head.Name.Text, Pos: head.Pos, Body: body, IsEpistemic: p.epistemic != nil}
		r.Theory.Programs = append(r.Theory.Programs, p.expanded)
	}
}

// run returns nil once the limit is passed.
func (x *expander) run(t template) theory.Command {
	if x.room--; x.room < 0 {
		return nil
	}
	return t(x)
}

// sized charges a command for its subformulas and arguments.
func sized(size int, t template) template {
	return func(x *expander) theory.Command {
		x.room -= size
		return t(x)
	}
}

func do(d theory.Do) template {
	return func(x *expander) theory.Command {
		return &theory.Do{Action: d.Action, Args: x.tuple(d.Args), Line: d.Line, Text: d.Text, ArgTexts: d.ArgTexts}
	}
}

func test(c condition, line int) template {
	return sized(c.size, func(x *expander) theory.Command { return &theory.Test{Cond: x.condition(c.Condition), Line: line} })
}

func (x *expander) condition(c theory.Condition) theory.Condition {
	switch c := c.(type) {
	case theory.Known:
		c.Formula = x.formula(c.Formula)
		return c
	case theory.Unless:
		return theory.Unless{Cond: x.condition(c.Cond)}
	case theory.AllOf:
		return theory.AllOf(seq.Map(c, x.condition))
	case theory.AnyOf:
		return theory.AnyOf(seq.Map(c, x.condition))
	case theory.ForSome: // only lowering makes one
	}
	return c
}

func sequence(parts ...template) template {
	if len(parts) == 1 {
		return parts[0]
	}
	return func(x *expander) theory.Command { return theory.Sequence(seq.Map(parts, x.run)) }
}

func choose(branches ...template) template {
	return func(x *expander) theory.Command { return theory.Choose(seq.Map(branches, x.run)) }
}

func pick(vars []*theory.Variable, body template) template {
	if len(vars) == 0 {
		return body
	}
	return sized(len(vars), func(x *expander) theory.Command { return &theory.Pick{Vars: x.variables(vars), Body: x.run(body)} })
}

func repeat(body template) template {
	return func(x *expander) theory.Command { return &theory.Repeat{Body: x.run(body)} }
}

func parallel(threads []template, prioritised bool) template {
	return func(x *expander) theory.Command {
		return &theory.Parallel{Threads: seq.Map(threads, x.run), Prioritised: prioritised}
	}
}

func parallelFor(vars []*theory.Variable, body template) template {
	return func(x *expander) theory.Command {
		p := new(theory.Parallel)
		x.addThreads(p, vars, nil, body)
		return p
	}
}

// addThreads adds a copy of body for each tuple of values, in their order. Those of the earlier variables are spelt in chosen.
func (x *expander) addThreads(p *theory.Parallel, vars []*theory.Variable, chosen []string, body template) {
	if len(vars) == 0 {
		p.Threads, p.Members = append(p.Threads, x.run(body)), append(p.Members, strings.Join(chosen, ", "))
		return
	}
	v := vars[0]
	for i := 0; i < v.Sort.Size() && x.room >= 0; i++ {
		x.room--
		x.terms[v] = v.Sort.Member(i).Term()
		x.addThreads(p, vars[1:], append(chosen, v.Name+" = "+v.Sort.Member(i).String()), body)
	}
}

// call passes arguments by value. One that cannot change stands in for its parameter. For any other the parameter is
// picked, and must be known to equal it.
func call(callee *program, args []theory.Term, texts []string, line int) template {
	return func(x *expander) theory.Command {
		var picked []*theory.Variable
		var commands theory.Sequence
		for i, arg := range x.tuple(args) {
			param := callee.params[i]
			if theory.IsPlainMember(arg, param.Sort) {
				x.terms[param] = arg
				continue
			}
			v := x.variable(param)
			x.terms[param], picked = v, append(picked, v)
			equal := theory.Known{Formula: theory.Equal{Left: v, Right: arg}, Text: texts[i]}
			commands = append(commands, &theory.Test{Cond: equal, Line: line, Callee: callee.decl.Head.Name.Text})
		}
		body := x.run(callee.body)
		if len(picked) == 0 {
			return body
		}
		return &theory.Pick{Vars: picked, Body: append(commands, body)}
	}
}
