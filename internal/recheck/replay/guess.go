package replay

import (
	"errors"
	"slices"
)

// guesses is an and-or graph. Under a program a step may fit several remainders, so a replay goes on from each, and
// the evidence is valid if some choice among them never comes to a fault.
type guesses struct {
	list []guess
	// isForced says that there is no program, and so nothing to choose: the first fault is final.
	isForced bool
}

// guess is a place that a replay has come to, with one remainder.
type guess struct {
	steps int     // on a shortest way here
	needs [][]way // for each step from here, the ways of taking it, of which one must work
	fault error
	// lasts is the steps of the guess that has the fault. Of several faults, the latest is the most telling.
	lasts int
}

// way lists the guesses to which the outcomes of a step lead.
type way []int

func (g *guesses) add(steps int) int {
	g.list = append(g.list, guess{steps: steps})
	return len(g.list) - 1
}

// need records the ways of taking one step from a guess. There is at least one.
func (g *guesses) need(from int, ways ...way) { g.list[from].needs = append(g.list[from].needs, ways) }

// note records an Invalid as the fault of a guess, and returns any error that ends the replay.
func (g *guesses) note(at int, err error) error {
	if g.isForced || !isInvalid(err) {
		return err
	}
	g.list[at].fault, g.list[at].lasts = err, g.list[at].steps
	return nil
}

func isInvalid(err error) bool {
	_, is := errors.AsType[Invalid](err)
	return is
}

// eachWay calls take on each option, and returns what it made of those that work. If none does, it returns the
// first one's fault.
func eachWay[O, R any](options []O, take func(O) (R, error)) (results []R, fault error) {
	for _, option := range options {
		switch r, err := take(option); {
		case err == nil:
			results = append(results, r)
		case !isInvalid(err):
			return nil, err
		case fault == nil:
			fault = err
		}
	}
	if results != nil {
		return results, nil
	}
	return nil, fault
}

// spreadFaults gives one to each guess that cannot keep away from them.
func (g *guesses) spreadFaults() {
	for again := !g.isForced; again; {
		again = false
		for i, at := range slices.Backward(g.list) {
			if at.fault != nil {
				continue
			}
			if n := slices.IndexFunc(at.needs, func(ways []way) bool { return !slices.ContainsFunc(ways, g.works) }); n >= 0 {
				cause := g.latestFault(slices.Concat(at.needs[n]...))
				g.list[i].fault, g.list[i].lasts, again = cause.fault, cause.lasts, true
			}
		}
	}
}

func (g *guesses) works(w way) bool {
	return !slices.ContainsFunc(w, func(to int) bool { return g.list[to].fault != nil })
}

func (g *guesses) latestFault(among []int) (latest guess) {
	for _, i := range among {
		if at := g.list[i]; at.fault != nil && (latest.fault == nil || at.lasts > latest.lasts) {
			latest = at
		}
	}
	return latest
}

// reachable lists, breadth first, the guesses to which ways that work lead from some starts.
func (g *guesses) reachable(starts ...int) (reached []int) {
	seen := make([]bool, len(g.list))
	reach := func(w way) {
		for _, to := range w {
			if !seen[to] {
				seen[to], reached = true, append(reached, to)
			}
		}
	}
	reach(starts)
	for i := 0; i < len(reached); i++ {
		for _, w := range slices.Concat(g.list[reached[i]].needs...) {
			if g.works(w) {
				reach(w)
			}
		}
	}
	return reached
}
