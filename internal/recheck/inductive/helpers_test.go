package inductive_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/inductive"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/seq"
)

const maxWorlds = 150

// graph is the reference's whole graph of a subject.
type graph struct {
	*reference.Graph
	semantics *reference.Semantics
	worlds    []theory.World
}

// explore returns nil if the graph is too large. It runs a program as lowered, which is right without axioms.
func explore(t *testing.T, subject inductive.Subject) *graph {
	t.Helper()
	initial, err := reference.NewInit(subject.Theory).Belief(t.Context(), subject.Kept)
	if err != nil || len(initial.Worlds) > maxWorlds {
		return nil
	}
	th, kept := subject.Theory, subject.Kept
	if c := subject.Control; c != nil {
		th, kept = new(*c.Theory), slices.Concat(kept, slices.Repeat(theory.FluentSet{true}, len(c.Fluents)))
		th.Actions = nil
		for _, a := range c.Theory.Actions {
			if a.Kind != theory.Plain || a.IsControlled() {
				th.Actions = append(th.Actions, new(*a))
				th.Actions[len(th.Actions)-1].Index = len(th.Actions) - 1
			}
		}
		initial.Worlds = seq.Map(initial.Worlds, func(w theory.World) theory.World { return slices.Concat(w, c.Start) })
	}
	semantics, err := reference.New(th, kept)
	if err != nil {
		t.Fatal(err)
	}
	g, err := semantics.Explore(t.Context(), reference.Starts(initial, true), true, maxWorlds)
	if err != nil || !g.Complete {
		return nil
	}
	return &graph{Graph: g, semantics: semantics, worlds: seq.Map(g.Beliefs, func(b theory.Belief) theory.World { return b.Worlds[0] })}
}

func (g *graph) alwaysReaches(sentence theory.Formula) bool {
	reaches := seq.Map(g.worlds, func(w theory.World) bool { return reference.Holds(w, sentence) })
	for grew := true; grew; {
		grew = false
		for i, state := range g.States {
			for _, m := range state.Moves {
				if !reaches[i] && slices.ContainsFunc(m.Outcomes, func(to int) bool { return reaches[to] }) {
					reaches[i], grew = true, true
				}
			}
		}
	}
	return !slices.Contains(reaches, false)
}

func namesIn(facts ...theory.Fact) (names []theory.Object) {
	for _, f := range facts {
		for _, o := range f.Args {
			if o.Kind != theory.Declared && !slices.Contains(names, o) {
				names = append(names, o)
			}
		}
	}
	return names
}

// spell goes by the numbers of fluents, since those of a lowered program may share a name.
func spell(facts ...theory.Fact) string {
	return fmt.Sprint(seq.Map(facts, func(f theory.Fact) string { return fmt.Sprint(f.Fluent.Index, f.Args) }))
}

func rename(w theory.World, r reference.Renaming) theory.World {
	return reference.Rename(theory.Belief{Worlds: []theory.World{w}}, r).Worlds[0]
}

// naming gives the renamings of a world that a diagram has. It is by roles if it has no pool.
type naming struct {
	pool     int // names of each sort
	profiles []string
}

func (n *naming) of(w theory.World) (worlds []theory.World) {
	names, r := namesIn(w...), reference.Renaming{}
	var extend func(i int)
	extend = func(i int) {
		if i == len(names) {
			worlds = append(worlds, rename(w, r))
			return
		}
		family, count := names[i].Sort.Index, n.pool
		if n.pool == 0 {
			family, count = n.profile(w, names[i]), len(names)
		}
		for k := range count {
			if o := (theory.Object{Sort: names[i].Sort, Kind: theory.Named, Index: 100*family + k + 1}); !slices.Contains(slices.Collect(maps.Values(r)), o) {
				r[names[i]] = o
				extend(i + 1)
				if delete(r, names[i]); n.pool == 0 {
					break
				}
			}
		}
	}
	extend(0)
	return worlds
}

func (n *naming) profile(w theory.World, name theory.Object) int {
	own := slices.DeleteFunc(slices.Clone(w), func(f theory.Fact) bool { return !slices.Contains(f.Args, name) })
	key := spell(rename(own, reference.Renaming{name: {Sort: name.Sort, Kind: theory.Named}})...)
	if !slices.Contains(n.profiles, key) {
		n.profiles = append(n.profiles, key)
	}
	return slices.Index(n.profiles, key)
}

// certify makes a certificate of some worlds, with random levels.
func (n *naming) certify(r *rand.Rand, upToRenaming []theory.World) *inductive.Certificate {
	c := &inductive.Certificate{ByRoles: n.pool == 0, Levels: make([][][]theory.Fact, 1+r.IntN(6)), Nodes: make([]inductive.Node, 2)}
	var worlds []theory.World
	for _, w := range upToRenaming {
		worlds = append(worlds, n.of(w)...)
	}
	if len(worlds) == 0 {
		c.Levels = nil
		return c
	}
	for _, f := range worlds[0] {
		if (!c.ByRoles || namesIn(f) == nil) && !slices.ContainsFunc(worlds, func(w theory.World) bool { return !w.Has(f) }) {
			c.Fixed = append(c.Fixed, f)
		}
	}
	levels, values := map[string]int{}, map[string]int{}
	paths := seq.Map(worlds, func(w theory.World) (path []int) {
		locals := make([][]theory.Fact, len(c.Levels))
		for _, f := range w {
			key := spell(f)
			if names := namesIn(f); c.ByRoles && names != nil {
				key = fmt.Sprint(names[0].Index / 100)
			}
			if _, ok := levels[key]; !ok {
				levels[key] = r.IntN(len(c.Levels))
			}
			if !c.Fixed.Has(f) {
				locals[levels[key]] = append(locals[levels[key]], f)
			}
		}
		for level, local := range locals {
			key := fmt.Sprint(level, spell(local...))
			if _, ok := values[key]; !ok {
				values[key], c.Levels[level] = len(c.Levels[level]), append(c.Levels[level], local)
			}
			path = append(path, values[key])
		}
		return path
	})
	c.Root = addNode(c, map[string]int{}, 0, paths)
	return c
}

func addNode(c *inductive.Certificate, unique map[string]int, level int, paths [][]int) int {
	if level == len(c.Levels) {
		return inductive.Accept
	}
	n, byValue := inductive.Node{Level: level}, map[int][][]int{}
	for _, path := range paths {
		byValue[path[level]] = append(byValue[path[level]], path)
	}
	for _, v := range slices.Sorted(maps.Keys(byValue)) {
		n.Edges = append(n.Edges, inductive.Edge{Value: v, To: addNode(c, unique, level+1, byValue[v])})
	}
	if len(n.Edges) == len(c.Levels[level]) && !slices.ContainsFunc(n.Edges, func(e inductive.Edge) bool { return e.To != n.Edges[0].To }) {
		return n.Edges[0].To
	}
	if key := fmt.Sprint(n); unique[key] == 0 {
		unique[key], c.Nodes = len(c.Nodes), append(c.Nodes, n)
	}
	return unique[fmt.Sprint(n)]
}
