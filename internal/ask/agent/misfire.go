package agent

import (
	"fmt"
	"slices"

	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/result"
)

// Properties returns those of the file, and then well_defined unless the guards rule every misfire out.
func (m *Model) Properties() []*theory.Property {
	if p := m.wellDefined(); p != nil {
		return append(slices.Clip(m.Theory.Properties), p)
	}
	return m.Theory.Properties
}

// misfires collects the actions that have been seen to misfire.
type misfires struct {
	actions []*theory.Action
	told    int // how many of them there has been a warning of
}

// note adds those that a system has met. The system may be nil.
func (ms *misfires) note(system online.System) {
	if system != nil {
		ms.add(system.Misfired())
	}
}

func (ms *misfires) add(actions []*theory.Action) {
	for _, a := range actions {
		if !slices.Contains(ms.actions, a) {
			ms.actions = append(ms.actions, a)
		}
	}
}

// warnings returns one for each action that has had none.
func (ms *misfires) warnings() []result.Warning {
	fresh := ms.actions[ms.told:]
	ms.told = len(ms.actions)
	slices.SortFunc(fresh, func(a, b *theory.Action) int { return a.Index - b.Index })
	var messages []string
	for _, a := range fresh {
		messages = append(messages, fmt.Sprintf("action %s misfires in a reachable world, and so is not possible there; the property well_defined shows how", a.Name))
	}
	return asWarnings(messages)
}
