package agent

import (
	"context"
	"errors"
	"strings"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/show/describe"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// aim is what a run plans for.
type aim struct {
	Goal    string `json:"goal,omitempty"` // empty for the file's
	Optimal bool   `json:"optimal,omitempty"`
	Cyclic  bool   `json:"cyclic,omitempty"`
}

// Plan finds a way from the present belief to know a goal, by default the file's. If there is one,
// Next follows it from then on, and if there is proved to be none, Next has no policy.
func (r *Run) Plan(ctx context.Context, options PlanOptions) (*result.Plan, error) {
	if options.Goal == "" && r.model.Theory.Goal == nil && r.model.program == nil {
		return nil, badRequest("declare one with `goal`, or say `plan FORMULA`", "the theory has no goal")
	}
	options.Cyclic = options.Cyclic || r.model.outcomes == result.OutcomesSeen
	out, err := r.plan(ctx, aim(options))
	if err == nil && out.Result == result.None {
		r.adopt(nil, nil, r.now.outside)
	}
	return out, err
}

// adopt replaces the aim and the policy, for good: Undo does not bring the old ones back.
func (r *Run) adopt(a *aim, c *cursor, words lexicon) {
	next := r.now.after(r.now.states, c, words)
	next.last = r.now.last
	r.aim, r.now = a, next
	for i := range r.past {
		r.past[i].cursor = nil
	}
}

// plan tries each remainder of the program in turn.
func (r *Run) plan(ctx context.Context, a aim) (out *result.Plan, err error) {
	words := r.now.outside.draft()
	defer func() { err = failure(ctx, words, err) }()
	for _, s := range r.now.states {
		found, c, err := r.planFrom(ctx, s, a, words)
		if err != nil {
			return nil, err
		}
		if c != nil {
			r.adopt(&a, c, words)
			return found, nil
		}
		if out == nil || out.Result == result.None {
			out = found
		}
	}
	return out, nil
}

// planFrom also returns the start of the policy, if it finds one.
func (r *Run) planFrom(ctx context.Context, s online.State, a aim, words lexicon) (_ *result.Plan, c *cursor, err error) {
	var goal resolve.Question
	if a.Goal != "" {
		goal, err = r.readSentence(a.Goal, words)
	} else {
		goal.Formula, err = r.model.goal("")
	}
	if err != nil {
		return nil, nil, err
	}
	var out *result.Plan
	var from *origin
	b, isFinite := r.now.agent.Belief(s), r.model.program == nil && goal.Names == nil && ground.IsFinite(r.model.Theory, goal.Formula)
	if isFinite {
		out, err = r.planAsInit(ctx, b, a)
	}
	if !isFinite || errors.Is(err, limit.ErrTooLarge) { // to be written as an init
		if from, err = newOrigin(ctx, r.model, b, goal.Names); err == nil {
			out, err = from.plan(ctx, a, words, r.limits)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	if out.Result == result.Planned {
		if c, err = r.model.readPolicy(out, from); err != nil {
			return nil, nil, err
		}
	}
	out.Header, out.Evidence, out.Growth = r.model.header("run"), nil, nil
	if from != nil {
		fresh := freshAfter(r.now.fresh, goal.Names)
		respell(out, func(text string) string { return words.spell(from.spell(text, fresh)) })
	}
	return out, c, nil
}

// planAsInit plans in a theory whose init is a belief, since that is what the planners for finite sorts read.
func (r *Run) planAsInit(ctx context.Context, b theory.Belief, a aim) (*result.Plan, error) {
	m := r.model
	written, err := describe.Sentences(ctx, m.Module, b, syntax.Words(m.text()))
	if err != nil {
		return nil, err
	}
	if m, err = m.withText(ctx, syntax.ReplaceInits(m.text(), strings.TrimSuffix(written.Text, "\n"))); err != nil {
		return nil, err
	}
	if task, isTask := r.model.notation.(pddlNotation); isTask {
		m.notation, m.outcomes = restatedNotation{pddlNotation: task, own: kenNotation{Module: m.Module}}, r.model.outcomes
	}
	return m.Plan(ctx, PlanOptions(a), r.limits)
}

// withText returns the model of another text, with the same settings and program.
func (m *Model) withText(ctx context.Context, text string) (*Model, error) {
	other, err := Load(ctx, &source.File{Name: m.file.Name, Text: text}, m.settings...)
	if err != nil || m.program == nil {
		return other, err
	}
	return other.Under(m.program.Name)
}

// respell rewrites each text of a plan that may have names.
func respell(p *result.Plan, text func(string) string) {
	outcomes := func(all []result.Outcome) {
		for i, o := range all {
			renamed := map[string]string{}
			for from, to := range o.Renaming {
				renamed[text(from)] = text(to)
			}
			if o.Values != nil {
				all[i].Values = seq.Map(o.Values, text)
			}
			if o.Renaming != nil {
				all[i].Renaming = renamed
			}
		}
	}
	for i, w := range p.Warnings {
		p.Warnings[i].Message = text(w.Message)
	}
	for i, action := range p.Plan {
		p.Plan[i] = text(action)
	}
	for i, node := range p.Policy {
		p.Policy[i].Action = text(node.Action)
		outcomes(node.Outcomes)
		for j, event := range node.Events {
			node.Events[j].Action = text(event.Action)
			outcomes(event.Outcomes)
		}
	}
}
