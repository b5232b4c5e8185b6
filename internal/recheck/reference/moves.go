package reference

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// Moves lists the moves of a belief, online or offline. Of those that differ only in their choice of
// new names it gives one, whose new names are numbered on from the belief's highest.
func (s *Semantics) Moves(b theory.Belief) []theory.Move {
	var moves []theory.Move
	for _, a := range s.theory.Actions {
		moves = append(moves, s.movesOf(b, a, func(_ int, choices []theory.Object) []theory.Object { return choices })...)
	}
	return moves
}

// DistinctMoves is Moves without those that a property cannot tell from another. Of moves that match the
// same patterns and differ only in arguments that nothing reads, it keeps one. Of the actions that neither
// sense nor change a kept fluent, it keeps the first that has a move.
func (s *Semantics) DistinctMoves(b theory.Belief, patterns []theory.Pattern) []theory.Move {
	var moves []theory.Move
	named, hasWaited := s.namedActions(patterns), false
	for _, a := range s.theory.Actions {
		onlyWaits := !named[a] && len(a.Senses) == 0 && !slices.ContainsFunc(a.Effects, s.changesKept)
		if onlyWaits && hasWaited {
			continue
		}
		read, before := s.readParams(a), len(moves)
		moves = append(moves, s.movesOf(b, a, func(param int, choices []theory.Object) []theory.Object {
			if slices.Contains(read, a.Params[param]) {
				return choices
			}
			others := 0
			return slices.DeleteFunc(choices, func(o theory.Object) bool {
				for _, p := range patterns {
					if p.Action == a && o.Kind == theory.Declared && p.Args[param] == o.Term() {
						return false
					}
				}
				others++
				return others > 1
			})
		})...)
		hasWaited = hasWaited || onlyWaits && len(moves) > before
	}
	return moves
}

// namedActions finds those that a pattern, or the axiom of a kept fluent, tells from the others.
func (s *Semantics) namedActions(patterns []theory.Pattern) map[*theory.Action]bool {
	named := map[*theory.Action]bool{}
	for _, p := range patterns {
		named[p.Action] = true
	}
	for _, f := range s.theory.Fluents {
		if f.Next == nil || !s.kept.Has(f) {
			continue
		}
		for part := range theory.Subformulas(f.Next) {
			if does, ok := part.(theory.Does); ok {
				named[does.Action] = true
			}
		}
	}
	return named
}

// readParams lists, among other variables, the parameters on which an action's precondition, sensing
// or changes to the kept fluents may depend.
func (s *Semantics) readParams(a *theory.Action) []*theory.Variable {
	read := append(theory.And{a.Pre}, s.conditions(a.Effects)...)
	for _, sense := range a.Senses {
		read = append(read, sense.Formula)
	}
	for effects := slices.Clone(a.Effects); len(effects) > 0; effects = append(effects[1:], inside(effects[0])...) {
		if add, ok := effects[0].(theory.Add); ok && s.kept.Has(add.Fluent) {
			read = append(read, theory.Atom(add))
		} else if del, ok := effects[0].(theory.Del); ok && s.kept.Has(del.Fluent) {
			read = append(read, theory.Atom(del))
		}
	}
	params := theory.FreeVariables(read)
	for _, f := range s.theory.Fluents {
		if f.Next != nil && s.kept.Has(f) {
			params = append(params, comparedParams(f.Next, a, nil)...)
		}
	}
	return params
}

// comparedParams lists the parameters of a that some does in f compares with more than a wildcard.
// The variables of an exists whose body is f are given.
func comparedParams(f theory.Formula, a *theory.Action, wildcards []*theory.Variable) (params []*theory.Variable) {
	switch f := f.(type) {
	case theory.Exists:
		return comparedParams(f.Body, a, f.Vars)
	case theory.Does:
		for i, arg := range f.Args {
			v, _ := arg.(*theory.Variable)
			repeated := slices.Contains(f.Args[:i], arg) || slices.Contains(f.Args[i+1:], arg)
			if f.Action == a && (repeated || !slices.Contains(wildcards, v)) {
				params = append(params, a.Params[i])
			}
		}
	case theory.Bool, theory.Atom, theory.Equal, theory.Extension, theory.Not, theory.And, theory.Or, theory.Iff, theory.Forall, theory.AtLeast:
	}
	for _, operand := range theory.Operands(f) {
		params = append(params, comparedParams(operand, a, nil)...)
	}
	return params
}

// movesOf tries, for each parameter, the objects that pick leaves of its choices.
func (s *Semantics) movesOf(b theory.Belief, a *theory.Action, pick func(param int, choices []theory.Object) []theory.Object) []theory.Move {
	// decided[n] is the part of the precondition that is decided by the first n arguments.
	decided := make([]theory.And, len(a.Params)+1)
	for _, f := range conjuncts(a.Pre) {
		n := 0
		for _, v := range theory.FreeVariables(f) {
			n = max(n, slices.Index(a.Params, v)+1)
		}
		decided[n] = append(decided[n], f)
	}
	var moves []theory.Move
	var complete func(theory.Belief, []theory.Object)
	complete = func(b theory.Belief, args []theory.Object) {
		m, n := theory.Move{Action: a, Args: args}, len(args)
		if s.halt.isDue() || len(decided[n]) > 0 && slices.ContainsFunc(b.Worlds, func(w theory.World) bool { return s.at(w, m).fails(decided[n]) }) {
			return
		}
		if n == len(a.Params) {
			moves = append(moves, m)
			return
		}
		for _, o := range pick(n, s.choices(b, m)) {
			complete(Split(b, []theory.Object{o}), append(slices.Clip(args), o))
		}
	}
	complete(b, nil)
	return moves
}

// choices lists the objects that may be the next argument of an unfinished move.
func (s *Semantics) choices(b theory.Belief, m theory.Move) []theory.Object {
	param := m.Action.Params[len(m.Args)]
	choices := membersOf(param.Sort, b.Names)
	if len(b.Worlds) > 0 { // the precondition must be true in every world, and so in the first
		if support, ok := s.at(b.Worlds[0], m).support(param, m.Action.Pre, true); ok {
			choices = slices.DeleteFunc(choices, func(o theory.Object) bool { return !slices.Contains(support, o) })
		}
	}
	if !param.Sort.Finite {
		choices = append(choices, theory.Object{Sort: param.Sort, Kind: theory.Named, Index: lastName(b.Names) + 1})
	}
	return choices
}

// Matches reports whether a move is an instance of a pattern.
func Matches(p theory.Pattern, m theory.Move) bool {
	return p.Action == m.Action && slices.EqualFunc(p.Args, m.Args, func(c theory.Term, o theory.Object) bool {
		return c == nil || o.Kind == theory.Declared && c == o.Term()
	})
}
