package ken

import (
	"context"
	"sync"

	"ken.example/ken/internal/ask/reasoner"
	"ken.example/ken/internal/rules/anytime"
	"ken.example/ken/internal/rules/datalog"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/kbfile"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// Base is the knowledge base of a memory-bounded reasoner, in any of its languages. What is
// ground depends on the goal, so faults in it are reported by the questions. It is safe for
// concurrent use.
type Base struct {
	// Facts is the folder of a Datalog program's .input files. By default it is the one that the program's
	// .pragma "fact-dir" names. Without that, they are looked for beside the program, and then in the folder
	// "facts" there.
	Facts string

	file *source.File

	lock      sync.Mutex
	factFiles []string
}

// LoadBase reads a .kb file or, if KindOf says so, a Datalog program, a TPTP problem or a DIMACS formula.
func LoadBase(path string) (*Base, error) { return newBase(readKind(path, baseKinds...)) }

// ParseBase is LoadBase for a text.
func ParseBase(name string, text []byte) (*Base, error) { return newBase(source.Decode(name, text)) }

func newBase(file *source.File, err error) (*Base, error) {
	if err != nil {
		return nil, err
	}
	if err := refuseEmpty(file, BaseKind); err != nil {
		return nil, err
	}
	if KindOf(file.Name) == DatalogKind {
		file = file.Exact()
	}
	return &Base{file: file}, nil
}

func (b *Base) reasoner(ctx context.Context, goal string, limits limit.Limits) (*reasoner.Reasoner, error) {
	base, program, err := b.readLazily(ctx, goal)
	if err != nil {
		return nil, limit.Cause(ctx, err)
	} else if program != nil {
		return reasoner.OnDemand(b.file.Name, *program, limits), nil
	}
	return reasoner.New(b.file.Name, base, limits)
}

// readLazily returns K as a program if it is to be ground on demand, and otherwise ground.
func (b *Base) readLazily(ctx context.Context, goal string) (*kb.Base, *anytime.Source, error) {
	switch KindOf(b.file.Name) {
	case DatalogKind:
		query, err := datalog.Read(ctx, b.file, goal, programFiles{base: b})
		if err != nil {
			return nil, nil, blameKind(err, b.file, DatalogKind)
		}
		program := query.Source()
		return nil, &program, nil
	case TPTPKind, DIMACSKind:
		base, err := b.readGround(ctx, goal, nil)
		return base, nil, err
	}
	base, program, err := kbfile.ReadLazily(ctx, b.file, goal, nil)
	return base, program, blameKind(err, b.file, BaseKind)
}

// DeriveOptions say what to derive.
type DeriveOptions struct {
	Limits
	// Goal replaces the file's. If it is an atom with `_` for some arguments, the result just has its Matches.
	Goal string
	// Cells is the size of the memory. By default it is the least that works.
	Cells int
	// MinimizeSize asks the classical reasoner for the fewest steps in all branches together, in place
	// of the fewest on the longest.
	MinimizeSize bool
}

// Derive finds a shortest derivation of the goal. At a limit, the result has the best one found.
func (b *Base) Derive(ctx context.Context, options DeriveOptions) (*result.Derivation, error) {
	ctx, limits, stop := options.start(ctx)
	defer stop()
	if b.isPattern(options.Goal) {
		return b.deriveMatches(ctx, options.Goal)
	}
	r, err := b.reasoner(ctx, options.Goal, limits)
	if reason, isLimit := limit.Reason(err); isLimit {
		return &result.Derivation{Header: result.NewHeader("derive", b.file.Name), Result: result.Unsettled, Reason: reason}, nil
	} else if err != nil {
		return nil, err
	}
	measure := kb.Steps
	if options.MinimizeSize {
		measure = kb.Size
	}
	return r.Derive(ctx, max(options.Cells, 0), measure)
}

// TradeoffOptions say what to derive.
type TradeoffOptions struct {
	Limits
	// Goal replaces the file's. If it is an atom with `_` for some arguments, the result just has its Matches.
	Goal string
	// All has the curve go on past the shortest derivation, for as long as more memory saves overwrites.
	All bool
}

// Tradeoff finds the length of the shortest derivation for each size of memory that matters.
func (b *Base) Tradeoff(ctx context.Context, options TradeoffOptions) (*result.Tradeoff, error) {
	ctx, limits, stop := options.start(ctx)
	defer stop()
	if b.isPattern(options.Goal) {
		return b.tradeoffMatches(ctx, options.Goal)
	}
	r, err := b.reasoner(ctx, options.Goal, limits)
	if reason, isLimit := limit.Reason(err); isLimit {
		return &result.Tradeoff{Header: result.NewHeader("tradeoff", b.file.Name), Curve: []result.Point{}, Reason: reason}, nil
	} else if err != nil {
		return nil, err
	}
	return r.Tradeoff(ctx, options.All)
}
