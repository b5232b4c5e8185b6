package agent

import (
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// transferred checks an online property on the offline graph alone, as if its beliefs were large. It soon gives up.
func transferred(t *testing.T, m *Model, p *theory.Property) result.Property {
	g := m.newGroup(m.slice(p), false, upTo(0))
	c := &check{question: g.ask(p), chores: modelcheck.NewChores(t.Context())}
	g.searches(new(warner))
	g.hasLargeBeliefs = true
	search := g.newTransfer([]*check{c}, upTo(0))
	isMoot := search.Rival.Moot
	search.Rival.Moot = func() bool { return isMoot() || search.Rival.Elapsed() > 1<<20 }
	if err := c.chores.Run(t.Context(), []*verify.Search{search}, upTo(0)); err != nil {
		t.Fatal(err)
	}
	return c.result()
}

func TestWhatIsTransferredAgreesWithReference(t *testing.T) {
	var proved atomic.Int64
	t.Run("samples", func(t *testing.T) {
		eachSample(t, func(t *testing.T, s *sample) {
			if !s.explore(t, true).Complete {
				return
			}
			want := s.explore(t, false)
			for _, p := range s.Theory.Properties {
				if !p.Offline && transferred(t, s.Model, p).Verdict == result.True {
					if proved.Add(1); must.Get(want.Verdict(t.Context(), p))(t) == property.No {
						t.Errorf("%s is proved, but false", p.Name)
					}
				}
			}
		})
	})
	if t.Log(proved.Load(), "are proved"); !*allDerived && *seeds >= 64 && proved.Load() < 6 {
		t.Error("that is too few")
	}
}

func TestWhatIsTransferredAgreesWithTheSearchOfBeliefs(t *testing.T) {
	eachGuessingGame(t, func(t *testing.T, m *Model, random *rand.Rand) {
		for range 5 {
			text := transferable(random, 3, nil)
			p := must.Get(m.Property(text, text))(t)
			if transferred(t, m, p).Verdict == result.True && must.Get(m.Check(t.Context(), []*theory.Property{p}, upTo(50)))(t).Properties[0].Verdict == result.False {
				t.Errorf("%s is proved, but false", text)
			}
		}
	})
}

func TestOnlyInvariantsAreTransferredPastHiddenActions(t *testing.T) {
	m := load(t, `
		fluent Broken, Moved
		hidden action fail { pre Moved  add Broken }
		action move { add Moved }
		init !Broken & !Moved`)
	for text, want := range map[string]result.Verdict{"[move] holds(!Broken)": result.Unknown, "AG holds(Broken -> Moved)": result.True} {
		if got := transferred(t, m, must.Get(m.Property(text, text))(t)); got.Verdict != want || got.Certified != (want == result.True) {
			t.Errorf("%s is %v: %s", text, got.Verdict, got.Reason)
		}
	}
}
