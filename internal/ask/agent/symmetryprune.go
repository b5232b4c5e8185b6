package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/property"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
)

// pruner keeps one instance of a forall for each class of members. If a swap keeps the theory and its start, and turns
// one instance into another, the two have one verdict. That is so also under A, G and X, over which a conjunction
// distributes.
type pruner struct {
	view      *view
	classes   []theory.Class         // that the theory does not mention
	keeps     func(theory.Swap) bool // the start
	hasPruned bool
	swapsLeft int // for the forall at hand
}

// swapsPerInstance keeps the work linear when all the instances differ, as they do if they compare their members.
const swapsPerInstance = 4

// prune returns a formula with the same verdict. It is spelt as before, and is false only where the original is.
func (p *pruner) prune(ctx context.Context, f *property.Formula) *property.Formula {
	return keepInstances(f, func(instances []*property.Formula) []*property.Formula { return p.representatives(ctx, instances) })
}

// keepInstances leaves only some instances of each forall that may be pruned.
func keepInstances(f *property.Formula, choose func([]*property.Formula) []*property.Formula) *property.Formula {
	switch {
	case f.Op == property.Expansion && f.Left.Op == property.And:
		kept := choose(instancesOf(f.Left))
		all := keepInstances(kept[0], choose)
		for _, instance := range kept[1:] {
			all = both(all, keepInstances(instance, choose))
		}
		return &property.Formula{Op: f.Op, Text: f.Text, Left: all}
	case f.Op == property.And:
		return both(keepInstances(f.Left, choose), keepInstances(f.Right, choose))
	case slices.Contains([]property.Op{property.Instance, property.AllPaths, property.Globally, property.Next}, f.Op):
		return &property.Formula{Op: f.Op, Index: f.Index, Text: f.Text, Left: keepInstances(f.Left, choose)}
	}
	return f
}

// representatives returns instances that stand for all.
func (p *pruner) representatives(ctx context.Context, instances []*property.Formula) (kept []*property.Formula) {
	p.swapsLeft = swapsPerInstance * len(instances)
next:
	for _, instance := range instances {
		for _, earlier := range slices.Backward(kept) { // a member that the formula singles out usually comes first
			if p.swapsLeft <= 0 || ctx.Err() != nil {
				break
			} else if p.standsFor(earlier, instance) {
				p.hasPruned = true
				continue next
			}
		}
		kept = append(kept, instance)
	}
	return kept
}

// instancesOf lists those in the conjunction or disjunction under an Expansion.
func instancesOf(f *property.Formula) []*property.Formula {
	if f.Op == property.Instance {
		return []*property.Formula{f}
	}
	return append(instancesOf(f.Left), instancesOf(f.Right)...)
}

// standsFor reports whether swapping the members that two instances choose is a symmetry, and turns one into the other.
func (p *pruner) standsFor(a, b *property.Formula) bool {
	return slices.ContainsFunc(p.classes, func(c theory.Class) bool {
		chosenBy := func(instance *property.Formula) int {
			_, text, _ := strings.Cut(instance.Text, " = ")
			return slices.IndexFunc(c.Members, func(o theory.Object) bool { return o.String() == text })
		}
		i, j := chosenBy(a), chosenBy(b)
		if i < 0 || j < 0 {
			return false
		}
		p.swapsLeft--
		swap := theory.Swap{Sort: c.Sort, A: c.Members[i], B: c.Members[j]}
		swapped, isSound := p.key(a, swap)
		other, _ := p.key(b, theory.Swap{})
		return isSound && swapped == other && p.keeps(swap)
	})
}

// key is theory.Swap.Key for a temporal formula. The order of instances makes no difference to it.
func (p *pruner) key(f *property.Formula, swap theory.Swap) (key string, isSound bool) {
	key, isSound = swap.Key(p.view.readBy(f))
	operands := []*property.Formula{f.Left, f.Right}
	switch f.Op {
	case property.Expansion:
		operands, key = instancesOf(f.Left), fmt.Sprint(f.Left.Op)
	case property.Atom:
		key += fmt.Sprint(p.view.queries[f.Index].Possible)
	case property.Var, property.Mu, property.Nu:
		key = f.Text
	}
	var keys []string
	for _, operand := range operands {
		if operand != nil {
			own, ok := p.key(operand, swap)
			keys, isSound = append(keys, own), isSound && ok
		}
	}
	if f.Op == property.Expansion {
		slices.Sort(keys)
	}
	return fmt.Sprintf("%d(%d:%s%s)", f.Op, len(key), key, strings.Join(keys, "")), isSound
}

// allReadBy returns the atoms and patterns of a temporal formula.
func (v *view) allReadBy(f *property.Formula) []theory.Formula {
	return seq.Map(slices.Collect(f.Subformulas()), v.readBy)
}

// readBy returns what the root of a temporal formula reads: an atom, a pattern, or nothing.
func (v *view) readBy(f *property.Formula) theory.Formula {
	if f.Op == property.Atom {
		return v.queries[f.Index].Formula
	} else if f.HasPattern() || f.IsQuantifier() {
		return v.patterns[f.Index].Read()
	}
	return theory.Bool(true)
}
