package agent

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ken.example/ken/internal/lang/syntax"
	"ken.example/ken/internal/lang/theory"
	"ken.example/ken/internal/online"
	"ken.example/ken/internal/support/seq"
	"ken.example/ken/result"
)

// These are the versions of savedRun. A run is saved in the first unless it has factors, which change what Worlds means.
const (
	listedFormat   = 1
	factoredFormat = 2
)

// savedRun is the file that docs/running.md describes.
type savedRun struct {
	Format  int            `json:"run"`
	File    string         `json:"file"`
	Theory  string         `json:"theory"`
	Params  map[string]int `json:"params,omitempty"`
	Program string         `json:"program,omitempty"`
	// Outcomes is how a PDDL task was read.
	Outcomes result.Outcomes `json:"outcomes,omitempty"`
	// Lowering is a digest of what the values of the program's counters mean.
	Lowering string         `json:"lowering,omitempty"`
	Steps    int            `json:"steps"`
	Fresh    int            `json:"fresh"`
	States   []savedState   `json:"states"`
	Plan     *aim           `json:"plan,omitempty"`
	Waiting  []savedWaiting `json:"waiting,omitempty"`
	Checksum string         `json:"checksum,omitempty"`
}

type savedState struct {
	Names []savedName   `json:"names,omitempty"`
	Facts []result.Fact `json:"facts"`
	// Worlds gives the places in Facts of those that hold in each.
	Worlds  [][]int        `json:"worlds"`
	Factors []savedFactor  `json:"factors,omitempty"`
	Control []savedControl `json:"control,omitempty"`
}

// savedFactor is a theory.Factor, with places in the Facts of its state.
type savedFactor struct {
	Facts []int `json:"facts"`
	// Decisions has the Fact, IfFalse and IfTrue of each.
	Decisions [][3]int32 `json:"decisions,omitempty"`
}

type savedName struct {
	Object result.Value `json:"object"`
	Sort   string       `json:"sort"`
}

// savedControl is a counter or a variable of the program. Variables may share a name, so all are listed.
type savedControl struct {
	Name  string        `json:"name"`
	Value *result.Value `json:"value"`
}

type savedWaiting struct {
	Fairness int `json:"fairness"`
	// Values spells those of the pattern's variables.
	Values []string `json:"values,omitempty"`
	Since  int      `json:"since"`
}

// Save writes all that Resume needs to go on from the present moment.
func (r *Run) Save() ([]byte, error) {
	m, words := r.model, r.now.outside
	saved := savedRun{
		Format: listedFormat, File: m.file.Name, Theory: m.digest(), Params: m.Theory.Params, Program: nameOf(m.program),
		Outcomes: m.outcomes, Lowering: lowering(r.view.control), Steps: r.now.steps, Fresh: r.now.fresh, Plan: r.aim,
	}
	for _, s := range r.now.states {
		state := r.saveState(s)
		if saved.States = append(saved.States, state); state.Factors != nil {
			saved.Format = factoredFormat
		}
	}
	byPlace := func(p, q requirement) int {
		return cmp.Or(cmp.Compare(p.fairness, q.fairness), cmp.Compare(p.values, q.values))
	}
	for _, q := range slices.SortedFunc(maps.Keys(r.now.waiting), byPlace) {
		w := savedWaiting{Fairness: q.fairness, Since: r.now.waiting[q]}
		for value := range strings.FieldsSeq(q.values) {
			w.Values = append(w.Values, words.spell(value))
		}
		saved.Waiting = append(saved.Waiting, w)
	}
	var err error
	if saved.Checksum, err = saved.sum(); err != nil {
		return nil, err
	}
	text, err := json.Marshal(saved)
	return append(text, '\n'), err
}

func (r *Run) saveState(s online.State) savedState {
	whole, words := r.now.agent.Belief(s), r.now.outside
	out, places := savedState{Facts: []result.Fact{}}, map[string]int{}
	for _, o := range whole.Names {
		out.Names = append(out.Names, savedName{Object: words.value(o), Sort: o.Sort.Name})
	}
	list := func(facts []theory.Fact) []int {
		listed := []int{}
		for _, f := range facts {
			text := f.String()
			if _, has := places[text]; !has {
				places[text], out.Facts = len(out.Facts), append(out.Facts, words.fact(f))
			}
			listed = append(listed, places[text])
		}
		return listed
	}
	for _, w := range r.view.original(whole).Worlds {
		out.Worlds = append(out.Worlds, list(w))
	}
	for _, f := range whole.Factors {
		decisions := seq.Map(f.Decisions, func(d theory.Decision) [3]int32 { return [3]int32{int32(d.Fact), int32(d.IfFalse), int32(d.IfTrue)} })
		out.Factors = append(out.Factors, savedFactor{Facts: list(f.Facts), Decisions: decisions})
	}
	for _, fluent := range r.controlFluents() {
		c := savedControl{Name: fluent.Name}
		if i := slices.IndexFunc(whole.Worlds[0], func(f theory.Fact) bool { return f.Fluent == fluent }); i >= 0 {
			c.Value = words.fact(whole.Worlds[0][i]).Value
		}
		out.Control = append(out.Control, c)
	}
	return out
}

func (r *Run) controlFluents() []*theory.Fluent {
	if r.view.control == nil {
		return nil
	}
	return r.view.control.Fluents
}

// sum returns the digest of all but the Checksum.
func (s savedRun) sum() (string, error) {
	s.Checksum = ""
	text, err := json.Marshal(s)
	return digest(string(text)), err
}

func digest(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

// digest identifies the theory whatever its layout and comments are.
func (m *Model) digest() string { return digest(strings.Join(syntax.Tokens(m.text()), " ")) }

// lowering identifies how the points of a program are numbered: by its counters, and where its actions set them.
func lowering(c *theory.Controlled) string {
	if c == nil {
		return ""
	}
	var parts []string
	for _, a := range c.Moves {
		for _, effect := range a.Effects {
			if jump, ok := effect.(theory.Assign); ok && slices.Contains(c.Fluents, jump.Place.Function) {
				if point, ok := jump.Value.(theory.Number); ok {
					parts = append(parts, fmt.Sprintf("%s: %s := %d", a.Name, jump.Place.Function.Name, point))
				}
			}
		}
	}
	slices.Sort(parts)
	return digest(strings.Join(slices.Compact(parts), "\n"))
}
