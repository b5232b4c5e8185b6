package datalog

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/source"
)

// loader adds the rows of a file to a relation.
type loader struct {
	*program
	format
	into  *relation
	file  *source.File
	spare []ruleset.Term // for the arguments of the rows to come
}

const (
	termsPerBlock    = 4096
	mostRowsExpected = 1 << 18 // since the lines may be blank
)

func (p *program) load(ctx context.Context, r *relation, in input) error {
	f, supported := p.formatOf(r, in)
	if !supported {
		return nil
	}
	file, err := p.files.Facts(p.factDir, f.filename)
	if err != nil {
		return err
	}
	file, r.files = file.Exact(), append(r.files, file.Name)
	if at := strings.IndexByte(file.Text, '\r'); at >= 0 && !strings.Contains(strings.TrimRight(file.Text, "\n"), "\n") {
		p.errs.Errorf(source.Pos{File: file, Offset: at}, "the lines of this file end in CR alone").WithHint("save it with LF or CRLF line ends")
		return nil
	}
	l := loader{program: p, format: f, into: r, file: file}
	r.facts = slices.Grow(r.facts, min(strings.Count(file.Text, "\n")+1, mostRowsExpected))
	records := l.lines
	if f.rfc4180 {
		records = l.quotedRecords
	}
	for offset, fields := range records {
		switch {
		case ctx.Err() != nil || p.errs.Full():
			return ctx.Err()
		case l.headers:
			l.headers = false
		default:
			l.addRow(source.Pos{File: file, Offset: offset}, fields)
		}
	}
	return nil
}

// lines yields the offset and the fields of each line that is not blank.
func (l *loader) lines(yield func(int, []string) bool) {
	var fields []string
	next := 0
	for line := range strings.Lines(l.file.Text) {
		offset := next
		next += len(line)
		line, isEnded := strings.CutSuffix(line, "\n")
		if !isEnded { // as when a shell has dropped the last LF of a CRLF file
			line = strings.TrimSuffix(line, "\r")
		}
		fields = slices.AppendSeq(fields[:0], strings.SplitSeq(line, l.delimiter))
		if !l.isBlank(line, fields) && !yield(offset, fields) {
			return
		}
	}
}

// isBlank is false of white space that has the shape of a row, since a space is a symbol too.
func (l *loader) isBlank(line string, fields []string) bool {
	sorts := l.into.sorts
	return line == "" || strings.TrimSpace(line) == "" && (l.headers || len(fields) != len(sorts) || slices.Contains(sorts, numbers))
}

// quotedRecords is lines for RFC 4180.
func (l *loader) quotedRecords(yield func(int, []string) bool) {
	text := l.file.Text
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, _ = utf8.DecodeRuneInString(l.delimiter)
	reader.FieldsPerRecord, reader.ReuseRecord = -1, true
	for {
		offset := len(text) - len(strings.TrimLeft(text[reader.InputOffset():], "\n"))
		fields, err := reader.Read()
		if fault, isFault := errors.AsType[*csv.ParseError](err); isFault {
			l.errs.Errorf(source.Pos{File: l.file, Offset: offset}, "this row is not RFC 4180: %v", fault.Err).
				WithHint(`a field with a quote goes in quotes, with its own doubled, as in "5"" nail"`)
			return
		}
		if errors.Is(err, io.EOF) {
			return
		}
		if line := strings.TrimSuffix(text[offset:reader.InputOffset()], "\n"); !l.isBlank(line, fields) && !yield(offset, fields) {
			return
		}
	}
}

func (l *loader) addRow(pos source.Pos, fields []string) {
	r := l.into
	if !l.hasShape(pos, fields) {
		return
	}
	if len(l.spare) < len(r.sorts) {
		l.spare = make([]ruleset.Term, termsPerBlock)
	}
	args := slices.Clip(l.spare[:len(r.sorts)])
	l.spare = l.spare[len(args):]
	for i, column := range l.columns {
		value := ruleset.Constant{Symbol: fields[column]}
		if r.sorts[i] == numbers {
			value = l.number(pos, fields, column)
		}
		args[i] = l.Constants.Term(value)
	}
	r.facts = append(r.facts, fact{Atom: ruleset.Atom{Relation: r.number, Args: args}, pos: pos})
}

func (l *loader) number(row source.Pos, fields []string, column int) ruleset.Constant {
	field := fields[column]
	value, err := parseNumber(field)
	if err != nil {
		value, err = parseNumber(strings.Map(source.Lookalike, strings.TrimSpace(source.Plain(field))))
	}
	if err == nil {
		return value
	}
	pos := row
	if !l.rfc4180 {
		pos.Offset += len(strings.Join(fields[:column+1], l.delimiter)) - len(field)
	}
	fault := l.errs.Errorf(pos, "`%s` takes a whole number here, not %.60q", l.into.text, field)
	if row.Offset == 0 {
		fault.WithHint("if this row names the columns, give the .input `(headers=true)`")
	}
	return value
}

// hasShape reports whether a row has the fields that are read. Any others are ignored, as in Soufflé, unless they
// come from cutting one of those in two, or from lining them up.
func (l *loader) hasShape(pos source.Pos, fields []string) bool {
	r, arity := l.into, len(l.columns)
	switch {
	case l.givesColumns && slices.Max(l.columns) >= len(fields):
		l.errs.Errorf(pos, "`%s` reads field %d, counting from 0, but the fields of this row number %d", r.text, slices.Max(l.columns), len(fields))
	case len(fields) < arity:
		l.errs.Errorf(pos, "`%s` has arity %d, but the fields of this row number %d", r.text, arity, len(fields)).
			WithHint(`fields are separated by one tab, unless the .input says otherwise, as in (delimiter=",")`)
	case len(fields) > arity && !l.rfc4180 && !l.givesColumns && l.delimiter != "\t" && slices.ContainsFunc(fields[:arity], isCut):
		l.errs.Errorf(pos, "this row has a delimiter inside quotes or brackets, and more fields than `%s` has attributes", r.text).
			WithHint("`rfc4180=true` reads quoted fields, and `columns` takes fields as they are cut")
	case len(fields) > arity && !l.rfc4180 && !l.givesColumns && isPadded(fields, arity):
		l.errs.Errorf(pos, "this row has an empty field, or is lined up with more than one delimiter").
			WithHint("put one delimiter between fields, or give `columns` to read the empty one")
	default:
		return true
	}
	return false
}

// isPadded reports whether a row would have just enough fields, but other ones, without those that are empty.
func isPadded(fields []string, arity int) bool {
	return slices.Contains(fields[:arity], "") && len(slices.DeleteFunc(slices.Clone(fields), func(f string) bool { return f == "" })) == arity
}

// isCut reports whether a field opens a quotation or a bracket that it does not close.
func isCut(field string) bool {
	return strings.HasPrefix(strings.TrimSpace(field), `"`) && strings.Count(field, `"`)%2 == 1 || strings.Count(field, "[") > strings.Count(field, "]")
}
