package agent

import (
	"context"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// maxLiterals is the most that explain a clash better than a sentence does.
const maxLiterals = 8

// refutation finds known literals that imply that a formula is false, by following the formula down: one false conjunct
// will do, and every disjunct is needed. It may miss some, as when no conjunct is false in all worlds.
type refutation struct {
	*inquiry
	ctx   context.Context
	words lexicon
	world theory.World // any of the belief's, in which to look for what may be known
	err   error        // once it is set, nothing is known
}

func (r *refutation) knowsFalse(f theory.Formula) (is bool) {
	if r.err == nil {
		is, r.err = r.isFalse(r.ctx, f)
	}
	return is && r.err == nil
}

// refute takes a normal formula.
func (r *refutation) refute(f theory.Formula) ([]result.Literal, bool) {
	if !r.knowsFalse(f) {
		return nil, false
	}
	var literals []result.Literal
	var ok bool
	switch f := f.(type) {
	case theory.And:
		literals, ok = r.refuteOne(f)
	case theory.Or:
		literals, ok = r.refuteAll(f)
	case theory.Iff:
		literals, ok = r.refuteAll([]theory.Formula{theory.Conjoin(f.Left, f.Right), theory.Conjoin(theory.Negation(f.Left), theory.Negation(f.Right))})
	case theory.Forall:
		for o := range candidates(f.Vars[0].Sort, r.given) {
			rest := theory.Negation(r.someWith(f.Vars, o, theory.Negation(f.Body)))
			if literals, ok = r.refute(rest); ok || r.err != nil {
				break
			}
		}
	case theory.Exists:
		literals, ok = r.refuteSome(f)
	case theory.Bool, theory.Atom, theory.Equal, theory.Less, theory.Not, theory.AtLeast, theory.Extension, theory.Does:
		literals, ok = r.refuteLeaf(f)
	}
	if ok {
		return literals, true
	}
	return r.extensions(f)
}

// someWith returns the formula that some values of variables satisfy a body, given that of the first.
func (r *refutation) someWith(vars []*theory.Variable, first theory.Object, body theory.Formula) theory.Formula {
	return theory.Some(vars[1:], theory.Substitution{vars[0]: r.term(first)}.Formula(body))
}

// refuteOne takes the conjunct that needs the fewest literals.
func (r *refutation) refuteOne(conjuncts []theory.Formula) (fewest []result.Literal, found bool) {
	for _, f := range conjuncts {
		if literals, ok := r.refute(f); ok && (!found || len(literals) < len(fewest)) {
			fewest, found = literals, true
		}
	}
	return fewest, found
}

func (r *refutation) refuteAll(disjuncts []theory.Formula) (all []result.Literal, _ bool) {
	for _, f := range disjuncts {
		literals, ok := r.refute(f)
		if all = withLiterals(all, literals...); !ok || len(all) > maxLiterals {
			return nil, false
		}
	}
	return all, true
}

func withLiterals(all []result.Literal, more ...result.Literal) []result.Literal {
	for _, l := range more {
		if !slices.ContainsFunc(all, func(k result.Literal) bool { return k.Text == l.Text }) {
			all = append(all, l)
		}
	}
	return all
}

// refuteSome looks for a conjunct that nothing satisfies, and else goes through a small sort.
func (r *refutation) refuteSome(f theory.Exists) ([]result.Literal, bool) {
	if conjuncts := theory.Conjuncts(f.Body); len(conjuncts) > 1 {
		if literals, ok := r.refuteOne(seq.Map(conjuncts, func(c theory.Formula) theory.Formula { return theory.Some(f.Vars, c) })); ok {
			return literals, true
		}
	}
	if literals, ok := r.extensions(f); ok && len(literals) == 1 {
		return literals, true
	}
	sort := f.Vars[0].Sort
	if !sort.Finite || sort.Size() > maxLiterals {
		return nil, false
	}
	return r.refuteAll(seq.Map(slices.Collect(candidates(sort, nil)), func(o theory.Object) theory.Formula { return r.someWith(f.Vars, o, f.Body) }))
}

// refuteLeaf replaces the functions whose values are known, until a literal is left or nothing that is read.
func (r *refutation) refuteLeaf(f theory.Formula) (literals []result.Literal, _ bool) {
	f = theory.Rewrite(f, func(leaf theory.Formula) theory.Formula {
		return theory.MapTerms(leaf, func(t theory.Term) theory.Term { return r.evaluate(t, &literals) })
	})
	if len(slices.Collect(theory.FluentsOf(f))) == 0 {
		return literals, true
	}
	not, holds := f.(theory.Not)
	if holds {
		f = not.Body
	}
	if e, ok := f.(theory.Equal); ok {
		if place, ok := e.Left.(*theory.Apply); ok {
			f = place.Tuple(e.Right)
		} else if place, ok := e.Right.(*theory.Apply); ok {
			f = place.Tuple(e.Left)
		}
	}
	atom, ok := f.(theory.Atom)
	args, isGround := r.objects(atom.Args)
	if !ok || !isGround {
		return nil, false
	}
	return withLiterals(literals, r.literal(theory.Fact{Fluent: atom.Fluent, Args: args}, holds)), true
}

func (r *refutation) objects(terms []theory.Term) (objects []theory.Object, _ bool) {
	for _, t := range terms {
		o, ok := r.object(t)
		if !ok {
			return nil, false
		}
		objects = append(objects, o)
	}
	return objects, true
}

// evaluate replaces the functions in a term whose values are known, and notes those.
func (r *refutation) evaluate(t theory.Term, literals *[]result.Literal) theory.Term {
	part := func(t theory.Term) theory.Term { return r.evaluate(t, literals) }
	if a, ok := t.(*theory.Arithmetic); ok {
		return &theory.Arithmetic{Op: a.Op, Left: part(a.Left), Right: part(a.Right)}
	}
	place, ok := t.(*theory.Apply)
	if !ok {
		return t
	}
	place = &theory.Apply{Function: place.Function, Args: seq.Map(place.Args, part)}
	args, isGround := r.objects(place.Args)
	if !isGround {
		return place
	}
	value := theory.Nothing
	for _, f := range r.world {
		if f.Fluent == place.Function && slices.Equal(f.Args[:len(args)], args) {
			value = f.Args[len(args)]
		}
	}
	if value.Kind == theory.Anonymous || !r.knowsFalse(theory.Not{Body: theory.Equal{Left: place, Right: r.term(value)}}) {
		return place
	}
	*literals = withLiterals(*literals, r.literal(theory.Fact{Fluent: place.Function, Args: append(args, value)}, true))
	return r.term(value)
}

// literal takes a fact that may have none as its value.
func (r *refutation) literal(f theory.Fact, holds bool) result.Literal {
	out := result.Literal{Text: r.words.spell(f.String())}
	if last := len(f.Args) - 1; !holds && f.Fluent.IsFunction {
		out.Text = r.words.spell(theory.Call(f.Fluent.Name, f.Args[:last]) + " != " + f.Args[last].String())
	} else if !holds {
		out.Text = "!" + out.Text
	}
	if !slices.Contains(f.Args, theory.Nothing) {
		out.Fact, out.Negated = new(r.words.fact(f)), !holds
	}
	return out
}

// extensions gives the tuples of each fluent that a formula reads, if all are known and few.
func (r *refutation) extensions(f theory.Formula) (literals []result.Literal, _ bool) {
	for fluent := range theory.FluentsOf(f) {
		whole := theory.Extension{Fluent: fluent}
		var tuples []string
		for _, fact := range r.world {
			if fact.Fluent != fluent {
				continue
			} else if len(tuples) == maxLiterals || slices.ContainsFunc(fact.Args, func(o theory.Object) bool { return o.Kind == theory.Anonymous }) {
				return nil, false
			}
			whole.Tuples, tuples = append(whole.Tuples, seq.Map(fact.Args, r.term)), append(tuples, theory.Call("", fact.Args))
			if len(fact.Args) == 1 {
				tuples[len(tuples)-1] = fact.Args[0].String()
			}
		}
		if !r.knowsFalse(theory.Not{Body: whole}) {
			return nil, false
		}
		literal := result.Literal{Text: r.words.spell(fluent.Name + " = {" + strings.Join(tuples, ", ") + "}")}
		if len(fluent.Params) == 0 {
			literal = r.literal(theory.Fact{Fluent: fluent}, len(tuples) > 0)
		} else if len(fluent.Params) == 1 && fluent.IsFunction && len(tuples) == 1 {
			value, _ := r.objects(whole.Tuples[0])
			literal = r.literal(theory.Fact{Fluent: fluent, Args: value}, true)
		}
		literals = withLiterals(literals, literal)
	}
	return literals, len(literals) <= maxLiterals
}
