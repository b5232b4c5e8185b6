package initial

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// symbol stands for an object in a hypothesis. Two symbols may stand for the same object.
type symbol struct {
	constant  theory.Term // a *Constant or a Number
	partial   bool        // it may be none
	accounted bool        // it is a constant, a witness or in a bounded column
	varies    bool        // it may be another object for each subject
	apart     bool        // it is not the subject
}

// literal is a supposed value of an atom.
type literal struct {
	fluent *theory.Fluent
	args   []*symbol
	value  bool
}

// premises is a block, indexed for the bounder.
type premises struct {
	mentions  map[*theory.Fluent][]*clause
	units     map[unitKey]bool // the atoms over constants that are clauses, with their values
	constants map[theory.Term]*symbol
	witnesses map[*witness]*symbol
}

type unitKey struct {
	fluent *theory.Fluent
	args   string
}

func newPremises(b block) *premises {
	p := &premises{mentions: map[*theory.Fluent][]*clause{}, units: map[unitKey]bool{}, constants: map[theory.Term]*symbol{}, witnesses: map[*witness]*symbol{}}
	for _, c := range b.clauses {
		for _, f := range c.fluents {
			p.mentions[f] = append(p.mentions[f], c)
		}
		if atom, ok := c.formula.(theory.Atom); ok && len(c.uses) == 0 {
			if key, ok := unitKeyOf(atom.Fluent, (&evaluator{hypothesis: &hypothesis{premises: p}}).symbols(atom.Args)); ok {
				p.units[key] = c.value
			}
		}
	}
	return p
}

// unitKeyOf reports false unless every argument is a constant.
func unitKeyOf(f *theory.Fluent, args []*symbol) (unitKey, bool) {
	var tuple []int
	for _, arg := range args {
		object, ok := theory.Literal(arg.constant)
		if !ok {
			return unitKey{}, false
		}
		tuple = append(tuple, object.Index)
	}
	return unitKey{fluent: f, args: string(appendKey(nil, tuple))}, true
}

func (p *premises) constant(c theory.Term) *symbol {
	if p.constants[c] == nil {
		p.constants[c] = &symbol{constant: c, accounted: true}
	}
	return p.constants[c]
}

// members returns the symbols of a finite sort, but of a large range only the first few.
func (p *premises) members(sort *theory.Sort) (symbols []*symbol) {
	for place := 0; place < sort.Size() && (!sort.Numeric || place < maxRangeCases); place++ {
		symbols = append(symbols, p.constant(sort.Member(place).Term()))
	}
	return symbols
}

func (p *premises) witness(w *witness) *symbol {
	if p.witnesses[w] == nil {
		p.witnesses[w] = &symbol{accounted: true}
	}
	return p.witnesses[w]
}

// hypothesis is the question that bounds a column. Suppose that the fluent holds of a tuple, and call the object in
// that column the subject: how many different subjects do the clauses allow? Under forall x. P(x) -> x = A | x = B,
// for example, each equality allows one, and so the clause allows two.
type hypothesis struct {
	*premises
	bounder   *bounder
	bounds    bounds
	column    column
	subject   *symbol
	tuple     []*symbol
	anyObject bool // the subject may be an object that is accounted for

	// sample is the tuple of one fixed subject, which exists unless the answer is zero. It lets a clause that says
	// "any two are equal" show that every subject is that one.
	sample   []*symbol
	literals []literal
	lemmas   bool // an atom may be refuted from the other clauses
}

func (br *bounder) suppose(p *premises, k bounds, c column) *hypothesis {
	h := &hypothesis{premises: p, bounder: br, bounds: k, column: c}
	for i := range c.fluent.Params {
		h.tuple = append(h.tuple, &symbol{varies: true, accounted: k.size(column{fluent: c.fluent, index: i}) != infinite})
	}
	h.subject = h.tuple[c.index]
	return h
}

// limit returns the most objects that can be the subject.
func (h *hypothesis) limit() amount {
	f := h.column.fluent
	h.sample = slices.Clone(h.tuple)
	for i, member := range h.tuple {
		if first := slices.Index(h.tuple, member); first < i {
			h.sample[i] = h.sample[first]
		} else if member.varies {
			h.sample[i] = &symbol{}
		}
	}
	h.literals = []literal{{fluent: f, args: h.tuple, value: true}, {fluent: f, args: h.sample, value: true}}
	h.lemmas = false
	if n := h.all(h.mentions[f]); n != infinite || h.anyObject {
		return n
	}
	h.lemmas = true
	return h.all(h.mentions[f])
}

// all returns the most subjects that there can be if the clauses are true.
func (h *hypothesis) all(clauses []*clause) amount {
	least := infinite
	for _, c := range clauses {
		if least = min(least, h.one(c)); least == 0 {
			break
		}
	}
	return least
}

// one returns the most subjects that a single clause allows.
func (h *hypothesis) one(c *clause) amount {
	if !h.bounder.work.Spend(0) {
		return infinite
	}
	if c.options == nil {
		e := evaluator{hypothesis: h, scope: c.scope, giveUpAt: h.bounder.work.Spent() + clauseSteps}
		return e.limit(c.formula, c.value, false)
	}
	most := amount(0)
	for _, option := range c.options {
		if most = max(most, h.all(option.clauses)); most == infinite {
			break
		}
	}
	return most
}

// equal returns the most subjects for which a = b has the value.
func (h *hypothesis) equal(a, b *symbol, value bool) amount {
	if b == h.subject {
		a, b = b, a
	}
	switch {
	case a == b && !value, a != b && value && a.constant != nil && b.constant != nil:
		return 0
	case a == b, !value, a != h.subject:
		return infinite
	case b.apart, b.accounted && !h.anyObject:
		return 0
	case b.varies:
		return infinite
	}
	return 1
}

// atom returns the most subjects for which l is right.
func (h *hypothesis) atom(l literal) amount {
	for _, known := range h.literals {
		if known.fluent == l.fluent && slices.Equal(known.args, l.args) {
			if known.value == l.value {
				return infinite
			}
			return 0
		}
	}
	if key, ok := unitKeyOf(l.fluent, l.args); ok {
		if value, known := h.units[key]; known && value != l.value {
			return 0
		}
		return infinite
	}
	least := infinite
	for i, arg := range l.args {
		if size := h.bounds.size(column{fluent: l.fluent, index: i}); l.value && arg == h.subject && size != infinite {
			if !h.anyObject {
				return 0
			}
			least = min(least, size)
		}
	}
	if h.lemmas && h.refutes(l) {
		return 0
	}
	return least
}

// refutes reports whether some clause rules out a literal about the members of the tuple.
func (h *hypothesis) refutes(l literal) bool {
	if slices.ContainsFunc(l.args, func(arg *symbol) bool { return arg.constant == nil && !slices.Contains(h.tuple, arg) }) {
		return false
	}
	further := *h
	further.literals, further.lemmas = append(slices.Clip(h.literals), l), false
	return further.all(h.mentions[l.fluent]) == 0
}
