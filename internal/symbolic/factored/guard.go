package factored

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// test evaluates a condition, which unlike a precondition is about a belief as a whole. It is given the values of the
// variables in scope.
type test func(b *belief, values []theory.Object) bool

func (e *engine) compile(c theory.Condition, scope []*theory.Variable) test {
	each := func(cs []theory.Condition) []test {
		return seq.Map(cs, func(part theory.Condition) test { return e.compile(part, scope) })
	}
	switch c := c.(type) {
	case theory.Known:
		f := e.frame.Formula(c.Formula, scope)
		return func(b *belief, values []theory.Object) bool { return e.answer(b, f, values, c.Possible) }
	case theory.Unless:
		return not(e.compile(c.Cond, scope))
	case theory.AllOf:
		return not(some(seq.Map(each(c), not)))
	case theory.AnyOf:
		return some(each(c))
	case theory.ForSome:
		body := e.compile(c.Cond, slices.Concat(scope, c.Vars))
		for _, v := range slices.Backward(c.Vars) {
			body = e.forSome(v.Sort, body)
		}
		return body
	}
	return func(*belief, []theory.Object) bool { return true } // there is no condition
}

func not(t test) test {
	return func(b *belief, values []theory.Object) bool { return !t(b, values) }
}

func some(tests []test) test {
	return func(b *belief, values []theory.Object) bool {
		return slices.ContainsFunc(tests, func(t test) bool { return t(b, values) })
	}
}

// forSome tries the declared members of a sort, its names, and one new name, which stands for all.
func (e *engine) forSome(sort *theory.Sort, body test) test {
	return func(b *belief, values []theory.Object) bool {
		try := func(o theory.Object) bool {
			values := append(slices.Clip(values), o)
			return e.err != nil || body(e.introduce(b, values), values)
		}
		for place := range sort.Size() {
			if try(sort.Member(place)) {
				return true
			}
		}
		return !sort.Finite && (slices.ContainsFunc(b.names, func(o theory.Object) bool { return o.Sort == sort && try(o) }) || try(nextName(b.names, sort)))
	}
}
