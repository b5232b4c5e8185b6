package minimax

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/finite/ground"
	"ken.example/ken/internal/finite/task"
)

// menu returns the moves to try in a belief: at least one of each set that its symmetries map to each other.
func (s *Search) menu(worlds []world) []int {
	twins := s.twins(worlds)
	key := fmt.Sprint(twins)
	moves, isKnown := s.menus[key]
	if !isKnown {
		if moves, _ = s.draw(twins); s.running() {
			s.menus[key] = moves
		}
	}
	return moves
}

func (s *Search) draw(twins [][]ground.Peer) (moves []int, instances float64) {
	mayHold := func(f *task.Formula) bool { return !s.possibly(f).IsEmpty() }
	return s.catalogue.Moves(ground.Draw{Twins: twins, MayHold: mayHold, GoOn: s.running})
}

// twins returns the sets of peers of which any two can be swapped without changing a belief.
func (s *Search) twins(worlds []world) (twins [][]ground.Peer) {
	if s.catalogue.Peers == nil {
		return nil
	}
	having := map[ground.Peer][]world{}
	for _, w := range worlds {
		atoms := slices.Concat(s.secrets.atoms[w.secret], s.states.atoms[w.state])
		s.meter.Spend(2 * len(atoms))
		for _, a := range atoms {
			for _, p := range s.catalogue.PeersIn(a) {
				if n := len(having[p]); n == 0 || having[p][n-1] != w {
					having[p] = append(having[p], w)
				}
			}
		}
	}
	// A swap is one to one, so if it takes the worlds that have p to as many that have q, it also takes those back.
	areTwins := func(p, q ground.Peer) bool {
		return s.meter.Spend(1) && len(having[p]) == len(having[q]) && !slices.ContainsFunc(having[p], func(w world) bool {
			secret, isSecret := s.swap(&s.secrets, w.secret, p, q)
			state, isState := s.swap(&s.states, w.state, p, q)
			return !isSecret || !isState || !has(worlds, world{secret: secret, state: state})
		})
	}
	for _, peers := range s.catalogue.Peers {
		var sets [][]ground.Peer
		for _, p := range peers {
			if i := slices.IndexFunc(sets, func(set []ground.Peer) bool { return areTwins(set[0], p) }); i >= 0 {
				sets[i] = append(sets[i], p)
			} else {
				sets = append(sets, []ground.Peer{p})
			}
		}
		twins = append(twins, slices.DeleteFunc(sets, func(set []ground.Peer) bool { return len(set) == 1 })...)
	}
	return twins
}

// swap returns the image of a secret or a state, and reports whether that has come up.
func (s *Search) swap(n *numbering, number int32, p, q ground.Peer) (int32, bool) {
	image := make([]task.Atom, len(n.atoms[number]))
	s.meter.Spend(1 + len(image))
	for i, a := range n.atoms[number] {
		var exists bool
		if image[i], exists = s.catalogue.Swap(a, p, q); !exists {
			return 0, false
		}
	}
	slices.Sort(image)
	return n.find(image)
}
