package editors_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ken.example/ken/internal/testkit/must"
)

var (
	// The parser has its words in lists and tables, and asks for the contextual ones by name.
	wordUse = regexp.MustCompile(`Words += \[\]string\{[^}]*\}|(?:acceptWord\(|atWordBefore\(|token\.text [!=]= )"\w+"|"[^"]+": t[A-Z]`)
	quoted  = regexp.MustCompile(`"([^"]+)"`)

	grammarPattern = regexp.MustCompile(`"(?:match|begin)": "(?:[^"\\]|\\.)*"`)
	// A word of a pattern may come straight after an escape such as \b.
	patternWord = regexp.MustCompile(`\\\\.|\w+|[^\x00-\x7f]`)
	punctuation = regexp.MustCompile(`^[[:punct:]]+$|\\u`)
)

func TestGrammarsKnowEveryKeywordAndSymbol(t *testing.T) {
	known := map[string]bool{}
	for _, text := range read(t, "vscode/syntaxes/*.json") {
		for _, word := range patternWord.FindAllString(strings.Join(grammarPattern.FindAllString(text, -1), " "), -1) {
			known[word] = true
		}
	}
	asked := map[string]bool{}
	for name, text := range read(t, "../internal/lang/syntax/*.go") {
		if name == "slip.go" { // it has the words of other languages, for hints
			continue
		}
		for _, match := range quoted.FindAllStringSubmatch(strings.Join(wordUse.FindAllString(text, -1), " "), -1) {
			asked[match[1]] = true
		}
	}
	for _, word := range []string{"fluent", "∀", "believes", "where", "sum", "after"} {
		if !asked[word] {
			t.Errorf("this test no longer finds %q in the parser", word)
		}
	}
	for word := range asked {
		if punctuation.MatchString(word) {
			continue
		}
		for _, part := range patternWord.FindAllString(word, -1) {
			if !known[part] {
				t.Errorf("no grammar has a pattern for %q", word)
			}
		}
	}
}

// read returns the text of the files that match a pattern, by name.
func read(t *testing.T, pattern string) map[string]string {
	texts := map[string]string{}
	for _, path := range must.Get(filepath.Glob(pattern))(t) {
		texts[filepath.Base(path)] = string(must.Get(os.ReadFile(path))(t))
	}
	return texts
}
