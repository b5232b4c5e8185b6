package agent

import (
	"context"
	"maps"
	"slices"

	"ken.example/ken/internal/lang/resolve"
)

// WithParams returns the theory as it was when its params had some values, but with its own settings still in force.
func (m *Model) WithParams(ctx context.Context, values map[string]int) (*Model, error) {
	var settings []resolve.Setting
	isSame := true
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if own, isParam := m.Theory.Params[name]; isParam {
			settings, isSame = append(settings, resolve.Setting{Name: name, Value: values[name]}), isSame && own == values[name]
		}
	}
	if isSame {
		return m, nil
	}
	settings = m.withoutDerived(settings)
	for _, own := range m.settings {
		settings = append(without(settings, own.Name), own)
	}
	loaded, err := Load(ctx, m.file, settings...)
	if err != nil || m.program == nil {
		return loaded, err
	}
	return loaded.Under(m.program.Name)
}

// withoutDerived drops the settings that the file gives anyway, so that a param that is defined by others follows them.
func (m *Model) withoutDerived(settings []resolve.Setting) []resolve.Setting {
	for _, s := range settings {
		others := without(settings, s.Name)
		if module, err := resolve.Theory(m.file, others...); err == nil && module.Theory.Params[s.Name] == s.Value {
			settings = others
		}
	}
	return settings
}

func without(settings []resolve.Setting, name string) []resolve.Setting {
	return slices.DeleteFunc(slices.Clone(settings), func(s resolve.Setting) bool { return s.Name == name })
}
