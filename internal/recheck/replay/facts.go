package replay

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// world reads facts as results spell them.
func (r *run) world(facts []string) (w theory.World, ok bool) {
	w = make(theory.World, len(facts))
	for i, text := range facts {
		if w[i], ok = r.facts[text]; ok {
			continue
		} else if w[i], ok = r.fact(text); !ok {
			return nil, false
		}
		r.facts[text] = w[i]
	}
	slices.SortFunc(w, theory.Fact.Compare)
	return slices.CompactFunc(w, theory.Fact.Equal), true
}

func (t *Theory) fact(text string) (fact theory.Fact, ok bool) {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("(, )=", r) })
	if len(words) == 0 {
		return fact, false
	}
	fluent, args := t.module.Fluent(words[0]), words[1:]
	if fluent == nil || len(fluent.Params) != len(args) || fluent.IsFunction != strings.Contains(text, "=") {
		return fact, false
	}
	fact = theory.Fact{Fluent: fluent, Args: make([]theory.Object, len(args))}
	for i, param := range fluent.Params {
		if fact.Args[i], ok = t.object(args[i], param.Sort); !ok {
			return fact, false
		}
	}
	return fact, true
}

func (t *Theory) object(text string, sort *theory.Sort) (theory.Object, bool) {
	if sort.Numeric {
		n, err := strconv.Atoi(text)
		return theory.Integer(n), err == nil && sort.Range.Has(n)
	}
	if c := t.module.Constant(text); c != nil {
		return c.Object(), c.Sort == sort
	}
	for mark, kind := range map[string]theory.Kind{"#": theory.Named, "?": theory.Anonymous} {
		if digits, marked := strings.CutPrefix(text, mark); marked {
			index, err := strconv.Atoi(digits)
			return theory.Object{Sort: sort, Kind: kind, Index: index}, err == nil && index > 0 && index <= math.MaxInt32 && !sort.Finite
		}
	}
	return theory.Object{}, false
}

// knows reports whether every world has the facts, whoever their unknown individuals are.
func (b *belief) knows(facts []string) bool {
	known, ok := b.world(facts)
	known = withoutNumbers(known)
	return ok && !slices.ContainsFunc(b.Worlds, func(w theory.World) bool {
		w = withoutNumbers(w)
		return slices.ContainsFunc(known, func(fact theory.Fact) bool { return !w.Has(fact) })
	})
}

// hasExactly reports whether these are the facts of all the worlds together, whoever their unknown individuals are.
func (b *belief) hasExactly(facts []string) bool {
	listed, ok := b.world(facts)
	var all theory.World
	for some := range slices.Chunk(b.Worlds, 64) {
		all = withoutNumbers(all, slices.Concat(seq.Map(some, b.possibleIn)...))
	}
	return ok && slices.EqualFunc(all, withoutNumbers(listed), theory.Fact.Equal)
}

// possibleIn lists the facts of a world, or of all the worlds of a bundle.
func (r *run) possibleIn(w theory.World) theory.World {
	if !r.semantics.IsBundling() {
		return w
	}
	known, unsure := r.bundler().Facts(w)
	return slices.Concat(known, unsure)
}

// isSureOf reports whether every world has a fact that is about no unknown individual.
func (b *belief) isSureOf(fact theory.Fact) bool {
	return !hasUnknown(fact) && !slices.ContainsFunc(b.Worlds, func(w theory.World) bool { return !w.Has(fact) })
}

func hasUnknown(fact theory.Fact) bool {
	return slices.ContainsFunc(fact.Args, func(o theory.Object) bool { return o.Kind == theory.Anonymous })
}

// withoutNumbers unites some sets of facts, with all unknown individuals as one.
func withoutNumbers(sets ...theory.World) theory.World {
	union := slices.Concat(sets...)
	for i, fact := range union {
		for j, arg := range fact.Args {
			if arg.Kind == theory.Anonymous {
				union[i].Args = slices.Clone(union[i].Args)
				union[i].Args[j].Index = 0
			}
		}
	}
	slices.SortFunc(union, theory.Fact.Compare)
	return slices.CompactFunc(union, theory.Fact.Equal)
}
