package fair

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/meter"
)

// Response asks that each request be answered.
type Response struct {
	Request, Answer Set
	Timing          Timing
	Initial         bool // a request is open when the path begins
}

// Timing says when a request is to be answered.
type Timing uint8

const (
	ThenOrLater Timing = iota // G(request -> F answer)
	Later                     // G(request -> XF answer)
	Recurrently               // G(request -> GF answer)
)

// openAfter reports whether a request is open after a vertex of the stem, given whether one was open before.
func (r Response) openAfter(v Vertex, open bool) bool {
	switch r.Timing {
	case ThenOrLater:
		return (open || r.Request(v)) && !r.Answer(v)
	case Later:
		return open && !r.Answer(v) || r.Request(v)
	default:
		return open || r.Request(v)
	}
}

// Paths knows where the paths begin that meet a condition and some responses.
//
// In the long run a response is a Streett pair. What remains is that the last requests be answered, so
// the search goes backwards from the fair components, and notes which answers lie ahead. More answers
// are never worse, so each vertex keeps an antichain (De Wulf et al., "Antichains", CAV 2006).
type Paths struct {
	system     *System
	condition  *Condition // the responses' Streett pairs included
	responses  []Response
	components [][]Vertex
	routes     []route
	latest     []int32     // by vertex: its last route
	meter      meter.Meter // counts comparisons of routes
}

const none = -1

// route is a way into a fair component, on which every request is answered.
type route struct {
	from      Vertex
	next      int32 // the rest of the route, or none inside the component
	earlier   int32 // another route from the same vertex, or none
	component int32
	length    int32
	ahead     bitset.Set // the responses with an answer on the route or in the component; shared
}

// Find searches a whole system for the fair paths that meet a condition and some responses. The system must have
// all its vertices Within, and no Stays or Barred.
func Find(ctx context.Context, s *System, c *Condition, responses []Response) (*Paths, error) {
	conditions := []*Condition{c}
	for _, r := range responses {
		conditions = append(conditions, Any(EventuallyAlways(func(v Vertex) bool { return !r.Request(v) }), InfinitelyOften(r.Answer)))
	}
	p := &Paths{system: s, condition: All(conditions...), responses: responses, latest: slices.Repeat([]int32{none}, s.Len())}
	p.meter = meter.New(ctx, meter.Options{Interval: 1 << 10, PollFirst: true})
	var err error
	if p.components, err = components(ctx, s, s.Within.All(), p.condition); err != nil {
		return nil, err
	}
	for i, component := range p.components {
		ahead := bitset.New(len(responses))
		for j, r := range responses {
			if slices.ContainsFunc(component, r.Answer) {
				ahead.Add(j)
			}
		}
		for _, v := range component {
			p.add(route{from: v, next: none, component: int32(i), ahead: ahead})
		}
	}
	return p, p.propagate()
}

// add records a route, unless one from the same vertex has all its answers.
func (p *Paths) add(r route) bool {
	for i := p.latest[r.from]; i != none; i = p.routes[i].earlier {
		p.meter.Add(1)
		if p.routes[i].ahead.Includes(r.ahead) {
			return false
		}
	}
	r.earlier = p.latest[r.from]
	p.latest[r.from] = int32(len(p.routes))
	p.routes = append(p.routes, r)
	return true
}

// propagate extends the routes backwards. Breadth first gives the shortest, but may try every subset of the
// answers; so once routes abound, those with the most answers go first and make the others needless.
func (p *Paths) propagate() error {
	const fewRoutes, littleWork, workPerEdge = 1 << 10, 1 << 26, 1 << 8
	predecessors, edges := reversed(p.system)
	queues := make([][]int32, len(p.responses)+1) // by rank; the highest goes first
	for i := range p.routes {
		queues[0] = append(queues[0], int32(i))
	}
	abound := false
	for top := 0; top >= 0; {
		if len(queues[top]) == 0 {
			top--
			continue
		}
		if !p.meter.Spend(0) {
			return p.meter.Err()
		}
		if p.meter.Spent() > littleWork+workPerEdge*int64(edges) {
			return ErrTooHard
		}
		if !abound && len(p.routes) > fewRoutes+2*p.system.Len() {
			abound = true
			// Vertices are numbered outwards from the starts, so a route from a late one has most to gain on its way back.
			slices.SortStableFunc(queues[0], func(a, b int32) int { return cmp.Compare(p.routes[b].from, p.routes[a].from) })
		}
		next := queues[top][0]
		queues[top] = queues[top][1:]
		rest := p.routes[next]
		for _, v := range predecessors[rest.from] {
			ahead, answered := p.before(v, rest.ahead)
			if !answered || !p.add(route{from: v, next: next, component: rest.component, length: rest.length + 1, ahead: ahead}) {
				continue
			}
			rank := 0
			if abound {
				rank = ahead.Count()
			}
			queues[rank] = append(queues[rank], int32(len(p.routes)-1))
			top = max(top, rank)
		}
	}
	return nil
}

// before returns the answers ahead of a vertex, given those after it, and whether they cover its requests.
func (p *Paths) before(v Vertex, after bitset.Set) (ahead bitset.Set, answered bool) {
	ahead = after
	for i, r := range p.responses {
		switch {
		case after.Has(i):
		case r.openAfter(v, false):
			return nil, false
		case !r.openAfter(v, true):
			ahead = slices.Clone(ahead)
			ahead.Add(i)
		}
	}
	return ahead, true
}

// reversed lists the predecessors of each vertex.
func reversed(g Graph) (reverse [][]Vertex, edges int) {
	degrees := make([]int32, g.Len())
	for v := range Vertex(g.Len()) {
		successors, _ := g.Edges(v)
		edges += len(successors)
		for _, w := range successors {
			degrees[w]++
		}
	}
	reverse = make([][]Vertex, g.Len())
	room := make([]Vertex, edges)
	for v, degree := range degrees {
		reverse[v], room = room[:0], room[degree:]
	}
	for v := range Vertex(g.Len()) {
		successors, _ := g.Edges(v)
		for _, w := range successors {
			reverse[w] = append(reverse[w], v)
		}
	}
	return reverse, edges
}

// From reports whether a path begins at a vertex.
func (p *Paths) From(v Vertex) bool { return p.shortest(v) != none }

// Nearest returns the first of some vertices that has the shortest way into a fair component. A path must begin
// at one of them.
func (p *Paths) Nearest(vertices []Vertex) Vertex {
	return slices.MinFunc(without(vertices, func(v Vertex) bool { return !p.From(v) }), func(v, w Vertex) int {
		return cmp.Compare(p.routes[p.shortest(v)].length, p.routes[p.shortest(w)].length)
	})
}

// shortest returns the shortest route from a vertex that answers the initial requests, or none.
func (p *Paths) shortest(v Vertex) int32 {
	best := int32(none)
	for i := p.latest[v]; i != none; i = p.routes[i].earlier {
		better := best == none || p.routes[i].length <= p.routes[best].length
		for j, r := range p.responses {
			better = better && (!r.Initial || p.routes[i].ahead.Has(j))
		}
		if better {
			best = i
		}
	}
	return best
}
