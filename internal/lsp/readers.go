package lsp

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"ken.example/ken"
	"ken.example/ken/internal/rules/dimacs"
	"ken.example/ken/internal/rules/kbfile"
	"ken.example/ken/internal/rules/tptp"
	"ken.example/ken/internal/support/source"
)

// read takes the revision as far as every command does before it looks at its question. So a missing goal is no fault.
func (a *analysis) read(ctx context.Context) error {
	r := a.revision
	if r.kind == ken.TheoryKind {
		_, err := ken.Parse(ctx, r.name, []byte(r.text))
		return err
	} else if r.kind != ken.PDDLKind && !r.kind.IsBase() {
		return nil
	}
	file, err := r.decode()
	if err != nil {
		return err
	}
	switch r.kind {
	case ken.PDDLKind:
		err = a.readPDDL(ctx, file)
	case ken.BaseKind:
		err = kbfile.Check(file)
	case ken.DatalogKind:
		err = a.readDatalog(ctx, file)
	case ken.TPTPKind:
		_, err = tptp.Read(ctx, file, a.includeTPTP)
	case ken.DIMACSKind:
		_, err = dimacs.Read(ctx, file)
	}
	return err
}

// otherFile is one that the document depends on.
type otherFile struct {
	uri    string
	buffer buffer
	// entry is where the document refers to it, perhaps by way of others.
	entry textRange
}

// open reads a file, or in its place the editor's buffer. From now on, a change to it renews the analysis.
func (a *analysis) open(path string, entry textRange) (*source.File, error) {
	s := a.server
	s.lock.Lock()
	a.paths[path] = true
	var unsaved *revision
	for _, d := range s.documents {
		if d.path == path {
			unsaved = d.current
		}
	}
	s.lock.Unlock()
	if unsaved != nil {
		a.note(path, otherFile{uri: unsaved.uri, buffer: unsaved.buffer, entry: entry})
		return source.Decode(path, []byte(unsaved.text))
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return nil, source.Unreadable(path, errors.New("it is a device or a pipe")) // which might never end, or be the editor's
	}
	data, err := source.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	file, err := source.Decode(path, data)
	text := string(data)
	if err == nil {
		text = file.Exact().Text // as an editor would show it, in UTF-8 and with no byte order mark
	}
	a.note(path, otherFile{uri: fileURI(path), buffer: newBuffer(text), entry: entry})
	return file, err
}

func (a *analysis) note(name string, other otherFile) {
	if _, isKnown := a.others[name]; !isKnown {
		a.others[name] = other
	}
}

// include opens a file that another names.
func (a *analysis) include(from *source.File, name, path string) (*source.File, error) {
	if including, isOther := a.others[from.Name]; isOther {
		return a.open(path, including.entry)
	}
	return a.open(path, a.revision.includeOf(name))
}

func beside(from *source.File, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(filepath.Dir(from.Name), name)
}

func (a *analysis) includeTPTP(from *source.File, name string) (*source.File, error) {
	paths := []string{beside(from, name)}
	if root := os.Getenv("TPTP"); root != "" && !filepath.IsAbs(name) {
		paths = append(paths, filepath.Join(root, name))
	}
	for _, path := range paths {
		file, err := a.include(from, name, path)
		if _, statErr := os.Stat(path); err == nil || !errors.Is(statErr, fs.ErrNotExist) {
			return file, err
		}
	}
	return nil, nil
}
