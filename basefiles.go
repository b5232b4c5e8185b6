package ken

import (
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ken.example/ken/internal/support/source"
)

// FactFiles returns the paths of the .input files and the included files that the questions so far have read.
func (b *Base) FactFiles() []string {
	b.lock.Lock()
	defer b.lock.Unlock()
	return slices.Clone(b.factFiles)
}

func (b *Base) noteFactFile(path string) {
	b.lock.Lock()
	defer b.lock.Unlock()
	if !slices.Contains(b.factFiles, path) {
		b.factFiles = append(b.factFiles, path)
	}
}

// locate returns the first of some paths that exists, and notes it as read.
func (b *Base) locate(paths []string) (path string, found bool) {
	for _, path := range paths {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			b.noteFactFile(path)
			return path, true
		}
	}
	return "", false
}

// programFiles finds the files that a Datalog program refers to.
type programFiles struct{ base *Base }

func (f programFiles) Facts(folder, name string) (*source.File, error) {
	b := f.base
	beside := filepath.Dir(b.file.Name)
	paths := []string{filepath.Join(beside, name), filepath.Join(beside, "facts", name)}
	switch {
	case filepath.IsAbs(name):
		paths = []string{name}
	case b.Facts != "":
		paths = []string{filepath.Join(b.Facts, name)}
	case filepath.IsAbs(folder):
		paths = []string{filepath.Join(folder, name)}
	case folder != "":
		paths = []string{filepath.Join(beside, folder, name)}
	}
	if path, found := b.locate(paths); found {
		return readFacts(path)
	}
	return nil, (&source.Error{File: b.file.Name, Message: "there is no " + strings.Join(paths, " nor "), Hint: "name the folder of the facts"}).Alone()
}

func (f programFiles) Include(from *source.File, name string) (*source.File, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(from.Name), name)
	}
	f.base.noteFactFile(name)
	return read(name)
}

// readFacts unpacks a file whose name ends in .gz. The limit on size applies to what is unpacked.
func readFacts(path string) (*source.File, error) {
	if !strings.EqualFold(filepath.Ext(path), ".gz") {
		return read(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, source.Unreadable(path, err)
	}
	defer file.Close() //nolint:errcheck // only read
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, source.Unreadable(path, err)
	}
	data, err := io.ReadAll(io.LimitReader(unpacked, source.MaxSize+1))
	if err != nil {
		return nil, source.Unreadable(path, err)
	}
	return source.Decode(path, data)
}
