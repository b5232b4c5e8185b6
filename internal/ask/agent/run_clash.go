package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/format"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

func negated(conjuncts ...string) string { return "!(" + strings.Join(conjuncts, " & ") + ")" }

// clash explains a formula that is known to be false, by literals or else by a sentence that denies it.
func (in *inquiry) clash(ctx context.Context, f theory.Formula, sentence string, words lexicon) (*result.Clash, error) {
	r := &refutation{inquiry: in, ctx: ctx, words: words, world: in.agent.Belief(in.state).Worlds[0]}
	if literals, ok := r.refute(theory.Normal(f)); ok && len(literals) > 0 {
		return &result.Clash{Known: literals}, r.err
	}
	return &result.Clash{Sentence: sentence}, r.err
}

// observation is what a step shows of one belief, as a formula and as the texts of its conjuncts.
type observation struct {
	formula theory.And
	texts   []string
}

// observe returns what a step senses before it, or after it.
func (in *inquiry) observe(s step, after bool, words lexicon) (o observation) {
	for i, sense := range s.Action.Senses {
		f, text := sense.Formula, "("+sense.Text+")"
		switch value := s.sensed[i]; {
		case sense.After != after:
			continue
		case sense.Term != nil:
			f, text = theory.Equal{Left: sense.Term, Right: in.term(value)}, sense.Text+" = "+words.spell(value.String())
		case value == theory.False:
			f, text = theory.Not{Body: f}, "!"+text
		}
		if after {
			text = "after " + text
		}
		o.formula, o.texts = append(o.formula, in.instance(f, s)), append(o.texts, text)
	}
	return o
}

// instance gives the parameters in a formula the arguments of a step.
func (in *inquiry) instance(f theory.Formula, s step) theory.Formula {
	args := theory.Substitution{}
	for i, param := range s.Action.Params {
		args[param] = in.term(s.Args[i])
		if !slices.Contains(in.given, s.Args[i]) && s.Args[i].Kind == theory.Named {
			in.given = append(in.given, s.Args[i])
		}
	}
	return args.Formula(f)
}

// where spells the arguments of a step, for a sentence about its parameters.
func where(s step, words lexicon) string {
	if len(s.Args) == 0 {
		return ""
	}
	bindings := make([]string, len(s.Args))
	for i, param := range s.Action.Params {
		bindings[i] = param.Name + " = " + words.value(s.Args[i]).String()
	}
	return ", where " + strings.Join(bindings, ", ")
}

// precondition spells the conjuncts of an action's.
func (m *Model) precondition(a *theory.Action) (texts []string) {
	for _, written := range syntax.All[*syntax.Action](syntax.ParseTheory(m.file, new(source.Collector))) {
		if written.Head.Name.Text != a.Name || written.Body == nil {
			continue
		}
		for _, statement := range written.Body.Statements {
			if pre, ok := statement.(*syntax.Pre); ok {
				texts = append(texts, format.Formula(pre.Body))
			}
		}
	}
	return texts
}

func parenthesised(text string) string { return "(" + text + ")" }

// eventClash explains an event that is possible in no world.
func (r *Run) eventClash(ctx context.Context, s step, words lexicon) (*result.Clash, error) {
	in, pre := r.now.inquire(r.now.state()), r.model.precondition(s.Action)
	if len(pre) > 1 {
		pre = seq.Map(pre, parenthesised)
	}
	isFalse, err := in.isFalse(ctx, in.instance(s.Action.Pre, s))
	if err != nil {
		return nil, err
	} else if isFalse {
		return in.clash(ctx, in.instance(s.Action.Pre, s), negated(pre...)+where(s, words), words)
	}
	return in.clash(ctx, in.instance(s.Action.Possible(), s), words.spell(s.String())+" misfires wherever its precondition holds", words)
}

// sensingClash explains a step whose sensed values are those of none of its outcomes.
func (r *Run) sensingClash(ctx context.Context, s step, outcomes []online.Outcome, words lexicon) (*result.Clash, error) {
	in := r.now.inquire(r.now.state())
	before := in.observe(s, false, words)
	if s.isEvent() { // that it happens is news too
		before.formula = append(before.formula, in.instance(s.Action.Possible(), s))
		before.texts = append(before.texts, seq.Map(r.model.precondition(s.Action), parenthesised)...)
	}
	if isFalse, err := in.isFalse(ctx, before.formula); err != nil {
		return nil, err
	} else if isFalse {
		return in.clash(ctx, before.formula, negated(before.texts...)+where(s, words), words)
	}
	in = r.now.inquire(outcomes[0].State)
	after := in.observe(s, true, words)
	out := &result.Clash{Sentence: negated(slices.Concat(before.texts, after.texts)...) + where(s, words)}
	isFalse, err := in.isFalse(ctx, after.formula)
	if err == nil && isFalse && len(outcomes) == 1 {
		out, err = in.clash(ctx, after.formula, out.Sentence, words)
		out.After = out.Known != nil
	}
	return out, cmp.Or(err, context.Cause(ctx))
}
