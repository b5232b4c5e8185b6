package page_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

var gallery = flag.String("gallery", "", "write each page of each example to this folder, with pictures of its views")

// Some examples have no end, and a count of states stops them at the same place on any machine.
var galleryLimits = ken.Limits{MaxStates: 20_000, MaxObjects: 12}

// TestGallery is for reviewers. It takes minutes, so pick examples as in -run Gallery/links.
func TestGallery(t *testing.T) {
	if *gallery == "" {
		t.Skip("this runs with -gallery DIR")
	}
	for _, example := range ken.Examples() {
		path := "../../../examples/" + example.Name
		if strings.HasSuffix(path, "-domain.pddl") {
			continue
		}
		t.Run(example.Name, func(t *testing.T) {
			switch kind := ken.KindOf(path); {
			case kind.IsBase():
				_, suggested, _ := strings.Cut(example.Summary, "--goal '")
				goal, _, _ := strings.Cut(suggested, "'")
				exhibitBase(t, must.Get(ken.LoadBase(path))(t), goal)
			case kind == ken.PDDLKind:
				task := must.Get(ken.LoadTask(t.Context(), strings.Replace(path, "-problem.", "-domain.", 1), path))(t)
				exhibitAgent(t, task, task)
				exhibit(t, "plan", task)(task.Plan(t.Context(), ken.PlanOptions{Illustrate: true, Limits: galleryLimits}))
			default:
				theory := must.Get(ken.Load(t.Context(), path))(t)
				exhibitAgent(t, theory, theory)
				exhibit(t, "plan", theory)(theory.Plan(t.Context(), ken.PlanOptions{Illustrate: true, Cyclic: true, Limits: galleryLimits}))
			}
		})
	}
}

type agent interface {
	Check(context.Context, ken.CheckOptions) (*result.Check, error)
	Graph(context.Context, ken.GraphOptions) (*result.Graph, error)
}

func exhibitAgent(t *testing.T, a agent, input ken.Input) {
	exhibit(t, "check", input)(a.Check(t.Context(), ken.CheckOptions{Illustrate: true, Limits: galleryLimits}))
	exhibit(t, "graph", input)(a.Graph(t.Context(), ken.GraphOptions{Draw: ken.MaxPageStates, Limits: galleryLimits}))
}

// exhibitBase takes a goal for a base that has none of its own.
func exhibitBase(t *testing.T, base *ken.Base, goal string) {
	derivation, err := base.Derive(t.Context(), ken.DeriveOptions{Goal: goal})
	exhibit(t, "derive", base)(derivation, err)
	exhibit(t, "tradeoff", base)(base.Tradeoff(t.Context(), ken.TradeoffOptions{Goal: goal}))
	if err == nil && goal == "" {
		reasoner := must.Get(base.WithCells(max(2, derivation.Cells)))(t)
		exhibitAgent(t, reasoner, reasoner)
	}
}

// exhibit saves a page, and pictures of it: for a check, of each property. A stepper is shown after one step.
func exhibit(t *testing.T, command string, input ken.Input) func(result.Result, error) {
	return func(r result.Result, err error) {
		name := filepath.Base(t.Name()) + "-" + command
		t.Run(command, func(t *testing.T) {
			if _, isAboutInput := errors.AsType[ken.InputErrors](err); isAboutInput {
				t.Skip(err) // such as that it has no goal
			} else if err != nil {
				t.Fatal(err)
			}
			var html bytes.Buffer
			if err := ken.WriteHTML(&html, r, input); err != nil {
				t.Fatal(err)
			}
			save(t, filepath.Join(*gallery, name+".html"), html.Bytes())
			p := open(t, r, input)
			properties := p.count(".menu button")
			for i := range max(1, properties) {
				view := name
				if properties > 0 {
					p.click(fmt.Sprintf(".menu button:nth-child(%d)", i+1), "")
					view += fmt.Sprintf("-%d", i+1)
				}
				if p.count(".scrubber") > 0 {
					p.click(".scrubber .forward", "")
				}
				p.inspectInto(*gallery, view)
			}
		})
	}
}
