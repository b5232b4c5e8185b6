package agent

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// lexicon gives the outside world's names by the Index of their objects. Those are negative, so that they never meet a
// numbered name, and grow in the order in which the objects came.
type lexicon map[int]string

func isOutside(o theory.Object) bool { return o.Kind == theory.Named && o.Index < 0 }

// draft returns a copy to which a request can add its names.
func (l lexicon) draft() lexicon {
	draft := lexicon{}
	maps.Copy(draft, l)
	return draft
}

// index returns that of a name, which it adds if it is new.
func (l lexicon) index(name string) int {
	next := math.MinInt / 2
	for index, known := range l {
		if known == name {
			return index
		}
		next = max(next, index+1)
	}
	l[next] = name
	return next
}

// check refuses a name that JSON cannot hold.
func (l lexicon) check() error {
	for _, name := range l {
		if !utf8.ValidString(name) {
			return badRequest("a name is text, in UTF-8", "%q is not a name", name)
		}
	}
	return nil
}

// only returns the part that is about some objects.
func (l lexicon) only(objects []theory.Object) lexicon {
	part := lexicon{}
	for _, o := range objects {
		if isOutside(o) {
			part[o.Index] = l[o.Index]
		}
	}
	return part
}

// numbered matches how the engine spells a name.
var numbered = regexp.MustCompile(`#-?\d+`)

// indexOf returns the Index of a name that the engine has spelt, and reports false for any other text.
func indexOf(text string) (int, bool) {
	digits, isName := strings.CutPrefix(text, "#")
	index, err := strconv.Atoi(digits)
	return index, isName && err == nil
}

// spell puts the outside names into text that the engine has written.
func (l lexicon) spell(text string) string {
	if len(l) == 0 {
		return text
	}
	return numbered.ReplaceAllStringFunc(text, func(name string) string {
		index, _ := indexOf(name)
		return l.value(theory.Object{Kind: theory.Named, Index: index}).String()
	})
}

func (l lexicon) observation(sensed []theory.Object) result.Observation {
	return seq.Map(describe.Observation(sensed), l.spell)
}

func (l lexicon) value(o theory.Object) result.Value {
	switch {
	case isOutside(o):
		return result.Value{Kind: result.Name, Word: l[o.Index]}
	case o.Kind == theory.Named:
		return result.Value{Kind: result.Numbered, N: o.Index}
	case o.Kind == theory.Anonymous:
		return result.Value{Kind: result.Individual, N: o.Index}
	case o.Sort == theory.Integers:
		return result.Value{Kind: result.Number, N: o.Index}
	}
	return result.Value{Kind: result.Constant, Word: o.String()}
}

// values never returns nil.
func (l lexicon) values(objects []theory.Object) []result.Value {
	return append([]result.Value{}, seq.Map(objects, l.value)...)
}

func (l lexicon) fact(f theory.Fact) result.Fact {
	out := result.Fact{Text: l.spell(f.String()), Fluent: f.Fluent.Name, Args: l.values(f.Args)}
	if last := len(f.Args) - 1; f.Fluent.IsFunction {
		out.Args, out.Value = out.Args[:last], &out.Args[last]
	}
	return out
}

// narrator describes one belief of a run after another. These mostly have the same facts, so it remembers how it spelt them.
type narrator struct {
	describe.Speller
	facts   map[string]*spelt // by their fluents and objects
	beliefs int               // so far
}

type spelt struct {
	result.Fact
	fact   theory.Fact
	belief int // the last that had it
}

// belief describes one, and gives in parts the facts that are known and the unsure ones that are shown.
func (n *narrator) belief(b theory.Belief, words lexicon) (out result.Belief, known, unsure []result.Fact) {
	if n.beliefs++; n.facts == nil {
		n.facts = map[string]*spelt{}
	}
	var listed []*spelt
	var key []byte
	out = n.BeliefAs(b, func(f theory.Fact) string {
		key = binary.AppendVarint(key[:0], int64(f.Fluent.Index))
		for _, o := range f.Args {
			if key = binary.AppendVarint(append(key, byte(o.Kind)), int64(o.Index)); isOutside(o) { // whose Index may be used again
				key = strconv.AppendQuote(key, words[o.Index])
			}
		}
		s := n.facts[string(key)]
		if s == nil {
			s = &spelt{Fact: words.fact(f), fact: f}
			n.facts[string(key)] = s
		}
		if s.belief != n.beliefs {
			s.belief, listed = n.beliefs, append(listed, s)
		}
		return s.Text
	})
	if len(n.facts) > 2*len(listed) {
		maps.DeleteFunc(n.facts, func(_ string, s *spelt) bool { return s.belief != n.beliefs })
	}
	for i, name := range out.Names {
		out.Names[i] = words.spell(name)
	}
	common, rest := listed[:len(out.Known)], listed[len(out.Known):] // what is known is spelt first
	slices.SortFunc(rest, func(s, t *spelt) int { return s.fact.Compare(t.fact) })
	parts := func(s *spelt) result.Fact { return s.Fact }
	if known = seq.Map(common, parts); known == nil {
		known = []result.Fact{}
	}
	return out, known, seq.Map(rest, parts)
}

// picked lists the values of a program's variables, in the order of a result.Belief.
func (l lexicon) picked(variables []theory.Fact) (all []result.Picked) {
	for _, f := range variables {
		all = append(all, result.Picked{Variable: f.Fluent.Name, Object: l.value(f.Args[0]).String()})
	}
	slices.SortFunc(all, func(a, b result.Picked) int {
		return cmp.Or(cmp.Compare(a.Variable, b.Variable), cmp.Compare(a.Object, b.Object))
	})
	return all
}

// renaming maps the names of one account of a belief to those of another, by their Index. It is one to one.
type renaming map[int]theory.Object

// unify extends the renaming so that it takes some objects to others, and reports whether it could. A name that it
// does not map yet may go to any name that it does not reach yet.
func (r renaming) unify(from, to []theory.Object) bool {
	return slices.EqualFunc(from, to, func(o, image theory.Object) bool {
		if o.Kind != theory.Named {
			return o == image
		}
		return o.Sort == image.Sort && r.bind(o.Index, image)
	})
}

func (r renaming) bind(index int, image theory.Object) bool {
	if old, isMapped := r[index]; isMapped {
		return old == image
	}
	for _, taken := range r {
		if taken == image {
			return false
		}
	}
	if image.Kind == theory.Named {
		r[index] = image
	}
	return image.Kind == theory.Named
}

// apply renames some objects. It sends the names that it does not map yet to new ones, from fresh on.
func (r renaming) apply(objects []theory.Object, fresh int) []theory.Object {
	fresh = freshAfter(fresh, slices.Collect(maps.Values(r)))
	return seq.Map(objects, func(o theory.Object) theory.Object {
		if o.Kind != theory.Named {
			return o
		}
		if _, isMapped := r[o.Index]; !isMapped {
			r[o.Index], fresh = theory.Object{Sort: o.Sort, Kind: theory.Named, Index: fresh}, fresh+1
		}
		return r[o.Index]
	})
}

func identity(names []theory.Object) renaming {
	r := renaming{}
	for _, o := range names {
		r[o.Index] = o
	}
	return r
}
