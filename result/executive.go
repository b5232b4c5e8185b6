package result

// Standing says where a program is. If it has not ended, either it allows some moves or there are obstacles.
type Standing struct {
	Done      bool       `json:"done,omitempty"`
	Allows    []Allowed  `json:"allows,omitempty"`
	Obstacles []Obstacle `json:"obstacles,omitempty"`
}

// Allowed is a move of a program. Only End has no Line.
type Allowed struct {
	Action string `json:"action"`
	Line   int    `json:"line,omitempty"`
}

// Clash is knowledge that an observation contradicts.
type Clash struct {
	// Known lists a few known literals that suffice. If none were found, Sentence is what is known.
	Known    []Literal `json:"known,omitempty"`
	Sentence string    `json:"sentence,omitempty"`
	// After says that the literals would be known after the step.
	After bool `json:"after,omitempty"`
}

// Literal says that a fact holds or that it does not. With no Fact, it gives all the tuples of a fluent, or says
// that a function has no value.
type Literal struct {
	Text    string `json:"text"`
	Fact    *Fact  `json:"fact,omitempty"`
	Negated bool   `json:"negated,omitempty"`
}

// Told is a formula that the agent was told, and what came of it.
type Told struct {
	// Result is Done, or else Refused with a Clash.
	Result  Status `json:"result"`
	Formula string `json:"told"`
	Clash   *Clash `json:"clash,omitempty"`
	// Situation is where the agent is afterwards, and Before where it was.
	Situation
	Before Situation `json:"-"`
}

// Answer is True if the agent has learnt the formula.
func (t *Told) Answer() Verdict {
	if t.Result == Done {
		return True
	}
	return False
}

// Advice says what the agent should do now.
type Advice string

const (
	// Act means to take a step.
	Act Advice = "act"
	// Finished means that the goal of the policy is known, or that the program has ended.
	Finished Advice = "done"
	// Wait means that there is no move, but an event may happen, and a short search has not ruled out that events
	// lead to a move.
	Wait Advice = "wait"
	// Stuck means that there is no plan any more, or that the program has no move and no events lead to one.
	Stuck Advice = "stuck"
)

// Next is what the last policy wants now or, if there is none, the program.
type Next struct {
	Advice Advice `json:"next"`
	// Action, Call, Line and Senses are those of the step to take. Call is nil for End.
	Action string   `json:"action,omitempty"`
	Call   *Call    `json:"call,omitempty"`
	Line   int      `json:"line,omitempty"`
	Senses []string `json:"senses,omitempty"`
	// New lists the names in the action that stand for any distinct names that the belief does not have.
	New []string `json:"new,omitempty"`
	// Policy says that the advice is a policy's, and Replanned that this request had to find a new one.
	Policy    bool `json:"policy,omitempty"`
	Replanned bool `json:"replanned,omitempty"`
	// Reason says why there is no plan or waiting is of no use, and Obstacles why the program has no move.
	Reason    string     `json:"reason,omitempty"`
	Obstacles []Obstacle `json:"obstacles,omitempty"`
	Warnings  []Warning  `json:"warnings,omitempty"`
}

// Answer is False if the agent is stuck.
func (n *Next) Answer() Verdict {
	if n.Advice == Stuck {
		return False
	}
	return True
}

// SavedRun says that a run has been written to a file.
type SavedRun struct {
	Path  string `json:"saved"`
	Steps int    `json:"steps"`
}

// Answer is always True.
func (*SavedRun) Answer() Verdict { return True }
