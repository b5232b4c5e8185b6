package tptp

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

type kind uint8

const (
	tEnd      kind = iota
	tWord          // starts with a small letter
	tVariable      // starts with a capital
	tDefined       // starts with $
	tQuoted        // a word in single quotes
	tDistinct      // an object in double quotes
	tNumber
	tSymbol   // punctuation, or any other character
	tUnclosed // quotation or comment
)

type token struct {
	kind  kind
	text  string
	start int
}

func (t token) end() int { return t.start + len(t.text) }

var (
	longSymbols = []string{"<=>", "<~>", "=>", "<=", "~|", "~&", "!="}
	number      = regexp.MustCompile(`^[+-]?\d+(/\d+|(\.\d+)?([eE][+-]?\d+)?)`)
)

// tokenAt returns the first token at or after an offset.
func tokenAt(text string, offset int) token {
	rest := skipGap(text[offset:])
	k, length := scan(rest)
	return token{kind: k, text: rest[:length], start: len(text) - len(rest)}
}

// skipGap drops leading white space and comments.
func skipGap(text string) string {
	for {
		switch text = strings.TrimLeftFunc(text, unicode.IsSpace); {
		case strings.HasPrefix(text, "%"):
			end := strings.IndexAny(text, "\r\n")
			if end < 0 {
				return ""
			}
			text = text[end:]
		case strings.HasPrefix(text, "/*") && strings.Contains(text[2:], "*/"):
			_, text, _ = strings.Cut(text[2:], "*/")
		default:
			return text
		}
	}
}

func scan(text string) (k kind, length int) {
	if text == "" {
		return tEnd, 0
	}
	switch first := text[0]; {
	case 'a' <= first && first <= 'z':
		return tWord, wordLength(text)
	case 'A' <= first && first <= 'Z':
		return tVariable, wordLength(text)
	case first == '$':
		rest := strings.TrimLeft(text, "$")
		return tDefined, len(text) - len(rest) + wordLength(rest)
	case first == '\'':
		return scanQuotation(text, tQuoted)
	case first == '"':
		return scanQuotation(text, tDistinct)
	case strings.HasPrefix(text, "/*"):
		return tUnclosed, len(text)
	case strings.IndexByte("+-0123456789", first) >= 0 && number.MatchString(text):
		return tNumber, len(number.FindString(text))
	}
	for _, symbol := range longSymbols {
		if strings.HasPrefix(text, symbol) {
			return tSymbol, len(symbol)
		}
	}
	_, length = utf8.DecodeRuneInString(text)
	return tSymbol, length
}

func scanQuotation(text string, k kind) (kind, int) {
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case text[0]:
			return k, i + 1
		case '\\':
			i++
		}
	}
	return tUnclosed, 1
}

func wordLength(text string) int {
	return len(text) - len(strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"))
}
