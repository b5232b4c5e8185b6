package horn_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/recheck/perfect"
	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/randomrules"
)

var seeds = flag.Uint64("seeds", 500, "how many random programs to try")

// trial puts questions to one model, and compares the answers with the plain semantics.
type trial struct {
	*testing.T
	*rand.Rand
	program *randomrules.Program
	model   *horn.Model
	plain   *perfect.Model
}

// Small budgets and turns interrupt evaluation at every point, and leave queries open for the next question.
func TestAgreesWithThePlainSemantics(t *testing.T) {
	supports := 0
	for seed := range *seeds {
		p := randomrules.Generate(seed, randomrules.Options{NoArithmetic: seed%3 == 0})
		plain, err := perfect.Evaluate(t.Context(), &p.Program, 1<<24)
		if err != nil {
			t.Fatal(err)
		}
		for _, firstTurn := range []int64{1, 300, 1 << 13} {
			c := trial{T: t, Rand: rand.New(rand.NewPCG(seed, uint64(firstTurn))), program: p, model: horn.NewModel(&p.Program), plain: plain}
			c.model.SetFirstTurn(firstTurn)
			for range 12 {
				atom := p.Goal(c.Uint64())
				if c.IntN(2) == 0 {
					atom = plain.Facts[len(plain.Facts)-1-c.IntN(1+len(plain.Facts)/2)%len(plain.Facts)]
				}
				supports += []func(ruleset.Atom) int{c.follows, c.instances, c.matching}[c.IntN(3)](atom)
			}
			if t.Failed() {
				t.Fatalf("seed %d, first turn %d:\n%s", seed, firstTurn, p.Text())
			}
		}
	}
	if supports < 5*int(*seeds) {
		t.Errorf("only %d supports were checked", supports)
	}
}

// The plain semantics has numbers of any size, so it knows what an overflow hides.
func TestAnOverflowGivesNoWrongAnswer(t *testing.T) {
	limits := 0
	for seed := range 2 * *seeds {
		p, constants := randomrules.Generate(seed, randomrules.Options{}), &ruleset.Constants{}
		for _, c := range p.Constants.All() {
			if c.Number == 3 {
				c.Number = math.MaxInt64
			}
			constants.Term(c)
		}
		p.Constants = constants
		plain, err := perfect.Evaluate(t.Context(), &p.Program, 1<<24)
		if err != nil {
			continue
		}
		m := horn.NewModel(&p.Program)
		m.SetFirstTurn(1 + int64(seed%200))
		for _, atom := range slices.Concat(seq.Map([]uint64{1, 2, 3, 4}, p.Goal), plain.Facts) {
			follows, err := m.Follows(t.Context(), atom)
			if _, isLimit := errors.AsType[limit.Reached](err); isLimit {
				limits++
			} else if err != nil || follows != plain.Follows(atom) {
				t.Fatalf("seed %d: %s follows: %v, %v\n%s", seed, p.Spell(atom), follows, err, p.Text())
			}
		}
	}
	if limits == 0 {
		t.Error("nothing overflowed")
	}
}

func (c trial) follows(atom ruleset.Atom) int {
	follows, err := c.model.Follows(c.Context(), atom)
	if err != nil || follows != c.plain.Follows(atom) {
		c.Errorf("%s follows: %v, %v", c.program.Spell(atom), follows, err)
	}
	if !follows {
		return 0
	}
	return c.proof(atom, len(c.plain.Facts))
}

// proof checks the supports below an atom, and counts them.
func (c trial) proof(atom ruleset.Atom, depth int) int {
	support, isDerived := c.model.Support(atom)
	isFact := slices.ContainsFunc(c.program.Facts, func(fact ruleset.Atom) bool { return equal(fact, atom) })
	if isDerived == isFact || c.model.IsFact(atom) != isFact || depth < 0 ||
		isDerived && !slices.Contains(c.concluding(atom), fmt.Sprint(support)) {
		c.Errorf("%s has the support %v, %v at depth %d", c.program.Spell(atom), support, isDerived, depth)
	}
	if !isDerived || c.Failed() {
		return 0
	}
	count := 1
	for _, premise := range c.program.Rules[support.Rule].Body {
		count += c.proof(premise.In(support.Values), depth-1)
	}
	return count
}

func equal(a, b ruleset.Atom) bool { return a.Relation == b.Relation && slices.Equal(a.Args, b.Args) }

func (c trial) concluding(atom ruleset.Atom) (all []string) {
	for _, i := range c.plain.Instances {
		if equal(c.program.Rules[i.Rule].Head.In(i.Values), atom) {
			all = append(all, fmt.Sprint(i))
		}
	}
	slices.Sort(all)
	return all
}

func (c trial) instances(atom ruleset.Atom) (supports int) {
	for budget := 1 + c.Int64N(100); ; budget *= 2 {
		all, complete, err := c.model.Instances(c.Context(), atom, budget)
		if err == nil && !complete {
			if c.IntN(4) == 0 {
				return 0
			}
			continue
		}
		got := slices.Sorted(slices.Values(seq.Map(all, func(i ruleset.Instance) string { return fmt.Sprint(i) })))
		if want := c.concluding(atom); err != nil || !slices.Equal(got, want) {
			c.Errorf("%s has the instances %v, %v, want %v", c.program.Spell(atom), got, err, want)
		}
		for _, i := range all {
			for _, premise := range c.program.Rules[i.Rule].Body {
				supports += c.proof(premise.In(i.Values), len(c.plain.Facts))
			}
		}
		return supports
	}
}

func (c trial) matching(atom ruleset.Atom) (supports int) {
	pattern := ruleset.Atom{Relation: atom.Relation, Args: seq.Map(atom.Args, func(t ruleset.Term) ruleset.Term {
		return []ruleset.Term{t, t, ruleset.Variable(0), ruleset.Variable(1), ruleset.Variable(3)}[c.IntN(5)]
	})}
	var want []string
	for _, fact := range c.plain.Facts {
		values := make([]ruleset.Term, 4)
		for i, t := range pattern.Args {
			if t < 0 && fact.Relation == pattern.Relation {
				values[^t] = fact.Args[i]
			}
		}
		if equal(pattern.In(values), fact) {
			want = append(want, c.program.Spell(fact))
		}
	}
	most := []int{1, 2, 1000}[c.IntN(3)]
	found, complete, err := c.model.MatchingWithin(c.Context(), pattern, most, []int64{c.Int64N(300), horn.Unlimited}[c.IntN(2)])
	got := slices.Compact(slices.Sorted(slices.Values(seq.Map(found, c.program.Spell))))
	if err != nil || len(got) != len(found) || complete && len(got) != min(most, len(want)) ||
		slices.ContainsFunc(got, func(text string) bool { return !slices.Contains(want, text) }) {
		c.Errorf("%s matches %v, %v, %v, want %d of %v", c.program.Spell(pattern), got, complete, err, most, want)
	}
	for _, fact := range found {
		supports += c.proof(fact, len(c.plain.Facts))
	}
	return supports
}
