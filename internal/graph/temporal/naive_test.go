package temporal_test

import (
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/property"
)

// naive is the textbook two-valued semantics of a system without doubt: fixpoints by iteration, and
// paths by guessing the future value of every path operator.
type naive struct {
	sys    system
	env    map[formula][]bool
	duties []duty
}

// duty is a requirement of fairness.
type duty struct {
	strong  bool
	enabled func(state) bool
	taken   func(position) bool
}

// position is a state and a step from it. A stay has the zero move.
type position struct {
	state int
	move  move
	trail space.Trail
	next  []int // among all positions
}

func (st state) enables(pattern int) bool {
	return slices.ContainsFunc(st.moves, func(m move) bool { return m.label().Enables(pattern) })
}

// positions lists the steps of all paths, and those of each state. Steps that look the same share a position.
func (sys system) positions() (all []position, byState [][]int) {
	byState = make([][]int, len(sys))
	var targets [][]int
	for s := 1; s < len(sys); s++ {
		moves := sys[s].moves
		if !slices.ContainsFunc(moves, func(m move) bool { return m.label().Kind == space.Move }) {
			moves = append(slices.Clone(moves), to(s))
		}
		for _, m := range moves {
			for _, o := range m.outcomes {
				if !m.matches(property.AnyMove) {
					continue
				}
				last := len(all) - 1
				if same := slices.IndexFunc(byState[s], func(i int) bool { return all[i].move.mark == m.mark }); same >= 0 && sys[s].objects == 0 {
					last = byState[s][same]
				} else {
					last++
					all, targets, byState[s] = append(all, position{state: s, move: m, trail: o.trail}), append(targets, nil), append(byState[s], last)
				}
				targets[last] = append(targets[last], o.to)
			}
		}
	}
	for i := range all {
		for _, target := range slices.Compact(slices.Sorted(slices.Values(targets[i]))) {
			all[i].next = append(all[i].next, byState[target]...)
		}
	}
	return all, byState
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
		op == property.Implies && (!a || b) || op == property.Iff && a == b || op >= property.Expansion && a
}

func isConnective(f formula) bool {
	return property.Not <= f.Op && f.Op <= property.Iff || f.Op >= property.Expansion
}

func isPathOperator(f formula) bool { return property.Next <= f.Op && f.Op <= property.WeakUntil }

func (nv naive) modal(op property.Op, pattern, s int, set []bool) bool {
	for _, m := range nv.sys[s].moves {
		some := slices.ContainsFunc(m.outcomes, func(o outcome) bool { return set[o.to] })
		all := !slices.ContainsFunc(m.outcomes, func(o outcome) bool { return !set[o.to] })
		if m.matches(pattern) && (op == property.Diamond && some || op == property.Force && all && m.label().Kind == space.Move || op == property.Box && !all) {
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
	case property.Exists, property.ForAll:
		op := map[property.Op]property.Op{property.Exists: property.Diamond, property.ForAll: property.Box}[f.Op]
		return nv.eval(&property.Formula{Op: op, Index: f.Index, Left: f.Left})
	case property.Enabled:
		return tabulate(n, func(s int) bool { return nv.sys[s].enables(f.Index) })
	case property.Ensure: // where no event has fairness
		goal := nv.eval(f.Left)
		return iterate(n, false, func(z []bool) []bool {
			return iterate(n, true, func(y []bool) []bool {
				return tabulate(n, func(s int) bool {
					escapes := slices.ContainsFunc(nv.sys[s].moves, func(m move) bool {
						return m.label().Kind == space.Event && slices.ContainsFunc(m.outcomes, func(o outcome) bool { return !y[o.to] })
					})
					return goal[s] || !escapes && nv.modal(property.Force, property.AnyMove, s, z)
				})
			})
		})
	case property.Mu, property.Nu:
		return iterate(n, f.Op == property.Nu, func(z []bool) []bool {
			nv.env[f] = z
			return nv.eval(f.Left)
		})
	case property.SomePath:
		all, byState := nv.sys.positions()
		starts := nv.somePath(f.Left, all)
		return tabulate(n, func(s int) bool { return slices.ContainsFunc(byState[s], func(i int) bool { return starts[i] }) })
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
	case isPathOperator(f):
		return slices.Concat([]formula{f}, pathOperators(f.Left), pathOperators(f.Right))
	case isConnective(f):
		return slices.Concat(pathOperators(f.Left), pathOperators(f.Right))
	}
	return nil
}

// somePath looks for a fair path among the pairs of a position and a guess. A guess has one bit for
// each path operator: whether it, or for X its operand, holds from the next position on.
func (nv naive) somePath(path formula, positions []position) []bool {
	operators := pathOperators(path)
	k := len(operators)
	n := len(positions) << k
	values := map[formula][]bool{}
	var value func(f formula) []bool
	value = func(f formula) []bool {
		if f == nil || values[f] != nil {
			return values[f]
		}
		if f.Op == property.Does {
			values[f] = tabulate(n, func(v int) bool { return positions[v>>k].move.matches(f.Index) })
			return values[f]
		}
		if !isPathOperator(f) && !isConnective(f) {
			set := nv.eval(f)
			values[f] = tabulate(n, func(v int) bool { return set[positions[v>>k].state] })
			return values[f]
		}
		left, right, bit := value(f.Left), value(f.Right), max(0, slices.Index(operators, f))
		values[f] = tabulate(n, func(v int) bool {
			a, b, later := left[v], right != nil && right[v], v>>bit&1 != 0
			return connect(f.Op, a, b) || f.Op == property.Next && later ||
				f.Op == property.Finally && (a || later) || f.Op == property.Globally && a && later ||
				(f.Op == property.Until || f.Op == property.WeakUntil) && (b || a && later) || f.Op == property.Release && b && (a || later)
		})
		return values[f]
	}

	guessed := make([]int, n) // what the pair before must have guessed
	everywhere := tabulate(n, func(int) bool { return true })
	// A fair path that is infinitely often in the first set of a pair is so in the second.
	pairs := [][2][]bool{{everywhere, tabulate(n, func(v int) bool { return positions[v>>k].move.label().Kind == space.Move })}}
	for _, d := range nv.duties {
		enabled := tabulate(len(positions), func(i int) bool { return d.enabled(nv.sys[positions[i].state]) })
		taken := tabulate(len(positions), func(i int) bool { return d.taken(positions[i]) })
		pairs = append(pairs, [2][]bool{
			tabulate(n, func(v int) bool { return !d.strong || enabled[v>>k] }),
			tabulate(n, func(v int) bool { return taken[v>>k] || !d.strong && !enabled[v>>k] }),
		})
	}
	for bit, f := range operators {
		now, goal := value(f), value(f.Left)
		if f.Right != nil {
			goal = value(f.Right)
		}
		if f.Op == property.Next {
			now = goal
		}
		if f.Op == property.WeakUntil { // it is false for a reason once neither side holds
			left, right := value(f.Left), goal
			goal = tabulate(n, func(v int) bool { return left[v] || right[v] })
		}
		for v := range n {
			if now[v] {
				guessed[v] |= 1 << bit
			}
		}
		waits := f.Op == property.Finally || f.Op == property.Until
		pairs = append(pairs, [2][]bool{everywhere, tabulate(n, func(v int) bool { return now[v] != waits || goal[v] == waits })})
	}
	before := func(set []bool) []bool {
		wanted := make([]bool, n)
		for v := range n {
			wanted[v>>k<<k|guessed[v]] = wanted[v>>k<<k|guessed[v]] || set[v]
		}
		return tabulate(n, func(v int) bool {
			return slices.ContainsFunc(positions[v>>k].next, func(next int) bool { return wanted[next<<k|v&(1<<k-1)] })
		})
	}
	reach := func(within, goal []bool) []bool {
		return iterate(n, false, func(y []bool) []bool {
			return before(tabulate(n, func(v int) bool { return within[v] && (y[v] || goal[v]) }))
		})
	}
	cycles := iterate(n, true, func(z []bool) []bool {
		for _, pair := range pairs {
			answered := reach(z, pair[1])
			z = tabulate(n, func(v int) bool { return z[v] && (answered[v] || !pair[0][v]) })
		}
		return z
	})
	live, found := reach(everywhere, cycles), make([]bool, len(positions))
	for v, holds := range value(path) {
		found[v>>k] = found[v>>k] || holds && live[v]
	}
	return found
}
