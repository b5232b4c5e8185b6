package result

import "math/big"

// Belief is a set of worlds, with what they share factored out. A fact that is not listed for a world
// is false there.
//
// A belief is either listed, by Alternatives, or factored, by Free and Constraints. A world of a factored one has the
// Known facts, and any set of the Unsure ones that meets all Constraints.
//
// In a fact, #1 is a name that the theory does not declare, and ?1 is an unknown individual: any
// object that is no constant, none of Names, and no other unknown individual of that world.
type Belief struct {
	// Known lists the facts that hold in every world.
	Known []string `json:"known"`
	// Alternatives lists the other facts of each world. It is empty if there is only one world.
	Alternatives [][]string `json:"alternatives,omitempty"`
	// Omitted counts the worlds left out of Alternatives, if there are too many to list.
	Omitted int `json:"omitted,omitempty"`
	// Unsure lists the facts that hold in only some worlds. It is set if the belief is factored, or if worlds are left out.
	Unsure []string `json:"unsure,omitempty"`
	// Free lists the unsure facts that no constraint is about.
	Free []string `json:"free,omitempty"`
	// FreeText says the same in few words, a fluent at a time. A replay does not judge it.
	FreeText    []string     `json:"free_text,omitempty"`
	Constraints []Constraint `json:"constraints,omitempty"`
	// Worlds counts those of a factored belief, and is nil for a listed one.
	Worlds *big.Int `json:"worlds,omitempty"`

	Names []string `json:"names,omitempty"`
	// Chosen lists the objects that quantifiers across states have chosen, outermost first.
	Chosen []Binding `json:"chosen,omitempty"`
	// Picked lists the variables that what is left of a program still reads, in order of name and then of value.
	Picked []Picked `json:"picked,omitempty"`
	// Threads says where the program is, if a drawing was asked for. A replay does not judge it.
	Threads []Thread `json:"threads,omitempty"`
	// Done says that the program has ended.
	Done bool `json:"done,omitempty"`
}

// IsFactored reports whether Free and Constraints stand in place of Alternatives.
func (b Belief) IsFactored() bool { return b.Worlds != nil }

// ExactWorlds counts the worlds of a belief of either form.
func (b Belief) ExactWorlds() *big.Int { return join(max(1, len(b.Alternatives)+b.Omitted), b.Worlds) }

// Constraint bounds how many of some terms are true. A clause has Least 1, and one value of a function Most 1.
type Constraint struct {
	// Text says the same in words. A replay judges the other fields.
	Text string `json:"text"`
	// A term is a conjunction of literals: unsure facts, each perhaps after a "!".
	Terms [][]string `json:"terms,omitempty"`
	Least int        `json:"least"`
	Most  int        `json:"most"`
	// Parity says that the number also differs from Least by an even number.
	Parity bool `json:"parity,omitempty"`
	// Unstated is set in place of Terms if no short formula was found. It lists facts that are tied together in some way
	// that the other constraints do not say, so the belief has fewer worlds than they allow.
	Unstated []string `json:"unstated,omitempty"`
}

// Thread is the place of a program, or of one of its threads.
type Thread struct {
	// Name is empty for the whole program. Otherwise it is a number or, for one thread for each member, such as "p = 2".
	// That of a thread inside another follows the other's and a comma.
	Name string `json:"name,omitempty"`
	// Next lists the commands that may come next, and is empty if none is left.
	Next []Command `json:"next,omitempty"`
}

// Command is a step or a test of a program.
type Command struct {
	Line int `json:"line"`
	// Text tells it from others on its line, as in "do write(t)" or "test of At != 1".
	Text string `json:"text"`
}

// Picked is the value of a program's variable.
type Picked struct {
	Variable string `json:"variable"`
	Object   string `json:"object"`
}

func (p Picked) String() string { return p.Variable + " = " + p.Object }

// Binding is the object that a quantifier across states has chosen.
type Binding struct {
	// Quantifier numbers the property's variables of infinite sorts, from 0.
	Quantifier int    `json:"quantifier"`
	Variable   string `json:"variable"`
	Object     string `json:"object"`
}

func (b Binding) String() string { return b.Variable + " = " + b.Object }
