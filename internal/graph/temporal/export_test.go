package temporal

import (
	"ken.example/ken/internal/graph/temporal/ltl"
	"ken.example/ken/internal/lang/property"
)

// CompileToSearches is Compile with no automaton for any path formula that has a transition.
func CompileToSearches(f *property.Formula, env Environment) *Checker {
	return compile(f, env, nil, func(paths ltl.Paths) []ltl.Case { return ltl.Split(paths, ltl.Small{}) })
}
