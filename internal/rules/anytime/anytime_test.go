package anytime

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/recheck/perfect"
	"ken.example/ken/internal/rules/derive"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomrules"
)

var seeds = flag.Uint64("seeds", 150, "how many random programs to try")

// sample is a program with a goal that follows, and the exact answer from its naive grounding.
type sample struct {
	program *ruleset.Program
	bodies  []*ruleset.Grouping
	atoms   []ruleset.Atom    // the goal joins these
	quoted  *ruleset.Instance // and this, if it is set

	known map[string]bool
	exact kb.Curve
}

// tangledProgram has few relations and constants, so that its atoms have many proofs, with much in common.
func tangledProgram(r *rand.Rand) (p *ruleset.Program, bodies []*ruleset.Grouping) {
	p = &ruleset.Program{Constants: new(ruleset.Constants), Relations: make([]ruleset.Relation, 7)}
	for i := range p.Relations {
		p.Relations[i].Name = fmt.Sprint("r", i)
	}
	constant := func() ruleset.Term {
		return p.Constants.Term(ruleset.Constant{IsNumber: true, Number: r.Int64N(3)})
	}
	atom := func(relation int, term func() ruleset.Term) ruleset.Atom {
		a := ruleset.Atom{Relation: relation}
		for range 1 + relation%2 {
			a.Args = append(a.Args, term())
		}
		return a
	}
	for range 3 + r.IntN(3) {
		p.Facts = append(p.Facts, atom(r.IntN(2+r.IntN(2)), constant))
	}
	var group func(first, end int) *ruleset.Grouping
	group = func(first, end int) *ruleset.Grouping {
		if end-first == 1 {
			return &ruleset.Grouping{Atom: first}
		}
		middle := first + 1 + r.IntN(end-first-1)
		return &ruleset.Grouping{Left: group(first, middle), Right: group(middle, end)}
	}
	for range 6 + r.IntN(5) {
		var rule ruleset.Rule
		head := 2 + r.IntN(5)
		for range 1 + r.IntN(3) {
			rule.Body = append(rule.Body, atom(min(r.IntN(head+2), 6), func() ruleset.Term {
				v := r.IntN(min(rule.Variables+1, 3))
				rule.Variables = max(rule.Variables, v+1)
				return ruleset.Variable(v)
			}))
		}
		body := group(0, len(rule.Body))
		for _, head := range []int{head, 2 + r.IntN(5)}[:1+r.IntN(5)/3] {
			rule.Head = atom(head, func() ruleset.Term { return ruleset.Variable(r.IntN(rule.Variables)) })
			p.Rules, bodies = append(p.Rules, rule), append(bodies, body)
		}
	}
	return p, bodies
}

func newSample(t *testing.T, seed uint64) *sample {
	r, s := rand.New(rand.NewPCG(seed, 7)), &sample{known: map[string]bool{}}
	if seed%4 == 0 {
		s.program = &randomrules.Generate(seed, randomrules.Options{}).Program
		s.bodies = Source{Program: s.program}.withDefaults().Bodies
	} else {
		s.program, s.bodies = tangledProgram(r)
	}
	model := must.Get(perfect.Evaluate(t.Context(), s.program, 1<<24))(t)
	for range 1 + r.IntN(5)/3 {
		s.atoms = append(s.atoms, model.Facts[len(model.Facts)-1-r.IntN(1+len(model.Facts)/4)])
	}
	if n := len(model.Instances); n > 0 && r.IntN(4) == 0 {
		s.quoted = &model.Instances[r.IntN(n)]
	}

	source := s.source()
	base := kb.Base{Goal: source.Goal}
	for _, fact := range s.program.Facts {
		base.Known = append(base.Known, source.Omega.Atom(s.program.Spell(fact)))
	}
	for _, instance := range model.Instances {
		base.Known = append(base.Known, s.formula(source.Omega, instance))
	}
	base.Formulas = source.Omega.Formulas
	for _, id := range base.Known {
		s.known[base.Text(id)] = true
	}
	s.exact = must.Get(derive.New(len(base.Formulas), must.Get(base.Inferences(t.Context()))(t), base.Goal).Tradeoff(t.Context()))(t)
	return s
}

func (s *sample) formula(omega *kb.Builder, instance ruleset.Instance) kb.ID {
	rule := s.program.Rules[instance.Rule]
	var build func(*ruleset.Grouping) kb.ID
	build = func(b *ruleset.Grouping) kb.ID {
		if b.Left == nil {
			return omega.Atom(s.program.Spell(rule.Body[b.Atom].In(instance.Values)))
		}
		return omega.Compound(kb.And, build(b.Left), build(b.Right))
	}
	head := omega.Atom(s.program.Spell(rule.Head.In(instance.Values)))
	if s.bodies[instance.Rule] == nil {
		return head
	}
	return omega.Compound(kb.Implies, build(s.bodies[instance.Rule]), head)
}

func (s *sample) source() Source {
	source := Source{Program: s.program, Omega: new(kb.Builder), Atoms: slices.Clone(s.atoms), Bodies: s.bodies}
	conjuncts := seq.Map(s.atoms, func(a ruleset.Atom) kb.ID { return source.Omega.Atom(s.program.Spell(a)) })
	if s.quoted != nil {
		rule := s.program.Rules[s.quoted.Rule]
		conjuncts = append(conjuncts, s.formula(source.Omega, *s.quoted))
		for _, a := range append(slices.Clone(rule.Body), rule.Head) {
			source.Atoms = append(source.Atoms, a.In(s.quoted.Values))
		}
	}
	source.Goal = conjuncts[0]
	for _, next := range conjuncts[1:] {
		source.Goal = source.Omega.Compound(kb.And, source.Goal, next)
	}
	return source
}

// steps returns the length of the shortest derivation in so many cells, or unlimited.
func (s *sample) steps(cells int) int {
	steps := unlimited
	for _, a := range s.exact.Points {
		if a.Cells <= cells {
			steps = len(a.Derivation)
		}
	}
	return steps
}

// judge fails unless all that a ledger says is true.
func (s *sample) judge(t *testing.T, p *part, l *ledger) {
	t.Helper()
	if least := s.exact.Points[0].Cells; l.cellsAtLeast > least {
		t.Fatalf("claims %d cells, and %d work", l.cellsAtLeast, least)
	}
	for cells, bound := range l.stepsAtLeast {
		if bound > s.steps(cells) {
			t.Fatalf("claims %d steps in %d cells, and %d do", bound, cells, s.steps(cells))
		}
	}
	for cells, d := range l.found {
		if len(d) < s.steps(cells) {
			t.Fatalf("has %d steps in %d cells, which is too good", len(d), cells)
		}
		for _, step := range d {
			if text := p.Omega.Text(step.Writes[0]); step.Rule == ruleAssume || step.Rule == kb.RuleRead && !s.known[text] {
				t.Fatalf("%s %s", step.Rule, text)
			}
		}
	}
}

func forSamples(t *testing.T, test func(t *testing.T, s *sample, r *rand.Rand)) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { test(t, newSample(t, seed), rand.New(rand.NewPCG(seed, 8))) })
	}
}

func begin(t *testing.T, s *sample, q question) *rounds {
	r := &rounds{Solver: New(s.source()), question: q, ledger: newLedger()}
	if !must.Get(r.Follows(t.Context()))(t) {
		t.Fatal("the goal does not follow")
	}
	if err := r.support(t.Context(), r.Goal); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEveryCoreGivesTrueBounds(t *testing.T) {
	forSamples(t, func(t *testing.T, s *sample, random *rand.Rand) {
		r := begin(t, s, inAnyCells{})
		for before := newLedger(); !r.isClosed(); before = r.ledger {
			r.ledger, r.relaxed = newLedger(), turns{}
			if err := r.solveRelaxed(t.Context(), 0); err != nil {
				t.Fatal(err)
			}
			s.judge(t, r.part, r.ledger)
			for cells := r.cellsAtLeast; cells < 8; cells++ {
				if r.cellsAtLeast < before.cellsAtLeast || r.atLeast(cells) < before.atLeast(cells) {
					t.Fatal("a larger core gives a lower bound")
				}
			}
			open := slices.DeleteFunc(seq.Range(0, kb.ID(len(r.nodes))), func(id kb.ID) bool { return !r.nodes[id].isOpen() })
			g := growth{part: r.part, mostEach: maxInstances}
			must.Get(g.try(t.Context(), open[random.IntN(len(open))], 1<<30))(t)
		}
	})
}

func TestTinyRoundsEndAtTheOptimum(t *testing.T) {
	var endedOpen int
	forSamples(t, func(t *testing.T, s *sample, _ *rand.Rand) {
		least := s.exact.Points[0].Cells
		for _, q := range []question{inAnyCells{}, inFewestCells{}, inCells(max(least-1, 1)), inCells(least + 1)} {
			r := begin(t, s, q)
			r.effort = effort{instances: 1, model: 1, search: 1}
			for isLast := false; !isLast; {
				isLast = must.Get(r.next(t.Context()))(t)
				s.judge(t, r.part, r.ledger)
			}
			point := func(a kb.Answer) [2]int { return [2]int{a.Cells, len(a.Derivation)} }
			if !q.isSettled(r.ledger) || q == (inAnyCells{}) && !slices.Equal(seq.Map(r.curve().Points, point), seq.Map(s.exact.Points, point)) {
				t.Fatalf("%#v ends with %v", q, seq.Map(r.curve().Points, point))
			}
			if !r.isClosed() {
				endedOpen++
			}
		}
	})
	if endedOpen < int(*seeds)/10 {
		t.Errorf("only %d questions were settled by the relaxed part", endedOpen)
	}
}

func TestADerivationSurvivesALimit(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	forSamples(t, func(t *testing.T, s *sample, _ *rand.Rand) {
		followed := func() *Solver {
			solver := New(s.source())
			must.Get(solver.Follows(t.Context()))(t)
			return solver
		}
		narrowest, err1 := followed().Derive(ended, 0)
		roomy, err2 := followed().Derive(ended, 20)
		curve, err3 := followed().Tradeoff(ended)
		for _, err := range []error{err1, err2, err3} {
			if err != nil && !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
		}
		for _, a := range []kb.Answer{narrowest, roomy, curve.Points[0]} {
			if steps := s.steps(a.Cells); a.AtLeast < 1 || a.AtLeast > steps || len(a.Derivation) < steps {
				t.Errorf("%d to %d steps in %d cells, where the least is %d", a.AtLeast, len(a.Derivation), a.Cells, steps)
			}
		}
	})
}

func TestWholeStopsAtFacts(t *testing.T) {
	a, b, c := ruleset.Atom{Relation: 0}, ruleset.Atom{Relation: 1}, ruleset.Atom{Relation: 2}
	program := &ruleset.Program{
		Constants: new(ruleset.Constants), Relations: []ruleset.Relation{{Name: "a"}, {Name: "b"}, {Name: "c"}},
		Facts: []ruleset.Atom{a, b},
		Rules: []ruleset.Rule{{Head: b, Body: []ruleset.Atom{a}}, {Head: c, Body: []ruleset.Atom{b}}},
	}
	base := must.Get(Whole(t.Context(), Source{Program: program, Omega: new(kb.Builder), Goal: kb.None, Atoms: []ruleset.Atom{c}}))(t)
	if len(base.Known) != 2 {
		t.Errorf("got %q, want the fact b and the rule for c", seq.Map(base.Known, base.Text))
	}
}
