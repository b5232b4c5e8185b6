package report

import (
	"slices"
	"strings"

	"ken.example/ken/result"
)

// exhaustion says that the moves of a node cover all that match a pattern, or nothing if that is plain to see.
func exhaustion(pattern string, node *result.Node) string {
	has := func(test func(string) bool) bool {
		return slices.ContainsFunc(node.Moves, func(m result.Move) bool { return m.Chooses == nil && test(m.Action) })
	}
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
	case has(func(move string) bool { return move == pattern }):
		return "" // there is no other
	case has(func(move string) bool { return matches(pattern, move) }):
		return "any other " + pattern + " from here leads where one below does"
	}
	return "here " + pattern + " is not a move"
}

// matches compares the spellings of a pattern and a move.
func matches(pattern, move string) bool {
	words := func(call string) []string {
		return strings.FieldsFunc(call, func(r rune) bool { return strings.ContainsRune("(, )", r) })
	}
	wanted, given := words(pattern), words(move)
	return len(wanted) <= len(given) && slices.EqualFunc(wanted, given[:len(wanted)], func(w, g string) bool { return w == "_" || w == g })
}
