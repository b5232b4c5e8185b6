package syntax

import (
	"strconv"
	"strings"

	"ken.example/ken/internal/support/source"
)

// Words returns every name in a file, whatever it stands for.
func Words(file *source.File) map[string]bool {
	words := map[string]bool{}
	l := lexer{text: file.Text}
	for t := l.next(); t.kind != tEnd; t = l.next() {
		if t.kind == tName {
			words[t.text] = true
		}
	}
	return words
}

// ReplaceInits returns the text of a faultless theory with declarations in place of its first init,
// and without the others. The declarations must not end in a comment.
func ReplaceInits(file *source.File, declarations string) string {
	var text strings.Builder
	rest := 0
	for i, init := range All[*Init](ParseTheory(file, new(source.Collector))) {
		before := file.Text[rest:init.Offset]
		rest = init.End
		if i == 0 {
			text.WriteString(before + declarations)
			if after := file.Text[rest:]; after != "" && after[0] != ' ' && after[0] != '\n' {
				text.WriteByte(' ') // or the next keyword might join the last word
			}
			continue
		}
		// An init that had its lines to itself takes them with it.
		if after := strings.TrimLeft(file.Text[rest:], " \t"); after == "" || after[0] == '\n' {
			before = strings.TrimSuffix(strings.TrimRight(before, " \t"), "\n")
			rest = len(file.Text) - len(after)
		}
		text.WriteString(before)
	}
	return text.String() + file.Text[rest:]
}

// ReplaceParam returns a faultless theory with another value for one of its params.
func ReplaceParam(file *source.File, name string, value int) *source.File {
	for _, param := range All[*Param](ParseTheory(file, new(source.Collector))) {
		if old := param.Value.Extent(); param.Name.Text == name {
			return &source.File{Name: file.Name, Text: file.Text[:old.Offset] + strconv.Itoa(value) + file.Text[old.End:]}
		}
	}
	return file
}
