package kbfile

import (
	"context"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/seq"
)

// eagerGroundAtoms is the size up to which every instance is made, whether or not it is of use.
const eagerGroundAtoms = 30_000

// onDemand reports whether to make only the instances that lead to the goal. That changes no
// derivation if the goal and every premise of a useful formula can come from atoms alone.
func (r *reader) onDemand(tree *items, constants []string) bool {
	if r.base.Classical || len(tree.Schemas)+len(tree.Properties) > 0 || len(tree.Goals) == 0 {
		return false
	}
	size := 0.0
	for _, known := range tree.Known {
		size += groundSize(known, constants)
	}
	_, simple := conjuncts(tree.Goals[0].Body)
	return size > eagerGroundAtoms && simple && !slices.ContainsFunc(tree.Known, func(known *syntax.Known) bool {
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
	return isNegation
}

// hornEncoder numbers predicates and constants. Relation 0 holds all the constants, and binds any variable that
// occurs only in the head of a rule.
type hornEncoder struct {
	ruleset.Program
	origins   []*syntax.Known // of each rule
	relations map[predicate]int
	constants map[string]ruleset.Term
}

type predicate struct {
	name  string
	arity int
}

func (r *reader) groundOnDemand(ctx context.Context, tree *items, constants []string) error {
	h := hornEncoder{relations: map[predicate]int{}, constants: map[string]ruleset.Term{}}
	for _, name := range constants {
		h.Facts = append(h.Facts, ruleset.Atom{Args: []ruleset.Term{h.constant(name)}})
	}
	for _, known := range tree.Known {
		h.add(known)
		if len(usedVariables(known)) == 0 {
			r.know(intern(&r.omega, known.Body, nil))
		}
	}
	goals, _ := conjuncts(tree.Goals[0].Body)
	part, err := horn.Ground(ctx, &h.Program, seq.Map(goals, func(a syntax.Atom) ruleset.Atom { return h.atom(a, nil) }))
	if err != nil {
		return err
	}
	for _, instance := range part.Instances {
		known, values := h.origins[instance.Rule], map[string]string{}
		for i, variable := range usedVariables(known) {
			values[variable] = constants[instance.Values[i]]
		}
		r.know(intern(&r.omega, known.Body, values))
		if ctx.Err() != nil {
			break
		}
	}
	return ctx.Err()
}

func (h *hornEncoder) add(known *syntax.Known) {
	body, head, isHorn := hornParts(known.Body)
	if !isHorn {
		return
	}
	variables := usedVariables(known)
	encode := func(a syntax.Atom) ruleset.Atom { return h.atom(a, variables) }
	rule := ruleset.Rule{Head: encode(head), Body: seq.Map(body, encode), Variables: len(variables)}
	for i := range variables {
		v := ruleset.Variable(i)
		if !slices.ContainsFunc(rule.Body, func(a ruleset.Atom) bool { return slices.Contains(a.Args, v) }) {
			rule.Body = append(rule.Body, ruleset.Atom{Args: []ruleset.Term{v}})
		}
	}
	if len(rule.Body) == 0 {
		h.Facts = append(h.Facts, rule.Head)
	} else {
		h.Rules = append(h.Rules, rule)
		h.origins = append(h.origins, known)
	}
}

func (h *hornEncoder) atom(a syntax.Atom, variables []string) ruleset.Atom {
	key := predicate{name: a.Name.Text, arity: len(a.Args)}
	if h.relations[key] == 0 {
		h.relations[key] = len(h.relations) + 1
	}
	return ruleset.Atom{Relation: h.relations[key], Args: seq.Map(a.Args, func(arg syntax.Term) ruleset.Term {
		if i := slices.Index(variables, wordOf(arg)); i >= 0 {
			return ruleset.Variable(i)
		}
		return h.constant(wordOf(arg))
	})}
}

func (h *hornEncoder) constant(name string) ruleset.Term {
	if _, known := h.constants[name]; !known {
		h.constants[name] = ruleset.Term(len(h.constants))
	}
	return h.constants[name]
}
