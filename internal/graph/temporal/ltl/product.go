package ltl

import (
	"context"
	"fmt"
	"math"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/fair"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/scratch"
)

// ErrTooLarge is the refusal of a formula whose tableau outgrows the graph by far.
const ErrTooLarge = limit.Reached("a path formula is too large: on this graph, too many combinations of its parts can be pending")

// The limits of a product have a fixed part, and a part for each state of the graph.
const (
	fewPairs, pairsPerState  = 1 << 20, 1 << 8
	littleWork, workPerState = 30_000_000, 1 << 10 // in comparisons between covers
	workAtOnce               = 2_000_000           // between looks at the context
)

// A vertex is looked up by its state and its layer, which is an obligation with a sort: in an array for the first
// layers, and otherwise in a map, which is slower. As many layers get an array as fit in densePlaces, but from
// minDense to maxDense of them.
const minDense, maxDense, densePlaces = 16, 1 << 12, 1 << 22

// product pairs the states of a graph with those of the tableau for the rest of a Search. The tableau is
// built on the fly, for just the valuations that the graph has. If the formula has a does, a vertex also fixes the sort
// of its next step, so that every letter is true or false of a vertex.
type product struct {
	*reader
	reads []term // the letters of the rest, which make up a valuation

	obligations       []obligation
	obligationNumbers map[string]int32
	untils            []term // that some obligation has postponed
	allowance         int    // of work on the tableau

	pairs  []pair               // by vertex
	starts int                  // how many of those a path may begin at
	dense  [][]fair.Vertex      // by layer and state: one more than the vertex, or 0
	sparse map[pair]fair.Vertex // likewise

	ends    []int // by vertex, from 1: where its edges end
	targets []fair.Vertex
	marks   []space.Mark

	steps  []Step      // a buffer
	placed fair.Vertex // the vertex whose edges are in places
	places []int
}

type pair struct {
	state      space.State
	obligation int32
	sort       sort
}

// obligation is a state of the tableau: what the path must satisfy from here, and which untils the last step
// postponed.
type obligation struct {
	terms, postponed []term
	options          map[string][]option // by valuation
}

// option is a transition of the tableau.
type option struct {
	letters []term
	to      int32
}

func newProduct(s *Search, g Structure) *product {
	return &product{
		reader:            newReader(s, g),
		reads:             s.terms.subterms(s.rest, s.terms.isLetter),
		obligationNumbers: map[string]int32{},
		allowance:         littleWork + workPerState*g.Graph.States,
		dense:             make([][]fair.Vertex, max(minDense, min(maxDense, densePlaces/g.Graph.States))),
		sparse:            map[pair]fair.Vertex{},
		ends:              []int{0},
	}
}

func (p *product) Len() int                        { return len(p.pairs) }
func (p *product) State(v fair.Vertex) space.State { return p.pairs[v].state }

func (p *product) Edges(v fair.Vertex) ([]fair.Vertex, []space.Mark) {
	from, to := p.ends[v], p.ends[v+1]
	return p.targets[from:to], p.marks[from:to]
}

// Place finds the steps of a vertex again, as few searches ask for them.
func (p *product) Place(v fair.Vertex, edge int) int {
	if v != p.placed || len(p.places) == 0 {
		p.placed, p.places = v, p.places[:0]
		p.successors(p.pairs[v], p.options(p.pairs[v]), func(step Step, _ pair) { p.places = append(p.places, step.Edge) })
	}
	return p.places[edge]
}

// vertices returns the vertices at which a propositional term holds.
func (p *product) vertices(t term) fair.Set {
	if p.terms.ofStep[t] {
		return func(v fair.Vertex) bool { return p.holds(t, p.pairs[v].state, p.pairs[v].sort) }
	}
	set := p.states(t)
	return func(v fair.Vertex) bool { return set.Has(int(p.pairs[v].state)) }
}

// explore builds what the starts reach, breadth first, so that no vertex's number depends on those of states.
func (p *product) explore(ctx context.Context, starts []space.State) error {
	const bytesPerPair, bytesPerEdge = 128, 10 // the bytes include those of the later search
	first := p.obligation(cover{next: p.terms.conjuncts(p.rest)})
	for _, s := range starts {
		for _, sort := range p.sortsFrom(s) {
			p.vertex(pair{state: s, obligation: first, sort: sort})
		}
	}
	p.starts = len(p.pairs)
	work := meter.New(ctx, meter.Options{Interval: 1 << 10, Report: func(_, _ int) error {
		return limit.Afford(ctx, int64(bytesPerPair*len(p.pairs)+bytesPerEdge*len(p.targets)))
	}})
	addEdge := func(step Step, to pair) {
		p.targets, p.marks = append(scratch.Room(p.targets, 1), p.vertex(to)), append(p.marks, step.Mark)
	}
	for v := 0; v < len(p.pairs); v++ {
		if len(p.pairs) > min(fewPairs+pairsPerState*p.Graph.States, math.MaxInt32/2) {
			return ErrTooLarge
		}
		if !work.Spend(1) {
			return work.Err()
		}
		options, err := p.unfold(ctx, p.pairs[v])
		if err != nil {
			return err
		}
		p.successors(p.pairs[v], options, addEdge)
		p.ends = append(p.ends, len(p.targets))
	}
	return nil
}

// successors gives the edges of a pair in order, each with its step.
func (p *product) successors(at pair, options []option, add func(Step, pair)) {
	p.steps = p.Steps(at.state, p.steps[:0])
	for _, step := range p.steps {
		if p.sortOf(step.Mark) != at.sort {
			continue
		}
		for _, sort := range p.sortsFrom(step.To) {
			for _, o := range options {
				add(step, pair{state: step.To, obligation: o.to, sort: sort})
			}
		}
	}
}

// vertex returns the number of a pair, which it adds if it is new.
func (p *product) vertex(at pair) fair.Vertex {
	layer := int(at.obligation)*len(p.samples) + int(at.sort)
	if layer >= len(p.dense) {
		if p.sparse[at] == 0 {
			p.pairs = append(p.pairs, at)
			p.sparse[at] = fair.Vertex(len(p.pairs))
		}
		return p.sparse[at] - 1
	}
	if p.dense[layer] == nil {
		p.dense[layer] = make([]fair.Vertex, p.Graph.States)
	}
	index := p.dense[layer]
	if index[at.state] == 0 {
		p.pairs = append(p.pairs, at)
		index[at.state] = fair.Vertex(len(p.pairs))
	}
	return index[at.state] - 1
}

// obligation returns the number of the obligation that a cover leaves.
func (p *product) obligation(c cover) int32 {
	d := obligation{terms: p.terms.essential(c.next), postponed: c.postponed, options: map[string][]option{}}
	key := fmt.Sprint(d.terms, d.postponed)
	if _, ok := p.obligationNumbers[key]; !ok {
		p.obligationNumbers[key] = int32(len(p.obligations))
		p.obligations = append(p.obligations, d)
		p.untils = union(p.untils, d.postponed)
	}
	return p.obligationNumbers[key]
}

// valuation returns the values at a pair of the letters that the tableau reads. Where all letters hold, every choice
// would have to be tried, so an optimistic Chaos has a valuation of its own.
func (p *product) valuation(at pair) (valuation string, isChaos bool) {
	if p.Optimistic && at.state == space.Chaos {
		return "chaos", true
	}
	values := make([]byte, len(p.reads))
	for i, letter := range p.reads {
		if p.holds(letter, at.state, at.sort) {
			values[i] = 1
		}
	}
	return string(values), false
}

// options returns the transitions of the obligation that a pair enables, once it has been unfolded.
func (p *product) options(at pair) []option {
	valuation, _ := p.valuation(at)
	return p.obligations[at.obligation].options[valuation]
}

// unfold finds the options of a pair.
func (p *product) unfold(ctx context.Context, at pair) ([]option, error) {
	d := p.obligations[at.obligation]
	valuation, isChaos := p.valuation(at)
	options, ok := d.options[valuation]
	switch {
	case ok:
		return options, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case isChaos:
		d.options[valuation] = []option{{to: p.obligation(cover{})}}
		return d.options[valuation], nil
	}
	granted := min(p.allowance, workAtOnce)
	given := func(letter term) bool { return p.holds(letter, at.state, at.sort) }
	tb := &tableau{terms: p.terms, known: map[term][]cover{}, given: given, allowance: granted}
	covers := tb.coversOfAll(d.terms)
	if tb.exhausted() {
		return nil, ErrTooLarge
	}
	p.allowance -= granted - tb.allowance
	for _, c := range covers {
		options = append(options, option{letters: c.letters, to: p.obligation(c)})
	}
	d.options[valuation] = options
	return options, nil
}
