package kbfile

import (
	"context"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/rules/anytime"
	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// eagerGroundAtoms is the size up to which every instance is made, whether or not it is of use.
const eagerGroundAtoms = 30_000

// onDemand reports whether to make only the instances that lead to the goal. That changes no
// derivation if the goal and every premise of a useful formula can come from atoms alone.
func (r *reader) onDemand(tree *items, constants []string) bool {
	size := 0.0
	for _, known := range tree.Known {
		size += groundSize(known, constants)
	}
	return size > eagerGroundAtoms && len(tree.Properties) == 0 && r.isProgram(tree)
}

// isProgram reports whether the goal follows exactly if it does from the file's Horn clauses.
func (r *reader) isProgram(tree *items) bool {
	if r.base.Classical || len(tree.Schemas) > 0 || len(tree.Goals) == 0 {
		return false
	}
	_, simple := conjuncts(tree.Goals[0].Body)
	return simple && !slices.ContainsFunc(tree.Known, func(known *syntax.Known) bool {
		_, _, isHorn := hornParts(known.Body)
		return !isHorn && !inert(known.Body)
	})
}

// conjuncts lists the atoms of a formula that has no connective but &.
func conjuncts(e syntax.Expr) (atoms []syntax.Atom, ok bool) {
	if atom, ok := syntax.Unparen(e).(syntax.Atom); ok {
		return []syntax.Atom{atom}, len(atom.Args) <= ruleset.MaxArity
	}
	chain, _ := syntax.Unparen(e).(syntax.Chain)
	for _, operand := range chain.Operands {
		more, ok := conjuncts(operand)
		if !ok {
			return nil, false
		}
		atoms = append(atoms, more...)
	}
	return atoms, chain.Op == property.And
}

// hornParts takes apart an atom, or a rule from a conjunction of atoms to an atom.
func hornParts(e syntax.Expr) (body []syntax.Atom, head syntax.Atom, ok bool) {
	if rule, isChain := syntax.Unparen(e).(syntax.Chain); isChain && rule.Op == property.Implies && len(rule.Operands) == 2 {
		if body, ok = conjuncts(rule.Operands[0]); !ok {
			return nil, head, false
		}
		e = rule.Operands[1]
	}
	head, ok = syntax.Unparen(e).(syntax.Atom)
	return body, head, ok && len(body) <= ruleset.MaxBody && len(head.Args) <= ruleset.MaxArity
}

// inert reports whether modus ponens can get neither an atom nor a conjunction out of a formula.
func inert(e syntax.Expr) bool {
	if chain, ok := syntax.Unparen(e).(syntax.Chain); ok {
		return chain.Op == property.Or || chain.Op == property.Iff || chain.Op == property.Implies && inert(chain.Operands[len(chain.Operands)-1])
	}
	_, isNegation := syntax.Unparen(e).(syntax.Not)
	_, isConstant := syntax.Unparen(e).(syntax.Bool)
	return isNegation || isConstant
}

// hornEncoder makes a program of a file's Horn clauses.
type hornEncoder struct {
	ruleset.Program
	bodies    []*ruleset.Grouping // of each rule
	relations map[predicate]int
}

type predicate struct {
	name  string
	arity int
}

// domain is the relation that holds all the constants. It binds any variable that occurs only in the head of a rule.
const domain = 0

// source returns K as a program, without grounding it.
func (r *reader) source(tree *items, constants []string) *anytime.Source {
	h := &hornEncoder{relations: map[predicate]int{}}
	h.Constants, h.Relations = new(ruleset.Constants), []ruleset.Relation{domain: {}}
	for _, name := range constants {
		h.Facts = append(h.Facts, ruleset.Atom{Relation: domain, Args: []ruleset.Term{h.constant(name)}})
	}
	s := &anytime.Source{Program: &h.Program, Omega: &r.omega, Spell: h.spell, Bare: true, Goal: intern(&r.omega, tree.Goals[0].Body, nil)}
	for _, known := range tree.Known {
		if isHorn := h.add(known); !isHorn && len(usedVariables(known)) == 0 {
			s.Idle = append(s.Idle, intern(&r.omega, known.Body, nil))
		}
	}
	goals, _ := conjuncts(tree.Goals[0].Body)
	s.Atoms, s.Bodies = seq.Map(goals, func(a syntax.Atom) ruleset.Atom { return h.atom(a, nil) }), h.bodies
	s.WhyNot = func(ctx context.Context, model *horn.Model) *result.Missing { return whyNot(ctx, s, model) }
	return s
}

func (h *hornEncoder) add(known *syntax.Known) (isHorn bool) {
	body, head, isHorn := hornParts(known.Body)
	if !isHorn {
		return false
	}
	variables := usedVariables(known)
	encode := func(a syntax.Atom) ruleset.Atom { return h.atom(a, variables) }
	rule := ruleset.Rule{Head: encode(head), Body: seq.Map(body, encode), Variables: len(variables), Pos: known.Pos}
	for i := range variables {
		v := ruleset.Variable(i)
		if !slices.ContainsFunc(rule.Body, func(a ruleset.Atom) bool { return slices.Contains(a.Args, v) }) {
			rule.Body = append(rule.Body, ruleset.Atom{Relation: domain, Args: []ruleset.Term{v}})
		}
	}
	if len(rule.Body) == 0 {
		h.Facts = append(h.Facts, rule.Head)
	} else {
		h.Rules, h.bodies = append(h.Rules, rule), append(h.bodies, bodyOf(known.Body))
	}
	return true
}

// bodyOf returns how a Horn clause groups its premises, or nil for an atom.
func bodyOf(clause syntax.Expr) *ruleset.Grouping {
	rule, isRule := syntax.Unparen(clause).(syntax.Chain)
	if !isRule {
		return nil
	}
	atoms := 0
	var group func(syntax.Expr) *ruleset.Grouping
	group = func(e syntax.Expr) *ruleset.Grouping {
		if chain, ok := syntax.Unparen(e).(syntax.Chain); ok {
			return associate(chain, group, func(_ kb.Op, left, right *ruleset.Grouping) *ruleset.Grouping {
				return &ruleset.Grouping{Left: left, Right: right}
			})
		}
		atoms++
		return &ruleset.Grouping{Atom: atoms - 1}
	}
	return group(rule.Operands[0])
}

func (h *hornEncoder) atom(a syntax.Atom, variables []string) ruleset.Atom {
	key := predicate{name: a.Name.Text, arity: len(a.Args)}
	if _, known := h.relations[key]; !known {
		h.relations[key] = len(h.Relations)
		h.Relations = append(h.Relations, ruleset.Relation{Name: key.name})
	}
	return ruleset.Atom{Relation: h.relations[key], Args: seq.Map(a.Args, func(arg syntax.Term) ruleset.Term {
		if i := slices.Index(variables, wordOf(arg)); i >= 0 {
			return ruleset.Variable(i)
		}
		return h.constant(wordOf(arg))
	})}
}

func (h *hornEncoder) constant(name string) ruleset.Term {
	return h.Constants.Term(ruleset.Constant{Symbol: name})
}

// spell writes a ground atom as the file would, with no quotes.
func (h *hornEncoder) spell(a ruleset.Atom) string {
	return kb.AtomName(h.Relations[a.Relation].Name, seq.Map(a.Args, func(t ruleset.Term) string { return h.Constants.Value(t).Symbol }))
}
