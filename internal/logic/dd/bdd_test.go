package dd

import (
	"errors"
	"math/bits"
	"math/rand/v2"
	"testing"
)

// A truth table over six variables is one word.
const vars = 6

var tables = [vars]uint64{
	0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000,
}

func (s *Store) table(f Func) uint64 {
	if f <= True {
		return -uint64(f)
	}
	n := s.nodes[f]
	return tables[n.v]&s.table(n.high) | ^tables[n.v]&s.table(n.low)
}

func fix(table uint64, v Var, value bool) uint64 {
	if value {
		table = table & tables[v] >> (1 << v)
	}
	table &^= tables[v]
	return table | table<<(1<<v)
}

func TestAgreesWithTruthTables(t *testing.T) {
	r, s := rand.New(rand.NewPCG(1, 2)), New(t.Context(), vars, func() error { return nil })
	funcs := map[uint64]Func{}
	check := func(what string, f Func, want uint64) {
		if old, seen := funcs[want]; s.table(f) != want || seen && old != f {
			t.Fatalf("%s gave %d with table %x; want %x, which was %d", what, f, s.table(f), want, old)
		}
		funcs[want] = f
	}
	var random func(depth int) Func
	random = func(depth int) Func {
		if depth == 0 {
			return s.Is(Var(r.IntN(vars)), r.IntN(2) == 0)
		}
		operands, need := []Func{random(depth - 1), random(depth - 1), random(r.IntN(depth))}, 1+r.IntN(3)
		a, b, c := s.table(operands[0]), s.table(operands[1]), s.table(operands[2])
		check("If", s.If(operands[0], operands[1], operands[2]), a&b|^a&c)
		f := s.AtLeast(need, operands)
		check("AtLeast", f, []uint64{a | b | c, a&b | a&c | b&c, a & b & c}[need-1])
		return f
	}
	for range 3000 {
		f, g, v, value := random(3), random(2), Var(r.IntN(vars)), r.IntN(2) == 0
		table := s.table(f)
		without := s.Project(f, func(u Var) (Var, bool) { return u, u != v })
		check("Project", without, fix(table, v, false)|fix(table, v, true))
		fixed := func(u Var) (bool, bool) { return value, u == v }
		check("Restrict", s.Restrict(f, fixed), fix(table, v, value))
		got := s.Implies(without, g, fixed)
		if want := s.table(without)&^fix(s.table(g), v, value) == 0; got != want {
			t.Fatalf("Implies gave %v", got)
		}
		if f == False {
			continue
		}
		forced := map[Var]bool{}
		s.Forced(f, func(u Var, value bool) { forced[u] = value })
		models, with := bits.OnesCount64(table), bits.OnesCount64(table&tables[v])
		if value, ok := forced[v]; ok != (with == 0 || with == models) || value != (with == models) {
			t.Fatalf("Forced gave %v for %x", forced, table)
		}
	}
}

func TestStopsInsideAnOperation(t *testing.T) {
	const pairs = 40 // so far apart that their equality takes 2^40 nodes
	stop := errors.New("stop")
	s, equal := New(t.Context(), 2*pairs, func() error { return stop }), True
	for v := range Var(pairs) {
		equal = s.And(equal, s.If(s.Is(v, true), s.Is(v+pairs, true), s.Is(v+pairs, false)))
	}
	if !errors.Is(s.Err(), stop) {
		t.Errorf("error %v; want the poll's", s.Err())
	}
}
