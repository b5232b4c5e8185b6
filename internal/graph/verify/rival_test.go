package verify_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/limit"
)

const endless = 1 << 60

// race is a search of a star, and a rival that settles its goal after so much work.
type race struct {
	*verify.Search
	goal           *verify.Goal
	spent          int64
	hasWon, isOver bool
}

func newRace(t *testing.T, system star, work int64, first func(*verify.Turns) error) *race {
	t.Helper()
	r := new(race)
	r.Search, r.goal = invariant(t, 0, system)
	r.goal.Moot = func() bool { return r.hasWon }
	r.Rival = &verify.Rival{
		Moot: func() bool { return r.hasWon || r.goal.Verdict != property.Unknown },
		Run: func(turns *verify.Turns) error {
			defer func() { r.spent, r.isOver = turns.Meter.Spent(), true }()
			if first != nil {
				if err := first(turns); err != nil {
					return err
				}
			}
			for turns.Meter.Spent() < work {
				if !turns.Meter.Spend(1000) {
					return turns.Meter.Err()
				}
			}
			return turns.Hand(func(context.Context) error {
				r.hasWon = true
				return nil
			})
		},
	}
	return r
}

var large = star{rays: 200_000}

func TestTheWinnerDoesNotDependOnTheWorkers(t *testing.T) {
	wins := map[bool]int{}
	for work := int64(50_000); work < 3_000_000; work += work / 4 {
		alone, beside := newRace(t, large, work, nil), newRace(t, large, work, nil)
		run(t, limit.Limits{Workers: 1}, alone.Search)
		run(t, limit.Limits{Workers: 3}, beside.Search)
		if wins[alone.hasWon]++; alone.hasWon != beside.hasWon || alone.hasWon == (alone.goal.Verdict == property.Yes) {
			t.Errorf("with %d units, the rival's win is %v alone and %v beside the search", work, alone.hasWon, beside.hasWon)
		}
	}
	if len(wins) != 2 {
		t.Errorf("one side always wins: %v", wins)
	}
}

func TestARivalSitsOutASmallGraph(t *testing.T) {
	r := newRace(t, star{rays: 1000}, 1, nil)
	if run(t, limit.Limits{Workers: 2}, r.Search); r.isOver || r.goal.Verdict != property.Yes {
		t.Errorf("the rival has run, or the verdict is %v", r.goal.Verdict)
	}
}

func TestALosingRivalIsEnded(t *testing.T) {
	r := newRace(t, large, endless, nil)
	if run(t, limit.Limits{Workers: 2}, r.Search); !r.isOver || r.spent > 2*r.Stats().Work || r.Rival.Limit != nil {
		t.Errorf("over: %v, after %d units against %d, with %v", r.isOver, r.spent, r.Stats().Work, r.Rival.Limit)
	}
}

func TestAFavouredRivalGetsNearlyAllTheTime(t *testing.T) {
	favour := func(turns *verify.Turns) error {
		turns.SetOdds(verify.Favourite)
		return nil
	}
	even, favoured := newRace(t, large, 5_000_000, nil), newRace(t, large, 5_000_000, favour)
	run(t, limit.Limits{}, even.Search)
	if run(t, limit.Limits{}, favoured.Search); even.hasWon || !favoured.hasWon {
		t.Errorf("it wins: %v with even turns, %v when favoured", even.hasWon, favoured.hasWon)
	}
}

func TestOnlyTheLimitOnStatesEndsBoth(t *testing.T) {
	greedy := star{rays: 3, hook: func(ctx context.Context) error { return limit.Afford(ctx, 1<<40) }}
	crowded := star{rays: 3, hook: func(context.Context) error { return limit.TooLarge("crowded") }}
	for _, system := range []star{greedy, crowded} {
		r := newRace(t, system, 1_000_000, nil)
		if run(t, limit.Limits{}, r.Search); r.goal.Limit == nil || !r.hasWon {
			t.Errorf("the search ended with %v, and the rival with %v", r.goal.Limit, r.Rival.Limit)
		}
	}
	r := newRace(t, large, endless, nil)
	if run(t, limit.Limits{MaxStates: 100_000}, r.Search); r.goal.Limit == nil || !errors.Is(r.Rival.Limit, r.goal.Limit) {
		t.Errorf("the search ended with %v, and the rival with %v", r.goal.Limit, r.Rival.Limit)
	}
}

func TestARivalMeetsItsLimitAlone(t *testing.T) {
	r := newRace(t, large, 1, func(turns *verify.Turns) error { return limit.OutOfMemory(turns.Memory) })
	if run(t, limit.Limits{Memory: 1 << 30}, r.Search); r.goal.Verdict != property.Yes || !errors.Is(r.Rival.Limit, limit.OutOfMemory(1<<30)) {
		t.Errorf("the verdict is %v, and the rival ended with %v", r.goal.Verdict, r.Rival.Limit)
	}
}

func TestAnInterruptEndsARival(t *testing.T) {
	for workers := 1; workers <= 2; workers++ {
		ctx, cancel := context.WithCancel(t.Context())
		r := newRace(t, large, endless, func(*verify.Turns) error {
			cancel()
			return nil
		})
		err := verify.Run(ctx, []*verify.Search{r.Search}, limit.Limits{Workers: workers}.WithDefaults())
		if err != nil || !r.isOver || !errors.Is(r.Rival.Limit, context.Canceled) {
			t.Errorf("got %v, and the rival ended with %v", err, r.Rival.Limit)
		}
	}
}

func TestAPanicInARivalIsAnErrorThatEndsTheOthers(t *testing.T) {
	broken, other := newRace(t, large, 1, func(*verify.Turns) error { panic("broken") }), newRace(t, large, endless, nil)
	broken.Team = 1
	err := verify.Run(t.Context(), []*verify.Search{other.Search, broken.Search}, limit.Limits{Workers: 2}.WithDefaults())
	if err == nil || !strings.Contains(err.Error(), "broken") || !other.isOver {
		t.Errorf("got %v, and the other is over: %v", err, other.isOver)
	}
}
