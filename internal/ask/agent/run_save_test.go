package agent

import (
	"encoding/json"
	"strings"
	"testing"

	"ken.example/ken/internal/recheck/reference"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

func resumed(t *testing.T, m *Model, run *Run) *Run {
	t.Helper()
	return must.Get(m.Resume(t.Context(), "run.json", must.Get(run.Save())(t), run.limits))(t)
}

func TestResumedRunAgreesWithReference(t *testing.T) {
	eachSample(t, func(t *testing.T, s *sample) {
		actions, want := s.wander(t)
		run := must.Get(s.Start(t.Context(), upTo(0)))(t)
		for _, action := range actions {
			mustDo(t, run, action)
			run = resumed(t, s.Model, run)
		}
		if !reference.Equal(run.believed(), want) || run.now.steps != len(actions) {
			t.Errorf("%v gives %v, want %v", actions, run.believed(), want)
		}
	})
}

// A file whose checksum fits may still be wrong, if another program wrote it.
func TestResumeRefusesWhatIsNoBelief(t *testing.T) {
	m := load(t, "sort Room = {Hall, Lab} rigid Near(r: Room) fluent At: Room action go(r) { At := r } init At = Hall & Near = {Lab}")
	text := must.Get(must.Get(m.Start(t.Context(), upTo(0)))(t).Save())(t)
	for name, spoil := range map[string]func(*savedState){
		"no world":     func(s *savedState) { s.Worlds = nil },
		"no such fact": func(s *savedState) { s.Worlds[0][0] = 7 },
		"no value":     func(s *savedState) { s.Worlds[0] = []int{0} },
		"not rigid":    func(s *savedState) { s.Facts[0].Args[0].Word = "Hall" },
		"no fluent":    func(s *savedState) { s.Facts[0].Fluent = "Far" },
		"no constant":  func(s *savedState) { s.Facts[1].Value.Word = "Attic" },
		"no program":   func(s *savedState) { s.Control = []savedControl{{Name: "x"}} },
		"a name":       func(s *savedState) { s.Names = []savedName{{Object: result.Value{Kind: result.Name}, Sort: "Room"}} },
	} {
		saved := must.Get(readRun(m.file, text))(t)
		spoil(&saved.States[0])
		saved.Checksum = must.Get(saved.sum())(t)
		if _, err := m.Resume(t.Context(), "run.json", must.Get(json.Marshal(saved))(t), upTo(0)); err == nil || !strings.Contains(err.Error(), "is damaged") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
