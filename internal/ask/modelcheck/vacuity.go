package modelcheck

import (
	"context"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/limit"
)

// Probe is a state formula whose value on a graph can show that a property passed for a poor reason. This is
// vacuity detection, after Beer, Ben-David, Eisner and Rodeh, "Efficient Detection of Vacuity in Temporal Model
// Checking" (2001).
type Probe struct {
	Formula *property.Formula
	WarnIf  Finding
	Message string
	// Otherwise are tried only if this one gives no warning, since it would explain theirs.
	Otherwise []Probe
}

// Finding says where a formula is true.
type Finding uint8

const (
	TrueAtNoRoot Finding = iota
	TrueNowhere
	TrueSomewhere
)

// Antecedents returns a probe for each implication that a formula asserts, which warns if its left side cannot be
// met. A fairness assumption is such a left side.
func Antecedents(f *property.Formula) []Probe { return antecedents(f, TrueAtNoRoot) }

func antecedents(f *property.Formula, unmet Finding) []Probe {
	f = asImplication(f)
	if f == nil || f.Op == property.Not || f.Op == property.Iff || f.Op == property.Expansion || f.Op == property.Exists {
		return nil // under a quantifier, an implication is often meant to rule some instances out
	}
	if f.Op != property.Implies {
		if !slices.Contains([]property.Op{property.And, property.Or, property.AllPaths, property.SomePath}, f.Op) {
			unmet = TrueNowhere // the operands are judged at other states
		}
		return append(antecedents(f.Left, unmet), antecedents(f.Right, unmet)...)
	}
	left := f.Left
	for f = f.Right; f.Op == property.Implies; f = f.Right {
		left = &property.Formula{Op: property.And, Left: left, Right: f.Left}
	}
	if !left.IsClosed() {
		return antecedents(f, unmet)
	}
	message := left.String() + " is never true, so the implication says nothing"
	if left.IsAboutPaths() {
		message = "no path meets the assumption " + left.String() + ", so the implication says nothing"
	} else if unmet == TrueAtNoRoot {
		message = left.String() + " is false at the start, so the implication says nothing"
	}
	return []Probe{{Formula: property.Apply(left, property.SomePath), WarnIf: unmet, Message: message, Otherwise: antecedents(f, unmet)}}
}

// asImplication respells the other ways of assuming something of paths, `!a | b` and `!E(a & b)`.
func asImplication(f *property.Formula) *property.Formula {
	switch {
	case f == nil:
	case f.Op == property.Or && f.Left.Op == property.Not && f.Left.IsAboutPaths():
		return &property.Formula{Op: property.Implies, Left: f.Left.Left, Right: f.Right}
	case f.Op == property.Not && f.Left.Op == property.SomePath && f.Left.Left.Op == property.And && f.Left.Left.Left.IsAboutPaths():
		both := f.Left.Left
		return &property.Formula{Op: property.Implies, Left: both.Left, Right: property.Apply(both.Right, property.Not)}
	}
	return f
}

// Prober is a graph, of either engine, on which probes can be tried.
type Prober interface {
	// Finds reports whether the graph leaves no doubt that a formula is true as a finding says.
	Finds(ctx context.Context, f *property.Formula, env temporal.Environment, finding Finding) (bool, error)
}

// TryProbes returns the messages of the probes whose finding the graph leaves in no doubt.
func TryProbes(ctx context.Context, graph Prober, env temporal.Environment, probes []Probe) (messages []string, err error) {
	for _, p := range probes {
		found, err := graph.Finds(ctx, p.Formula, env, p.WarnIf)
		if _, fault := limit.Stop(ctx, err); fault != nil || ctx.Err() != nil {
			return messages, err
		}
		more := []string{p.Message}
		if !found {
			more, err = TryProbes(ctx, graph, env, p.Otherwise)
			if err != nil {
				return append(messages, more...), err
			}
		}
		messages = append(messages, more...)
	}
	return messages, nil
}

// Explored is the Prober of an explicit graph, which may be partial.
type Explored struct {
	Graph *space.Graph
	model *temporal.Model
}

// Check finds where a formula is true.
func (e *Explored) Check(ctx context.Context, f *property.Formula, env temporal.Environment) (*temporal.Result, error) {
	if e.model == nil {
		e.model = temporal.NewModel(e.Graph)
	}
	return temporal.CompileIn(f, env).Check(ctx, e.model)
}

// Finds implements Prober.
func (e *Explored) Finds(ctx context.Context, f *property.Formula, env temporal.Environment, finding Finding) (bool, error) {
	truths, err := e.Check(ctx, f, env)
	if err != nil {
		return false, err
	}
	if finding == TrueAtNoRoot {
		return !slices.ContainsFunc(e.Graph.Roots, func(s space.State) bool { return truths.At(s) != property.No }), nil
	}
	for s := space.State(1); int(s) < e.Graph.States; s++ { // every state of the graph is reachable
		if truths.At(s) == property.Yes {
			return finding == TrueSomewhere, nil
		}
	}
	return finding == TrueNowhere && e.Graph.Exact, nil
}
