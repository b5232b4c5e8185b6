package agent

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

const (
	maxAnswers     = 100_000
	errManyAnswers = limit.Reached("the formula has more than 100,000 answers")
	maxNamesAsked  = 64
	errManyNames   = limit.Reached("the formula has more than 64 names and free variables")
)

// readQuestion reads a formula that may use names, and adds its outside ones to words.
func (r *Run) readQuestion(text string, words lexicon) (resolve.Question, error) {
	q, err := r.model.WithNames(words.index).Question(text, r.now.names())
	return q, cmp.Or(r.model.explainNames(err), words.check())
}

// readSentence is readQuestion for what can have no free variable.
func (r *Run) readSentence(text string, words lexicon) (resolve.Question, error) {
	q, err := r.readQuestion(text, words)
	if err == nil && len(q.Free) > 0 {
		err = badRequest("bind it with `exists` or `forall`, or put an outside name in quotes", "`%s` is not declared, and only `ask` takes free variables", q.Free[0].Name)
	}
	return q, err
}

// Ask says what is known of a first-order formula, which may use names, and lists the answers if it has free variables.
func (r *Run) Ask(ctx context.Context, formula string) (*result.Query, error) {
	return serve(ctx, r, func(ctx context.Context) (*result.Query, error) { return r.ask(ctx, formula) })
}

func (r *Run) ask(ctx context.Context, formula string) (_ *result.Query, err error) {
	words := r.now.outside.draft()
	defer func() { err = failure(ctx, words, err) }()
	q, err := r.readQuestion(formula, words)
	if err != nil {
		return nil, err
	}
	for _, v := range q.Free {
		if first, _ := utf8.DecodeRuneInString(v.Name); unicode.IsUpper(first) {
			hint := fmt.Sprintf("put an outside name in quotes, as in %q; a free variable does not start with a capital", v.Name)
			return nil, badRequest(hint, "`%s` is not declared", v.Name)
		}
	}
	in := r.inquireAbout(q)
	out, err := in.query(ctx, theory.Some(q.Free, theory.Normal(q.Formula)))
	if err != nil {
		return nil, err
	}
	if out.Formula = formula; len(q.Free) == 0 {
		return out, nil
	} else if len(q.Free)+len(q.Names) > maxNamesAsked {
		return nil, errManyNames
	}
	out.Answers, out.Possible = []result.Tuple{}, []result.Tuple{}
	for _, v := range q.Free {
		out.Variables = append(out.Variables, v.Name)
	}
	search := &answerSearch{inquiry: in, out: out, words: words, fresh: freshAfter(r.now.fresh, q.Names)}
	if err := search.extend(ctx, theory.Normal(q.Formula), q.Free, nil); err != nil {
		return nil, err
	}
	return out, nil
}

// Goal says what is known of the theory's goal.
func (r *Run) Goal(ctx context.Context) (*result.Query, error) {
	if r.model.Theory.Goal == nil {
		return nil, badRequest("declare one with `goal`, or ask a formula", "the theory has no goal")
	}
	answer, err := r.now.inquire(r.now.state()).query(ctx, r.model.Theory.Goal)
	if err != nil {
		return nil, limit.Cause(ctx, err)
	}
	answer.Formula = "goal"
	return answer, nil
}

// inquiry evaluates formulas in a state. Their free variables stand for names.
type inquiry struct {
	agent online.Agent
	state online.State
	vars  []*theory.Variable
	names []theory.Object // one for each variable
	given []theory.Object // the names of the state, and of the question
}

func (t *tracker) inquire(s online.State) *inquiry {
	return &inquiry{agent: t.agent, state: s, given: s.Names()}
}

// inquireAbout begins with the present belief and the names of a question.
func (r *Run) inquireAbout(q resolve.Question) *inquiry {
	in := r.now.inquire(r.now.state())
	in.vars, in.names, in.given = slices.Clip(q.Vars), slices.Clip(q.Names), slices.Concat(in.given, q.Names)
	slices.SortFunc(in.given, theory.Object.Compare)
	in.given = slices.Compact(in.given)
	return in
}

// term returns one that denotes an object.
func (in *inquiry) term(o theory.Object) theory.Term {
	if o.Kind != theory.Named {
		return o.Term()
	}
	if !slices.Contains(in.names, o) {
		in.vars, in.names = append(in.vars, &theory.Variable{Name: o.String(), Sort: o.Sort}), append(in.names, o)
	}
	return in.vars[slices.Index(in.names, o)]
}

// object is the inverse of term.
func (in *inquiry) object(t theory.Term) (theory.Object, bool) {
	if v, ok := t.(*theory.Variable); ok && slices.Contains(in.vars, v) {
		return in.names[slices.Index(in.vars, v)], true
	}
	return theory.Literal(t)
}

// namesIn returns the free variables of a formula, and what they stand for.
func (in *inquiry) namesIn(f theory.Formula) (vars []*theory.Variable, names []theory.Object) {
	for i, v := range in.vars {
		if theory.Mentions(f, in.vars[i:i+1]) {
			vars, names = append(vars, v), append(names, in.names[i])
		}
	}
	return vars, names
}

func (in *inquiry) query(ctx context.Context, f theory.Formula) (*result.Query, error) {
	vars, names := in.namesIn(f)
	holds, worlds, err := in.agent.Tally(ctx, in.state, f, vars, names)
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		return nil, err
	}
	answer := &result.Query{Known: result.NotKnown}
	if answer.SetCounts(holds, worlds); holds.Cmp(worlds) == 0 {
		answer.Known = result.KnownTrue
	} else if holds.Sign() == 0 {
		answer.Known = result.KnownFalse
	}
	return answer, nil
}

// isFalse reports whether a formula is known to be.
func (in *inquiry) isFalse(ctx context.Context, f theory.Formula) (bool, error) {
	answer, err := in.query(ctx, f)
	return err == nil && answer.Known == result.KnownFalse, err
}

// candidates yields the declared members of a sort, and then those of some names that are of it.
func candidates(sort *theory.Sort, names []theory.Object) iter.Seq[theory.Object] {
	return func(yield func(theory.Object) bool) {
		for place := range sort.Size() {
			if !yield(sort.Member(place)) {
				return
			}
		}
		for _, o := range names {
			if o.Sort == sort && !yield(o) {
				return
			}
		}
	}
}

// answerSearch gives values to free variables one by one, as long as some world can complete them. All the objects that
// neither the belief nor the question names are alike, so one new name stands for them.
type answerSearch struct {
	*inquiry
	out   *result.Query
	words lexicon
	fresh int // the first of the new names
}

func (s *answerSearch) isNew(o theory.Object) bool {
	return o.Kind == theory.Named && o.Index >= s.fresh
}

// others lists the new names among some values, once each.
func (s *answerSearch) others(values []theory.Object) (others []theory.Object) {
	for _, o := range values {
		if s.isNew(o) && !slices.Contains(others, o) {
			others = append(others, o)
		}
	}
	return others
}

func (s *answerSearch) extend(ctx context.Context, f theory.Formula, free []*theory.Variable, values []theory.Object) error {
	if len(free) == 0 {
		return s.record(ctx, f, values)
	} else if isFalse, err := s.isFalse(ctx, theory.Some(free, f)); isFalse || err != nil {
		return err
	}
	v, names := free[0], slices.Concat(s.given, s.others(values))
	if !v.Sort.Finite {
		names = append(names, theory.Object{Sort: v.Sort, Kind: theory.Named, Index: freshAfter(s.fresh, values)})
	}
	for o := range candidates(v.Sort, names) {
		if err := s.extend(ctx, theory.Substitution{v: s.term(o)}.Formula(f), free[1:], append(slices.Clip(values), o)); err != nil {
			return err
		}
	}
	return nil
}

// record adds a tuple, given the formula about it. In a world that has a new name in its facts, that is an unknown
// individual.
func (s *answerSearch) record(ctx context.Context, f theory.Formula, values []theory.Object) error {
	vars, names := s.namesIn(f)
	isKnown, presences, err := s.agent.Presences(ctx, s.state, f, vars, names)
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		return err
	}
	if isKnown {
		s.out.Answers = append(s.out.Answers, s.tuple(values, nil))
	}
	var seen []string
	for i := 0; i < len(presences) && !isKnown; i++ {
		var present []theory.Object
		for place, o := range names {
			if presences[i]>>place&1 != 0 {
				present = append(present, o)
			}
		}
		if t := s.tuple(values, present); !slices.Contains(seen, t.Text) {
			s.out.Possible, seen = append(s.out.Possible, t), append(seen, t.Text)
		}
	}
	if len(s.out.Answers)+len(s.out.Possible) > maxAnswers {
		return errManyAnswers
	}
	return nil
}

// tuple spells each new name as an unknown individual if it is present, and else as any other object.
func (s *answerSearch) tuple(objects, present []theory.Object) result.Tuple {
	values, counts, shown := s.words.values(objects), map[result.ValueKind]int{}, map[theory.Object]result.Value{}
	for _, o := range s.others(objects) {
		kind := result.Other
		if slices.Contains(present, o) {
			kind = result.Individual
		}
		counts[kind]++
		shown[o] = result.Value{Kind: kind, N: counts[kind]}
	}
	texts := make([]string, len(values))
	for i, o := range objects {
		if s.isNew(o) {
			values[i] = shown[o]
		}
		texts[i] = s.out.Variables[i] + " = " + values[i].String()
	}
	return result.Tuple{Text: strings.Join(texts, ", "), Values: values}
}
