package result

// Belief is a set of worlds, with what they share factored out. A fact that is not listed for a world
// is false there.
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
	// Unsure lists the facts of all the alternatives, those left out included. It is set only if some are.
	Unsure []string `json:"unsure,omitempty"`
	// Free and Constraints describe a belief that has no Alternatives because they are too many. Its worlds have the Known
	// facts, and any of the Unsure ones that satisfy all Constraints, which are sentences. Free lists the unsure facts that
	// no constraint is about.
	Free        []string `json:"free,omitempty"`
	Constraints []string `json:"constraints,omitempty"`
	Names       []string `json:"names,omitempty"`
	// Chosen lists the objects that quantifiers across states have chosen, outermost first.
	Chosen []Binding `json:"chosen,omitempty"`
	// Picked lists the variables that what is left of a program still reads, in order of name and then of value.
	Picked []Picked `json:"picked,omitempty"`
	// Done says that the program has ended.
	Done bool `json:"done,omitempty"`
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
