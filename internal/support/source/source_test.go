package source

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestSavedVariantsDecodeAlike(t *testing.T) {
	const clean = "fluent Café\ninit ¬Café\n"
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, saved := range map[string]string{
		"clean":      clean,
		"BOM":        "\ufeff" + clean,
		"CRLF":       strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":         strings.ReplaceAll(clean, "\n", "\r"),
		"decomposed": strings.ReplaceAll(clean, "é", "e\u0301"),
		"UTF-16LE":   utf16(unicode.LittleEndian),
		"UTF-16BE":   utf16(unicode.BigEndian),
	} {
		if file, err := Decode("f", []byte(saved)); err != nil || file.Text != clean {
			t.Errorf("%s: got %v, %v", name, file, err)
		}
	}
}

func TestJSONMayBeLargerThanOtherFiles(t *testing.T) {
	if _, err := Decode("trace.json", []byte(strings.Repeat(" ", MaxSize+1))); err != nil {
		t.Error(err)
	}
}

func TestDecodeNamesTheCause(t *testing.T) {
	for want, data := range map[string][]byte{
		"f:2:4: byte 0xE9 is not valid UTF-8": []byte("\ufeff\nCaf\xe9"),
		"f holds a NUL byte":                  []byte("a\x00b\x00"),
		"f is larger than":                    make([]byte, MaxSize+1),
	} {
		if _, err := Decode("f", data); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRender(t *testing.T) {
	long := strings.Repeat("a", excerptReach)
	for text, want := range map[string]string{
		"\tpre 箱 @\x1b":                  "f:1:8: bad\n  \tpre 箱 @\ufffd\n  \t       ^\n  hint: mend it",
		"bb" + long + "@" + long + "\nc": "f:1:83: bad\n  ..." + long + "@" + long[1:] + "...\n  " + strings.Repeat(" ", 83) + "^\n  hint: mend it",
	} {
		pos := Pos{&File{Name: "f", Text: text}, strings.Index(text, "@")}
		if got := pos.Errorf("bad").WithHint("mend it").Render(); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestSuggest(t *testing.T) {
	candidates := []string{"Painted", "At", "x", "Hold2", "Hold1"}
	for word, want := range map[string]string{"Pianted": "Painted", "at": "At", "X": "x", "y": "", "Hold": "Hold1", "Shipped": ""} {
		if got := Suggest(word, candidates); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestCollectorSortsAndDropsRepeats(t *testing.T) {
	var c Collector
	if c.Err() != nil {
		t.Error("an empty collector has an error")
	}
	file := &File{Name: "f", Text: "ab\nc"}
	for _, offset := range []int{3, 1, 3} {
		c.Errorf(Pos{file, offset}, "bad")
	}
	var errs Errors
	if !errors.As(c.Err(), &errs) || errs.Error() != "f:1:2: bad\nf:2:1: bad" {
		t.Errorf("got %v", c.Err())
	}
}
