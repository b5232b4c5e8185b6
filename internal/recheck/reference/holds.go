package reference

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// Bindings gives the objects that quantifiers across states have chosen, or that a program has picked. A name among
// them is one of the belief's.
type Bindings map[*theory.Variable]theory.Object

// Holds reports whether a sentence is true in a world.
func Holds(w theory.World, sentence theory.Formula) bool {
	derived := definitionsOf(slices.Collect(theory.FluentsOf(sentence)))
	return at(derived.extend(w, nil), theory.Move{}).holds(sentence)
}

// Knows reports whether a sentence is true in every world of a belief.
func Knows(b theory.Belief, sentence theory.Formula) bool {
	return !slices.ContainsFunc(b.Worlds, func(w theory.World) bool { return !Holds(w, sentence) })
}

// Answer is the value in a belief of holds(φ) or possible(φ), whose free variables are bound.
func (s *Semantics) Answer(b theory.Belief, q theory.Query, bound Bindings) bool {
	if q.WellDefined {
		return !slices.ContainsFunc(b.Worlds, func(w theory.World) bool { return s.Misfire(w) != nil })
	}
	_, found := s.Find(b, Test{Formula: q.Formula, Bound: bound}, q.Possible)
	return found == q.Possible
}

// with is the scope of a step, with more bindings.
func (s *Semantics) with(w theory.World, m theory.Move, bound Bindings) *scope {
	now := s.at(w, m)
	for v, o := range bound {
		now.bind(v, o)
		now.include(o)
	}
	return now
}

// at is the scope of a move being made in a world. It binds the parameters of the action to the arguments.
func at(w theory.World, m theory.Move) *scope {
	s := &scope{present: individuals(w), facts: w, move: m}
	for i, arg := range m.Args {
		s.bind(m.Action.Params[i], arg)
	}
	s.include(m.Args...)
	return s
}

func (s *scope) holds(f theory.Formula) bool {
	switch f := f.(type) {
	case theory.Atom:
		return s.facts.Has(s.fact(f))
	case theory.Equal:
		return s.value(f.Left) == s.value(f.Right)
	case theory.Less:
		return IsLess(s.value(f.Left), s.value(f.Right), f.OrEqual)
	case theory.Does:
		return f.Action == s.move.Action && slices.Equal(s.tuple(f.Args), s.move.Args)
	case theory.Not:
		return !s.holds(f.Body)
	case theory.And:
		return !slices.ContainsFunc(f, s.fails)
	case theory.Or:
		return slices.ContainsFunc(f, s.holds)
	case theory.Iff:
		return s.holds(f.Left) == s.holds(f.Right)
	case theory.Exists:
		return s.some(f.Vars, f.Body, func() bool { return s.holds(f.Body) })
	case theory.Forall:
		return !s.some(f.Vars, theory.Not{Body: f.Body}, func() bool { return s.fails(f.Body) })
	case theory.AtLeast:
		return f.N <= 0 || s.howMany(f.Vars, f.Body, f.N) >= f.N
	case theory.Extension:
		return sameFacts(s.listed(f), factsOf(s.facts, f.Fluent))
	case theory.Bool:
	}
	return bool(f.(theory.Bool))
}

func (s *scope) fails(f theory.Formula) bool { return !s.holds(f) }

// listed returns the facts that an extension lists.
func (s *scope) listed(e theory.Extension) theory.World {
	facts := seq.Map(e.Tuples, func(tuple []theory.Term) theory.Fact { return s.fact(theory.Atom{Fluent: e.Fluent, Args: tuple}) })
	return worldOf(facts)
}
