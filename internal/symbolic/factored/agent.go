package factored

import (
	"context"
	"math/big"
	"slices"

	"ken.example/ken/internal/graph/space"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/symbolic/product"
)

// agent implements online.Agent. It takes each step in a settled belief, just as an expander does, and translates names
// on the way in and out.
type agent struct{ *engine }

// state is a settled belief, with the real name of each of its own.
type state struct {
	*belief
	key  []byte
	real lexicon
}

func own(s online.State) *state { return s.(*state) }

func (s *state) Names() []theory.Object {
	return slices.SortedFunc(slices.Values(s.real), theory.Object.Compare)
}

func (s *state) Worlds() *big.Int { return s.Belief().Count() }

// lexicon has the real names of #1, #2…
type lexicon []theory.Object

func (l lexicon) outward(o theory.Object) theory.Object {
	if o.Kind == theory.Named {
		return l[o.Index-1]
	}
	return o
}

// inward adds the names that the lexicon lacks.
func (e *engine) inward(l *lexicon, objects []theory.Object) []theory.Object {
	return renamedAll(objects, func(o theory.Object) theory.Object {
		if o.Kind != theory.Named {
			return o
		}
		i := slices.IndexFunc(*l, func(name theory.Object) bool { return name.Index == o.Index })
		if i < 0 {
			i, *l = len(*l), append(slices.Clip(*l), o)
		} else if (*l)[i] != o {
			e.note(&online.SortError{Was: (*l)[i], Now: o})
		}
		o.Index = i + 1
		return o
	})
}

func (l lexicon) state(s settled) *state {
	return &state{belief: s.belief, key: s.key, real: seq.Map(s.was, l.outward)}
}

// reply returns a state, unless the request has failed.
func (a agent) reply(s *state) (online.State, error) {
	if a.err != nil || s == nil {
		return nil, a.err
	}
	return s, nil
}

func (a agent) Starts(ctx context.Context) ([]online.State, error) {
	a.begin(ctx)
	b, words := a.read(a.Start)
	if a.err != nil {
		return nil, a.err
	}
	return []online.State{words.state(a.settle(a.close(b)))}, a.err
}

func (a agent) From(s online.State) space.System { return rooted{System: a.System, root: own(s).key} }

type rooted struct {
	*System
	root []byte
}

func (r rooted) Roots(context.Context) ([][]byte, error) { return [][]byte{r.root}, nil }

func (a agent) Belief(s online.State) theory.Belief {
	b := mapped(own(s).Belief(), own(s).spelling())
	b.Names, b.Worlds[0] = s.Names(), a.withFixed(b.Worlds[0])
	return b
}

// spelling gives real names, and numbers the unknown individuals from 1.
func (s *state) spelling() func(theory.Object) theory.Object {
	return func(o theory.Object) theory.Object {
		if o.Kind == theory.Anonymous {
			o.Index = slices.Index(s.unknowns, o) + 1
		}
		return s.real.outward(o)
	}
}

func (s *System) withFixed(w theory.World) theory.World {
	return seq.Merge(w, s.fixed, theory.Fact.Compare)
}

// mapped replaces the objects in the facts of a belief.
func mapped(b theory.Belief, replace func(theory.Object) theory.Object) theory.Belief {
	return b.Map(func(f theory.Fact) theory.Fact { return renamed(f, replace) })
}

func (a agent) State(ctx context.Context, b theory.Belief) (online.State, error) {
	a.begin(ctx)
	read, words := a.read(b)
	if a.err != nil {
		return nil, a.err
	}
	return a.reply(words.state(a.settle(read)))
}

// read converts a belief, whose fixed facts must be the system's.
func (a agent) read(b theory.Belief) (*belief, lexicon) {
	var words lexicon
	a.inward(&words, b.Names)
	set, err := a.order.Of(a.ctx, mapped(b, func(o theory.Object) theory.Object { return a.inward(&words, []theory.Object{o})[0] }))
	if !a.note(err) {
		return nil, nil
	}
	isFixed := func(f theory.Fact) bool { return a.isFixed.Has(f.Fluent) }
	if set == nil || slices.ContainsFunc(set.Unsure(), isFixed) ||
		!slices.EqualFunc(a.fixed, slices.DeleteFunc(slices.Clone(set.Known()), func(f theory.Fact) bool { return !isFixed(f) }), theory.Fact.Equal) {
		a.note(online.ErrForeign)
		return nil, nil
	}
	return a.with(newBelief(set, a.inward(&words, words)), func(ctx context.Context) (*product.Set, error) {
		return set.Only(ctx, func(f theory.Fact) bool { return a.Kept.Has(f.Fluent) && !isFixed(f) })
	}), words
}

func (a agent) Key(s online.State) ([]byte, []theory.Object) { return own(s).key, own(s).real }

func (a agent) Decode(key []byte) online.State {
	b := a.decode(key)
	return &state{belief: b, key: slices.Clone(key), real: b.names}
}

func (a agent) Same(ctx context.Context, s, t online.State) (bool, error) {
	if !slices.Equal(own(s).key, own(t).key) || !slices.Equal(s.Names(), t.Names()) {
		return false, nil
	}
	a.begin(ctx)
	words := own(s).real
	inS := a.inward(&words, own(t).real)
	return a.lead(a.rename(own(t).belief, lexicon(inS).outward)).Equal(own(s).Set), a.err
}

func (a agent) Moves(ctx context.Context, from online.State, fresh int, all bool) ([]theory.Move, error) {
	a.begin(ctx)
	s := own(from)
	var twins [][]theory.Object
	if !all {
		twins = a.twins(s.belief)
	}
	moves := a.moves(s.belief, twins)
	for i, m := range moves {
		moves[i].Args = renamedAll(m.Args, func(o theory.Object) theory.Object {
			if o.Index > len(s.real) {
				o.Index += fresh - len(s.real) - 1
				return o
			}
			return s.real.outward(o)
		})
	}
	slices.SortFunc(moves, theory.Move.Compare)
	return moves, a.err
}

func (a agent) Label(ctx context.Context, from online.State, move theory.Move) (space.Label, error) {
	a.begin(ctx)
	words := own(from).real
	label, _ := a.label(own(from).belief, theory.Move{Action: move.Action, Args: a.inward(&words, move.Args)})
	return label, a.err
}

// attempt restates a move over the names of a state. It notes a Refusal unless the move is a step.
func (a agent) attempt(s *state, move theory.Move) (theory.Move, lexicon) {
	words := s.real
	inner := theory.Move{Action: move.Action, Args: a.inward(&words, move.Args)}
	if a.err != nil || a.isStep(s.belief, inner) {
		return inner, words
	}
	refusal := &online.Refusal{Move: move}
	if schema := a.schemas[move.Action.Index]; schema != nil && schema.Kind != theory.Hidden {
		a.noteMisfire(s.belief, schema)
		b := a.introduce(s.belief, inner.Args)
		if b = a.where(b, new(in(a.engine, b, schema.possible, inner.Args)).Not()); b != nil && schema.Kind != theory.Exogenous && a.err == nil {
			refusal.World = a.someWorld(&state{belief: b, real: words})
		}
	}
	a.note(refusal)
	return inner, words
}

// someWorld has few facts.
func (a agent) someWorld(s *state) (first theory.World) {
	for w := range s.Belief().Each() {
		first = w
		break
	}
	one := &state{belief: newBelief(a.order.Join(first, nil), s.names), real: s.real}
	return a.withFixed(mapped(one.Belief(), one.spelling()).Worlds[0])
}

func (a agent) Do(ctx context.Context, from online.State, move theory.Move, fresh int) (all []online.Outcome, _ error) {
	a.begin(ctx)
	s := own(from)
	move, words := a.attempt(s, move)
	if a.err != nil {
		return nil, a.err
	}
	for _, name := range words {
		fresh = max(fresh, name.Index+1)
	}
	for _, o := range a.do(s.belief, move, nil) {
		names := slices.Clone(words)
		for _, value := range slices.SortedFunc(slices.Values(o.sensed), theory.Object.Compare) {
			if value.Kind == theory.Named && value.Index > len(names) {
				names = append(names, theory.Object{Sort: value.Sort, Kind: theory.Named, Index: fresh + len(names) - len(words)})
			}
		}
		if a.err != nil {
			return nil, a.err
		}
		found := online.Outcome{Sensed: seq.Map(o.sensed, names.outward), State: names.state(o.settled)}
		if a.follows {
			_, found.Trail.Instances = a.label(s.belief, move)
			found.Trail.Renaming = o.renaming(s.belief)
		}
		all = append(all, found)
	}
	return all, a.err
}

func (a agent) Observe(ctx context.Context, from online.State, move theory.Move, sensed []theory.Object) (online.State, error) {
	a.begin(ctx)
	move, words := a.attempt(own(from), move)
	// A step names what it senses before its effects first.
	want := make([]theory.Object, len(sensed))
	for _, after := range []bool{false, true} {
		for i, s := range move.Action.Senses {
			if s.After == after && i < len(sensed) {
				want[i] = a.inward(&words, sensed[i:i+1])[0]
			}
		}
	}
	if a.err != nil || len(sensed) != len(move.Action.Senses) {
		return nil, a.err
	}
	outcomes := a.do(own(from).belief, move, func(place int, value theory.Object) bool { return value == want[place] })
	if a.err != nil || len(outcomes) == 0 {
		return nil, a.err
	}
	return words.state(outcomes[0].settled), nil
}

func (a agent) Satisfies(ctx context.Context, s online.State, c theory.Condition) (bool, error) {
	a.begin(ctx)
	return a.compile(c, nil)(own(s).belief, nil), a.err
}

// sift returns all the worlds of a state under some more names, and those that satisfy a formula.
func (a agent) sift(s *state, f theory.Formula, free []*theory.Variable, names []theory.Object) (all, satisfying *belief, _ lexicon) {
	words := s.real
	names = a.inward(&words, names)
	all = a.lead(a.introduce(s.belief, names))
	return all, a.where(all, in(a.engine, all, a.frame.Formula(f, free), names)), words
}

func (a agent) Tally(ctx context.Context, s online.State, f theory.Formula, free []*theory.Variable, names []theory.Object) (satisfying, worlds *big.Int, _ error) {
	a.begin(ctx)
	all, some, _ := a.sift(own(s), f, free, names)
	if some == nil {
		return new(big.Int), all.Belief().Count(), a.err
	}
	return some.Belief().Count(), all.Belief().Count(), a.err
}

func (a agent) Presences(ctx context.Context, s online.State, f theory.Formula, free []*theory.Variable, names []theory.Object) (everywhere bool, presences []uint64, _ error) {
	a.begin(ctx)
	all, some, words := a.sift(own(s), f, free, names)
	names = a.inward(&words, names)
	var divide func(b *belief, i int, present uint64)
	divide = func(b *belief, i int, present uint64) {
		if b == nil || a.err != nil {
			return
		} else if i == len(names) {
			presences = append(presences, present)
			return
		}
		isPresent := b.presence(names[i])
		divide(a.where(b, isPresent.Not()), i+1, present)
		divide(a.where(b, isPresent), i+1, present|1<<i)
	}
	divide(some, 0, 0)
	slices.Sort(presences)
	return some != nil && some.Equal(all.Set), presences, a.err
}

func (a agent) Example(ctx context.Context, s online.State, sentence theory.Formula) (theory.World, bool, error) {
	a.begin(ctx)
	_, some, words := a.sift(own(s), sentence, nil, nil)
	if some == nil || a.err != nil {
		return nil, false, a.err
	}
	return a.someWorld(&state{belief: some, real: words}), true, nil
}

func (a agent) Tell(ctx context.Context, s online.State, f theory.Formula, free []*theory.Variable, names []theory.Object) (online.State, error) {
	a.begin(ctx)
	_, some, words := a.sift(own(s), f, free, names)
	if some == nil || a.err != nil {
		return nil, a.err
	}
	return a.reply(words.state(a.settle(a.close(some))))
}
