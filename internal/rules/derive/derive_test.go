package derive

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/support/meter"
)

type base struct {
	formulas   int
	inferences []kb.Inference
	goal       kb.ID
}

func (b *base) solver() *Solver { return New(b.formulas, b.inferences, b.goal) }

// add makes a formula that follows from the premises, or is read if there are none.
func (b *base) add(premises ...kb.ID) kb.ID {
	b.goal = kb.ID(b.formulas)
	b.formulas++
	b.inferences = append(b.inferences, kb.Inference{Premises: premises, Conclusion: b.goal})
	return b.goal
}

// randomBase mixes private premises, shared ones, other ways to a formula and, at times, cycles.
func randomBase(r *rand.Rand) *base {
	b := &base{}
	size, window, fresh := 5+r.IntN(9), 2+r.IntN(6), r.Float64()/2
	draw := func(below int, mayAdd bool) (premises []kb.ID) {
		for range 1 + r.IntN(3) + r.IntN(12)/11 {
			p := kb.ID(below - 1 - r.IntN(min(below, window)))
			if mayAdd && r.Float64() < fresh {
				p = b.add()
			}
			if !slices.Contains(premises, p) {
				premises = append(premises, p)
			}
		}
		return premises
	}
	for range 1 + r.IntN(4) {
		b.add()
	}
	for b.formulas < size {
		b.add(draw(b.formulas, true)...)
	}
	cyclic := r.IntN(2) == 0
	for range r.IntN(3) * r.IntN(5) {
		conclusion := 1 + r.IntN(b.formulas-1)
		below := conclusion
		if cyclic {
			below = min(b.formulas, conclusion+r.IntN(6))
		}
		b.inferences = append(b.inferences, kb.Inference{Premises: draw(below, false), Conclusion: kb.ID(conclusion)})
	}
	r.Shuffle(len(b.inferences), func(i, j int) { b.inferences[i], b.inferences[j] = b.inferences[j], b.inferences[i] })
	return b
}

// bruteForce searches forwards over memories, and returns the fewest steps or 0.
func (b *base) bruteForce(cells int) int {
	seen := make([]bool, 1<<b.formulas)
	for steps, layer := 1, []uint{0}; len(layer) > 0; steps++ {
		var next []uint
		for _, memory := range layer {
			for _, in := range b.inferences {
				if slices.ContainsFunc(in.Premises, func(p kb.ID) bool { return memory>>p&1 == 0 }) {
					continue
				}
				if in.Conclusion == b.goal {
					return steps
				}
				for lost := range b.formulas + 1 {
					if after := memory&^(1<<lost) | 1<<in.Conclusion; bits.OnesCount(after) <= cells && !seen[after] {
						seen[after], next = true, append(next, after)
					}
				}
			}
		}
		layer = next
	}
	return 0
}

// replay checks a derivation step by step.
func (b *base) replay(t *testing.T, a kb.Answer) {
	t.Helper()
	ways := make([][][]kb.ID, b.formulas)
	for _, in := range b.inferences {
		ways[in.Conclusion] = append(ways[in.Conclusion], in.Premises)
	}
	held := make([]bool, b.formulas)
	for i, step := range a.Derivation {
		f := step.Writes[0]
		isRule := slices.ContainsFunc(ways[f], func(premises []kb.ID) bool { return slices.Equal(premises, step.Premises) })
		lacks := func(p kb.ID) bool { return !held[p] }
		if !isRule || held[f] || slices.ContainsFunc(step.Premises, lacks) || slices.ContainsFunc(step.Overwrites, lacks) {
			t.Fatalf("step %d cannot be taken: %+v", i, step)
		}
		if full := i >= a.Cells; full != (len(step.Overwrites) == 1) {
			t.Fatalf("step %d in %d cells overwrites %v", i, a.Cells, step.Overwrites)
		}
		for _, lost := range step.Overwrites {
			held[lost] = false
		}
		held[f] = true
	}
	if !held[b.goal] {
		t.Fatal("the goal is not derived")
	}
}

func (b *base) wantShortest(t *testing.T, a kb.Answer, cells, steps int) {
	t.Helper()
	if a.Cells != cells || len(a.Derivation) != steps || a.AtLeast != steps || a.Impossible != (steps == 0) {
		t.Fatalf("got %d steps (at least %d, impossible %v) in %d cells, want %d in %d\n%v",
			len(a.Derivation), a.AtLeast, a.Impossible, a.Cells, steps, cells, b)
	}
	if steps > 0 {
		b.replay(t, a)
	}
}

// curve returns the fewest steps by cells, up to the least that give the shortest, and the least cells.
func (b *base) curve() (steps []int, least int) {
	steps = []int{0}
	for shortest := b.bruteForce(b.formulas); steps[len(steps)-1] != shortest; {
		steps = append(steps, b.bruteForce(len(steps)))
	}
	return steps, slices.IndexFunc(steps, func(n int) bool { return n > 0 })
}

func TestAgainstBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 6000 {
		b := randomBase(r)
		steps, least := b.curve()
		for _, cells := range []int{0, 1, 2, 3, 4, 5, 6, math.MaxInt} {
			a, err := b.solver().Derive(t.Context(), cells)
			if err != nil || a.CellsAtLeast > least || cells == 0 && a.CellsAtLeast != least {
				t.Fatalf("at least %d cells, error %v; want %d\n%v", a.CellsAtLeast, err, least, b)
			}
			if cells == 0 {
				cells = least
			}
			b.wantShortest(t, a, cells, steps[min(cells, len(steps)-1)])
		}
		curve, err := b.solver().Tradeoff(t.Context())
		if err != nil || len(curve.Points) != len(steps)-least || curve.CellsAtLeast != least || curve.StepsAtLeast != steps[len(steps)-1] {
			t.Fatalf("got %+v, error %v; want %v\n%v", curve, err, steps, b)
		}
		for i, point := range curve.Points {
			b.wantShortest(t, point, least+i, steps[least+i])
		}
	}
}

// layers gives each formula some rules, each on two formulas of the layer below; back adds cycles.
func layers(r *rand.Rand, count, width, ways, back int) *base {
	b := &base{}
	var rows [][]kb.ID
	for depth := range count {
		row := make([]kb.ID, width)
		for i := range row {
			if depth == 0 {
				row[i] = b.add()
				continue
			}
			for way := range ways {
				pair := r.Perm(width)
				premises := []kb.ID{b.add(rows[depth-1][pair[0]], rows[depth-1][pair[1]]), b.add()}
				if way == 0 {
					row[i] = b.add(premises...)
				} else {
					b.inferences = append(b.inferences, kb.Inference{Premises: premises, Conclusion: row[i]})
				}
			}
		}
		rows = append(rows, row)
	}
	for range back {
		depth := 1 + r.IntN(count-2)
		b.inferences = append(b.inferences, kb.Inference{
			Premises: []kb.ID{rows[depth+1][r.IntN(width)]}, Conclusion: rows[depth][r.IntN(width)],
		})
	}
	b.goal = rows[count-1][0]
	return b
}

// The sweep, the table and A* with LM-cut each compute h+, on bases too large for brute force.
func TestMethodsAgreeOnLayers(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for range 60 {
		b := layers(r, 3+r.IntN(5), 3+r.IntN(5), 2+r.IntN(2), 0)
		for range r.IntN(8) { // rules that skip layers
			conclusion := 1 + r.IntN(b.formulas-1)
			b.inferences = append(b.inferences, kb.Inference{Premises: []kb.ID{kb.ID(r.IntN(conclusion))}, Conclusion: kb.ID(conclusion)})
		}
		for _, cells := range []int{3, 4, 5, b.formulas} {
			want, err := b.solver().Derive(t.Context(), cells)
			if err != nil {
				t.Fatal(err)
			}
			b.wantShortest(t, want, cells, len(want.Derivation))
			for _, withTable := range []bool{true, false} {
				s := b.solver()
				p, _ := s.begin(t.Context())
				if p.sweep = nil; !withTable {
					p.hPlus = nil
				}
				got, _ := s.Derive(t.Context(), cells)
				b.wantShortest(t, got, cells, len(want.Derivation))
			}
		}
	}
}

func TestDeepLayersTakeLittleWork(t *testing.T) {
	b := layers(rand.New(rand.NewPCG(7, 7)), 60, 10, 2, 0)
	s := b.solver()
	s.Work = 1 << 24
	a, err := s.Derive(t.Context(), 12)
	if err != nil {
		t.Fatal(err)
	}
	b.wantShortest(t, a, 12, len(a.Derivation))
}

func TestWideLayersDoNotDelayAShortcut(t *testing.T) {
	b := layers(rand.New(rand.NewPCG(9, 9)), 40, 20, 3, 0)
	goal := b.goal
	left, right := b.add(0, 1), b.add(2, 3)
	b.inferences = append(b.inferences,
		kb.Inference{Premises: []kb.ID{1, 2}, Conclusion: left},
		kb.Inference{Premises: []kb.ID{left, right}, Conclusion: goal})
	b.goal = goal
	s := b.solver()
	s.Work = 1 << 22
	a, err := s.Derive(t.Context(), 8)
	if err != nil {
		t.Fatal(err)
	}
	b.wantShortest(t, a, 8, 6)
}

func TestLoweringAgreesWithExploring(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	for range 30 {
		p, _ := layers(r, 6, 5, 2, 10).solver().begin(t.Context())
		kept, fresh := newRelaxation(p.graph), newRelaxation(p.graph)
		kept.explore(hMax)
		for range 20 {
			var cheaper []int32
			for range 5 {
				if w := r.Int32N(int32(len(p.moves))); kept.missing[w] == 0 {
					kept.cost[w] = r.IntN(kept.cost[w] + 1)
					cheaper = append(cheaper, w)
				}
			}
			kept.lower(cheaper)
			copy(fresh.cost, kept.cost)
			if fresh.explore(hMax); !slices.Equal(kept.value, fresh.value) {
				t.Fatalf("got %v, want %v", kept.value, fresh.value)
			}
		}
	}
}

func TestBoundsAfterAStop(t *testing.T) {
	r, errStop, stops := rand.New(rand.NewPCG(2, 2)), errors.New("stop"), 0
	for i := range 18 {
		b := layers(r, 7, 5, 1+i%2, i%3*3)
		exact, err := b.solver().Tradeoff(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		least := exact.CellsAtLeast
		check := func(a kb.Answer) {
			if a.CellsAtLeast > least || a.Impossible && a.Cells >= least {
				t.Fatalf("%+v, but %d cells work", a, least)
			}
			if a.Cells >= least && a.AtLeast > exact.Points[min(a.Cells-least, len(exact.Points)-1)].AtLeast {
				t.Fatalf("the bound %d for %d cells is too high", a.AtLeast, a.Cells)
			}
			if a.Derivation != nil {
				b.replay(t, a)
			}
		}
		for polls := 1; polls < 30; polls *= 2 {
			s, left := b.solver(), polls
			s.Report = func(int, int) error {
				if left--; left > 0 {
					return nil
				}
				left = polls
				return errStop
			}
			for _, cells := range []int{least, 0, least + 1} {
				a, _ := s.Derive(t.Context(), cells)
				check(a)
			}
			curve, err := s.Tradeoff(t.Context())
			if errors.Is(err, errStop) {
				stops++
			}
			if len(curve.Points) == 0 || curve.CellsAtLeast > least || curve.StepsAtLeast > exact.StepsAtLeast {
				t.Fatalf("stopped with %+v", curve)
			}
			for _, point := range curve.Points {
				check(point)
			}
		}
	}
	if stops < 10 {
		t.Errorf("only %d searches were stopped", stops)
	}
}

func TestKnownBounds(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for range 500 {
		b := randomBase(r)
		steps, least := b.curve()
		cells := least + r.IntN(len(steps)-least)
		best := steps[cells]

		s := b.solver()
		s.Known = Known{Attained: []Point{{Cells: cells, Steps: best + 1}}, AtLeast: []Point{{Cells: cells, Steps: best - r.IntN(2)}}, CellsAtLeast: least}
		a, _ := s.Derive(t.Context(), cells)
		b.wantShortest(t, a, cells, best)

		s = b.solver()
		s.Known = Known{Attained: []Point{{Cells: least, Steps: steps[least]}}}
		if a, _ = s.Derive(t.Context(), 0); a.Cells != least || a.CellsAtLeast != least || a.AtLeast != steps[least] {
			t.Fatalf("got %+v, want %d steps in %d cells\n%v", a, steps[least], least, b)
		}
	}
}

func TestLimitOnWork(t *testing.T) {
	b := layers(rand.New(rand.NewPCG(5, 5)), 30, 30, 2, 20)
	s := b.solver()
	s.Work = 1 << 18
	a, err := s.Derive(t.Context(), 0)
	if !errors.Is(err, meter.ErrSpent) || s.Spent() > 2*s.Work {
		t.Fatalf("got error %v after %d units", err, s.Spent())
	}
	b.replay(t, a)
}

func TestCancelledSearchStillDerives(t *testing.T) {
	b, cause := layers(rand.New(rand.NewPCG(3, 3)), 30, 30, 1, 0), errors.New("enough")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	a, err := b.solver().Derive(ctx, 0)
	if !errors.Is(err, cause) {
		t.Fatalf("got error %v", err)
	}
	b.replay(t, a)
}

func TestDeepBases(t *testing.T) {
	chain, ladder := &base{}, &base{}
	for last := chain.add(); chain.formulas < 400_000; {
		last = chain.add(last, chain.add())
	}
	for lower, upper := ladder.add(), ladder.add(); ladder.formulas < 2*maxTabled; {
		lower, upper = upper, ladder.add(lower, upper)
	}
	for _, b := range []*base{chain, ladder} {
		a, err := b.solver().Derive(t.Context(), 0)
		if err != nil {
			t.Fatal(err)
		}
		b.wantShortest(t, a, 2, b.formulas)
	}
}

func TestGoalThatDoesNotFollow(t *testing.T) {
	s := New(2, []kb.Inference{{Premises: []kb.ID{0}, Conclusion: 1}}, 1)
	if _, err := s.Derive(t.Context(), 0); !errors.Is(err, ErrNoDerivation) {
		t.Errorf("got error %v", err)
	}
}
