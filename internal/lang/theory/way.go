package theory

import (
	"slices"

	"ken.example/ken/internal/support/seq"
)

// way leads from some control points to a `do`, or to the end of the program, past commands that end without a step.
type way struct {
	do     *Do          // nil if it leads to the end
	values Substitution // of the variables at the `do`: a new variable for each that is picked, and else its fluent
	picked []*Variable  // as the program has them
	held   []*Variable  // those that may have a value before, and no longer be needed
	at     And          // tests the counters, innermost first
	tests  []Condition
	to     map[*thread]*node // where each thread that it moves is afterwards
}

// move sends a thread to a point. A way is built from its `do` backwards, so the first word on a thread stands.
func (w *way) move(t *thread, point *node) {
	if _, isMoved := w.to[t]; !isMoved {
		w.to[t] = point
	}
}

// restart sends the threads inside a node, if it has any, to their starts.
func (w *way) restart(n *node) {
	if n != nil {
		for _, t := range n.nested {
			w.move(t, t.points[0])
		}
	}
}

// leave gives up a control point, with all the threads inside it.
func (w *way) leave(point *node) {
	if point == nil {
		return
	}
	w.restart(point)
	w.held = union(w.held, point.live)
	for _, t := range point.nested {
		for _, inner := range t.points {
			if inner != nil {
				w.held = union(w.held, inner.live)
			}
		}
	}
}

// keeps returns the condition, on the counters before the step, for v to be free in what it leaves of a thread.
func (w *way) keeps(v *Variable, t *thread) Formula {
	at := func(point *node) Formula {
		if !point.isParallel() {
			return Bool(point.needs(v))
		}
		inside := seq.Map(point.threads, func(inner *thread) Formula { return w.keeps(v, inner) })
		return Disjoin(append(inside, Bool(point.next.needs(v)))...)
	}
	if point, isMoved := w.to[t]; isMoved {
		return at(point)
	}
	var cases []Formula
	for place, point := range t.points {
		cases = append(cases, Conjoin(t.isAt(place), at(point)))
	}
	return Disjoin(cases...)
}

// scene is what is known of the state in which a command is reached.
type scene struct {
	values Substitution
	// resumed says that the command is a control point, so that the threads in it are wherever their counters say.
	resumed bool
}

func (s scene) afresh() scene { return scene{values: s.values} }

// origins returns the points at which a thread may be, and the test for each.
func (s scene) origins(t *thread) (points []*node, tests []Formula) {
	if !s.resumed {
		return t.points[:1], []Formula{Bool(true)}
	}
	return t.points, seq.Map(seq.Range(0, len(t.points)), t.isAt)
}

// unfolder evaluates the relations Trans and Final of ConGolog on a flow graph, and leaves what depends on the belief
// as conditions. Once it has spent its budget, its answers mean nothing.
type unfolder struct{ budget int }

func (u *unfolder) spend(amount int) bool {
	u.budget -= amount
	return u.budget >= 0
}

// threadWays lists the ways to the next step of a thread.
func (u *unfolder) threadWays(t *thread, s scene) (all []*way) {
	points, tests := s.origins(t)
	for i, point := range points {
		for _, w := range u.blockWays(point, nil, s) {
			w.at, all = append(w.at, tests[i]), append(all, w)
		}
	}
	return all
}

func (u *unfolder) blockWays(from, exit *node, s scene) (all []*way) {
	var passed []Condition
	for n, here := from, s; n != exit && u.spend(1); n, here = n.next, s.afresh() {
		for _, w := range u.ways(n, here) {
			if s.resumed && (n != from || !n.isParallel()) {
				w.leave(from)
			}
			if !u.spend(len(passed) + len(w.tests) + len(w.to)) {
				return nil
			}
			w.tests, all = slices.Concat(passed, w.tests), append(all, w)
		}
		ends := u.canEnd(n, here)
		if isNever(ends) {
			break
		}
		passed = append(passed, conjuncts(ends)...)
	}
	return all
}

// ways lists the ways to a step inside one command.
func (u *unfolder) ways(n *node, s scene) (all []*way) {
	switch c := n.command.(type) {
	case *Do:
		w := &way{do: c, values: s.values, to: map[*thread]*node{n.thread: n.next}}
		w.restart(n.next)
		return []*way{w}
	case *Pick:
		values, _ := s.values.Apart(c.Vars)
		all = u.blockWays(n.blocks[0], n.exit(), scene{values: values})
		for _, w := range all {
			w.picked = slices.Concat(c.Vars, w.picked)
		}
	case *Parallel:
		var yields []Condition
		for i, t := range n.threads {
			if c.Prioritised && i > 0 {
				yields = append(yields, unless(u.threadCanStep(n.threads[i-1], s)))
			}
			for _, w := range u.threadWays(t, s) {
				if w.move(n.thread, n); !s.resumed {
					w.restart(n)
				}
				w.tests, all = append(w.tests, yields...), append(all, w)
			}
		}
	case Choose, *Repeat, *Test, Sequence:
		for _, block := range n.blocks {
			all = append(all, u.blockWays(block, n.exit(), s.afresh())...)
		}
	}
	return all
}

// ofThread says that the block from the point at which a thread is to its end passes a test.
func ofThread(t *thread, s scene, test func(from, exit *node, s scene) Condition) Condition {
	var cases []Condition
	points, tests := s.origins(t)
	for i, point := range points {
		cases = append(cases, allOf(holds(tests[i]), test(point, nil, s)))
	}
	return anyOf(cases...)
}

// ofBlocks says that some block of a command passes a test, for some values of what the command picks.
func ofBlocks(n *node, s scene, test func(from, exit *node, s scene) Condition) Condition {
	var picked []*Variable
	s = s.afresh()
	if pick, ok := n.command.(*Pick); ok {
		s.values, picked = s.values.Apart(pick.Vars)
	}
	return Quantify(picked, anyOf(seq.Map(n.blocks, func(block *node) Condition { return test(block, n.exit(), s) })...))
}

func (u *unfolder) blockCanEnd(from, exit *node, s scene) Condition {
	var each []Condition
	for n := from; n != exit && u.spend(1); n, s = n.next, s.afresh() {
		ends := u.canEnd(n, s)
		if isNever(ends) {
			return ends
		}
		each = append(each, ends)
	}
	return allOf(each...)
}

func (u *unfolder) canEnd(n *node, s scene) Condition {
	switch c := n.command.(type) {
	case *Do:
		return decided(false)
	case *Test:
		return s.values.Condition(c.Cond)
	case *Repeat:
		return decided(true)
	case *Parallel:
		return allOf(seq.Map(n.threads, func(t *thread) Condition { return ofThread(t, s, u.blockCanEnd) })...)
	case Choose, *Pick, Sequence:
	}
	return ofBlocks(n, s, u.blockCanEnd)
}

func (u *unfolder) threadCanStep(t *thread, s scene) Condition { return ofThread(t, s, u.blockCanStep) }

func (u *unfolder) blockCanStep(from, exit *node, s scene) Condition {
	if from == exit || !u.spend(1) {
		return decided(false)
	}
	steps, ends := u.canStep(from, s), u.canEnd(from, s)
	if isNever(ends) {
		return steps
	}
	return anyOf(steps, allOf(ends, u.blockCanStep(from.next, exit, s.afresh())))
}

// canStep ignores priority, which decides only which of several steps is taken.
func (u *unfolder) canStep(n *node, s scene) Condition {
	switch c := n.command.(type) {
	case *Do:
		return c.Executable(s.values)
	case *Parallel:
		return anyOf(seq.Map(n.threads, func(t *thread) Condition { return u.threadCanStep(t, s) })...)
	case Choose, *Pick, *Repeat, *Test, Sequence:
	}
	return ofBlocks(n, s, u.blockCanStep)
}

// Executable returns the condition for the command to have a step, given terms for its variables whose values are
// known and named.
func (d *Do) Executable(values Substitution) Condition {
	var unknown []*Variable
	var each []Condition
	args := Substitution{}
	for i, param := range d.Action.Params {
		if args[param] = values.Term(d.Args[i]); !IsPlainMember(d.Args[i], param.Sort) {
			v := new(*param)
			unknown, each = append(unknown, v), append(each, holds(Normal(Equal{Left: v, Right: args[param]})))
			args[param] = v
		}
	}
	return Quantify(unknown, allOf(append(each, holds(args.Formula(d.Action.Possible())))...))
}
