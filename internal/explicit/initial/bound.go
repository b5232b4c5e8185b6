package initial

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/meter"
)

// amount is an upper bound on a number of objects.
type amount int64

const (
	infinite amount = math.MaxInt64
	// saturated stands for every finite amount from it upwards; all are far past maxUnknowns.
	saturated amount = 1 << 30
)

func (a amount) plus(b amount) amount {
	if a == infinite || b == infinite {
		return infinite
	}
	return min(a+b, saturated)
}

func (a amount) times(b amount) amount {
	if a != 0 && b != 0 && (a == infinite || b == infinite) {
		return infinite
	}
	return min(a*b, saturated)
}

// extent returns how many numbers an interval has.
func extent(i theory.Interval) amount {
	return amount(min(uint(i.High-i.Low), uint(saturated-1)) + 1)
}

// column is an argument place of a fluent.
type column struct {
	fluent *theory.Fluent
	index  int
}

func (c column) sort() *theory.Sort { return c.fluent.Params[c.index].Sort }

// bounds is what has been proved of every world. An object is accounted for if it is a constant, a
// witness or in a bounded column.
type bounds struct {
	sizes  map[column]amount // the bounded columns, with the most objects in each
	extras []amount          // by sort: objects of bounded columns that are no constant or witness
}

func (k bounds) clone() bounds {
	return bounds{sizes: maps.Clone(k.sizes), extras: slices.Clone(k.extras)}
}

// weaken keeps only what other proves too, with the looser of the two bounds.
func (k bounds) weaken(other bounds) {
	for c, size := range k.sizes {
		if otherSize, ok := other.sizes[c]; ok {
			k.sizes[c] = max(size, otherSize)
		} else {
			delete(k.sizes, c)
		}
	}
	for i := range k.extras {
		k.extras[i] = max(k.extras[i], other.extras[i])
	}
}

// bounder proves that the columns of infinite sorts are bounded, one after another, each with the help of those
// before it. It is sound but incomplete: a column that it leaves open may be bounded all the same.
type bounder struct {
	work      meter.Meter
	columns   []column
	witnesses []amount // by sort
	cut       bool     // some attempt stopped at the depth limit, so deeper case splits may prove more
}

// splitSteps is the work after which the bounder stops splitting on choices.
const splitSteps = 10_000_000

// bound returns, by sort, enough non-constants for the witnesses of b and the facts of any world,
// leaving aside the columns that it returns as unbounded. It splits on choices only if thorough.
func bound(ctx context.Context, t *theory.Theory, b block, fluents []*theory.Fluent, thorough bool) (objects []int, unbounded []column) {
	br := bounder{work: meter.New(ctx, meter.Options{Interval: 1024, PollFirst: true}), witnesses: make([]amount, len(t.Sorts))}
	for _, f := range fluents {
		for i, param := range f.Params {
			if !param.Sort.Finite {
				br.columns = append(br.columns, column{fluent: f, index: i})
			}
		}
	}
	for _, sort := range t.Sorts {
		if !sort.Finite {
			br.witnesses[sort.Index] = amount(b.countWitnesses(sort))
		}
	}
	k := bounds{sizes: map[column]amount{}, extras: make([]amount, len(t.Sorts))}
	for depth := 0; ; depth++ {
		br.cut = false
		if k = br.prove(b, k, depth); !thorough || !br.cut || !br.maySplit() {
			break
		}
	}
	for i, n := range br.witnesses {
		objects = append(objects, int(n.plus(k.extras[i])))
	}
	return objects, br.open(k)
}

func (br *bounder) maySplit() bool { return br.work.Spent() <= splitSteps && br.work.Spend(0) }

func (br *bounder) open(k bounds) []column {
	return slices.DeleteFunc(slices.Clone(br.columns), func(c column) bool {
		_, bounded := k.sizes[c]
		return bounded
	})
}

// prove adds to k what follows from b, with case splits nested to the given depth.
func (br *bounder) prove(b block, k bounds, depth int) bounds {
	p := newPremises(b)
	br.work.Add(len(b.clauses) + len(br.columns))
	br.saturate(p, k)
	for i := 0; i < len(b.clauses) && len(k.sizes) < len(br.columns); i++ {
		c := b.clauses[i]
		if c.options == nil || !slices.ContainsFunc(br.open(k), func(o column) bool { return slices.Contains(c.fluents, o.fluent) }) {
			continue
		}
		if depth == 0 || !br.maySplit() {
			br.cut = true
			break
		}
		if common := br.proveByCases(b, i, k, depth-1); len(common.sizes) > len(k.sizes) {
			k, i = common, -1
			br.saturate(p, k)
		}
	}
	return k
}

// proveByCases returns what follows from every option of clause i.
func (br *bounder) proveByCases(b block, i int, k bounds, depth int) bounds {
	options := b.clauses[i].options
	common := br.prove(b.choose(i, options[0]), k.clone(), depth)
	for _, option := range options[1:] {
		if len(common.sizes) == len(k.sizes) {
			break
		}
		common.weaken(br.prove(b.choose(i, option), k.clone(), depth))
	}
	return common
}

// saturate bounds columns until no more can be. The cheapest go first, since a column that lies
// within bounded ones costs nothing.
func (br *bounder) saturate(p *premises, k bounds) {
	for progress := true; progress; {
		progress = false
		open := br.open(k)
		cost := map[column]amount{}
		for _, c := range open {
			cost[c] = br.unaccounted(p, k, c)
		}
		slices.SortStableFunc(open, func(c, d column) int { return cmp.Compare(cost[c], cost[d]) })
		for _, c := range open {
			n, sort := cost[c], c.sort()
			if progress && n > 0 {
				n = min(n, br.unaccounted(p, k, c))
			}
			if n == infinite {
				continue
			}
			k.extras[sort.Index] = k.extras[sort.Index].plus(n)
			accounted := k.extras[sort.Index].plus(br.witnesses[sort.Index]).plus(amount(len(sort.Constants)))
			h := br.suppose(p, k, c)
			h.anyObject = true
			k.sizes[c], progress = min(accounted, h.limit(), k.places(c)), true
		}
	}
}

// maxTupleCases is the most cases into which unaccounted divides the tuples of a fluent.
const maxTupleCases = 4096

// maxRangeCases is the size of the largest range whose members the bounder tries one by one.
const maxRangeCases = 1024

// unaccounted bounds the objects of a column that are not yet accounted for.
func (br *bounder) unaccounted(p *premises, k bounds, c column) amount {
	h := br.suppose(p, k, c)
	best := min(h.limit(), k.places(c))
	if best == 0 || len(h.tuple) == 1 {
		return best
	}

	// Hold still each other member that has few values, and pay for every value.
	values := amount(1)
	for i, member := range h.tuple {
		if member.accounted {
			member.varies = false
			values = values.times(k.size(column{fluent: c.fluent, index: i}))
		}
	}
	if best = min(best, values.times(h.limit())); best != infinite {
		return best
	}

	// Tell apart each constant of a finite sort, and whether a member is the subject again.
	values = 1
	cases, count := make([][]*symbol, len(h.tuple)), amount(1)
	for i, member := range h.tuple {
		switch sort := c.fluent.Params[i].Sort; {
		case sort.Finite && (!sort.Numeric || extent(sort.Range) <= maxRangeCases):
			cases[i] = p.members(sort)
		case member.accounted:
			cases[i] = []*symbol{member}
			values = values.times(k.size(column{fluent: c.fluent, index: i}))
		case sort == c.sort() && i != c.index:
			cases[i] = []*symbol{h.subject, {varies: true, apart: true}}
		default:
			cases[i] = []*symbol{member}
		}
		count = count.times(amount(len(cases[i])))
	}
	if count > maxTupleCases {
		return infinite
	}
	total := amount(0)
	for h.tuple = range product(cases) {
		if total = total.plus(h.limit()); total == infinite {
			break
		}
	}
	return values.times(total)
}

// size returns the most objects that a column can have.
func (k bounds) size(c column) amount {
	if c.sort().Numeric {
		return extent(c.sort().Range)
	}
	if c.sort().Finite {
		return amount(len(c.sort().Constants))
	}
	if size, ok := k.sizes[c]; ok {
		return size
	}
	return infinite
}

// places bounds the values of a function by its tuples of arguments. It says nothing of any other column.
func (k bounds) places(c column) amount {
	if c.index < len(arguments(c.fluent)) {
		return infinite
	}
	n := amount(1)
	for i := range c.index {
		n = n.times(k.size(column{fluent: c.fluent, index: i}))
	}
	return n
}
