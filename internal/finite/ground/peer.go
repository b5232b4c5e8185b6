package ground

import (
	"slices"

	"ken.example/ken/internal/finite/task"
	"ken.example/ken/internal/lang/theory"
)

// Peer numbers a constant or a number that only the facts with atoms can tell from the other peers of its sort.
type Peer int

type member struct {
	sort  *theory.Sort
	value int
}

type peers struct {
	// Peers lists those of each sort that has several, in ascending order.
	Peers   [][]Peer
	members []member // by peer
	peerOf  map[member]Peer
}

// newPeers leaves out of some classes the members that are in the facts that always hold.
func newPeers(classes []theory.Class, fixed []*row) peers {
	isFixed := map[member]bool{}
	for _, r := range fixed {
		for i := range r.args {
			isFixed[r.member(i)] = true
		}
	}
	all := peers{peerOf: map[member]Peer{}}
	for _, class := range classes {
		var own []Peer
		for _, o := range class.Members {
			if m, p := (member{sort: class.Sort, value: o.Index}), Peer(len(all.members)); !isFixed[m] {
				own, all.members, all.peerOf[m] = append(own, p), append(all.members, m), p
			}
		}
		if len(own) > 1 {
			all.Peers = append(all.Peers, own)
		}
	}
	return all
}

func (r *row) member(i int) member {
	return member{sort: r.table.fluent.Params[i].Sort, value: r.args[i]}
}

// PeersIn returns the peers among the arguments of an atom.
func (c *Catalogue) PeersIn(a task.Atom) (found []Peer) {
	r := c.g.rows[a]
	for i := range r.args {
		if p, ok := c.peerOf[r.member(i)]; ok {
			found = append(found, p)
		}
	}
	return found
}

// Swap returns the atom with each of two peers in place of the other. It reports false if that has not come up.
func (c *Catalogue) Swap(a task.Atom, p, q Peer) (task.Atom, bool) {
	r, pair := c.g.rows[a], [2]member{c.members[p], c.members[q]}
	args := append(make([]int, 0, 8), r.args...)
	for i := range args {
		if which := slices.Index(pair[:], r.member(i)); which >= 0 {
			args[i] = pair[1-which].value
		}
	}
	if image := r.table.lookup(args); image != nil && image.literal != nil {
		return image.literal[0].Atom(), true
	}
	return 0, false
}
