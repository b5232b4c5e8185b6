package anytime

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"ken.example/ken/internal/rules/horn"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/internal/rules/ruleset"
	"ken.example/ken/internal/support/limit"
)

const maxInstances = 1_000_000

var errTooManyInstances = limit.Reached(fmt.Sprintf("the goal depends on more than %d instances of rules", maxInstances))

// part is some of K. It only grows, so the ID of a formula holds for good.
type part struct {
	Source
	model     *horn.Model
	nodes     []node // by ID
	known     []kb.ID
	instances int // among known
	ids       map[string]kb.ID
	key       []byte
}

// node is what the part knows of a formula.
type node struct {
	*atom       // nil for a compound
	known  bool // it is in K
	inCore bool
}

type atom struct {
	ruleset.Atom
	supported, expanded bool
	rules               []kb.ID // all that conclude it and can fire, once it is expanded
}

func newPart(s Source) *part {
	p := &part{Source: s.withDefaults(), model: horn.NewModel(s.Program), ids: map[string]kb.ID{}}
	p.nodes = make([]node, len(s.Omega.Formulas))
	for _, id := range s.Idle {
		p.know(id)
	}
	for _, a := range s.Atoms {
		p.intern(a)
	}
	return p
}

// base returns the part as it is now.
func (p *part) base() *kb.Base {
	return &kb.Base{Formulas: slices.Clip(p.Omega.Formulas), Known: slices.Clip(p.known), Goal: p.Goal}
}

func (p *part) formula(id kb.ID) *kb.Formula { return &p.Omega.Formulas[id] }

// find looks an atom up without spelling it, and leaves its key in p.key.
func (p *part) find(a ruleset.Atom, values []ruleset.Term) (kb.ID, bool) {
	p.key = binary.AppendUvarint(p.key[:0], uint64(a.Relation))
	for _, t := range a.Args {
		p.key = binary.LittleEndian.AppendUint32(p.key, uint32(t.In(values)))
	}
	id, found := p.ids[string(p.key)]
	return id, found
}

// intern returns the ID of an atom with values for its variables.
func (p *part) intern(a ruleset.Atom, values ...ruleset.Term) kb.ID {
	id, found := p.find(a, values)
	if !found {
		a = a.In(values)
		id = p.noted(p.Omega.Atom(p.Spell(a)))
		p.ids[string(p.key)], p.nodes[id].atom = id, &atom{Atom: a}
		if p.model.IsFact(a) {
			p.know(id)
		}
	}
	return id
}

func (p *part) noted(id kb.ID) kb.ID {
	if int(id) == len(p.nodes) {
		p.nodes = append(p.nodes, node{})
	}
	return id
}

func (p *part) know(id kb.ID) (isNew bool) {
	if isNew = !p.nodes[id].known; isNew {
		p.nodes[id].known = true
		p.known = append(p.known, id)
	}
	return isNew
}

// add puts an instance that concludes an atom into the part, and returns its formula.
func (p *part) add(instance ruleset.Instance, head kb.ID) kb.ID {
	id := head
	if body := p.Bodies[instance.Rule]; body != nil {
		id = p.noted(p.Omega.Compound(kb.Implies, p.conjoin(body, instance), head))
	}
	if p.know(id) {
		p.instances++
	}
	return id
}

func (p *part) conjoin(b *ruleset.Grouping, instance ruleset.Instance) kb.ID {
	if b.Left == nil {
		return p.intern(p.Program.Rules[instance.Rule].Body[b.Atom], instance.Values...)
	}
	return p.noted(p.Omega.Compound(kb.And, p.conjoin(b.Left, instance), p.conjoin(b.Right, instance)))
}

// appendConjuncts lists what is left of a formula when it is split at each outermost &.
func (p *part) appendConjuncts(list []kb.ID, id kb.ID) []kb.ID {
	if f := p.formula(id); f.Op == kb.And {
		return p.appendConjuncts(p.appendConjuncts(list, f.Left), f.Right)
	}
	return append(list, id)
}

// support adds a proof of each conjunct of a formula that is known to follow. The context is not heeded until the
// part is past smallPart.
func (p *part) support(ctx context.Context, id kb.ID) error {
	needed := p.appendConjuncts(nil, id)
	var begun []*atom
	for ; len(needed) > 0; needed = needed[1:] {
		n := p.nodes[needed[0]]
		if n.known || n.supported {
			continue
		}
		if p.instances > smallPart && ctx.Err() != nil {
			for _, a := range begun { // the model may have other supports next time
				a.supported = false
			}
			return context.Cause(ctx)
		}
		n.supported, begun = true, append(begun, n.atom)
		instance, _ := p.model.Support(n.Atom) // a fact would be known
		if f := p.formula(p.add(instance, needed[0])); f.Op == kb.Implies {
			needed = p.appendConjuncts(needed, f.Left)
		}
	}
	return nil
}

// expand adds all the instances that conclude an atom and can fire, and proofs of their bodies. If it is stopped, the
// atom stays open.
func (p *part) expand(ctx context.Context, id kb.ID, instances []ruleset.Instance) error {
	rules := make([]kb.ID, 0, len(instances))
	for _, instance := range instances {
		rule := p.add(instance, id)
		if rule == id { // nothing beats reading it
			return nil
		}
		rules = append(rules, rule)
		if err := p.support(ctx, p.formula(rule).Left); err != nil {
			return err
		}
	}
	slices.Sort(rules)
	n := p.nodes[id]
	n.expanded, n.rules = true, slices.Compact(rules)
	for _, rule := range n.rules {
		p.nodes[rule].inCore = true
		p.enterCore(p.formula(rule).Left)
	}
	return nil
}

func (p *part) enterCore(id kb.ID) {
	p.nodes[id].inCore = true
	if f := p.formula(id); f.Op == kb.And {
		p.enterCore(f.Left)
		p.enterCore(f.Right)
	}
}

// isOpen reports whether a formula is an atom of the core that may have ways outside the part.
func (n node) isOpen() bool { return n.inCore && !n.known && n.atom != nil && !n.expanded }

// isClosed reports whether the part holds every shortest derivation.
func (p *part) isClosed() bool { return !slices.ContainsFunc(p.nodes, node.isOpen) }
