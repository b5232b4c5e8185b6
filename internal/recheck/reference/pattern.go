package reference

import (
	"maps"
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// Matches reports whether a move is an instance of a pattern. A variable that is not bound matches any object, the
// same at each occurrence.
func Matches(p theory.Pattern, m theory.Move, bound Bindings) bool {
	return p.Action == m.Action && slices.EqualFunc(p.Args, m.Args, func(arg theory.Term, o theory.Object) bool {
		v, isVariable := arg.(*theory.Variable)
		if !isVariable {
			return arg == nil || o.Kind == theory.Declared && arg == o.Term()
		} else if value, isBound := bound[v]; isBound {
			return o == value
		}
		return o == m.Args[slices.Index(p.Args, arg)]
	})
}

// Enabled reports whether a move matches the pattern or, if the action is not plain, whether in every world some
// match is possible.
func (s *Semantics) Enabled(b theory.Belief, p theory.Pattern, bound Bindings) bool {
	b = Split(b, sorted(slices.Collect(maps.Values(bound))))
	a, guard := p.Action, theory.And{}
	for i, arg := range p.Args { // only so that other constants are not tried
		if v, ok := arg.(*theory.Variable); !ok && arg != nil {
			guard = append(guard, theory.Equal{Left: a.Params[i], Right: arg})
		} else if o, ok := bound[v]; ok && o.Kind == theory.Declared {
			guard = append(guard, theory.Equal{Left: a.Params[i], Right: o.Term()})
		}
	}
	guard = append(guard, a.Pre)
	if a.Kind == theory.Plain {
		return slices.ContainsFunc(s.movesOf(b, a, guard, everyChoice), func(m theory.Move) bool { return Matches(p, m, bound) })
	}
	return !slices.ContainsFunc(b.Worlds, func(w theory.World) bool {
		for m := range s.instances(w, b.Names, a, guard) {
			isLeft := true
			if Matches(p, m, bound) {
				w, isLeft = s.part(w, possibility(m), false)
			}
			if !isLeft {
				return false
			}
		}
		return true
	})
}
