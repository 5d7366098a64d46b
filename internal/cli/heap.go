package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// firstHeap is how far the heap grows before it is first collected.
const firstHeap = 128 << 20

// tuneCollector suits the garbage collector to a short batch job, unless GOGC is set. Most runs
// end before the heap reaches its first goal. A larger one then grows by ever smaller factors.
func tuneCollector() {
	const (
		defaultHeap = 4 << 20 // the runtime's first goal at 100 percent
		leastGrowth = 10      // percent
	)
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(100 * firstHeap / defaultHeap)
	useHugePages()
	var afterCollection func(live []metrics.Sample)
	afterCollection = func(live []metrics.Sample) {
		metrics.Read(live)
		debug.SetGCPercent(int(min(max(75*firstHeap/max(live[0].Value.Uint64(), 1), leastGrowth), 60)))
		runtime.AddCleanup(new(*byte), afterCollection, live)
	}
	runtime.AddCleanup(new(*byte), afterCollection, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}
