package certify

import (
	"slices"

	"ken.example/ken/internal/lang/theory"
)

// The machine's number for a constant is its index. After those of an infinite sort come, in turns, these kinds of
// individuals. A spare stands for all the objects that are in no fact, and is bound by the variable at its depth.
const (
	named = iota
	anonymous
	spare
	kinds
)

func numberOf(o theory.Object) int {
	switch {
	case o.Kind == theory.Declared:
		return o.Index
	case o.Kind == theory.Named:
		return o.Sort.Size() + kinds*o.Index + named
	case o.Index >= 0:
		return o.Sort.Size() + kinds*o.Index + anonymous
	}
	return spareAt(o.Sort, -1-o.Index)
}

func spareAt(sort *theory.Sort, depth int) int { return sort.Size() + kinds*depth + spare }

// objectOf is the inverse of numberOf. It writes a spare as package reference does.
func objectOf(sort *theory.Sort, number int) theory.Object {
	if sort.Numeric {
		return theory.Integer(number)
	} else if number < sort.Size() {
		return sort.Member(number)
	}
	index := (number - sort.Size()) / kinds
	switch (number - sort.Size()) % kinds {
	case named:
		return theory.Object{Sort: sort, Kind: theory.Named, Index: index}
	case anonymous:
		return theory.Object{Sort: sort, Kind: theory.Anonymous, Index: index}
	}
	return theory.Object{Sort: sort, Kind: theory.Anonymous, Index: -1 - index}
}

// termOf returns none, or a simple term that the machine reads as the object.
func termOf(o theory.Object) theory.Term {
	if o.Kind == theory.Declared {
		return o.Term()
	}
	return theory.Number(numberOf(o))
}

// individuals are the objects, other than constants, that can be told apart.
type individuals struct {
	present []theory.Object
	// lacksNewcomers says that the `either x` of the step may bring in more objects than are present for it.
	lacksNewcomers bool
}

func (in *individuals) include(objects ...theory.Object) {
	for _, o := range objects {
		if o.Kind != theory.Declared && !slices.Contains(in.present, o) {
			in.present = append(in.present, o)
		}
	}
}

// includeNewcomers makes an unknown individual present for each variable that some statements choose of an infinite sort.
func (in *individuals) includeNewcomers(effects []theory.Effect, isInLoop bool) {
	for _, e := range effects {
		switch e := e.(type) {
		case theory.When:
			in.includeNewcomers(slices.Concat(e.Then, e.Else), isInLoop)
		case theory.ForEach:
			in.includeNewcomers(e.Body, true)
		case theory.Either:
			in.includeNewcomers(slices.Concat(e...), isInLoop)
		case theory.EitherOf:
			for _, v := range e.Vars {
				if !v.Sort.Finite {
					in.include(in.newcomer(v.Sort))
					in.lacksNewcomers = in.lacksNewcomers || isInLoop
				}
			}
			in.includeNewcomers(e.Body, isInLoop)
		case theory.Add, theory.Del, theory.Assign, theory.Cost:
		}
	}
}

func (in *individuals) newcomer(sort *theory.Sort) theory.Object {
	o := theory.Object{Sort: sort, Kind: theory.Anonymous, Index: 1}
	for _, other := range in.present {
		if other.Kind == theory.Anonymous {
			o.Index = max(o.Index, other.Index+1)
		}
	}
	return o
}

// cases lists the values to try for the next variable to be bound, which is of an infinite sort.
func (m *machine) cases(sort *theory.Sort) (objects []int) {
	for constant := range sort.Size() {
		objects = append(objects, constant)
	}
	for _, o := range m.present {
		if o.Sort == sort {
			objects = append(objects, numberOf(o))
		}
	}
	for depth, b := range m.bindings {
		if b.variable.Sort == sort && m.bindsSpare(depth) {
			objects = append(objects, b.object)
		}
	}
	return append(objects, spareAt(sort, len(m.bindings)))
}

func (m *machine) bindsSpare(depth int) bool {
	b := m.bindings[depth]
	return !b.variable.Sort.Finite && b.object == spareAt(b.variable.Sort, depth)
}

// standsForMany reports whether the values of the last n variables stand for infinitely many tuples.
func (m *machine) standsForMany(n int) bool {
	for depth := len(m.bindings) - n; depth < len(m.bindings); depth++ {
		if m.bindsSpare(depth) {
			return true
		}
	}
	return false
}

// isLeftToNewcomers reports whether the last n variables, of an `either x`, have a spare. A newcomer then does as well.
func (m *machine) isLeftToNewcomers(n int) bool {
	hasSpare := m.standsForMany(n)
	if hasSpare && m.lacksNewcomers {
		m.meter.Stop(ErrInfinite)
	}
	return hasSpare
}
