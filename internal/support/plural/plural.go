// Package plural words a number of things.
package plural

import (
	"math/big"
	"strings"

	"github.com/dustin/go-humanize"
)

// Count spells a number with a noun whose plural ends in s: "1 step", "2,500 steps".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

// maxDigits is the length past which a number in a sentence is rounded.
const maxDigits = 15

// IsLong reports whether a sentence rounds the number.
func IsLong(n *big.Int) bool { return len(n.String()) > maxDigits }

// Rounded spells a long number to two figures: "about 2.0e71".
func Rounded(n *big.Int) string {
	return "about " + strings.Replace(new(big.Float).SetInt(n).Text('e', 1), "+", "", 1)
}

// About is Count for a number of any size, and rounds a long one: "2,500 beliefs", "about 2.0e71 beliefs".
func About(n *big.Int, noun string) string {
	if IsLong(n) {
		return Rounded(n) + " " + noun + "s"
	}
	return Count(n.Int64(), noun)
}

// Exactly is Count for a number of any size, with every digit.
func Exactly(n *big.Int, noun string) string {
	if n.IsInt64() {
		return Count(n.Int64(), noun)
	}
	return humanize.BigComma(n) + " " + noun + "s"
}
