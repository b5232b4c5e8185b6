package report

import (
	"strings"

	"ken.example/ken/internal/show/describe"
	"ken.example/ken/result"
)

// briefSteps is how many steps of a trace fit in a notice.
const briefSteps = 10

// Brief says in one line how a verdict was reached, and shows the start of its evidence if that is a path.
func Brief(p *result.Property) string {
	switch e := p.Evidence; {
	case p.Growth != nil:
		return p.Reason + "; the beliefs keep growing: " + p.Growth.Why
	case e == nil || e.Kind == result.WholeGraph || p.Abstraction != "":
		return p.Reason
	case e.Kind == result.Branching || len(describe.Trace(e)) == 0:
		return p.Reason + "; " + strings.TrimSuffix(heading(e, p.Verdict), ":")
	default:
		steps := describe.Trace(e)
		if len(steps) > briefSteps {
			steps = append(steps[:briefSteps:briefSteps], "…")
		}
		return p.Reason + "; " + heading(e, p.Verdict) + " " + strings.Join(steps, "; ")
	}
}
