package source

import (
	"cmp"
	"fmt"
	"slices"
)

// MaxErrors is the most faults that a Collector keeps.
const MaxErrors = 100

// Collector gathers the faults of an input. The zero Collector is ready for use.
type Collector struct {
	errors  Errors
	dropped bool
}

// Errorf records a fault, unless it is a repeat or the collector is full.
func (c *Collector) Errorf(p Place, format string, args ...any) Report {
	if len(c.errors) == MaxErrors {
		c.dropped = true
		return Report{}
	}
	return c.add(p.Errorf(format, args...))
}

// Merge records the faults of another collector.
func (c *Collector) Merge(other *Collector) {
	for _, e := range other.errors {
		if len(c.errors) == MaxErrors {
			c.dropped = c.dropped || c != other
			return
		}
		c.add(e)
	}
}

func (c *Collector) add(e *Error) Report {
	repeats := func(d *Error) bool { return compareErrors(d, e) == 0 && d.Message == e.Message }
	if !slices.ContainsFunc(c.errors, repeats) {
		c.errors = append(c.errors, e)
	}
	return Report{e}
}

// Report is a fault that has been handed to a Collector. The zero Report is one that was dropped.
type Report struct{ fault *Error }

// WithHint adds advice on how to mend the fault.
func (r Report) WithHint(hint string) {
	if r.fault != nil {
		r.fault.Hint = hint
	}
}

// Full reports whether faults are being dropped, so that a reader may as well stop.
func (c *Collector) Full() bool { return c.dropped }

// Err returns the faults as Errors, in the order of the text, or nil if there are none.
func (c *Collector) Err() error {
	if len(c.errors) == 0 {
		return nil
	}
	sorted := Errors(slices.SortedStableFunc(slices.Values(c.errors), compareErrors))
	if c.dropped {
		sorted = append(sorted, &Error{File: sorted[0].File, Message: fmt.Sprintf("stopped after %d errors", MaxErrors)})
	}
	return sorted
}

func compareErrors(a, b *Error) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}
