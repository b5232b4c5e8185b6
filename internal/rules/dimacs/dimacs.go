// Package dimacs reads a DIMACS CNF file as a base of the classical reasoner, whose goal is `false`.
//
// A clause is the disjunction of its literals in the order written, grouped to the left, and variable 7 is the
// atom x7. Published files often miscount in their header, so the clauses decide.
package dimacs

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/meter"
	"ken.example/ken/internal/support/source"
)

// reader takes a file word by word.
type reader struct {
	file  *source.File
	omega kb.Builder
	known []kb.ID
	seen  map[kb.ID]bool

	clause   kb.ID      // the literals since the last 0
	width    int        // their number
	start    source.Pos // of the first
	clauses  int        // that have been ended
	declared int        // by the header, or -1
	// surplus is an empty clause just past those declared, unless more follow it.
	surplus source.Pos
	closed  bool // by SATLIB's `%`
}

// Read reads a formula in conjunctive normal form. A fault in it is a source.Errors.
func Read(ctx context.Context, file *source.File) (*kb.Base, error) {
	r := &reader{file: file, seen: map[kb.ID]bool{}, declared: -1}
	work, offset := meter.New(ctx, meter.Options{Interval: 1 << 12}), 0
	for line := range strings.Lines(file.Text) {
		if fault := r.line(&work, line, offset); fault != nil {
			return nil, fault.Alone()
		} else if !work.Spend(1) {
			return nil, work.Err()
		}
		offset += len(line)
	}
	if r.width > 0 {
		if r.endClause(); r.clauses < r.declared {
			return nil, r.start.Errorf("this clause has no `0` at its end, and is number %d of the %d that the header counts", r.clauses, r.declared).
				WithHint("each clause ends with `0`; if they do, the file may be cut short").Alone()
		}
	}
	if r.surplus.File != nil && r.clauses == r.declared+1 {
		return nil, r.surplus.Errorf("this `0` comes after all the clauses that the header counts, so it may be an empty clause or a slip").
			WithHint("remove it, or count it in the header").Alone()
	}
	goal := r.omega.Constant(false)
	return &kb.Base{Formulas: r.omega.Formulas, Known: r.known, Goal: goal, Classical: true}, nil
}

func (r *reader) line(work *meter.Meter, line string, offset int) *source.Error {
	passed := 0
	for word := range strings.FieldsSeq(line) {
		start := passed + strings.Index(line[passed:], word)
		pos := source.Pos{File: r.file, Offset: offset + start}
		passed = start + len(word)
		switch {
		case word[0] == 'c' || !work.Spend(1):
			return nil
		case word == "p":
			return r.header(pos, strings.Fields(line[passed:]))
		case word == "%":
			r.closed = true
		case r.closed && word != "0":
			return pos.Errorf("found `%.60s` after the `%%` that ends the clauses", word).WithHint("a comment starts with `c`")
		case !r.closed:
			if fault := r.literal(pos, word); fault != nil {
				return fault
			}
		}
	}
	return nil
}

func (r *reader) header(pos source.Pos, words []string) *source.Error {
	const form = "the header is `p cnf VARIABLES CLAUSES`"
	switch {
	case r.declared >= 0 || r.clauses+r.width > 0:
		return pos.Errorf("a file has one header, before its clauses")
	case len(words) > 0 && words[0] != "cnf":
		return pos.Errorf("the format `%.60s` is not supported", words[0]).WithHint(form)
	case len(words) < 3 || len(words) > 3 && words[3][0] != 'c':
		return pos.Errorf("expected two numbers after `p cnf`").WithHint(form)
	}
	for _, word := range words[1:3] {
		count, err := strconv.Atoi(word)
		if err != nil || count < 0 {
			return pos.Errorf("`%.60s` is no count", word).WithHint(form)
		}
		r.declared = count
	}
	return nil
}

// extensions are what other dialects mean by the first letter of a line.
var extensions = map[byte]string{'a': "a quantifier", 'e': "a quantifier", 'x': "an XOR clause", 'h': "a weighted clause", 'w': "a weight"}

func (r *reader) literal(pos source.Pos, word string) *source.Error {
	n, err := strconv.ParseInt(word, 10, 32)
	switch {
	case extensions[word[0]] != "" && strings.Trim(word[1:], "-0123456789") == "":
		return pos.Errorf("`%.60s` starts %s, which is not supported", word, extensions[word[0]]).WithHint("Ken reads plain CNF")
	case err != nil || n == 0 && word[0] == '-':
		return pos.Errorf("expected a literal or `0`, found `%.60s`", word).
			WithHint("a literal is a number below 2^31, with `-` if it is negated; a comment starts with `c`")
	case n == 0:
		if r.width == 0 && r.clauses == r.declared {
			r.surplus = pos
		}
		r.endClause()
		return nil
	case r.width == kb.MaxDepth:
		return pos.Errorf("this clause has more than %d literals", kb.MaxDepth).WithHint("a clause ends with `0`")
	}
	id := r.omega.Atom("x" + strconv.FormatInt(max(n, -n), 10))
	if n < 0 {
		id = r.omega.Compound(kb.Not, id, kb.None)
	}
	if r.width > 0 {
		id = r.omega.Compound(kb.Or, r.clause, id)
	} else {
		r.start = pos
	}
	r.clause = id
	r.width++
	return nil
}

func (r *reader) endClause() {
	if r.width == 0 {
		r.clause = r.omega.Constant(false)
	}
	if !r.seen[r.clause] {
		r.seen[r.clause] = true
		r.known = append(r.known, r.clause)
	}
	r.width = 0
	r.clauses++
}

var variable = regexp.MustCompile(`^x[1-9][0-9]*\b`)

// Atom is the syntax.AtomReader of variables.
func Atom(at source.Pos, errs *source.Collector) (name string, end int) {
	if name = variable.FindString(at.File.Text[at.Offset:]); name == "" {
		errs.Errorf(at, "expected a variable").WithHint("write the literal 7 as `x7`, and -7 as `!x7`")
	}
	return name, at.Offset + len(name)
}
