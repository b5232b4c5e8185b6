package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ken.example/ken/internal/support/source"
)

// lexer cuts text into tokens. A copy looks ahead without disturbing the original.
type lexer struct {
	text   string
	offset int

	base     bool // whether the text is of a knowledge base
	open     int  // brackets, in a knowledge base
	complete bool // whether the last token could be the last of an item

	foreign map[int]token // by offset: the atoms that an AtomReader has read, as it spells them
}

func (l *lexer) next() token {
	if l.base {
		return l.nextInBase()
	}
	return l.cut(l.skipToToken())
}

// nextInBase marks the ends of items, and frees the words that only theories need.
func (l *lexer) nextInBase() token {
	before := l.offset
	onNewLine := l.skipToToken()
	if onNewLine && l.complete && l.open == 0 {
		l.offset, l.complete = before, false
		return token{kind: tLineEnd, start: before, end: before}
	}
	t := l.cut(onNewLine)
	switch k := t.kind; {
	case k == tLParen, k == tLBracket:
		l.open++
	case k == tRParen, k == tRBracket:
		l.open = max(l.open-1, 0)
	case k == tInvalid && (t.text == "~" || t.text == "∼"):
		t.kind = tNot
	case k == tQuestion, k.computes() && k != tMinus:
		t.kind = tInvalid
	case k.startsDeclaration(), k.startsStatement(), k == tElse, k == tCount, k == tDoes, k == tUnknown:
		t.kind = tName
	}
	l.complete = !t.kind.continuesLine()
	return t
}

// skipToToken moves to the next token, and reports whether it is the first of its line.
func (l *lexer) skipToToken() bool {
	atStart := l.offset == 0
	return strings.Contains(l.skipGap(), "\n") || atStart
}

func (l *lexer) cut(startsLine bool) token {
	if t, isForeign := l.foreign[l.offset]; isForeign {
		l.offset = t.end
		return t
	}
	t := token{start: l.offset, startsLine: startsLine}
	t.kind = l.scan()
	t.end = l.offset
	t.text = l.text[t.start:t.end]
	if t.kind == tName {
		// Mathematical italics and the like become plain letters.
		if !isASCII(t.text) {
			if plain := norm.NFKC.String(t.text); strings.TrimLeftFunc(plain, inWord) == "" {
				t.text = plain
			}
		}
		if keyword, ok := keywords[t.text]; ok {
			t.kind = keyword
		}
	}
	return t
}

// skipGap passes over white space and comments, and returns them.
func (l *lexer) skipGap() string {
	start := l.offset
	for {
		l.skip(isBlank)
		length := commentLength(l.text[l.offset:])
		if length == 0 {
			return l.text[start:l.offset]
		}
		l.offset += length
	}
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || invisible(r) }

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// commentLength measures the comment that a text starts with. It is 0 for none, or for one that is never closed.
func commentLength(text string) int {
	if strings.HasPrefix(text, "//") {
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	}
	if body, ok := strings.CutPrefix(text, "/*"); ok {
		if _, after, closed := strings.Cut(body, "*/"); closed {
			return len(text) - len(after)
		}
	}
	return 0
}

// stringLength measures the string that a text starts with. One that is never closed takes the rest of its line.
func stringLength(text string) int {
	escaped := false
	for i, r := range text[1:] {
		if r == '\n' {
			return i + 1
		} else if r == '"' && !escaped {
			return i + 2
		}
		escaped = r == '\\' && !escaped
	}
	return len(text)
}

func (l *lexer) scan() kind {
	rest := l.text[l.offset:]
	first, size := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		return tEnd
	case strings.HasPrefix(rest, "/*"):
		l.offset = len(l.text)
		return tOpenComment
	case first < utf8.RuneSelf && lone[first] != tEnd:
		l.offset++
		return lone[first]
	case first == '#':
		l.offset += size
		if l.skip(isDigit) == "" {
			return tInvalid
		}
		return tNumbered
	case first == '"' && !l.base:
		l.offset += stringLength(rest)
		return tString
	case unicode.IsLetter(first) || isDigit(first) || first == '_':
		return l.word()
	}
	return l.symbol()
}

func (l *lexer) word() kind {
	start := l.offset
	word := strings.TrimRightFunc(l.skip(inWord), invisible)
	l.offset = start + len(word)
	switch {
	case word == "_":
		return tWild
	case strings.TrimLeftFunc(word, isDigit) == "":
		return tNumber
	case word[0] == '_' || isDigit(rune(word[0])) || strings.ContainsFunc(word, invisible):
		return tInvalid
	}
	return tName
}

// symbol takes the longest symbol, or else one invalid character.
func (l *lexer) symbol() kind {
	found, start := tInvalid, l.offset
	var buffer [longestSymbol * utf8.UTFMax]byte
	spelling, end := buffer[:0], start
	for n := 0; n < longestSymbol && end < len(l.text); n++ {
		r, size := utf8.DecodeRuneInString(l.text[end:])
		if n > 0 && (r == ' ' || unicode.IsLetter(r)) {
			break
		}
		spelling, end = utf8.AppendRune(spelling, source.Lookalike(r)), end+size
		if k, ok := symbols[string(spelling)]; ok && (k != tTurnstile || l.base) { // a theory may have `P |-X < 0`
			found, l.offset = k, end
		} else if n == 0 {
			l.offset = end
		}
	}
	return found
}

// skip passes over the characters that match, and returns them.
func (l *lexer) skip(matches func(rune) bool) string {
	rest := l.text[l.offset:]
	for i, r := range rest {
		if !matches(r) {
			rest = rest[:i]
			break
		}
	}
	l.offset += len(rest)
	return rest
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// inWord leaves out the combining stroke, which a PDF puts before = to strike it through.
func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || isDigit(r) || r == '_'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && r != '\u0338' || invisible(r)
}

// invisible reports whether r is a joiner, a mark of direction or the like.
func invisible(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) }

// tidy respells the rest of the text on one line, without comments and with single spaces.
func (l *lexer) tidy() string {
	var b strings.Builder
	var previous token
	for t := l.next(); t.kind != tEnd; previous, t = t, l.next() {
		tight := previous.kind == tLParen || previous.kind == tLBrace ||
			t.kind == tRParen || t.kind == tRBrace || t.kind == tComma ||
			t.kind == tLParen && (previous.kind == tName || previous.kind == tHolds || previous.kind == tPossible)
		if previous.kind == tComma || t.start > previous.end && b.Len() > 0 && !tight {
			b.WriteByte(' ')
		}
		b.WriteString(t.text)
	}
	return b.String()
}
