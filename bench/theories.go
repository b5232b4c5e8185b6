package main

import (
	"fmt"
	"strings"

	"ken.example/ken"
)

// numbered lists prefix1, prefix2 and so on.
func numbered(prefix string, n int) string { return each(1, n, prefix+"%d", ", ") }

// each formats the numbers from first to last, and joins the results.
func each(first, last int, format, separator string) string {
	return joined(first, last, separator, func(i int) string { return fmt.Sprintf(format, i) })
}

func joined(first, last int, separator string, text func(int) string) string {
	var parts []string
	for i := first; i <= last; i++ {
		parts = append(parts, text(i))
	}
	return strings.Join(parts, separator)
}

func example(name string) string {
	e, _ := ken.FindExample(name) // the names here are those of built-in examples
	return e.Text
}

// line is a factory in which everything is known: items come in at the dock, move between places, and
// can be painted at one and inspected at another.
func line(holds int) string {
	return `sort Place = {` + numbered("Hold", holds) + `, Booth, Dock}
sort Item
fluent At(x: Item, p: Place), Painted(x: Item), Inspected(x: Item)
init At = {} & Painted = {} & Inspected = {}

action move(x, p) { pre At(x, _) & !At(_, p)     del At(x, _)  add At(x, p) }
action arrive(x)  { pre !At(x, _) & !At(_, Dock) add At(x, Dock) }
action ship(x)    { pre At(x, Dock)              del At(x, _)  del Painted(x)  del Inspected(x) }
action paint(x)   { pre At(x, Booth)             add Painted(x) }
action inspect(x) { pre At(x, Hold1)             add Inspected(x) }

property last_in_is_new: AG holds((forall p. At(_, p)) -> !exists x. At(x, Dock) & (Painted(x) | Inspected(x)))
property can_clear: AG EF holds(At = {})
`
}

// links has a state for each directed graph on so many nodes or fewer.
func links(nodes int) string {
	return strings.Replace(example("links"), "count(Live) < 4", fmt.Sprint("count(Live) < ", nodes), 1)
}

// lamps has many worlds a belief: nothing is known of any lamp until the agent switches or reads it.
func lamps(n int) string {
	return `sort Lamp = {` + numbered("L", n) + `}
fluent On(l: Lamp)
init unknown On

action off(l)  { del On(l) }
action flip(l) { when On(l) { del On(l) } else { add On(l) } }
action read(l) { senses On(l) }
`
}

// loans has a ternary fluent over infinite sorts: who has lent what to whom.
func loans(most int) string {
	return fmt.Sprintf(`sort Person
sort Thing
fluent Lent(from: Person, thing: Thing, to: Person)
init Lent = {}

action lend(a, t, b) { pre a != b & !Lent(a, t, b) & count(Lent) < %d  add Lent(a, t, b) }
action return(a, t, b) { pre Lent(a, t, b)  del Lent(a, t, b) }
`, most)
}

// functionalLine is line, with the place of an item as a function.
func functionalLine(holds int) string {
	return `sort Place = {` + numbered("Hold", holds) + `, Booth, Dock}
sort Item
fluent At(x: Item): Place?, Painted(x: Item), Inspected(x: Item)
def Free(p) := !exists x. At(x) = p
init At = {} & Painted = {} & Inspected = {}
action move(x, p) { pre At(x) != none & Free(p)    At(x) := p }
action arrive(x)  { pre At(x) = none & Free(Dock)  At(x) := Dock }
action ship(x)    { pre At(x) = Dock               At(x) := none  del Painted(x)  del Inspected(x) }
action paint(x)   { pre At(x) = Booth              add Painted(x) }
action inspect(x) { pre At(x) = Hold1              add Inspected(x) }
`
}

// filterLock is Peterson's lock for n processes ("Myths about the mutual exclusion problem", 1981), with the test
// for waiting as one step. Level n is the critical section.
func filterLock(n int) string {
	return fmt.Sprintf(`param N = %d
sort Proc = 1..N
fluent Level(p: Proc): 0..N, Raised(p: Proc), Victim(l: 1..N - 1): Proc?
init Raised = {} & Victim = {} & forall p. Level(p) = 0
action raise(p) {
  pre Level(p) < N & !Raised(p)
  pre Victim(Level(p)) != p | forall q. q != p -> Level(q) < Level(p)
  Level(p) := Level(p) + 1
  when Level(p) < N - 1 { add Raised(p) }
}
action yield(p) { pre Raised(p) & Level(p) > 0 & Level(p) < N  del Raised(p)  Victim(Level(p)) := p }
action leave(p) { pre Level(p) = N  Level(p) := 0 }
fair forall p. raise(p), yield(p), leave(p)
property no_starvation: AG (holds(Level(1) > 0) -> AF holds(Level(1) = N))
`, n)
}

// relationalLock is filterLock with no number and no function.
func relationalLock(n int) string {
	var next, below []string
	for a := range n {
		next = append(next, fmt.Sprintf("(L%d, L%d)", a, a+1))
		for b := a + 1; b <= n; b++ {
			below = append(below, fmt.Sprintf("(L%d, L%d)", a, b))
		}
	}
	return fmt.Sprintf(`sort Level = {L0, %s}
sort Proc = {%s}
rigid Next(a: Level, b: Level), Below(a: Level, b: Level)
fluent At(p: Proc, l: Level), Raised(p: Proc), Victim(l: Level, p: Proc)
init Next = {%s} & Below = {%s}
init Raised = {} & Victim = {} & forall p, l. At(p, l) <=> l = L0
action raise(p, a, b) {
  pre At(p, a) & Next(a, b) & !Raised(p)
  pre !Victim(a, p) | forall q, c. q != p & At(q, c) -> Below(c, a)
  del At(p, a)  add At(p, b)
  when b != L%[5]d { add Raised(p) }
}
action yield(p, a) { pre At(p, a) & Raised(p)  del Raised(p)  del Victim(a, _)  add Victim(a, p) }
action leave(p) { pre At(p, L%[5]d)  del At(p, L%[5]d)  add At(p, L0) }
`, numbered("L", n), numbered("P", n), strings.Join(next, ", "), strings.Join(below, ", "), n)
}

// counter counts up to a number and down again, in a range that may be much wider.
func counter(widest, reached int) string {
	return fmt.Sprintf(`fluent X: 0..%d
init X = 0
action up   { pre X < %d  X := X + 1 }
action down { pre X > 0  X := X - 1 }
property can_return: AG EF holds(X = 0)
`, widest, reached)
}

// latches has 2ⁿ states. A latch can be reset only while the next is off, so that the first is reset at all rests on
// every one of the n requirements of strong fairness.
func latches(n int, property string) string {
	return fmt.Sprintf(`fluent On(i: 1..%d)
init On = {}
action set(i)   { pre !On(i)  add On(i) }
action reset(i) { pre On(i) & !On(i + 1)  del On(i) }
strongly fair forall i. reset(i)
property p: %s
`, n, property)
}
