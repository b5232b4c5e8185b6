package ken

import (
	"context"

	"ken.example/ken/internal/ask/modelcheck"
	"ken.example/ken/internal/ask/reasoner"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// Reasoner is a knowledge base with a size of memory, which makes it a transition system.
type Reasoner struct {
	base  *Base
	cells int
}

// WithCells returns the reasoner that can hold so many formulas.
func (b *Base) WithCells(cells int) (*Reasoner, error) {
	if KindOf(b.file.Name) == DatalogKind {
		return nil, wrongKind(b.file, BaseKind)
	}
	if cells < 1 {
		return nil, modelcheck.Usage(b.file.Name, "the reasoner of %s needs a size of memory", b.file.Name).
			WithHint("give it at least 1 cell").Alone()
	}
	return &Reasoner{base: b, cells: cells}, nil
}

// Check gives a verdict on each property.
func (r *Reasoner) Check(ctx context.Context, options CheckOptions) (*result.Check, error) {
	if err := r.base.refuseEngine(options.Engine); err != nil {
		return nil, err
	}
	ctx, limits, stop := options.start(ctx)
	defer stop()
	base, err := r.base.ground(ctx, "", options.Formulas)
	if reason, isLimit := limit.Reason(err); isLimit {
		return &result.Check{Header: result.NewHeader("check", r.base.file.Name), Cells: r.cells, Reason: reason, Properties: []result.Property{}}, nil
	} else if err != nil {
		return nil, err
	}
	properties, err := reasoner.Select(r.base.file.Name, base, options.Properties, len(options.Formulas))
	if err != nil {
		return nil, err
	}
	return reasoner.Check(ctx, r.base.file.Name, base, properties, r.cells, limits)
}

// Graph counts the memories that the reasoner can reach, and the transitions among them. For the
// classical reasoner they are single alternatives.
func (r *Reasoner) Graph(ctx context.Context, options GraphOptions) (*result.Graph, error) {
	if options.Offline {
		return nil, modelcheck.Usage(r.base.file.Name, "only an action theory has an offline graph").Alone()
	} else if err := r.base.refuseEngine(options.Engine); err != nil {
		return nil, err
	}
	ctx, limits, stop := options.start(ctx)
	defer stop()
	// With a property to check, every instance of a forall rule is kept, and so every memory.
	base, err := r.base.ground(ctx, "", []string{"true"})
	if reason, isLimit := limit.Reason(err); isLimit {
		return &result.Graph{Header: result.NewHeader("graph", r.base.file.Name), Cells: r.cells, Reason: reason}, nil
	} else if err != nil {
		return nil, err
	}
	return reasoner.Graph(ctx, r.base.file.Name, base, r.cells, options.Draw, limits)
}

func (b *Base) refuseEngine(engine Engine) error {
	name, isRefused := map[Engine]string{SymbolicOnly: "symbolic", Factored: "factored"}[engine]
	if !isRefused {
		return nil
	}
	return modelcheck.Usage(b.file.Name, "only an action theory can be given to the %s engine", name).Alone()
}
