package result

import "math/big"

// Status says what came of an action. The belief changes only if it is Done.
type Status string

const (
	// Done means that the action was a move, and that its outcome is settled.
	Done Status = "done"
	// Refused means that a move is not possible in some world or is not one that the program allows, or that an event
	// or what was told is possible in no world.
	Refused Status = "refused"
	// Impossible means that no world gives the values said to be sensed.
	Impossible Status = "impossible"
	// Undecided means that there are several outcomes, and nothing said which came about.
	Undecided Status = "undecided"
)

// Attempt is a ground action, and what came of it.
type Attempt struct {
	Result Status `json:"result"`
	Action string `json:"action"`
	// Event says that the action is the environment's.
	Event bool `json:"event,omitempty"`
	// Line is that of the program's `do` that made the move, if only one fits.
	Line int `json:"line,omitempty"`
	// Senses lists what the action senses, and Sensed the values, if settled or given.
	Senses []string `json:"senses,omitempty"`
	Sensed []bool   `json:"sensed,omitempty"`
	// Outcomes lists what may be sensed, if the attempt is Undecided or Impossible.
	Outcomes [][]bool `json:"outcomes,omitempty"`
	// Values and ValueOutcomes take the place of Sensed and Outcomes if the action senses a term.
	Values        []string   `json:"values,omitempty"`
	ValueOutcomes [][]string `json:"value_outcomes,omitempty"`
	// When has the literals by which an outcome of a PDDL action was reported. WhenOutcomes has, for each of Outcomes, those
	// that tell it from the others, if the agent then knows the world.
	When         []string   `json:"when,omitempty"`
	WhenOutcomes [][]string `json:"when_outcomes,omitempty"`
	// World has all the facts of a world in which a Refused move is not possible.
	World []string `json:"world,omitzero"`
	// Misfire says how the move misfires in that world. It is empty if the precondition fails there.
	Misfire string `json:"misfire,omitempty"`
	// Clash says why an event was Refused, or why what was sensed is Impossible.
	Clash *Clash `json:"clash,omitempty"`
	// Program is set, in place of World, if a move was Refused under a program.
	Program *Standing `json:"program,omitempty"`
	// Reason goes with Program if the move has an outside name where the program has picked a numbered one.
	Reason   string    `json:"reason,omitempty"`
	Warnings []Warning `json:"warnings,omitempty"`
	// Situation is where the agent is afterwards, and Before where it was.
	Situation
	Before Situation `json:"-"`
}

// Observation returns what was sensed, from whichever field has it.
func (s *Attempt) Observation() Observation { return Observed(s.Sensed, s.Values) }

// Observations returns what may be sensed, from whichever field has it.
func (s *Attempt) Observations() (all []Observation) {
	for _, sensed := range s.Outcomes {
		all = append(all, Observed(sensed, nil))
	}
	for _, values := range s.ValueOutcomes {
		all = append(all, values)
	}
	return all
}

// Step spells the action with the literals that were reported of it, or else with what it sensed.
func (s *Attempt) Step() string {
	return Outcome{Sensed: s.Sensed, Values: s.Values, When: s.When}.After(s.Action)
}

// Choices spells the action with each of its outcomes, as a request would pick that one.
func (s *Attempt) Choices() (steps []string) {
	for i, seen := range s.Observations() {
		choice := Attempt{Action: s.Action, Values: seen}
		if i < len(s.WhenOutcomes) {
			choice.When = s.WhenOutcomes[i]
		}
		steps = append(steps, choice.Step())
	}
	return steps
}

// Answer is True if the action was done, and Unknown if it waits for what was sensed.
func (s *Attempt) Answer() Verdict {
	switch s.Result {
	case Done:
		return True
	case Undecided:
		return Unknown
	}
	return False
}

// Situation is the belief after some steps.
type Situation struct {
	Steps int `json:"steps"`
	// Worlds and HugeWorlds are as in a Graph.
	Worlds     int      `json:"worlds"`
	HugeWorlds *big.Int `json:"-"`
	Belief     Belief   `json:"belief"`
	// Facts has those of Belief.Known, in order, and Unsure each that holds in only some worlds.
	Facts  []Fact `json:"facts"`
	Unsure []Fact `json:"unsure,omitempty"`
	// Remainders counts what may be left of the program, if the steps so far fit it in several ways. Belief.Picked
	// then has what they agree on.
	Remainders int `json:"remainders,omitempty"`
	// Goal is what is known of the theory's goal, if it has one.
	Goal Knowledge `json:"goal,omitempty"`
}

// Answer is always True.
func (*Situation) Answer() Verdict { return True }

// Undo is a step taken back.
type Undo struct {
	Undone string `json:"undone"`
	Situation
	Before Situation `json:"-"`
}

// Knowledge is the value of a sentence in a belief.
type Knowledge string

const (
	// KnownTrue means true in every world.
	KnownTrue Knowledge = "true"
	// KnownFalse means true in none.
	KnownFalse Knowledge = "false"
	// NotKnown means that the worlds disagree.
	NotKnown Knowledge = "unknown"
)

// Query says what is known of a formula. If that has free variables, Known and Holds say whether it has an answer.
type Query struct {
	Formula string    `json:"formula"`
	Known   Knowledge `json:"known"`
	// Holds counts the worlds, out of Worlds, in which it is true. The Huge fields are as in a Graph.
	Holds      int      `json:"holds"`
	Worlds     int      `json:"worlds"`
	HugeHolds  *big.Int `json:"-"`
	HugeWorlds *big.Int `json:"-"`
	// Variables are the free ones. Answers has their values for which the formula is known, and Possible those for
	// which it holds in only some worlds.
	Variables []string `json:"variables,omitempty"`
	Answers   []Tuple  `json:"answers,omitzero"`
	Possible  []Tuple  `json:"possible,omitzero"`
}

// Tuple has a value for each variable of a Query.
type Tuple struct {
	Text   string  `json:"text"`
	Values []Value `json:"values"`
}

// Answer is True if the formula is known to be true.
func (q *Query) Answer() Verdict {
	if q.Known == KnownTrue {
		return True
	}
	return False
}

// Moves lists all that the agent can do, and the events that it must reckon with.
type Moves struct {
	Moves  []Choice `json:"moves"`
	Events []Choice `json:"events,omitempty"`
	// New lists the names in these that stand for any distinct names that the belief does not have.
	New []string `json:"new,omitempty"`
	// Program is set if the agent follows one, and it allows no move.
	Program  *Standing `json:"program,omitempty"`
	Warnings []Warning `json:"warnings,omitempty"`
}

// Answer is always True.
func (*Moves) Answer() Verdict { return True }

// Choice is a move or an event.
type Choice struct {
	Action string `json:"action"`
	// Schema is the name of the action, without its arguments.
	Schema   string `json:"schema"`
	Outcomes int    `json:"outcomes"`
	// Line is that of the program's `do` that makes the move.
	Line int `json:"line,omitempty"`
	// Idle says that the move leaves the belief as it is.
	Idle bool `json:"idle,omitempty"`
}

// Progression is the belief after some actions, in the language of theories.
type Progression struct {
	Header
	// Actions lists those that were done, with what each sensed.
	Actions []string `json:"actions"`
	// Reason names the limit that stopped it after those actions. The fields below are then empty.
	Reason string `json:"reason,omitempty"`
	// Failure is the next action, if it could not be done. The fields below are then empty.
	Failure *Attempt `json:"failure,omitempty"`
	// Worlds and HugeWorlds are as in a Graph.
	Worlds     int      `json:"worlds,omitempty"`
	HugeWorlds *big.Int `json:"-"`
	// Init is declarations whose initial belief is this one, given Constants for its names.
	Init      string            `json:"init,omitempty"`
	Constants map[string]string `json:"constants,omitempty"`
	// Theory, if it was asked for, is the theory's text with Init in place of its own.
	Theory   string    `json:"theory,omitempty"`
	Warnings []Warning `json:"warnings,omitempty"`
}

// Answer is True if every action was done, and Unknown at a limit.
func (p *Progression) Answer() Verdict {
	if p.Failure != nil {
		return False
	} else if p.Reason != "" {
		return Unknown
	}
	return True
}
