package symbolic

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/logic/mdd"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/internal/testkit/testtheory"
)

// No one part of this property leaves enough garbage to collect it. The parts are checked as one, and then one by one.
func TestGarbageIsFreedBetweenSubformulasAndChecks(t *testing.T) {
	th := testtheory.Parse(t, `sort Seat = 0..29
		fluent Waiting(s: Seat), Eating(s: Seat), Taken(fork: Seat)
		action left(s) { pre !Taken(s) & !Eating(s)  add Taken(s)  add Waiting(s) }
		action right(s) { pre Waiting(s) & !Taken((s + 1) % 30)  add Taken((s + 1) % 30)  del Waiting(s)  add Eating(s) }
		action rest(s) { pre Eating(s)  del Eating(s)  del Taken(s)  del Taken((s + 1) % 30) }
		init Waiting = {} & Eating = {} & Taken = {}
		property p: forall s: Seat. forall r: Seat. E(holds(!Eating(r)) U holds(Eating(s)))`)
	p := th.Properties[0]
	parts := slices.DeleteFunc(slices.Collect(p.Formula.Subformulas()), func(f *property.Formula) bool { return f.Op != property.SomePath })
	for _, formulas := range [][]*property.Formula{{p.Formula}, parts} {
		problem, _ := problemFor(th, p)
		m, random := new(meter.New(t.Context(), meter.Options{Interval: 1 << 10})), rand.New(rand.NewPCG(1, 2))
		s := must.Get(Explore(m, problem, 8<<20))(t) // it takes 12 MiB with all kept
		for _, f := range formulas {
			if verdict := must.Get(s.Check(f, nil))(t); !verdict.Holds {
				t.Error("each can be the first to eat")
			}
			for range 8 { // as a witness leaves behind
				s.Only(s.Sample(mdd.All, random))
			}
		}
	}
}

// Each instance of the assignment reads another level, and nothing in them says that only one happens.
func TestWritesThatClashAreNotToldApart(t *testing.T) {
	th := testtheory.Parse(t, `sort Proc = 0..23
		fluent Token(p: Proc), Wants(p: Proc), Last: Proc
		action want(p) { add Wants(p) }
		action pass(p) { pre Token(p)  del Token(p)  add Token((p + 1) % 24) }
		action note { forall p where Token(p) { Last := p } }
		init Token = {0} & Wants = {} & Last = 0`)
	m := new(meter.New(t.Context(), meter.Options{Interval: 1 << 10, Limit: 1 << 22}))
	s := must.Get(Explore(m, &ground.Problem{Theory: th, Kept: th.AllFluents(), Actions: th.Actions}, 1<<30))(t)
	if _, states, err := s.Size(); err != nil || states.Int64() != 24*24<<24 {
		t.Errorf("%v states; %v", states, err)
	}
}

// There are 20! orders in which to nest the strong duties.
func TestEnsureUnderManyStrongDuties(t *testing.T) {
	text := `sort Proc = 0..9
		sort Mode = {Idle, Wants, Crit}
		fluent Token: Proc, Pc(p: Proc): Mode
		action enter(p) { pre Pc(p) = Wants & Token = p  Pc(p) := Crit }
		action pass { pre Pc(Token) != Crit  Token := (Token + 1) % 10 }
		init Token = 0 & forall p. Pc(p) = Idle
		property one: ensure holds(Pc(1) = Crit)
		property both: ensure holds(Pc(1) = Crit & Pc(2) = Crit)`
	for p := range 10 {
		text += fmt.Sprintf(`
			exogenous action want%[1]d { pre Pc(%[1]d) = Idle  Pc(%[1]d) := Wants }   strongly fair want%[1]d
			exogenous action leave%[1]d { pre Pc(%[1]d) = Crit  Pc(%[1]d) := Idle }  strongly fair leave%[1]d`, p)
	}
	th := testtheory.Parse(t, text)
	for _, p := range th.Properties {
		problem, fairness := problemFor(th, p)
		m := new(meter.New(t.Context(), meter.Options{Interval: 1 << 10, Limit: 1 << 22}))
		s := must.Get(Explore(m, problem, 1<<30))(t)
		if verdict := must.Get(s.Check(p.Formula, fairness))(t); verdict.Holds != (p.Name == "one") {
			t.Errorf("%s is %v", p.Name, verdict.Holds)
		}
	}
}

// The way back to where one event is enabled rests on the fairness of another.
func TestEnsureNestsStrongDuties(t *testing.T) {
	for kind, want := range map[string]bool{"strongly fair": true, "fair": false} {
		th := testtheory.Parse(t, `fluent At: 0..3
			action pace { pre At < 3  when At = 0 { At := 1 } else { At := 0 } }
			exogenous action admit { pre At = 1  At := 2 }
			exogenous action serve { pre At = 2  At := 3 }
			init At = 0
			property p: ensure holds(At = 3)
			strongly fair serve `+kind+" admit")
		s, fairness := spaceFor(t, th, th.Properties[0])
		if verdict := must.Get(s.Check(th.Properties[0].Formula, fairness))(t); verdict.Holds != want {
			t.Errorf("with %s admit, it is %v", kind, verdict.Holds)
		}
	}
}
