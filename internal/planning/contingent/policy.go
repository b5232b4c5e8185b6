package contingent

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/logic/dd"
	"ken.example/ken/internal/support/bitset"
)

// node is a subpolicy with the beliefs that it solves. It is made after its successors, so there is no cycle.
type node struct {
	number    int
	subpolicy int      // in the library's subpolicies
	reads     literals // the atoms that the subpolicy depends on
	domain    worlds   // it works in these, which are told by those atoms alone
}

// library finds a node for a belief among all that were made.
type library struct {
	*space
	subpolicies []task.Node    // what nodes do, each once; the first ends a branch
	numbers     map[string]int // of the subpolicies, by their text
	size        int            // how many nodes there are
	filed       [][]*node      // under one atom that is true throughout their domain
	unfiled     []*node        // those that have none
}

func newLibrary(s *space) library {
	return library{space: s, subpolicies: []task.Node{{}}, numbers: map[string]int{}, filed: make([][]*node, len(s.task.Atoms))}
}

// solved reports whether a belief has a node, and gives it one if some domain contains it or the goal is known.
func (l *library) solved(b *belief) bool {
	if b.node != nil {
		return true
	}
	if b.compared == 0 && l.knows(b, &l.task.Goal) {
		reads := newLiterals(l.task)
		support(b.known, &l.task.Goal, reads)
		l.file(b, 0, reads, l.project(b.worlds, reads))
		return true
	}
	if b.compared < l.size {
		l.reuse(b, l.unfiled)
		for atom := range b.known.trueAtoms() {
			l.reuse(b, l.filed[atom])
		}
		b.compared = l.size
	}
	return b.node != nil
}

// reuse gives a belief the oldest node that serves it, which tends to be the nearest to the goal.
func (l *library) reuse(b *belief, nodes []*node) {
	first, _ := slices.BinarySearchFunc(nodes, b.compared, func(n *node, number int) int { return n.number - number })
	for _, n := range nodes[first:] {
		if b.node != nil && b.node.number < n.number {
			return
		} else if l.within(b, n.domain) {
			b.node = n
		}
	}
}

// add solves a belief by a move whose outcomes are all solved. It finds the atoms that matter by regressing those
// that the outcomes read through the action.
//
// If the belief decides which of the effects on them happen, the outcomes' domains are regressed too, which gives the
// widest domain. Otherwise that can take far larger diagrams than any belief does, and the domain is what the belief
// says about those atoms.
func (l *library) add(b *belief, m move) {
	a, reads, later := &l.task.Actions[m.action], newLiterals(l.task), newLiterals(l.task)
	for _, o := range m.outcomes {
		later.addAll(o.to.node.reads)
	}
	for _, sense := range l.heeded(m) {
		atoms := reads
		if sense.After {
			atoms = later
		}
		sense.Formula.Each(func(l task.Literal) { atoms.addBoth(l.Atom()) })
	}
	conditions, written, decided := newLiterals(l.task), newLiterals(l.task), true
	support(b.known, &a.Pre, conditions)
	for i := range a.Effects {
		e := &a.Effects[i]
		if !slices.ContainsFunc(e.Adds, later.mentions) && !slices.ContainsFunc(e.Dels, later.mentions) {
			continue
		}
		support(b.known, &e.Cond, conditions)
		if len(e.Branches) == 0 && e.Cond.Given(b.known.has) {
			for _, atom := range e.Changed() {
				written.addBoth(atom)
			}
		} else if e.Cond.Given(b.known.allows) {
			decided = false
		}
	}
	reads.addAll(conditions)
	reads.addAll(later.without(written))
	if !decided {
		l.file(b, l.subpolicy(m), reads, l.project(b.worlds, reads))
		return
	}
	conditions.addAll(reads.only(l.certain))
	domain := l.project(b.worlds, conditions)
	domain.rest = l.store.And(domain.rest, l.regress(b, m, written.only(later)))
	l.file(b, l.subpolicy(m), reads, l.normal(domain))
}

// regress returns where a move leads into the domain of the node that follows it, given that the certain atoms and the
// written ones get the values that they do from b.
func (l *library) regress(b *belief, m move, written literals) dd.Func {
	before, after := b.known.only(l.certain), m.outcomes[0].to.known.only(l.certain)
	after.addAll(m.outcomes[0].to.known.only(written))
	works := dd.False
	for _, o := range m.outcomes {
		domain := o.to.node.domain
		if !written.within(l.certain) {
			domain.rest = l.store.Restrict(domain.rest, l.fixed(after))
		}
		all := []dd.Func{domain.rest}
		for literal := range bitset.Set(domain.known.without(after)).All() {
			all = append(all, l.literal(after, task.Literal(literal)))
		}
		for i, sense := range l.heeded(m) {
			known := before
			if sense.After {
				known = after
			}
			all = append(all, l.store.If(l.value(known, &sense.Formula), dd.Const(o.sensed[i]), dd.Const(!o.sensed[i])))
		}
		works = l.store.Or(works, l.store.AtLeast(len(all), all))
	}
	return works
}

// heeded returns the senses of a solved move, unless it goes on in the same way whatever they give.
func (l *library) heeded(m move) []task.Sense {
	if !branches(m) {
		return nil
	}
	return l.task.Actions[m.action].Senses
}

// subpolicy returns the number of the subpolicy that starts with a move whose outcomes are all solved.
func (l *library) subpolicy(m move) int {
	c := task.Node{Action: m.action, Next: []task.Edge{{To: m.outcomes[0].to.node.subpolicy}}}
	if branches(m) {
		c.Next = nil
		for _, o := range m.outcomes {
			c.Next = append(c.Next, task.Edge{Sensed: o.sensed, To: o.to.node.subpolicy})
		}
	}
	text := fmt.Sprint(c)
	if l.numbers[text] == 0 {
		l.numbers[text], l.subpolicies = len(l.subpolicies), append(l.subpolicies, c)
	}
	return l.numbers[text]
}

// branches reports whether what comes after a solved move depends on what is sensed.
func branches(m move) bool {
	return slices.ContainsFunc(m.outcomes, func(o outcome) bool { return o.to.node.subpolicy != m.outcomes[0].to.node.subpolicy })
}

// file gives a belief a new node, and indexes that under the true atom that has the fewest so far.
func (l *library) file(b *belief, subpolicy int, reads literals, domain worlds) {
	b.node = &node{number: l.size, subpolicy: subpolicy, reads: reads, domain: domain}
	l.size++
	bucket := &l.unfiled
	for atom := range b.node.domain.known.trueAtoms() {
		if bucket == &l.unfiled || len(l.filed[atom]) < len(*bucket) {
			bucket = &l.filed[atom]
		}
	}
	*bucket = append(*bucket, b.node)
}

// support adds to atoms enough of them to decide a formula in any world where the known literals hold.
func support(known literals, f *task.Formula, atoms literals) {
	wanted, decides := f.Operands(), func(*task.Formula) bool { return true }
	if f.Given(known.has) {
		wanted, decides = f.Need, func(g *task.Formula) bool { return g.Given(known.has) }
	} else if !f.Given(known.allows) {
		wanted, decides = f.Operands()-f.Need+1, func(g *task.Formula) bool { return !g.Given(known.allows) }
	}
	for i, l := range f.Literals {
		if wanted > 0 && decides(&task.Formula{Need: 1, Literals: f.Literals[i : i+1]}) {
			wanted--
			atoms.addBoth(l.Atom())
		}
	}
	for i := range f.Parts {
		if wanted > 0 && decides(&f.Parts[i]) {
			wanted--
			support(known, &f.Parts[i], atoms)
		}
	}
}

// policy lists the subpolicies that can be reached from a node's.
func (l *library) policy(root *node) task.Policy {
	policy, places := task.Policy{l.subpolicies[root.subpolicy]}, map[int]int{}
	for at := 0; at < len(policy); at++ {
		next := slices.Clone(policy[at].Next)
		for i, edge := range next {
			if places[edge.To] == 0 {
				places[edge.To], policy = len(policy), append(policy, l.subpolicies[edge.To])
			}
			next[i].To = places[edge.To]
		}
		policy[at].Next = next
	}
	return policy
}
