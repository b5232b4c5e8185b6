package source

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// longestTypo bounds the words worth comparing, since a comparison takes quadratic time.
const longestTypo = 100

// Suggest returns the candidate that word is most likely a slip for, or "" if none is close. The
// order of the candidates does not matter.
func Suggest(word string, candidates []string) string {
	typed := []rune(strings.ToLower(word))
	if len(typed) > longestTypo {
		return ""
	}
	best, least := "", min((len(typed)+1)/3, 3)
	letters, other := lettersOf(word), []rune(nil)
	for _, c := range candidates {
		if gap := utf8.RuneCountInString(c) - len(typed); c == word || max(gap, -gap) > least {
			continue
		}
		// An edit adds at most one letter and takes at most one away.
		if own := lettersOf(c); max(bits.OnesCount64(own&^letters), bits.OnesCount64(letters&^own)) > least {
			continue
		}
		other = other[:0]
		for _, r := range c {
			other = append(other, unicode.ToLower(r))
		}
		d := editDistance(typed, other)
		if d < least || d == least && (best == "" || c < best) {
			best, least = c, d
		}
	}
	return best
}

// DidYouMean words the result of Suggest as a hint, which is empty if there is no suggestion.
func DidYouMean(word string, candidates []string) string {
	if s := Suggest(word, candidates); s != "" {
		return "did you mean `" + s + "`?"
	}
	return ""
}

// lettersOf hashes the letters of a word into a set.
func lettersOf(word string) (set uint64) {
	for _, r := range word {
		set |= 1 << (unicode.ToLower(r) % 61)
	}
	return set
}

// editDistance counts insertions, deletions, substitutions and swaps of neighbours.
func editDistance(a, b []rune) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	n := len(b) + 1
	rows := append(make([]int, 0, 64), make([]int, 3*n)...) // most fit on the stack
	older, above, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range b {
			substitution := above[j]
			if a[i] != b[j] {
				substitution++
			}
			row[j+1] = min(substitution, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
