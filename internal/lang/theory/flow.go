package theory

import (
	"slices"

	"ken.example/ken/internal/support/seq"
)

// node is a command other than a Sequence, in the flow graph of a program.
//
// No command occurs twice, so what follows one is fixed, and what is left of a thread is told by its first pending
// command: its control point. A nil node is the end of a thread.
type node struct {
	command Command
	thread  *thread
	next    *node       // after the last command of a repeat's body, the repeat
	live    []*Variable // free in the commands from here to the end of the thread

	blocks  []*node   // where each branch of a Choose, or the body of a Pick or a Repeat, starts
	threads []*thread // of a Parallel
	nested  []*thread // those, and all the threads inside them
}

// exit returns the node at which the blocks are over.
func (n *node) exit() *node {
	if _, ok := n.command.(*Repeat); ok {
		return n
	}
	return n.next
}

func (n *node) isParallel() bool { return n != nil && len(n.threads) > 0 }

func (n *node) needs(v *Variable) bool { return n != nil && slices.Contains(n.live, v) }

// thread is the whole program, or a thread of a Parallel. Unless that Parallel is the control point of the thread
// around it, a thread is at its start.
type thread struct {
	points  []*node // at which it can be between steps, with the start first
	counter *Fluent // the place in points; nil if there is only one
}

// newThread makes the flow graph of a command. It returns its thread, and then all those inside it.
func newThread(c Command) []*thread {
	t := new(thread)
	t.points = []*node{t.link(c, nil)}
	return append([]*thread{t}, t.survey(t.points[0], nil)...)
}

// link returns the node at which c starts, given the one that follows it.
func (t *thread) link(c Command, next *node) *node {
	if commands, ok := c.(Sequence); ok {
		for _, each := range slices.Backward(commands) {
			next = t.link(each, next)
		}
		return next
	}
	n := &node{command: c, thread: t, next: next, live: FreeVariables(reads(c))}
	if next != nil {
		n.live = union(next.live, n.live)
	}
	switch c := c.(type) {
	case Choose:
		n.blocks = seq.Map(c, func(branch Command) *node { return t.link(branch, next) })
	case *Pick:
		n.blocks = []*node{t.link(c.Body, next)}
	case *Repeat:
		n.blocks = []*node{t.link(c.Body, n)}
	case *Parallel:
		for _, each := range c.Threads {
			all := newThread(each)
			n.threads, n.nested = append(n.threads, all[0]), append(n.nested, all...)
		}
	case *Do, *Test, Sequence:
	}
	return n
}

// survey adds the control points that steps of a block lead to, and returns the threads inside it.
func (t *thread) survey(from, exit *node) (nested []*thread) {
	for n := from; n != exit; n = n.next {
		if _, ok := n.command.(*Do); ok {
			t.points = union(t.points, []*node{n.next})
		} else if n.isParallel() {
			t.points, nested = union(t.points, []*node{n}), append(nested, n.nested...)
		}
		for _, block := range n.blocks {
			nested = append(nested, t.survey(block, n.exit())...)
		}
	}
	return nested
}

// union leaves its arguments as they are.
func union[T comparable](set, more []T) []T {
	set = slices.Clip(set)
	for _, item := range more {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}

// isAt says that the thread is at one of its points.
func (t *thread) isAt(place int) Formula {
	if t.counter == nil {
		return Bool(true)
	}
	return Equal{Left: &Apply{Function: t.counter}, Right: Number(place)}
}

// left returns what is left of the thread in a world.
func (t *thread) left(w World) Command {
	point := t.points[0]
	if i := slices.IndexFunc(w, func(f Fact) bool { return f.Fluent == t.counter }); i >= 0 {
		if place := w[i].Args[0].Index; place < len(t.points) {
			point = t.points[place]
		} else {
			point = nil // the program is done
		}
	}
	var pending Sequence
	for n := point; n != nil; n = n.next {
		if p, ok := n.command.(*Parallel); ok && n == point {
			threads := seq.Map(n.threads, func(each *thread) Command { return each.left(w) })
			pending = append(pending, &Parallel{Threads: threads, Prioritised: p.Prioritised, Members: p.Members})
		} else {
			pending = append(pending, n.command)
		}
	}
	return pending
}

// Reads returns a formula that reads all that the conditions and arguments of the program do.
func (p *Program) Reads() Formula { return reads(p.Body) }

// reads returns a formula with the fluents and the free variables of a command.
func reads(c Command) Formula {
	switch c := c.(type) {
	case *Do:
		return Reading(c.Args...)
	case *Test:
		return Read(c.Cond)
	case Sequence:
		return And(seq.Map(c, reads))
	case Choose:
		return And(seq.Map(c, reads))
	case *Pick:
		return Exists{Vars: c.Vars, Body: reads(c.Body)}
	case *Repeat:
		return reads(c.Body)
	case *Parallel:
		return And(seq.Map(c.Threads, reads))
	}
	return Bool(true)
}
