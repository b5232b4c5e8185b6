package temporal

import "ken.example/ken/internal/lang/property"

// Environment says which paths of a graph are fair. In the zero Environment, all are.
type Environment struct {
	Events   bool // the graph may have events, of which only finitely many may come in a row
	Fairness []Requirement
}

// Requirement asks that a step match a pattern infinitely often, if the pattern is enabled from some point on.
type Requirement struct {
	Pattern   int
	Strong    bool // it is enough that the pattern is enabled infinitely often
	OfEvent   bool // the pattern is of an event
	PerObject bool // there is one requirement for each thread of the pattern, which appears only in trails
}

// NeedsFairness reports whether a verdict of a formula can depend on Environment.Fairness.
func NeedsFairness(f *property.Formula) bool {
	for g := range f.Subformulas() {
		if g.Op == property.Ensure || g.Op == property.SomePath || g.Op == property.AllPaths {
			return true
		}
	}
	return false
}
