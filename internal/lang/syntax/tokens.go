package syntax

import "ken.example/ken/internal/support/source"

// Tokens returns the text of each token of a theory, which leaves out its layout and comments.
func Tokens(file *source.File) (texts []string) {
	l := lexer{text: file.Text}
	for t := l.next(); t.kind != tEnd; t = l.next() {
		texts = append(texts, t.text)
	}
	return texts
}
