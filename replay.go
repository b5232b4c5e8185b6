package ken

import (
	"cmp"
	"context"
	"slices"

	"ken.example/ken/internal/ask/reasoner"
	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// Saved is evidence that has been read back: the JSON of a result, or a plan or a policy as text.
type Saved struct {
	saved *replay.Saved
	file  *source.File
}

// LoadSaved reads evidence from a file.
func LoadSaved(path string) (*Saved, error) { return readSaved(readKind(path, SavedKind)) }

// ParseSaved reads evidence from its text. The name is for messages.
func ParseSaved(name string, text []byte) (*Saved, error) {
	return readSaved(source.Decode(name, text))
}

func readSaved(file *source.File, err error) (*Saved, error) {
	if err != nil {
		return nil, err
	}
	saved, err := replay.Read(file)
	if err != nil {
		return nil, err
	}
	return &Saved{saved: saved, file: file}, nil
}

// ReplayOptions say how to replay.
type ReplayOptions struct {
	Limits
	// Goal is what a plan is for. By default it is the goal saved with it, or else the file's.
	Goal string
}

// Replay rechecks evidence by the plain semantics, which shares no evaluation code with the engines.
// What rests on a whole graph is checked anew, and the result lists what is not checked at all.
// A param that the theory was given no Setting for takes the value that was saved.
func (t *Theory) Replay(ctx context.Context, saved *Saved, options ReplayOptions) (*result.Replay, error) {
	ctx, limits, stop := options.start(ctx)
	defer stop()
	m, err := t.model.WithParams(ctx, saved.saved.Params)
	if err != nil {
		return nil, err
	}
	replayed, err := m.Replay(ctx, saved.saved, options.Goal, limits)
	return replayed, blameKind(err, saved.file, SavedKind)
}

// Replay rechecks a saved derivation, or saved verdicts, by the reasoner's rules. What they do not show,
// such as that no derivation is shorter, is searched for anew.
func (b *Base) Replay(ctx context.Context, saved *Saved, options ReplayOptions) (*result.Replay, error) {
	if err := b.refuseEngine(options.Engine); err != nil {
		return nil, err
	}
	ctx, limits, stop := options.start(ctx)
	defer stop()
	if KindOf(b.file.Name) == DatalogKind { // whose symbols are data
		var err error
		if saved, err = readSaved(saved.file.Exact(), nil); err != nil {
			return nil, err
		}
	}
	s := saved.saved
	out := replay.NewReport(b.file.Name, s)
	switch listing, isListing := b.savedListing(s); {
	case isListing:
		b.replayListing(ctx, out, listing, cmp.Or(options.Goal, listing.goal))
	case s.Derivation != nil:
		if r := b.reasonerFor(ctx, out, options.Goal, s.Derivation.Goal, limits); r != nil {
			r.ReplayDerivation(ctx, out, s.Derivation, s.Stated)
		}
	case s.Tradeoff != nil:
		if r := b.reasonerFor(ctx, out, options.Goal, s.Tradeoff.Goal, limits); r != nil {
			r.ReplayTradeoff(ctx, out, s.Tradeoff, s.Stated)
		}
	case s.Check != nil && s.Check.Cells > 0:
		r := &Reasoner{Goal: cmp.Or(options.Goal, s.Check.Goal), base: b, cells: s.Check.Cells}
		out.Goal = r.Goal
		out.Verdicts(func(p *result.Property, _ replay.StatedProperty) (string, error) {
			out.Skip("whether a property is offline", p.Offline)
			return r.replayProperty(ctx, p, limits)
		})
		out.Skip("growth", slices.ContainsFunc(s.Check.Properties, func(p result.Property) bool { return p.Growth != nil }))
		out.Skip("initial worlds", s.Check.Initial != nil)
	case s.Graph != nil && s.Graph.Cells > 0:
		r := &Reasoner{Goal: cmp.Or(options.Goal, s.Graph.Goal), base: b, cells: s.Graph.Cells}
		out.Goal = r.Goal
		out.Graph(ctx, limits, func(ctx context.Context, limits limit.Limits) (*result.Graph, error) {
			again := GraphOptions{Limits: options.Limits, Offline: s.Graph.Offline}
			again.MaxStates = limits.MaxStates
			return r.Graph(ctx, again)
		})
	}
	return out.Result()
}

// reasonerFor returns the reasoner for the goal asked or else the one saved, and notes that goal if it is not
// the file's. If it fails, it tells the report and returns nil.
func (b *Base) reasonerFor(ctx context.Context, out *replay.Report, asked, saved string, limits limit.Limits) *reasoner.Reasoner {
	goal := cmp.Or(asked, saved)
	own, err := b.reasoner(ctx, "", limits)
	if err == nil && (goal == "" || goal == own.Text(own.Goal)) {
		return own
	}
	r, err := b.reasoner(ctx, goal, limits)
	if err != nil {
		out.Add("derivation", "", err)
		return nil
	}
	if own != nil && own.Text(own.Goal) != r.Text(r.Goal) {
		out.Goal = r.Text(r.Goal)
	}
	return r
}

func (r *Reasoner) replayProperty(ctx context.Context, saved *result.Property, limits limit.Limits) (string, error) {
	read, err := r.askOne(ctx, saved.Formula)
	if err != nil {
		return "", err
	}
	base, asked := read.Base, read.Property
	changed := func(p *kb.Property) bool { return p.Name == saved.Name && p.Formula.String() != asked.Formula.String() }
	if slices.ContainsFunc(base.Properties, changed) {
		return "", replay.Invalid("the property has changed since")
	}
	return reasoner.ReplayProperty(ctx, base, asked, saved, r.cells, limits)
}
