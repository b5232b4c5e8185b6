// Package agent answers the questions about an action theory, by putting the engines and the rechecks together.
//
// A check slices the theory for each property, and groups the properties that share a slice (check.go, group.go).
// Each group explores a graph of beliefs (view.go), listed or factored (represent.go), under the fairness that its
// properties need (fairness.go). Finite abstractions of it run beside (abstract.go, worldwise.go), and so does a proof on
// the offline graph if beliefs are large (transfer.go).
// A verdict then gets evidence in the theory's own names (position.go), which is replayed before it is kept, and
// the graph is reviewed for warnings (warn.go, misfire.go) or for why it has no end (growth.go).
//
// Where every state is one world, the symbolic engine takes turns with that search (rival.go), on the same properties
// (symbolic.go). Its witnesses become the same evidence (guided.go, guidedgraph.go), its true invariants are
// verified from the theory (certificate.go), and its graph gets the same review (reviewed.go).
//
// Where constants are interchangeable, a search of the graph up to that symmetry takes turns too (symmetry*.go).
//
// Any of this may be under a program (program.go, stuck.go).
//
// A PDDL task is such a theory, with a notation (notation.go, respell.go) and a property (solvable.go) of its own.
//
// The other questions have a file each: plan.go, bounds.go, graph.go, progress.go, run*.go and replay*.go.
package agent

import (
	"context"
	"maps"
	"slices"
	"sync"

	"ken.example/ken/internal/ask/planner"
	"ken.example/ken/internal/explicit/world"
	"ken.example/ken/internal/lang/resolve"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/internal/support/source"
	"ken.example/ken/result"
)

// Model is a theory with no fault in it. It is safe for concurrent use.
type Model struct {
	*resolve.Module
	file     *source.File
	settings []resolve.Setting
	init     *lazyInit
	packing  *world.Packing
	standIns *theory.StandIns
	notation planner.Notation // of plans
	program  *theory.Program  // that the agent follows in every question, if any
	start    *origin          // if a plan is to set out from there, and not from init

	// These are set only for a PDDL task.
	outcomes  result.Outcomes
	solvable  *theory.Property
	converted func() *source.File

	wellDefined func() *theory.Property
}

// Load reads a theory. Its faults are source.Errors.
func Load(ctx context.Context, file *source.File, settings ...resolve.Setting) (*Model, error) {
	module, err := resolve.Theory(file, settings...)
	if err != nil {
		return nil, err
	}
	m := newModel(module, file, kenNotation{module})
	m.settings = settings
	// A puzzle can be planned with no packing, so there the error is left to the questions that need one.
	if err := m.packing.Fits(); err != nil && (m.Theory.Goal == nil || !m.isForCatalogue(m.Theory.Goal)) {
		return nil, err
	}
	if _, err := m.init.get(ctx); err != nil && ctx.Err() == nil {
		return nil, err
	}
	return m, nil
}

func newModel(module *resolve.Module, file *source.File, notation planner.Notation) *Model {
	t, init := module.Theory, newLazyInit(module.Theory)
	return &Model{
		Module: module, file: file, init: init, notation: notation,
		packing: world.NewPacking(t, init.Worlds), standIns: theory.NewStandIns(t), wellDefined: sync.OnceValue(t.WellDefined),
	}
}

func (m *Model) header(command string) result.Header {
	header := result.NewHeader(command, m.file.Name)
	header.Program, header.Params, header.Outcomes = nameOf(m.program), maps.Clone(m.Theory.Params), m.outcomes
	return header
}

// noteUnlisted records which fluents the beliefs of some evidence, which may be nil, leave out.
func (m *Model) noteUnlisted(e *result.Evidence) {
	if e == nil || e.Fluents == nil {
		return
	}
	kept := seq.Map(m.Theory.Fluents, func(f *theory.Fluent) bool { return slices.Contains(e.Fluents, f.Name) })
	e.Unlisted = m.unlisted(kept)
}

// unlisted names the fluents of which the beliefs of a slice have no facts, and the actions that are no steps between them.
func (m *Model) unlisted(kept theory.FluentSet) (out result.Unlisted) {
	for _, f := range m.Theory.Fluents {
		if !kept.Has(f) {
			out.Ignored = append(out.Ignored, f.Name)
		} else if f.IsDerived() {
			out.Derived = append(out.Derived, f.Name)
		}
	}
	for _, a := range m.Theory.Actions {
		if a.Kind == theory.Hidden {
			out.Hidden = append(out.Hidden, a.Name)
		}
	}
	return out
}

// fluentNames lists the kept fluents.
func (m *Model) fluentNames(kept theory.FluentSet) []string {
	names := []string{}
	for _, f := range m.Theory.Fluents {
		if kept.Has(f) {
			names = append(names, f.Name)
		}
	}
	return names
}
