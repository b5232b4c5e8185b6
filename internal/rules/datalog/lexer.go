package datalog

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ken.example/ken/internal/support/source"
)

type kind uint8

const (
	tEnd kind = iota
	tName
	tNumber
	tString
	tDirective
	tSymbol   // punctuation, or any other character
	tUnclosed // string or comment
)

type token struct {
	kind   kind
	text   string
	offset int
	end    int
}

var (
	directives = []string{
		".decl", ".type", ".input", ".output", ".printsize", ".limitsize", ".plan", ".pragma", ".functor",
		".symbol_type", ".number_type", ".comp", ".init", ".override", ".include", ".once", ".lattice",
	}
	pairs = []string{":-", "<:", "<=", ">=", "!=", "->"}

	typesetSymbols = map[string]string{"←": ":-", "≤": "<=", "≥": ">=", "≠": "!=", "→": "->", "∧": "&", "¬": "!"}
)

// plainOutsideStrings undoes the typesetting of a program, but not of its symbols, which are data.
func plainOutsideStrings(text string) string {
	code := strings.ReplaceAll(text, "\r", "\n") // has the same offsets
	if source.Plain(code) == text {
		return text
	}
	var plain strings.Builder
	done := 0
	for at := 0; at < len(text); {
		at = len(code) - len(skipGap(code[at:]))
		k, length := scan(text[at:])
		if k == tString {
			plain.WriteString(source.Plain(code[done:at]))
			plain.WriteString(text[at : at+length])
			done = at + length
		}
		at += length
	}
	return plain.String() + source.Plain(code[done:])
}

// tokenAt returns the first token at or after an offset.
func tokenAt(text string, offset int) token {
	rest := skipGap(text[offset:])
	k, length := scan(rest)
	t := token{kind: k, text: rest[:length], offset: len(text) - len(rest)}
	t.end = t.offset + length
	if k == tSymbol {
		t.text = plainSymbol(t.text)
	}
	return t
}

func plainSymbol(text string) string {
	return cmp.Or(typesetSymbols[text], strings.Map(source.Lookalike, text))
}

// skipGap drops leading white space and comments.
func skipGap(text string) string {
	for {
		text = strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) })
		switch {
		case strings.HasPrefix(text, "//"):
			_, text, _ = strings.Cut(text, "\n")
		case strings.HasPrefix(text, "/*") && strings.Contains(text[2:], "*/"):
			_, text, _ = strings.Cut(text[2:], "*/")
		default:
			return text
		}
	}
}

func scan(text string) (k kind, length int) {
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case text == "":
		return tEnd, 0
	case strings.HasPrefix(text, "/*"):
		return tUnclosed, len(text)
	case first == '"':
		return scanString(text, size, `"`)
	case first == '“', first == '”', first == '„':
		return scanString(text, size, `"“”`)
	case isDigit(text[0]):
		length = wordLength(text)
		if length+1 < len(text) && text[length] == '.' && isDigit(text[length+1]) {
			length += 1 + wordLength(text[length+1:])
		}
		return tNumber, length
	case inWord(first):
		return tName, wordLength(text)
	case first == '.':
		// In `a(1).input(2).` the dot ends a clause.
		if length = 1 + wordLength(text[1:]); slices.Contains(directives, text[:length]) && !strings.HasPrefix(text[length:], "(") {
			return tDirective, length
		}
	}
	if _, next := utf8.DecodeRuneInString(text[size:]); slices.Contains(pairs, strings.Map(source.Lookalike, text[:size+next])) {
		return tSymbol, size + next
	}
	return tSymbol, size
}

func scanString(text string, start int, closers string) (k kind, length int) {
	for length = start; length < len(text) && text[length] != '\n'; {
		r, size := utf8.DecodeRuneInString(text[length:])
		length += size
		if strings.ContainsRune(closers, r) {
			return tString, length
		} else if r == '\\' {
			length++
		}
	}
	return tUnclosed, min(length, len(text))
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '?'
}

func wordLength(text string) int { return len(text) - len(strings.TrimLeftFunc(text, inWord)) }
