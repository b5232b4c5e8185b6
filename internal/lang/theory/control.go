package theory

import "errors"

// Controlled is a theory in which the agent follows a program.
type Controlled struct {
	// Theory has the control fluents after the fluents of the original, and the Moves after its actions.
	Theory  *Theory
	Program *Program
	Fluents []*Fluent
	Start   World     // the first values of Fluents
	Moves   []*Action // in the order of the program, with those that end it last
	Done    Formula
}

// Under lowers a program.
func (t *Theory) Under(p *Program, certain bool) (*Controlled, error) {
	return nil, errors.ErrUnsupported
}

// Strip takes the control fluents out of a belief.
func (c *Controlled) Strip(b Belief) (rest Belief, variables []Fact, done bool) { return b, nil, false }

// Reads returns a formula that reads all that the conditions and arguments of the program do.
func (p *Program) Reads() Formula { return Bool(true) }
