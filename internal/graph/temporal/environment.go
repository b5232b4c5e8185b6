package temporal

import (
	"ken.example/ken/internal/graph/temporal/fair"
	"ken.example/ken/internal/graph/temporal/ltl"
	"ken.example/ken/internal/lang/property"
)

type (
	// Environment says which paths of a graph are fair.
	Environment = fair.Environment
	// Requirement is the weak or strong fairness of one pattern.
	Requirement = fair.Requirement
)

// Environment returns the one in which the formula was checked.
func (r *Result) Environment() Environment { return r.checker.env }

// NeedsFairness reports whether a verdict of a formula can depend on Environment.Fairness. Every state has a fair
// path, so a path quantifier that a finite prefix settles, one way or the other, does not.
func NeedsFairness(f *property.Formula) bool {
	for g := range f.Subformulas() {
		isQuantifier := g.Op == property.SomePath || g.Op == property.AllPaths
		if g.Op == property.Ensure || isQuantifier && !(ltl.Paths{Formula: g.Left, Holds: g.Op == property.SomePath}).HaveFiniteWitnesses() {
			return true
		}
	}
	return false
}
