// Package ken verifies bounded agents.
//
// A [Theory] describes an agent with incomplete knowledge in a world of infinitely many objects, of
// which only a few matter at a time. Load one, and ask it questions such as [Theory.Check].
//
// A [Base] is what a reasoner knows that can hold only so many formulas at a time. [Base.Derive] and
// [Base.Tradeoff] find what it can derive, and at what cost.
//
// Every question takes a context and [Limits]. Reaching a limit, or the end of the context, is no
// error: the result then holds what was settled, and says "unknown" of the rest. A fault in an input
// is reported as [InputErrors].
package ken

import (
	"context"
	"time"

	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/source"
)

// InputErrors is every independent fault in an input, in the order of the text.
type InputErrors = source.Errors

// InputError is one fault, with its File, Line, Column, Message and perhaps a Hint. Its Render method
// also shows the line, with a caret.
type InputError = source.Error

// Limits bound one question. The zero value gives the defaults.
type Limits struct {
	// Workers is how many cores to use; by default, all. It never changes the verdicts, counts or
	// shortest lengths of a run that finishes.
	Workers int
	// MaxStates stops the exploration of a graph; by default, nothing does.
	MaxStates int
	// MaxObjects leaves unexplored a state with more objects that are not constants; by default, 64.
	MaxObjects int
	// Memory is the most bytes that the heap of the whole process may take; by default, DefaultMemory.
	Memory int64
	// Engine restricts a check or a count of a theory's graph to one engine, for benchmarks and tests.
	Engine Engine
	// Symmetry forces the reduction by symmetry among constants on or off, for benchmarks and tests.
	Symmetry Symmetry
	// Progress, if set, is called now and then, from the goroutine that asked the question.
	Progress func(Progress)
}

// Engine says which engines may check a theory or count its graph.
type Engine = limit.Engine

const (
	// BothEngines take turns, and the first to settle a question answers it. This is the default.
	BothEngines = limit.BothEngines
	// ExplicitOnly visits states one at a time.
	ExplicitOnly = limit.ExplicitOnly
	// SymbolicOnly works on decision diagrams. What that engine cannot take is unknown.
	SymbolicOnly = limit.SymbolicOnly
	// Factored is ExplicitOnly, and keeps every belief as factors, however few worlds it has.
	Factored = limit.Factored
)

// Symmetry says when a check or a plan takes interchangeable constants up to renaming.
type Symmetry = limit.Symmetry

const (
	// UsefulSymmetry is used where it seems to pay, in turns with the other searches. This is the default.
	UsefulSymmetry = limit.UsefulSymmetry
	// AlwaysSymmetry is used wherever there is any, before the other searches.
	AlwaysSymmetry = limit.AlwaysSymmetry
	// NeverSymmetry tells all constants apart.
	NeverSymmetry = limit.NeverSymmetry
)

// Progress is a snapshot of a running search: its States, its Queue, and the Memory in use. A search that is
// Symbolic has the Nodes of its decision diagrams in place of the first two.
type Progress = limit.Progress

// DefaultMemory returns half of what the machine, its cgroup and ulimit allow, in bytes.
func DefaultMemory() int64 { return limit.DefaultMemory() }

// LimitReached words an error that only means that a limit was reached or the context has ended. Such
// errors come from calls that have no partial result to give, such as a step of a Run.
func LimitReached(err error) (reason string, ok bool) { return limit.Reason(err) }

// start applies the defaults, and returns a context that also ends when memory runs out.
func (l Limits) start(ctx context.Context) (context.Context, limit.Limits, context.CancelFunc) {
	limits := limit.Limits{Workers: l.Workers, MaxStates: l.MaxStates, MaxObjects: l.MaxObjects, Memory: l.Memory, Engine: l.Engine, Symmetry: l.Symmetry, Progress: l.Progress}.WithDefaults()
	limits.Patience = 5 * time.Second
	ctx, stop := limits.Watch(ctx)
	return ctx, limits, stop
}

// illustrated returns the limits for a result that may go on a page.
func illustrated(limits limit.Limits, illustrate bool) limit.Limits {
	if illustrate {
		limits.Drawn = 40
	}
	return limits
}

func read(path string) (*source.File, error) {
	data, err := source.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	return source.Decode(path, data)
}
