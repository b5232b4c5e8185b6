package anytime

import (
	"slices"

	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
)

// ruleAssume names each inference of the relaxed part that stands for steps outside the core.
const ruleAssume = "assume"

// mostAlike is how many rules with one shape of body are matched against the core.
const mostAlike = 16

// outside says what an instance from outside the part needs, beside its own formula. Each is less than the one before.
type outside uint8

const (
	ownBody    outside = iota // a body from which no other atom is concluded
	sharedBody                // a body
	heldBody                  // a body that may be any formula of the core, so that it costs nothing more
	noBody                    // nothing: its formula is the atom itself
)

// shapes sorts a program's rules by the shape of their bodies, which is a body without its arguments.
type shapes struct {
	conjunctions map[[2]int]int // the shape of an atom is its relation, and these are numbered from there on
	rules        map[int][]int  // by shape; those that are to be matched against the core
	outside      []outside      // by relation, for the rule that needs least
}

const noShape = -1

func newShapes(s *Source) *shapes {
	h := &shapes{conjunctions: map[[2]int]int{}, rules: map[int][]int{}, outside: make([]outside, len(s.Program.Relations))}
	var shapeOf func(*ruleset.Rule, *ruleset.Grouping) int
	shapeOf = func(r *ruleset.Rule, b *ruleset.Grouping) int {
		if b.Left == nil {
			return r.Body[b.Atom].Relation
		}
		pair := [2]int{shapeOf(r, b.Left), shapeOf(r, b.Right)}
		if _, known := h.conjunctions[pair]; !known {
			h.conjunctions[pair] = len(h.outside) + len(h.conjunctions)
		}
		return h.conjunctions[pair]
	}
	for i, body := range s.Bodies {
		if rule := &s.Program.Rules[i]; body == nil {
			h.outside[rule.Head.Relation] = noBody
		} else {
			shape := shapeOf(rule, body)
			h.rules[shape] = append(h.rules[shape], i)
		}
	}
	for shape, alike := range h.rules {
		for _, i := range alike {
			rule, needs := &s.Program.Rules[i], ownBody
			if len(alike) > mostAlike || slices.ContainsFunc(rule.Head.Args, func(t ruleset.Term) bool { return t < 0 && !mentions(s.Bodies[i], rule, t) }) {
				needs = heldBody
			} else if len(alike) > 1 {
				needs = sharedBody
			}
			h.outside[rule.Head.Relation] = max(h.outside[rule.Head.Relation], needs)
		}
		if len(alike) > mostAlike {
			delete(h.rules, shape)
		}
	}
	return h
}

func mentions(b *ruleset.Grouping, r *ruleset.Rule, t ruleset.Term) bool {
	if b.Left == nil {
		return slices.Contains(r.Body[b.Atom].Args, t)
	}
	return mentions(b.Left, r, t) || mentions(b.Right, r, t)
}

// relaxation is the core, with tokens for the formulas outside it.
type relaxation struct {
	*part
	shapes     *shapes
	formulas   int // with the tokens
	inferences []kb.Inference
	tokens     map[kb.ID]openTokens // of each open atom that needs a body
}

// openTokens stand for any rule that concludes an atom, and for any body of one that is not in the core.
type openTokens struct{ rule, body kb.ID }

func (p *part) relax(h *shapes) *relaxation {
	r := &relaxation{part: p, shapes: h, formulas: len(p.nodes), inferences: make([]kb.Inference, 0, 2*len(p.nodes)), tokens: map[kb.ID]openTokens{}}
	anyBody := r.token()
	for i, n := range p.nodes {
		switch id, f := kb.ID(i), p.formula(kb.ID(i)); {
		case !n.inCore:
		case n.known:
			r.infer(kb.RuleRead, id)
		case f.Op == kb.And:
			r.infer(kb.RuleAnd, id, f.Left, f.Right)
		case n.expanded:
			for _, rule := range n.rules {
				r.infer(kb.RuleMP, id, p.formula(rule).Left, rule)
			}
		default:
			r.assume(id, anyBody)
		}
	}
	r.assumeFromCore()
	r.assumeFromGoal()
	return r
}

func (r *relaxation) infer(rule string, conclusion kb.ID, premises ...kb.ID) {
	r.inferences = append(r.inferences, kb.Inference{Rule: rule, Premises: slices.Compact(premises), Conclusion: conclusion})
}

func (r *relaxation) token() kb.ID {
	id := kb.ID(r.formulas)
	r.formulas++
	r.infer(ruleAssume, id)
	return id
}

// assume gives an open atom the way that stands for instances whose bodies are outside the core.
func (r *relaxation) assume(open, body kb.ID) {
	//exhaustive:enforce
	switch r.shapes.outside[r.nodes[open].Relation] {
	case noBody:
		r.infer(ruleAssume, open)
	case heldBody:
		r.infer(ruleAssume, open, r.token())
	case ownBody:
		body = r.token()
		fallthrough
	case sharedBody:
		r.tokens[open] = openTokens{rule: r.token(), body: body}
		r.infer(ruleAssume, open, body, r.tokens[open].rule)
	}
}

// assumeFromCore adds a way to an open atom for each formula of the core that has the form of a body for it.
func (r *relaxation) assumeFromCore() {
	shapeOf := slices.Repeat([]int{noShape}, len(r.nodes))
	for i, n := range r.nodes {
		switch f := r.formula(kb.ID(i)); {
		case !n.inCore:
		case f.Op == kb.Atom:
			shapeOf[i] = n.Relation
		case f.Op == kb.And:
			if shape, known := r.shapes.conjunctions[[2]int{shapeOf[f.Left], shapeOf[f.Right]}]; known {
				shapeOf[i] = shape
			}
		}
		for _, index := range r.shapes.rules[shapeOf[i]] {
			rule := &r.Program.Rules[index]
			if values := unbound(rule); r.matchBody(rule, r.Bodies[index], kb.ID(i), values) {
				head, found := r.find(rule.Head, values)
				if tokens, isOpen := r.tokens[head]; found && isOpen {
					r.infer(ruleAssume, head, kb.ID(i), tokens.rule)
				}
			}
		}
	}
}

// assumeFromGoal lets a rule that the goal quotes conclude an open atom, since one reading may serve both.
func (r *relaxation) assumeFromGoal() {
	for _, id := range r.appendConjuncts(nil, r.Goal) {
		f := r.formula(id)
		if f.Op != kb.Implies || !r.nodes[f.Right].isOpen() {
			continue
		}
		switch tokens, needsBody := r.tokens[f.Right]; {
		case !needsBody:
			r.infer(ruleAssume, f.Right, id)
		case r.nodes[f.Left].inCore:
			r.infer(ruleAssume, f.Right, f.Left, id)
		default:
			r.infer(ruleAssume, f.Right, tokens.body, id)
		}
	}
}

// assumedIn returns the open atoms that a derivation of the relaxed part assumes. With none, it is one from K.
func (p *part) assumedIn(d kb.Derivation) (open []kb.ID, isReal bool) {
	isReal = true
	for _, step := range d {
		if step.Rule == ruleAssume {
			isReal = false
			if id := step.Writes[0]; int(id) < len(p.nodes) {
				open = append(open, id)
			}
		}
	}
	return open, isReal
}
