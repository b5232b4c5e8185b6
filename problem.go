package ken

import (
	"context"
	"os"
	"path/filepath"

	"ken.example/ken/internal/rules/dimacs"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/kbfile"
	"ken.example/ken/internal/rules/tptp"
	"ken.example/ken/internal/support/source"
)

// readGround reads a base in any language but Datalog, with a goal that replaces its own and further properties.
func (b *Base) readGround(ctx context.Context, goal string, formulas []string) (*kb.Base, error) {
	switch KindOf(b.file.Name) {
	case TPTPKind:
		problem, err := tptp.Read(ctx, b.file, b.includeTPTP)
		if err != nil {
			return nil, blameKind(err, b.file, TPTPKind)
		}
		return kbfile.Pose(problem, tptp.Atom, goal, formulas)
	case DIMACSKind:
		problem, err := dimacs.Read(ctx, b.file)
		if err != nil {
			return nil, blameKind(err, b.file, DIMACSKind)
		}
		return kbfile.Pose(problem, dimacs.Atom, goal, formulas)
	}
	base, err := kbfile.Read(ctx, b.file, goal, formulas)
	return base, blameKind(err, b.file, BaseKind)
}

// includeTPTP looks where TPTP's tools do: beside the file, and then at the root of the problem library.
func (b *Base) includeTPTP(from *source.File, name string) (*source.File, error) {
	paths := []string{filepath.Join(filepath.Dir(from.Name), name)}
	if filepath.IsAbs(name) {
		paths = []string{name}
	} else if root := os.Getenv("TPTP"); root != "" {
		paths = append(paths, filepath.Join(root, name))
	}
	if path, found := b.locate(paths); found {
		return read(path)
	}
	return nil, nil
}
