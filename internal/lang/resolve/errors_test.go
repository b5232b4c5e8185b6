package resolve_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ken.example/ken/internal/support/source"
)

// TestErrors reads files of theories separated by "---". Each "### pattern" on a line must match
// the message and hint of one error on that line, and there must be no other error.
func TestErrors(t *testing.T) {
	for path, contents := range texts(t, "testdata/*.errors") {
		offset := 0
		for chunk := range strings.SplitSeq(contents, "---\n") {
			lines := strings.Split(chunk, "\n")
			patterns := make([][]string, len(lines))
			for i, line := range lines {
				parts := strings.Split(line, " ### ")
				lines[i], patterns[i] = parts[0], parts[1:]
			}
			_, err := load(strings.Join(lines, "\n"))
			for _, e := range errorsOf(t, err) {
				matches := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(e.Message + "; " + e.Hint) }
				if i := slices.IndexFunc(patterns[e.Line-1], matches); i >= 0 {
					patterns[e.Line-1] = slices.Delete(patterns[e.Line-1], i, i+1)
				} else {
					t.Errorf("%s:%d: unexpected error: %s; %s", path, offset+e.Line, e.Message, e.Hint)
				}
			}
			for i, missing := range patterns {
				if len(missing) > 0 {
					t.Errorf("%s:%d: no error matches %q", path, offset+i+1, missing)
				}
			}
			offset += len(lines)
		}
	}
}

func errorsOf(t *testing.T, err error) source.Errors {
	t.Helper()
	var errs source.Errors
	if !errors.As(err, &errs) || len(errs) == 0 {
		t.Fatalf("got %v, want input errors", err)
	}
	return errs
}

func checkOneError(t *testing.T, err error, want string) {
	t.Helper()
	if errs := errorsOf(t, err); len(errs) != 1 || !strings.Contains(errs[0].Message, want) {
		t.Errorf("got %.500v, want one error with %q", err, want)
	}
}

func FuzzTheory(f *testing.F) {
	for _, pattern := range []string{"testdata/*.ken", "../../../examples/*.ken", "testdata/*.errors"} {
		for _, text := range texts(f, pattern) {
			for chunk := range strings.SplitSeq(text, "---\n") {
				f.Add(regexp.MustCompile(" ### .*").ReplaceAllString(chunk, ""))
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := load(text)
		if err != nil {
			for _, e := range errorsOf(t, err) {
				if !strings.Contains(e.Render(), e.Message) {
					t.Errorf("%q lacks its message", e.Render())
				}
			}
			return
		}
		checkWellFormed(t, m.Theory)
		for _, p := range m.Theory.Properties {
			checkRoundTrip(t, m, p)
		}
	})
}
