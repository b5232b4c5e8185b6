package tptp

import (
	"fmt"
	"strings"
	"unicode"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/source"
)

// Atom is the syntax.AtomReader of TPTP.
func Atom(at source.Pos, errs *source.Collector) (name string, end int) {
	p := &parser{file: at.File, errs: errs, token: tokenAt(at.File.Text, at.Offset)}
	if name = p.atom(); p.stopped {
		return "", at.Offset
	}
	return name, p.previous.end()
}

// atom returns the one spelling of an atom, which is TPTP's with no needless quotes, or else `true` or `false`.
func (p *parser) atom() string {
	if p.at("$true", "$false") {
		return p.advance().text[1:]
	}
	if p.atKind(tNumber, tDistinct) {
		if next := tokenAt(p.file.Text, p.token.end()).text; next == "=" || next == "!=" {
			p.advance()
		}
		p.expected("a formula")
	}
	return p.application("a formula")
}

func (p *parser) application(what string) string {
	switch {
	case p.atKind(tVariable):
		p.fail("the variable `%.60s` is not supported", p.token.text).
			WithHint("Ken reads propositional TPTP, in which a name starts with a small letter or has single quotes")
	case p.atKind(tDefined):
		p.refuse(fmt.Sprintf("the interpreted symbol `%.60s`", p.token.text))
	}
	name := p.word(what)
	var args []string
	if p.accept("(") {
		for more := true; more; more = p.accept(",") {
			args = append(args, nested(p, p.term))
		}
		p.expect(")", "`,` or `)`")
	}
	return kb.AtomName(name, args)
}

func (p *parser) term() string {
	switch {
	case p.atKind(tDistinct):
		return p.quotation()
	case p.atKind(tNumber):
		return p.integer()
	}
	return p.application("a term")
}

// word drops the quotes of a word that needs none, since 'cat' and cat are the same. It gives them to the two
// that would be taken for the constants.
func (p *parser) word(what string) string {
	var word string
	switch {
	case p.atKind(tWord):
		word = p.advance().text
	case p.atKind(tQuoted):
		word = p.quotation()
		if k, length := scan(word[1:]); k == tWord && length == len(word)-2 {
			word = word[1 : 1+length]
		}
	default:
		p.expected(what)
	}
	if word == "true" || word == "false" {
		return "'" + word + "'"
	}
	return word
}

// quotation takes one that has no other spelling, and that cannot be mistaken for another in print.
func (p *parser) quotation() string {
	text := p.token.text
	unescaped := strings.NewReplacer(`\\`, " ", `\`+text[:1], " ")
	isHidden := func(r rune) bool { return !unicode.IsPrint(r) || source.Invisible(r) }
	switch {
	case strings.Contains(text, `\`) && strings.Contains(unescaped.Replace(text), `\`):
		p.fail("in a quotation, `\\` can only come before `\\` or `%c`", text[0])
	case strings.ContainsFunc(text, isHidden) || source.Plain(text) != text:
		p.fail("%+.60q has a character that is invisible, or reads as another", text).WithHint("TPTP allows only printable ASCII")
	}
	return p.advance().text
}

// integer drops a plus sign and leading zeros.
func (p *parser) integer() string {
	if strings.ContainsAny(p.token.text, "/.eE") {
		p.refuse("a number that is not whole")
	}
	text := p.advance().text
	switch digits := strings.TrimLeft(text, "+-0"); {
	case digits == "":
		return "0"
	case text[0] == '-':
		return "-" + digits
	default:
		return digits
	}
}
