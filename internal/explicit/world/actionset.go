package world

import "sync/atomic"

// ActionSet is indexed by Action.Index, and several workers may add to it at once. A nil one stays empty.
type ActionSet []atomic.Bool

// NewActionSet returns an empty set with room for the theory's actions.
func (p *Program) NewActionSet() ActionSet { return make(ActionSet, len(p.Theory.Actions)) }

// Has reports whether an action is in the set.
func (s ActionSet) Has(action int) bool { return action < len(s) && s[action].Load() }

// Add writes only what is new, since a store takes the cache line from the other workers.
func (s ActionSet) Add(action int) {
	if action < len(s) && !s[action].Load() {
		s[action].Store(true)
	}
}
