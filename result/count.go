package result

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"strings"
)

// ExactStates returns the count of states, however large.
func (p Property) ExactStates() *big.Int { return join(p.States, p.HugeStates) }

// SetStates sets States and HugeStates.
func (p *Property) SetStates(n *big.Int) { p.States, p.HugeStates = split(n, math.MaxInt) }

// ExactWorlds returns the count of initial worlds, however large.
func (g Graph) ExactWorlds() *big.Int { return join(g.Worlds, g.HugeWorlds) }

// ExactStates returns the count of states, however large.
func (g Graph) ExactStates() *big.Int { return join(g.States, g.HugeStates) }

// ExactTransitions returns the count of transitions, however large.
func (g Graph) ExactTransitions() *big.Int { return join(g.Transitions, g.HugeTransitions) }

// SetCounts sets the three counts and their Huge fields.
func (g *Graph) SetCounts(worlds, states, transitions *big.Int) {
	g.Worlds, g.HugeWorlds = split(worlds, math.MaxInt)
	g.States, g.HugeStates = split(states, math.MaxInt)
	g.Transitions, g.HugeTransitions = split(transitions, int64(math.MaxInt64))
}

func join[N int | int64](small N, huge *big.Int) *big.Int {
	if huge != nil {
		return new(big.Int).Set(huge)
	}
	return big.NewInt(int64(small))
}

func split[N int | int64](n *big.Int, largest N) (small N, huge *big.Int) {
	if n.IsInt64() && n.Int64() <= int64(largest) {
		return N(n.Int64()), nil
	}
	return largest, new(big.Int).Set(n)
}

// count is a JSON number with all its digits.
type count struct{ *big.Int }

func (c *count) UnmarshalJSON(text []byte) error {
	if n, isWhole := new(big.Int).SetString(string(text), 10); isWhole && (n.Sign() >= 0 || n.IsInt64()) {
		c.Int = n
		return nil
	}
	err := json.Unmarshal(text, new(int64)) // null, or the error of an ordinary field
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		mismatch.Offset = 1 // the place of the count is not known, so blame its object
	}
	return err
}

// propertyJSON and graphJSON hide the counts of a result behind exact ones. They repeat the fields after the counts
// only to keep their order.
type (
	propertyJSON struct {
		plainProperty
		States   count     `json:"states"`
		Evidence *Evidence `json:"evidence,omitempty"`
		Growth   *Growth   `json:"growth,omitempty"`
	}
	graphJSON struct {
		plainGraph
		Worlds      count     `json:"worlds"`
		States      count     `json:"states"`
		Transitions count     `json:"transitions"`
		Warnings    []Warning `json:"warnings,omitempty"`
	}
	plainProperty Property // without its methods
	plainGraph    Graph
)

func (p Property) toJSON() *propertyJSON {
	return &propertyJSON{plainProperty: plainProperty(p), States: count{Int: p.ExactStates()}, Evidence: p.Evidence, Growth: p.Growth}
}

func (g Graph) toJSON() *graphJSON {
	return &graphJSON{
		plainGraph: plainGraph(g), Worlds: count{Int: g.ExactWorlds()}, States: count{Int: g.ExactStates()},
		Transitions: count{Int: g.ExactTransitions()}, Warnings: g.Warnings,
	}
}

// MarshalJSON writes the count with all its digits.
func (p Property) MarshalJSON() ([]byte, error) { return marshal(p.toJSON()) }

// MarshalJSON writes the counts with all their digits.
func (g Graph) MarshalJSON() ([]byte, error) { return marshal(g.toJSON()) }

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Property) UnmarshalJSON(text []byte) error {
	read := p.toJSON()
	err := unmarshal(text, read)
	*p = Property(read.plainProperty)
	p.Evidence, p.Growth = read.Evidence, read.Growth
	p.SetStates(read.States.Int)
	return err
}

// UnmarshalJSON reads what MarshalJSON writes.
func (g *Graph) UnmarshalJSON(text []byte) error {
	read := g.toJSON()
	err := unmarshal(text, read)
	*g = Graph(read.plainGraph)
	g.Warnings = read.Warnings
	g.SetCounts(read.Worlds.Int, read.States.Int, read.Transitions.Int)
	return err
}

// marshal leaves it to the caller's encoder whether to escape <, > and &.
func marshal[T propertyJSON | graphJSON | withWorlds](value *T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return text.Bytes(), err
}

// unmarshal keeps the name of the embedded type out of its error.
func unmarshal[T propertyJSON | graphJSON](text []byte, into *T) error {
	err := json.Unmarshal(text, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		mismatch.Field = strings.TrimPrefix(strings.TrimPrefix(mismatch.Field, "plainProperty."), "plainGraph.")
	}
	return err
}
