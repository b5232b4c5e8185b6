package world

import (
	"cmp"
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// search compiles f as a query. The result gives values to the wanted variables and to the free ones of f, in every
// way that satisfies f, and calls the continuation then for each, until that returns true. A nil continuation
// accepts the first solution.
func (c *compiler) search(f theory.Formula, wanted []*theory.Variable, bound scope, then test) test {
	return c.join(theory.Conjuncts(f), wanted, bound, then)
}

// join compiles a conjunctive query to nested loops (Abiteboul, Hull and Vianu, "Foundations of Databases", 1995,
// chapter 6). Each goal is tested as soon as its variables have values. The order of the loops is chosen greedily,
// once, from the form of the goals and with no statistics. A nil result is a test that always succeeds.
func (c *compiler) join(goals []theory.Formula, wanted []*theory.Variable, bound scope, then test) test {
	var steps []test
	var waiting []theory.Formula
	for _, goal := range goals {
		if len(bound.missing(theory.FreeVariables(goal))) == 0 {
			steps = append(steps, c.test(goal, bound))
		} else {
			waiting = append(waiting, goal)
		}
	}
	return sequence(append(steps, c.generate(waiting, wanted, bound, then))...)
}

// generate compiles the next loop of a join, and the rest inside it. It takes values from the most selective goal
// or, if no goal can supply any, tries every object.
func (c *compiler) generate(goals []theory.Formula, wanted []*theory.Variable, bound scope, then test) test {
	best, bestScore := -1, 0
	for i, goal := range goals {
		if score := selectivity(goal, bound); score > bestScore {
			best, bestScore = i, score
		}
	}
	if best < 0 {
		missing := bound.missing(slices.Concat(theory.FreeVariables(theory.And(goals)), wanted))
		if len(missing) == 0 {
			return then
		}
		v := missing[0]
		if v.Sort.Numeric { // an equation may yet supply a larger range
			v = slices.MinFunc(missing, func(a, b *theory.Variable) int { return cmp.Compare(a.Sort.Size(), b.Sort.Size()) })
		}
		next := c.join(goals, wanted, bound.with(v), then)
		if next == nil {
			return nil
		} else if v.Sort.Numeric {
			return c.everyNumber(v, goals, bound, next)
		}
		return c.everyObject(v, next)
	}

	rest := slices.Delete(slices.Clone(goals), best, best+1)
	if v, t := solve(goals[best], bound); v != nil {
		next := c.join(rest, wanted, bound.with(v), then)
		if to, from, ok := c.alikeCells(v, t); ok {
			return func() bool {
				*to = *from
				return next == nil || next()
			}
		}
		return sequence(c.assign(v, t, bound), next)
	}
	if atom, ok := factsOf(goals[best], bound); ok {
		if _, isAtom := goals[best].(theory.Atom); !isAtom && !findsPlaces(goals[best], bound) {
			rest = goals
		}
		return c.joinFacts(atom, rest, wanted, bound, then)
	}
	c.mayRepeat = true
	if goal, ok := goals[best].(theory.Exists); ok {
		return c.join(append(rest, theory.Conjuncts(renameApart(goal))...), wanted, bound, then)
	}
	fresh := bound.missing(theory.FreeVariables(goals[best]))
	next := c.join(rest, wanted, bound.with(fresh...), then)
	var cases []test
	for _, each := range theory.Operands(goals[best]) {
		cases = append(cases, c.search(each, fresh, bound, next))
	}
	return some(cases)
}

// joinFacts compiles a loop over the facts that match an atom, and the rest of a join inside it. An argument that a
// fact cannot simply give a value, as in P(x + 1) or P(x, x), becomes a new variable and an equation.
func (c *compiler) joinFacts(atom theory.Atom, rest []theory.Formula, wanted []*theory.Variable, bound scope, then test) test {
	atom, bound, ready := c.evaluateArgs(atom, bound)
	for i, arg := range atom.Args {
		if sort := atom.Fluent.Params[i].Sort; !isPlain(arg, sort) || bound.lacks(arg) && slices.Contains(atom.Args[:i], arg) {
			atom.Args[i] = &theory.Variable{Sort: sort}
			rest = append(slices.Clip(rest), theory.Equal{Left: arg, Right: atom.Args[i]})
		}
	}
	inner := bound.with(bound.missing(theory.FreeVariables(atom))...)
	return sequence(ready, c.scan(atom, bound, c.join(rest, wanted, inner, then)))
}

// renameApart returns the body with new variables, since a sibling goal may bind the same ones.
func renameApart(f theory.Exists) theory.Formula {
	fresh := map[*theory.Variable]theory.Term{}
	for _, v := range f.Vars {
		fresh[v] = new(*v)
	}
	return theory.Substitute(f.Body, fresh)
}

// distinct is like search, but calls then only once for each tuple of vars.
func (c *compiler) distinct(f theory.Formula, vars []*theory.Variable, bound scope, then test) test {
	defer func(outer bool) { c.mayRepeat = outer }(c.mayRepeat)
	seen := solutions{cells: seq.Map(vars, c.cell)}
	var mayRepeat bool
	c.mayRepeat = false
	each := c.search(f, vars, bound, func() bool { return (!mayRepeat || seen.add()) && then() })
	mayRepeat = c.mayRepeat
	return func() bool {
		seen.listed, seen.hashed = seen.listed[:0], nil
		return each()
	}
}

// solutions is a set of the values that some cells have had together. Most have so few that a list is fastest.
type solutions struct {
	cells  []*uint64
	listed []uint64 // the first ones, one after another
	hashed map[string]bool
}

const maxListed = 128

// add reports whether the present values are new.
func (s *solutions) add() bool {
	end := len(s.listed)
	for _, cell := range s.cells {
		s.listed = append(s.listed, *cell)
	}
	values := s.listed[end:]
	for at := 0; at < end; at += len(values) {
		if slices.Equal(s.listed[at:at+len(values)], values) {
			s.listed = s.listed[:end]
			return false
		}
	}
	if end < maxListed {
		return true
	}
	var key []byte
	for _, value := range values {
		key = binary.AppendUvarint(key, value)
	}
	if s.listed = s.listed[:end]; s.hashed == nil {
		s.hashed = map[string]bool{}
	}
	isNew := !s.hashed[string(key)]
	s.hashed[string(key)] = true
	return isNew
}
