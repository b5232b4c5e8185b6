package certify_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/certify"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/internal/testkit/testtheory"
)

var bundleSeeds = flag.Int("bundles", 45, "how many random theories to compare bundles with listed worlds on")

func TestBundlesAgreeWithListedWorlds(t *testing.T) {
	steps, doubts := 0, 0
	for seed := range uint64(*bundleSeeds) {
		r := rand.New(rand.NewPCG(seed, 18))
		sample := randomtheory.Generate(r, randomtheory.Options{
			Senses: true, Either: seed%5 > 0, FiniteSorts: seed%2 == 0, Unknowns: seed%4 == 1, Numbers: seed%3 > 0, Environment: seed%7 > 1, Programs: seed%11 > 6,
			Derived: seed%13 > 7,
		})
		th := testtheory.Parse(t, sample.Text)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			defer func() {
				if t.Failed() {
					t.Log(sample.Text)
				}
			}()
			for _, p := range th.Properties {
				if kept := th.AllFluents(); !p.Offline {
					if formulas := seq.Map(p.Atoms, func(q theory.Query) theory.Formula { return q.Formula }); p.Program == nil && r.IntN(2) == 0 {
						kept = th.Slice(formulas...)
					}
					c := &comparison{T: t, bundler: certify.NewBundler(t.Context(), th, kept)}
					c.walk(r, must.Get(reference.New(th, kept))(t), p)
					steps, doubts = steps+c.steps, doubts+c.doubts
				}
			}
		})
	}
	if steps < 3**bundleSeeds || doubts < steps/10 {
		t.Errorf("only %d steps were compared, and %d led to a bundle of several worlds", steps, doubts)
	}
}

// comparison takes the same steps on listed worlds and on bundles.
type comparison struct {
	*testing.T
	bundler         *certify.Bundler
	listed, bundled *reference.View
	steps, doubts   int
}

func (c *comparison) walk(r *rand.Rand, s *reference.Semantics, p *theory.Property) {
	c.listed, c.bundled = must.Get(s.Listing(300).View(p))(c), must.Get(s.Bundling(c.bundler).View(p))(c)
	want, err := start(c, c.listed)
	if err != nil {
		return
	}
	got := must.Get(start(c, c.bundled))(c)
	for range 6 {
		c.compare(got.Point, want.Point)
		gotNext, wantNext := c.successors(r, got.Point, want.Point)
		if len(wantNext) == 0 {
			return
		} else if len(gotNext) != len(wantNext) {
			c.Fatalf("there are %d outcomes, want %d", len(gotNext), len(wantNext))
		}
		bySensed := func(a, b reference.Arrival) int { return slices.CompareFunc(a.Sensed, b.Sensed, theory.Object.Compare) }
		slices.SortStableFunc(gotNext, bySensed)
		slices.SortStableFunc(wantNext, bySensed)
		for i := range wantNext {
			if c.compareBeliefs(gotNext[i].Belief, wantNext[i].Belief); bySensed(gotNext[i], wantNext[i]) != 0 {
				c.Fatalf("it senses %v, want %v", gotNext[i].Sensed, wantNext[i].Sensed)
			}
		}
		i := r.IntN(len(wantNext))
		got, want = gotNext[i], wantNext[i]
	}
}

func start(c *comparison, v *reference.View) (reference.Arrival, error) {
	b, err := v.Initial(c.Context())
	if err == nil {
		b, err = v.Close(b)
	}
	return reference.Arrival{Point: v.Start(b)}, err
}

// successors takes a random step or choice. There are none if it comes to a limit.
func (c *comparison) successors(r *rand.Rand, got, want reference.Point) (gotNext, wantNext []reference.Arrival) {
	if n := len(c.listed.Property.Variables); n > 0 && r.IntN(3) == 0 {
		quantifier := r.IntN(n)
		return c.bundled.AllChoices(got, quantifier), c.listed.AllChoices(want, quantifier)
	}
	steps := c.listed.Steps(want)
	if len(steps) == 0 {
		return nil, nil
	}
	step := steps[r.IntN(len(steps))]
	wantNext, _, err := c.listed.Take(want, step)
	if err != nil {
		return nil, nil
	}
	gotNext, _, err = c.bundled.Take(got, step)
	if errors.Is(err, certify.ErrInfinite) {
		return nil, nil
	} else if err != nil {
		c.Fatal(err)
	}
	c.Log(step)
	c.steps++
	return gotNext, wantNext
}

func (c *comparison) compareBeliefs(got, want theory.Belief) {
	if count := c.bundler.Count(got.Worlds); count.Int64() != int64(len(want.Worlds)) {
		c.Fatalf("%v has %v worlds, want %v", got, count, want)
	} else if !reference.Equal(got, theory.Belief{Names: want.Names, Worlds: reference.Gather(c.bundler, want.Worlds)}) {
		c.Fatalf("got %v, want %v", got, want)
	}
	if len(got.Worlds) < len(want.Worlds) {
		c.doubts++
	}
}

// compare needs the same belief in its two forms.
func (c *comparison) compare(got, want reference.Point) {
	c.compareBeliefs(got.Belief, want.Belief)
	answers := func(v *reference.View, p reference.Point) string {
		var all []string
		for atom := range v.Property.Atoms {
			all = append(all, fmt.Sprint("atom ", atom, v.Atom(p, atom)))
		}
		for pattern := range v.Property.Patterns {
			all = append(all, fmt.Sprint("pattern ", pattern, v.Enables(p, pattern)))
		}
		for _, step := range v.Steps(p) {
			all = append(all, fmt.Sprint(step, step.Line, step.Left.Objects()))
		}
		for _, duty := range v.Due(p) {
			all = append(all, fmt.Sprint(duty))
		}
		return fmt.Sprint(slices.Sorted(slices.Values(all)))
	}
	if got, want := answers(c.bundled, got), answers(c.listed, want); got != want && !errors.Is(c.bundler.Err(), certify.ErrInfinite) {
		c.Fatalf("got  %s\nwant %s", got, want)
	}
}
