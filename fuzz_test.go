package ken_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"testing"
	"time"

	"ken.example/ken"
	"ken.example/ken/internal/testkit/must"
	"ken.example/ken/result"
)

// The readers have fuzz targets of their own. These go on through the engines, whose self-checks
// report a wrong answer as an error that is no fault of the input.

var brief = ken.Limits{Workers: 1, MaxStates: 200, MaxObjects: 6, Memory: 1 << 30}

// survives asks a question briefly, and prints the answer. It may be refused, but not fail.
func survives[R result.Result](t *testing.T, ask func(context.Context) (R, error)) {
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	r, err := ask(ctx)
	if err == nil {
		err = ken.WriteText(io.Discard, r, ken.TextOptions{})
	}
	_, isInput := errors.AsType[ken.InputErrors](err)
	if _, isLimit := ken.LimitReached(err); err != nil && !isInput && !isLimit {
		t.Fatal(err)
	}
}

func addExamples(f *testing.F, kind ken.Kind) {
	for _, example := range ken.Examples() {
		if ken.KindOf(example.Name) == kind {
			f.Add([]byte(example.Text))
		}
	}
}

func FuzzCheck(f *testing.F) {
	addExamples(f, ken.TheoryKind)
	f.Fuzz(func(t *testing.T, text []byte) {
		survives(t, func(ctx context.Context) (*result.Check, error) {
			theory, err := ken.Parse(ctx, "t.ken", text)
			if err != nil {
				return nil, err
			}
			return theory.Check(ctx, ken.CheckOptions{Limits: brief})
		})
	})
}

func FuzzDerive(f *testing.F) {
	addExamples(f, ken.BaseKind)
	f.Fuzz(func(t *testing.T, text []byte) {
		base, err := ken.ParseBase("t.kb", text)
		if err != nil {
			return
		}
		survives(t, func(ctx context.Context) (*result.Derivation, error) {
			return base.Derive(ctx, ken.DeriveOptions{Limits: brief})
		})
		survives(t, func(ctx context.Context) (*result.Check, error) {
			return must.Get(base.WithCells(2))(t).Check(ctx, ken.CheckOptions{Limits: brief})
		})
	})
}

func FuzzRefute(f *testing.F) {
	f.Add(true, []byte("p cnf 2 3\n1 2 0\n-1 0\n-2 0\n"))
	f.Add(false, []byte("fof(a, axiom, (p <~> $true) & ('q r' <= ~p)). fof(c, conjecture, 'q r' | $false)."))
	f.Fuzz(func(t *testing.T, isDIMACS bool, text []byte) {
		base, err := ken.ParseBase(map[bool]string{true: "t.cnf", false: "t.p"}[isDIMACS], text)
		if err != nil || bytes.Contains(text, []byte("include")) { // which could name any file
			return
		}
		survives(t, func(ctx context.Context) (*result.Tradeoff, error) {
			return base.Tradeoff(ctx, ken.TradeoffOptions{Limits: brief, All: true})
		})
	})
}

// Most changes to bytes only break the JSON, so FuzzReplay also swaps one whole value for another.
var (
	jsonValue = regexp.MustCompile(`[:\[,]("[^"]*"|-?\d+|true|false|\[[^][]*\]|\{[^{}]*\})`)
	oddValues = []string{"null", "-1", "0", "1", "2", "99", "9000000000000000000", "true", "false", `""`, `"?"`, "[]", "{}", "[{}]", "[null]", "[[]]"}
)

func swapValue(text []byte, place, with uint16) []byte {
	values := jsonValue.FindAllSubmatchIndex(text, -1)
	if place == 0 || len(values) == 0 {
		return text
	}
	at, other := values[int(place)%len(values)], values[int(with/2)%len(values)]
	value := string(text[other[2]:other[3]])
	if with%2 == 0 {
		value = oddValues[int(with/2)%len(oddValues)]
	}
	return fmt.Appendf(nil, "%s%s%s", text[:at[2]], value, text[at[3]:])
}

func FuzzReplay(f *testing.F) {
	results := storedResults(f)
	for i, s := range results {
		var text bytes.Buffer
		if err := json.Compact(&text, s.text); err != nil {
			f.Fatal(err)
		}
		for n := range uint16(20) {
			f.Add(uint8(i), text.Bytes(), 7*n, 3*n)
		}
		f.Add(uint8(i), []byte("xray(P1)=true // a comment\n0: (test oven)\ninvite(#1)"), uint16(0), uint16(0))
	}
	f.Fuzz(func(t *testing.T, about uint8, text []byte, place, with uint16) {
		survives(t, func(ctx context.Context) (*result.Replay, error) {
			saved, err := ken.ParseSaved("saved", swapValue(text, place, with))
			if err != nil {
				return nil, err
			}
			return results[int(about)%len(results)].subject.Replay(ctx, saved, ken.ReplayOptions{Limits: brief})
		})
	})
}
