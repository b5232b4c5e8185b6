package agent

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func TestTellAgreesWithReference(t *testing.T) {
	eachSample(t, func(t *testing.T, s *sample) {
		run, b := s.underway(t)
		for i := range 6 {
			fluents := s.Theory.Fluents
			p, q := s.randomFact(b, fluents[s.random.IntN(len(fluents))]), s.randomFact(b, fluents[s.random.IntN(len(fluents))])
			text, holds := fmt.Sprintf("%s | !(%s)", p, q), func(w theory.World) bool { return w.Has(p) || !w.Has(q) }
			if i%2 == 0 {
				text, holds = fmt.Sprintf("%s & !(%s)", p, q), func(w theory.World) bool { return w.Has(p) && !w.Has(q) }
			}
			want := reference.Split(b, slices.Concat(p.Args, q.Args))
			want.Worlds = slices.DeleteFunc(slices.Clone(want.Worlds), func(w theory.World) bool { return !holds(s.semantics.WithDerived(w)) })
			got := must.Get(run.Tell(t.Context(), text))(t)
			if (got.Result == result.Done) != (len(want.Worlds) > 0) {
				t.Fatalf("%s is %s, and holds in %d worlds", text, got.Result, len(want.Worlds))
			} else if got.Result == result.Done {
				if want = must.Get(s.semantics.Close(want))(t); !reference.Equal(run.believed(), want) {
					t.Fatalf("%s gives %v, want %v", text, run.believed(), want)
				}
				must.Get(run.Undo(t.Context()))(t)
			}
			if !reference.Equal(run.believed(), b) {
				t.Fatalf("%s has changed the belief", text)
			}
		}
	})
}

// The literals of a clash must be known, and rule the sentence out in any other world too.
func TestClashesSuffice(t *testing.T) {
	eachSample(t, func(t *testing.T, s *sample) {
		run, _ := s.underway(t)
		worlds := slices.Clone(s.initial.Worlds)
		for range 8 {
			_, b := s.wander(t)
			worlds = append(worlds, b.Worlds...)
		}
		for _, text := range []string{s.GoalText(), negated(s.GoalText())} {
			got := must.Get(run.Tell(t.Context(), text))(t)
			if got.Result == result.Done {
				must.Get(run.Undo(t.Context()))(t)
				continue
			}
			known := strings.Join(seq.Map(got.Clash.Known, func(l result.Literal) string { return l.Text }), " & ") + got.Clash.Sentence
			if must.Get(run.Ask(t.Context(), known))(t).Known != result.KnownTrue {
				t.Fatalf("%s is not known", known)
			} else if strings.Contains(known, "#") {
				continue
			}
			both := must.Get(s.Sentence("(" + known + ") & (" + text + ")"))(t)
			if slices.ContainsFunc(worlds, func(w theory.World) bool { return reference.Holds(w, both) }) {
				t.Errorf("%s does not rule out %s", known, text)
			}
		}
	})
}

func TestClashes(t *testing.T) {
	const text = `sort Room = {Hall, Lab}
fluent At: Room, Level: 0..5, Open(r: Room), Has(x), Lit, Warm
action look { senses Level }
action heat { add Warm  senses after Warm }
exogenous action drop(x) { pre Has(x) & (Lit -> At = Lab)  del Has(x) }
exogenous action flicker { pre Lit & Warm }
exogenous action fill { Level := Level + 4 }
exogenous action give(x) { pre Has = {}  add Has(x) }
init At = Hall & Level = 2 & Open = {Hall} & Has = {} & (Lit <-> !Warm)`
	run := must.Get(load(t, text).Start(t.Context(), upTo(0)))(t)
	mustDo(t, run, `give("key")`)
	for request, want := range map[string]string{
		"tell Open(Lab) & Lit":               "!Open(Lab)",
		"tell !Open(At)":                     "At = Hall; Open(Hall)",
		"tell Level + 1 > 4 | At = Lab":      "Level = 2; At = Hall",
		"tell forall r. Open(r)":             "!Open(Lab)",
		"tell forall x. !Has(x)":             `Has("key")`,
		`tell exists x. Has(x) & x != "key"`: `Has = {"key"}`,
		"tell Lit & Warm":                    "!(Lit & Warm)",
		`drop("pen")`:                        `!Has("pen")`,
		"flicker":                            "!(Lit & Warm)",
		"fill":                               "Level = 2",
		"look=3":                             "Level = 2",
		"heat=false":                         "Warm",
	} {
		var clash *result.Clash
		if sentence, ok := strings.CutPrefix(request, "tell "); ok {
			clash = must.Get(run.Tell(t.Context(), sentence))(t).Clash
		} else {
			clash = must.Get(run.Do(t.Context(), request, nil, 0))(t).Clash
		}
		if got := strings.Join(seq.Map(clash.Known, func(l result.Literal) string { return l.Text }), "; ") + clash.Sentence; got != want {
			t.Errorf("%s clashes with %s, want %s", request, got, want)
		}
	}
}

func TestAnswersAgreeWithReference(t *testing.T) {
	eachSample(t, func(t *testing.T, s *sample) {
		run, b := s.underway(t)
		for _, f := range s.Theory.Fluents {
			if len(f.Params) == 0 {
				continue
			}
			fact := s.randomFact(b, f)
			place := s.random.IntN(len(fact.Args))
			sort, other := f.Params[place].Sort, theory.Object{Sort: f.Params[place].Sort, Kind: theory.Named, Index: 999}
			fact.Args[place] = other
			objects := slices.Collect(candidates(sort, reference.Split(b, fact.Args).Names))
			if sort.Finite {
				objects = objects[:sort.Size()]
			}
			for _, isNegated := range []bool{false, true} {
				text := strings.Replace(fact.String(), other.String(), "which", 1)
				if isNegated {
					text = negated(text)
				}
				var known, possible []string
				for _, o := range objects {
					tried := theory.Fact{Fluent: f, Args: slices.Clone(fact.Args)}
					tried.Args[place] = o
					worlds := reference.Split(b, tried.Args).Worlds
					holding := slices.DeleteFunc(slices.Clone(worlds), func(w theory.World) bool { return s.semantics.WithDerived(w).Has(tried) == isNegated })
					for _, w := range holding {
						value := o.String()
						isPresent := slices.ContainsFunc(w, func(f theory.Fact) bool { return slices.Contains(f.Args, o) })
						if o == other && isPresent && len(holding) < len(worlds) {
							value = "?1"
						} else if o == other {
							value = "*1"
						}
						if len(holding) == len(worlds) {
							known = append(known, value)
						} else {
							possible = append(possible, value)
						}
					}
				}
				got := must.Get(run.Ask(t.Context(), text))(t)
				values := func(tuples []result.Tuple) []string {
					return slices.Sorted(slices.Values(seq.Map(tuples, func(t result.Tuple) string { return t.Values[0].String() })))
				}
				slices.Sort(known)
				slices.Sort(possible)
				if !slices.Equal(values(got.Answers), slices.Compact(known)) || !slices.Equal(values(got.Possible), slices.Compact(possible)) {
					t.Errorf("%s: got %v and %v, want %v and %v", text, got.Answers, got.Possible, known, possible)
				}
			}
		}
	})
}
