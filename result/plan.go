package result

import "slices"

// Found says how a search ended.
type Found string

const (
	// Planned means that there is a plan or a policy.
	Planned Found = "plan"
	// None means that there is proved to be nothing to find.
	None Found = "none"
	// Unsettled means that a limit was reached first.
	Unsettled Found = "unknown"
)

func (f Found) answer() Verdict {
	switch f {
	case None:
		return False
	case Unsettled:
		return Unknown
	}
	return True
}

// Plan is a way to come to know the goal.
type Plan struct {
	Header
	Result Found `json:"result"`
	// Goal is set if it is not the file's own.
	Goal string `json:"goal,omitempty"`
	// FileGoal is the file's own as it is written there, if that was planned for. A program needs none.
	FileGoal string `json:"-"`
	// Plan works whatever the world is. It is nil if there is none, or if it takes a Policy.
	Plan []string `json:"plan,omitzero"`
	// Lines has, under a program, the line that each step of Plan comes from.
	Lines []int `json:"lines,omitempty"`
	// Policy branches on what is sensed, and on events. It starts at its first node.
	Policy []PolicyNode `json:"policy,omitzero"`
	// Cyclic says that the policy has a cycle. Unless it is StrongCyclic, no fair path stays in one for ever.
	Cyclic bool `json:"cyclic,omitempty"`
	// StrongCyclic says that the question allowed retries: from every world of every belief that the policy reaches, some run
	// ends with the goal known. With the result None, there is not even such a policy.
	StrongCyclic bool `json:"strong_cyclic,omitempty"`
	// NeedsRetries says, with the result None, that there is a strong cyclic policy.
	NeedsRetries bool `json:"needs_retries,omitempty"`
	// Steps is the length of the plan, or of the policy's longest branch, events included. It is 0 if Cyclic.
	Steps int `json:"steps"`
	// Cost is the most that a run can cost. It is nil if no action has a cost, or if the policy is Cyclic.
	Cost *float64 `json:"cost,omitempty"`
	// CostsSoFar has the Cost of the Plan up to and including each step, if an illustration was asked for, or is nil. It ends
	// before the first step whose cost may differ between runs.
	CostsSoFar []float64 `json:"-"`
	// CostAtLeast is a proved bound on the Cost of any plan, if a search for the cheapest was stopped.
	CostAtLeast *float64 `json:"cost_at_least,omitempty"`
	// Optimal says that no fewer steps will do or, if there is a Cost, no lower one.
	Optimal bool `json:"optimal"`
	// AtLeast is a proved bound on the steps of any plan, if a search for the shortest gave one.
	AtLeast int    `json:"at_least,omitempty"`
	Reason  string `json:"reason"`
	// Abstraction and Symmetry are as in a Property. They are set only with the result None.
	Abstraction string   `json:"abstraction,omitempty"`
	Symmetry    []string `json:"symmetry,omitempty"`
	// Evidence shows the beliefs on the way, if they are few enough to list.
	Evidence *Evidence `json:"evidence,omitempty"`
	// Growth may explain an unknown result.
	Growth *Growth `json:"growth,omitempty"`
	// Warnings point at misfires and, if there is no plan, at what may be the cause.
	Warnings []Warning `json:"warnings,omitempty"`
}

// PolicyNode is the action to do next, unless an event comes first. With Events and no Action, the agent has no move
// and waits. With neither, the goal is known.
type PolicyNode struct {
	Action   string    `json:"action,omitempty"`
	Outcomes []Outcome `json:"outcomes,omitempty"`
	// Line is that of the program's `do` that gives the Action.
	Line int `json:"line,omitempty"`
	// Events has enough events that any other has the same outcomes, up to renaming, as one of them.
	Events []Move `json:"events,omitempty"`
}

// After returns the branch to follow when the action has sensed some values. One that names no values is
// followed whatever they are.
func (n PolicyNode) After(sensed []bool) (Outcome, bool) { return n.On(Observed(sensed, nil)) }

// On is After for values of any kind. It finds no branch if that depends on literals: those need Follow.
func (n PolicyNode) On(seen Observation) (Outcome, bool) { return n.Follow(seen, nil) }

// Follow returns the first branch that fits what the action has sensed or, if it has a When, the world after the action.
// holds says whether a literal is true there.
func (n PolicyNode) Follow(seen Observation, holds func(literal string) bool) (Outcome, bool) {
	for _, o := range n.Outcomes {
		switch named := o.Observation(); {
		case len(o.When) == 0:
			if len(named) == 0 || slices.Equal(named, seen) {
				return o, true
			}
		case holds == nil:
			return Outcome{}, false
		case !slices.ContainsFunc(o.When, func(literal string) bool { return !holds(literal) }):
			return o, true
		}
	}
	return Outcome{}, false
}

// HasWhen reports whether an outcome of the action is chosen by literals.
func (n PolicyNode) HasWhen() bool {
	return slices.ContainsFunc(n.Outcomes, func(o Outcome) bool { return len(o.When) > 0 })
}

// AsPolicy returns the Policy, or the Plan as one that does not branch.
func (p *Plan) AsPolicy() []PolicyNode {
	if p.Policy != nil {
		return p.Policy
	}
	policy := make([]PolicyNode, len(p.Plan)+1)
	for i, action := range p.Plan {
		policy[i] = PolicyNode{Action: action, Outcomes: []Outcome{{To: i + 1}}}
		if i < len(p.Lines) {
			policy[i].Line = p.Lines[i]
		}
	}
	if last := len(p.Plan); p.Program != "" {
		policy = append(policy, PolicyNode{})
		policy[last] = PolicyNode{Action: End, Outcomes: []Outcome{{To: last + 1}}}
	}
	return policy
}

// Branches returns the outcomes of the action, and then those of the events.
func (n PolicyNode) Branches() []Outcome {
	branches := slices.Clip(n.Outcomes)
	for _, event := range n.Events {
		branches = append(branches, event.Outcomes...)
	}
	return branches
}

// SetPolicy records a policy, as a Plan if it neither branches nor has a cycle. The End of a program is no step.
// The policy must have a node, and every branch must lead to one.
func (p *Plan) SetPolicy(policy []PolicyNode) {
	p.Result, p.Plan, p.Lines, p.Policy = Planned, []string{}, nil, nil
	if p.Steps, p.Cyclic = longestBranch(policy); p.Cyclic {
		p.Plan, p.Policy = nil, policy
		return
	}
	for node := policy[0]; len(node.Branches()) > 0; node = policy[node.Outcomes[0].To] {
		if len(node.Outcomes) > 1 || len(node.Events) > 0 {
			p.Plan, p.Lines, p.Policy = nil, nil, policy
			return
		}
		if node.Action != End {
			p.Plan = append(p.Plan, node.Action)
		}
		if node.Line > 0 && node.Action != End {
			p.Lines = append(p.Lines, node.Line)
		}
	}
}

// longestBranch takes the nodes that the first leads to in topological order. Any that it cannot take are on a cycle, or
// after one.
func longestBranch(policy []PolicyNode) (steps int, isCyclic bool) {
	entries, reached := make([]int, len(policy)), []int{0}
	for i := 0; i < len(reached); i++ {
		for _, o := range policy[reached[i]].Branches() {
			if o.To == 0 {
				return 0, true
			} else if entries[o.To]++; entries[o.To] == 1 {
				reached = append(reached, o.To)
			}
		}
	}
	depths, ordered := make([]int, len(policy)), []int{0}
	for i := 0; i < len(ordered); i++ {
		node := policy[ordered[i]]
		for j, o := range node.Branches() {
			depth := depths[ordered[i]] + 1
			if j == 0 && node.Action == End {
				depth--
			}
			depths[o.To] = max(depths[o.To], depth)
			if entries[o.To]--; entries[o.To] == 0 {
				ordered = append(ordered, o.To)
			}
		}
	}
	if len(ordered) < len(reached) {
		return 0, true
	}
	return slices.Max(depths), false
}

// Answer is True if there is a plan, and False if there is proved to be none.
func (p *Plan) Answer() Verdict { return p.Result.answer() }

// Bounds gives the most tuples that each fluent has in a world that is reachable offline.
type Bounds struct {
	Header
	Complete bool `json:"complete"`
	// Bounds holds those that are known exactly.
	Bounds map[string]int `json:"bounds"`
	// Fluents has an entry for every fluent, in the order of the theory.
	Fluents []Bound `json:"fluents"`
	// Reason names a limit that was reached before the fluents were known. There are then none.
	Reason   string    `json:"reason,omitempty"`
	Warnings []Warning `json:"warnings,omitempty"`
}

// Bound is what is known of one fluent's size.
type Bound struct {
	Fluent string `json:"fluent"`
	// Most is the most tuples seen, which is the bound if Tight.
	Most   int    `json:"most"`
	Tight  bool   `json:"tight"`
	Reason string `json:"reason,omitempty"`
	// Growth is a trace along which the fluent keeps growing, up to the limit on objects.
	Growth *Evidence `json:"growth,omitempty"`
}

// Answer is True if every bound is tight.
func (b *Bounds) Answer() Verdict { return trueIf(b.Complete) }
