package reference

import (
	"iter"
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// Ended is what is left after the move that ends a program.
func Ended() *Remainder { return &Remainder{isDone: true} }

// Remainders yields all that could be left of a program that has not ended if every test passed, with each of some
// values for each free variable.
func Remainders(p *theory.Program, values func(*theory.Variable) []theory.Object) iter.Seq[*Remainder] {
	return func(yield func(*Remainder) bool) {
		c := newCommand(p.Body, new(0))
		var bind func(list []pending, free []*theory.Variable, bound Bindings) bool
		bind = func(list []pending, free []*theory.Variable, bound Bindings) bool {
			if len(free) == 0 {
				return !yield(newRemainder(list, bound))
			}
			return slices.ContainsFunc(values(free[0]), func(o theory.Object) bool {
				bound[free[0]] = o
				return bind(list, free[1:], bound)
			})
		}
		c.someList(func(list []pending) bool { return bind(list, appendFree(nil, list), Bindings{}) })
	}
}

// someList tries what is left of a command after any steps or none, until test succeeds, and reports whether it did.
func (c *command) someList(test func([]pending) bool) bool {
	return test(c.begin()) || c.someRest(test)
}

// someRest is someList after at least one step.
func (c *command) someRest(test func([]pending) bool) bool {
	switch c.source.(type) {
	case *theory.Do:
		return test(nil)
	case *theory.Repeat:
		return c.parts[0].someRest(func(rest []pending) bool { return test(slices.Concat(rest, c.begin())) })
	case *theory.Parallel:
		return c.someThreads(nil, test)
	case theory.Sequence:
		var later []pending
		for _, part := range slices.Backward(c.parts) {
			if part.someRest(func(rest []pending) bool { return test(slices.Concat(rest, later)) }) {
				return true
			}
			later = slices.Concat(part.begin(), later)
		}
		return false
	case *theory.Test, theory.Choose, *theory.Pick:
	}
	return slices.ContainsFunc(c.parts, func(part *command) bool { return part.someRest(test) })
}

// someThreads is someList for a Parallel, given what is left of its first threads.
func (c *command) someThreads(first [][]pending, test func([]pending) bool) bool {
	if len(first) == len(c.parts) {
		return test([]pending{{command: c, threads: first}})
	}
	return c.parts[len(first)].someList(func(list []pending) bool { return c.someThreads(append(slices.Clip(first), list), test) })
}
