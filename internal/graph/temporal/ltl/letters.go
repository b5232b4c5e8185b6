package ltl

import (
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/fair"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/bitset"
)

// sort numbers the kinds of step that the letters of a search can tell apart. A stay is of sort 0.
type sort int32

var onlySort = []sort{0}

// reader gives the values of a search's propositional terms in a structure.
type reader struct {
	*Search
	Structure
	truth []bitset.Set // by term that is about states alone, once asked for

	sorts   []sort       // by fair.Number of label; nil if the search has no does
	samples []space.Mark // by sort: a label that is of it
	leaving [][]sort     // by state, once asked for: the sorts of its steps
	buffer  []Step
}

func newReader(s *Search, g Structure) *reader {
	r := &reader{Search: s, Structure: g, truth: make([]bitset.Set, len(s.terms.shapes)), samples: []space.Mark{0}}
	var does []Letter
	for i, letter := range s.Letters {
		if letter.OfStep() {
			does = append(does, letter)
		} else {
			r.truth[s.letters[i]] = g.Holds[i]
		}
	}
	if does != nil {
		r.sortLabels(does)
	}
	return r
}

// sortLabels gives the same sort to the labels that agree on some letters.
func (r *reader) sortLabels(letters []Letter) {
	numbers := map[string]sort{}
	r.samples = nil
	for mark := range r.marks {
		values := make([]byte, len(letters))
		for i, letter := range letters {
			if r.does(letter, mark) {
				values[i] = 1
			}
		}
		if _, ok := numbers[string(values)]; !ok {
			numbers[string(values)] = sort(len(r.samples))
			r.samples = append(r.samples, mark)
		}
		r.sorts = append(r.sorts, numbers[string(values)])
	}
}

// marks yields a mark for each fair.Number.
func (r *reader) marks(yield func(space.Mark) bool) {
	for number := range r.Graph.Labels() {
		if !yield(space.Mark(number)) {
			return
		}
	}
	yield(space.EveryPattern)
}

// does reports whether a letter holds of a step.
func (r *reader) does(letter Letter, mark space.Mark) bool {
	if mark == space.EveryPattern {
		return r.Optimistic
	}
	return slices.Contains(r.Graph.Label(mark).Patterns, letter.Formula.Index) == letter.Holds
}

func (r *reader) sortOf(mark space.Mark) sort {
	if r.sorts == nil {
		return 0
	}
	return r.sorts[fair.Number(mark, len(r.sorts)-1)]
}

// sortsFrom returns the sorts of the steps from a state, in the order of the steps.
func (r *reader) sortsFrom(s space.State) []sort {
	if r.sorts == nil {
		return onlySort
	}
	if r.leaving == nil {
		r.leaving = make([][]sort, r.Graph.States)
	}
	if r.leaving[s] == nil {
		r.buffer = r.Steps(s, r.buffer[:0])
		for _, step := range r.buffer {
			if sort := r.sortOf(step.Mark); !slices.Contains(r.leaving[s], sort) {
				r.leaving[s] = append(r.leaving[s], sort)
			}
		}
	}
	return r.leaving[s]
}

// holds reports whether a propositional term is true of a state and a step from it.
func (r *reader) holds(t term, state space.State, step sort) bool {
	switch s := r.terms.shapes[t]; {
	case !r.terms.ofStep[t]:
		return r.states(t).Has(int(state))
	case s.op == property.And:
		return r.holds(s.left, state, step) && r.holds(s.right, state, step)
	case s.op == property.Or:
		return r.holds(s.left, state, step) || r.holds(s.right, state, step)
	default:
		return r.does(s.letter, r.samples[step])
	}
}

// states returns where a propositional term holds that is about states alone.
func (r *reader) states(t term) bitset.Set {
	if r.truth[t] != nil {
		return r.truth[t]
	}
	set := bitset.New(r.Graph.States)
	switch s := r.terms.shapes[t]; s.op {
	case property.True:
		set = bitset.Full(r.Graph.States)
	case property.And:
		set.AddAll(r.states(s.left))
		set.KeepOnly(r.states(s.right))
	case property.Or:
		set.AddAll(r.states(s.left))
		set.AddAll(r.states(s.right))
	default:
	}
	r.truth[t] = set
	return set
}
