package mdd

import (
	"errors"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/meter"
)

// sample is a small random system, both as diagrams and as a plain graph on numbered states.
type sample struct {
	*Store
	random    *rand.Rand
	states    []State
	relations []Relation
	next      []map[int]bool
}

func newStore(t *testing.T, sizes []int, memory int64) *Store {
	t.Helper()
	return New(new(meter.New(t.Context(), meter.Options{Interval: 1 << 10})), sizes, memory)
}

func newSample(t *testing.T, seed uint64) *sample {
	t.Helper()
	x := &sample{random: rand.New(rand.NewPCG(seed, 0)), states: []State{nil}}
	sizes := make([]int, x.random.IntN(6))
	for level := range sizes {
		sizes[level] = 1 + x.random.IntN(4)
		var longer []State
		for _, state := range x.states {
			for value := range sizes[level] {
				longer = append(longer, append(slices.Clip(state), uint16(value)))
			}
		}
		x.states = longer
	}
	x.Store = newStore(t, sizes, 1<<30)
	x.CollectAlways = seed%2 == 0
	for range x.states {
		x.next = append(x.next, map[int]bool{})
	}
	for range x.random.IntN(10) {
		x.addEvent()
	}
	return x
}

// addEvent makes random changes to some levels, and leaves the others alone.
func (x *sample) addEvent() {
	relation, changes := Relation(All), make([][]Change, len(x.sizes))
	for level, size := range x.sizes {
		isTouched := x.random.IntN(3) == 0
		for pair := range size * size {
			if c := (Change{From: pair / size, To: pair % size}); isTouched && x.random.IntN(size+1) == 0 || !isTouched && c.From == c.To {
				changes[level] = append(changes[level], c)
			}
		}
		relation = x.Both(relation, x.Changes(level, changes[level]))
	}
	x.relations = append(x.relations, relation)
	for i, from := range x.states {
		for j, to := range x.states {
			isStep := true
			for level := range from {
				isStep = isStep && slices.Contains(changes[level], Change{From: int(from[level]), To: int(to[level])})
			}
			if isStep {
				x.next[i][j] = true
			}
		}
	}
}

// subset has each state with a chance of so many in eight.
func (x *sample) subset(chance int) (Set, map[int]bool) {
	members := map[int]bool{}
	for i := range x.states {
		if x.random.IntN(8) < chance {
			members[i] = true
		}
	}
	return x.setOf(func(i int) bool { return members[i] }), members
}

func (x *sample) setOf(has func(int) bool) (set Set) {
	for i, state := range x.states {
		if has(i) {
			set = x.Or(set, x.Only(state))
		}
	}
	return set
}

func (x *sample) distances(from, bound map[int]bool) map[int]int {
	distances := map[int]int{}
	queue := slices.DeleteFunc(slices.Sorted(maps.Keys(from)), func(i int) bool { return !bound[i] })
	for _, i := range queue {
		distances[i] = 0
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for j := range x.next[queue[0]] {
			if _, isSeen := distances[j]; !isSeen && bound[j] {
				distances[j], queue = distances[queue[0]]+1, append(queue, j)
			}
		}
	}
	return distances
}

func (x *sample) number(state State) int {
	return slices.IndexFunc(x.states, func(s State) bool { return slices.Equal(s, state) })
}

func eachSample(t *testing.T, try func(x *sample, expect func(what string, isRight bool))) {
	t.Helper()
	for seed := range uint64(400) {
		x := newSample(t, seed)
		try(x, func(what string, isRight bool) {
			if !isRight || x.meter.Err() != nil {
				t.Fatalf("seed %d: %s is wrong; the meter says %v", seed, what, x.meter.Err())
			}
		})
	}
}

func TestSetOperationsAreCanonicalAndRight(t *testing.T) {
	eachSample(t, func(x *sample, expect func(string, bool)) {
		a, inA := x.subset(4)
		b, inB := x.subset(6)
		c, inC := x.subset(2)
		expect("And", x.And(a, b) == x.setOf(func(i int) bool { return inA[i] && inB[i] }))
		expect("Or", x.Or(a, b) == x.setOf(func(i int) bool { return inA[i] || inB[i] }))
		expect("Minus", x.Minus(a, b) == x.setOf(func(i int) bool { return inA[i] && !inB[i] }))
		expect("Not", x.Or(a, x.Not(a)) == All && x.And(a, x.Not(a)) == Empty)
		expect("AtLeast", x.AtLeast(2, []Set{a, b, c}) == x.setOf(func(i int) bool { return inA[i] && inB[i] || inC[i] && (inA[i] || inB[i]) }))
		expect("Count", x.Count(a).Cmp(big.NewInt(int64(len(inA)))) == 0)
		for i, state := range x.states {
			expect("Has", x.Has(a, state) == inA[i])
		}
		for level, size := range x.sizes {
			value := x.random.IntN(size)
			expect("Given", x.Given(a, level, value) == x.setOf(func(i int) bool {
				return inA[x.number(slices.Replace(slices.Clone(x.states[i]), level, level+1, uint16(value)))]
			}))
		}
	})
}

func TestEventsAgreeWithThePlainGraph(t *testing.T) {
	eachSample(t, func(x *sample, expect func(string, bool)) {
		e := x.NewEvents(x.relations)
		for _, chance := range []int{8, 6, 6} {
			from, inFrom := x.subset(1)
			bound, inBound := x.subset(chance)
			pairs, after := 0, map[int]bool{}
			for i := range inFrom {
				pairs += len(x.next[i])
				maps.Copy(after, x.next[i])
			}
			expect("Transitions", e.Transitions(from).Cmp(big.NewInt(int64(pairs))) == 0)
			expect("Image", e.Image(from, bound) == x.setOf(func(i int) bool { return after[i] && inBound[i] }))
			expect("Inverse", e.Inverse().Image(from, bound) == x.setOf(func(i int) bool {
				return inBound[i] && slices.ContainsFunc(slices.Collect(maps.Keys(x.next[i])), func(j int) bool { return inFrom[j] })
			}))

			distances := x.distances(inFrom, inBound)
			closure, chained := e.Closure(from, bound), x.And(from, bound)
			e.chain(&chained, bound)
			expect("Closure", closure == x.setOf(func(i int) bool { _, isReached := distances[i]; return isReached }))
			expect("chaining", chained == closure)
			weighted := e.saturate(from, bound, 1)
			for i, distance := range distances {
				expect("a distance", int(x.join(weighted.node, id(x.Only(x.states[i]))).weight) == distance)
			}
		}
	})
}

func TestPathsAreShortest(t *testing.T) {
	eachSample(t, func(x *sample, expect func(string, bool)) {
		from, inFrom := x.subset(1)
		bound, inBound := x.subset(7)
		e := x.NewEvents(x.relations)
		for end, distance := range x.distances(inFrom, inBound) {
			path, err := e.Path(from, x.Only(x.states[end]), bound)
			expect("the length", err == nil && len(path) == distance+1)
			expect("an end", inFrom[x.number(path[0])] && x.number(path[distance]) == end)
			for i := range distance {
				expect("a step", inBound[x.number(path[i])] && x.next[x.number(path[i])][x.number(path[i+1])])
				expect("Link", x.Link(x.relations, path[i], path[i+1]) >= 0)
			}
			expect("a false Link", x.Link(x.relations, path[0], path[distance]) < 0 || x.next[x.number(path[0])][end])
		}
	})
}

// counters returns the events of some counters that each go up by itself, with all of them at 0 and at their top.
func counters(s *Store) (e *Events, bottom, top Set) {
	var relations []Relation
	bottom, top = All, All
	for level, size := range slices.Backward(s.sizes) {
		var ups []Change
		for value := range size - 1 {
			ups = append(ups, Change{From: value, To: value + 1})
		}
		relations = append(relations, s.Changes(level, ups))
		bottom, top = s.And(bottom, s.Among(level, 0)), s.And(top, s.Among(level, size-1))
	}
	return s.NewEvents(relations), bottom, top
}

func TestALongPathInAHugeGraph(t *testing.T) {
	s := newStore(t, slices.Repeat([]int{10}, 100), 1<<30)
	e, bottom, top := counters(s)
	if count, want := s.Count(e.Closure(bottom, All)), new(big.Int).Exp(big.NewInt(10), big.NewInt(100), nil); count.Cmp(want) != 0 {
		t.Errorf("counted %v states", count)
	}
	if path, err := e.Path(bottom, top, All); err != nil || len(path) != 901 {
		t.Errorf("the path has %d states; %v", len(path), err)
	}
}

func TestGarbageIsFreedAndMemoryIsKeptTo(t *testing.T) {
	const memory = 4 << 20
	fill := func(keep func(region *Region, last Set)) *Store {
		s, random := newStore(t, slices.Repeat([]int{8}, 40), memory), rand.New(rand.NewPCG(1, 2))
		region := s.Begin()
		for range 20_000 {
			keep(&region, s.Only(s.Sample(All, random)))
		}
		if s.Bytes() > 2*memory {
			t.Errorf("the store takes %d bytes", s.Bytes())
		}
		return s
	}
	if err := fill(func(region *Region, last Set) { region.Keep(last) }).meter.Err(); err != nil {
		t.Errorf("with garbage collected: %v", err)
	}
	if err := fill(func(*Region, Set) {}).meter.Err(); !errors.Is(err, limit.OutOfMemory(memory)) {
		t.Errorf("with all kept: %v", err)
	}
}

// Its last state is more steps away than a weight can count.
func TestPathsInABinaryCounter(t *testing.T) {
	const bits = 40
	for _, levelOf := range []func(int) int{func(bit int) int { return bit }, func(bit int) int { return bits - 1 - bit }} {
		s := newStore(t, slices.Repeat([]int{2}, bits), 1<<30)
		var relations []Relation
		carry := Relation(All)
		for bit := range bits {
			relations = append(relations, s.Both(carry, s.Changes(levelOf(bit), []Change{{From: 0, To: 1}})))
			carry = s.Both(carry, s.Changes(levelOf(bit), []Change{{From: 1, To: 0}}))
		}
		e, zero := s.NewEvents(relations), s.Only(make(State, bits))
		if path, err := e.Path(zero, s.Among(levelOf(10), 1), All); err != nil || len(path) != 1<<10+1 {
			t.Errorf("the path has %d states; %v", len(path), err)
		}
		if levelOf(0) == 0 {
			continue // saturation counts one by one with the low bits on top
		}
		if _, err := e.Path(zero, s.Among(levelOf(bits-1), 1), All); !errors.Is(err, errFar) || s.meter.Err() != nil {
			t.Errorf("to the top bit: %v; the meter says %v", err, s.meter.Err())
		}
	}
}
