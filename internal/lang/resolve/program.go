package resolve

import (
	"slices"
	"strings"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// program is resolved once, into a template that each call copies.
type program struct {
	decl   *syntax.Program
	params []*theory.Variable
	body   template
	calls  []syntax.Name
	// epistemic is a holds or possible in it or in a program that it calls, or nil.
	epistemic syntax.Node
	isVisited bool
	expanded  *theory.Program // nil if it has parameters, or after an error
}

// Program returns the program with a name, which must have no parameters.
func (m *Module) Program(name string) (*theory.Program, error) {
	r := newResolver(m)
	if p := r.mainProgram(syntax.Name{Text: name}); p != nil {
		return p.expanded, nil
	}
	return nil, r.errs.Err()
}

// mainProgram looks up a program for the agent to follow. It returns nil after an error.
func (r *resolver) mainProgram(name syntax.Name) *program {
	p := r.programs[name.Text]
	if p == nil {
		r.undeclared(name, "a program", "declare it: `program "+name.Text+" { … }`", func() []string { return namesOf(r.programs) })
		return nil
	}
	if len(p.params) > 0 {
		r.errorf(name.Pos, "the program `%s` has parameters, so it can only be called", name.Text).
			WithHint("call it from one that has none, as in `program run { do " + name.Text + "(" + strings.Repeat("_, ", len(p.params)-1) + "_) }`")
		return nil
	}
	return p
}

// declarePrograms gives programs their names among the actions, since do takes either.
func (r *resolver) declarePrograms(decls []*syntax.Program) (programs []*program) {
	for _, d := range decls {
		p := &program{decl: d}
		programs = append(programs, p)
		if r.claim(r.declared.actions, d.Head.Name) {
			r.programs[d.Head.Name.Text] = p
		}
	}
	return programs
}

// definePrograms infers the sorts of all programs together, since a call says as much of a parameter as of an argument.
func (r *resolver) definePrograms(programs []*program) {
	r.surroundings = newSurroundings(elsewhere)
	for _, p := range programs {
		p.params = r.variables(p.decl.Head.Params)
		for _, v := range p.params {
			r.inference.shared[v] = true
		}
	}
	commands := commandResolver{resolver: r}
	for _, p := range programs {
		unbind := r.bind(p.params)
		commands.target = p
		p.body = commands.sequence(p.decl.Body)
		unbind()
	}
	r.settle()
	commands.checkThreads()
	commands.checkArguments()
	for _, p := range programs {
		r.followCalls(p, nil)
	}
	if r.faults == 0 && r.errs.Err() == nil {
		r.expandPrograms(programs)
	}
}

// followCalls refuses recursion, and finds which programs are epistemic.
func (r *resolver) followCalls(p *program, callers []*program) {
	if p.isVisited {
		return
	}
	p.isVisited, callers = true, append(callers, p)
	for _, call := range p.calls {
		callee := r.programs[call.Text]
		if i := slices.Index(callers, callee); i >= 0 {
			r.reportRecursion(call, callers[i:])
		} else if len(callers) >= syntax.MaxNesting {
			r.errorf(call.Pos, "calls of programs are nested more than %d deep", syntax.MaxNesting)
		} else if r.followCalls(callee, callers); p.epistemic == nil {
			p.epistemic = callee.epistemic
		}
	}
}

func (r *resolver) reportRecursion(call syntax.Name, cycle []*program) {
	var path strings.Builder
	for _, p := range cycle {
		path.WriteString(p.decl.Head.Name.Text + " calls ")
	}
	r.errorf(call.Pos, "program `%s` is recursive", call.Text).WithHint(path.String() + call.Text + "; use `while`, `repeat` or `loop`")
}

// follow puts a property under its program.
func (r *propertyResolver) follow(name syntax.Name) {
	p := r.mainProgram(name)
	if p == nil {
		return
	}
	if r.target.Program = p.expanded; r.target.Offline && p.epistemic != nil {
		r.errorf(name.Pos, "`%s` asks what the agent knows on line %d, so it has no meaning offline", name.Text, r.lineOf(p.epistemic.Extent().Pos)).
			WithHint("leave out `offline`, or write the program's conditions without holds(…) and possible(…)")
	}
}

// lineCounter finds the lines of places that come in the order of their text, in one pass over it.
type lineCounter struct{ offset, ended int }

func (c *lineCounter) line(pos source.Pos) int {
	if pos.File == nil {
		return 0
	}
	c.ended += strings.Count(pos.File.Text[c.offset:pos.Offset], "\n")
	c.offset = pos.Offset
	return c.ended + 1
}
