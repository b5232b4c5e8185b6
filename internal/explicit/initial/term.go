package initial

import (
	"maps"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/sat"
	"ken.example/ken/internal/support/seq"
)

// value is what a term denotes: one object, or the candidate that the solver selects, or the number that it spells.
type value struct {
	object     int
	candidates []int // ascending
	selectors  []sat.Lit
	word       word
	defined    sat.Lit // it is not none; the zero Lit is True
}

var none = value{defined: sat.False}

// isFixed reports whether v is its object in every model.
func (v value) isFixed() bool { return v.candidates == nil && v.word == nil && v.defined == sat.True }

// bits returns the word of a number, which is meaningless where that is none.
func (v value) bits() word {
	if v.word == nil {
		return constantWord(v.object)
	}
	return v.word
}

// number returns the value that is w where it is defined.
func (g *grounder) number(w word, defined sat.Lit) value {
	if defined = g.circuit.And(defined); defined == sat.False {
		return none
	}
	if bounds := g.words.bounds(w); bounds.Low == bounds.High && defined == sat.True {
		return value{object: bounds.Low}
	}
	return value{word: w, defined: defined}
}

// is returns the condition under which v is the object.
func (g *grounder) is(v value, object int) sat.Lit {
	if v.isFixed() {
		return sat.True.Is(v.object == object)
	}
	if v.word != nil {
		return g.circuit.And(v.defined, g.words.equal(v.word, constantWord(object)))
	}
	if i, ok := slices.BinarySearch(v.candidates, object); ok {
		return v.selectors[i]
	}
	return sat.False
}

// isIn returns the condition under which v is a member of the sort of a place where it stands.
func (g *grounder) isIn(v value, sort *theory.Sort) sat.Lit {
	switch {
	case !sort.Numeric:
		return v.defined
	case v.isFixed():
		return sat.True.Is(sort.Range.Has(v.object))
	}
	return g.circuit.And(v.defined, g.words.within(v.bits(), sort.Range))
}

// members lists the members of a sort that v may be.
func (g *grounder) members(v value, sort *theory.Sort) []int {
	if v.word != nil {
		bounds := g.words.bounds(v.word)
		low, high := max(bounds.Low, sort.Range.Low), min(bounds.High, sort.Range.High)
		if low > high || !g.reserve(extent(theory.Interval{Low: low, High: high})) {
			return nil
		}
		return seq.Range(low, high+1)
	}
	if v.isFixed() && admits(sort, v.object) {
		return []int{v.object}
	}
	return v.candidates
}

// admits reports whether an object that may stand at a place of a sort is a member. Only a number can fail to be.
func admits(sort *theory.Sort, object int) bool { return !sort.Numeric || sort.Range.Has(object) }

func (g *grounder) equal(a, b value) sat.Lit {
	switch {
	case a.isFixed():
		return g.is(b, a.object)
	case b.isFixed():
		return g.is(a, b.object)
	}
	ways := []sat.Lit{g.circuit.And(a.defined.Not(), b.defined.Not())}
	if a.word != nil && b.word != nil {
		ways = append(ways, g.circuit.And(a.defined, b.defined, g.words.equal(a.word, b.word)))
	}
	for i := 0; i < len(a.candidates) && g.meter.Spend(1); i++ {
		ways = append(ways, g.circuit.And(a.selectors[i], g.is(b, a.candidates[i])))
	}
	return g.circuit.Or(ways...)
}

func (g *grounder) less(a, b value, orEqual bool) sat.Lit {
	switch {
	case a.isFixed() && b.isFixed():
		return sat.True.Is(a.object < b.object || orEqual && a.object == b.object)
	case orEqual:
		return g.circuit.And(a.defined, b.defined, g.words.less(b.bits(), a.bits()).Not())
	}
	return g.circuit.And(a.defined, b.defined, g.words.less(a.bits(), b.bits()))
}

func (g *grounder) value(t theory.Term) value {
	switch t := t.(type) {
	case *theory.Apply:
		return g.apply(t.Function, seq.Map(t.Args, g.value))
	case *theory.Arithmetic:
		return g.compute(t.Op, g.value(t.Left), g.value(t.Right))
	case *theory.Count:
		return g.cardinality(t)
	case *theory.Sum:
		return g.sum(t)
	case theory.None:
		return none
	case *theory.Constant, *theory.Variable, theory.Number:
	}
	v, _ := g.lookUp(t)
	return v
}

// lookUp reports false for all but a constant, a number and a variable that has its value.
func (g *grounder) lookUp(t theory.Term) (value, bool) {
	switch t := t.(type) {
	case *theory.Constant:
		return value{object: t.Index}, true
	case theory.Number:
		return value{object: int(t)}, true
	case *theory.Variable:
		if object, ok := g.variables[t]; ok {
			return value{object: object}, true
		}
		v, ok := g.witnesses[g.scope[t]]
		return v, ok
	case theory.None, *theory.Apply, *theory.Arithmetic, *theory.Count, *theory.Sum:
	}
	return value{}, false
}

func (g *grounder) compute(op theory.Operator, a, b value) value {
	if a.isFixed() && b.isFixed() {
		n, ok := op.Of(a.object, b.object)
		return value{object: n, defined: sat.True.Is(ok)}
	}
	if !g.reserve(0) {
		return none
	}
	w, defined := g.words.apply(op, a.bits(), b.bits())
	return g.number(w, g.circuit.And(a.defined, b.defined, defined))
}

// apply returns the value of a function, from the rows that args may denote. At most one of those holds.
func (g *grounder) apply(f *theory.Fluent, args []value) value {
	fixed, inside := make(pattern, len(args)), make([]sat.Lit, len(args))
	for i, arg := range args {
		if fixed[i], inside[i] = wildcard, g.isIn(arg, f.Params[i].Sort); arg.isFixed() {
			fixed[i] = arg.object
		}
	}
	var selected []sat.Lit
	w, ways := constantWord(0), map[int][]sat.Lit{}
	for _, r := range g.tables[f].near(fixed) {
		lit := g.circuit.And(r.lit, g.denote(args, r.tuple))
		switch {
		case !g.meter.Spend(1):
			return none
		case lit == sat.False:
			continue
		case r.word == nil:
			ways[r.tuple[len(args)]] = append(ways[r.tuple[len(args)]], lit)
		case selected == nil:
			w = r.word
		default:
			w = g.words.choose(lit, r.word, w)
		}
		selected = append(selected, lit)
	}
	defined := g.circuit.Or(selected...)
	if !f.IsPartial && selected != nil {
		defined = g.circuit.And(inside...) // which is the same, and folds more often
	}
	if isNumeric(f) {
		return g.number(w, defined)
	}
	return g.oneOf(ways, defined)
}

// oneOf returns the value that is each object under any of its conditions.
func (g *grounder) oneOf(ways map[int][]sat.Lit, defined sat.Lit) value {
	v := value{candidates: slices.Sorted(maps.Keys(ways)), defined: defined}
	for _, object := range v.candidates {
		lit := g.circuit.Or(ways[object]...)
		if lit == sat.True {
			return value{object: object}
		}
		v.selectors = append(v.selectors, lit)
	}
	return v
}
