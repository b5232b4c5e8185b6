package resolve

import (
	"slices"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/internal/support/unionfind"
)

// faultySort stands in for a sort that an error hides. It agrees with every sort.
var faultySort = &theory.Sort{Name: "?", Finite: true}

// inference finds the sorts of variables by union-find. Variables that must agree form a class, whose root has the
// sort once it is known. Any two numbers agree, so all that a class says of them is theory.Integers; each then takes
// its range from its own places.
type inference struct {
	nodes   map[*theory.Variable]*unionfind.Node[*theory.Variable]
	clues   map[*theory.Variable]clues
	pending []pendingVariable
	// shared has the parameters of actions. Through does they may be in one class with variables of
	// a def, and they are kept at its root so that the def does not take the class for its own.
	shared map[*theory.Variable]bool
}

// pendingVariable has no written sort, and is not yet settled.
type pendingVariable struct {
	*theory.Variable
	pos source.Pos
}

// clues are what is known of the range of a pending variable, should it be a number.
type clues struct {
	// places are the parameters that it is an argument for, and the values of the functions that it meets.
	places []*theory.Variable
	// callers are the variables that does passes to a parameter of an action. They count if it has no places.
	callers []*theory.Variable
	// open says that it needs no range.
	open bool
	// faulty says that it has met faultySort. If nothing else decides, it takes that sort and not Object.
	faulty bool
}

func newInference() inference {
	return inference{
		nodes:  map[*theory.Variable]*unionfind.Node[*theory.Variable]{},
		clues:  map[*theory.Variable]clues{},
		shared: map[*theory.Variable]bool{},
	}
}

// fresh creates a variable whose sort is to be inferred.
func (in *inference) fresh(name string, pos source.Pos) *theory.Variable {
	v := &theory.Variable{Name: name}
	in.pending = append(in.pending, pendingVariable{Variable: v, pos: pos})
	return v
}

// mayNeedRange reports whether v is pending, and not known to be other than a number.
func mayNeedRange(v *theory.Variable) bool { return v.Sort == nil || v.Sort == theory.Integers }

func (in *inference) node(v *theory.Variable) *unionfind.Node[*theory.Variable] {
	if in.nodes[v] == nil {
		in.nodes[v] = &unionfind.Node[*theory.Variable]{Value: v}
	}
	return in.nodes[v]
}

func (in *inference) root(v *theory.Variable) *theory.Variable {
	if n := in.nodes[v]; n != nil {
		return n.Find().Value
	}
	return v
}

// sortOf returns nil if the sort is not yet known, and theory.Integers for any number.
func (in *inference) sortOf(t theory.Term) *theory.Sort {
	if v, ok := t.(*theory.Variable); ok {
		t = in.root(v)
	}
	s := theory.SortOf(t)
	if s != nil && s.Numeric {
		return theory.Integers
	}
	return s
}

// unify gives two terms one sort, and reports whether that is possible.
func (in *inference) unify(a, b theory.Term) bool {
	s, t := in.sortOf(a), in.sortOf(b)
	switch {
	case a == theory.None{} || b == theory.None{}:
	case s == faultySort || t == faultySort:
		in.meetFault(a)
		in.meetFault(b)
	case s != nil && t != nil:
		return s == t
	case s != nil:
		in.root(b.(*theory.Variable)).Sort = s
	case t != nil:
		in.root(a.(*theory.Variable)).Sort = t
	default:
		child, root := in.root(a.(*theory.Variable)), in.root(b.(*theory.Variable))
		if in.shared[child] {
			child, root = root, child
		}
		in.node(root).Union(in.node(child))
	}
	return true
}

// excuse keeps a variable from being blamed for the lack of a range that an error may hide.
func (in *inference) excuse(t theory.Term) {
	if v, ok := t.(*theory.Variable); ok && mayNeedRange(v) {
		c := in.clues[v]
		c.open = true
		in.clues[v] = c
	}
}

// meetFault notes that a term must be of a sort that an error hides.
func (in *inference) meetFault(t theory.Term) {
	if v, ok := t.(*theory.Variable); ok && mayNeedRange(v) {
		c := in.clues[v]
		c.open, c.faulty = true, true
		in.clues[v] = c
	}
}

// place notes that a term is a whole argument for a parameter. That of a def stands for its own places.
func (in *inference) place(t theory.Term, param *theory.Variable) {
	v, ok := t.(*theory.Variable)
	if !ok || v.Sort != nil && !v.Sort.Numeric {
		return
	}
	places := []*theory.Variable{param}
	if mayNeedRange(param) && !in.shared[param] {
		places = in.clues[param].places
	}
	for _, p := range places {
		if c := in.clues[v]; mayNeedRange(v) && !slices.Contains(c.places, p) {
			c.places = append(c.places, p)
			in.clues[v] = c
		}
		if c := in.clues[p]; mayNeedRange(p) {
			c.callers = append(c.callers, v)
			in.clues[p] = c
		}
	}
}

// meet notes that two terms are compared, or that one is assigned to the other.
func (in *inference) meet(a, b theory.Term) {
	if apply, ok := a.(*theory.Apply); ok {
		in.place(b, apply.Function.Value())
	} else if apply, ok := b.(*theory.Apply); ok {
		in.place(a, apply.Function.Value())
	}
}

// appendRanges adds the different ranges that the places of a number give it.
func (in *inference) appendRanges(ranges []*theory.Sort, v *theory.Variable, seen map[*theory.Variable]bool) []*theory.Sort {
	switch {
	case seen[v]:
	case mayNeedRange(v):
		seen[v] = true
		places := in.clues[v].places
		if len(places) == 0 {
			places = in.clues[v].callers
		}
		for _, p := range places {
			ranges = in.appendRanges(ranges, p, seen)
		}
	case v.Sort.Numeric && !slices.ContainsFunc(ranges, func(s *theory.Sort) bool { return s.Range == v.Sort.Range }):
		return append(ranges, v.Sort)
	}
	return ranges
}

// settle gives every pending variable its sort, which is Object if nothing decides it, and then makes the
// checks that waited for that.
func (r *resolver) settle() {
	in := &r.inference
	for _, v := range in.pending {
		if root := in.root(v.Variable); root.Sort == nil && in.clues[v.Variable].faulty {
			root.Sort = faultySort
		}
	}
	for _, v := range in.pending {
		if root := in.root(v.Variable); root.Sort == nil {
			root.Sort = r.object
		}
	}
	sorts := seq.Map(in.pending, r.settledSort)
	for i, v := range in.pending {
		v.Sort = sorts[i]
		delete(in.clues, v.Variable)
		delete(in.nodes, v.Variable)
	}
	in.pending = nil
	r.checkOverflow()
	r.checkAmounts()
	r.checkFiniteness()
	r.waiting = waiting{}
}

func (r *resolver) settledSort(v pendingVariable) *theory.Sort {
	if sort := r.inference.sortOf(v.Variable); sort != theory.Integers {
		return sort
	}
	switch ranges := r.inference.appendRanges(nil, v.Variable, map[*theory.Variable]bool{}); {
	case len(ranges) == 1:
		return ranges[0]
	case r.inference.clues[v.Variable].open:
	case v.Name == "_":
		r.errorf(v.pos, "nothing gives this `_` one range").WithHint("name the number, as in `exists n: 0..9. …`")
	case len(ranges) == 0:
		r.errorf(v.pos, "`%s` is a number, but nothing gives it a range", v.Name).WithHint("write its sort, as in `" + v.Name + ": 0..9`")
	default:
		names := seq.Map(ranges, func(s *theory.Sort) string { return s.Name })
		r.errorf(v.pos, "`%s` is used at several ranges: %s", v.Name, strings.Join(names, ", ")).
			WithHint("write its sort, as in `" + v.Name + ": " + names[0] + "`")
	}
	return faultySort
}

// waiting has the checks that need sorts.
type waiting struct {
	computed    []computation
	amounts     []amount
	obligations []obligation
}

// apart sets aside what is not yet settled, until the function that it returns is called. That drops whatever has
// been left unsettled in between.
func (r *resolver) apart() (resume func()) {
	pending, checks := r.inference.pending, r.waiting
	r.inference.pending, r.waiting = nil, waiting{}
	return func() { r.inference.pending, r.waiting = pending, checks }
}
