package temporal_test

import (
	"slices"

	"ken.example/ken/internal/lang/property"
)

// naive is the textbook two-valued semantics of a system without doubt: fixpoints by iteration, and
// paths by guessing the future value of every path operator.
type naive struct {
	sys system
	env map[formula][]bool
}

func tabulate(n int, f func(int) bool) []bool {
	set := make([]bool, n)
	for i := range set {
		set[i] = f(i)
	}
	return set
}

func iterate(n int, start bool, f func([]bool) []bool) []bool {
	for set := tabulate(n, func(int) bool { return start }); ; {
		next := f(set)
		if slices.Equal(next, set) {
			return set
		}
		set = next
	}
}

func connect(op property.Op, a, b bool) bool {
	return op == property.Not && !a || op == property.And && a && b || op == property.Or && (a || b) ||
		op == property.Implies && (!a || b) || op == property.Iff && a == b
}

func isConnective(f formula) bool { return property.Not <= f.Op && f.Op <= property.Iff }

func (nv naive) modal(op property.Op, pattern, s int, set []bool) bool {
	for _, m := range nv.sys[s].moves {
		some := slices.ContainsFunc(m.outcomes, func(o outcome) bool { return set[o.to] })
		all := !slices.ContainsFunc(m.outcomes, func(o outcome) bool { return !set[o.to] })
		if m.matches(pattern) && (op == property.Diamond && some || op == property.Force && all || op == property.Box && !all) {
			return op != property.Box
		}
	}
	return op == property.Box
}

func (nv naive) eval(f formula) []bool {
	n := len(nv.sys)
	switch f.Op {
	case property.True, property.False:
		return tabulate(n, func(int) bool { return f.Op == property.True })
	case property.Atom:
		return tabulate(n, func(s int) bool { return s > 0 && nv.sys[s].atoms[f.Index] == property.Yes })
	case property.Var:
		return nv.env[f.Binder]
	case property.Diamond, property.Box, property.Force:
		set := nv.eval(f.Left)
		return tabulate(n, func(s int) bool { return nv.modal(f.Op, f.Index, s, set) })
	case property.Ensure:
		goal := nv.eval(f.Left)
		return iterate(n, false, func(z []bool) []bool {
			return tabulate(n, func(s int) bool { return goal[s] || nv.modal(property.Force, property.AnyMove, s, z) })
		})
	case property.Mu, property.Nu:
		return iterate(n, f.Op == property.Nu, func(z []bool) []bool {
			nv.env[f] = z
			return nv.eval(f.Left)
		})
	case property.SomePath:
		return nv.somePath(f.Left)
	case property.AllPaths:
		return nv.eval(apply(f.Left, property.Not, property.SomePath, property.Not))
	default:
		left := nv.eval(f.Left)
		right := left
		if f.Right != nil {
			right = nv.eval(f.Right)
		}
		return tabulate(n, func(s int) bool { return connect(f.Op, left[s], right[s]) })
	}
}

// pathOperators lists the path operators that belong to a path formula.
func pathOperators(f formula) []formula {
	switch {
	case f == nil:
		return nil
	case f.Op >= property.Next:
		return slices.Concat([]formula{f}, pathOperators(f.Left), pathOperators(f.Right))
	case isConnective(f):
		return slices.Concat(pathOperators(f.Left), pathOperators(f.Right))
	}
	return nil
}

// somePath looks for a fair path among the pairs of a state and a guess. A guess has one bit for
// each path operator: whether it, or for X its operand, holds from the next state on.
func (nv naive) somePath(path formula) []bool {
	operators := pathOperators(path)
	k := len(operators)
	n := len(nv.sys) << k
	values := map[formula][]bool{}
	var value func(f formula) []bool
	value = func(f formula) []bool {
		if f == nil || values[f] != nil {
			return values[f]
		}
		if f.Op < property.Next && !isConnective(f) {
			set := nv.eval(f)
			values[f] = tabulate(n, func(v int) bool { return set[v>>k] })
			return values[f]
		}
		left, right, bit := value(f.Left), value(f.Right), max(0, slices.Index(operators, f))
		values[f] = tabulate(n, func(v int) bool {
			a, b, later := left[v], right != nil && right[v], v>>bit&1 != 0
			return connect(f.Op, a, b) || f.Op == property.Next && later ||
				f.Op == property.Finally && (a || later) || f.Op == property.Globally && a && later ||
				f.Op == property.Until && (b || a && later) || f.Op == property.Release && b && (a || later)
		})
		return values[f]
	}

	guessed := make([]int, n) // what the pair before must have guessed
	fair := [][]bool{tabulate(n, func(int) bool { return true })}
	for bit, f := range operators {
		now, goal := value(f), value(f.Left)
		if f.Right != nil {
			goal = value(f.Right)
		}
		if f.Op == property.Next {
			now = goal
		}
		for v := range n {
			if now[v] {
				guessed[v] |= 1 << bit
			}
		}
		waits := f.Op == property.Finally || f.Op == property.Until
		fair = append(fair, tabulate(n, func(v int) bool { return now[v] != waits || goal[v] == waits }))
	}
	before := func(set []bool) []bool {
		wanted := make([]bool, n)
		for v := range n {
			wanted[v>>k<<k|guessed[v]] = wanted[v>>k<<k|guessed[v]] || set[v]
		}
		return tabulate(n, func(v int) bool {
			moves := nv.sys[v>>k].moves
			return len(moves) == 0 && wanted[v] || slices.ContainsFunc(moves, func(m move) bool {
				return slices.ContainsFunc(m.outcomes, func(o outcome) bool { return wanted[o.to<<k|v&(1<<k-1)] })
			})
		})
	}
	live := iterate(n, true, func(z []bool) []bool {
		for _, often := range fair {
			reach := iterate(n, false, func(y []bool) []bool {
				return before(tabulate(n, func(v int) bool { return y[v] || z[v] && often[v] }))
			})
			z = tabulate(n, func(v int) bool { return z[v] && reach[v] })
		}
		return z
	})
	found := make([]bool, len(nv.sys))
	for v, holds := range value(path) {
		found[v>>k] = found[v>>k] || holds && live[v]
	}
	return found
}
