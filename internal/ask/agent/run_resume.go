package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// damage is what is wrong with a saved run.
type damage string

func (d damage) Error() string { return string(d) }

// Resume takes up a run that was saved from this theory, with the params and the program that it had. The name is for
// messages.
func (m *Model) Resume(ctx context.Context, name string, text []byte, limits limit.Limits) (*Run, error) {
	file := &source.File{Name: name}
	saved, err := readRun(file, text)
	if err != nil {
		return nil, err
	}
	if m, err = m.asSaved(ctx, file, saved); err != nil {
		return nil, err
	}
	r := m.newRun(limits)
	err = r.adapt(ctx, func() error {
		if lowering(r.view.control) != saved.Lowering {
			return file.Errorf("was saved by a version of Ken that numbers the points of program %s differently", saved.Program).WithHint("resume it with that version").Alone()
		}
		return r.restore(ctx, saved)
	})
	_, isDamage := errors.AsType[damage](err)
	_, isClash := errors.AsType[*online.SortError](err)
	if isDamage || isClash || errors.Is(err, online.ErrForeign) {
		return nil, file.Errorf("is damaged: %v", err).Alone()
	} else if err != nil {
		return nil, err
	}
	return r, nil
}

// OutcomesOfRun returns how the PDDL task of a saved run was read. It is empty if the text does not say.
func OutcomesOfRun(text []byte) result.Outcomes {
	saved, err := readRun(new(source.File), text)
	if err != nil { // which Resume reports
		return ""
	}
	return saved.Outcomes
}

func readRun(file *source.File, text []byte) (*savedRun, error) {
	saved := new(savedRun)
	var version struct {
		Format int `json:"run"`
	}
	err := json.Unmarshal(text, &version)
	switch {
	case err == nil && version.Format < 1:
		return nil, file.Errorf("is not a saved run").WithHint("the request `save` writes one").Alone()
	case err == nil && version.Format > factoredFormat:
		return nil, file.Errorf("is a run in format %d, and this version of Ken reads only formats up to %d", version.Format, factoredFormat).WithHint("use a newer Ken").Alone()
	case err == nil:
		err = json.Unmarshal(text, saved)
	}
	if err != nil {
		return nil, file.Errorf("is damaged, or not a saved run: %s", strings.TrimPrefix(err.Error(), "json: ")).Alone()
	}
	if sum, err := saved.sum(); err != nil || sum != saved.Checksum {
		return nil, file.Errorf("is damaged: its checksum does not match").Alone()
	}
	return saved, nil
}

// asSaved returns the model with the params and the program of a saved run. Those that it has been given must agree.
func (m *Model) asSaved(ctx context.Context, file *source.File, saved *savedRun) (*Model, error) {
	if m.outcomes != "" && saved.Outcomes != "" && m.outcomes != saved.Outcomes {
		return nil, file.Errorf("was saved with outcomes %s, and not %s", saved.Outcomes, m.outcomes).WithHint("a run keeps its reading").Alone()
	} else if m.digest() != saved.Theory {
		return nil, file.Errorf("was saved from %s, and %s is not that theory: more has changed than layout and comments", saved.File, m.file.Name).
			WithHint("resume it with the theory as it was, or start a new run").Alone()
	} else if m.program != nil && saved.Program == "" {
		return nil, file.Errorf("was saved under no program, and not under %s", m.program.Name).Alone()
	} else if m.program != nil && m.program.Name != saved.Program {
		return nil, file.Errorf("was saved under program %s, and not under %s", saved.Program, m.program.Name).Alone()
	}
	m, err := m.WithParams(ctx, saved.Params)
	if err != nil {
		return nil, err
	}
	for _, param := range slices.Sorted(maps.Keys(m.Theory.Params)) {
		if was, is := saved.Params[param], m.Theory.Params[param]; was != is {
			return nil, file.Errorf("was saved with %s = %d, and not %d", param, was, is).WithHint("a run keeps its params").Alone()
		}
	}
	if saved.Program == "" {
		return m, nil
	}
	return m.Under(saved.Program)
}

func (r *Run) restore(ctx context.Context, saved *savedRun) error {
	if len(saved.States) == 0 || saved.Steps < 0 || saved.Fresh < 1 {
		return damage("it has no state")
	}
	words := lexicon{}
	r.aim, r.now = saved.Plan, moment{tracker: r.now.tracker, steps: saved.Steps, outside: words, waiting: map[requirement]int{}}
	for _, written := range saved.States {
		reader := &stateReader{Run: r, words: words}
		b, err := reader.belief(written)
		if err != nil {
			return err
		}
		s, err := r.now.agent.State(ctx, b)
		if err != nil {
			return err
		}
		r.now.states = append(r.now.states, s)
	}
	r.now.fresh = freshAfter(saved.Fresh, r.now.names())
	engines := map[string]string{}
	for _, o := range r.now.names() {
		engines[words.value(o).String()] = o.String()
	}
	for _, w := range saved.Waiting {
		values := seq.Map(w.Values, func(value string) string { return cmp.Or(engines[value], value) })
		r.now.waiting[requirement{fairness: w.Fairness, values: strings.Join(values, " ")}] = min(w.Since, saved.Steps)
	}
	return nil
}

// stateReader reads one saved state.
type stateReader struct {
	*Run
	words lexicon
	names []theory.Object
}

func (r *stateReader) belief(saved savedState) (b theory.Belief, _ error) {
	t := r.model.Theory
	for _, name := range saved.Names {
		i := slices.IndexFunc(t.Sorts, func(s *theory.Sort) bool { return s.Name == name.Sort && !s.Finite })
		if i < 0 || name.Object.Kind != result.Name && (name.Object.Kind != result.Numbered || name.Object.N < 1) {
			return b, damage(fmt.Sprintf("%s cannot be a name of sort %s", name.Object, name.Sort))
		}
		r.names = append(r.names, r.named(name.Object, t.Sorts[i]))
	}
	facts := make([]theory.Fact, len(saved.Facts))
	for i, f := range saved.Facts {
		var ok bool
		if facts[i], ok = r.fact(r.model.Fluent(f.Fluent), f.Args, f.Value); !ok {
			return b, damage(fmt.Sprintf("the theory has no fact %s", f.Text))
		}
	}
	control, err := r.control(saved.Control)
	if err != nil {
		return b, err
	}
	b.Names = r.names
	for _, places := range saved.Worlds {
		w, err := factsAt(facts, places)
		if err != nil {
			return b, err
		}
		b.Worlds = append(b.Worlds, slices.SortedFunc(slices.Values(append(w, control...)), theory.Fact.Compare))
	}
	for _, written := range saved.Factors {
		factor, err := written.read(facts)
		if err != nil {
			return b, err
		}
		b.Factors = append(b.Factors, factor)
	}
	if !isBelief(t, b) {
		return b, damage("one of its worlds is none of the theory's")
	}
	return b, nil
}

func factsAt(facts []theory.Fact, places []int) (found []theory.Fact, _ error) {
	for _, place := range places {
		if place < 0 || place >= len(facts) {
			return nil, damage(fmt.Sprintf("there is no fact number %d", place))
		}
		found = append(found, facts[place])
	}
	return found, nil
}

func (s savedFactor) read(facts []theory.Fact) (f *theory.Factor, err error) {
	f = new(theory.Factor)
	if f.Facts, err = factsAt(facts, s.Facts); err != nil {
		return nil, err
	}
	for _, written := range s.Decisions {
		d := theory.Decision{Fact: int(written[0]), IfFalse: theory.Branch(written[1]), IfTrue: theory.Branch(written[2])}
		if slices.Min(written[:]) < 0 || d.IfFalse == d.IfTrue || max(d.IfFalse, d.IfTrue) > f.Root() || d.Fact >= min(f.At(d.IfFalse).Fact, f.At(d.IfTrue).Fact) {
			return nil, damage("one of its factors is no decision diagram")
		}
		f.Decisions = append(f.Decisions, d)
	}
	return f, nil
}

func (r *stateReader) control(saved []savedControl) (w theory.World, _ error) {
	const misfit = damage("it does not fit the program")
	fluents := r.controlFluents()
	if len(saved) != len(fluents) {
		return nil, misfit
	}
	for i, c := range saved {
		fact, ok := r.fact(fluents[i], nil, c.Value)
		if c.Name != fluents[i].Name || !ok && (c.Value != nil || !fluents[i].IsPartial) {
			return nil, misfit
		} else if ok {
			w = append(w, fact)
		}
	}
	return w, nil
}

func (r *stateReader) named(v result.Value, sort *theory.Sort) theory.Object {
	if v.Kind == result.Name {
		v.N = r.words.index(v.Word)
	}
	return theory.Object{Sort: sort, Kind: theory.Named, Index: v.N}
}

// fact reports false if the fluent, which may be nil, has no such tuple.
func (r *stateReader) fact(fluent *theory.Fluent, args []result.Value, value *result.Value) (theory.Fact, bool) {
	if value != nil {
		args = append(slices.Clip(args), *value)
	}
	f := theory.Fact{Fluent: fluent}
	if fluent == nil || len(args) != len(fluent.Params) {
		return f, false
	}
	for i, arg := range args {
		o, ok := r.object(arg, fluent.Params[i].Sort)
		if !ok {
			return f, false
		}
		f.Args = append(f.Args, o)
	}
	return f, true
}

func (r *stateReader) object(v result.Value, sort *theory.Sort) (theory.Object, bool) {
	switch v.Kind {
	case result.Number:
		return theory.Integer(v.N), sort.Has(theory.Integer(v.N))
	case result.Constant:
		if c := r.model.Constant(v.Word); c != nil {
			return c.Object(), c.Sort == sort
		}
	case result.Name, result.Numbered:
		o := r.named(v, sort)
		return o, slices.Contains(r.names, o)
	case result.Individual:
		return theory.Object{Sort: sort, Kind: theory.Anonymous, Index: v.N}, !sort.Finite
	case result.Other:
	}
	return theory.Object{}, false
}
