package lsp

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"ken.example/ken/internal/support/plural"
	"ken.example/ken/internal/support/source"
)

// diagnostics puts each fault where it is. Those of another file become one, at the place that leads there, so that
// a file's own diagnostics come from its own analysis alone.
func (a *analysis) diagnostics(faults source.Errors) []diagnostic {
	var all []diagnostic
	readings := map[*source.File]reading{}
	locate := func(fault *source.Error, b buffer) textRange {
		span := source.SpanOf(fault)
		if span.File == nil {
			return b.between(0, len(b.line(0)))
		}
		if _, isAligned := readings[span.File]; !isAligned {
			readings[span.File] = b.readAs(span.File)
		}
		return readings[span.File].between(underlined(span))
	}
	summaries := map[string]int{} // the index for each other file
	for _, fault := range faults {
		other, isOther := a.others[fault.File]
		if !isOther || fault.File == a.revision.name {
			all = append(all, diagnostic{
				Range: locate(fault, a.revision.buffer), Severity: errorSeverity, Source: "ken", Message: describe(fault), RelatedInformation: a.premises,
			})
			continue
		}
		if _, isSummarised := summaries[fault.File]; !isSummarised {
			summaries[fault.File] = len(all)
			all = append(all, diagnostic{Range: other.entry, Severity: errorSeverity, Source: "ken", Message: describeElsewhere(fault)})
		}
		summary := &all[summaries[fault.File]]
		summary.RelatedInformation = append(summary.RelatedInformation,
			relatedInformation{Location: location{URI: other.uri, Range: locate(fault, other.buffer)}, Message: describe(fault)})
	}
	for name, i := range summaries {
		if more := len(all[i].RelatedInformation) - 1; more > 0 {
			all[i].Message += fmt.Sprintf("\n%s has %s", filepath.Base(name), plural.Count(more, "more error"))
		}
	}
	return all
}

func describe(fault *source.Error) string {
	if fault.Hint == "" {
		return fault.Message
	}
	return fault.Message + "\nhint: " + fault.Hint
}

func describeElsewhere(fault *source.Error) string {
	if fault.Line == 0 {
		return describe(fault)
	}
	return fmt.Sprintf("%s:%d:%d: %s", filepath.Base(fault.File), fault.Line, fault.Column, describe(fault))
}

// token matches a string, a word with its sigil, an operator, or else one character, in any of the languages.
var token = regexp.MustCompile(`^(?:"(?:[^"\\\n]|\\.)*"?|[.#:?$@]?[\pL\pN_][\pL\pN\pM_]*|<->|<=>|->|=>|:-|:=|[<>!=]=|\.\.|/\*|\S)`)

// underlined returns the offsets of a span or, if only its start is known, of the token there. At the end of the
// text or of a line there is none, and the range is empty.
func underlined(span source.Span) (start, end int) {
	return span.Offset, cmp.Or(span.End-span.Offset, len(token.FindString(span.File.Text[span.Offset:]))) + span.Offset
}

// includeOf finds the name of a file in the line that includes it, or else gives the first line.
func (b buffer) includeOf(name string) textRange {
	for n, start := range b.starts {
		line := b.line(n)
		if directive := includeDirective.FindString(line); directive != "" && strings.HasPrefix(line[len(directive):], name) {
			return b.between(start+len(directive), start+len(directive)+len(name))
		}
	}
	return b.between(0, len(b.line(0)))
}

var includeDirective = regexp.MustCompile(`^[\s\x{feff}]*[#.]?\s*include[\s(]*["'“„]`)
