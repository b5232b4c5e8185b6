package agent

import (
	"encoding/json"
	"errors"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// forgeries each make a description wrong, or report that it has nothing to change.
var forgeries = map[string]func(*result.Belief) bool{
	"a world dropped":         func(b *result.Belief) bool { return dropLast(&b.Alternatives) },
	"a known fact made false": func(b *result.Belief) bool { return dropLast(&b.Known) },
	"a free fact made false":  func(b *result.Belief) bool { return dropLastFree(b) != "" },
	"a free fact made known": func(b *result.Belief) bool {
		b.Known = append(b.Known, dropLastFree(b))
		return !slices.Contains(b.Known, "")
	},
	"a known fact made free": func(b *result.Belief) bool {
		if !b.IsFactored() || len(b.Known) == 0 {
			return false
		}
		b.Free, b.Unsure, b.Known = append(b.Free, b.Known[0]), append(b.Unsure, b.Known[0]), b.Known[1:]
		b.Worlds.Lsh(b.Worlds, 1)
		return true
	},
	"another count": func(b *result.Belief) bool { return b.IsFactored() && b.Worlds.Add(b.Worlds, big.NewInt(1)) != nil },
	"no constraints": func(b *result.Belief) bool {
		had := len(b.Constraints) > 0
		b.Constraints, b.Free = nil, b.Unsure
		return had
	},
	"a constraint added": func(b *result.Belief) bool {
		if len(b.Free) == 0 {
			return false
		}
		b.Constraints, b.Free = append(b.Constraints, result.Constraint{Terms: [][]string{b.Free[:1]}, Least: 1, Most: 1}), b.Free[1:]
		return true
	},
}

func dropLast[T any](list *[]T) bool {
	had := len(*list)
	*list = (*list)[:max(had-1, 0)]
	return had > 0
}

func dropLastFree(b *result.Belief) (fact string) {
	if len(b.Free) > 0 {
		fact = b.Free[len(b.Free)-1]
		b.Free, b.Unsure = b.Free[:len(b.Free)-1], slices.DeleteFunc(b.Unsure, func(f string) bool { return f == fact })
		b.Worlds.Rsh(b.Worlds, 1)
	}
	return fact
}

// Five more unknown facts make most beliefs too large to be described by their worlds, but not to be listed.
func TestFactoredEvidenceReplaysListedAndBundledUnlessForged(t *testing.T) {
	eachSample(t, func(t *testing.T, s *sample) {
		if s.random.IntN(4) > 0 {
			t.Skip("a quarter of the samples take long enough")
		}
		m := load(t, strings.Replace(s.file.Text, "\ninit ", `
			sort Extra = 1..4
			rigid Spare(e: Extra), Loose
			action idle { pre false & Loose & Spare(1) }
			init unknown Loose & count(Spare) = 2
			init `, 1))
		for i, saved := range must.Get(m.Check(t.Context(), m.Theory.Properties, forced(limit.Factored, 12)))(t).Properties {
			if saved.Evidence == nil || len(saved.Evidence.Nodes) == 0 || saved.Offline {
				continue
			}
			p, text := m.Theory.Properties[i], must.Get(json.Marshal(saved.Evidence))(t)
			plain := must.Get(m.plainFor(t.Context(), saved.Evidence))(t)
			judge := func(what string, isGenuine bool, forge func(*result.Belief) bool) {
				var e result.Evidence
				if err := json.Unmarshal(text, &e); err != nil {
					t.Fatal(err)
				} else if !forge(&e.Nodes[s.random.IntN(len(e.Nodes))].Belief) {
					return
				}
				for _, plain := range []*replay.Theory{plain, plain.Bundled()} {
					err := replayVerdict(t.Context(), plain, p, &e, saved.Verdict == result.True)
					if errors.As(err, new(limit.Reached)) {
						t.Log(err)
					} else if isGenuine && err != nil || !isGenuine && !errors.As(err, new(replay.Invalid)) {
						t.Errorf("%s, %s: got %v", p.Name, what, err)
					}
				}
			}
			judge("unchanged", true, func(*result.Belief) bool { return true })
			for _, what := range slices.Sorted(maps.Keys(forgeries)) {
				judge(what, false, forgeries[what])
			}
		}
	})
}

// Listing as many worlds as these speak of would not end.
func TestASummaryOfManyWorldsIsJudgedWithoutListingThem(t *testing.T) {
	m := load(t, `
		sort Lamp = 1..40
		fluent On(l: Lamp)
		init On(1) | On(2)
		property p: holds(true)`)
	replayed := func(change func(*result.Initial)) *result.Replay {
		check := must.Get(m.Check(t.Context(), m.Theory.Properties, upTo(10)))(t)
		change(check.Initial)
		saved := must.Get(replay.Read(&source.File{Name: "test.json", Text: string(must.Get(json.Marshal(check))(t))}))(t)
		return must.Get(m.Replay(t.Context(), saved, "", upTo(10)))(t)
	}
	for what, c := range map[string]struct {
		change func(*result.Initial)
		want   result.Verdict
	}{
		"more than some": {change: func(i *result.Initial) { i.SetWorlds(big.NewInt(1 << 39)); i.MoreWorlds = true }, want: result.True},
		"more than all":  {change: func(i *result.Initial) { i.MoreWorlds = true }, want: result.False},
		"too few":        {change: func(i *result.Initial) { i.SetWorlds(big.NewInt(1 << 39)) }, want: result.False},
		"many omitted":   {change: func(i *result.Initial) { i.Belief = &result.Belief{Omitted: math.MaxInt32} }, want: result.False},
	} {
		if got := replayed(c.change); got.Answer() != c.want {
			t.Errorf("%s: got %v, want %v", what, got.Items, c.want)
		}
	}
	got := replayed(func(i *result.Initial) { i.Belief.Constraints[0].Text = "On(1) & On(2)" })
	if !slices.Contains(got.Unchecked, "the wording of large beliefs") {
		t.Errorf("a forged text passes unremarked: %v", got.Unchecked)
	}
}
