package page

import (
	"cmp"

	"ken.example/ken/internal/show/report"
	"ken.example/ken/result"
)

// caption is what a page says of a property, a plan or a graph that their JSON does not. It shares its wording with the text.
type caption struct {
	// These three are of a plan.
	Heading    string    `json:"heading,omitempty"`
	Goal       string    `json:"goal,omitempty"`
	CostsSoFar []float64 `json:"costs_so_far,omitzero"`
	// Unlisted is about the beliefs of the evidence or the graph, and UnlistedAtStart about the initial one of a check.
	Unlisted        result.Unlisted `json:"unlisted"`
	UnlistedAtStart result.Unlisted `json:"unlisted_at_start"`
	// Cases says, by node of the evidence, why its moves are all that need be looked at.
	Cases map[int][]string `json:"cases,omitempty"`
}

// captions has one for each property, or just one.
func captions(r result.Result) (all []caption) {
	switch r := r.(type) {
	case *result.Check:
		for _, p := range r.Properties {
			c := captionOf(p.Evidence, p.Growth)
			c.UnlistedAtStart = r.Unlisted
			all = append(all, c)
		}
	case *result.Plan:
		c := captionOf(r.Evidence, r.Growth)
		c.Heading, c.Goal, c.CostsSoFar = report.PlanHeading(r), cmp.Or(r.Goal, r.FileGoal), r.CostsSoFar
		all = append(all, c)
	case *result.Graph:
		all = append(all, caption{Unlisted: r.Unlisted})
	}
	return all
}

func captionOf(e *result.Evidence, g *result.Growth) caption {
	if g != nil {
		e = g.Trace
	}
	if e == nil {
		return caption{}
	}
	c := caption{Unlisted: e.Unlisted, Cases: map[int][]string{}}
	for i := range e.Nodes {
		for _, pattern := range e.Nodes[i].Exhausts {
			if text := report.Exhaustion(pattern, &e.Nodes[i]); text != "" {
				c.Cases[i] = append(c.Cases[i], text)
			}
		}
	}
	return c
}
