package reasoner

import (
	"cmp"

	"ken.example/ken/internal/recheck/replay"
	"ken.example/ken/internal/rules/kb"
	"ken.example/ken/result"
)

// spell puts a derivation into words, spelling each formula once.
func (r *Reasoner) spell(d kb.Derivation) []result.DerivationStep {
	texts := make([]string, len(r.Formulas))
	var spare []string // lists are cut from blocks, since a long derivation has millions
	list := func(ids []kb.ID) []string {
		if len(spare) <= len(ids) {
			spare = make([]string, 1024+len(ids))
		}
		words := spare[:len(ids):len(ids)]
		spare = spare[len(ids):]
		for i, id := range ids {
			if texts[id] == "" {
				texts[id] = r.Text(id)
			}
			words[i] = texts[id]
		}
		return words
	}
	var branch func(kb.Derivation) []result.DerivationStep
	branch = func(d kb.Derivation) []result.DerivationStep {
		steps := make([]result.DerivationStep, len(d))
		for i, s := range d {
			steps[i] = result.DerivationStep{Rule: s.Rule, Premises: list(s.Premises), Writes: list(s.Writes), Overwrites: list(s.Overwrites), Outcomes: s.Outcomes}
			for _, c := range s.Cases {
				steps[i].Cases = append(steps[i].Cases, branch(c))
			}
		}
		return steps
	}
	return branch(d)
}

// lookup returns a function that finds a formula of a ground Ω by its text. It ignores spaces, except in a symbol.
func (r *Reasoner) lookup() func(text string) (kb.ID, error) {
	ids := make(map[string]kb.ID, len(r.Formulas))
	for id := range kb.ID(len(r.Formulas)) {
		text := r.Text(id)
		if _, taken := ids[replay.Squeezed(text)]; !taken {
			ids[replay.Squeezed(text)] = id
		}
		ids[text] = id
	}
	return func(text string) (kb.ID, error) {
		if id, known := ids[text]; known {
			return id, nil
		} else if id, known = ids[replay.Squeezed(text)]; known {
			return id, nil
		}
		return kb.None, replay.Foreign(text)
	}
}

// read is the inverse of spell.
func read(steps []result.DerivationStep, find func(text string) (kb.ID, error)) (kb.Derivation, error) {
	var fault error
	list := func(texts []string) (list []kb.ID) {
		for _, text := range texts {
			id, err := find(text)
			list, fault = append(list, id), cmp.Or(fault, err)
		}
		return list
	}
	var branch func([]result.DerivationStep) kb.Derivation
	branch = func(steps []result.DerivationStep) kb.Derivation {
		d := make(kb.Derivation, len(steps))
		for i, s := range steps {
			d[i] = kb.Step{Rule: s.Rule, Premises: list(s.Premises), Writes: list(s.Writes), Overwrites: list(s.Overwrites), Outcomes: s.Outcomes}
			for _, c := range s.Cases {
				d[i].Cases = append(d[i].Cases, branch(c))
			}
		}
		return d
	}
	d := branch(steps)
	return d, fault
}
