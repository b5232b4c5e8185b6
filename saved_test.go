package ken_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

type replayer interface {
	Replay(context.Context, *ken.Saved, ken.ReplayOptions) (*result.Replay, error)
}

// stored is a result in format 1, and what it is about. The files stand for those that users have
// kept, so they are never made anew.
type stored struct {
	name    string
	text    []byte
	subject replayer
}

func storedResults(t testing.TB) (all []stored) {
	const folder = "testdata/saved/"
	theory := func(name string) replayer { return must.Get(ken.Load(t.Context(), folder+name))(t) }
	base := func(name string) replayer { return must.Get(ken.LoadBase(folder + name))(t) }
	task := func(name string) replayer {
		return must.Get(ken.LoadTask(t.Context(), folder+name+"-domain.pddl", folder+name+"-problem.pddl"))(t)
	}
	subjects := map[string]replayer{
		"bomb": theory("bomb.ken"), "shell-game": theory("shell-game.ken"), "unbounded": theory("unbounded.ken"),
		"cases": base("cases.kb"), "chain": base("chain.kb"), "paths": base("paths.dl"), "fuses": task("fuses"), "dark": task("dark"),
	}
	for name, subject := range subjects {
		paths := must.Get(filepath.Glob(folder + name + ".*.json"))(t)
		if len(paths) == 0 {
			t.Fatalf("there is no result about %s", name)
		}
		for _, path := range paths {
			all = append(all, stored{filepath.Base(path), must.Get(os.ReadFile(path))(t), subject})
		}
	}
	slices.SortFunc(all, func(a, b stored) int { return strings.Compare(a.name, b.name) })
	return all
}

func TestResultsOfFormat1Replay(t *testing.T) {
	for _, s := range storedResults(t) {
		saved := must.Get(ken.ParseSaved(s.name, s.text))(t)
		if got := must.Get(s.subject.Replay(t.Context(), saved, ken.ReplayOptions{}))(t); got.Answer() != result.True {
			t.Errorf("%s: got %+v", s.name, got.Items)
		}
	}
}

// Checks and graphs decode themselves, for the sake of their counts.
func TestChecksAndGraphsOfFormat1OpenWhole(t *testing.T) {
	for _, s := range storedResults(t) {
		var header result.Header
		var before, after map[string]any
		if err := errors.Join(json.Unmarshal(s.text, &header), json.Unmarshal(s.text, &before)); err != nil {
			t.Fatal(err)
		}
		if r := map[string]result.Result{"check": new(result.Check), "graph": new(result.Graph)}[header.Command]; r != nil {
			err := json.Unmarshal(s.text, r)
			if err = errors.Join(err, json.Unmarshal(must.Get(json.Marshal(r))(t), &after)); err != nil || !reflect.DeepEqual(before, after) {
				t.Errorf("%s: got %v and %v", s.name, err, after)
			}
		}
	}
}
