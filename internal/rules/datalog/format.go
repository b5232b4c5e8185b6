package datalog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ken.example/ken/internal/support/seq"
)

// format says where the rows of an .input are, and how they are written.
type format struct {
	filename, delimiter string
	headers, rfc4180    bool
	columns             []int // the field of each attribute
	givesColumns        bool
}

func (p *program) formatOf(r *relation, in input) (f format, supported bool) {
	f = format{filename: in.text + ".facts", columns: seq.Range(0, len(r.sorts))}
	for _, given := range in.parameters {
		key, value := given.text, given.value
		switch isBoolean := value == "true" || value == "false"; {
		case key == "filename" && value != "":
			f.filename = value
		case key == "delimiter" && value != "":
			f.delimiter = value
		case key == "headers" && isBoolean:
			f.headers = value == "true"
		case key == "rfc4180" && isBoolean:
			f.rfc4180 = value == "true"
		case key == "columns":
			if f.columns, f.givesColumns = parseColumns(value, len(r.sorts)); !f.givesColumns {
				p.errs.Errorf(given.pos, "`columns` must give a different field for each attribute, and `%s` has %d", r.text, len(r.sorts)).
					WithHint(`fields count from 0, as in columns="2:0"`)
				return f, false
			}
		case key == "IO" && value == "file":
		default:
			p.errs.Errorf(given.pos, "`%s=%q` is not supported", key, value).
				WithHint("an input takes `filename`, `delimiter`, `headers`, `columns` and `rfc4180`")
			return f, false
		}
	}
	if !f.rfc4180 {
		f.delimiter = cmp.Or(f.delimiter, "\t")
	} else if f.delimiter = cmp.Or(f.delimiter, ","); utf8.RuneCountInString(f.delimiter) > 1 || strings.ContainsAny(f.delimiter, "\"\r\n\x00\ufffd") {
		p.errs.Errorf(in.pos, "with `rfc4180`, the delimiter must be one character, and no quote or line end")
		return f, false
	}
	return f, true
}

func parseColumns(text string, arity int) (columns []int, ok bool) {
	for part := range strings.SplitSeq(text, ":") {
		column, err := strconv.ParseUint(strings.TrimSpace(part), 10, 30)
		if err != nil || len(columns) == arity || slices.Contains(columns, int(column)) {
			return nil, false
		}
		columns = append(columns, int(column))
	}
	return columns, len(columns) == arity
}
