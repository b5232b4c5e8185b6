package lsp

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ken.example/ken"
	"ken.example/ken/internal/support/source"
)

// neighbour is a file that a document may belong with, though it does not name it.
type neighbour struct {
	name string
	open *revision // nil if it is only on disk
}

// neighbours lists by name the other files of the document's language that are open or beside it. From now on, a change
// to any such file renews the analysis.
func (a *analysis) neighbours() (found []neighbour) {
	own, isOpen := a.revision, map[string]bool{}
	a.server.lock.Lock()
	a.readsNeighbours = true
	for _, d := range a.server.documents {
		if isOpen[d.path] = true; d.kind == own.kind && d.uri != own.uri {
			found = append(found, neighbour{name: d.name, open: d.current})
		}
	}
	a.server.lock.Unlock()
	if own.path != "" {
		folder := filepath.Dir(own.path)
		entries, _ := os.ReadDir(folder) // a folder that cannot be read has none
		for _, entry := range entries {
			if path := filepath.Join(folder, entry.Name()); ken.KindOf(path) == own.kind && !isOpen[path] {
				found = append(found, neighbour{name: path})
			}
		}
	}
	slices.SortFunc(found, func(m, n neighbour) int { return strings.Compare(m.name, n.name) })
	return found
}

// start reads at most so many bytes. The text is empty if the file cannot be read.
func (n neighbour) start(size int) *source.File {
	var start []byte
	if n.open != nil {
		start = []byte(n.open.text[:min(len(n.open.text), size)])
	} else if info, err := os.Stat(n.name); err != nil || !info.Mode().IsRegular() {
		return &source.File{Name: n.name}
	} else if file, err := os.Open(n.name); err == nil {
		start, _ = io.ReadAll(io.LimitReader(file, int64(size)))
		file.Close() //nolint:errcheck // only read
	}
	file, err := source.Decode(n.name, start)
	if err != nil { // perhaps only since a character has been cut in two
		return &source.File{Name: n.name, Text: string(start)}
	}
	return file
}

// adopt opens the neighbour that the document belongs with. Since that is a guess, each fault links to it and says why.
func (a *analysis) adopt(n neighbour, entry textRange, why string) (file *source.File, err error) {
	if n.open == nil {
		file, err = a.open(n.name, entry)
	} else {
		a.note(n.name, otherFile{uri: n.open.uri, buffer: n.open.buffer, entry: entry})
		file, err = n.open.decode()
	}
	if err == nil {
		a.premises = []relatedInformation{{Location: location{URI: a.others[n.name].uri}, Message: why}}
	}
	return file, err
}
