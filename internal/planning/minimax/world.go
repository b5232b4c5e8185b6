package minimax

import (
	"cmp"
	"encoding/binary"
	"slices"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/support/bitset"
	"ken.example/ken/internal/support/meter"
)

// world has the numbers of a secret and of a state.
type world struct{ secret, state int32 }

func (w world) compare(v world) int {
	return cmp.Or(cmp.Compare(w.secret, v.secret), cmp.Compare(w.state, v.state))
}

// numbering gives numbers to sorted lists of atoms.
type numbering struct {
	atoms   [][]task.Atom
	numbers map[string]int32
	key     []byte
}

func (n *numbering) find(atoms []task.Atom) (int32, bool) {
	n.key = n.key[:0]
	for _, a := range atoms {
		n.key = binary.AppendUvarint(n.key, uint64(a))
	}
	number, isKnown := n.numbers[string(n.key)]
	return number, isKnown
}

func (n *numbering) add(atoms []task.Atom) int32 {
	number, isKnown := n.find(atoms)
	if !isKnown {
		number, n.atoms = int32(len(n.atoms)), append(n.atoms, atoms)
		n.numbers[string(n.key)] = number
	}
	return number
}

// worlds has all the secrets, and the states that have come up. Its sets are of secrets.
type worlds struct {
	catalogue *ground.Catalogue
	meter     *meter.Meter
	initial   []world

	secrets, states numbering
	all, none       bitset.Set
	columns         []bitset.Set // by rigid literal: where it holds
	goals           []bitset.Set // by state: where the goal holds
	steps           [][]*step    // by state and move, as far as they are known
}

func newWorlds(c *ground.Catalogue, m *meter.Meter) *worlds {
	w := &worlds{catalogue: c, meter: m, secrets: numbering{numbers: map[string]int32{}}, states: numbering{numbers: map[string]int32{}}}
	for _, atoms := range c.Worlds {
		rigid, _ := slices.BinarySearch(atoms, c.Rigid)
		w.initial = append(w.initial, world{secret: w.secrets.add(atoms[:rigid]), state: w.states.add(atoms[rigid:])})
	}
	slices.SortFunc(w.initial, world.compare)
	w.initial = slices.Compact(w.initial)
	w.all, w.none = bitset.Full(len(w.secrets.atoms)), bitset.New(len(w.secrets.atoms))
	for range c.Rigid {
		w.columns = append(w.columns, slices.Clone(w.none), slices.Clone(w.all))
	}
	for secret, atoms := range w.secrets.atoms {
		for _, a := range atoms {
			w.columns[a.Is(true)].Add(secret)
			w.columns[a.Is(false)].Remove(secret)
		}
	}
	return w
}

func (w *worlds) isRigid(l task.Literal) bool { return l.Atom() < w.catalogue.Rigid }

func (w *worlds) allIf(holds bool) bitset.Set {
	if holds {
		return w.all
	}
	return w.none
}

func (w *worlds) holds(l task.Literal, state int32) bool {
	_, isTrue := slices.BinarySearch(w.states.atoms[state], l.Atom())
	return isTrue == l.Value()
}

// in returns where a formula holds in a state.
func (w *worlds) in(state int32, f *task.Formula) bitset.Set {
	return w.where(f, func(l task.Literal) bitset.Set { return w.allIf(w.holds(l, state)) })
}

// goal returns where the goal holds in a state.
func (w *worlds) goal(state int32) bitset.Set {
	for len(w.goals) <= int(state) {
		w.goals = append(w.goals, w.in(int32(len(w.goals)), &w.catalogue.Goal))
	}
	return w.goals[state]
}

// where returns a new set of the secrets for which a formula holds, given that for each literal that is not rigid.
func (w *worlds) where(f *task.Formula, changing func(task.Literal) bitset.Set) bitset.Set {
	operand := func(i int) bitset.Set {
		if i >= len(f.Literals) {
			return w.where(&f.Parts[i-len(f.Literals)], changing)
		} else if w.isRigid(f.Literals[i]) {
			return w.columns[f.Literals[i]]
		}
		return changing(f.Literals[i])
	}
	words := len(w.all)
	if f.IsTrue() {
		return slices.Clone(w.all)
	} else if f.IsConjunction() {
		w.meter.Spend(1 + f.Operands()*words/32)
		set := slices.Clone(w.all)
		for i := range f.Operands() {
			set.KeepOnly(operand(i))
		}
		return set
	}
	// A unary counter for each secret: row k has those for which more than k operands hold.
	rows := make(bitset.Set, f.Need*words)
	for i := 0; i < f.Operands() && w.meter.Spend(1+f.Need*words/32); i++ {
		set := operand(i)
		for k := min(i, f.Need-1); k > 0; k-- {
			row, below := rows[k*words:][:words], rows[(k-1)*words:][:words]
			for j, word := range set {
				row[j] |= below[j] & word
			}
		}
		rows.AddAll(set)
	}
	return rows[(f.Need-1)*words:]
}

// partition splits a set into the parts on which each of some others is constant.
func (w *worlds) partition(whole bitset.Set, by ...bitset.Set) []bitset.Set {
	if whole.IsEmpty() {
		return nil
	}
	parts := []bitset.Set{slices.Clone(whole)}
	for _, set := range by {
		if !w.meter.Spend(1 + len(parts)*len(whole)/32) {
			break
		}
		for _, part := range parts {
			var inside, outside uint64
			for i, word := range part {
				inside, outside = inside|word&set[i], outside|word&^set[i]
			}
			if inside != 0 && outside != 0 {
				rest := slices.Clone(part)
				rest.RemoveAll(set)
				part.KeepOnly(set)
				parts = append(parts, rest)
			}
		}
	}
	return parts
}

// first returns the least member of a set, or -1.
func first(set bitset.Set) int {
	for member := range set.All() {
		return member
	}
	return -1
}
