package product_test

import (
	"context"
	"errors"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/symbolic/product"
)

var lit = &theory.Fluent{Name: "Lit"}

func lamp(i int) theory.Fact {
	return theory.Fact{Fluent: lit, Args: []theory.Object{theory.Integer(i)}}
}
func place(f theory.Fact) int { return f.Args[0].Index }

const lamps = 7

// listed is the plain form of a set: each world has a bit for each lamp.
type listed map[int]bool

func (l listed) worlds() (worlds []theory.World) {
	for _, bits := range slices.Sorted(maps.Keys(l)) {
		worlds = append(worlds, seq.Map(slices.DeleteFunc(seq.Range(0, lamps), func(i int) bool { return bits>>i&1 == 0 }), lamp))
	}
	return worlds
}

func list(s *product.Set) listed {
	l := listed{}
	for w := range s.Belief().Each() {
		bits := 0
		for _, f := range w {
			bits |= 1 << place(f)
		}
		l[bits] = true
	}
	return l
}

func (l listed) image(of func(bits int) []int) listed {
	image := listed{}
	for bits := range l {
		for _, next := range of(bits) {
			image[next] = true
		}
	}
	return image
}

// trial draws operations on a set.
type trial struct {
	*rand.Rand
	set   *product.Set
	atoms []theory.Fact
}

func newTrial(r *rand.Rand, s *product.Set) trial {
	others := slices.DeleteFunc(seq.Map(seq.Range(0, lamps), lamp), func(f theory.Fact) bool { return slices.ContainsFunc(s.Unsure(), f.Equal) })
	return trial{Rand: r, set: s, atoms: slices.Concat(s.Unsure(), others)}
}

func (t trial) formula(depth int) task.Formula {
	if n := len(t.set.Unsure()); n == 0 || t.IntN(8) == 0 {
		return task.Const(t.IntN(4) > 0)
	} else if depth == 0 || t.IntN(4) == 0 {
		return task.Atom(t.IntN(n)).Is(t.IntN(2) == 0).Formula()
	}
	operands := seq.Map(seq.Range(0, 2+t.IntN(2)), func(int) task.Formula { return t.formula(depth - 1) })
	return task.AtLeast(1+t.IntN(len(operands)), operands...)
}

func (t trial) holds(f *task.Formula, bits int) bool {
	return f.Holds(func(a task.Atom) bool { return bits>>place(t.atoms[a])&1 == 1 })
}

func (t trial) action() *task.Action {
	a := &task.Action{Choices: []int{2, 3}}
	atoms := func() []task.Atom {
		return seq.Map(seq.Range(0, t.IntN(3)), func(int) task.Atom { return task.Atom(t.IntN(lamps)) })
	}
	for range 1 + t.IntN(3) {
		e := task.Effect{Cond: t.formula(1), Adds: atoms(), Dels: atoms()}
		for choice, branches := range a.Choices {
			if t.IntN(3) == 0 {
				e.Branches = append(e.Branches, task.Branch{Choice: choice, Number: t.IntN(branches)})
			}
		}
		a.Effects = append(a.Effects, e)
	}
	return a
}

func (t trial) successors(a *task.Action, bits int) (all []int) {
	for way := range 6 {
		taken, adds, dels := []int{way % 2, way / 2}, 0, 0
		for _, e := range a.Effects {
			if !t.holds(&e.Cond, bits) || slices.ContainsFunc(e.Branches, func(b task.Branch) bool { return taken[b.Choice] != b.Number }) {
				continue
			}
			for _, atom := range e.Adds {
				adds |= 1 << place(t.atoms[atom])
			}
			for _, atom := range e.Dels {
				dels |= 1 << place(t.atoms[atom])
			}
		}
		all = append(all, bits&^dels|adds)
	}
	return all
}

// operate returns the result of some operation, and what it should be.
func (t trial) operate(ctx context.Context, earlier *product.Set) (*product.Set, listed, error) {
	before := list(t.set)
	switch t.IntN(8) {
	case 0, 1:
		f := t.formula(2)
		maps.DeleteFunc(before, func(bits int, _ bool) bool { return !t.holds(&f, bits) })
		s, err := t.set.Where(ctx, &f)
		return s, before, err
	case 2:
		maps.Copy(before, list(earlier))
		s, err := t.set.Union(ctx, earlier)
		return s, before, err
	case 3:
		mask := t.IntN(1<<lamps) | t.IntN(1<<lamps)
		s, err := t.set.Only(ctx, func(f theory.Fact) bool { return mask>>place(f)&1 == 1 })
		return s, before.image(func(bits int) []int { return []int{bits & mask} }), err
	case 4:
		to := t.Perm(lamps)
		s, err := t.set.Map(ctx, func(f theory.Fact) theory.Fact { return lamp(to[place(f)]) })
		return s, before.image(func(bits int) []int {
			moved := 0
			for i := range lamps {
				moved |= bits >> i & 1 << to[i]
			}
			return []int{moved}
		}), err
	}
	a := t.action()
	s, err := t.set.After(ctx, a, func(atom task.Atom) theory.Fact { return t.atoms[atom] })
	return s, before.image(func(bits int) []int { return t.successors(a, bits) }), err
}

func TestOperationsAreThoseOnLists(t *testing.T) {
	order := product.NewOrder(nil)
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		first, _ := order.Constrained(t.Context(), theory.World{lamp(0)}, seq.Map(seq.Range(2, lamps), lamp), new(task.Const(true)))
		sets := []*product.Set{first}
		for range 20 {
			got, want, err := newTrial(r, sets[len(sets)-1]).operate(t.Context(), sets[r.IntN(len(sets))])
			if err != nil || (got == nil) != (len(want) == 0) {
				t.Fatalf("seed %d: got %v and %v for %v", seed, got, err, want)
			} else if got == nil {
				continue
			}
			same, err := order.Of(t.Context(), theory.Belief{Worlds: want.worlds()})
			if err != nil || !maps.Equal(list(got), want) || !got.Equal(same) || got.Belief().Count().Int64() != int64(len(want)) {
				t.Fatalf("seed %d: got %v, want %v in the same parts (%v)", seed, list(got), want, err)
			}
			sets = append(sets, got)
			askOf(t, newTrial(r, got), want)
		}
	}
}

func askOf(t *testing.T, trial trial, worlds listed) {
	t.Helper()
	f, satisfying := trial.formula(2), 0
	for bits := range worlds {
		if trial.holds(&f, bits) {
			satisfying++
		}
	}
	allows, err := trial.set.Allows(t.Context(), &f)
	knows, other := trial.set.Knows(t.Context(), &f)
	if errors.Join(err, other) != nil || allows != (satisfying > 0) || knows != (satisfying == len(worlds)) {
		t.Fatalf("%v is true in %d of %v, but is allowed: %t, and known: %t", f, satisfying, worlds, allows, knows)
	}
}

func TestInterleavedFactorsStayApart(t *testing.T) {
	const pairs = 100
	s, err := product.NewOrder(nil).Constrained(t.Context(), nil, seq.Map(seq.Range(0, 2*pairs), lamp), new(task.All(seq.Map(seq.Range(0, pairs), func(i int) task.Formula {
		return task.Formula{Need: 1, Literals: []task.Literal{task.Atom(i).Is(true), task.Atom(pairs + i).Is(true)}}
	})...)))
	if want := new(big.Int).Exp(big.NewInt(3), big.NewInt(pairs), nil); err != nil || len(s.Factors()) != pairs || s.Belief().Count().Cmp(want) != 0 {
		t.Errorf("got %d factors and %v worlds (%v)", len(s.Factors()), s.Belief().Count(), err)
	}
}

func TestLinkedConstantsAreOrderedAlongTheirLinks(t *testing.T) {
	sort, path := &theory.Sort{Finite: true}, []int{2, 4, 0, 3, 1}
	for i := range path {
		sort.Constants = append(sort.Constants, &theory.Constant{Sort: sort, Index: i})
	}
	var fixed theory.World
	for i := range path[1:] {
		fixed = append(fixed, theory.Fact{Fluent: lit, Args: []theory.Object{sort.Member(path[i]), sort.Member(path[i+1])}})
	}
	facts := seq.Map(path, func(i int) theory.Fact { return theory.Fact{Fluent: lit, Args: []theory.Object{sort.Member(i)}} })
	if slices.Reverse(facts); !slices.IsSortedFunc(facts, product.NewOrder(fixed).Compare) {
		t.Error("the path is not in order")
	}
}

func TestAnEquationOfWideFunctionsStaysSmall(t *testing.T) {
	const values = 60
	hasOneValue := func(first int) task.Formula {
		facts := seq.Map(seq.Range(first, first+values), func(i int) task.Formula { return task.Atom(i).Is(true).Formula() })
		return task.All(task.AtLeast(1, facts...), new(task.AtLeast(2, facts...)).Not())
	}
	equal := task.AtLeast(1, seq.Map(seq.Range(0, values), func(i int) task.Formula {
		return task.All(task.Atom(i).Is(true).Formula(), task.Atom(values+i).Is(true).Formula())
	})...)
	for want, f := range map[int64]task.Formula{values: equal, values * (values - 1): equal.Not()} {
		s, err := product.NewOrder(nil).Constrained(t.Context(), nil, seq.Map(seq.Range(0, 2*values), lamp), new(task.All(f, hasOneValue(0), hasOneValue(values))))
		if err != nil || s.Belief().Count().Int64() != want {
			t.Errorf("want %d worlds (%v)", want, err)
		}
	}
}
