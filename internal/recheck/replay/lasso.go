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
	nodes []int
	steps []int              // by place in nodes: the number of the step that led there, as a report counts them
	due   [][]reference.Duty // likewise
}

// loop returns nil unless the evidence is a lasso, and its loop is made of steps that take time.
func (w *walker) loop() *loop {
	if w.evidence.Kind != result.Lasso {
		return nil
	}
	var nodes, steps []int
	node, step := w.evidence.Starts[0], 0
	for !slices.Contains(nodes, node) {
		if len(w.links[node]) != 1 {
			return nil
		}
		nodes, steps = append(nodes, node), append(steps, step)
		if w.links[node][0].move != stays {
			step++
		}
		node = w.links[node][0].to
	}
	first := slices.Index(nodes, node)
	l := &loop{walker: w, nodes: nodes[first:], steps: steps[first:]}
	for _, node := range l.nodes {
		if w.links[node][0].move == chooses {
			return nil
		}
		b := w.belief(node)
		l.due = append(l.due, b.view.Due(b.Point))
	}
	return l
}

// howFair says why the loop is fair to each duty. There is no note if there is no duty.
func (l *loop) howFair() (note []string, isFair bool) {
	start := l.belief(l.nodes[0])
	if !slices.ContainsFunc(l.nodes, func(node int) bool {
		step := l.links[node][0]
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
	const most = 3
	if len(others) > most+1 {
		others = append(others[:most], fmt.Sprintf("%d more are likewise interrupted", len(others)-most))
	}
	idle, count := start.neverDue(told)
	reasons := slices.Concat(clause(taken[:min(len(taken), most)], len(taken), "taken in the loop"), others, clause(idle, count, "never enabled in the loop"))
	if reasons == nil {
		return nil, true
	}
	return []string{"fair: " + strings.Join(reasons, "; ")}, true
}

// clause says something of so many things, of which it names some.
func clause(named []string, count int, predicate string) []string {
	words := slices.Clone(named)
	if count > len(named) {
		words = append(words, fmt.Sprintf("%d more", count-len(named)))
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
		step := l.links[l.nodes[place]][0]
		if d.In(l.fulfils(step)) {
			return "", true
		}
		if step.move != stays {
			var lasts bool
			if d, lasts = d.Carried(step.outcome.(*belief).Carry); !lasts {
				return fmt.Sprintf("is owed no longer after step %d, where its object leaves", l.steps[place]+1), false
			}
		}
		next := (place + 1) % len(l.nodes)
		if !d.Strong && !d.In(l.due[next]) {
			return fmt.Sprintf("is not enabled after step %d", l.steps[place]+1), false
		} else if place = next; place == from && d.Equal(first) {
			return "", false
		}
	}
}

// neverDue counts the duties that are not among some, and spells the first. A requirement on an infinite sort counts as
// one, and only if none of its duties is among them.
func (r *run) neverDue(due []reference.Duty) (first []string, count int) {
	for i, f := range r.view.Fairness() {
		own := slices.DeleteFunc(slices.Clone(due), func(d reference.Duty) bool { return d.Requirement != i })
		variables, all := reference.VariablesOf(f.Pattern), 1.0
		for _, x := range variables {
			all *= float64(x.Sort.Size())
		}
		example, idle := reference.Duty{Requirement: i}, int(min(all, math.MaxInt32))-len(own)
		if slices.ContainsFunc(variables, func(x *theory.Variable) bool { return !x.Sort.Finite }) {
			idle = 1 - len(own)
		} else {
			for n := 0; n == 0 && idle > 0 || example.In(own) && n <= len(own); n++ {
				example.Values = nthTuple(variables, n)
			}
		}
		if idle > 0 && count == 0 {
			first = []string{r.spell(example)}
		}
		count += max(idle, 0)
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
		if x, ok := arg.(*theory.Variable); ok && d.Values == nil {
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
