package source

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The largest inputs, in bytes. A saved trace lists every fact at every step, so JSON may be larger than the rest.
const (
	MaxSize     = 64 << 20
	maxJSONSize = 512 << 20
)

func maxSizeOf(name string) int {
	if strings.EqualFold(filepath.Ext(name), ".json") {
		return maxJSONSize
	}
	return MaxSize
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

// Decode reads UTF-8, or UTF-16 with a byte order mark, as Plain text whose lines end in "\n".
// Its error is an Errors.
func Decode(name string, data []byte) (*File, error) {
	file := &File{Name: name}
	if most := maxSizeOf(name); len(data) > most {
		return nil, file.Errorf("is larger than the limit of %d MiB", most>>20).Alone()
	} else if !slices.ContainsFunc(data, func(b byte) bool { return b == 0 || b == '\r' || b >= utf8.RuneSelf }) {
		file.Text = string(data)
		return file, nil
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, file.Errorf("cannot be decoded: %v", err).Alone()
	}
	if bytes.IndexByte(decoded, 0) >= 0 {
		return nil, file.Errorf("holds a NUL byte: it is binary data, or UTF-16 without a byte order mark").
			WithHint("Ken reads text files, in UTF-8").Alone()
	}
	file.Text = lineEnds.Replace(string(decoded))
	for i, r := range file.Text {
		if r == utf8.RuneError && !strings.HasPrefix(file.Text[i:], string(utf8.RuneError)) {
			return nil, Pos{File: file, Offset: i}.Errorf("byte 0x%02X is not valid UTF-8", file.Text[i]).WithHint("save the file as UTF-8").Alone()
		}
	}
	if file.Text = Plain(file.Text); file.Text != string(decoded) {
		file.exact = strings.ReplaceAll(string(decoded), "\r\n", "\n")
	}
	return file, nil
}
