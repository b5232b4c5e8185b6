package reference_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/testkit/must"
)

var largest = flag.Int("states", 100, "the largest graph to compare with the expected results")

type expectedGraph struct {
	Complete            bool
	States, Transitions int
}

type expected struct {
	Worlds          int
	Online, Offline expectedGraph
	Bounds          map[string]int
	Properties      map[string]string
	WellDefined     *bool `json:"well_defined"`
	// Plans has, by program, false if there is none, true if there is some, or else the least depth.
	Plans map[string]json.RawMessage
}

func TestExpectedResults(t *testing.T) {
	for dir, results := range map[string]string{
		"../../../examples":        "../../../testdata/examples.json",
		"../../../testdata/random": "../../../testdata/random/expected.json",
		"testdata":                 "testdata/expected.json",
	} {
		var all map[string]expected
		if err := json.Unmarshal(read(t, results), &all); err != nil {
			t.Fatal(err)
		}
		for name, want := range all {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				s := load(t, string(read(t, filepath.Join(dir, name))))
				if got := len(s.initial.Worlds); want.Worlds != 0 && got != want.Worlds {
					t.Errorf("%d initial worlds, want %d", got, want.Worlds)
				}
				want.compare(t, s, false, want.Online)
				want.compare(t, s, true, want.Offline)
			})
		}
	}
}

// compare explores only a corner of a large or infinite graph, where a verdict may be unknown.
func (want expected) compare(t *testing.T, s subject, offline bool, size expectedGraph) {
	whole, limit := size.Complete && size.States <= *largest, 4
	if whole {
		limit = size.States
	}
	g := s.explore(t, offline, limit)
	if got := (expectedGraph{g.Complete, len(g.States), g.Transitions()}); whole && got != size {
		t.Errorf("offline %v: graph is %+v, want %+v", offline, got, size)
	}
	if whole && !offline {
		want.comparePlans(t, s)
	}
	if whole && offline && want.Bounds != nil {
		want.compareBounds(t, s, g)
	}
	if whole && offline && want.WellDefined != nil {
		misfires := func(b theory.Belief) bool { return !s.Answer(b, theory.Query{WellDefined: true}, nil) }
		if got := !slices.ContainsFunc(g.Beliefs, misfires); got != *want.WellDefined {
			t.Errorf("well_defined is %v", got)
		}
	}
	for _, p := range s.theory.Properties {
		if p.Offline != offline || want.Properties[p.Name] == property.Unknown.String() {
			continue
		}
		got, err := g.Verdict(t.Context(), p)
		if err != nil {
			t.Fatal(err)
		}
		if (whole || got != property.Unknown) && got.String() != want.Properties[p.Name] {
			t.Errorf("%s is %v, want %s", p.Name, got, want.Properties[p.Name])
		}
	}
}

func (want expected) comparePlans(t *testing.T, s subject) {
	goal := cmp.Or[theory.Formula](s.theory.Goal, theory.Bool(true))
	for _, p := range s.theory.Programs {
		plan, isKnown := want.Plans[p.Name]
		if !isKnown {
			continue
		}
		g := must.Get(s.ExploreUnder(t.Context(), p, reference.Starts(s.initial, false), false, math.MaxInt))(t)
		if got := must.Get(g.HasPlan(t.Context(), goal))(t); got != property.Definite(string(plan) != "false") {
			t.Errorf("a plan under %s: %v, want %s", p.Name, got, plan)
		}
		if depth, err := strconv.Atoi(string(plan)); err == nil {
			if got, found := g.PlanDepth(goal); !found || got != depth {
				t.Errorf("the plan under %s has depth %d, want %d", p.Name, got, depth)
			}
		}
	}
}

func (want expected) compareBounds(t *testing.T, s subject, g *reference.Graph) {
	for i, got := range g.Bounds() {
		if name := s.theory.Fluents[i].Name; got != want.Bounds[name] {
			t.Errorf("%s is bounded by %d, want %d", name, got, want.Bounds[name])
		}
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
