package temporal

import (
	"ken.example/ken/internal/graph/temporal/ltl"
	"ken.example/ken/internal/lang/property"
)

// CompileToSearches is Compile with no automaton for any path formula that has a transition.
func CompileToSearches(f *property.Formula) *Checker {
	return compile(f, Environment{}, func(path *property.Formula, holds bool) []ltl.Case { return ltl.Split(path, holds, ltl.Small{}) })
}
