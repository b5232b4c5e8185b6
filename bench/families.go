package main

import (
	"fmt"
	"strings"
)

// safeAndHome asks for an invariant, and that some states can always be reached again.
func safeAndHome(safe, home string) string {
	return fmt.Sprintf("property safe: AG holds(%s)\nproperty home: AG EF holds(%s)\n", safe, home)
}

// philosophers dine at a round table, and take their two forks in either order. Fork p is on the left of philosopher p.
// They can deadlock, 2n steps from the start.
func philosophers(n int) string {
	table := joined(1, n, ", ", func(p int) string { return fmt.Sprintf("(P%d, P%d)", p, p%n+1) })
	return `sort Philosopher = {` + numbered("P", n) + `}
rigid Beside(p: Philosopher, q: Philosopher)
fluent Hungry(p: Philosopher), HasLeft(p: Philosopher), HasRight(p: Philosopher), InUse(fork: Philosopher)
init Beside = {` + table + `} & Hungry = {} & HasLeft = {} & HasRight = {} & InUse = {}

action hunger(p)        { pre !Hungry(p)  add Hungry(p) }
action take_left(p)     { pre Hungry(p) & !HasLeft(p) & !InUse(p)  add HasLeft(p)  add InUse(p) }
action take_right(p, q) { pre Beside(p, q) & Hungry(p) & !HasRight(p) & !InUse(q)  add HasRight(p)  add InUse(q) }
action eat(p, q) {
  pre Beside(p, q) & Hungry(p) & HasLeft(p) & HasRight(p)
  del Hungry(p)  del HasLeft(p)  del HasRight(p)  del InUse(p)  del InUse(q)
}
` + safeAndHome("forall p, q. Beside(p, q) -> !(HasRight(p) & HasLeft(q))", "Hungry = {}")
}

// transition is one of a Petri net. It moves one token from each of some places, and one to each of others.
type transition struct {
	name     string
	from, to []string
}

// kanbanNet is the net of Ciardo and Tilgner. In each of four cells a card is free, or goes with a part that is being
// worked on, has been rejected or is done. The first cell feeds the middle two at once, and they feed the last.
func kanbanNet() (places []string, net []transition) {
	add := func(name, from, to string) {
		net = append(net, transition{name: name, from: strings.Fields(from), to: strings.Fields(to)})
	}
	add("enter", "Free1", "Working1")
	add("split", "Done1 Free2 Free3", "Free1 Working2 Working3")
	add("merge", "Done2 Done3 Free4", "Free2 Free3 Working4")
	add("exit", "Done4", "Free4")
	for _, cell := range []string{"1", "2", "3", "4"} {
		places = append(places, "Free"+cell, "Working"+cell, "Rejected"+cell, "Done"+cell)
		add("reject"+cell, "Working"+cell, "Rejected"+cell)
		add("rework"+cell, "Rejected"+cell, "Working"+cell)
		add("accept"+cell, "Working"+cell, "Done"+cell)
	}
	return places, net
}

func tokensAtFirst(place string, cards int) int {
	if strings.HasPrefix(place, "Free") {
		return cards
	}
	return 0
}

// kanban has so many cards a cell, and counts them with relations alone.
func kanban(cards int) string {
	places, net := kanbanNet()
	var text strings.Builder
	fmt.Fprintf(&text, `sort Place = {%s}
sort Number = {N0, %s}
rigid Next(m: Number, n: Number)
fluent Tokens(p: Place, n: Number)
init Next = {%s} & Tokens = {%s}
`, strings.Join(places, ", "), numbered("N", cards),
		joined(1, cards, ", ", func(n int) string { return fmt.Sprintf("(N%d, N%d)", n-1, n) }),
		joined(0, len(places)-1, ", ", func(i int) string { return fmt.Sprintf("(%s, N%d)", places[i], tokensAtFirst(places[i], cards)) }))
	const change = "  forall m, n { when Tokens(%[1]s, m) & %[2]s { del Tokens(%[1]s, m)  add Tokens(%[1]s, n) } }\n"
	for _, t := range net {
		fmt.Fprintf(&text, "action %s {\n  pre !Tokens(%s, N0)\n", t.name, strings.Join(t.from, ", N0) & !Tokens("))
		for _, place := range t.from {
			fmt.Fprintf(&text, change, place, "Next(n, m)")
		}
		for _, place := range t.to {
			fmt.Fprintf(&text, change, place, "Next(m, n)")
		}
		text.WriteString("}\n")
	}
	return text.String() + safeAndHome("forall n. Tokens(Free2, n) <=> Tokens(Free3, n)", each(1, 4, fmt.Sprintf("Tokens(Free%%d, N%d)", cards), " & "))
}

// gripper is a robot with two hands, which carries balls between two rooms.
func gripper(balls int) string {
	return `sort Ball = {` + numbered("B", balls) + `}
sort Room = {East, West}
sort Hand = {Left, Right}
fluent Here(r: Room), Lies(b: Ball, r: Room), Holds(h: Hand, b: Ball), Full(h: Hand)
init Here = {East} & Lies = {` + each(1, balls, "(B%d, East)", ", ") + `} & Holds = {} & Full = {}

action walk(from, to) { pre Here(from) & from != to  del Here(from)  add Here(to) }
action pick(b, r, h)  { pre Here(r) & Lies(b, r) & !Full(h)  del Lies(b, r)  add Holds(h, b)  add Full(h) }
action drop(b, r, h)  { pre Here(r) & Holds(h, b)  del Holds(h, b)  del Full(h)  add Lies(b, r) }
` + safeAndHome("forall h. count(b. Holds(h, b)) <= 1", "forall b. Lies(b, West)")
}

// exclusiveLock asks whether relationalLock keeps all but one process out, and whether all can go back to the start.
func exclusiveLock(n int) string {
	return relationalLock(n) + safeAndHome(fmt.Sprintf("count(p. At(p, L%d)) <= 1", n), "forall p. At(p, L0)")
}

// blocks stacks n blocks in every way. Each depends on all the others, so diagrams gain little.
func blocks(n int) string {
	return `sort Block = {` + numbered("B", n) + `}
fluent On(top: Block, below: Block)
init On = {}

action put(x, y) { pre x != y & !On(_, x) & !On(_, y)  del On(x, _)  add On(x, y) }
action clear(x)  { pre On(x, _) & !On(_, x)  del On(x, _) }
` + safeAndHome("forall x, y. On(x, y) -> !On(y, x)", "On = {}")
}
