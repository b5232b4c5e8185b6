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
	// Goal replaces the file's, and so changes what can be held.
	Goal string

	base  *Base
	cells int
}

// WithCells returns the reasoner that can hold so many formulas.
func (b *Base) WithCells(cells int) (*Reasoner, error) {
	if cells < 1 {
		return nil, modelcheck.Usage(b.file.Name, "the reasoner of %s needs a size of memory", b.file.Name).
			WithHint("give it at least 1 cell").Alone()
	}
	return &Reasoner{base: b, cells: cells}, nil
}

// FactFiles is that of the Base.
func (r *Reasoner) FactFiles() []string { return r.base.FactFiles() }

// Check gives a verdict on each property.
func (r *Reasoner) Check(ctx context.Context, options CheckOptions) (*result.Check, error) {
	if err := r.base.refuseEngine(options.Engine); err != nil {
		return nil, err
	}
	ctx, limits, stop := options.start(ctx)
	defer stop()
	asked, err := r.ask(ctx, options.Properties, options.Formulas)
	if reason, isLimit := limit.Reason(err); isLimit {
		return &result.Check{Header: result.NewHeader("check", r.base.file.Name), Cells: r.cells, Goal: r.Goal, Reason: reason, Properties: []result.Property{}}, nil
	} else if err != nil {
		return nil, err
	}
	out, err := reasoner.Check(ctx, r.base.file.Name, asked, r.cells, limits)
	if out != nil {
		out.Goal = r.Goal
	}
	return out, err
}

// askOne reads a formula, and fails unless its base is ground.
func (r *Reasoner) askOne(ctx context.Context, formula string) (reasoner.Asked, error) {
	asked, err := r.ask(ctx, nil, []string{formula})
	if err != nil {
		return reasoner.Asked{}, err
	}
	return asked[0], asked[0].Unground
}

// ask reads the properties with the given names, and the formulas.
func (r *Reasoner) ask(ctx context.Context, names, formulas []string) ([]reasoner.Asked, error) {
	file := r.base.file.Name
	if KindOf(file) != BaseKind && KindOf(file).IsBase() && (len(names) > 0 || len(formulas) == 0) {
		return nil, modelcheck.Usage(file, "%s is %s, which has no properties of its own", file, KindOf(file)).
			WithHint("give a formula such as `EF believes(…)`").Alone()
	} else if KindOf(file) == DatalogKind {
		return r.askProgram(ctx, formulas)
	}
	base, err := r.base.readGround(ctx, r.Goal, formulas)
	if err != nil {
		return nil, limit.Cause(ctx, err)
	}
	return reasoner.Select(file, base, names, len(formulas))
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
	if KindOf(r.base.file.Name) == DatalogKind && r.Goal == "" {
		return nil, modelcheck.Usage(r.base.file.Name, "the graph of a Datalog program is that of the part which leads to a goal").
			WithHint("give a fact as the goal").Alone()
	}
	// With a property to check, every instance of a forall rule is kept, and so every memory.
	asked, err := r.askOne(ctx, "true")
	if reason, isLimit := limit.Reason(err); isLimit {
		return &result.Graph{Header: result.NewHeader("graph", r.base.file.Name), Cells: r.cells, Goal: r.Goal, Reason: reason}, nil
	} else if err != nil {
		return nil, err
	}
	out, err := reasoner.Graph(ctx, r.base.file.Name, asked.Base, r.cells, options.Draw, limits)
	if out != nil {
		out.Goal = r.Goal
	}
	return out, err
}

func (b *Base) refuseEngine(engine Engine) error {
	name, isRefused := map[Engine]string{SymbolicOnly: "symbolic", Factored: "factored"}[engine]
	if !isRefused {
		return nil
	}
	return modelcheck.Usage(b.file.Name, "only an action theory can be given to the %s engine", name).Alone()
}
