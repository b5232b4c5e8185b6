package symbolic

import (
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/finite/layout"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/testtheory"
)

var seeds = flag.Int("seeds", 40, "how many random theories to try")

// maze writes small theories whose graphs are rich in cycles, races and fairness, as those of randomtheory seldom are.
// Their properties use every operator of the fragment.
type maze struct {
	*rand.Rand
	actions []string
}

func (m *maze) oneOf(options ...string) string { return options[m.IntN(len(options))] }

func (m *maze) condition() string {
	return fmt.Sprintf("%s %s %d", m.oneOf("Row", "Column"), m.oneOf("=", "!=", "<="), m.IntN(3))
}

func (m *maze) effect() string {
	return m.oneOf("Row", "Column") + " := " + m.oneOf("0", "1", "2", "Row", "(Column + 1) % 3", "(Row + 1) % 3")
}

func (m *maze) theory() string {
	var text strings.Builder
	text.WriteString("fluent Row: 0..2, Column: 0..2\ninit Row = 0 & Column <= 1\n")
	for i := range 3 + m.IntN(5) {
		name, effect := fmt.Sprint("a", i), m.effect()
		if m.IntN(5) == 0 {
			effect = fmt.Sprintf("either { %s } or { %s }", effect, m.effect())
		}
		fmt.Fprintf(&text, "%saction %s { pre %s & %s  %s }\n", m.oneOf("", "exogenous "), name, m.condition(), m.oneOf("true", m.condition()), effect)
		if fairness := m.oneOf("", "fair", "strongly fair"); fairness != "" {
			fmt.Fprintln(&text, fairness, name)
		}
		m.actions = append(m.actions, name)
	}
	for i := range 12 {
		fmt.Fprintf(&text, "offline property p%d: %s\n", i, m.formula(1+i%3))
	}
	return text.String()
}

func (m *maze) formula(depth int) string {
	if depth == 0 {
		return m.oneOf("holds("+m.condition()+")", "holds("+m.condition()+" & "+m.condition()+")", "enabled "+m.oneOf(m.actions...))
	}
	shape := m.oneOf(
		"!P", "P & Q", "P -> Q", "P <=> Q", "<ACTION> P", "[-] P", "<<->> P", "ensure P", "ensure P", "ensure P",
		"EX P", "AX P", "EF P", "AG P", "EG P", "AF P", "AF P", "E(P U Q)", "A(P U Q)", "E(P R Q)", "A(P R Q)", "E(P W Q)", "A(P W Q)",
		"A G F P", "A F G P", "A(G F P -> G F Q)", "A G (P -> F Q)", "A G (does ACTION -> X P)", "E(X P & X X Q)",
		"mu Y. P | Q & <ACTION> Y", "nu Y. P & [-] Y", "mu Y. P | [-] Y", "nu Y. mu Z. P & <-> Y | <-> Z", "nu Y. P & <<->> Y",
		"nu Y. P & ensure (Q & <-> Y)", "E(G P & G F Q)", "E(does ACTION & G F P)", "E(P U X Q)",
		"A F does ACTION", "A G F does ACTION", "A F G does ACTION", "A G (does ACTION -> F does OTHER)", "A(G F does ACTION -> G F does OTHER)",
		"A(!does ACTION W does OTHER)", "E((P & !does ACTION) U Q)", "E G (P -> F Q)", "E G (does ACTION -> F Q)", "E(G !does ACTION & G F !does OTHER)")
	return strings.NewReplacer("P", "("+m.formula(depth-1)+")", "Q", "("+m.formula(m.IntN(depth))+")", "ACTION", m.oneOf(m.actions...), "OTHER", m.oneOf(m.actions...),
		"Y", fmt.Sprint("Y", depth), "Z", fmt.Sprint("Z", depth)).Replace(shape)
}

func problemFor(th *theory.Theory, p *theory.Property) (*ground.Problem, []Requirement) {
	problem := &ground.Problem{
		Theory: th, Kept: th.AllFluents(), Actions: th.Actions, Patterns: p.Patterns,
		Queries: seq.Map(p.Atoms, func(q theory.Query) theory.Formula { return q.Formula }),
	}
	fairness := seq.Map(th.Fairness, func(f theory.Fairness) Requirement {
		problem.Patterns = append(problem.Patterns, f.Pattern)
		return Requirement{Pattern: len(problem.Patterns) - 1, Strong: f.Strong, OfEvent: f.Pattern.Action.Kind != theory.Plain}
	})
	return problem, fairness
}

// spaceFor explores a theory for one of its properties, and frees garbage at every chance.
func spaceFor(t *testing.T, th *theory.Theory, p *theory.Property) (*Space, []Requirement) {
	t.Helper()
	problem, fairness := problemFor(th, p)
	m := new(meter.New(t.Context(), meter.Options{Interval: 8}))
	system := must.Get(ground.NewSupply(problem).System(m))(t)
	e := newEncoder(m, system, must.Get(layout.New(m, system))(t), 1<<30)
	e.CollectAlways = true
	return must.Get(explore(e))(t), fairness
}

func TestMazesAgreeWithReference(t *testing.T) {
	for seed := range uint64(*seeds) {
		text := (&maze{Rand: rand.New(rand.NewPCG(seed, 0))}).theory()
		th := testtheory.Parse(t, text)
		semantics := must.Get(reference.New(th, th.AllFluents()))(t)
		graph := must.Get(semantics.Explore(t.Context(), reference.Starts(must.Get(semantics.Initial(t.Context()))(t), true), true, 100))(t)
		for _, p := range th.Properties {
			s, fairness := spaceFor(t, th, p)
			_, states, err := s.Size()
			if transitions := must.Get(s.Transitions())(t); err != nil ||
				states.Cmp(big.NewInt(int64(len(graph.States)))) != 0 || transitions.Cmp(big.NewInt(int64(graph.Transitions()))) != 0 {
				t.Fatalf("%v states and %v transitions (%v) in\n%s", states, transitions, err, text)
			}
			for work := 1; work < 1<<12; work *= 4 { // checks that are cut short must leave no trace
				s.meter.Attempt(work, func() { _, _ = s.Check(p.Formula, fairness) })
			}
			verdict, err := s.Check(p.Formula, fairness)
			if err != nil || property.Definite(verdict.Holds) != must.Get(graph.Verdict(t.Context(), p))(t) {
				t.Fatalf("%s is %+v (%v) in\n%s", p.Name, verdict, err, text)
			}
			for work := 1; work < 1<<12; work *= 4 { // and so must witnesses
				s.meter.Attempt(work, func() { _, _ = verdict.Witness() })
			}
			if w, err := verdict.Witness(); err != nil || len(w.Visits) == 0 {
				t.Fatalf("%s has no witness (%v) in\n%s", p.Name, err, text)
			}
		}
	}
}
