package product

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/logic/dd"
	"ken.example/ken/internal/support/seq"
)

// workbench has the diagrams of one operation, and gathers the parts of its result.
//
// Each fact has stride variables. The last two are its value now and after a step, and the others are for the choices of
// that step.
type workbench struct {
	*dd.Store
	order  *Order
	facts  []theory.Fact // in order
	stride int
	counts map[string]count // by their operands

	known   theory.World
	factors []*theory.Factor
}

// newWorkbench sorts the facts, which may repeat.
func (o *Order) newWorkbench(ctx context.Context, facts []theory.Fact, choiceVars int) *workbench {
	slices.SortFunc(facts, o.Compare)
	w := &workbench{order: o, facts: slices.CompactFunc(facts, theory.Fact.Equal), stride: choiceVars + 2, counts: map[string]count{}}
	w.Store = dd.New(ctx, w.stride*len(w.facts), o.Poll)
	return w
}

func factsOf(factors []*theory.Factor) (facts []theory.Fact) {
	for _, f := range factors {
		facts = append(facts, f.Facts...)
	}
	return facts
}

// now returns the variable for the present value of a fact.
func (w *workbench) now(f theory.Fact) dd.Var {
	place, _ := slices.BinarySearchFunc(w.facts, f, w.order.Compare)
	return dd.Var((place+1)*w.stride - 2)
}

func (w *workbench) fact(v dd.Var) theory.Fact { return w.facts[int(v)/w.stride] }

func (w *workbench) all(fs []dd.Func) dd.Func { return w.AtLeast(len(fs), fs) }

// load returns the conjunction of some factors, whose facts need not be in order.
func (w *workbench) load(factors ...*theory.Factor) dd.Func {
	return w.all(seq.Map(factors, func(f *theory.Factor) dd.Func {
		vars := seq.Map(f.Facts, w.now)
		funcs := append(make([]dd.Func, 0, f.Root()+1), dd.False, dd.True)
		for _, d := range f.Decisions {
			v, low, high := vars[d.Fact], funcs[d.IfFalse], funcs[d.IfTrue]
			if v < min(w.Top(low), w.Top(high)) {
				funcs = append(funcs, w.Decide(v, low, high))
			} else {
				funcs = append(funcs, w.If(w.Is(v, true), high, low))
			}
		}
		return funcs[f.Root()]
	}))
}

// value returns a function that agrees with a formula, over the unsure facts of a set, in some worlds that matter. It
// keeps to those as it goes: `X = Y` alone is exponential in the values, but not once each side has just one.
func (w *workbench) value(s *Set, worlds dd.Func, f *task.Formula) dd.Func {
	operands := make([]dd.Func, 0, f.Operands())
	for _, l := range f.Literals {
		operands = append(operands, w.Is(w.now(s.unsure[l.Atom()]), l.Value()))
	}
	if f.IsConjunction() && len(f.Parts) > 0 {
		return w.conjoin(s, worlds, operands, f.Parts)
	}
	for i := range f.Parts {
		part := w.value(s, worlds, &f.Parts[i])
		if f.Need == 1 && len(f.Parts) > fewParts {
			part = w.And(worlds, part)
		}
		operands = append(operands, part)
	}
	if f.Need <= 1 || f.Need >= len(operands) {
		return w.AtLeast(f.Need, operands)
	}
	return w.atLeast(f.Need, operands)
}

// fewParts cannot blow a disjunction up.
const fewParts = 4

// conjoin returns those of some worlds that satisfy some functions and formulas. Counts go first, since they are what
// gives a function one value. Then come cubes and clauses, from the bottom up, which copies the least.
func (w *workbench) conjoin(s *Set, worlds dd.Func, simple []dd.Func, formulas []task.Formula) dd.Func {
	counts, nested := []dd.Func{worlds}, []*task.Formula(nil)
	for i := range formulas {
		switch f := &formulas[i]; {
		case len(f.Parts) > 0:
			nested = append(nested, f)
		case f.Need == 1 || f.IsConjunction():
			simple = append(simple, w.value(s, worlds, f))
		default:
			counts = append(counts, w.value(s, worlds, f))
		}
	}
	worlds = w.all(counts)
	slices.SortStableFunc(simple, func(f, g dd.Func) int { return cmp.Compare(w.Top(g), w.Top(f)) })
	for some := range slices.Chunk(simple, fewParts) {
		worlds = w.And(worlds, w.all(some))
	}
	for _, f := range slices.Backward(nested) {
		worlds = w.And(worlds, w.value(s, worlds, f))
	}
	return worlds
}

// atLeast is AtLeast for a count. One whose value is computed with is compared with each number in turn, so when the same
// operands come again it makes all their thresholds in one pass.
func (w *workbench) atLeast(need int, operands []dd.Func) dd.Func {
	slices.SortFunc(operands, func(f, g dd.Func) int { return cmp.Or(cmp.Compare(w.Top(g), w.Top(f)), cmp.Compare(f, g)) })
	var key []byte
	for _, f := range operands {
		key = binary.AppendUvarint(key, uint64(f))
	}
	c := w.counts[string(key)]
	if c.times++; c.times == manyThresholds {
		c.reaches = make([]dd.Func, len(operands)+1)
		c.reaches[0] = dd.True
		for i := 0; i < len(operands) && w.Err() == nil; i++ {
			for n := i + 1; n > 0; n-- {
				c.reaches[n] = w.If(operands[i], c.reaches[n-1], c.reaches[n])
			}
		}
	}
	if w.counts[string(key)] = c; c.reaches == nil {
		return w.AtLeast(need, operands)
	}
	return c.reaches[need]
}

// count has how often some operands have been counted and, from manyThresholds times on, when they reach each number.
type count struct {
	times   int
	reaches []dd.Func
}

const manyThresholds = 8

// keep adds to the result what a function says of some facts, which include all that it tests.
func (w *workbench) keep(f dd.Func, facts []theory.Fact) {
	isTested := map[dd.Var]bool{}
	for _, part := range w.Factors(f) {
		if w.Err() != nil {
			return
		}
		factor, vars := w.unload(part)
		for _, v := range vars {
			isTested[v] = true
		}
		if len(vars) > 1 {
			w.factors = append(w.factors, factor)
		} else if factor.Decisions[0].IfTrue == theory.Accept {
			w.known = append(w.known, factor.Facts[0])
		}
	}
	for _, fact := range facts {
		if v := w.now(fact); !isTested[v] {
			isTested[v], w.factors = true, append(w.factors, &theory.Factor{Facts: []theory.Fact{fact}})
		}
	}
}

// unload copies a function out of the store. Its decisions are numbered depth first, so equal functions give equal lists.
func (w *workbench) unload(f dd.Func) (*theory.Factor, []dd.Var) {
	var decisions []theory.Decision
	var vars []dd.Var
	branches := map[dd.Func]theory.Branch{dd.False: theory.Reject, dd.True: theory.Accept}
	var visit func(dd.Func) theory.Branch
	visit = func(f dd.Func) theory.Branch {
		b, isKnown := branches[f]
		if !isKnown {
			low, high := w.Cofactors(f, w.Top(f))
			d := theory.Decision{IfFalse: visit(low), IfTrue: visit(high)}
			b = theory.FirstDecision + theory.Branch(len(decisions))
			branches[f], decisions, vars = b, append(decisions, d), append(vars, w.Top(f))
		}
		return b
	}
	visit(f)
	support := slices.Compact(slices.Sorted(slices.Values(vars)))
	for i, v := range vars {
		decisions[i].Fact, _ = slices.BinarySearch(support, v)
	}
	return &theory.Factor{Facts: seq.Map(support, w.fact), Decisions: decisions}, support
}

// update returns a set with the parts that were kept in place of some of its own, or the set itself if they are the same.
func (w *workbench) update(s *Set, known theory.World, t touched) (*Set, error) {
	slices.SortFunc(known, theory.Fact.Compare)
	if w.sort(); w.Err() == nil && slices.EqualFunc(w.known, known, theory.Fact.Equal) &&
		slices.EqualFunc(w.factors, t, func(f *theory.Factor, place int) bool { return isSame(f, s.factors[place]) }) {
		return s, nil
	}
	untouched := slices.Clone(s.factors)
	for _, place := range t {
		untouched[place] = nil
	}
	return w.result(slices.DeleteFunc(slices.Clone(s.known), known.Has), slices.DeleteFunc(untouched, func(f *theory.Factor) bool { return f == nil }))
}

func (w *workbench) sort() {
	slices.SortFunc(w.known, theory.Fact.Compare)
	slices.SortFunc(w.factors, w.order.compareFactors)
}

// result returns the set with the parts that were kept, and some that the operation left alone, which are in order.
func (w *workbench) result(known theory.World, factors []*theory.Factor) (*Set, error) {
	if w.Err() != nil {
		return nil, w.Err()
	}
	w.sort()
	return w.order.joinSorted(seq.Merge(w.known, known, theory.Fact.Compare), seq.Merge(w.factors, factors, w.order.compareFactors)), nil
}
