package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// lamps has 2^n states, and some more text.
func lamps(n int, more string) string {
	return fmt.Sprintf(`sort Lamp = 1..%d
		fluent On(l: Lamp), Broken
		action on(l)  { pre !On(l) & !Broken  add On(l) }
		action off(l) { pre On(l) & !Broken  del On(l) }
		init !Broken
		`, n) + more
}

const dark = "init forall l. !On(l)\n"

func checkAll(t *testing.T, text string, limits limit.Limits) *result.Check {
	t.Helper()
	m := load(t, text)
	return must.Get(m.Check(t.Context(), m.Properties(), limits.WithDefaults()))(t)
}

func TestOutputDoesNotDependOnTheWorkers(t *testing.T) {
	wins := map[result.Engine]int{}
	for n := 8; n <= 14; n++ {
		text := lamps(n, dark+`action smash { pre count(On) = 7  add Broken }
			property safe: AG holds(Broken -> count(On) = 7)
			property dim:  AG holds(count(On) < 6)
			property back: AG EF holds(count(On) = 0)
			property live: A(GF holds(On(1)) -> GF holds(On(2)) | FG holds(On(3)))`)
		output := func(workers int) string {
			m, limits := load(t, text), limit.Limits{Workers: workers}.WithDefaults()
			check := must.Get(m.Check(t.Context(), m.Properties(), limits))(t)
			for _, p := range check.Properties {
				wins[p.Engine]++
			}
			return string(must.Get(json.Marshal([]result.Result{check, must.Get(m.Graph(t.Context(), false, 0, limits))(t)}))(t))
		}
		if one, two := output(1), output(2); one != two {
			t.Errorf("%d lamps give\n%s\nwith one worker, and with two\n%s", n, one, two)
		}
	}
	if wins[result.Explicit] == 0 || wins[result.Symbolic] == 0 || len(wins) != 2 {
		t.Errorf("the verdicts come from %v", wins)
	}
}

func TestInitialWorldsNeedNotBeListed(t *testing.T) {
	m := load(t, lamps(40, "init unknown On  offline property back: AG EF holds(forall l. !On(l))"))
	worlds := new(big.Int).Lsh(big.NewInt(1), 40)
	if got := must.Get(m.Graph(t.Context(), true, 0, upTo(0)))(t); !got.Complete || got.ExactWorlds().Cmp(worlds) != 0 || got.ExactStates().Cmp(worlds) != 0 {
		t.Errorf("got %+v", got)
	}
	if testing.Short() {
		return // the summary counts many worlds
	}
	if got := must.Get(m.Check(t.Context(), m.Properties(), upTo(0)))(t).Properties[0]; got.Verdict != result.True || got.Engine != result.Symbolic {
		t.Errorf("got %+v", got)
	}
}

func TestWhichLimitsHoldTheSymbolicEngineBack(t *testing.T) {
	const gathers = "fluent P(x)  action take(x) { pre %s  add P(x) }  init P = {}  property p: AG EF holds(P(_))"
	if got := checkAll(t, fmt.Sprintf(gathers, "count(P) < 70"), limit.Limits{}).Properties[0]; got.Verdict != result.True || got.States != 71 {
		t.Errorf("past the limit on objects: got %+v", got)
	}
	if got := checkAll(t, fmt.Sprintf(gathers, "true"), limit.Limits{}).Properties[0]; got.Growth == nil || strings.Contains(got.Reason, "symbolic") {
		t.Errorf("with no bound: got %+v", got)
	}
	text := lamps(40, dark+"property back: AG EF holds(!On(1))")
	if got := checkAll(t, text, limit.Limits{MaxStates: 100, Symmetry: limit.NeverSymmetry}).Properties[0]; !strings.HasPrefix(got.Reason, "more than 100 states") {
		t.Errorf("past the limit on states: got %+v", got)
	}
}

func TestAHopelessFormulaStarvesNoOther(t *testing.T) {
	m := load(t, `sort Bit = 1..40
		fluent On(b: Bit)
		action carry(b) { pre !On(b) & (forall c. c < b -> On(c))  add On(b)  forall c: Bit where c < b { del On(c) } }
		init On = {}
		property hopeless: AF holds(forall b. On(b)) // its fixpoint gains one state a round
		property easy:     AG EF holds(On(40))`)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	limits := forced(limit.SymbolicOnly, 0)
	limits.Decided = func(result.Property) { cancel() }
	got := must.Get(m.Check(ctx, m.Properties(), limits))(t).Properties
	if got[0].Reason != "interrupted, after finding the whole graph of 1,099,511,627,776 beliefs" || got[1].Verdict != result.True {
		t.Errorf("got %+v", got)
	}
}

func TestAVerdictDoesNotWaitForAHopelessWitness(t *testing.T) {
	const hanoi = `sort Disc = 1..30  sort Peg = {Left, Middle, Right}
		fluent On(d: Disc): Peg
		action move(d, p: Peg) { pre On(d) != p & (forall e. e < d -> On(e) != On(d) & On(e) != p)  On(d) := p }
		action never { pre false }
		init forall d. On(d) = Left
		property far:  EF holds(forall d. On(d) = Right)
		property near: EF holds(On(2) = Right)`
	got := checkAll(t, hanoi, limit.Limits{Patience: 200 * time.Millisecond})
	if far := got.Properties[0]; far.Verdict != result.True || !strings.HasSuffix(far.Reason, "could not be built: it would take too long") {
		t.Errorf("got %+v", far)
	}
	if got.Properties[1].Evidence == nil || len(got.Warnings) != 1 {
		t.Errorf("got %+v, and the warnings %v", got.Properties[1], got.Warnings)
	}
}

func TestInvariantsAreCertified(t *testing.T) {
	for formula, want := range map[string]bool{
		"AG holds(!Broken)": true,
		"AG (holds(Broken) <=> !possible(true)) & AG EF holds(On(1))": true,
		"AG (EF holds(On(2)) & (holds(On(1)) -> holds(!Broken)))":     true,
		"forall l: Lamp. AG EF holds(On(l))":                          true,
		"of main: AG EF done":                                         true,
		"AG holds(!On(1))":                                            false,
		"EF holds(On(1))":                                             false,
		"AG holds(!Broken) & EF holds(On(1))":                         false,
		"AG EF <-> true":                                              false,
	} {
		text := lamps(3, dark+"program main { do on(1)  do off(1) }\n")
		m := load(t, text)
		got := must.Get(m.Check(t.Context(), must.Get(m.Select(nil, []string{formula}))(t), forced(limit.SymbolicOnly, 0)))(t).Properties[0]
		if got.Engine != result.Symbolic || got.Certified != want || strings.Contains(got.Reason, "certificate was verified") != want {
			t.Errorf("%s: got %+v", formula, got)
		}
	}
}

func TestAReplaySaysWhetherItVerifiedTheCertificate(t *testing.T) {
	text := lamps(6, dark+"property p: AG holds(!Broken)")
	saved := must.Get(json.Marshal(checkAll(t, text, limit.Limits{Engine: limit.SymbolicOnly})))(t)
	for _, engine := range []limit.Engine{limit.SymbolicOnly, limit.ExplicitOnly} {
		read := must.Get(replay.Read(&source.File{Name: "saved.json", Text: string(saved)}))(t)
		got := must.Get(load(t, text).Replay(t.Context(), read, "", forced(engine, 0)))(t)
		if slices.Contains(got.Unchecked, "whether a verdict was certified") != (engine == limit.ExplicitOnly) {
			t.Errorf("engine %d leaves %q unchecked", engine, got.Unchecked)
		}
	}
}

// A faulty engine is played by one that is given other preconditions than the theory has.
func TestAWrongCertificateIsAFault(t *testing.T) {
	const counter = `fluent Level: 0..2  action up { Level := Level + 1 }  init Level = 0`
	for name, c := range map[string]struct {
		text, action string
		pre          theory.Bool
	}{
		"a step is lost":    {text: lamps(12, dark+"property p: AG holds(count(On) < 12)"), action: "on", pre: false},
		"a step is made up": {text: lamps(12, dark+"action mend { pre false  del Broken }  action smash { add Broken }  property p: AG EF holds(!Broken)"), action: "mend", pre: true},
		"a misfire is lost": {text: strings.ReplaceAll(counter, "2", "200"), action: "up", pre: false},
	} {
		m := load(t, c.text)
		misread := *m.Theory
		misread.Actions = seq.Map(m.Theory.Actions, func(a *theory.Action) *theory.Action {
			if a.Name == c.action {
				a = new(*a)
				a.Pre = c.pre
			}
			return a
		})
		m.standIns = theory.NewStandIns(&misread)
		_, err := m.Check(t.Context(), m.Properties(), forced(limit.SymbolicOnly, 0))
		if _, isLimit := limit.Reason(err); err == nil || isLimit || !strings.Contains(err.Error(), "fails its self-check") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAVerdictOutlivesTheCheckOfItsCertificate(t *testing.T) {
	m, limits := load(t, lamps(3, dark+"property p: AG holds(!Broken)")), forced(limit.SymbolicOnly, 0)
	ctx, cancel := context.WithCancel(t.Context())
	limits.Decided = func(p result.Property) {
		if cancel(); p.Verdict != result.True || p.Engine != result.Symbolic || p.Certified {
			t.Errorf("the first report is %+v", p)
		}
		late, stop := limit.WithGraceOf(ctx, time.Second) // which outlasts the check's own
		defer stop()
		<-late.Done()
	}
	got := must.Get(m.Check(ctx, m.Properties(), limits))(t).Properties[0]
	if got.Verdict != result.True || got.Certified || !strings.Contains(got.Reason, "its certificate could not be checked: interrupted") {
		t.Errorf("got %+v", got)
	}
}

// warningsOf leaves out the places that the warnings speak of, since two traces may be equally short.
func warningsOf(check *result.Check) []string {
	place := regexp.MustCompile(`(dead end|stuck for good) .*`)
	return slices.Sorted(slices.Values(seq.Map(check.Warnings, func(w result.Warning) string {
		return w.Property + ": " + place.ReplaceAllString(w.Message, "$1")
	})))
}

func TestBothEnginesGiveEachKindOfWarning(t *testing.T) {
	for warning, text := range map[string]string{
		"action mend is never a move":                  "action mend { pre Broken  del Broken }  property p: AG holds(!Broken)",
		"no move ever matches flash(2)":                "action flash(l: Lamp) { pre l = 1 }  property p: AG [flash(2)] false",
		"is never true, so the implication says":       "property p: AG (holds(Broken) -> holds(On(1)))",
		"is false at the start":                        "property p: holds(On(1)) -> AG holds(On(1))",
		"the left side of the implication":             "property p: AG holds(Broken -> On(1))",
		"a dead end after on(1); smash":                "action smash { pre On(1) & !Broken  add Broken }  property p: EF holds(Broken)",
		"is stuck for good at line 7, after on(1): `o": "program main { do on(1)  do on(1) }  property p of main: EF holds(On(1))",
		"action up misfires":                           "fluent Level: 0..1  action up { Level := Level + 1 }  init Level = 0",
	} {
		explicit := checkAll(t, lamps(3, dark+text), limit.Limits{Engine: limit.ExplicitOnly}).Warnings
		symbolic := checkAll(t, lamps(3, dark+text), limit.Limits{Engine: limit.SymbolicOnly}).Warnings
		if !slices.Equal(explicit, symbolic) || !strings.Contains(fmt.Sprint(symbolic), warning) {
			t.Errorf("got %v and %v, want %q", explicit, symbolic, warning)
		}
	}
}

func TestBothEnginesWarnAlike(t *testing.T) {
	var warnings atomic.Int64
	t.Cleanup(func() {
		if t.Logf("%d warnings", warnings.Load()); !*allDerived && *seeds >= 64 && warnings.Load() < 20 {
			t.Error("too few were compared")
		}
	})
	eachSample(t, func(t *testing.T, s *sample) {
		properties := slices.DeleteFunc(slices.Clone(s.Properties()), func(p *theory.Property) bool { return len(p.Variables) > 0 || !p.Offline })
		if graph := s.explore(t, true); !graph.Complete || len(graph.States) > 30 { // which each review sees whole
			return
		}
		symbolic := must.Get(s.Check(t.Context(), properties, forced(limit.SymbolicOnly, 0)))(t)
		if slices.ContainsFunc(symbolic.Properties, func(p result.Property) bool { return p.Verdict == result.Unknown }) {
			return
		}
		got, want := warningsOf(symbolic), warningsOf(must.Get(s.Check(t.Context(), properties, forced(limit.ExplicitOnly, 0)))(t))
		if warnings.Add(int64(len(want))); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestACounterexampleStartsAtTheNearestInitialWorld(t *testing.T) {
	for _, engine := range []limit.Engine{limit.ExplicitOnly, limit.SymbolicOnly} {
		p := checkAll(t, lamps(4, "init count(On) < 3  offline property dim: AG holds(count(On) < 4)"), limit.Limits{Engine: engine}).Properties[0]
		if p.Evidence == nil || len(p.Evidence.Nodes) != 3 {
			t.Errorf("engine %v gives %+v", engine, p.Evidence)
		}
	}
}

func TestAnUnknownVerdictSaysThatARangeIsTooWideForTheSymbolicEngine(t *testing.T) {
	text := lamps(30, dark+"fluent N: 0..2000  init N = 0  action up { pre N < 1999  N := N + 1 }  property p: AG holds(N < 2000)")
	if p := checkAll(t, text, limit.Limits{MaxStates: 100_000, Symmetry: limit.NeverSymmetry}).Properties[0]; !strings.Contains(p.Reason, "no range of more than 1,024 members") {
		t.Error(p.Reason)
	}
}
