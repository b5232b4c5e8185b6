package initial

import (
	"maps"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/theory"
)

// plain evaluates formulas in one world, straight from the definitions.
type plain struct {
	world   theory.World
	objects func(*theory.Sort) []theory.Object // enough that no formula can tell them from infinitely many
	env     map[*theory.Variable]theory.Object
}

func (p plain) tuple(terms ...theory.Term) (objects []theory.Object) {
	for _, t := range terms {
		if c, ok := t.(*theory.Constant); ok {
			objects = append(objects, c.Object())
		} else {
			objects = append(objects, p.env[t.(*theory.Variable)])
		}
	}
	return objects
}

func (p plain) holds(f theory.Formula) bool {
	switch f := f.(type) {
	case theory.Bool:
		return bool(f)
	case theory.Atom:
		args := p.tuple(f.Args...)
		return slices.ContainsFunc(p.world, func(g theory.Fact) bool { return g.Fluent == f.Fluent && slices.Equal(g.Args, args) })
	case theory.Equal:
		return slices.Equal(p.tuple(f.Left), p.tuple(f.Right))
	case theory.Not:
		return !p.holds(f.Body)
	case theory.And:
		return !slices.ContainsFunc(f, func(g theory.Formula) bool { return !p.holds(g) })
	case theory.Or:
		return slices.ContainsFunc(f, p.holds)
	case theory.Iff:
		return p.holds(f.Left) == p.holds(f.Right)
	case theory.Exists:
		return p.count(f.Vars, f.Body, 1) == 1
	case theory.Forall:
		return p.count(f.Vars, theory.Not{Body: f.Body}, 1) == 0
	case theory.AtLeast:
		return p.count(f.Vars, f.Body, f.N) >= f.N
	case theory.Extension, theory.Does, theory.Less:
	}
	e := f.(theory.Extension)
	for _, fact := range p.world {
		if fact.Fluent == e.Fluent && !slices.ContainsFunc(e.Tuples, func(t []theory.Term) bool { return slices.Equal(p.tuple(t...), fact.Args) }) {
			return false
		}
	}
	return !slices.ContainsFunc(e.Tuples, func(t []theory.Term) bool { return !p.holds(theory.Atom{Fluent: e.Fluent, Args: t}) })
}

// count stops at enough.
func (p plain) count(vars []*theory.Variable, body theory.Formula, enough int) (n int) {
	if len(vars) == 0 {
		if p.holds(body) {
			return 1
		}
		return 0
	}
	for _, p.env[vars[0]] = range p.objects(vars[0].Sort) {
		if n += p.count(vars[1:], body, enough-n); n >= enough {
			break
		}
	}
	return n
}

// anonymousIn lists the anonymous objects of a world.
func anonymousIn(w theory.World) []theory.Object {
	seen := map[theory.Object]bool{}
	for _, fact := range w {
		for _, arg := range fact.Args {
			if arg.Kind == theory.Anonymous {
				seen[arg] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(seen), theory.Object.Compare)
}

// canonical is the least text of a world under all numberings of its anonymous objects.
func canonical(w theory.World) string {
	objects := anonymousIn(w)
	var texts []string
	var permute func(from int)
	permute = func(from int) {
		for i := from; i < len(objects); i++ {
			objects[from], objects[i] = objects[i], objects[from]
			permute(from + 1)
			objects[from], objects[i] = objects[i], objects[from]
		}
		if from < len(objects) {
			return
		}
		var facts []string
		for _, fact := range w {
			fact.Args = slices.Clone(fact.Args)
			for i, arg := range fact.Args {
				if arg.Kind == theory.Anonymous {
					fact.Args[i].Index = 1 + slices.Index(objects, arg)
				}
			}
			facts = append(facts, fact.String())
		}
		slices.Sort(facts)
		texts = append(texts, strings.Join(facts, " "))
	}
	permute(0)
	return slices.Min(texts)
}
