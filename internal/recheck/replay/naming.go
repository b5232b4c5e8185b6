package replay

import (
	"maps"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/result"
)

func (b *belief) As(branch result.Outcome, described result.Belief) (State, bool) {
	next, ok := b.sensing(branch.Observation())
	if !ok {
		return nil, false
	}
	var err error
	if b.view.Property.Offline && slices.ContainsFunc(b.Names, b.isNew) {
		next, err = next.withNewcomersOf(described, branch.Renaming)
	} else {
		next, err = next.renamed(branch.Renaming)
	}
	return next, err == nil && next.Is(described)
}

// isNew reports whether an object is a name that the last step brought in other than as an argument or a pick. Any name that
// was not in use would do in its place.
func (b *belief) isNew(o theory.Object) bool {
	return o.Kind == theory.Named && !slices.Contains(b.via.old, o)
}

// wasInUse reports whether the last step had a name already, in any sort.
func (b *belief) wasInUse(name theory.Object) bool {
	return hasName(b.via.old, name.Index)
}

// sensing returns an outcome with the new names that some values give it, if they are what it sensed.
func (b *belief) sensing(values result.Observation) (*belief, bool) {
	if len(values) != len(b.Sensed) {
		return nil, false
	}
	names := reference.Renaming{}
	for i, o := range b.Sensed {
		if _, isNamed := names[o]; b.isNew(o) && !isNamed {
			name, ok := b.object(values[i], o.Sort)
			if !ok || name.Kind != theory.Named || b.wasInUse(name) || slices.Contains(values[:i], values[i]) {
				return nil, false
			}
			names[o] = name
		}
	}
	next := b.withSensedNames(names)
	return next, slices.EqualFunc(next.Sensed, values, func(o theory.Object, value string) bool { return o.String() == value })
}

// withSensedNames renames the new names that an outcome sensed.
func (b *belief) withSensedNames(names reference.Renaming) *belief {
	if len(names) == 0 {
		return b
	}
	next := &belief{run: b.run, Arrival: b.Renamed(names), via: new(*b.via)}
	next.via.Sensed = next.Sensed
	return next
}

const errNotOneToOne = Invalid("a renaming is not one-to-one")

// images reads what a renaming makes of some names.
func (b *belief) images(names []theory.Object, spelt map[string]string) (reference.Renaming, error) {
	renaming, taken := reference.Renaming{}, map[int]bool{}
	for _, name := range names {
		to, ok := name, true
		if text, renamed := spelt[name.String()]; renamed {
			to, ok = b.object(text, name.Sort)
		}
		if !ok || to.Kind != theory.Named || taken[to.Index] {
			return nil, errNotOneToOne
		}
		renaming[name], taken[to.Index] = to, true
	}
	return renaming, nil
}

// renamed returns an outcome under other names.
func (b *belief) renamed(spelt map[string]string) (*belief, error) {
	renaming, err := b.images(b.Names, spelt)
	if err != nil {
		return nil, err
	}
	return b.under(renaming), nil
}

func (b *belief) under(renaming reference.Renaming) *belief {
	next := &belief{run: b.run, Arrival: b.Renamed(renaming), via: new(*b.via)}
	next.via.Renaming = renaming
	return next
}

// withNewcomersOf is renamed for an offline outcome in which `either` has brought in objects. Nothing spells their
// names but the world described.
func (b *belief) withNewcomersOf(described result.Belief, spelt map[string]string) (*belief, error) {
	old := slices.DeleteFunc(slices.Clone(b.Names), b.isNew)
	renaming, err := b.images(old, spelt)
	if err != nil {
		return nil, err
	}
	w, _ := b.world(described.Known)
	shown := reference.Split(reference.Name(w), renaming.Apply(old))
	renaming, found := reference.IsomorphismWith(b.Belief, old, shown, renaming.Apply(old))
	isStale := func(o theory.Object) bool {
		return b.isNew(o) && b.wasInUse(renaming[o]) && !slices.Contains(slices.Collect(maps.Values(spelt)), renaming[o].String())
	}
	if !found || slices.ContainsFunc(b.Names, isStale) {
		return nil, errNotOneToOne
	}
	return b.under(renaming), nil
}
