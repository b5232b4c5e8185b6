package datalog

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/source"
)

const (
	maxIncludes     = 1000
	maxIncludeDepth = 100
)

// includer is as much of a preprocessor as it takes to put a program together from files.
type includer struct {
	files       Files
	work        meter.Meter // counts clauses and directives
	open        []string    // the files being read, outermost first
	once        map[string]bool
	guards      map[string]bool
	count, size int
	// abandoned is set at a fault after which the errors in what follows would only mislead.
	abandoned bool
}

// parseFile adds the items of a file to a tree.
func (in *includer) parseFile(t *tree, file *source.File, errs *source.Collector) {
	p := newParser(file, errs)
	p.includer = in
	in.open = append(in.open, filepath.Clean(file.Name))
	p.items(t, "")
	in.open = in.open[:len(in.open)-1]
	if len(p.openGuards) > 0 && !in.abandoned {
		errs.Errorf(p.openGuards[0], "this `#ifndef` has no `#endif`")
	}
}

func (p *parser) abandon(pos source.Pos, message string) source.Report {
	p.includer.abandoned = true
	return p.fail(pos, message)
}

func (p *parser) preprocessorLine(t *tree) {
	hash := p.advance()
	switch {
	case p.accept("include"):
		p.include(t)
	case p.accept("pragma") && p.accept("once"):
		p.once()
	case p.previous.text == "#" && p.accept("ifndef"):
		p.guard(hash.pos)
	case p.previous.text == "#" && len(p.openGuards) > 0 && p.accept("endif"):
		p.openGuards = p.openGuards[:len(p.openGuards)-1]
	default:
		p.refuseLine(hash.pos)
	}
}

func (p *parser) refuseLine(pos source.Pos) {
	p.abandon(pos, "this preprocessor line is not supported").
		WithHint("Ken reads `#include \"file\"`, `#pragma once` and include guards; expand macros first, as with `cpp -P`")
}

func (p *parser) once() { p.includer.once[filepath.Clean(p.file.Name)] = true }

// guard reads the rest of `#ifndef NAME`, which `#define NAME` must follow.
func (p *parser) guard(pos source.Pos) {
	name := p.advance().text
	if !p.accept("#") || !p.accept("define") || !p.accept(name) || !p.atLineStart() {
		p.refuseLine(pos)
		return
	}
	p.openGuards = append(p.openGuards, pos)
	if p.includer.guards[name] {
		p.skipGuarded()
	}
	p.includer.guards[name] = true
}

func (p *parser) atLineStart() bool {
	return p.token.kind == tEnd || strings.Contains(p.file.Text[p.previous.end:p.token.offset], "\n")
}

// skipGuarded goes on to the line that ends a conditional.
func (p *parser) skipGuarded() {
	for depth := 0; p.token.kind != tEnd; p.advance() {
		switch keyword := p.peek().text; {
		case !p.at("#"):
		case strings.HasPrefix(keyword, "if"):
			depth++
		case depth == 0 && (keyword == "endif" || strings.HasPrefix(keyword, "el")):
			return
		case keyword == "endif":
			depth--
		}
	}
}

func (p *parser) include(t *tree) {
	in, pos := p.includer, p.pos()
	if !p.atKind(tString) || in.files == nil {
		p.abandon(pos, "only a local file can be included").WithHint("give its path in double quotes, starting from this file's folder")
		return
	}
	file, err := in.files.Include(p.file, strings.Trim(p.advance().text, `"“”„`))
	if err != nil {
		p.abandon(pos, err.Error())
		return
	}
	name := filepath.Clean(file.Name)
	if in.once[name] {
		return
	}
	in.count++
	in.size += len(file.Text)
	isPast := len(in.open) > maxIncludeDepth || in.count > maxIncludes || in.size > source.MaxSize
	switch {
	case isPast && slices.Contains(in.open, name): // only now, since a guard may end a cycle
		p.abandon(pos, file.Name+" includes itself").WithHint("start it with `#pragma once`")
	case isPast:
		p.abandon(pos, fmt.Sprintf("a program may include %d files, %d deep, of %d MiB in all", maxIncludes, maxIncludeDepth, source.MaxSize>>20))
	default:
		in.parseFile(t, file, p.errs)
	}
}
