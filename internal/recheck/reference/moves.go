package reference

import (
	"iter"
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// Moves lists the moves and events of a belief. Offline, hidden actions are among them. Of those that differ only
// in their choice of new names it gives one, whose new names are numbered on from the belief's highest.
func (s *Semantics) Moves(b theory.Belief, offline bool) []theory.Move {
	return s.movesAmong(b, s.actionsOf(offline))
}

// actionsOf lists the actions that are steps.
func (s *Semantics) actionsOf(offline bool) []*theory.Action {
	return slices.DeleteFunc(slices.Clone(s.theory.Actions), func(a *theory.Action) bool { return a.Kind == theory.Hidden && !offline })
}

func (s *Semantics) movesAmong(b theory.Belief, actions []*theory.Action) (moves []theory.Move) {
	for _, a := range actions {
		moves = append(moves, s.movesOf(b, a, a.Pre, everyChoice)...)
	}
	return moves
}

// picker leaves, of the choices for a parameter, those to try.
type picker func(param int, choices []theory.Object) []theory.Object

func everyChoice(_ int, choices []theory.Object) []theory.Object { return choices }

// DistinctMoves is Moves without those that neither the patterns nor the theory's fairness can tell from another. Of
// instances that match the same patterns and differ only in arguments that nothing reads, it keeps one. Of the plain
// actions that neither sense nor change a kept fluent, it keeps the first that has a move.
func (s *Semantics) DistinctMoves(b theory.Belief, patterns []theory.Pattern, offline bool) []theory.Move {
	return s.distinctMovesAmong(b, patterns, s.actionsOf(offline))
}

func (s *Semantics) distinctMovesAmong(b theory.Belief, patterns []theory.Pattern, actions []*theory.Action) []theory.Move {
	for _, fairness := range s.theory.Fairness {
		patterns = append(slices.Clip(patterns), fairness.Pattern)
	}
	var moves []theory.Move
	named, hasWaited := s.namedActions(patterns), false
	for _, a := range actions {
		onlyWaits := a.Kind == theory.Plain && !named[a] && len(a.Senses) == 0 && len(s.actions[a.Index].effects) == 0
		if onlyWaits && hasWaited {
			continue
		}
		read, before := s.readParams(a), len(moves)
		moves = append(moves, s.movesOf(b, a, a.Pre, func(param int, choices []theory.Object) []theory.Object {
			if slices.Contains(read, a.Params[param]) {
				return choices
			}
			others := 0
			return slices.DeleteFunc(choices, func(o theory.Object) bool {
				if slices.ContainsFunc(patterns, func(p theory.Pattern) bool { return p.Action == a && singlesOut(p.Args[param], o) }) {
					return false
				}
				others++
				return others > 1
			})
		})...)
		hasWaited = hasWaited || onlyWaits && len(moves) > before
	}
	return moves
}

// singlesOut reports whether an argument of a pattern may tell an object from all others.
func singlesOut(arg theory.Term, o theory.Object) bool {
	_, isVariable := arg.(*theory.Variable)
	return isVariable || o.Kind == theory.Declared && arg == o.Term()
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

// readParams lists, among other variables, the parameters on which an action's precondition, sensing,
// misfires or changes to the kept fluents may depend.
func (s *Semantics) readParams(a *theory.Action) []*theory.Variable {
	params := theory.FreeVariables(s.actions[a.Index].read)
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
			others := theory.FreeVariables(theory.Reading(slices.Concat(f.Args[:i], f.Args[i+1:])...))
			isWildcard := slices.Contains(wildcards, v) && !slices.Contains(others, v)
			if f.Action == a && (!isWildcard || !isAlwaysIn(a.Params[i], v.Sort)) {
				params = append(params, a.Params[i])
			}
		}
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Extension, theory.Not, theory.And, theory.Or, theory.Iff,
		theory.Forall, theory.AtLeast:
	}
	for t := range theory.TermsOf(theory.Reading(theory.Arguments(f)...)) {
		if count, ok := t.(*theory.Count); ok {
			params = append(params, comparedParams(count.Body, a, nil)...)
		}
	}
	for _, operand := range theory.Operands(f) {
		params = append(params, comparedParams(operand, a, nil)...)
	}
	return params
}

// movesOf lists the steps of an action, but for some of those where guard is false. The guard implies the precondition.
func (s *Semantics) movesOf(b theory.Belief, a *theory.Action, guard theory.Formula, pick picker) []theory.Move {
	// decided[n] is the part of the guard that is decided by the first n arguments.
	decided := make([]theory.And, len(a.Params)+1)
	for _, f := range conjuncts(guard) {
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
		test := Test{Move: m, Runs: n == len(a.Params)}
		if len(decided[n]) > 0 {
			test.Formula = decided[n]
		}
		b, refusal := s.allowing(b, test)
		switch {
		case refusal != nil || s.halt.isDue():
		case n == len(a.Params):
			moves = append(moves, m)
		default:
			for _, o := range pick(n, s.arguments(b, m, guard)) {
				complete(Split(b, []theory.Object{o}), append(slices.Clip(args), o))
			}
		}
	}
	complete(b, nil)
	return moves
}

// arguments lists those of the Choices that may be the next argument of an unfinished move.
func (s *Semantics) arguments(b theory.Belief, m theory.Move, guard theory.Formula) []theory.Object {
	params, worlds := m.Action.Params[len(m.Args):], b.Worlds
	if m.Action.Kind == theory.Plain { // the guard must be true in every world, and so in the first
		worlds = worlds[:min(len(worlds), 1)]
	}
	var found []theory.Object
	for _, w := range worlds {
		for tuple := range s.tuples(w, b.Names, m, params[:1], theory.Exists{Vars: params[1:], Body: guard}) {
			if tuple[0].Kind != theory.Anonymous {
				found = append(found, tuple[0])
			}
		}
	}
	return withNewName(slices.Compact(sorted(found)), b, params[0].Sort)
}

// tuples yields values for some further variables of an unfinished move. It skips only some for which guard is false.
func (s *Semantics) tuples(w theory.World, names []theory.Object, m theory.Move, vars []*theory.Variable, guard theory.Formula) iter.Seq[[]theory.Object] {
	if s.bundler != nil {
		return slices.Values(s.bundler.Tuples(w, names, m, vars, guard))
	}
	return func(yield func([]theory.Object) bool) {
		now := s.at(w, m)
		now.include(names...)
		now.some(vars, guard, func() bool { return !yield(now.tuple(theory.Terms(vars))) })
	}
}

// instances yields the instances of an action for which guard is true in a world, or in some of a bundle. An argument
// may be any object: a constant, one of the names, an individual of the world, or a stranger to it.
func (s *Semantics) instances(w theory.World, names []theory.Object, a *theory.Action, guard theory.Formula) iter.Seq[theory.Move] {
	return func(yield func(theory.Move) bool) {
		for args := range s.tuples(w, names, theory.Move{}, a.Params, guard) {
			for i := range args {
				if o := args[i]; isSpare(o) {
					args = Renaming{o: stranger(o.Sort, slices.Concat(anonymous(w), args))}.Apply(args)
				}
			}
			m := theory.Move{Action: a, Args: args}
			if _, found := s.part(w, Test{Formula: guard, Move: m}, true); found && !yield(m) {
				return
			}
		}
	}
}
