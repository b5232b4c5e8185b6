// Package limit says how far long work may go, and why it stopped.
//
// Reaching a limit is no fault. Work returns it as an error, and the question at the top turns that into the reason
// for an unknown answer (limit.go). Time is bounded by a context (time.go), and so is memory: a watch ends the
// context when the heap is full (memory.go).
package limit

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"ken.example/ken/result"
)

// Limits bound one question. Time is bounded by the context.
type Limits struct {
	Workers    int   // 0 is every core
	MaxStates  int   // of each graph; 0 is no limit
	MaxObjects int   // 0 is DefaultMaxObjects
	Memory     int64 // bytes of heap; 0 is DefaultMemory
	Engine     Engine
	Symmetry   Symmetry
	Drawn      int // how many states to describe around each piece of evidence
	// Patience, if set, is how much longer than its searches a check may spend on its summary and on
	// replaying evidence. The symbolic engine's search for evidence gets as much, counted in work.
	Patience time.Duration
	// Progress, if set, is called now and then from the goroutine that asked.
	Progress func(Progress)
	// Decided, if set, is called likewise with each definite verdict, before its evidence is built.
	Decided func(result.Property)
}

// Engine says which engines may check a theory or count its graph.
type Engine uint8

const (
	BothEngines Engine = iota // they take turns
	ExplicitOnly
	SymbolicOnly // what it cannot take is unknown
	Factored     // ExplicitOnly, with no belief listed
)

// AllowsSymbolic reports whether the symbolic engine may take part.
func (e Engine) AllowsSymbolic() bool { return e == BothEngines || e == SymbolicOnly }

// Symmetry says when a check or a plan takes interchangeable constants up to renaming.
type Symmetry uint8

const (
	UsefulSymmetry Symmetry = iota // where it seems to pay, in turns with the other searches
	AlwaysSymmetry                 // wherever there is any, before the other searches
	NeverSymmetry
)

// Progress is a snapshot of a running search.
type Progress struct {
	States, Queue int
	// Symbolic says that the search works on decision diagrams. It has no States or Queue, but so many Nodes.
	Symbolic bool
	Nodes    int
	// Steps and Cells are those of the best derivation so far, if the rule reasoner has one.
	Steps, Cells int
	Memory       int64
}

// DefaultMaxObjects is how many non-constant objects a state may have and still be explored.
const DefaultMaxObjects = 64

// WithDefaults fills in the fields that are zero.
func (l Limits) WithDefaults() Limits {
	if l.Workers <= 0 {
		l.Workers = runtime.GOMAXPROCS(0)
	}
	if l.MaxStates <= 0 {
		l.MaxStates = int(^uint(0) >> 1)
	}
	if l.MaxObjects <= 0 {
		l.MaxObjects = DefaultMaxObjects
	}
	if l.Memory <= 0 {
		l.Memory = DefaultMemory()
	}
	if l.Progress == nil {
		l.Progress = func(Progress) {}
	}
	if l.Decided == nil {
		l.Decided = func(result.Property) {}
	}
	return l
}

// Reached is the error of work that stopped at a limit.
type Reached string

func (r Reached) Error() string { return string(r) }

// TooLarge is the error of one piece of work, such as expanding a state, that is past a limit of size. The
// search around it can go on without that piece.
type TooLarge string

func (e TooLarge) Error() string { return string(e) }
func (e TooLarge) Unwrap() error { return ErrTooLarge }

// Crowded is the error for a state that is too large by its number of objects.
type Crowded struct{ TooLarge }

// ErrObjects returns the error for a state with more objects than the user allows.
func ErrObjects(most int) error {
	return Crowded{TooLarge: TooLarge(fmt.Sprintf("a state has more than %d objects", most))}
}

// ErrTooLarge is what every TooLarge wraps.
var ErrTooLarge = errors.New("too large")

// Report shows the progress of a search. It returns an error if the search must stop, given that
// it will need reserve more bytes.
func (l Limits) Report(states, queue int, reserve int64) error {
	return l.ReportProgress(Progress{States: states, Queue: queue}, reserve)
}

// ReportProgress is Report for a search that has more to tell. It fills in Memory.
func (l Limits) ReportProgress(p Progress, reserve int64) error {
	if p.States > l.MaxStates {
		return Reached(fmt.Sprintf("more than %d states", l.MaxStates))
	}
	p.Memory = Heap()
	l.Progress(p)
	return l.CheckMemory(reserve)
}

// ReportNodes shows the progress of a symbolic search. Before it has a diagram, it has 0 nodes.
func (l Limits) ReportNodes(nodes int) {
	l.Progress(Progress{Symbolic: true, Nodes: nodes, Memory: Heap()})
}

// Reason words an error that only means that a limit was reached. It returns false for any other.
func Reason(err error) (string, bool) {
	var reached Reached
	var full OutOfMemory
	switch {
	case errors.As(err, &reached):
		return string(reached), true
	case errors.As(err, &full):
		return full.Error(), true
	case errors.Is(err, ErrTooLarge):
		return err.Error(), true
	case errors.Is(err, context.DeadlineExceeded):
		return "out of time", true
	case errors.Is(err, context.Canceled):
		return "interrupted", true
	}
	return "", false
}

// Stop words the limit behind the error of some work. It returns any other error as it is.
func Stop(ctx context.Context, err error) (reason string, fault error) {
	if reason, isLimit := Reason(Cause(ctx, err)); isLimit {
		return reason, nil
	}
	return "", err
}

// Cause replaces the plain error of a context that has ended by why it did.
func Cause(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return context.Cause(ctx)
	}
	return err
}
