package shortest

import (
	"math"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/planning/forward"
)

// Budgets of work for pattern databases, in about the time that it takes to move one world of a belief.
const (
	jointBudget  = 3_000_000  // for one of a whole sample
	singleBudget = 300_000    // for one of a single world
	totalBudget  = 15_000_000 // for each sample
)

// constraint is an operator-counting constraint: in every plan from a belief, the coefficients of the steps sum to at
// least the belief's need. If constraints are so weighted that no action's coefficients sum to more than its price,
// the weighted sum of their needs is a lower bound on a plan's cost.
type constraint struct {
	need   func(belief) int
	terms  []term
	weight float64
}

type term struct{ action, coefficient int }

// heuristic never overestimates what the steps that a belief needs will cost.
type heuristic struct {
	space         *space
	prices        []int
	projections   []*projection
	stateEquation []constraint
	weighted      []constraint
	buffer        belief
}

func newHeuristic(t *task.Task, s *space, prices []int) (*heuristic, error) {
	found, err := projections(t, prices, s.meter)
	// A free action can meet a need any number of times, so no weight on it would be safe.
	counted := slices.DeleteFunc(stateEquation(t, s), func(d constraint) bool {
		return slices.ContainsFunc(d.terms, func(s term) bool { return s.coefficient > 0 && prices[s.action] == 0 })
	})
	return &heuristic{space: s, prices: prices, projections: found, stateEquation: counted}, err
}

func (h *heuristic) estimate(b belief) int {
	sum, most := 0.0, 0
	for _, d := range h.weighted {
		need := d.need(b)
		if need == deadEnd {
			return deadEnd
		}
		sum += d.weight * float64(need)
	}
	for _, p := range h.projections {
		if p.joint != nil {
			most = max(most, h.distance(p, p.joint, b))
		}
	}
	rounding := max(1e-4, 1e-10*sum) // far above the error of the sum
	return max(most, int(math.Ceil(sum-rounding)))
}

func (h *heuristic) distance(p *projection, t *patternDatabase, b belief) int {
	h.buffer = p.image(h.buffer, h.space, b)
	return t.distance(h.buffer)
}

// furthest returns the greatest distance of one of the worlds, taken alone.
func (h *heuristic) furthest(p *projection, t *patternDatabase, b belief) (most int) {
	for i := range b {
		most = max(most, h.distance(p, t, b[i:i+1]))
	}
	return most
}

// fit makes the pattern databases for a sample, and chooses the weights that give it the best bound. Each database
// gives the constraint of post-hoc optimisation (Pommerening, Röger and Helmert, IJCAI 2013): a plan spends at least
// the distance on its useful actions.
func (h *heuristic) fit(sample belief) error {
	constraints, limit := slices.Clone(h.stateEquation), h.space.meter.Spent()+totalBudget
	add := func(t *patternDatabase, need func(belief) int) {
		if t != nil && len(t.useful) > 0 {
			d := constraint{need: need}
			for _, action := range t.useful {
				d.terms = append(d.terms, term{action: action, coefficient: h.prices[action]})
			}
			constraints = append(constraints, d)
		}
	}
	var err error
	for _, p := range h.projections {
		p.joint = nil
		if !p.jointTooLarge && h.space.meter.Spent() < limit {
			if p.joint, err = p.explore(p.image(nil, h.space, sample), jointBudget); err != nil {
				return err
			}
			p.jointTooLarge = p.joint == nil
		}
		add(p.joint, func(b belief) int { return h.distance(p, p.joint, b) })
	}
	limit = h.space.meter.Spent() + totalBudget
	for _, p := range h.projections {
		for _, w := range p.image(nil, h.space, sample) {
			if p.singles[w] == nil && !p.singleTooLarge && h.space.meter.Spent() < limit {
				if p.singles[w], err = p.explore(belief{w}, singleBudget); err != nil {
					return err
				}
				p.singleTooLarge = p.singles[w] == nil
			}
			t := p.singles[w]
			add(t, func(b belief) int { return h.furthest(p, t, b) })
		}
	}
	h.weighted, err = weigh(h.space.meter, constraints, sample, h.prices)
	return err
}

// stateEquation (Bonet, IJCAI 2013) returns a constraint for each literal that the goal needs or an action consumes:
// it must be made known as often as it is consumed, and once more for the goal, less once if it is known now.
func stateEquation(t *task.Task, s *space) (constraints []constraint) {
	terms, consumed := make([][]term, 2*len(t.Atoms)), make([]bool, 2*len(t.Atoms))
	for i := range t.Actions {
		may, must := makes(&t.Actions[i])
		for _, l := range forward.Required(&t.Actions[i].Pre) {
			if must[l.Not()] && !may[l] {
				terms[l], consumed[l] = append(terms[l], term{action: i, coefficient: -1}), true
				delete(must, l.Not())
			}
		}
		for l := range may {
			if !slices.Contains(forward.Required(&t.Actions[i].Pre), l) {
				terms[l] = append(terms[l], term{action: i, coefficient: 1})
			}
		}
	}
	wanted := make([]int, len(consumed))
	for _, l := range forward.Required(&t.Goal) {
		wanted[l] = 1
	}
	for l := range task.Literal(len(consumed)) {
		if consumed[l] || wanted[l] > 0 {
			constraints = append(constraints, constraint{terms: terms[l], need: func(b belief) int {
				if slices.ContainsFunc(b, func(w world) bool { return s.worlds[w].atoms.has(l.Atom()) != l.Value() }) {
					return wanted[l]
				}
				return wanted[l] - 1
			}})
		}
	}
	return constraints
}

// makes returns the literals that an action has an effect for, and those of them that it has one for
// under no condition.
func makes(a *task.Action) (may, must map[task.Literal]bool) {
	may, must = map[task.Literal]bool{}, map[task.Literal]bool{}
	for _, e := range a.Effects {
		for i, atom := range e.Changed() {
			l := atom.Is(i < len(e.Adds))
			may[l], must[l] = true, must[l] || e.Cond.IsTrue() && len(e.Branches) == 0
		}
	}
	return may, must
}
