package randomtheory_test

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/randomtheory"
	"ken.example/ken/internal/testkit/testtheory"
)

var samples = flag.Uint64("samples", 160, "how many theories to try")

func optionsOf(seed uint64) randomtheory.Options {
	return randomtheory.Options{
		Unknowns: seed&1 != 0, Either: seed&2 != 0, Senses: seed&4 != 0, FiniteSorts: seed&24 == 0, Numbers: seed&32 != 0, Environment: seed&64 != 0,
		Programs: seed%3 == 0, Derived: seed%5 == 0, Costs: seed%7 == 0,
	}
}

func sampleOf(seed uint64) randomtheory.Sample {
	return randomtheory.Generate(rand.New(rand.NewPCG(seed, 0)), optionsOf(seed))
}

func TestSamplesUseEveryConstruct(t *testing.T) {
	var all strings.Builder
	for seed := range *samples {
		all.WriteString(sampleOf(seed).Text)
	}
	for _, pattern := range []string{
		`param `, `\.\.`, `: \w+\?`, `none`, `V\d(\(.*\))? := `, ` \+ `, ` - `, ` \* `, ` / `, ` % `, `min\(`, `max\(`, `abs\(`, `sum\(`, `T\(\d`, `!= \{`,
		`senses (after )?V\d\n`, `either v\d+: \w+ where`, `either v\d+: (Item|Object) \{`, `forall v\d+: \w+ where`, `else when`,
		`exogenous action`, `hidden action`, `\nfair `, `strongly fair`, `fair forall v\d+: (Item|Object)`,
		`property.* does `, `enabled `, ` W `, `AG forall v\d+: (Item|Object)`, `(AG|EF) (forall|exists) v\d+: Num`,
		`do part\(\w`, `do a\d\(_`, `test `, `else if `, `while `, `choose `, `pick v\d+: (Item|Object) where`, `pick v\d+: (Loc|Num)`, `repeat `, `loop `,
		`parallel \{\s+(parallel|priority)`, `parallel v`, `priority `, `(if|while) !?possible`, `offline property \w+ of main`, `of part:`, `of main:.* done`,
		`derived R\d\(.*exists .*R\d\(`, `derived R\d.*!R\d`, `pre .*R\d`, `cost \d`, `cost abs\(`,
	} {
		if !regexp.MustCompile(pattern).MatchString(all.String()) {
			t.Errorf("no sample matches %s", pattern)
		}
	}
}

// This draw calls a def that compares its parameter with a function of another range.
func TestACallOfADefHasNoWildcardForANumber(t *testing.T) {
	r := rand.New(rand.NewPCG(2358, 17))
	coin := func() bool { return r.IntN(2) == 0 }
	options := randomtheory.Options{Unknowns: coin(), Either: coin(), Senses: coin(), FiniteSorts: true, Numbers: coin(), Environment: coin()}
	if th := testtheory.Parse(t, randomtheory.Generate(r, options).Text); len(th.Properties) == 0 {
		t.Error("the theory has no property")
	}
}

func TestSamplesKeepTheirPromises(t *testing.T) {
	var lively uint64
	for seed := range *samples {
		opts, sample := optionsOf(seed), sampleOf(seed)
		require := func(ok bool, fault string) {
			t.Helper()
			if !ok {
				t.Fatalf("seed %d: %s\n%s", seed, fault, sample.Text)
			}
		}
		succeed := func(err error) {
			t.Helper()
			if err != nil {
				require(false, err.Error())
			}
		}
		require(sample.Text == sampleOf(seed).Text, "not repeatable")
		require(opts.Either || !strings.Contains(sample.Text, "either"), "has either")
		require(opts.Senses || !strings.Contains(sample.Text, "senses"), "has senses")
		require(opts.Unknowns && !opts.FiniteSorts || sample.Unknowns == 0, "has unknown individuals")

		module, err := resolve.Theory(&source.File{Name: "random.ken", Text: sample.Text})
		succeed(err)
		th := module.Theory
		s, err := reference.New(th, th.AllFluents())
		succeed(err)
		b, err := s.Initial(t.Context())
		succeed(err)
		require(len(b.Worlds) > 0, "no initial world")
		for _, w := range b.Worlds {
			require(len(reference.Name(w).Names) <= sample.Unknowns, "more unknown individuals than stated")
		}

		g, err := s.Explore(t.Context(), reference.Starts(b, true), true, 60)
		succeed(err)
		if g.Complete && len(g.States) > 2 {
			lively++
		}
	}
	if lively < *samples/2 {
		t.Errorf("only %d of %d offline graphs have from 3 to 60 states", lively, *samples)
	}
}

func TestProgramsMostlyTakeSteps(t *testing.T) {
	var lively, all int
	for seed := uint64(0); seed < *samples; seed += 3 {
		th := testtheory.Parse(t, sampleOf(seed).Text)
		s := must.Get(reference.New(th, th.AllFluents()))(t)
		starts := reference.Starts(must.Get(s.Initial(t.Context()))(t), false)
		g := must.Get(s.ExploreUnder(t.Context(), th.Programs[0], starts, false, 5))(t)
		if all++; len(g.States) > 2 {
			lively++
		}
	}
	if lively < all*3/4 {
		t.Errorf("only %d of %d programs have more than 2 states", lively, all)
	}
}
