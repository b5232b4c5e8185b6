package agent

import (
	"testing"

	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/testkit/must"
)

// TestAbstractionsAgreeWithExactExploration forces every abstraction on every online property, also
// where the graph is finite and where another has already settled it.
func TestAbstractionsAgreeWithExactExploration(t *testing.T) {
	eachSample(t, func(t *testing.T, s *sample) {
		plain := s.explore(t, false)
		for _, p := range s.Theory.Properties {
			g := s.newGroup(s.slice(p), false, upTo(0))
			q := g.ask(p)
			if err := verify.Run(t.Context(), []*verify.Search{within(&g.search, 1<<17)}, upTo(2000)); err != nil {
				t.Fatal(err)
			}
			if p.Offline || !g.listed.MayGrow() {
				continue
			}
			want := q.goal.Verdict
			if want == property.Unknown {
				want = must.Get(plain.Verdict(t.Context(), p))(t)
			}
			q.goal.Verdict = property.Unknown
			forced := &abstractions{group: g, prove: func(_ *question, got proof) {
				if want != property.Unknown && got.verdict != want {
					t.Errorf("%s is %v, %s; want %v", p.Name, got.verdict, got.how, want)
				}
				want = got.verdict // the abstractions must also agree with each other
			}}
			searches := forced.searches()
			for _, search := range searches {
				within(search, 1<<16)
			}
			if err := verify.Run(t.Context(), searches, upTo(2000)); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// within makes a search give up after some work.
func within(s *verify.Search, work int64) *verify.Search {
	for _, goal := range s.Goals {
		moot := goal.Moot
		goal.Moot = func() bool { return s.Stats().Work > work || moot != nil && moot() }
	}
	return s
}
