package ken_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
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
	timeSteps(b, must.Get(ken.Load(b.Context(), "examples/factory-arrivals.ken"))(b), func(_ *ken.Run, step int) string {
		if step%2 == 0 {
			return fmt.Sprintf("arrive(#%d)", step/2+1)
		}
		return "ship"
	})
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
