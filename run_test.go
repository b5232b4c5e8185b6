package ken_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func ExampleTheory_Start() {
	ctx := context.Background()
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	theory, err := ken.Load(ctx, "examples/admissions.ken")
	check(err)
	run, err := theory.Start(ctx, ken.Limits{})
	check(err)

	attempt, err := run.Do(ctx, "welcome(Ada)")
	check(err)
	fmt.Println(attempt.Action, attempt.Result)

	attempt, err = run.Do(ctx, "ask(Ada)", true)
	check(err)
	fmt.Println(attempt.Action, attempt.Result)

	query, err := run.Ask(ctx, "Admitted(Ada)")
	check(err)
	fmt.Println(query.Formula, query.Known)

	moves, err := run.Moves(ctx)
	check(err)
	for _, move := range moves.Moves {
		fmt.Println("can", move.Action)
	}
	// Output:
	// welcome(Ada) refused
	// ask(Ada) done
	// Admitted(Ada) true
	// can ask(Ada)
	// can ask(#1)
	// can welcome(Ada)
}

// BenchmarkLongRun has ever new items arrive and leave. The last steps should cost what the first did.
func BenchmarkLongRun(b *testing.B) {
	timeSteps(b, must.Get(ken.Load(b.Context(), "examples/factory-arrivals.ken"))(b), arriveAndShip)
}

// BenchmarkLongRunOnFactors does the same beside many unknown facts, and a counter.
func BenchmarkLongRunOnFactors(b *testing.B) {
	const text = `sort Lamp = 1..100  fluent On(l: Lamp), Held: Object?, Shipped: 0..1000000
action arrive(x) { pre Held = none  Held := x }
action ship { pre Held != none  Held := none  Shipped := Shipped + 1 }
init unknown On & Held = none & Shipped = 0`
	timeSteps(b, must.Get(ken.Parse(b.Context(), "lamps.ken", []byte(text)))(b), arriveAndShip)
}

func arriveAndShip(_ *ken.Run, step int) string {
	if step%2 == 0 {
		return fmt.Sprintf("arrive(#%d)", step/2+1)
	}
	return "ship"
}

// timeSteps compares the first and the last tenth of a long run, in which choosing each action counts too.
func timeSteps(b *testing.B, theory *ken.Theory, choose func(run *ken.Run, step int) string) {
	const steps, tenth = 100_000, 10_000
	var tenths [10]time.Duration
	for b.Loop() {
		run, err := theory.Start(b.Context(), ken.Limits{})
		if err != nil {
			b.Fatal(err)
		}
		for step := range steps {
			start := time.Now()
			action := choose(run, step)
			if attempt, err := run.Do(b.Context(), action); err != nil || attempt.Result != result.Done {
				b.Fatal(action, attempt, err)
			}
			tenths[step/tenth] += time.Since(start)
		}
	}
	b.ReportMetric(float64(tenths[0].Nanoseconds())/float64(tenth*b.N), "ns/first-step")
	b.ReportMetric(float64(tenths[9].Nanoseconds())/float64(tenth*b.N), "ns/last-step")
}

// BenchmarkLongProgram has a controller deliver parcels with ever new outside names.
func BenchmarkLongProgram(b *testing.B) {
	theory := must.Get(must.Get(ken.Load(b.Context(), "examples/delivery/robot.ken"))(b).Under("main"))(b)
	timeSteps(b, theory, func(run *ken.Run, step int) string {
		next := must.Get(run.Next(b.Context()))(b)
		if next.Advice == result.Wait {
			return fmt.Sprintf(`arrive("PX-%d")`, step)
		} else if next.Senses != nil {
			return fmt.Sprint(next.Action, "=", 1+step%3)
		}
		return next.Action
	})
}

// BenchmarkWumpus explores square Wumpus worlds as far as is safe. A step on a large one should cost a small multiple of
// one on the smallest.
func BenchmarkWumpus(b *testing.B) {
	for _, c := range []cave{{side: 3}, {side: 8}, {side: 8, isShuffled: true}, {side: 16}} {
		b.Run(fmt.Sprintf("side=%d,shuffled=%t", c.side, c.isShuffled), func(b *testing.B) {
			theory := must.Get(ken.Parse(b.Context(), "wumpus.ken", []byte(c.text())))(b)
			var tour *tour
			var steps int
			var spent time.Duration
			for b.Loop() {
				tour = c.explore(b, theory)
				steps, spent = steps+tour.steps, spent+tour.spent
			}
			b.ReportMetric(float64(spent.Nanoseconds())/float64(steps), "ns/step")
			b.ReportMetric(float64(len(tour.visited)), "cells")
		})
	}
}

func TestRunExploresALargeCave(t *testing.T) {
	c := cave{side: 8, isShuffled: true}
	if got := len(c.explore(t, must.Get(ken.Parse(t.Context(), "wumpus.ken", []byte(c.text())))(t)).visited); got < 40 {
		t.Errorf("only %d cells are found to be safe", got)
	}
}

// cave is a Wumpus world, whose cells are numbered by rows.
type cave struct {
	side       int
	isShuffled bool // in the declaration of the cells
}

func (c cave) hasPit(cell int) bool    { return cell%13 == 6 && cell > 2*c.side }
func (c cave) hasWumpus(cell int) bool { return cell == c.side*c.side-1 }
func (c cave) hasGold(cell int) bool   { return cell == c.side*c.side/2 }

func (c cave) near(cell int) []int {
	return slices.DeleteFunc([]int{cell + 1, cell + c.side, cell - 1, cell - c.side}, func(other int) bool {
		return other < 0 || other >= c.side*c.side || other/c.side != cell/c.side && other%c.side != cell%c.side
	})
}

func (c cave) text() string {
	var cells, near []string
	for cell := range c.side * c.side {
		cells = append(cells, fmt.Sprint("C", cell))
		for _, other := range c.near(cell) {
			near = append(near, fmt.Sprintf("(C%d, C%d)", cell, other))
		}
	}
	if c.isShuffled {
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
	}
	return fmt.Sprintf(`sort Cell = {%s}
rigid Near(a: Cell, b: Cell), Pit(a: Cell), Wumpus(a: Cell), Gold(a: Cell)
fluent At: Cell
def Safe(a) := !Pit(a) & !Wumpus(a)
action look {
  senses exists a. Near(At, a) & Pit(a)
  senses exists a. Near(At, a) & Wumpus(a)
  senses Gold(At)
}
action go(a) { pre Near(At, a) & Safe(a)  At := a }
init Near = {%s} & At = C0 & Safe(C0) & count(Wumpus) = 1 & count(Gold) = 1`, strings.Join(cells, ", "), strings.Join(near, ", "))
}

// tour has the cells that an agent has seen, and the time that its steps took.
type tour struct {
	visited map[int]bool
	steps   int
	spent   time.Duration
}

// explore goes depth first through the cells that are known to be safe.
func (c cave) explore(tb testing.TB, theory *ken.Theory) *tour {
	run, t := must.Get(theory.Start(tb.Context(), ken.Limits{}))(tb), &tour{visited: map[int]bool{}}
	do := func(action string, sensed ...bool) {
		start := time.Now()
		if attempt, err := run.Do(tb.Context(), action, sensed...); err != nil || attempt.Result != result.Done {
			tb.Fatal(action, attempt, err)
		}
		t.steps, t.spent = t.steps+1, t.spent+time.Since(start)
	}
	var visit func(cell int)
	visit = func(cell int) {
		if t.visited[cell] = true; c.hasPit(cell) || c.hasWumpus(cell) {
			tb.Fatalf("cell %d is not safe", cell)
		}
		do("look", slices.ContainsFunc(c.near(cell), c.hasPit), slices.ContainsFunc(c.near(cell), c.hasWumpus), c.hasGold(cell))
		for _, next := range c.near(cell) {
			if !t.visited[next] && must.Get(run.Ask(tb.Context(), fmt.Sprintf("Safe(C%d)", next)))(tb).Known == result.KnownTrue {
				do(fmt.Sprintf("go(C%d)", next))
				visit(next)
				do(fmt.Sprintf("go(C%d)", cell))
			}
		}
	}
	visit(0)
	return t
}

// The file stands for those that users have kept, so it is never made anew.
func TestRunOfFormat1Resumes(t *testing.T) {
	ctx, saved := t.Context(), must.Get(os.ReadFile("testdata/saved/robot.run.json"))(t)
	run := must.Get(must.Get(ken.Load(ctx, "testdata/saved/robot.ken"))(t).Resume(ctx, "robot.run.json", saved, ken.Limits{}))(t)
	var got []string
	for range 4 {
		next := must.Get(run.Next(ctx))(t)
		got = append(got, must.Get(run.Do(ctx, next.Action))(t).Action)
	}
	for _, answer := range must.Get(run.Ask(ctx, "Address(p) = r"))(t).Possible {
		got = append(got, answer.Text)
	}
	want := []string{"right", "right", "right", `deliver("PX-17")`, `p = "PX-4", r = 2`, `p = "PX-4", r = 3`, `p = "PX-4", r = 4`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
