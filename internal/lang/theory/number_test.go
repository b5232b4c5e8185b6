package theory_test

import (
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
)

func smallIntervals() (all []theory.Interval) {
	for low := -4; low <= 4; low++ {
		for high := low; high <= 4; high++ {
			all = append(all, theory.Interval{Low: low, High: high})
		}
	}
	return all
}

func TestOperatorsAgreeWithTheReference(t *testing.T) {
	for op := range theory.Distance + 1 {
		for a := -7; a <= 7; a++ {
			for b := -7; b <= 7; b++ {
				got := theory.Nothing
				if n, defined := op.Of(a, b); defined {
					got = theory.Integer(n)
				}
				if want := reference.Compute(op, theory.Integer(a), theory.Integer(b)); got != want {
					t.Errorf("operator %d of %d and %d is %v, not %v", op, a, b, got, want)
				}
			}
		}
	}
}

func TestBoundsHaveEveryResultAndButForRemaindersNoMore(t *testing.T) {
	for op := range theory.Distance + 1 {
		for _, a := range smallIntervals() {
			for _, b := range smallIntervals() {
				hull := theory.Interval{Low: 100, High: -100}
				for x := a.Low; x <= a.High; x++ {
					for y := b.Low; y <= b.High; y++ {
						if n, defined := op.Of(x, y); defined {
							hull = theory.Interval{Low: min(hull.Low, n), High: max(hull.High, n)}
						}
					}
				}
				got, fits := op.Bounds(a, b)
				if !fits || !got.Includes(hull) || op != theory.Modulo && hull.Low <= hull.High && got != hull {
					t.Fatalf("operator %d of %v and %v has the bounds %v, and the results %v", op, a, b, got, hull)
				}
			}
		}
	}
}

func TestBoundsReportOverflow(t *testing.T) {
	const most = theory.Infinity - 1
	of := func(op theory.Operator, left, right theory.Term) theory.Term {
		return &theory.Arithmetic{Op: op, Left: left, Right: right}
	}
	x := &theory.Variable{Sort: &theory.Sort{Finite: true, Numeric: true, Range: theory.Interval{Low: -1 << 31, High: 1}}}
	object := &theory.Variable{Sort: &theory.Sort{}}
	count := func(vars ...*theory.Variable) theory.Term { return &theory.Count{Vars: vars, Body: theory.Bool(true)} }
	for i, c := range []struct {
		term theory.Term
		fits bool
	}{
		{of(theory.Plus, theory.Number(most-1), x), true},
		{of(theory.Plus, theory.Number(most), x), false},
		{of(theory.Plus, theory.Number(most), theory.Number(-most)), true},
		{of(theory.Minus, theory.Number(-most), x), false},
		{of(theory.Distance, theory.Number(most), theory.Number(-most)), false},
		{of(theory.Times, x, x), true},
		{of(theory.Times, of(theory.Times, x, x), theory.Number(2)), false},
		{of(theory.Times, theory.Number(most), theory.Number(most)), false},
		{of(theory.Min, of(theory.Times, theory.Number(most), x), theory.Number(0)), false},
		{of(theory.Times, count(object, object), count(object, object)), true},
		{of(theory.Times, count(object, object, object), count(object, object)), false},
		{of(theory.Plus, count(x, x, x), theory.Number(1)), true},
		{of(theory.Times, count(x, x), theory.Number(1<<10)), false},
		{&theory.Sum{Vars: []*theory.Variable{x}, Body: theory.Number(1 << 40)}, false},
	} {
		if _, fits := theory.Bounds(c.term); fits != c.fits {
			t.Errorf("term %d: fits is %v", i, fits)
		}
	}
}
