package reference

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// slicedAction is what a slice runs of an action.
type slicedAction struct {
	effects    []theory.Effect // those that change a kept fluent, or may have a part in a misfire
	read       theory.And      // reads all that these, the precondition and the senses do
	mayMisfire bool            // some add or := is not plainly safe
}

// write is an add or a :=, with the statements around it.
type write struct {
	theory.Atom // of a :=, the last argument is the value
	loopVars    []*theory.Variable
	arms        []arm // outermost first, up to the first forall
}

// arm is a block of a when or an either. The statement is identified by its address.
type arm struct {
	statement *theory.Effect
	block     int
}

// Sliced returns the statements of an action that a slice must run, and a formula that reads all that its steps do.
func Sliced(a *theory.Action, kept theory.FluentSet) (effects []theory.Effect, read theory.Formula) {
	sliced := sliceAction(a, kept)
	return sliced.effects, sliced.read
}

func sliceAction(a *theory.Action, kept theory.FluentSet) slicedAction {
	sliced := slicedAction{read: theory.And{a.Pre}}
	for _, sense := range a.Senses {
		sliced.read = append(sliced.read, sense.Read())
	}
	writes, contested := writesIn(a.Effects, write{}), map[*theory.Fluent]bool{}
	for i, w := range writes {
		if !w.fits() || w.Fluent.IsFunction && !w.isAlone(writes[:i], writes[i+1:]) {
			sliced.mayMisfire, contested[w.Fluent] = true, true
		}
	}
	sliced.effects = sliced.prune(a.Effects, func(e theory.Effect) (theory.Atom, bool) {
		w, isWrite := asWrite(e)
		if !isWrite {
			w.Atom = theory.Atom(e.(theory.Del))
		}
		return w.Atom, kept.Has(w.Fluent) || isWrite && (!w.fits() || w.Fluent.IsFunction && contested[w.Fluent])
	})
	return sliced
}

// prune returns the statements that have a wanted add, del or := in them, and notes what they read.
func (s *slicedAction) prune(effects []theory.Effect, wanted func(theory.Effect) (theory.Atom, bool)) (pruned []theory.Effect) {
	keepIf := func(needed bool, e theory.Effect, read ...theory.Formula) {
		if needed {
			pruned, s.read = append(pruned, e), append(s.read, read...)
		}
	}
	for _, e := range effects {
		switch e := e.(type) {
		case theory.Add, theory.Del, theory.Assign:
			atom, needed := wanted(e)
			keepIf(needed, e, theory.Reading(atom.Args...))
		case theory.When:
			e.Then, e.Else = s.prune(e.Then, wanted), s.prune(e.Else, wanted)
			keepIf(e.Then != nil || e.Else != nil, e, e.Cond)
		case theory.ForEach:
			e.Body = s.prune(e.Body, wanted)
			keepIf(e.Body != nil, e)
		case theory.Either:
			var blocks theory.Either
			for _, block := range e {
				blocks = append(blocks, s.prune(block, wanted))
			}
			keepIf(len(slices.Concat(blocks...)) > 0, blocks)
		case theory.EitherOf:
			e.Body = s.prune(e.Body, wanted)
			keepIf(e.Body != nil, e, e.Cond)
		case theory.Cost:
		}
	}
	return pruned
}

func asWrite(e theory.Effect) (write, bool) {
	if assign, ok := e.(theory.Assign); ok {
		return write{Atom: assign.Place.Tuple(assign.Value)}, true
	}
	add, ok := e.(theory.Add)
	return write{Atom: theory.Atom(add)}, ok
}

// writesIn lists the writes of some statements, which have the surroundings of around.
func writesIn(effects []theory.Effect, around write) (writes []write) {
	for i, e := range effects {
		var blocks [][]theory.Effect
		inner := around
		switch e := e.(type) {
		case theory.Add, theory.Assign:
			w, _ := asWrite(e)
			inner.Atom = w.Atom
			writes = append(writes, inner)
		case theory.Del, theory.Cost:
		case theory.When:
			blocks = [][]theory.Effect{e.Then, e.Else}
		case theory.Either:
			blocks = e
		case theory.EitherOf:
			blocks = [][]theory.Effect{e.Body}
		case theory.ForEach:
			blocks, inner.loopVars = [][]theory.Effect{e.Body}, slices.Concat(around.loopVars, e.Vars)
		}
		for n, block := range blocks {
			if inner.loopVars == nil {
				inner.arms = append(slices.Clip(around.arms), arm{statement: &effects[i], block: n})
			}
			writes = append(writes, writesIn(block, inner)...)
		}
	}
	return writes
}

// place returns the arguments, without the value of a :=.
func (w write) place() []theory.Term {
	if w.Fluent.IsFunction {
		return w.Args[:len(w.Args)-1]
	}
	return w.Args
}

// fits reports whether the arguments and the value are in their sorts, whatever the guards.
func (w write) fits() bool {
	if w.Fluent.IsPartial {
		return areAlwaysIn(w.place(), w.Fluent.Params) && isNeverOutside(w.Args[len(w.Args)-1], w.Fluent.Value().Sort)
	}
	return areAlwaysIn(w.Args, w.Fluent.Params)
}

// isAlone reports whether neither another turn of a := nor one of the other writes can assign its place.
func (w write) isAlone(others ...[]write) bool {
	isNoArgument := func(v *theory.Variable) bool { return !slices.Contains(w.place(), theory.Term(v)) }
	return !slices.ContainsFunc(w.loopVars, isNoArgument) && !slices.ContainsFunc(slices.Concat(others...), w.mayMeet)
}

func (w write) mayMeet(other write) bool {
	mayBeEqual := func(s, t theory.Term) bool {
		o, isLiteral := theory.Literal(s)
		p, isAlsoLiteral := theory.Literal(t)
		return !isLiteral || !isAlsoLiteral || o == p
	}
	excludesOther := func(b arm) bool {
		return slices.ContainsFunc(other.arms, func(c arm) bool { return b.statement == c.statement && b.block != c.block })
	}
	return w.Fluent == other.Fluent && slices.EqualFunc(w.place(), other.place(), mayBeEqual) && !slices.ContainsFunc(w.arms, excludesOther)
}
