package describe

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// Declarations is a belief in the language of theories.
type Declarations struct {
	// Text is const and init declarations. The last is an init.
	Text string
	// Constants gives the constant that Text declares for each name of the belief.
	Constants map[string]string
}

// Sentences writes a belief as init declarations that have exactly its worlds. Existential variables, the witnesses,
// stand for the unknown individuals. The constants and variables that it adds avoid the words that are taken.
func Sentences(ctx context.Context, m *resolve.Module, b theory.Belief, taken map[string]bool) (Declarations, error) {
	s := &speller{taken: maps.Clone(taken), terms: map[theory.Object]syntax.Term{}, hidesNone: m.DeclaresTerm(theory.Nothing.String())}
	file, constants := new(syntax.File), map[string]string{}
	for _, name := range b.Names {
		word := s.coin(name, name.Sort.Name, name.Index)
		constants[name.String()] = word
		file.Declarations = append(file.Declarations, &syntax.Constants{
			Item:  syntax.Item{Trailing: []syntax.Comment{{Text: "// " + name.String()}}},
			Names: []syntax.Name{{Text: word}},
			Sort:  &syntax.Name{Text: name.Sort.Name},
		})
	}
	witnesses, sentences, err := s.belief(ctx, m.Theory, b)
	if err != nil {
		return Declarations{}, err
	}
	declare := func(body syntax.Expr) { file.Declarations = append(file.Declarations, &syntax.Init{Body: body}) }
	var rest []syntax.Expr // what cannot have a declaration to itself
	for _, each := range sentences {
		if each.hasWitness {
			rest = append(rest, each.Expr)
		} else {
			declare(each.Expr)
		}
	}
	if len(witnesses) > 0 {
		declare(s.existential(witnesses, b.Names, rest))
	} else if len(sentences) == 0 {
		declare(syntax.And())
	}
	return Declarations{Text: format.File(file), Constants: constants}, nil
}

// sentence is a conjunct of init.
type sentence struct {
	syntax.Expr
	hasWitness bool
}

// belief coins the witnesses of a belief, and returns its conjuncts.
func (s *speller) belief(ctx context.Context, t *theory.Theory, b theory.Belief) (witnesses []theory.Object, all []sentence, err error) {
	coin := func(worlds ...theory.World) {
		witnesses = unknownsOf(worlds...)
		for _, w := range witnesses {
			s.coin(w, "w", 1)
		}
	}
	if worlds := b.Count(); len(b.Factors) > 0 && !isAtMost(worlds, fewWorlds) {
		p := productOf(b)
		coin(p.known, p.unsure())
		if all, err = s.product(ctx, t, p); !errors.Is(err, errNoFormula) || !isAtMost(worlds, maxListed) {
			return witnesses, all, err
		}
	}
	var worlds []theory.World
	for w := range b.Each() {
		if worlds = append(worlds, w); ctx.Err() != nil {
			return nil, nil, context.Cause(ctx)
		}
	}
	f := factor(theory.Belief{Names: b.Names, Worlds: worlds})
	coin(append([]theory.World{f.common}, f.rests...)...)
	all, err = s.list(ctx, t, f)
	return witnesses, all, err
}

func unknownsOf(worlds ...theory.World) []theory.Object {
	seen := map[theory.Object]bool{}
	for _, w := range worlds {
		for _, fact := range w {
			for _, arg := range fact.Args {
				if isAnonymous(arg) {
					seen[arg] = true
				}
			}
		}
	}
	return slices.SortedFunc(maps.Keys(seen), theory.Object.Compare)
}

// speller gives each object a word of the language: its own if it is a constant, and otherwise a new one.
type speller struct {
	taken     map[string]bool
	terms     map[theory.Object]syntax.Term // one node for all the occurrences of an object
	hidesNone bool
}

// coin names an object by a stem and the first number, from n on, that makes a new word.
func (s *speller) coin(o theory.Object, stem string, n int) string {
	for s.taken[stem+strconv.Itoa(n)] {
		n++
	}
	word := stem + strconv.Itoa(n)
	s.taken[word] = true
	s.terms[o] = syntax.Name{Text: word}
	return word
}

func (s *speller) term(o theory.Object) syntax.Term {
	if o.Sort == theory.Integers {
		return syntax.Number{Value: o.Index}
	}
	term, ok := s.terms[o]
	if !ok {
		term = syntax.Name{Text: o.String()}
		s.terms[o] = term
	}
	return term
}

// isVariable reports whether a fluent is a function with no arguments.
func isVariable(f *theory.Fluent) bool { return f.IsFunction && len(f.Params) == 1 }

// extension says that a fluent has these facts and no others.
func (s *speller) extension(f *theory.Fluent, facts []theory.Fact) syntax.Expr {
	if len(f.Params) == 0 {
		if len(facts) == 0 {
			return syntax.Not{Body: syntax.Call(f.Name)}
		}
		return syntax.Call(f.Name)
	}
	if isVariable(f) && len(facts) > 0 {
		return syntax.Equal{Left: syntax.Name{Text: f.Name}, Right: s.term(facts[0].Args[0])}
	} else if isVariable(f) && !s.hidesNone {
		return syntax.Equal{Left: syntax.Name{Text: f.Name}, Right: s.term(theory.Nothing)}
	}
	tuples := make([]syntax.Tuple, len(facts))
	terms := make([]syntax.Term, 0, len(facts)*len(f.Params))
	for i, fact := range facts {
		for _, arg := range fact.Args {
			terms = append(terms, s.term(arg))
		}
		tuples[i].Terms = terms[i*len(f.Params):]
	}
	return syntax.Extension{Fluent: syntax.Name{Text: f.Name}, Tuples: tuples}
}

// existential binds the witnesses in some conjuncts, and says that each differs from the constants, the names and
// the other witnesses. A case that needs fewer of them loses nothing, since their sorts are infinite.
func (s *speller) existential(witnesses, names []theory.Object, conjuncts []syntax.Expr) syntax.Expr {
	var vars []syntax.Variable
	var distinct []syntax.Expr
	for i, w := range witnesses {
		vars = append(vars, syntax.Declare(format.Term(s.term(w)), w.Sort.Name))
		constants := seq.Map(w.Sort.Constants, (*theory.Constant).Object)
		var differences []syntax.Expr
		for _, other := range slices.Concat(constants, names, witnesses[:i]) {
			if other.Sort == w.Sort {
				differences = append(differences, syntax.Equal{Left: s.term(w), Right: s.term(other), Negated: true})
			}
		}
		if len(differences) > 0 {
			distinct = append(distinct, syntax.And(differences...))
		}
	}
	return syntax.Quantified{Vars: vars, Body: syntax.Stack(syntax.And(append(distinct, conjuncts...)...))}
}
