package dd

// visit is what a traversal has noted on a node.
type visit struct {
	walk uint32
	note Func
}

func (s *Store) startWalk() {
	if s.walk++; s.walk == 0 {
		clear(s.visits)
		s.walk++
	}
}

// remake is Decide for a node that is often that of f, which spares a look in the unique table.
func (s *Store) remake(f Func, n node) Func {
	if n == s.nodes[f] {
		return f
	}
	return s.Decide(n.v, n.low, n.high)
}

// Project quantifies existentially the variables that are not kept, and renames the others.
// The new names must be in the order of the old.
func (s *Store) Project(f Func, rename func(Var) (name Var, keep bool)) Func {
	s.startWalk()
	var project func(Func) Func
	project = func(f Func) Func {
		if f <= True || !s.meter.Spend(1) {
			return f
		}
		if seen := s.visits[f]; seen.walk == s.walk {
			return seen.note
		}
		n := s.nodes[f]
		result := project(n.low)
		if name, keep := rename(n.v); keep {
			result = s.remake(f, node{v: name, low: result, high: project(n.high)})
		} else if result != True {
			result = s.Or(result, project(n.high))
		}
		s.visits[f] = visit{walk: s.walk, note: result}
		return result
	}
	return project(f)
}

// Restrict gives the variables that are fixed their values.
func (s *Store) Restrict(f Func, fixed func(Var) (value, ok bool)) Func {
	s.startWalk()
	var restrict func(Func) Func
	restrict = func(f Func) (result Func) {
		if f <= True || !s.meter.Spend(1) {
			return f
		}
		if seen := s.visits[f]; seen.walk == s.walk {
			return seen.note
		}
		n := s.nodes[f]
		if value, ok := fixed(n.v); !ok {
			result = s.remake(f, node{v: n.v, low: restrict(n.low), high: restrict(n.high)})
		} else if value {
			result = restrict(n.high)
		} else {
			result = restrict(n.low)
		}
		s.visits[f] = visit{walk: s.walk, note: result}
		return result
	}
	return restrict(f)
}

// Implies reports whether f implies g, once the variables that are fixed have their values in g.
// None of those may occur in f.
func (s *Store) Implies(f, g Func, fixed func(Var) (value, ok bool)) bool {
	s.startWalk()
	// Most nodes of f meet one node of g, which is noted on them. The map has the other pairs.
	others := map[[2]Func]bool{}
	var implies func(f, g Func) bool
	implies = func(f, g Func) bool {
		if f == False || g == True || f == g {
			return true
		}
		if g == False || !s.meter.Spend(1) {
			return false
		}
		if value, ok := fixed(s.Top(g)); ok && value {
			return implies(f, s.nodes[g].high)
		} else if ok {
			return implies(f, s.nodes[g].low)
		}
		// A pair that was met before has held: the first failure ends the traversal.
		switch seen := &s.visits[f]; {
		case seen.walk != s.walk:
			*seen = visit{walk: s.walk, note: g}
		case seen.note == g || others[[2]Func{f, g}]:
			return true
		default:
			others[[2]Func{f, g}] = true
		}
		v := min(s.Top(f), s.Top(g))
		f0, f1 := s.Cofactors(f, v)
		g0, g1 := s.Cofactors(g, v)
		return implies(f1, g1) && implies(f0, g0)
	}
	return implies(f, g)
}

// Forced calls found on the backbone of f: each variable that has one value in all its models. It must have some.
func (s *Store) Forced(f Func, found func(v Var, value bool)) {
	// The farthest variable that an edge for each value leads to, by the variable that it leaves.
	reach := make([][2]Var, s.Top(True))
	s.startWalk()
	var walk func(Func)
	walk = func(f Func) {
		if f <= True || s.visits[f].walk == s.walk || !s.meter.Spend(1) {
			return
		}
		s.visits[f].walk = s.walk
		n := s.nodes[f]
		for value, child := range [2]Func{n.low, n.high} {
			if child != False {
				reach[n.v][value] = max(reach[n.v][value], s.Top(child))
				walk(child)
			}
		}
	}
	walk(f)
	skippedTo := s.Top(f) // a variable that some edge jumps over is free
	for v, to := range reach {
		if Var(v) >= skippedTo && (to[0] == 0) != (to[1] == 0) {
			found(Var(v), to[0] == 0)
		}
		skippedTo = max(skippedTo, to[0], to[1])
	}
}
