package seminaive

import (
	"math/bits"
	"slices"

	"ken.example/ken/internal/support/seq"
)

// plan is an order in which to bind the variables of a rule.
type plan struct {
	tests   []test // on constants
	steps   []step
	headSet int // how many steps it takes to bind the head
}

// step binds variables to the tuples of an atom or, if that is noAtom, its one variable to each of its values.
type step struct {
	atom    int
	key     []int  // the variables that are bound already
	index   *index // on their columns, unless those are none or all
	binds   []binding
	repeats []binding // further columns of the variables that it binds
	tests   []test    // that it makes possible
	// isCheck says that nothing later reads what it binds, so one match is as good as all.
	isCheck bool
	// If a variable is read here for the last time, the join is projected on the live ones: it goes on only with values
	// that it has not met. So a chain of existential variables costs its links, and not its paths.
	projects bool
	live     []int
	met      Tuples
}

type binding struct{ column, variable int }

const (
	noAtom  = -1
	anyAtom = -1
)

// estimate is what a sample says of the tuples that an atom admits.
type estimate struct {
	matches  float64
	distinct []float64 // values in each column
}

const sampleSize = 128

// review forgets the plans of a rule once one of its relations has doubled.
func (s *solver) review(r *rule) {
	magnitude := 0
	for i := range r.body {
		magnitude += bits.Len(uint(r.body[i].known))
	}
	if magnitude > r.magnitude {
		r.magnitude, r.plans = magnitude, make([]plan, len(r.body))
		for i := range r.body {
			r.body[i].estimate = s.estimate(r, &r.body[i])
		}
	}
}

func (s *solver) estimate(r *rule, a *atom) estimate {
	tried := min(a.known, sampleSize)
	s.meter.Add(tried)
	hits := make([][]int, 0, tried)
sample:
	for i := range tried {
		tuple := a.relation.At(i * a.known / tried)
		for column, v := range a.args {
			if !r.domains[v].has(tuple[column]) {
				continue sample
			}
		}
		hits = append(hits, tuple)
	}
	e := estimate{matches: float64(len(hits))}
	if tried < a.known {
		e.matches = max(e.matches, 0.5) * float64(a.known) / float64(tried)
	}
	for column, v := range a.args {
		values := seq.Map(hits, func(tuple []int) int { return tuple[column] })
		slices.Sort(values)
		distinct := float64(len(slices.Compact(values)))
		if tried < a.known && 2*distinct >= float64(len(hits)) { // the sample has missed many
			distinct = min(e.matches, float64(r.domains[v].size))
		}
		e.distinct = append(e.distinct, max(distinct, 1))
	}
	return e
}

// plan starts with a given atom, or with anyAtom. It then takes the one with the fewest matches for each binding, but
// puts off Cartesian products (Selinger and others, "Access path selection in a relational database management system", 1979).
func (s *solver) plan(r *rule, first int) plan {
	p := planner{rule: r, isBound: seq.Map(r.domains, domain.isConstant), waiting: slices.Clone(r.tests)}
	p.tests = p.ready()
	for atoms := seq.Range(0, len(r.body)); len(atoms) > 0 && s.meter.Spend(len(atoms)); {
		next := first
		if len(p.steps) > 0 || first == anyAtom {
			next = p.cheapest(atoms)
		}
		p.match(next)
		atoms = slices.DeleteFunc(atoms, func(a int) bool { return a == next })
	}
	for slices.Contains(p.isBound, false) {
		v := p.mostTested()
		p.isBound[v] = true
		p.steps = append(p.steps, step{atom: noAtom, binds: []binding{{variable: v}}, tests: p.ready()})
	}
	p.project()
	return p.plan
}

type planner struct {
	plan
	rule    *rule
	isBound []bool
	waiting []test
}

func (p *planner) isFree(variable int) bool { return !p.isBound[variable] }

// ready takes the tests whose variables are bound from those that wait.
func (p *planner) ready() (tests []test) {
	p.waiting = slices.DeleteFunc(p.waiting, func(t test) bool {
		isReady := !slices.ContainsFunc(t.args, p.isFree)
		if isReady {
			tests = append(tests, t)
		}
		return isReady
	})
	return tests
}

func (p *planner) cheapest(atoms []int) int {
	best, least, isBestProduct := noAtom, 0.0, false
	for _, i := range atoms {
		a, isProduct := &p.rule.body[i], true
		matches := a.matches
		for column, v := range a.args {
			if p.isBound[v] && !p.rule.domains[v].isConstant() {
				matches, isProduct = matches/a.distinct[column], false
			}
		}
		if !slices.ContainsFunc(a.args, p.isFree) {
			return i
		}
		isProduct = isProduct && matches > 1
		if best == noAtom || isBestProduct && !isProduct || isBestProduct == isProduct && matches < least {
			best, least, isBestProduct = i, matches, isProduct
		}
	}
	return best
}

// mostTested returns a free variable, if it can one that lets the most tests be made.
func (p *planner) mostTested() int {
	tests := make([]int, len(p.isBound))
	for _, t := range p.waiting {
		if free := slices.IndexFunc(t.args, p.isFree); !slices.ContainsFunc(t.args[free+1:], p.isFree) {
			tests[t.args[free]]++
		}
	}
	if most := slices.Max(tests); most > 0 {
		return slices.Index(tests, most)
	}
	return slices.Index(p.isBound, false)
}

func (p *planner) match(atom int) {
	a, st := &p.rule.body[atom], step{atom: atom}
	var columns []int
	for column, v := range a.args {
		switch b := (binding{column: column, variable: v}); {
		case p.isBound[v]:
			columns, st.key = append(columns, column), append(st.key, v)
		case slices.Index(a.args, v) < column:
			st.repeats = append(st.repeats, b)
		default:
			st.binds = append(st.binds, b)
		}
	}
	if len(st.key) > 0 && len(st.binds) > 0 {
		st.index = a.relation.index(columns)
	}
	for _, b := range st.binds {
		p.isBound[b.variable] = true
	}
	st.tests = p.ready()
	p.steps = append(p.steps, st)
}

// project finds where each variable is read for the last time.
func (p *planner) project() {
	lastRead := make([]int, len(p.isBound))
	for i, st := range p.steps {
		read := slices.Clone(st.key)
		for _, t := range st.tests {
			read = append(read, t.args...)
		}
		for _, v := range read {
			lastRead[v] = i
		}
	}
	for _, v := range p.rule.head.args {
		lastRead[v] = len(p.steps)
	}
	var live []int
	for i := range p.steps {
		st, isDead := &p.steps[i], func(v int) bool { return lastRead[v] <= i }
		bound := seq.Map(st.binds, func(b binding) int { return b.variable })
		st.isCheck = !slices.ContainsFunc(bound, func(v int) bool { return !isDead(v) })
		if !st.isCheck {
			live = append(live, bound...)
		}
		if slices.ContainsFunc(bound, func(v int) bool { return slices.Contains(p.rule.head.args, v) }) {
			p.headSet = i + 1
		}
		st.projects = slices.ContainsFunc(live, isDead) && i+1 < len(p.steps)
		if live = slices.DeleteFunc(live, isDead); st.projects {
			st.live = slices.Clone(live)
		}
	}
}
