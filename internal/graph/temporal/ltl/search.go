package ltl

import (
	"context"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal/fair"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/seq"
)

// Search looks for the paths that satisfy a formula. It never changes, and serves for any number of graphs.
type Search struct {
	Letters []Letter

	terms        *terms
	letters      []term // as in Letters
	fairness     term
	responses    []response
	rest         term // what is left to the tableau
	suffixClosed term // the fairness and the responses under G, which hold of every suffix too

	isDirect       bool // it needs no product
	within, taking term // if so, the rest is that these hold of every state and of every step
}

// response is a fair.Response in terms, both propositional. Its request is kept negated, as the normal form has it.
type response struct {
	noRequest, answer term
	timing            fair.Timing
	initial           bool
}

// Structure is a graph as a Search sees it. A letter and its negation may both hold in a state, or neither.
type Structure struct {
	Graph       *space.Graph
	Environment fair.Environment
	// Steps appends those that a path may take from a state. They are the state's moves and events, and a stay if
	// it is in Stays, but for what doubt adds or takes away.
	Steps      func(s space.State, buffer []Step) []Step
	Stays      bitset.Set
	Optimistic bool         // any formula may hold from Chaos on
	Holds      []bitset.Set // by place in Search.Letters; not read for a letter of a step
}

// Step is a step of a path.
type Step struct {
	To   space.State
	Mark space.Mark // 0 for a stay
	Edge int        // its place among the state's edges, or space.Stay if it has none
}

// search sorts the conjuncts of a normal term by how they are decided.
func (ts *terms) search(t term) *Search {
	s := &Search{terms: ts, fairness: always, rest: always, suffixClosed: always}
	s.letters = ts.subterms(t, ts.isLetter)
	s.Letters = ts.lettersOf(s.letters)
	for _, c := range ts.conjuncts(t) {
		if r, ok := ts.response(c); ok {
			s.responses = append(s.responses, r)
			s.suffixClosed = ts.and(s.suffixClosed, c)
		} else if ts.isEventuality(c) {
			s.responses = append(s.responses, response{noRequest: always, answer: ts.shapes[c].right, initial: true})
		} else if ts.classes[c] == fairness {
			s.fairness = ts.and(s.fairness, c)
			s.suffixClosed = ts.and(s.suffixClosed, c)
		} else {
			s.rest = ts.and(s.rest, c)
		}
	}
	s.isDirect = ts.fairly && s.findDirect()
	return s
}

// response recognises the normal forms of G(noRequest | F answer), G(noRequest | XF answer) and G(noRequest | GF answer).
func (ts *terms) response(t term) (response, bool) {
	s := ts.shapes[t]
	if s.op == property.Or {
		for _, sides := range [...][2]term{{s.left, s.right}, {s.right, s.left}} {
			invariant, recurrence := ts.shapes[sides[0]], ts.shapes[sides[1]]
			if ts.isInvariant(sides[0]) && ts.isCondition(sides[1]) && recurrence.op == property.Release {
				return response{noRequest: invariant.right, answer: ts.shapes[recurrence.right].right, timing: fair.Recurrently}, true
			}
		}
	}
	if s.op != property.Release || s.left != never || ts.classes[t] == fairness {
		return response{}, false
	}
	noRequest, promise := never, never
	for _, d := range ts.disjuncts(s.right) {
		if ts.classes[d] == propositional {
			noRequest = ts.or(noRequest, d)
		} else {
			promise = ts.or(promise, d)
		}
	}
	timing := fair.ThenOrLater
	if ts.shapes[promise].op == property.Next {
		timing, promise = fair.Later, ts.shapes[promise].left
	}
	return response{noRequest: noRequest, answer: ts.shapes[promise].right, timing: timing}, ts.isEventuality(promise)
}

// From returns the states at which some path that satisfies the formula begins.
func (s *Search) From(ctx context.Context, g Structure) (bitset.Set, error) {
	if s.isDirect {
		return s.fromDirectly(ctx, g)
	}
	p, paths, err := s.find(ctx, g, seq.Range(0, space.State(g.Graph.States)))
	if err != nil {
		return nil, err
	}
	found := bitset.New(g.Graph.States)
	for v, at := range p.pairs[:p.starts] {
		if paths.From(fair.Vertex(v)) {
			found.Add(int(at.state))
		}
	}
	return found, nil
}

// find searches the product, whose first vertices are those of the starts.
func (s *Search) find(ctx context.Context, g Structure, starts []space.State) (*product, *fair.Paths, error) {
	p := newProduct(s, g)
	if err := p.explore(ctx, starts); err != nil {
		return nil, nil, err
	}
	conditions := []*fair.Condition{s.condition(p.vertices)}
	for _, until := range p.untils {
		conditions = append(conditions, fair.InfinitelyOften(func(v fair.Vertex) bool {
			return !slices.Contains(p.obligations[p.pairs[v].obligation].postponed, until)
		}))
	}
	var responses []fair.Response
	for _, r := range s.responses {
		noRequest := p.vertices(r.noRequest)
		request := func(v fair.Vertex) bool { return !noRequest(v) }
		responses = append(responses, fair.Response{Request: request, Answer: p.vertices(r.answer), Timing: r.timing, Initial: r.initial})
	}
	system := &fair.System{Graph: p, Space: g.Graph, Environment: g.Environment, Within: bitset.Full(len(p.pairs))}
	paths, err := fair.Find(ctx, system, fair.All(conditions...), responses)
	return p, paths, err
}

// condition translates the fairness of the formula, given the vertices at which each propositional term holds.
func (s *Search) condition(vertices func(term) fair.Set) *fair.Condition {
	known := map[term]*fair.Condition{}
	var translate func(t term) *fair.Condition
	translate = func(t term) *fair.Condition {
		if known[t] != nil {
			return known[t]
		}
		switch shape := s.terms.shapes[t]; shape.op {
		case property.And:
			known[t] = fair.All(translate(shape.left), translate(shape.right))
		case property.Or:
			known[t] = fair.Any(translate(shape.left), translate(shape.right))
		case property.Release:
			known[t] = fair.InfinitelyOften(vertices(s.terms.shapes[shape.right].right))
		case property.Until:
			known[t] = fair.EventuallyAlways(vertices(s.terms.shapes[shape.right].right))
		case property.True:
			known[t] = fair.All()
		default:
			known[t] = fair.Any()
		}
		return known[t]
	}
	return translate(s.fairness)
}
