package cli

import (
	"runtime"
	"syscall"
)

// useHugePages asks for huge pages in the start of the heap. Page faults otherwise take a quarter
// of a short run. The block is never touched, and is freed for the allocations that follow.
func useHugePages() {
	_ = syscall.Madvise(make([]byte, firstHeap), syscall.MADV_HUGEPAGE) // only a hint
	runtime.GC()
}
