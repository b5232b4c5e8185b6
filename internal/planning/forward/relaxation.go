package forward

import (
	"math"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/heap"
	"ken.example/ken/internal/support/meter"
)

const (
	// DeadEnd is the estimate where not even the relaxation has a plan. It is a proof, given what is Excluded.
	DeadEnd = math.MaxInt32
	// Excluded is the weight of an action that no relaxed plan may use.
	Excluded = -1

	maxDistance = 1 << 29 // sums are cut off here, so they cannot overflow
)

// Relaxation finds relaxed plans (Hoffmann and Nebel, JAIR 2001) from the best supporters under the additive heuristic
// (Keyder and Geffner, ECAI 2008). At first it aims at the task's goal, and each action weighs 1, whatever it costs.
type Relaxation struct {
	graph    *Graph
	meter    *meter.Meter
	operator []int32   // by action, or -1 if it gives nothing
	fresh    []counter // by operator, before anything is reached
	weights  []int32   // by operator
	goal     []int32
	isGoal   []bool  // by fact
	guards   *guards // nil until there are any

	counters  []counter
	unreached []label
	labels    []label // by fact
	queue     heap.Radix
	facts     []int32

	used      []int32 // the operators of the last relaxed plan
	isUsed    []bool
	plan      []int32
	preferred []int32
}

type counter struct{ missing, sum int32 }

type label struct{ distance, supporter int32 }

const given = -1 // the supporter of a fact that holds at the start

// NewRelaxation takes the graph of the task, which many may share.
func NewRelaxation(t *task.Task, g *Graph, m *meter.Meter) *Relaxation {
	operators := len(g.Actions)
	r := &Relaxation{
		graph: g, meter: m,
		operator: slices.Repeat([]int32{-1}, len(t.Actions)),
		fresh:    make([]counter, operators), counters: make([]counter, operators),
		weights: make([]int32, operators), isUsed: make([]bool, operators),
		unreached: slices.Repeat([]label{{distance: DeadEnd}}, g.Facts),
		labels:    make([]label, g.Facts), isGoal: make([]bool, g.Facts),
	}
	for o, action := range g.Actions {
		r.fresh[o].missing = int32(len(g.Needs.At(int32(o))))
		if action != NoAction {
			r.operator[action] = int32(o)
			r.SetWeight(int(action), 1)
		}
	}
	r.AimAtGoal()
	return r
}

// SetWeight says what an action counts for from now on: 0 or more, or Excluded.
func (r *Relaxation) SetWeight(action, weight int) {
	o := r.operator[action]
	if o < 0 {
		return
	}
	r.weights[o] = int32(min(weight, maxDistance))
	r.fresh[o] = counter{missing: int32(len(r.graph.Needs.At(o))), sum: r.weights[o]}
	if weight == Excluded {
		r.fresh[o].missing++
	}
}

// AimAtGoal makes the task's goal the aim of later estimates.
func (r *Relaxation) AimAtGoal() { r.AimAt([]task.Literal{task.Literal(r.graph.Goal)}) }

// AimAt makes a conjunction the aim of later estimates. The graph must track its literals.
func (r *Relaxation) AimAt(goal []task.Literal) {
	for _, fact := range r.goal {
		r.isGoal[fact] = false
	}
	r.goal = r.goal[:0]
	for _, l := range goal {
		if !r.isGoal[l] {
			r.isGoal[l], r.goal = true, append(r.goal, int32(l))
		}
	}
}

// Estimate returns the weight of a relaxed plan from a state, or DeadEnd. It can be 0 where the goal is false.
func (r *Relaxation) Estimate(s State) int {
	r.facts = r.graph.Holding(r.facts, s)
	r.plan, r.preferred = r.plan[:0], r.preferred[:0]
	if !r.explore() {
		return DeadEnd
	}
	return r.extract()
}

// Plan lists the actions of the last relaxed plan, until the next estimate.
func (r *Relaxation) Plan() []int32 { return r.plan }

// Preferred lists those of them whose preconditions were reached for free. In a task with only plain conjunctions and
// positive weights, they are the applicable ones.
func (r *Relaxation) Preferred() []int32 { return r.preferred }

// Additive returns the additive heuristic of the last estimate, which must not have been DeadEnd. It counts an action
// once for each use, so it can tell apart states whose relaxed plans are the same.
func (r *Relaxation) Additive() (sum int) {
	for _, fact := range r.goal {
		sum += int(r.labels[fact].distance)
	}
	return min(sum, maxDistance)
}

// Reached reports whether the last estimate reached a tracked literal. After DeadEnd, no other can ever become true.
func (r *Relaxation) Reached(l task.Literal) bool { return r.labels[l].distance != DeadEnd }

// explore is Dijkstra's algorithm, generalised to operators. It reports whether it reached the aim.
func (r *Relaxation) explore() bool {
	g, counters, labels := r.graph, r.counters, r.labels
	copy(counters, r.fresh)
	copy(labels, r.unreached)
	r.queue.Reset()
	if r.guards != nil {
		r.guards.reset()
	}
	for _, fact := range r.facts {
		labels[fact] = label{supporter: given}
	}
	free, missing, work := r.facts, len(r.goal), len(g.Literals)+(len(counters)+len(labels))/4
	for missing > 0 && len(free)+r.queue.Len() > 0 {
		var distance, fact int32
		if len(free) > 0 {
			fact, free = free[0], free[1:]
		} else {
			key, next := r.queue.Pop()
			if distance, fact, work = int32(key), next, work+24; distance > labels[fact].distance {
				continue
			}
		}
		if r.isGoal[fact] {
			missing--
		}
		readers := g.Readers.At(fact)
		if r.guards != nil {
			readers = r.guards.waiting(fact, readers)
		}
		work += 2 * len(readers)
		for _, o := range readers {
			c := &counters[o]
			c.sum = min(c.sum+distance, maxDistance)
			if c.missing--; c.missing != 0 || r.guards != nil && !r.passes(o) {
				continue
			}
			work += 10
			for _, gift := range g.Gives.At(o) {
				if c.sum < labels[gift].distance {
					labels[gift] = label{distance: c.sum, supporter: o}
					r.queue.Push(int(c.sum), gift)
				}
			}
		}
	}
	r.meter.Add(work)
	return missing == 0
}

// extract follows the supporters back from the aim, and returns their weight.
func (r *Relaxation) extract() (weight int) {
	r.used = r.used[:0]
	r.support(r.goal)
	for i := 0; i < len(r.used); i++ {
		r.support(r.graph.Needs.At(r.used[i]))
		if r.guards != nil {
			r.supportGuards(r.used[i])
		}
	}
	for _, o := range r.used {
		r.isUsed[o] = false
		if action := r.graph.Actions[o]; action != NoAction {
			r.plan, weight = append(r.plan, action), weight+int(r.weights[o])
			if r.counters[o].sum == r.weights[o] {
				r.preferred = append(r.preferred, action)
			}
		}
	}
	r.meter.Add(16 * len(r.used))
	return min(weight, maxDistance)
}

func (r *Relaxation) support(facts []int32) {
	for _, fact := range facts {
		if o := r.labels[fact].supporter; o != given && !r.isUsed[o] {
			r.isUsed[o], r.used = true, append(r.used, o)
		}
	}
}
