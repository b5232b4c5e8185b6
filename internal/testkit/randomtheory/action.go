package randomtheory

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
)

// Every fluent is bounded, by induction on their order: it grows only while it is small or as it is
// cleared, and only by arguments, constants and objects of fluents that are earlier or small.

// position is where a statement stands.
type position struct {
	scope   []variable
	sources []symbol // the fluents that the enclosing forall statements range over
	depth   int      // how much deeper statements may nest
}

func (g *generator) declareActions() {
	for i := range pick(g, 2, 3, 3, 4) {
		params := g.newVariables(pick(g, 0, 1, 1, 1, 2))
		target := pick(g, g.byEffects...)
		if i == 0 {
			params = g.variablesFor(target)
		}
		name := fmt.Sprint("a", i)
		action := symbol{name: name, params: sortsOf(params), kind: g.actionKind(i == 0)}
		var body []syntax.Statement
		if g.opts.Environment && i > 0 {
			body = g.confine(&action, params)
		}
		g.actions = append(g.actions, action)
		if i == 0 && !g.oneIn(4) { // so that something happens
			body = g.add(target, position{scope: params})
		} else {
			for range pick(g, 0, 0, 1, 1, 1, 2) {
				body = append(body, &syntax.Pre{Body: g.formula(params, pick(g, 0, 0, 1, 2))})
			}
		}
		g.actions[i].hasPre = slices.ContainsFunc(body, func(s syntax.Statement) bool {
			_, isPre := s.(*syntax.Pre)
			return isPre
		})
		for range pick(g, 0, 1, 1, 2, 2, 3) {
			body = append(body, g.effect(position{scope: params, depth: pick(g, 1, 2, 2, 3)})...)
		}
		if g.mayCost() && !g.oneIn(3) {
			body = append(body, g.cost(params))
		}
		if g.opts.Senses && action.kind != theory.Hidden {
			for range pick(g, 0, 0, 1, 1, 2) {
				senses := &syntax.Senses{After: pick(g, false, true), Body: g.formula(params, pick(g, 0, 0, 1))}
				if g.opts.Numbers && g.oneIn(2) {
					senses.Body = g.sensedTerm(params)
				}
				body = append(body, senses)
			}
		}
		g.declare(&syntax.Action{Kind: action.kind, Head: head(name, params), Body: new(block(body...))})
	}
}

func (g *generator) effects(at position) syntax.Block {
	at.depth--
	var statements []syntax.Statement
	for range pick(g, 1, 1, 1, 2) {
		statements = append(statements, g.effect(at)...)
	}
	return block(statements...)
}

// effect is one statement, or two that belong together.
func (g *generator) effect(at position) []syntax.Statement {
	if at.depth > 0 {
		if s := g.compound(at); s != nil {
			return []syntax.Statement{s}
		}
	}
	if g.mayCost() && g.oneIn(4) {
		return []syntax.Statement{g.cost(at.scope)}
	}
	if g.opts.Numbers && g.oneIn(3) {
		return g.assign(at)
	}
	f := pick(g, g.byEffects...)
	if g.oneIn(2) {
		return g.add(f, at)
	}
	return []syntax.Statement{del(g.atom(f, at.scope))}
}

// compound is a statement that has blocks or, about half of the time, nil.
func (g *generator) compound(at position) syntax.Statement {
	switch kind := g.r.IntN(12); {
	case kind < 2:
		return when(g.formula(at.scope, g.r.IntN(2)), g.effects(at))
	case kind < 3:
		return &syntax.When{Cond: g.formula(at.scope, g.r.IntN(2)), Then: g.effects(at), Else: new(g.effects(at))}
	case kind == 11 && g.opts.Numbers:
		otherwise := &syntax.When{Cond: g.formula(at.scope, 0), Then: g.effects(at)}
		return &syntax.When{Cond: g.formula(at.scope, 0), Then: g.effects(at), ElseWhen: otherwise}
	case kind >= 9 && g.opts.Numbers && g.opts.Either && len(at.sources) < 2:
		return g.eitherOf(at)
	case kind < 5:
		return g.forEach(at)
	case kind < 7 && g.opts.Either && len(at.sources) < 2:
		branches := []syntax.Block{g.effects(at)}
		for range pick(g, 1, 1, 1, 2) {
			branches = append(branches, pick(g, block(), g.effects(at)))
		}
		return &syntax.Either{Branches: branches}
	}
	return nil
}

func (g *generator) forEach(at position) syntax.Statement {
	v := g.newVariables(1)[0]
	at.scope = append(slices.Clip(at.scope), v)
	loop := &syntax.ForEach{Vars: declarations([]variable{v})}
	switch source, guard, ok := g.atomAbout(v, g.fluents, at.scope); {
	case ok && !g.oneIn(4):
		at.sources = append(slices.Clip(at.sources), source)
		if g.opts.Numbers && g.oneIn(2) {
			loop.Where, loop.Body = guard, g.effects(at)
		} else {
			loop.Body = block(when(guard, g.effects(at)))
		}
	case v.sort.finite:
		loop.Body = g.effects(at)
	default: // nothing confines the variable, so it may only delete
		loop.Body = block(when(g.formula(at.scope, 1), block(del(g.atom(pick(g, g.byEffects...), at.scope, v)))))
	}
	return loop
}

// add adds a fact in a way that keeps its fluent bounded. If there is no term for some argument, it deletes.
func (g *generator) add(f symbol, at position) []syntax.Statement {
	args, ok := g.tuple(f, at.scope)
	changes := []syntax.Statement{&syntax.Change{Add: ok, Atom: f.of(args...)}}
	if !ok || len(args) == 0 || len(args) == 1 && f.params[0].finite {
		return changes
	}
	var guards []syntax.Expr
	for _, source := range at.sources {
		if source.index >= f.index {
			guards = append(guards, source.count(syntax.AtMost, 2))
		}
	}
	if g.oneIn(3) {
		changes = slices.Insert(changes, 0, del(f.ofAnything()))
	} else {
		guards = append(guards, g.small(f))
	}
	if len(guards) == 0 {
		return changes
	}
	return []syntax.Statement{when(and(guards...), block(changes...))}
}

// small says that a fluent has room to grow.
func (g *generator) small(f symbol) syntax.Expr {
	if len(f.params) > 1 && !g.oneIn(4) {
		return pick(g, f.extension(nil), f.count(syntax.Fewer, 1))
	}
	return f.count(syntax.Fewer, pick(g, 1, 2, 2))
}

func (g *generator) declareAxioms() {
	g.inAxiom = true
	for _, f := range g.byAxiom {
		params := g.variablesFor(f)
		axiom := &syntax.Axiom{Head: head(f.name, params), Body: g.gain(f, params)}
		for i := range params {
			axiom.Head.Params[i].Sort = nil // the fluent gives it
		}
		if !g.oneIn(4) {
			if len(params) > 0 {
				axiom.Body = and(axiom.Body, g.small(f))
			}
			axiom.Body = or(axiom.Body, and(f.of(terms(params)...), g.persistence(f, params)))
		}
		g.declare(axiom)
	}
	g.inAxiom = false
}

// gain is the condition on which a fact becomes true. It confines each parameter of an infinite sort to an
// argument, an earlier fluent or a constant.
func (g *generator) gain(f symbol, params []variable) syntax.Expr {
	var parts []syntax.Expr
	var action syntax.Atom
	if !g.oneIn(4) {
		action = g.atom(pick(g, g.actions...), params, params...)
		parts = append(parts, syntax.Does{Action: action})
	}
	for _, v := range params {
		if v.sort.finite || slices.Contains(action.Args, syntax.Term(v.name)) {
			continue
		}
		if _, atom, ok := g.atomAbout(v, g.fluents[:f.index], params); ok {
			parts = append(parts, atom)
		} else if len(v.sort.constants) > 0 {
			parts = append(parts, syntax.Equal{Left: v.name, Right: pick(g, v.sort.constants...)})
		} else {
			parts = append(parts, syntax.Bool{Value: false})
		}
	}
	if len(parts) == 0 || g.oneIn(3) {
		parts = append(parts, g.formula(params, 1))
	}
	return and(parts...)
}

// persistence is the condition on which a fact stays true. Sometimes it is declared as a def.
func (g *generator) persistence(f symbol, params []variable) syntax.Expr {
	stays := pick(g, not(g.does(params)), g.formula(params, 1))
	if !g.oneIn(3) {
		return stays
	}
	def := symbol{name: "Stays" + f.name}
	g.declare(&syntax.Def{Head: head(def.name, params), Body: stays})
	return def.of(terms(params)...)
}
