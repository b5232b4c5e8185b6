package initial

import (
	"context"
	"fmt"
	"slices"
	"sort"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/source"
)

// Init is an init that has a world and bounds every fluent. It is safe for concurrent use.
type Init struct {
	theory *theory.Theory
	parts  []*part
}

// Analyse checks that t's init bounds every fluent and has a world. It reports faults of the theory
// as source.Errors.
func Analyse(ctx context.Context, t *theory.Theory) (*Init, error) {
	parts := partition(t, skolemise(t.Init))
	var unbounded []column
	for _, p := range parts {
		var open []column
		p.objects, open = bound(ctx, t, p.block, p.fluents, true)
		unbounded = append(unbounded, open...)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(unbounded) > 0 {
		return nil, unboundedErrors(unbounded)
	}
	for _, p := range parts {
		ok, err := p.satisfiable(ctx, t)
		if err != nil {
			return nil, err
		}
		if !ok {
			return nil, contradiction(ctx, t)
		}
	}
	return &Init{theory: t, parts: parts}, nil
}

// Unknowns returns, by Sort.Index, an upper bound on the non-constants in the facts of any world.
func (in *Init) Unknowns() []int { return join(in.theory, in.parts).objects }

func (p *part) satisfiable(ctx context.Context, t *theory.Theory) (bool, error) {
	if err := p.checkUnknowns(); err != nil {
		return false, err
	}
	if len(p.clauses) == 0 {
		return true, nil
	}
	all := t.AllFluents()
	for b := range p.cases(all) {
		full := p.narrow(ctx, t, b)
		// A world with few objects is the cheapest to find, and there usually is one.
		for spare := 0; ; spare = 2*spare + 1 {
			small := &part{block: b, fluents: p.fluents, objects: make([]int, len(t.Sorts))}
			for i, s := range t.Sorts {
				small.objects[i] = min(full.objects[i], b.countWitnesses(s)+spare)
			}
			g, err := ground(ctx, small, all)
			if err != nil {
				return false, err
			}
			found := false
			err = g.circuit.Models(ctx, nil, func([]bool) bool { found = true; return false })
			if found || err != nil {
				return found, err
			}
			if slices.Equal(small.objects, full.objects) {
				break
			}
		}
	}
	return false, nil
}

// contradiction blames the first conjunct that leaves no world, of an init that has none.
func contradiction(ctx context.Context, t *theory.Theory) error {
	first := sort.Search(len(t.Init)-1, func(i int) bool { return contradictory(ctx, t, t.Init[:i+1]) })
	if err := ctx.Err(); err != nil {
		return err
	}
	cause := "this contradicts what init has said before it"
	if first == 0 || contradictory(ctx, t, t.Init[first:first+1]) {
		cause = "this cannot be true"
	}
	hint := "with no world every property would hold vacuously; weaken or remove the conflicting part"
	for f := range theory.FluentsOf(t.Init[first].Formula) {
		if f.IsFunction {
			hint = "a function has one value at each tuple of arguments, which is in its sort or, if that has a `?`, none; " +
				"weaken or remove the conflicting part"
		}
	}
	return source.Errors{t.Init[first].Pos.Errorf("init has no world: %s", cause).WithHint(hint)}
}

// contradictory only places a message. Where the conjuncts bound too little for it to be sure, it
// looks for a world with a few more objects than they count.
func contradictory(ctx context.Context, t *theory.Theory, conjuncts []theory.Init) bool {
	return slices.ContainsFunc(partition(t, skolemise(conjuncts)), func(p *part) bool {
		var unbounded []column
		p.objects, unbounded = bound(ctx, t, p.block, p.fluents, true)
		counted := amount(2)
		for _, c := range p.clauses {
			for f := range theory.Subformulas(c.formula) {
				if count, ok := f.(theory.AtLeast); ok {
					counted = counted.plus(min(amount(count.N), saturated))
				}
			}
		}
		for _, c := range unbounded {
			p.objects[c.sort().Index] += int(counted) + len(c.sort().Constants)
		}
		ok, err := p.satisfiable(ctx, t)
		return !ok && err == nil
	})
}

func unboundedErrors(columns []column) source.Errors {
	slices.SortStableFunc(columns, func(c, d column) int { return c.fluent.Index - d.fluent.Index })
	var errs source.Errors
	for _, c := range slices.CompactFunc(columns, func(c, d column) bool { return c.fluent == d.fluent }) {
		name := c.fluent.Name
		hint := fmt.Sprintf("list its tuples, as in `%s = {}`, or limit them, as in `count(%s) <= 2`", name, name)
		if c.fluent.IsFunction {
			hint = fmt.Sprintf("make it none everywhere, as in `%s = {}`, or limit where it is not, as in `count(%s) <= 2`", name, name)
		}
		errs = append(errs, c.fluent.Pos.Errorf(
			"init does not bound %s: argument %d may be any number of objects of the infinite sort %s",
			name, c.index+1, c.sort().Name,
		).WithHint(hint))
	}
	return errs
}
