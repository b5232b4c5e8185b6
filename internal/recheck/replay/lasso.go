package replay

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/result"
)

// loop is the part of a lasso that repeats.
type loop struct {
	*walker
	turn  []int              // its stops
	steps []int              // by place in the turn: the number of the step that led there, as a report counts them
	due   [][]reference.Duty // likewise
}

// loop returns nil unless the evidence is a lasso, and its loop is made of steps that take time and that each fit
// just one remainder of the program.
func (w *walker) loop() *loop {
	if w.evidence.Kind != result.Lasso {
		return nil
	}
	var stops, steps []int
	stop, step := w.starts[0], 0
	for !slices.Contains(stops, stop) {
		links := w.stops[stop].links
		if len(links) != 1 {
			return nil
		}
		stops, steps = append(stops, stop), append(steps, step)
		if links[0].move != stays {
			step++
		}
		stop = links[0].to
	}
	first := slices.Index(stops, stop)
	l := &loop{walker: w, turn: stops[first:], steps: steps[first:]}
	for _, stop := range l.turn {
		if w.stops[stop].links[0].move == chooses {
			return nil
		}
		b := w.belief(stop)
		l.due = append(l.due, b.view.Due(b.Point))
	}
	return l
}

// howFair says why the loop is fair to each duty. There is no note if there is no duty.
func (l *loop) howFair() (note []string, isFair bool) {
	start := l.belief(l.turn[0])
	if !slices.ContainsFunc(l.turn, func(stop int) bool {
		step := l.stops[stop].links[0]
		return step.move == stays || !start.view.IsEvent(step.outcome.(*belief).via.Move.Action)
	}) {
		return nil, false
	}
	var told []reference.Duty
	var taken, others []string
	for place, duties := range l.due {
		for _, d := range duties {
			if d.In(told) {
				continue
			}
			told = append(told, d)
			switch why, isTaken := l.ending(place, d); {
			case isTaken:
				taken = append(taken, start.spell(d))
			case why == "":
				return nil, false
			default:
				others = append(others, start.spell(d)+" "+why)
			}
		}
	}
	if len(others) > mostNamed+1 {
		others = append(others[:mostNamed], fmt.Sprintf("%d more are likewise interrupted", len(others)-mostNamed))
	}
	idle, count := start.neverDue(told)
	reasons := slices.Concat(clause(taken, len(taken), "taken in the loop"), others, clause(idle, count, "never enabled in the loop"))
	if reasons == nil {
		return nil, true
	}
	return []string{"fair: " + strings.Join(reasons, "; ")}, true
}

// mostNamed is how many duties a clause names before it counts the rest, unless the rest is just one.
const mostNamed = 3

// clause says something of so many duties, given the first few.
func clause(words []string, count int, predicate string) []string {
	if count > mostNamed+1 {
		words = append(words[:mostNamed:mostNamed], fmt.Sprintf("%d more", count-mostNamed))
	}
	last := len(words) - 1
	switch count {
	case 0:
		return nil
	case 1:
		return []string{words[0] + " is " + predicate}
	}
	return []string{strings.Join(words[:last], ", ") + " and " + words[last] + " are " + predicate}
}

// ending follows a duty round the loop, through its renamings, from a place where it is due until it ends. It says
// how, unless that is by a step that fulfils it. If it never ends, both results are zero.
func (l *loop) ending(from int, first reference.Duty) (why string, isTaken bool) {
	for place, d := from, first; ; {
		step := l.stops[l.turn[place]].links[0]
		if d.In(l.fulfils(step)) {
			return "", true
		}
		if step.move != stays {
			var lasts bool
			if d, lasts = d.Carried(step.outcome.(*belief).Carry); !lasts {
				return fmt.Sprintf("is owed no longer after step %d, where its object leaves, and each turn takes a new one", l.steps[place]+1), false
			}
		}
		next := (place + 1) % len(l.turn)
		if !d.Strong && !d.In(l.due[next]) {
			return fmt.Sprintf("is not enabled after step %d", l.steps[place]+1), false
		} else if place = next; place == from && d.Equal(first) {
			return "", false
		}
	}
}

// neverDue counts the duties that are not among some, and spells the first few. A requirement on an infinite sort counts
// as one, and only if none of its duties is among them.
func (r *run) neverDue(due []reference.Duty) (first []string, count int) {
	for i, f := range r.view.Fairness() {
		own := slices.DeleteFunc(slices.Clone(due), func(d reference.Duty) bool { return d.Requirement != i })
		variables, all := reference.VariablesOf(f.Pattern), 1.0
		for _, x := range variables {
			all *= float64(x.Sort.Size())
		}
		if slices.ContainsFunc(variables, func(x *theory.Variable) bool { return !x.Sort.Finite }) {
			variables, all = nil, 1
		}
		duties := int(min(all, math.MaxInt32))
		if duties <= len(own) {
			continue
		}
		count += duties - len(own)
		for n := 0; n < duties && len(first) <= mostNamed; n++ {
			if d := (reference.Duty{Requirement: i, Values: nthTuple(variables, n)}); !d.In(own) {
				first = append(first, r.spell(d))
			}
		}
	}
	return first, count
}

// nthTuple counts through the values of some variables of finite sorts.
func nthTuple(variables []*theory.Variable, n int) []theory.Object {
	values := make([]theory.Object, len(variables))
	for i, x := range slices.Backward(variables) {
		values[i], n = x.Sort.Member(n%x.Sort.Size()), n/x.Sort.Size()
	}
	return values
}

// spell writes the pattern of a duty with its values or, if it has none, with its variables.
func (r *run) spell(d reference.Duty) string {
	pattern := r.module.Theory.Fairness[d.Requirement].Pattern
	if !slices.ContainsFunc(pattern.Args, func(arg theory.Term) bool { return arg != nil }) {
		return pattern.Action.Name
	}
	var args []string
	for _, arg := range pattern.Args {
		text := "_"
		if x, ok := arg.(*theory.Variable); ok && len(d.Values) == 0 {
			text = x.Name
		} else if ok {
			text = d.Values[slices.Index(reference.VariablesOf(pattern), x)].String()
		} else if o, ok := theory.Literal(arg); ok {
			text = o.String()
		}
		args = append(args, text)
	}
	return pattern.Action.Name + "(" + strings.Join(args, ", ") + ")"
}
