package main

import (
	"context"
	"errors"
	"sync"
	"time"

	"ken.example/ken"
	"ken.example/ken/internal/support/limit"
	"ken.example/ken/internal/support/parallel"
	"ken.example/ken/result"
)

// After a limit, the command waits so long for work that has not noticed it.
const (
	waitForLoad   = 250 * time.Millisecond
	waitForAnswer = 2 * time.Second
)

// await returns the result of some work, unless it goes on for too long after the context has ended. With
// the memory full it does not wait at all.
func await[T any](ctx context.Context, wait time.Duration, work func() (T, error)) (T, error) {
	late, giveUp := context.WithCancelCause(context.Background())
	defer giveUp(nil)
	defer context.AfterFunc(ctx, func() {
		cause := context.Cause(ctx)
		if _, isFull := errors.AsType[limit.OutOfMemory](cause); isFull {
			wait = 0
		}
		time.AfterFunc(wait, func() { giveUp(cause) })
	})()
	return parallel.Await(late, work)
}

// verdicts keeps what a check has settled, in case it has to be left running at a limit.
type verdicts struct {
	lock    sync.Mutex
	asked   int // how many properties there are; 0 if that is not known
	settled []result.Property
}

func (v *verdicts) expect(asked int) {
	v.lock.Lock()
	defer v.lock.Unlock()
	v.asked = asked
}

func (v *verdicts) add(p result.Property) {
	v.lock.Lock()
	defer v.lock.Unlock()
	v.settled = append(v.settled, p)
}

// salvage returns the result of a check that was left running, or nil if it had settled nothing.
func (v *verdicts) salvage(header result.Header, reason string) *result.Check {
	v.lock.Lock()
	defer v.lock.Unlock()
	if len(v.settled) == 0 {
		return nil
	}
	check := &result.Check{Header: header}
	if len(v.settled) != v.asked {
		check.Reason = reason
	}
	for _, p := range v.settled {
		p.Reason += "; no evidence is shown: " + reason
		check.Properties = append(check.Properties, p)
	}
	return check
}

// load reads an input within the limits, which the readers do not know of.
func load[T any](ctx context.Context, limits ken.Limits, read func(context.Context) (T, error)) (T, error) {
	ctx, stop := limit.Limits{Memory: limits.Memory}.Watch(ctx)
	defer stop()
	return await(ctx, waitForLoad, func() (T, error) { return read(ctx) })
}

// unsettled returns the result of a command that met a limit before it had anything to say. It is nil for a
// command that has no one result.
func unsettled(header result.Header, reason string) result.Result {
	switch header.Command {
	case "check":
		return &result.Check{Header: header, Reason: reason, Properties: []result.Property{}}
	case "graph":
		return &result.Graph{Header: header, Reason: reason}
	case "bounds":
		return &result.Bounds{Header: header, Reason: reason, Bounds: map[string]int{}, Fluents: []result.Bound{}}
	case "plan":
		return &result.Plan{Header: header, Reason: reason, Result: result.Unsettled}
	case "derive":
		return &result.Derivation{Header: header, Reason: reason, Result: result.Unsettled}
	case "tradeoff":
		return &result.Tradeoff{Header: header, Reason: reason, Curve: []result.Point{}}
	case "progress":
		return &result.Progression{Header: header, Reason: reason, Actions: []string{}}
	case "replay":
		return &result.Replay{Header: header, Items: []result.Replayed{{Name: "evidence", Reason: reason}}}
	case "convert":
		return &conversion{Header: header, Reason: reason}
	}
	return nil
}
