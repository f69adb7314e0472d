// Package parallel spreads independent work over the cores. Results go by index, so their order
// never depends on the number of cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work for 0..n-1.
func For(n int, work func(i int)) {
	ForWith(n, func(i int, _ *struct{}) { work(i) })
}

// Do runs some tasks.
func Do(tasks ...func()) { For(len(tasks), func(i int) { tasks[i]() }) }

// ForWith also gives each call a scratch value that no other call is using.
func ForWith[Scratch any](n int, work func(i int, scratch *Scratch)) {
	var next atomic.Int64
	workers := min(n, runtime.GOMAXPROCS(0))
	drain := func() {
		// Batches keep the cores from fighting over the counter, and from waiting for work that neighbours share.
		batch, scratch := max(1, min(64, n/(8*workers))), new(Scratch)
		for end := int(next.Add(int64(batch))); end-batch < n; end = int(next.Add(int64(batch))) {
			for i := end - batch; i < min(end, n); i++ {
				work(i, scratch)
			}
		}
	}
	var others sync.WaitGroup
	for range workers - 1 {
		others.Go(drain)
	}
	if n > 0 {
		drain()
	}
	others.Wait()
}
