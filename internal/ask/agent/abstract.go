package agent

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/dustin/go-humanize"

	"ken.example/ken/internal/explicit/belief"
	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/graph/temporal"
	"ken.example/ken/internal/graph/verify"
	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/limit"
)

// Work is in the units of space.Stats.
const (
	// exactHeadStart lets exact exploration, which gives evidence, settle the easy questions alone.
	exactHeadStart = 1 << 15
	// evidenceWork is how much more it may do, in search of evidence, once an abstraction has the verdict.
	evidenceWork = 1 << 21
	// maxAbstractWork gives up on an abstraction that is finite, but too large to be of use.
	maxAbstractWork = 1 << 28
)

// maxNames is how many doubtful names each abstraction tracks exactly, at most. A doubtful name is one that the
// belief must remember although it is not in the facts of every world. An abstraction that ends without a verdict
// is refined by tracking one more.
var maxNames = [...]int{belief.Forgetting: 4, belief.Generic: 2}

// proof is a verdict from an abstraction.
type proof struct {
	verdict     property.Truth
	name, how   string
	states      int
	until       int64  // the work at which exact exploration stops
	translation *check // set if the symbolic engine found this true offline
}

const provedOffline = "proved on the offline graph, since it is so along every run of every world"

// abstractions runs beside the exact search of a group, in case its graph is infinite.
type abstractions struct {
	*group
	// prove takes the verdicts that they reach.
	prove func(*question, proof)

	oracles []*oracle
	offline *space.Store
}

// oracle is an extra atom of the forgetting abstraction. It is true of a belief if the offline graph shows, for each
// of its worlds, that some subformula has a given value there.
type oracle struct {
	checker *temporal.Checker
	sure    bitset.Set // the offline states at which the translation is true
}

// abstract returns the searches that back up the group's own.
func (g *group) abstract() []*verify.Search {
	a := &abstractions{group: g, prove: (*question).prove}
	for _, q := range g.questions {
		q.goal.Moot = q.isLongProved
	}
	return a.searches()
}

// prove gives a question the verdict of an abstraction.
func (q *question) prove(p proof) {
	if q.accepts != nil && !q.accepts(p.verdict) {
		return
	}
	p.until = evidenceWork + 2*q.search.Stats().Work
	q.proof = &p
	if q.goal.Decided != nil {
		q.goal.Decided()
	}
}

// isLongProved reports whether an abstraction has the verdict, and the exact search has had its chance of evidence.
func (q *question) isLongProved() bool {
	return q.proof != nil && q.search.Stats().Work >= q.proof.until
}

// isMoot reports whether a question has no use for an abstraction: it is settled, or its graph is finite anyway.
func (a *abstractions) isMoot(q *question) bool {
	if q.goal.Checker == nil || q.needsExactGraph || q.proof != nil || q.goal.Verdict != property.Unknown {
		return true
	} else if a.listed != nil {
		return !a.listed.MayGrow() || !a.listed.CanAbstract()
	} else if a.system == nil {
		return a.search.Ended() // before it could begin
	}
	return !a.isWorthListing()
}

// isWorthListing reports whether a search on factors may have no end, and has had as much work as listing its first belief takes.
func (a *abstractions) isWorthListing() bool {
	worlds := a.system.Worlds()
	if a.limits.Engine == limit.Factored || worlds.Cmp(big.NewInt(world.MaxWorlds)) > 0 || !a.hasOnlyMoves() || !a.system.MayGrow() {
		return false
	}
	return a.search.Ended() || a.search.Stats().Work > workPerWorld*worlds.Int64()
}

// list opens the system that the abstractions are made of, unless the exact search has one with room for as many worlds.
func (a *abstractions) list(ctx context.Context) (err error) {
	if a.listed == nil || a.listed.Program().MaxWorlds < world.MaxWorlds {
		v := a.view
		v.representation = representation{}
		a.listed, err = a.listedSystem(ctx, &v, a.limits)
	}
	return err
}

func (a *abstractions) searches() []*verify.Search {
	var plain, advised []*temporal.Checker
	for _, q := range a.questions {
		checker := q.goal.Checker
		if checker != nil && !q.needsExactGraph {
			checker = temporal.Compile(a.advise(q.formula))
		}
		plain, advised = append(plain, q.goal.Checker), append(advised, checker)
	}
	offline := a.offlineSearch()
	return slices.Concat([]*verify.Search{offline}, a.series(belief.Generic, plain, nil), a.series(belief.Forgetting, advised, offline))
}

// advise lets the offline graph settle parts of a formula. Each small closed subformula f that has a fixpoint or a
// path quantifier at its root becomes (f | yes) & !no, where the oracle yes implies f and the oracle no implies !f.
func (a *abstractions) advise(f *property.Formula) *property.Formula {
	const largest = 200 // each piece of advice is compiled by itself, so deep nesting would take quadratic time
	visited := 0
	var wrap func(f, from *property.Formula) *property.Formula
	wrap = func(f, from *property.Formula) *property.Formula {
		if f == nil {
			return nil
		}
		first := visited
		visited++
		f.Left, f.Right = wrap(f.Left, from.Left), wrap(f.Right, from.Right)
		if visited-first > largest || !slices.Contains([]property.Op{property.Mu, property.Nu, property.Ensure, property.SomePath, property.AllPaths}, f.Op) || !from.IsClosed() {
			return f
		}
		if yes := a.oracle(from, true); yes != nil {
			f = &property.Formula{Op: property.Or, Left: f, Right: yes}
		}
		if no := a.oracle(from, false); no != nil {
			f = both(f, property.Apply(no, property.Not))
		}
		return f
	}
	return wrap(f.Copy(func(*property.Formula) {}), f)
}

// oracle returns an atom that implies that f has the value, or nil.
func (a *abstractions) oracle(f *property.Formula, value bool) *property.Formula {
	translation := worldwise{queries: a.queries, binders: map[*property.Formula]*property.Formula{}}.translate(f, value)
	if translation == never {
		return nil
	}
	a.oracles = append(a.oracles, &oracle{checker: temporal.Compile(translation)})
	index := len(a.queries) + len(a.oracles) - 1
	return &property.Formula{Op: property.Atom, Index: index, Text: fmt.Sprint("oracle ", index)}
}

// offlineSearch explores the whole offline graph, for the oracles.
func (a *abstractions) offlineSearch() *verify.Search {
	s := &verify.Search{From: exactHeadStart, Open: func(ctx context.Context) (space.System, error) {
		if err := a.list(ctx); err != nil {
			return nil, err
		}
		return a.listed.Offline(), nil
	}}
	if len(a.oracles) == 0 {
		return s
	}
	consult := func(ctx context.Context, explorer *space.Explorer, graph *space.Graph) error {
		model := temporal.NewModel(graph)
		for _, o := range a.oracles {
			truths, err := o.checker.Check(ctx, model)
			if err != nil {
				return err
			}
			o.sure = bitset.New(graph.States)
			for state := range graph.States {
				if truths.At(space.State(state)) == property.Yes {
					o.sure.Add(state)
				}
			}
		}
		a.offline = explorer.Store()
		return nil
	}
	s.Whole = &verify.Whole{Then: consult, Moot: func() bool {
		return s.Stats().Work > maxAbstractWork || !slices.ContainsFunc(a.questions, func(q *question) bool { return !a.isMoot(q) })
	}}
	return s
}

// series returns the searches of one method, each with one more name than the one before.
func (a *abstractions) series(method belief.Method, checkers []*temporal.Checker, after *verify.Search) (searches []*verify.Search) {
	for names := 0; names <= maxNames[method]; names++ {
		s := &verify.Search{From: exactHeadStart, After: after}
		s.Open = func(ctx context.Context) (space.System, error) {
			if err := a.list(ctx); err != nil {
				return nil, err
			}
			abstraction := belief.Abstraction{Method: method, Names: names}
			for _, o := range a.oracles {
				if method == belief.Forgetting {
					abstraction.Oracles = append(abstraction.Oracles, func(world []byte) bool {
						return a.offline != nil && o.sure.Has(int(a.offline.Find(world)))
					})
				}
			}
			return a.listed.Abstract(abstraction), nil
		}
		coarser := searches
		hopeless := func(s *verify.Search) bool {
			return s.Stats().Work > maxAbstractWork || s.Ended() && s.Stats().Queue+s.Stats().Skipped > 0
		}
		for i, q := range a.questions {
			goal := &verify.Goal{Checker: checkers[i]}
			goal.Moot = func() bool {
				return a.isMoot(q) || s.Stats().Work > maxAbstractWork || slices.ContainsFunc(coarser, hopeless)
			}
			goal.Settled = func(_ context.Context, settlement *verify.Settlement) error {
				name, how := a.describe(method, names, settlement.Graph)
				a.prove(q, proof{verdict: goal.Verdict, name: name, how: how, states: goal.Stats.States})
				return nil
			}
			s.Goals = append(s.Goals, goal)
		}
		searches, after = append(searches, s), s
	}
	return searches
}

// describe says which abstraction gave a verdict.
func (a *abstractions) describe(method belief.Method, names int, graph *space.Graph) (name, how string) {
	on := "proved on " + humanize.Comma(int64(graph.States-1))
	if names > 0 {
		how = fmt.Sprintf(" past the first %d", names)
	}
	if method == belief.Generic {
		return "generic", on + " generic beliefs, which drop the worlds where a tried name" + how + " is lucky"
	}
	how = on + " abstract beliefs, which forget the tried names" + how
	if advised := slices.ContainsFunc(graph.Holds[len(a.queries):], func(s bitset.Set) bool { return s.Count() > 0 }); !advised {
		return "forgetting", how
	} else if graph.States > 2 {
		return "forgetting", how + ", with help from the offline graph"
	}
	return "offline", provedOffline
}
