package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// smvModel is a system for NuSMV, with an invariant and an AG EF. Each family has the fastest of several encodings.
type smvModel struct {
	text  string
	order []string // of the variables, at first
	flags []string
}

// declare adds a variable, which goes last in the order.
func (m *smvModel) declare(name, values, initial string) {
	m.text += fmt.Sprintf("VAR %s: %s;\nINIT %[1]s = %[3]s\n", name, values, initial)
	m.order = append(m.order, name)
}

func (m *smvModel) ask(safe, home string) smvModel {
	m.text = fmt.Sprintf("MODULE main\n%sINVARSPEC %s\nCTLSPEC AG EF (%s)\n", m.text, safe, home)
	return *m
}

// command is a guarded command. The variables that it does not set keep their values.
type command struct {
	guard string
	sets  map[string]string
}

// interleave makes one transition relation of some commands. That beats choosing the command by an input variable. It also
// lets the system idle, as NuSMV wants no dead end; neither the states nor the verdicts change.
func (m *smvModel) interleave(commands []command) {
	var text strings.Builder
	text.WriteString("TRANS FALSE\n")
	for _, c := range append(commands, command{guard: "TRUE"}) {
		text.WriteString("  | " + c.guard)
		for _, variable := range m.order {
			fmt.Fprintf(&text, " & next(%s) = %s", variable, cmp.Or(c.sets[variable], variable))
		}
		text.WriteString("\n")
	}
	m.text += text.String()
}

// smvLine has the encoding of spinLine. The item that moves is an input, so each place has a relation of its own.
func smvLine(holds int) smvModel {
	booth, dock := holds, holds+1
	m := smvModel{
		text:  fmt.Sprintf("IVAR step: {move, arrive, ship, paint, inspect}; from: 0..%d; to: 0..%[1]d; item: 1..4;\n", dock),
		order: []string{"step", "from", "to", "item"},
	}
	special := map[int]string{
		0:     "step = inspect: p%[1]d in {1, 2} & next(p%[1]d) = p%[1]d + 2;",
		booth: "step = paint: p%[1]d in {1, 3} & next(p%[1]d) = p%[1]d + 1;",
		dock:  "step = arrive: p%[1]d = 0 & next(p%[1]d) = 1; step = ship: p%[1]d != 0 & next(p%[1]d) = 0;",
	}
	for p := range dock + 1 {
		m.declare(fmt.Sprint("p", p), "0..4", "0")
		m.text += fmt.Sprintf(`TRANS case
  step = move & from = %[1]d: to != %[1]d & p%[1]d = item & next(p%[1]d) = 0;
  step = move & to = %[1]d: p%[1]d = 0 & next(p%[1]d) = item;
  `+special[p]+`
  TRUE: next(p%[1]d) = p%[1]d;
esac
`, p)
	}
	return m.ask(fmt.Sprintf("%s | p%d <= 1", each(0, booth, "p%d = 0", " | "), dock), each(0, dock, "p%d = 0", " & "))
}

// smvPhilosophers has no variable for a fork, since the hands beside it say whether it is in use.
func smvPhilosophers(n int) smvModel {
	var m smvModel
	var commands []command
	for p := range n {
		left, hungry, right := fmt.Sprint("left", p), fmt.Sprint("hungry", p), fmt.Sprint("right", p)
		for _, variable := range []string{left, hungry, right} {
			m.declare(variable, "boolean", "FALSE")
		}
		commands = append(commands,
			command{guard: "!" + hungry, sets: map[string]string{hungry: "TRUE"}},
			command{guard: fmt.Sprintf("%s & !right%d", hungry, (p+n-1)%n), sets: map[string]string{left: "TRUE"}},
			command{guard: fmt.Sprintf("%s & !left%d", hungry, (p+1)%n), sets: map[string]string{right: "TRUE"}},
			command{guard: left + " & " + right, sets: map[string]string{left: "FALSE", hungry: "FALSE", right: "FALSE"}})
	}
	m.interleave(commands)
	return m.ask(joined(0, n-1, " & ", func(p int) string { return fmt.Sprintf("!(right%d & left%d)", p, (p+1)%n) }), each(0, n-1, "!hungry%d", " & "))
}

// smvKanban needs no guards, as a count cannot leave its range.
func smvKanban(cards int) smvModel {
	var m smvModel
	places, net := kanbanNet()
	for _, place := range places {
		m.declare(place, fmt.Sprint("0..", cards), strconv.Itoa(tokensAtFirst(place, cards)))
	}
	var commands []command
	for _, t := range net {
		sets := map[string]string{}
		for _, place := range t.from {
			sets[place] = place + " - 1"
		}
		for _, place := range t.to {
			sets[place] = place + " + 1"
		}
		commands = append(commands, command{guard: "TRUE", sets: sets})
	}
	m.interleave(commands)
	return m.ask("Free2 = Free3", each(1, 4, "Free%d = "+strconv.Itoa(cards), " & "))
}

// smvGripper has one variable a ball, for the room or the hand that it is in.
func smvGripper(balls int) smvModel {
	var m smvModel
	m.declare("here", "{east, west}", "east")
	m.declare("left_full", "boolean", "FALSE")
	m.declare("right_full", "boolean", "FALSE")
	commands := []command{
		{guard: "here = east", sets: map[string]string{"here": "west"}},
		{guard: "here = west", sets: map[string]string{"here": "east"}},
	}
	for b := range balls {
		ball := fmt.Sprint("b", b)
		m.declare(ball, "{east, west, left, right}", "east")
		for _, hand := range []string{"left", "right"} {
			full := hand + "_full"
			commands = append(commands,
				command{guard: "!" + full + " & " + ball + " = here", sets: map[string]string{ball: hand, full: "TRUE"}},
				command{guard: ball + " = " + hand, sets: map[string]string{ball: "here", full: "FALSE"}})
		}
	}
	m.interleave(commands)
	return m.ask(fmt.Sprintf("count(%s) <= 1 & count(%s) <= 1", each(0, balls-1, "b%d = left", ", "), each(0, balls-1, "b%d = right", ", ")),
		each(0, balls-1, "b%d = west", " & "))
}

// smvLock chooses the process by an input, which idles if it must wait. A victim of 0 is none. NuSMV is faster here if it
// does not first find the reachable states.
func smvLock(n int) smvModel {
	m := smvModel{text: fmt.Sprintf("IVAR who: 1..%d;\n", n), order: []string{"who"}, flags: []string{"-df"}}
	for p := 1; p <= n; p++ {
		m.declare(fmt.Sprint("level", p), fmt.Sprint("0..", n), "0")
		m.declare(fmt.Sprint("raised", p), "boolean", "FALSE")
		spared := joined(1, n-1, " | ", func(l int) string { return fmt.Sprintf("level%d = %d & victim%[2]d != %[1]d", p, l) })
		ahead := joined(1, n-1, " & ", func(i int) string { return fmt.Sprintf("level%d < level%d", (p+i-1)%n+1, p) })
		m.text += fmt.Sprintf(`DEFINE rises%[1]d := who = %[1]d & !raised%[1]d & (level%[1]d = 0 | %[3]s | %[4]s);
ASSIGN next(level%[1]d) := case who = %[1]d & level%[1]d = %[2]d: 0; rises%[1]d & level%[1]d < %[2]d: level%[1]d + 1; TRUE: level%[1]d; esac;
  next(raised%[1]d) := case rises%[1]d: level%[1]d < %[2]d - 1; who = %[1]d: FALSE; TRUE: raised%[1]d; esac;
`, p, n, spared, ahead)
	}
	for l := 1; l < n; l++ {
		m.declare(fmt.Sprint("victim", l), fmt.Sprint("0..", n), "0")
		yields := joined(1, n, " ", func(p int) string { return fmt.Sprintf("who = %d & raised%[1]d & level%[1]d = %d: %[1]d;", p, l) })
		m.text += fmt.Sprintf("ASSIGN next(victim%d) := case %s TRUE: victim%[1]d; esac;\n", l, yields)
	}
	return m.ask("count("+each(1, n, "level%d = "+strconv.Itoa(n), ", ")+") <= 1", each(1, n, "level%d = 0", " & "))
}
