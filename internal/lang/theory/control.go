package theory

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/support/limit"
)

// Controlled is a theory in which the agent follows a program. The program is compiled into the theory, as by Fritz,
// Baier and McIlraith ("ConGolog, Sin Trans: Compiling ConGolog into Basic Action Theories for Planning and Beyond",
// 2008), but with no steps for bookkeeping: each way from a control point to a `do` is one action, guarded by the tests
// that it passes.
//
// What is left of the program is held in functions with no arguments: a counter for each thread, and a partial function
// for each variable that may be read after the step that picks it. A variable that is no longer needed is cleared, and a
// thread that is not running is at its start, so that one remainder is one state.
type Controlled struct {
	// Theory has the control fluents after the fluents of the original, and the Moves after its actions.
	Theory  *Theory
	Program *Program
	Fluents []*Fluent
	Start   World     // the first values of Fluents
	Moves   []*Action // in the order of the program, with those that end it last
	Done    Formula

	threads []*thread    // with the whole program first
	stored  Substitution // the fluent of each variable that has one
}

const (
	maxWays = 1 << 15
	// maxUnfolding bounds the commands visited and the formulas written, over all the ways.
	maxUnfolding = 1 << 21
)

// Under lowers a program. If certain, every belief must be one world with no unknown individual, and no move has a
// Guard. The error is a limit.TooLarge.
func (t *Theory) Under(p *Program, certain bool) (*Controlled, error) {
	c := &Controlled{Theory: new(*t), Program: p, threads: newThread(p.Body), stored: Substitution{}}
	c.Theory.Fluents, c.Theory.Actions = slices.Clip(t.Fluents), slices.Clip(t.Actions)
	c.declare()

	ways, err := c.unfold()
	if err != nil {
		return nil, err
	}
	r := &refuter{pre: Bool(true)}
	for _, w := range ways {
		if a := c.action(w, certain, r); a != nil {
			a.Index = len(c.Theory.Actions)
			c.Moves, c.Theory.Actions = append(c.Moves, a), append(c.Theory.Actions, a)
		}
	}
	return c, nil
}

// unfold lists the ways to a step, and then those to the end.
func (c *Controlled) unfold() ([]*way, error) {
	u, main, resumed := &unfolder{budget: maxUnfolding}, c.threads[0], scene{values: c.stored, resumed: true}
	ways := u.threadWays(main, resumed)
	for place, point := range main.points {
		if ends := u.blockCanEnd(point, nil, resumed); !isNever(ends) {
			w := &way{at: And{main.isAt(place)}, tests: []Condition{ends}, to: map[*thread]*node{}}
			w.leave(point)
			ways = append(ways, w)
		}
	}
	for i := 0; i < len(ways) && u.spend(1); i++ {
		for range Subformulas(Read(AllOf(ways[i].tests))) {
			u.spend(1)
		}
	}
	if len(ways) > maxWays {
		return nil, limit.TooLarge(fmt.Sprintf("program %s has more than 32,768 ways from one step to the next", c.Program.Name))
	} else if !u.spend(0) {
		return nil, limit.TooLarge(fmt.Sprintf("program %s has too many tests between one step and the next", c.Program.Name))
	}
	return ways, nil
}

// declare makes the control fluents. The counter of the whole program has one value more than its points, for done.
func (c *Controlled) declare() {
	add := func(value Variable) *Fluent {
		f := &Fluent{Name: value.Name, Index: len(c.Theory.Fluents), Pos: c.Program.Pos, Params: []*Variable{&value}, IsFunction: true, IsAuxiliary: true}
		c.Fluents, c.Theory.Fluents = append(c.Fluents, f), append(c.Theory.Fluents, f)
		return f
	}
	for i, t := range c.threads {
		last := len(t.points) - 1
		if i == 0 {
			last++
		}
		if last > 0 {
			t.counter = add(Variable{Name: fmt.Sprintf("(thread %d)", i), Sort: &Sort{Finite: true, Numeric: true, Range: Interval{High: last}}})
			c.Start = append(c.Start, Fact{Fluent: t.counter, Args: []Object{Integer(0)}})
		}
	}
	c.Done = c.threads[0].isAt(len(c.threads[0].points))
	for _, t := range c.threads {
		for _, point := range t.points {
			for i := 0; point != nil && i < len(point.live); i++ {
				if v := point.live[i]; c.stored[v] == nil {
					f := add(*v)
					f.IsPartial, c.stored[v] = true, &Apply{Function: f}
				}
			}
		}
	}
}

// action returns the move along a way, or nil if r shows that its tests cannot all be passed.
func (c *Controlled) action(w *way, certain bool, r *refuter) *Action {
	a := &Action{Name: "(end)", Pos: c.Program.Pos, Pre: Bool(true), Ends: true}
	if w.do != nil {
		a = new(*w.do.Action)
		a.Of, a.Line = w.do.Action, w.do.Line
	}
	guard, params := AllOf{Known{Formula: a.Pre}}, Substitution{} // a picked variable may simply be a parameter
	for i, param := range a.Params {
		arg := w.values.Term(w.do.Args[i])
		if v, isPicked := arg.(*Variable); isPicked && params[v] == nil && IsPlainMember(v, param.Sort) && IsPlainMember(param, v.Sort) {
			params[v] = param
		}
		guard = append(guard, Known{Formula: Equal{Left: param, Right: arg}})
	}
	effects, kept, dropped := c.memory(w, params)
	a.Params, a.Effects = slices.Concat(a.Params, kept), slices.Concat(a.Effects, effects, c.jumps(w))

	all := Quantify(dropped, params.Condition(append(guard, w.tests...)))
	known, rest := separate(all)
	if isNever(all) || r.rulesOut(known) {
		return nil
	} else if certain {
		known = Conjoin(known, Normal(Read(rest)))
	} else if !isAlways(rest) {
		a.Guard = rest
	}
	a.Pre = Conjoin(Normal(w.at), known)
	return a
}

// memory returns the assignments that store the variables which a way picks, and clear those that it leaves unneeded.
// It also divides the picked variables that are no params into those that are stored, and the others.
func (c *Controlled) memory(w *way, params Substitution) (effects []Effect, kept, dropped []*Variable) {
	for _, v := range union(w.picked, w.held) {
		place, _ := c.stored[v].(*Apply)
		needed := Formula(Bool(false))
		if w.do != nil && place != nil {
			needed = w.keeps(v, c.threads[0])
		}
		picked, isPicked := w.values[v].(*Variable)
		if isPicked && params[picked] == nil {
			if needed == Bool(false) {
				dropped = append(dropped, picked)
			} else {
				kept = append(kept, picked)
			}
		}
		switch forget := (Assign{Place: place, Value: None{}}); {
		case needed == Bool(false):
			if slices.Contains(w.held, v) {
				effects = append(effects, forget)
			}
		case isPicked:
			effects = append(effects, Assign{Place: place, Value: params.Term(picked)})
		case needed != Bool(true): // it depends on where other threads are
			effects = append(effects, When{Cond: Not{needed}, Then: []Effect{forget}})
		}
	}
	return effects, kept, dropped
}

// jumps returns the assignments to the counters.
func (c *Controlled) jumps(w *way) (effects []Effect) {
	for i, t := range c.threads {
		point, isMoved := w.to[t]
		place := slices.Index(t.points, point)
		if i == 0 && w.do == nil {
			place, isMoved = len(t.points), true
		}
		if isMoved && t.counter != nil {
			effects = append(effects, Assign{Place: &Apply{Function: t.counter}, Value: Number(place)})
		}
	}
	return effects
}

// Strip takes the control fluents out of a belief. It also returns the values of the program's variables, as facts of
// fluents with their names, and whether the program has ended. A nil Controlled strips nothing.
func (c *Controlled) Strip(b Belief) (rest Belief, variables []Fact, done bool) {
	if c == nil {
		return b, nil, false
	}
	main := c.threads[0]
	first := slices.IndexFunc(b.Worlds[0], func(f Fact) bool { return f.Fluent == main.counter })
	control := b.Worlds[0][first:] // which is the same in every world
	rest.Names, rest.Factors = b.Names, b.Factors
	for _, w := range b.Worlds {
		rest.Worlds = append(rest.Worlds, slices.Clip(w[:len(w)-len(control)]))
	}
	return rest, control[len(c.Start):], control[0].Args[0].Index == len(main.points)
}

// Left returns what is left of the program in a world, and terms for the variables that are free in it.
func (c *Controlled) Left(w World) (Command, Substitution) { return c.threads[0].left(w), c.stored }
