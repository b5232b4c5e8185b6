package theory

import "slices"

// FluentSet is indexed by Fluent.Index.
type FluentSet []bool

// Key is equal for equal sets.
func (s FluentSet) Key() string {
	key := make([]byte, (len(s)+7)/8)
	for i, has := range s {
		if has {
			key[i/8] |= 1 << (i % 8)
		}
	}
	return string(key)
}

// Has reports whether f is in the set.
func (s FluentSet) Has(f *Fluent) bool { return s[f.Index] }

// AllFluents returns the set of every fluent.
func (t *Theory) AllFluents() FluentSet { return slices.Repeat(FluentSet{true}, len(t.Fluents)) }

// Slice returns the cone of influence of some formulas (Clarke, Grumberg and Peled, "Model Checking", 1999): their
// own fluents, and all that the updates and definitions of these read. It also starts from every precondition and all
// that is sensed, and from all that a misfire may depend on, which decide what steps and outcomes there are. Beliefs
// that agree on a slice are bisimilar for those formulas.
func (t *Theory) Slice(formulas ...Formula) FluentSet {
	s := slicer{kept: make(FluentSet, len(t.Fluents))}
	for _, f := range formulas {
		s.keep(f)
	}
	for _, a := range t.Actions {
		s.keep(a.Pre)
		for _, sense := range a.Senses {
			s.keep(sense.Read())
		}
		s.keepMisfires(a)
	}
	for s.grew {
		s.grew = false
		for _, f := range t.Fluents {
			if s.kept.Has(f) && f.Next != nil {
				s.keep(f.Next)
			} else if s.kept.Has(f) && f.IsDerived() {
				s.keep(f.Definition)
			}
		}
		for _, a := range t.Actions {
			s.keepUpdates(a.Effects)
		}
	}
	return s.kept
}

type slicer struct {
	kept FluentSet
	grew bool
}

func (s *slicer) keep(f Formula) {
	for fluent := range FluentsOf(f) {
		if !s.kept.Has(fluent) {
			s.kept[fluent.Index], s.grew = true, true
		}
	}
}

// target returns the tuple that a statement adds, deletes or assigns, unless it has blocks.
func target(e Effect) (Atom, bool) {
	switch e := e.(type) {
	case Add:
		return Atom(e), true
	case Del:
		return Atom(e), true
	case Assign:
		return e.Place.Tuple(e.Value), true
	case When, ForEach, Either, EitherOf, Cost:
	}
	return Atom{}, false
}

// changesAny reports whether the effects may change a kept fluent.
func changesAny(effects []Effect, kept FluentSet) bool {
	return slices.ContainsFunc(effects, func(e Effect) bool {
		if tuple, ok := target(e); ok {
			return kept.Has(tuple.Fluent)
		}
		return slices.ContainsFunc(blocks(e), func(b block) bool { return changesAny(b.effects, kept) })
	})
}

// keepUpdates keeps what the changes to kept fluents depend on.
func (s *slicer) keepUpdates(effects []Effect) {
	for _, e := range effects {
		if tuple, ok := target(e); ok && s.kept.Has(tuple.Fluent) {
			s.keep(tuple)
		}
		for _, b := range blocks(e) {
			if changesAny(b.effects, s.kept) {
				s.keep(b.guards)
				s.keepUpdates(b.effects)
			}
		}
	}
}

// keepMisfires keeps all that a write reads, unless it is plainly safe. That test ignores the guards, so that a recheck
// can repeat it without trusting Misfire. It also keeps the pin that a pin action assigns.
func (s *slicer) keepMisfires(a *Action) {
	all, unsafe := writes(a.Effects), map[*Fluent]bool{}
	markClashes(a.Effects, nil, unsafe)
	for _, w := range all {
		if len(w.faults()) > 0 && w.tuple.Fluent.IsFunction {
			unsafe[w.tuple.Fluent] = true
		}
	}
	for _, w := range all {
		if a.Kind == Pin {
			s.keep(w.tuple)
		} else if unsafe[w.tuple.Fluent] || len(w.faults()) > 0 {
			s.keep(And{w.guards, Reading(w.tuple.Args...)})
		}
	}
}

// markClashes marks each function of which a place may get two values, for all that the form of the statements tells.
// They are inside foralls over the given variables.
func markClashes(effects []Effect, loops []*Variable, unsafe map[*Fluent]bool) {
	mark := func(firsts, seconds []write) {
		for _, first := range firsts {
			if slices.ContainsFunc(seconds, first.mayShareAPlace) {
				unsafe[first.tuple.Fluent] = true
			}
		}
	}
	var earlier []write
	for i, e := range effects {
		own := assignments(effects[i : i+1])
		if len(own) == 0 {
			continue
		}
		mark(own, earlier)
		earlier = append(earlier, own...)
		inside := loops
		if loop, ok := e.(ForEach); ok {
			inside = slices.Concat(loops, loop.Vars)
		} else if assign, ok := e.(Assign); ok {
			if slices.ContainsFunc(Terms(loops), func(v Term) bool { return !slices.Contains(assign.Place.Args, v) }) {
				unsafe[assign.Place.Function] = true
			}
		}
		var siblings []write
		for _, b := range blocks(e) {
			markClashes(b.effects, inside, unsafe)
			if len(loops) > 0 { // two turns may take different branches
				branch := assignments(b.effects)
				mark(branch, siblings)
				siblings = append(siblings, branch...)
			}
		}
	}
}

// mayShareAPlace reports whether two assignments are to one function, with no argument that is a different literal in
// each.
func (w write) mayShareAPlace(other write) bool {
	if w.tuple.Fluent != other.tuple.Fluent {
		return false
	}
	for i, arg := range w.tuple.Args[:len(w.tuple.Args)-1] {
		a, isLiteral := Literal(arg)
		if b, isOther := Literal(other.tuple.Args[i]); isLiteral && isOther && a != b {
			return false
		}
	}
	return true
}
