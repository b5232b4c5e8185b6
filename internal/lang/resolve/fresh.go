package resolve

import (
	"math"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
)

// splitBudget limits the subformulas that one attempt evaluates before it stops splitting cases.
const splitBudget = 300_000

// refutes reports whether f is surely false when v is a fresh object (see finite.go) and the action, unless nil,
// is the one being done. The given variables are in the active domain. It evaluates f in Kleene's three-valued logic,
// with ever more case splits.
func refutes(f theory.Formula, v *theory.Variable, action *theory.Action, given []*theory.Variable) bool {
	if action != nil {
		given = slices.Concat(action.Params, given)
	}
	for _, level := range []splitting{noSplits, splitEquated, splitAll} {
		w := partialWorld{
			splitting: level, sort: v.Sort, action: action,
			isFresh:    map[*theory.Variable]property.Truth{v: property.Yes},
			facts:      map[string]property.Truth{},
			bound:      map[*theory.Variable]bool{},
			otherFresh: map[*theory.Variable]bool{},
		}
		if level == splitEquated {
			w.equated = equatedVariables(f)
		}
		for _, p := range given {
			w.isFresh[p] = property.No
		}
		if w.refutes(f) {
			return true
		}
	}
	return false
}

// splitting says on what an attempt may split cases.
type splitting uint8

const (
	noSplits     splitting = iota
	splitEquated           // on whether a variable in an equation is the fresh object
	splitAll               // on whether any variable is, and on the truth of atoms
)

// partialWorld is what has been assumed so far of a world, and of one fresh object in it.
type partialWorld struct {
	splitting splitting
	equated   map[*theory.Variable]bool
	steps     int

	sort       *theory.Sort
	action     *theory.Action
	isFresh    map[*theory.Variable]property.Truth // whether each variable is the fresh object
	facts      map[string]property.Truth           // atoms and equations with no bound variable
	bound      map[*theory.Variable]bool           // by the quantifiers being evaluated
	otherFresh map[*theory.Variable]bool           // bound to some other fresh object

	next split
}

// split is what to split cases on: the first variable and the first fact that left an evaluation unknown.
type split struct {
	variable *theory.Variable
	fact     string
}

func equatedVariables(f theory.Formula) map[*theory.Variable]bool {
	equated := map[*theory.Variable]bool{}
	for g := range theory.Subformulas(f) {
		if e, ok := g.(theory.Equal); ok {
			for _, t := range []theory.Term{e.Left, e.Right} {
				if v, ok := t.(*theory.Variable); ok {
					equated[v] = true
				}
			}
		}
	}
	return equated
}

func (w *partialWorld) maySplitOn(v *theory.Variable) bool {
	return v.Sort == w.sort && w.steps < splitBudget && (w.splitting == splitAll || w.equated[v])
}

func (w *partialWorld) refutes(f theory.Formula) bool {
	w.next = split{}
	value := w.eval(f)
	switch next := w.next; {
	case value != property.Unknown || w.steps >= splitBudget:
		return value == property.No
	case next.variable != nil:
		return inBothCases(w.isFresh, next.variable, func() bool { return w.refutes(f) })
	case next.fact != "":
		return inBothCases(w.facts, next.fact, func() bool { return w.refutes(f) })
	}
	return false
}

// inBothCases reports whether test passes under each answer to a question.
func inBothCases[K comparable](answers map[K]property.Truth, question K, test func() bool) bool {
	defer delete(answers, question)
	answers[question] = property.Yes
	if !test() {
		return false
	}
	answers[question] = property.No
	return test()
}

func (w *partialWorld) eval(f theory.Formula) property.Truth {
	w.steps++
	next := w.next
	value := w.evalRoot(f)
	if value != property.Unknown {
		w.next = next // a definite subformula needs no split
	}
	return value
}

func (w *partialWorld) evalRoot(f theory.Formula) property.Truth {
	switch f := f.(type) {
	case theory.Bool:
		return property.Definite(bool(f))
	case theory.Not:
		return w.eval(f.Body).Not()
	case theory.And:
		return w.junction(f, property.No)
	case theory.Or:
		return w.junction(f, property.Yes)
	case theory.Iff:
		if left, right := w.eval(f.Left), w.eval(f.Right); left != property.Unknown && right != property.Unknown {
			return property.Definite(left == right)
		}
	case theory.Exists:
		if does, ok := f.Body.(theory.Does); ok && does.Action == w.action && admitsEveryInstance(f.Vars, does) {
			return property.Yes
		}
		return w.atLeast(1, f.Vars, f.Body)
	case theory.Forall:
		return w.atLeast(1, f.Vars, theory.Not{Body: f.Body}).Not()
	case theory.AtLeast:
		return w.atLeast(f.N, f.Vars, f.Body)
	case theory.Equal:
		return w.equal(f.Left, f.Right)
	case theory.Less:
		return w.less(f)
	case theory.Atom:
		return w.atom(f.Fluent.Name, f.Args)
	case theory.Extension:
		if slices.ContainsFunc(f.Tuples, w.isInNoFact) {
			return property.No
		}
	case theory.Does:
		if w.action != nil && (f.Action != w.action || len(f.Args) == 0) {
			return property.Definite(f.Action == w.action)
		}
		return w.atom("does "+f.Action.Name, f.Args)
	}
	return property.Unknown
}

// admitsEveryInstance reports whether the arguments of does are just vars, each over all of its parameter's sort.
func admitsEveryInstance(vars []*theory.Variable, does theory.Does) bool {
	return slices.Equal(does.Args, theory.Terms(vars)) &&
		slices.EqualFunc(vars, does.Action.Params, func(v, p *theory.Variable) bool { return v.Sort.Range.Includes(p.Sort.Range) })
}

// junction evaluates a conjunction or a disjunction, given the value that decides it.
func (w *partialWorld) junction(operands []theory.Formula, decisive property.Truth) property.Truth {
	result := decisive.Not()
	for _, operand := range operands {
		switch w.eval(operand) {
		case decisive:
			return decisive
		case property.Unknown:
			result = property.Unknown
		}
	}
	return result
}

func (w *partialWorld) denotesFresh(t theory.Term) property.Truth {
	v, ok := t.(*theory.Variable)
	if !ok || v.Sort != w.sort {
		return property.No
	}
	if w.isFresh[v] == property.Unknown && w.next.variable == nil && !w.bound[v] && w.maySplitOn(v) {
		w.next.variable = v
	}
	return w.isFresh[v]
}

func (w *partialWorld) atom(relation string, args []theory.Term) property.Truth {
	if w.isInNoFact(args) {
		return property.No
	}
	return w.fact(relation, args)
}

// fact returns what is supposed of an atom. One with a bound variable has no single value.
func (w *partialWorld) fact(relation string, args []theory.Term) property.Truth {
	if w.splitting != splitAll {
		return property.Unknown
	}
	key := w.appendKey([]byte(relation), args)
	if key == nil {
		return property.Unknown
	}
	value := w.facts[string(key)]
	if value == property.Unknown && w.next.fact == "" {
		w.next.fact = string(key)
	}
	return value
}

func (w *partialWorld) atLeast(n int, vars []*theory.Variable, body theory.Formula) property.Truth {
	switch least, most := w.count(vars, body); {
	case least >= float64(n):
		return property.Yes
	case most < float64(n):
		return property.No
	}
	return property.Unknown
}

// count bounds the number of tuples of vars that satisfy body. Either bound may be infinite.
func (w *partialWorld) count(vars []*theory.Variable, body theory.Formula) (least, most float64) {
	if len(vars) == 0 {
		switch w.eval(body) {
		case property.Yes:
			return 1, 1
		case property.No:
			return 0, 0
		}
		return 0, 1
	}
	v := vars[0]
	w.bound[v] = true
	defer delete(w.bound, v)
	if w.maySplitOn(v) {
		defer delete(w.isFresh, v)
		w.isFresh[v] = property.Yes
		least, most = w.count(vars[1:], body)
		w.isFresh[v] = property.No
	}
	leastEach, mostEach := w.count(vars[1:], body)
	if w.splitting == splitAll && w.steps < splitBudget && !v.Sort.Finite && leastEach == 0 && mostEach > 0 {
		// Infinitely many objects are in no fact, so what holds of them all is enough.
		w.otherFresh[v] = true
		leastEach, _ = w.count(vars[1:], body)
		delete(w.otherFresh, v)
	}
	return least + forEveryMember(v.Sort, leastEach), most + forEveryMember(v.Sort, mostEach)
}

// forEveryMember multiplies a count by the size of a sort.
func forEveryMember(sort *theory.Sort, each float64) float64 {
	switch {
	case each == 0:
		return 0
	case sort.Finite:
		return each * float64(sort.Size())
	}
	return math.Inf(1)
}
