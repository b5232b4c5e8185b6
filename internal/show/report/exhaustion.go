package report

import (
	"slices"
	"strings"

	"ken.example/ken/result"
)

// Exhaustion says that the moves of a node cover all that match a pattern, or nothing if that is plain to see.
func Exhaustion(pattern string, node *result.Node) string {
	hasEvent := slices.ContainsFunc(node.Moves, func(m result.Move) bool { return m.Event })
	hasMove := slices.ContainsFunc(node.Moves, func(m result.Move) bool { return !m.Event && m.Chooses == nil })
	switch {
	case pattern == result.AnyEvent && !hasEvent:
		return "" // none is possible
	case pattern == result.AnyEvent:
		return "any other event from here leads where one below does"
	case strings.HasPrefix(pattern, "("):
		return "any other object is like one below"
	case pattern == result.AnyStep && !hasMove && !hasEvent:
		return "here there is no move"
	case pattern == result.AnyStep && !hasMove:
		return "here there is no move, and any other event leads where one below does"
	case pattern == result.AnyStep && hasEvent:
		return "any other move or event from here leads where one below does"
	case pattern == result.AnyStep:
		return "any other move from here leads where one below does"
	case node.Matching[pattern] == result.MatchesSome:
		return "any other " + pattern + " from here leads where one below does"
	case node.Matching[pattern] == result.MatchesNone:
		return "here " + pattern + " is not a move"
	}
	return "" // a ground action has no other
}
