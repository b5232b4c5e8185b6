package factored

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/canon"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
)

// settled is a belief that is tidy, and whose names are numbered as in its key.
type settled struct {
	*belief
	key []byte
	was []theory.Object // the name that each had before
}

// settle tidies a belief, and finds its canonical form.
func (e *engine) settle(b *belief) settled {
	b, left := e.forget(b)
	if len(left)+len(b.unknowns) > e.MaxObjects {
		e.note(limit.ErrObjects(e.MaxObjects))
	}
	if e.err != nil { // a name that is not left may still be in a fact
		return settled{belief: b}
	}
	s := structure{engine: e, belief: b, objects: left}
	var labels []canon.Label
	if len(left) > 0 {
		labels = s.form().Labels
	}
	canonical, was := s.labelled(labels), make([]theory.Object, len(left))
	for i, name := range left {
		was[labels[i]] = name
	}
	return settled{belief: canonical, key: canonical.appendKey(nil), was: was}
}

// renaming says where the names of the belief before have gone.
func (s settled) renaming(before *belief) []uint16 {
	renaming := slices.Repeat([]uint16{space.Gone}, len(before.names))
	for label, name := range s.was {
		if name.Index <= len(renaming) {
			renaming[name.Index-1] = uint16(label)
		}
	}
	return renaming
}

// twins returns classes of names that a settled belief cannot tell apart. There are none if objects are followed, since
// each then needs steps of its own.
func (e *engine) twins(b *belief) (classes [][]theory.Object) {
	if e.follows || len(b.names) < 2 {
		return nil
	}
	form := structure{engine: e, belief: b, objects: b.names}.form()
	classes = make([][]theory.Object, len(b.names))
	for i, isTwin := range form.Twin {
		if isTwin {
			classes[form.Cell[i]] = append(classes[form.Cell[i]], b.names[i])
		}
	}
	return slices.DeleteFunc(classes, func(class []theory.Object) bool { return len(class) < 2 })
}

// structure is a belief as package canon sees it.
type structure struct {
	*engine
	belief  *belief
	objects []theory.Object // the names in use, in order
}

func (s structure) form() *canon.Form {
	return s.labeller.Label(s, seq.Map(s.objects, func(o theory.Object) uint64 { return uint64(o.Sort.Index) }))
}

func (s structure) place(name theory.Object) int {
	if name.Index <= len(s.objects) && s.objects[name.Index-1] == name {
		return name.Index - 1
	}
	i, _ := slices.BinarySearchFunc(s.objects, name, theory.Object.Compare)
	return i
}

func (s structure) labelled(labels []canon.Label) *belief {
	names := make([]theory.Object, len(s.objects))
	for i, o := range s.objects {
		o.Index = int(labels[i]) + 1
		names[labels[i]] = o
	}
	b := &belief{Set: s.belief.Set, names: names, unknowns: s.belief.unknowns}
	if len(names) == 0 {
		return b
	}
	return s.lead(s.rename(b, func(o theory.Object) theory.Object {
		if o.Kind == theory.Named {
			return names[labels[s.place(o)]]
		}
		return o
	}))
}

// Encode makes all objects twins after an error, which ends the search.
func (s structure) Encode(dst []byte, labels []canon.Label) []byte {
	if b := s.labelled(labels); s.err == nil {
		return b.appendKey(dst)
	}
	return dst
}

// Refine cannot use the shape of a diagram, which depends on the numbering. It gives each fact a probability, by a hash of
// its colours, and finds how likely the fact is given the belief. That depends on the worlds alone, and is exact in a
// finite field (Blum, Chandra and Wegman, "Equivalence of free Boolean graphs can be decided probabilistically in
// polynomial time", 1980).
func (s structure) Refine(colours, next []uint64) {
	hash := func(f theory.Fact) residue {
		h := uint64(f.Fluent.Index)
		for _, o := range f.Args {
			switch o.Kind {
			case theory.Declared:
				h = canon.Mix(h + 2*uint64(o.Index) + 2)
			case theory.Named:
				h = canon.Mix(h + canon.Mix(colours[s.place(o)]) + 1)
			case theory.Anonymous:
				h = canon.Mix(h + 1)
			}
		}
		return residue(canon.Mix(h) % prime)
	}
	sums := make([]residue, len(s.objects))
	credit := func(f theory.Fact, likelihood residue) {
		for i, o := range f.Args {
			if o.Kind == theory.Named {
				sums[s.place(o)] = sums[s.place(o)].plus(likelihood.times(residue(canon.Mix(uint64(hash(f))+uint64(i)) % prime)))
			}
		}
	}
	for _, f := range s.belief.Known() {
		credit(f, 1)
	}
	for _, factor := range s.belief.Factors() {
		if !slices.ContainsFunc(factor.Facts, func(f theory.Fact) bool { return slices.ContainsFunc(f.Args, isNoConstant) }) {
			continue
		}
		for i, likelihood := range posteriors(factor, seq.Map(factor.Facts, hash)) {
			credit(factor.Facts[i], likelihood)
		}
	}
	for i, sum := range sums {
		next[i] += canon.Mix(uint64(sum))
	}
}

// posteriors returns the probability of each fact given a factor, from independent ones beforehand.
func posteriors(f *theory.Factor, priors []residue) []residue {
	if len(f.Decisions) == 0 {
		return priors
	}
	accepted, reached := make([]residue, f.Root()+1), make([]residue, f.Root()+1)
	accepted[theory.Accept], reached[f.Root()] = 1, 1
	gain := func(d theory.Decision) residue { return accepted[d.IfTrue].minus(accepted[d.IfFalse]) }
	for i, d := range f.Decisions {
		accepted[theory.FirstDecision+theory.Branch(i)] = accepted[d.IfFalse].plus(priors[d.Fact].times(gain(d)))
	}
	gains := make([]residue, len(priors))
	for i, d := range slices.Backward(f.Decisions) {
		here := reached[theory.FirstDecision+theory.Branch(i)]
		ifTrue := here.times(priors[d.Fact])
		reached[d.IfTrue], gains[d.Fact] = reached[d.IfTrue].plus(ifTrue), gains[d.Fact].plus(here.times(gain(d)))
		reached[d.IfFalse] = reached[d.IfFalse].plus(here.minus(ifTrue))
	}
	scale := accepted[f.Root()].inverse()
	for i, p := range priors {
		gains[i] = p.plus(p.times(residue(1).minus(p)).times(gains[i]).times(scale))
	}
	return gains
}

// residue is a number modulo the prime.
type residue uint64

const prime = 1<<61 - 1

func (a residue) plus(b residue) residue  { return (a + b) % prime }
func (a residue) minus(b residue) residue { return (a + prime - b) % prime }

func (a residue) times(b residue) residue {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return residue(high<<3 | low>>61).plus(residue(low & prime))
}

func (a residue) inverse() residue {
	power := residue(1)
	for exponent := prime - 2; exponent > 0; exponent, a = exponent>>1, a.times(a) {
		if exponent&1 == 1 {
			power = power.times(a)
		}
	}
	return power
}

const kinds = int(theory.Anonymous) + 1

func (b *belief) appendKey(key []byte) []byte {
	put := func(n int) { key = binary.AppendVarint(key, int64(n)) }
	putFacts := func(facts []theory.Fact) {
		put(len(facts))
		for _, f := range facts {
			put(f.Fluent.Index)
			for i, o := range f.Args {
				if f.Fluent.Params[i].Sort.Finite {
					put(o.Index)
				} else {
					put(o.Index*kinds + int(o.Kind))
				}
			}
		}
	}
	put(len(b.names))
	for _, name := range b.names {
		put(name.Sort.Index)
	}
	putFacts(b.Known())
	for _, f := range b.Factors() {
		putFacts(f.Facts)
		put(len(f.Decisions))
		for i, d := range f.Decisions { // a branch mostly leads to a decision just before
			put(d.Fact)
			put(i - int(d.IfFalse))
			put(i - int(d.IfTrue))
		}
	}
	return key
}

func (s *System) decode(key []byte) *belief {
	get := func() int {
		n, length := binary.Varint(key)
		key = key[length:]
		return int(n)
	}
	getFacts := func() []theory.Fact {
		facts := make([]theory.Fact, get())
		for i := range facts {
			f := s.Theory.Fluents[get()]
			facts[i] = theory.Fact{Fluent: f, Args: seq.Map(f.Params, func(p *theory.Variable) theory.Object {
				n := get()
				if p.Sort.Numeric {
					return theory.Integer(n)
				} else if p.Sort.Finite {
					return p.Sort.Member(n)
				}
				return theory.Object{Sort: p.Sort, Kind: theory.Kind(n % kinds), Index: n / kinds}
			})}
		}
		return facts
	}
	var names []theory.Object
	for range get() {
		names = append(names, nextName(names, s.Theory.Sorts[get()]))
	}
	known := getFacts()
	var factors []*theory.Factor
	for len(key) > 0 {
		f := &theory.Factor{Facts: getFacts()}
		for i := range get() {
			f.Decisions = append(f.Decisions, theory.Decision{Fact: get(), IfFalse: theory.Branch(i - get()), IfTrue: theory.Branch(i - get())})
		}
		factors = append(factors, f)
	}
	return newBelief(s.order.Join(known, factors), names)
}
