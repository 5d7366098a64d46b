package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// firstHeap is how far the heap grows before it is first collected.
const firstHeap = 128 << 20

// tuneCollector suits the garbage collector to a short batch job, unless GOGC is set. Most runs
// end before the heap reaches its first goal. A larger heap then grows by a fixed factor, so that
// all collections together cost only a few times as much as the last.
func tuneCollector() {
	const (
		defaultHeap = 4 << 20 // the runtime's first goal at 100 percent
		laterGrowth = 60      // percent
	)
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(100 * firstHeap / defaultHeap)
	useHugePages()
	// Nothing refers to this object, so its cleanup runs after the first collection.
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, laterGrowth)
}
