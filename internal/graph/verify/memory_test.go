package verify_test

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"testing"

	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/limit"
)

const (
	mebibyte = 1 << 20
	memory   = 256 * mebibyte
)

// hoarding returns a race whose rival holds so many mebibytes, with a node in each, for as long as it runs.
func hoarding(t *testing.T, team int, system star, mebibytes int, work int64) *race {
	t.Helper()
	r := newRace(t, system, work, nil)
	settle := r.Rival.Run
	r.Team, r.Rival.Run = team, func(turns *verify.Turns) error {
		var hoard [][]byte
		for len(hoard) < mebibytes && turns.Meter.Poll() {
			hoard = append(hoard, make([]byte, mebibyte))
			turns.Meter.States = len(hoard)
		}
		defer runtime.KeepAlive(hoard)
		return settle(turns)
	}
	return r
}

// needing returns a large star that needs so many spare bytes near its end, long after the rivals have begun.
func needing(bytes int64) star {
	var expanded atomic.Int64
	return star{rays: large.rays, hook: func(ctx context.Context) error {
		if expanded.Add(1) < int64(large.rays)*9/10 {
			return nil
		}
		return limit.Afford(ctx, bytes)
	}}
}

func TestASearchKeepsAllTheMemory(t *testing.T) {
	for workers := 1; workers <= 2; workers++ {
		r := hoarding(t, 0, needing(memory*6/10), 120, endless)
		if run(t, limit.Limits{Memory: memory, Workers: workers}, r.Search); r.goal.Verdict != property.Yes || !r.isOver {
			t.Errorf("the search ended with %v", r.goal.Limit)
		}
	}
}

func TestARivalStartsAgainOnceTheSearchHasFailed(t *testing.T) {
	r := hoarding(t, 0, needing(memory), 120, 20_000_000)
	if run(t, limit.Limits{Memory: memory}, r.Search); !errors.Is(r.goal.Limit, limit.OutOfMemory(memory)) || !r.hasWon {
		t.Errorf("the search ended with %v, and the rival with %v", r.goal.Limit, r.Rival.Limit)
	}
}

func TestARivalGivesWayToTheSearchOfAnotherTeam(t *testing.T) {
	alone := hoarding(t, 0, large, 120, 20_000_000)
	alone.Open = nil
	search, goal := invariant(t, 1, needing(memory*6/10))
	if run(t, limit.Limits{Memory: memory}, alone.Search, search); goal.Verdict != property.Yes || !alone.hasWon {
		t.Errorf("the search ended with %v, and the rival with %v", goal.Limit, alone.Rival.Limit)
	}
}

func TestRivalsThatFillTheHeapTogetherRunInTurn(t *testing.T) {
	huge, greedy, modest := hoarding(t, 0, large, 1000, 1), hoarding(t, 1, large, 180, 20_000_000), hoarding(t, 2, large, 100, 20_000_000)
	huge.Open, greedy.Open, modest.Open = nil, nil, nil
	run(t, limit.Limits{Memory: memory}, huge.Search, greedy.Search, modest.Search)
	if !errors.Is(huge.Rival.Limit, limit.OutOfMemory(memory)) || !greedy.hasWon || !modest.hasWon {
		t.Errorf("they ended with %v, %v and %v", huge.Rival.Limit, greedy.Rival.Limit, modest.Rival.Limit)
	}
}
