package replay

import (
	"strconv"
	"strings"
)

// Squeezed drops the spaces of a formula, and spells each quoted symbol in one way.
func Squeezed(text string) string {
	var out strings.Builder
	for text != "" {
		if text[0] == '"' {
			if literal, err := strconv.QuotedPrefix(text); err == nil {
				symbol, _ := strconv.Unquote(literal) // it has been checked
				out.WriteString(strconv.Quote(symbol))
				text = text[len(literal):]
				continue
			}
		}
		if text[0] != ' ' {
			out.WriteByte(text[0])
		}
		text = text[1:]
	}
	return out.String()
}

// Foreign is the fault of a formula that is not in Ω.
func Foreign(text string) error {
	return Invalid(text + " is no part of the knowledge base or the goal")
}
