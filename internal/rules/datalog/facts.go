package datalog

import (
	"context"
	"slices"
	"strings"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/source"
)

// format says where the rows of an .input are, and how they are written.
type format struct {
	filename, delimiter string
	headers             bool
}

func (p *program) formatOf(in input) (f format, supported bool) {
	f = format{filename: in.text + ".facts", delimiter: "\t"}
	for _, given := range in.parameters {
		switch key, value := given.text, given.value; {
		case key == "filename" && value != "":
			f.filename = value
		case key == "delimiter" && value != "":
			f.delimiter = value
		case key == "headers" && (value == "true" || value == "false"):
			f.headers = value == "true"
		case key == "IO" && value == "file", key == "rfc4180" && value == "false":
		default:
			p.errs.Errorf(given.pos, "`%s=%q` is not supported", key, value).WithHint("an input takes `filename`, `delimiter` and `headers`")
			return f, false
		}
	}
	return f, true
}

func (p *program) load(ctx context.Context, r *relation, in input) error {
	f, supported := p.formatOf(in)
	if !supported {
		return nil
	}
	file, err := p.files.Facts(p.factDir, f.filename)
	if err != nil {
		return err
	}
	file = file.Exact()
	if at := strings.IndexByte(file.Text, '\r'); at >= 0 && !strings.Contains(file.Text, "\n") {
		p.errs.Errorf(source.Pos{File: file, Offset: at}, "the lines of this file end in CR alone").WithHint("save it with LF or CRLF line ends")
		return nil
	}
	next := 0
	for line := range strings.Lines(file.Text) {
		pos := source.Pos{File: file, Offset: next}
		next += len(line)
		line = strings.TrimSuffix(line, "\n")
		switch {
		case ctx.Err() != nil || p.errs.Full():
			return ctx.Err()
		case line == "", strings.TrimSpace(line) == "" && (f.headers || !r.takesBlanks(line, f.delimiter)):
		case f.headers:
			f.headers = false
		default:
			p.addRow(r, pos, line, f.delimiter)
		}
	}
	return nil
}

// takesBlanks reports whether a line of white space has the shape of a row, since a space is a symbol too.
func (r *relation) takesBlanks(line, delimiter string) bool {
	return strings.Count(line, delimiter)+1 == len(r.sorts) && !slices.Contains(r.sorts, numbers)
}

func (p *program) addRow(r *relation, pos source.Pos, line, delimiter string) {
	fields := strings.Split(line, delimiter)
	for len(fields) > len(r.sorts) && strings.TrimSpace(fields[len(fields)-1]) == "" {
		fields = fields[:len(fields)-1]
	}
	if len(r.sorts) == 0 && strings.TrimSpace(line) == "()" {
		fields = nil
	}
	if len(fields) != len(r.sorts) {
		p.errs.Errorf(pos, "`%s` has arity %d, but the fields of this row number %d", r.text, len(r.sorts), len(fields)).
			WithHint(`fields are separated by one tab, unless the .input says otherwise, as in (delimiter=",")`)
		return
	}
	row := fact{Atom: ruleset.Atom{Relation: r.number, Args: make([]ruleset.Term, len(fields))}, pos: pos}
	for i, field := range fields {
		value, ok := ruleset.Constant{Symbol: field}, true
		if r.sorts[i] == numbers {
			value, ok = parseNumber(strings.Map(source.Lookalike, strings.TrimSpace(source.Plain(field))))
		}
		if !ok {
			fault := p.errs.Errorf(pos, "`%s` takes a whole number here, not %.60q", r.text, field)
			if row.pos.Offset == 0 {
				fault.WithHint("if this row names the columns, give the .input `(headers=true)`")
			}
		}
		row.Args[i] = p.Constants.Term(value)
		pos.Offset += len(field) + len(delimiter)
	}
	r.facts = append(r.facts, row)
}
