package lsp

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"ken.example/ken"
	"ken.example/ken/internal/show/report"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/parallel"
	"ken.example/ken/internal/support/plural"
	"ken.example/ken/result"
)

// verdict is the result of checkCommand.
type verdict struct {
	Property string         `json:"property"`
	Verdict  result.Verdict `json:"verdict"`
	// Reason also has the start of the evidence.
	Reason   string   `json:"reason"`
	Warnings []string `json:"warnings,omitempty"`
	// Cells is the memory of a knowledge base's reasoner.
	Cells int `json:"cells,omitempty"`

	whyCells string
	report   string // as the command prints it
}

// maxTitle is how many characters of a lens fit beside a line of text.
const maxTitle = 100

func (v *verdict) title() string {
	title := v.Verdict.String()
	if v.Cells > 0 {
		title += " with " + plural.Count(v.Cells, "cell")
	}
	if len(v.Warnings) > 0 {
		title += ", with a warning"
	}
	if title += ": " + v.Reason; len([]rune(title)) > maxTitle {
		return string([]rune(title)[:maxTitle-1]) + "…"
	}
	return title
}

func (v *verdict) message() string {
	text := fmt.Sprintf("%s: %s", v.Property, v.Verdict)
	if v.Cells > 0 {
		text += fmt.Sprintf(" with %s (%s)", plural.Count(v.Cells, "cell"), v.whyCells)
	}
	text += ", " + v.Reason
	for _, warning := range v.Warnings {
		text += "\nwarning: " + warning
	}
	return text
}

// patience is how long past its time limit a check may take to conclude, as in the command.
const patience = 2 * time.Second

// decide checks one property. At a limit the verdict is unknown. If the context ends, it returns at once.
func (r *revision) decide(ctx context.Context, property string, settings Settings) (*verdict, error) {
	late, giveUp := context.WithTimeout(ctx, settings.Timeout+patience)
	defer giveUp()
	v, err := parallel.Await(late, func() (*verdict, error) {
		ctx, cancel := context.WithTimeout(late, settings.Timeout)
		defer cancel()
		ctx, stop := limit.Limits{Memory: settings.Memory}.Watch(ctx)
		defer stop()
		v, err := r.check(ctx, property, settings)
		return v, limit.Cause(ctx, err)
	})
	if reason, isLimit := limit.Reason(err); isLimit {
		v, err = &verdict{Property: property, Reason: reason}, nil
	}
	if err != nil {
		return nil, err
	}
	v.Reason = strings.Replace(v.Reason, "out of time", "out of time after "+settings.Timeout.String(), 1)
	return v, nil
}

// agent is a theory or a reasoner.
type agent interface {
	Check(context.Context, ken.CheckOptions) (*result.Check, error)
}

func (r *revision) check(ctx context.Context, property string, settings Settings) (v *verdict, err error) {
	v = &verdict{Property: property}
	var subject agent
	if r.kind == ken.TheoryKind {
		subject, err = ken.Parse(ctx, r.name, []byte(r.text))
	} else {
		subject, err = r.reasoner(ctx, v, settings)
	}
	if err != nil {
		return nil, err
	}
	checked, err := subject.Check(ctx, ken.CheckOptions{Limits: settings.Limits, Properties: []string{property}})
	if err != nil {
		return nil, err
	}
	v.Reason = checked.Reason
	for _, p := range checked.Properties {
		if p.Name == property {
			v.Verdict, v.Reason = p.Verdict, report.Brief(&p)
		}
	}
	for _, w := range checked.Warnings {
		v.Warnings = append(v.Warnings, w.Message)
	}
	var text strings.Builder
	err = ken.WriteText(&text, checked, ken.TextOptions{})
	v.report = text.String()
	return v, err
}

// defaultCells hold a rule, its premise and one formula more.
const defaultCells = 3

// reasoner gives a knowledge base a memory, and notes in the verdict how large and why.
func (r *revision) reasoner(ctx context.Context, v *verdict, settings Settings) (*ken.Reasoner, error) {
	base, err := ken.ParseBase(r.name, []byte(r.text))
	if err != nil {
		return nil, err
	}
	v.Cells, v.whyCells = settings.Cells, "the setting `cells`"
	if v.Cells == 0 {
		v.Cells, v.whyCells = fewestCells(ctx, base, settings.Limits)
	}
	return base.WithCells(v.Cells)
}

// fewestCells is the memory at which a base is usually of interest. Finding it may take half of the time.
func fewestCells(ctx context.Context, base *ken.Base, limits ken.Limits) (cells int, why string) {
	deadline, _ := ctx.Deadline()
	ctx, cancel := context.WithTimeout(ctx, time.Until(deadline)/2)
	defer cancel()
	switch d, err := base.Derive(ctx, ken.DeriveOptions{Limits: limits}); {
	case err != nil || d.Result != result.Derived: // a fault in the text stops the check too
		return defaultCells, "the default, since no goal was derived"
	case d.Optimal || d.CellsAtLeast == d.Cells:
		return cmp.Or(d.Cells, 1), "the fewest that derive the goal"
	default:
		return cmp.Or(d.Cells, 1), "the fewest found to derive the goal"
	}
}
