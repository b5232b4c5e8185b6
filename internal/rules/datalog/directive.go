package datalog

import (
	"slices"

	"ken.example/ken/internal/support/seq"
)

type decl struct {
	word
	attributes []attribute
	inline     bool
}

type attribute struct{ name, typeName word }

type input struct {
	word
	parameters []parameter
}

type parameter struct {
	word
	value string
}

func (p *parser) directive(t *tree) {
	switch keyword := p.advance(); keyword.text {
	case ".decl":
		p.decl(t)
	case ".type":
		p.typeDecl(t)
	case ".symbol_type":
		t.types[p.name("a type").text] = []word{{text: "symbol"}}
	case ".number_type":
		t.types[p.name("a type").text] = []word{{text: "number"}}
	case ".input":
		t.inputs = append(t.inputs, p.ioRelations()...)
	case ".output", ".printsize":
		for _, output := range p.ioRelations() {
			t.outputs = append(t.outputs, output.word)
		}
	case ".limitsize":
		for _, limited := range p.ioRelations() {
			t.refuse(limited.text, &refusal{pos: keyword.pos, what: "a limit on size"})
		}
	case ".pragma":
		p.pragma(t)
	case ".include":
		p.include(t)
	case ".once":
		p.once()
	case ".comp":
		p.component(t, keyword.pos)
	case ".init":
		t.instances[p.name("an instance").text] = true
		p.skipDirective()
	case ".lattice": // a relation that uses one is refused
		for p.token.kind != tEnd && p.token.kind != tDirective && !p.accept("}") {
			p.advance()
		}
	case ".functor":
		p.name("a functor")
		p.skipDirective()
	default: // advice to Soufflé's own evaluator
		p.skipDirective()
	}
}

// pragma reads "fact-dir" and skips any other, since those tune Soufflé or direct its output.
func (p *parser) pragma(t *tree) {
	if !p.atKind(tString) || unquote(p.advance().text) != "fact-dir" {
		p.skipDirective()
		return
	}
	if !p.atKind(tString) {
		p.expected("a folder in double quotes")
		return
	}
	folder := p.advance()
	if t.factDir != "" && t.factDir != unquote(folder.text) {
		p.fail(folder.pos, "an earlier `fact-dir` names another folder")
	}
	t.factDir = unquote(folder.text)
}

// skipDirective stops at a dot too, which no directive has, so that a misspelt one or a faulty clause is not passed over.
func (p *parser) skipDirective() {
	for depth := 0; p.token.kind != tEnd && p.token.kind != tDirective && p.token.kind != tUnclosed && !p.atCall(); {
		switch p.token.text {
		case "#", ".":
			return
		case "{":
			depth++
		case "}":
			if depth--; depth < 0 { // the end of a component
				return
			}
		}
		p.advance()
		p.qualify() // even after a `>`, which here ends the parameters of a component
	}
}

func (p *parser) relationNames() []word {
	return list(p, ",", func() word { return p.name("a relation") })
}

var harmlessQualifiers = []string{"btree", "btree_delete", "brie", "no_inline", "magic", "no_magic", "overridable", "printsize"}

func (p *parser) decl(t *tree) {
	names := p.relationNames()
	attributes := parenthesised(p, func() attribute {
		name := p.name("an attribute")
		p.expect(":", "`:` and a type")
		typeName := p.name("a type")
		if p.accept("<") {
			p.expect(">", "`>`")
			for _, relation := range names {
				t.refuse(relation.text, &refusal{pos: typeName.pos, what: "a lattice"})
			}
		}
		return attribute{name: name, typeName: typeName}
	})
	inline := false
	for p.atKind(tName) && !p.atCall() {
		qualifier := p.advance()
		if qualifier.text == "choice" && p.accept("-") && p.accept("domain") {
			qualifier.text = "choice-domain"
			p.skipDirective()
		}
		for _, name := range names {
			switch text := qualifier.text; {
			case text == "inline":
				inline = true
			case text == "input":
				t.inputs = append(t.inputs, input{word: name})
			case text == "output":
				t.outputs = append(t.outputs, name)
			case text == "eqrel", text == "choice-domain":
				t.refuse(name.text, &refusal{pos: qualifier.pos, what: "`" + text + "`"})
			case !slices.Contains(harmlessQualifiers, text):
				p.fail(qualifier.pos, "`"+text+"` is not a qualifier of a relation")
			}
		}
	}
	for _, name := range names {
		t.decls = append(t.decls, decl{word: name, attributes: attributes, inline: inline})
	}
}

func (p *parser) typeDecl(t *tree) {
	name, parts := p.name("a type"), []word{{text: "symbol"}}
	if p.accept("<:") || p.accept("=") {
		if p.at("[") || p.peek().text == "{" {
			parts = nil
			p.skipDirective()
		} else {
			parts = list(p, "|", func() word {
				p.qualify()
				return p.name("a type")
			})
		}
	}
	t.types[name.text] = parts
}

// ioRelations parses the relations of an .input or .output, which share the parameters after them.
func (p *parser) ioRelations() []input {
	names := p.relationNames()
	var parameters []parameter
	if p.at("(") {
		parameters = parenthesised(p, p.parameter)
	}
	return seq.Map(names, func(name word) input { return input{word: name, parameters: parameters} })
}

func (p *parser) parameter() parameter {
	key := p.name("a parameter")
	p.expect("=", "`=`")
	switch {
	case p.atKind(tString):
		return parameter{word: key, value: unquote(p.advance().text)}
	case p.atKind(tNumber):
		return parameter{word: key, value: p.advance().text}
	}
	return parameter{word: key, value: p.name("a value").text}
}
