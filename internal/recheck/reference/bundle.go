package reference

import (
	"cmp"
	"context"
	"math"
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// Bundler works on bundles. A bundle is a set of worlds that agree on every fluent with a parameter of an infinite
// sort, written as one: the facts that they all have and then, unless that is all, a Tag for the rest.
//
// The same set is always written alike, and a belief has only one bundle for the same facts about individuals, up to
// the numbers of anonymous ones. So beliefs of bundles are split, reduced, renamed and compared as if those were worlds.
type Bundler interface {
	// Initial returns the models of a sentence about some fluents of finite sorts, on those that are kept. That is
	// one bundle, or none.
	Initial(sentence theory.And, fluents []*theory.Fluent) []theory.World
	// Part returns the worlds of a bundle in which a test has a value, if there are any.
	Part(w theory.World, t Test, value bool) (theory.World, bool)
	// Tuples lists values for some further variables of an unfinished move, among which may be spare objects. It skips
	// only some for which guard is false throughout the bundle.
	Tuples(w theory.World, names []theory.Object, m theory.Move, vars []*theory.Variable, guard theory.Formula) [][]theory.Object
	// Step takes a step in those worlds of a bundle in which it is possible.
	Step(w theory.World, m theory.Move, names []theory.Object) []Result
	// Unite returns the union of some bundles on the fluents of finite sorts, with the other facts of the first.
	Unite(bundles []theory.World) theory.World
	// Example returns one world of a bundle.
	Example(w theory.World) theory.World
	// Err says why the answers have become meaningless, if they have.
	Err() error
}

// Tag is a fluent of no theory, which comes after all others. Its argument is a number that only the Bundler reads.
var Tag = &theory.Fluent{Name: "bundle", Index: math.MaxInt32}

// IsListed reports whether the worlds of a bundle must agree on a fluent.
func IsListed(f *theory.Fluent) bool {
	return slices.ContainsFunc(f.Params, func(v *theory.Variable) bool { return !v.Sort.Finite })
}

// Test is a condition on worlds.
type Test struct {
	Formula theory.Formula // nil is true
	Move    theory.Move    // binds the parameters of its action, or the first few
	Bound   Bindings
	Runs    bool // the move must also not misfire
}

func possibility(m theory.Move) Test { return Test{Formula: m.Action.Pre, Move: m, Runs: true} }

// Result is a world or a bundle after a step, with what the step senses there.
type Result struct {
	Sensed []theory.Object
	World  theory.World
}

// ErrCrowded is the error of a belief that has more worlds than were to be listed.
const ErrCrowded = TooLarge("a belief has too many worlds for the self-check to list")

func checkCrowding(worlds, most int) error {
	if most > 0 && worlds > most {
		return ErrCrowded
	}
	return nil
}

// Listing returns the same semantics, in which a belief of over so many worlds is an ErrCrowded.
func (s *Semantics) Listing(most int) *Semantics {
	listing := *s
	listing.most = most
	return &listing
}

// Bundling returns the same semantics on beliefs of bundles. It serves one goroutine, and only online.
func (s *Semantics) Bundling(b Bundler) *Semantics {
	bundling := *s
	bundling.bundler = b
	return &bundling
}

// IsBundling reports whether the worlds of beliefs are bundles.
func (s *Semantics) IsBundling() bool { return s.bundler != nil }

func (s *Semantics) err() error {
	if s.bundler == nil {
		return nil
	}
	return s.bundler.Err()
}

// part returns a world if a test has the value there, and of a bundle those worlds in which it has.
func (s *Semantics) part(w theory.World, t Test, value bool) (theory.World, bool) {
	if s.bundler != nil {
		return s.bundler.Part(w, t, value)
	}
	passes := (t.Formula == nil || s.with(w, t.Move, t.Bound).holds(t.Formula)) && (!t.Runs || s.misfires(w, t.Move) == nil)
	return w, passes == value
}

func (s *Semantics) example(w theory.World) theory.World {
	if s.bundler != nil {
		return s.bundler.Example(w)
	}
	return w
}

// Find returns a world of a belief in which a test has a value, if there is one.
func (s *Semantics) Find(b theory.Belief, t Test, value bool) (theory.World, bool) {
	for _, w := range b.Worlds {
		if part, found := s.part(w, t, value); found {
			return s.example(part), true
		}
	}
	return nil, false
}

// Gather writes the union of some worlds or bundles with as few bundles as there can be.
func Gather(b Bundler, worlds []theory.World) []theory.World {
	var kinds Table
	var groups [][]theory.World
	for _, w := range worlds {
		if kind := kinds.Intern(listedPart(w)); kind == len(groups) {
			groups = append(groups, []theory.World{renumber(w)})
		} else {
			groups[kind] = append(groups[kind], w)
		}
	}
	gathered := make([]theory.World, len(groups))
	for i, group := range groups {
		gathered[i] = b.Unite(group)
	}
	return gathered
}

// listedPart has no Names, so a Table tells its names apart.
func listedPart(w theory.World) theory.Belief {
	return theory.Belief{Worlds: []theory.World{slices.DeleteFunc(slices.Clone(w), func(f theory.Fact) bool { return !IsListed(f.Fluent) })}}
}

// closeBundles is Close. What a hidden action leads to joins its bundle at once, so that the next action goes on from
// there: n independent ones take two rounds, not n.
func (s *Semantics) closeBundles(b theory.Belief, keep []theory.Object) (theory.Belief, error) {
	b = Split(theory.Belief{Names: b.Names, Worlds: Gather(s.bundler, b.Worlds)}, keep)
	var kinds Table
	var queue []int
	var bundles []theory.World
	add := func(w theory.World) {
		kind := kinds.Intern(listedPart(w))
		if kind == len(bundles) {
			bundles, queue = append(bundles, renumber(w)), append(queue, kind)
		} else if united := s.bundler.Unite([]theory.World{bundles[kind], w}); !sameFacts(united, bundles[kind]) {
			if bundles[kind] = united; !slices.Contains(queue, kind) {
				queue = append(queue, kind)
			}
		}
	}
	for _, w := range b.Worlds {
		add(w)
	}
	for len(queue) > 0 && s.err() == nil {
		if err := checkCrowding(len(bundles), s.most); err != nil {
			return theory.Belief{}, err
		}
		kind := queue[0]
		queue = queue[1:]
		for _, a := range s.theory.Actions {
			if a.Kind != theory.Hidden {
				continue
			}
			for m := range s.instances(bundles[kind], b.Names, a, a.Pre) {
				for _, after := range s.bundler.Step(bundles[kind], m, b.Names) {
					add(after.World)
				}
			}
		}
	}
	return Reduce(theory.Belief{Names: b.Names, Worlds: bundles}, keep...), s.err()
}

// initialBundles lists the parts of init that speak of individuals, and leaves the others to the Bundler.
func (s *Semantics) initialBundles(ctx context.Context, in *Init) (theory.Belief, error) {
	var listed []*part
	var fluents []*theory.Fluent
	var flattened theory.And
	for _, p := range in.parts() {
		if slices.ContainsFunc(p.fluents, IsListed) || p.fluents == nil {
			listed = append(listed, p)
		} else {
			fluents, flattened = append(fluents, p.fluents...), append(flattened, p.sentence...)
		}
	}
	sentence, isApart := s.initAbout(fluents)
	if !isApart {
		sentence = flattened
	}
	finite := s.bundler.Initial(sentence, fluents)
	b, err := in.belief(ctx, listed, s.kept, s.most)
	if err != nil || len(finite) == 0 {
		return theory.Belief{}, cmp.Or(err, s.err())
	}
	for i, w := range b.Worlds {
		b.Worlds[i] = union(finite[0], w)
	}
	return theory.Belief{Worlds: Gather(s.bundler, b.Worlds)}, s.err()
}

// initAbout returns the conjuncts of init that read some fluents, as they are written, if they read no others.
func (s *Semantics) initAbout(fluents []*theory.Fluent) (sentence theory.And, isApart bool) {
	for _, init := range s.theory.Init {
		for _, conjunct := range conjuncts(init.Formula) {
			reads := map[bool]bool{}
			for f := range theory.FluentsOf(conjunct) {
				reads[slices.Contains(fluents, f)] = true
			}
			if reads[true] && reads[false] {
				return nil, false
			} else if reads[true] {
				sentence = append(sentence, conjunct)
			}
		}
	}
	return sentence, true
}

// Branching estimates from above the ways in which the statements of one step can be run. An infinite sort counts as
// having two objects besides its constants.
func (s *Semantics) Branching() (most float64) {
	for _, a := range s.actions {
		most = max(most, branching(a.effects))
	}
	return most
}

func branching(effects []theory.Effect) float64 {
	tuples := func(vars []*theory.Variable) float64 {
		n := 1.0
		for _, v := range vars {
			if v.Sort.Finite {
				n *= float64(v.Sort.Size())
			} else {
				n *= float64(v.Sort.Size() + 2)
			}
		}
		return n
	}
	ways := 1.0
	for _, e := range effects {
		switch e := e.(type) {
		case theory.When:
			ways *= max(branching(e.Then), branching(e.Else))
		case theory.ForEach:
			ways *= math.Pow(branching(e.Body), tuples(e.Vars))
		case theory.Either:
			sum := 0.0
			for _, block := range e {
				sum += branching(block)
			}
			ways *= sum
		case theory.EitherOf:
			ways *= tuples(e.Vars) * branching(e.Body)
		case theory.Add, theory.Del, theory.Assign, theory.Cost:
		}
	}
	return ways
}
