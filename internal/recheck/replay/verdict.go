package replay

import (
	"context"
	"slices"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/result"
)

// Verdict checks that evidence leads to a verdict: it rebuilds the evidence's part of the graph and
// model-checks the formula there. A true verdict must hold at all the starts, a false one at some.
func Verdict(ctx context.Context, e *result.Evidence, starts []State, formula *property.Formula, holds bool) error {
	w, err := walk(ctx, e, starts)
	if err != nil {
		return err
	}
	parts := partsOf(formula)
	for node, stops := range w.stopsOf {
		fitting, err := eachWay(stops, func(i int) (int, error) { return i, w.examine(ctx, &e.Nodes[node], w.stops[i].at, parts) })
		if err != nil {
			return err
		} else if len(fitting) > 1 && len(e.Nodes[node].Claims) > 0 { // they are about only one of these
			w.model.Favoured = property.Definite(holds)
		}
	}
	var numbers []int
	for _, start := range starts {
		if holds || slices.ContainsFunc(w.starts, func(i int) bool { return w.stops[i].at == start }) {
			numbers = append(numbers, w.number(start))
		}
	}
	w.model.Atom = func(state, atom int) property.Truth { return w.states[state].Atom(atom) }
	w.model.Matches = func(state, move, pattern int) bool {
		step := w.taken[state][move]
		return step.from.Matches(step.action, pattern)
	}
	if b, ok := starts[0].(*belief); ok {
		b.view.Describe(&w.model)
	}
	w.model.Positions = w.positions()
	return w.confirm(ctx, formula, numbers, holds)
}

// confirm model-checks the formula at the given states. While it is unknown there and may rest on a
// tautology, a few more states are expanded.
func (w *walker) confirm(ctx context.Context, formula *property.Formula, numbers []int, holds bool) error {
	expanded, most := 0, len(w.states)+maxExtraStates
	for {
		truths, err := w.model.CheckAt(ctx, formula, numbers)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(numbers, func(n int) bool { return truths[n] != property.Definite(holds) }) {
			return nil
		}
		refuted := slices.ContainsFunc(numbers, func(n int) bool { return truths[n] == property.Definite(!holds) })
		if !refuted && expanded == 0 && w.mayNeedSymmetricMoves(formula) {
			for shown := len(w.states); expanded < shown; expanded++ {
				if err := w.exhaust(ctx, w.states[expanded], property.AnyMove); err != nil {
					return err
				}
			}
			continue
		}
		if refuted || !mayHideTautology(formula) || expanded == len(w.states) {
			return invalidf("its steps are possible, but do not show that the property is %t", holds)
		} else if expanded == most {
			return limit.Reached("it may rest on a tautology that takes too many states to confirm")
		}
		for end := min(len(w.states), most); expanded < end; expanded++ {
			if err := w.exhaust(ctx, w.states[expanded], property.AnyMove); err != nil {
				return err
			}
		}
	}
}

// mayNeedSymmetricMoves reports whether the formula has a game in which the agent may have to tell objects apart that
// its state does not. A strategy then has several nodes for one state, and the model needs each of their moves under
// every naming of that state.
func (w *walker) mayNeedSymmetricMoves(formula *property.Formula) bool {
	b, ok := w.states[0].(*belief)
	return ok && b.view.FollowsObjects() && formula.Has(property.Ensure)
}

// maxExtraStates is how many more states a replay explores, where evidence may lean on a tautology.
const maxExtraStates = 20

// mayHideTautology reports whether a formula uses a subformula twice. Evidence need not show p to show
// p | !p, but plain three-valued evaluation does need it.
func mayHideTautology(formula *property.Formula) bool {
	seen := map[string]bool{}
	for f := range formula.Subformulas() {
		if f.Op == property.Iff || seen[f.String()] {
			return true
		}
		seen[f.String()] = true
	}
	return false
}

// examine checks a node's atoms, assumes its claims, and adds every move that it says it covers.
func (w *walker) examine(ctx context.Context, node *result.Node, at State, parts *parts) error {
	n := w.number(at)
	for _, atom := range node.Atoms {
		if err := parts.checkAtom(at, node.Belief, atom); err != nil {
			return err
		}
	}
	for _, claim := range node.Claims {
		for _, f := range parts.spelled(claim.Formula) {
			w.model.Assumptions = append(w.model.Assumptions, reference.Assumption{State: n, Formula: f, Value: claim.Holds})
		}
	}
	for _, text := range node.Exhausts {
		for _, pattern := range parts.patterns[text] {
			if err := w.exhaust(ctx, at, pattern); err != nil {
				return err
			}
		}
		if quantifier, ok := parts.quantifiers[text]; ok {
			w.exhaustChoices(at, quantifier)
		}
	}
	return nil
}

// checkAtom checks that a claim is right of one of the atoms with its text. Those differ in what their variables are.
func (p *parts) checkAtom(at State, described result.Belief, claim result.Claim) error {
	atoms := p.atoms[claim.Formula]
	hasValue := func(atom int) bool { return at.Atom(atom) == property.Definite(claim.Holds) }
	isDecided := func(atom int) bool { return hasValue(atom) && at.Decides(described, claim.World, atom) }
	if patterns, ok := p.enabled[claim.Formula]; ok {
		atoms = patterns
		hasValue = func(pattern int) bool { return at.Enabled(pattern) == claim.Holds }
		isDecided = func(int) bool { return false }
	}
	switch {
	case atoms == nil:
		return invalidf("%s is no atom of the property", claim.Formula)
	case !slices.ContainsFunc(atoms, hasValue):
		return invalidf("%s is not %t where it says", claim.Formula, claim.Holds)
	case claim.World != nil && !slices.ContainsFunc(atoms, isDecided):
		return invalidf("the world that it names does not make %s %t", claim.Formula, claim.Holds)
	}
	return nil
}

// parts finds the parts of a formula by the text that evidence gives them.
type parts struct {
	whole           *property.Formula
	atoms, patterns map[string][]int
	enabled         map[string][]int // the patterns of each `enabled`
	quantifiers     map[string]int
	subformulas     map[string][]*property.Formula // once one is asked for
}

func partsOf(formula *property.Formula) *parts {
	p := &parts{whole: formula, atoms: map[string][]int{}, enabled: map[string][]int{}, quantifiers: map[string]int{}}
	p.patterns = map[string][]int{result.AnyStep: {property.AnyMove}, result.AnyEvent: {property.AnyEvent}}
	add := func(indices map[string][]int, text string, index int) {
		if !slices.Contains(indices[text], index) {
			indices[text] = append(indices[text], index)
		}
	}
	for f := range formula.Subformulas() {
		switch {
		case f.Op == property.Atom:
			add(p.atoms, f.Text, f.Index)
		case f.Op == property.Enabled:
			add(p.enabled, f.String(), f.Index)
			add(p.patterns, f.Text, f.Index)
		case f.HasPattern():
			add(p.patterns, f.Text, f.Index)
		case f.IsQuantifier():
			p.quantifiers[result.AnyChoice(f.Index)] = f.Index
		}
	}
	return p
}

func (p *parts) spelled(text string) []*property.Formula {
	if p.subformulas == nil {
		p.subformulas = map[string][]*property.Formula{}
		for f := range p.whole.Subformulas() {
			spelling := f.String()
			p.subformulas[spelling] = append(p.subformulas[spelling], f)
		}
	}
	return p.subformulas[text]
}
