package limit

import (
	"context"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
)

// DefaultMemory returns half of what the machine, its cgroup and ulimit allow.
var DefaultMemory = sync.OnceValue(func() int64 {
	total, err := memlimit.FromSystem()
	if err != nil {
		total = 4 << 30
	}
	if allowed, err := memlimit.FromCgroup(); err == nil {
		total = min(total, allowed)
	}
	return int64(max(min(total, addressSpace())/2, 1))
})

// Heap returns the bytes of the process's heap, garbage included.
func Heap() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// OutOfMemory is the error of work that needs more than this budget.
type OutOfMemory int64

func (budget OutOfMemory) Error() string {
	return fmt.Sprintf("out of memory at %s", humanize.IBytes(uint64(budget)))
}

// heapBudget leaves room for the program itself.
func (l Limits) heapBudget() int64 { return l.Memory - min(l.Memory/8, 8<<20) }

// CheckMemory returns an error unless the given number of further bytes would fit.
func (l Limits) CheckMemory(more int64) error {
	budget := l.heapBudget()
	if Heap()+more <= budget {
		return nil
	}
	// The margin keeps a run that is nearly full from doing nothing but collect garbage.
	if runtime.GC(); Heap()+more <= budget-budget/8 {
		return nil
	}
	return OutOfMemory(l.Memory)
}

// watcher ends a context when the heap is full.
type watcher struct {
	Limits
	slack     int64
	suspended atomic.Int32 // by so many watches inside it
}

type watcherKey struct{}

// Watch returns a context that ends when the heap outgrows the limit.
//
// Watches nest, and only the innermost acts: one on ctx itself is suspended until this one is released. So when one
// search fills the memory, it alone ends, and the question that it is part of goes on with the others.
func (l Limits) Watch(ctx context.Context) (context.Context, context.CancelFunc) {
	return (&watcher{Limits: l}).start(ctx)
}

// WatchWithSlack is Watch with an eighth more memory, for drawing conclusions from a search that has used it all.
func (l Limits) WatchWithSlack(ctx context.Context) (context.Context, context.CancelFunc) {
	return (&watcher{Limits: l, slack: l.Memory / 8}).start(ctx)
}

func (w *watcher) start(ctx context.Context) (context.Context, context.CancelFunc) {
	resume := SuspendWatch(ctx)
	ctx, cancel := context.WithCancelCause(context.WithValue(ctx, watcherKey{}, w))
	go func() {
		ticker := time.NewTicker(5 * time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			if w.suspended.Load() > 0 {
				continue
			}
			if err := w.CheckMemory(-w.slack); err != nil && w.suspended.Load() == 0 {
				cancel(err)
			}
		}
	}()
	return ctx, func() {
		cancel(nil)
		resume()
	}
}

// SuspendWatch keeps the watch on a context from acting, for work that puts a watch on each of its parts.
func SuspendWatch(ctx context.Context) (resume func()) {
	w, watched := ctx.Value(watcherKey{}).(*watcher)
	if !watched {
		return func() {}
	}
	w.suspended.Add(1)
	return sync.OnceFunc(func() { w.suspended.Add(-1) })
}

// Afford returns an error unless so many more bytes fit under the watch on a context. It is for an
// allocation so large that the watch would notice too late.
func Afford(ctx context.Context, bytes int64) error {
	if w, watched := ctx.Value(watcherKey{}).(*watcher); watched {
		return w.CheckMemory(bytes - w.slack)
	}
	return nil
}

// WatchSearch returns a context for a search, and one with looser limits for the proof of what it finds. An answer found
// just before a limit is still worth proving.
func (l Limits) WatchSearch(ctx context.Context) (search, proof context.Context, stop context.CancelFunc) {
	late, cancel := WithGrace(ctx)
	proof, stopProof := l.WatchWithSlack(late)
	search, stopSearch := l.Watch(ctx)
	return search, proof, func() {
		stopSearch()
		stopProof()
		cancel()
	}
}
