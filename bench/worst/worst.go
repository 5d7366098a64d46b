// Package worst generates LLVM modules in the shapes that are hardest for a context-sensitive
// points-to analysis. Each is a whole, correct program whose length is linear in its size.
package worst

import (
	"bufio"
	"fmt"
	"io"
)

// A Case is one shape of program.
type Case struct {
	Name string
	Unit string // what the size counts
	Size int    // a size at which super-linear cost shows

	// Commands are those besides analyze that this shape is hard for, with their flags.
	Commands [][]string

	generate func(m module, n int)
}

// Cases returns every shape.
func Cases() []Case {
	return []Case{
		{Name: "chain", Unit: "calls deep", Size: 10_000, generate: chain},
		{Name: "doubling", Unit: "levels", Size: 10_000, generate: doubling},
		{Name: "component", Unit: "functions", Size: 10_000, generate: component},
		{Name: "globals", Unit: "globals", Size: 100_000, generate: globals},
		{Name: "struct", Unit: "fields", Size: 10_000, generate: wideStruct, Commands: [][]string{{"graph"}}},
		{Name: "indirect", Unit: "targets", Size: 5_000, generate: indirect},
		{
			Name: "classes", Unit: "classes", Size: 3_000, generate: classes,
			Commands: [][]string{{"callgraph"}, {"export", "--share-callees"}},
		},
	}
}

// Write writes the module of size n, which must be positive.
func (c Case) Write(w io.Writer, n int) error {
	m := module{bufio.NewWriter(w)}
	m.printf(`target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
%%node = type { ptr, ptr, i64 }
declare ptr @malloc(i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)`)
	c.generate(m, n)
	return m.Flush()
}

// A module collects lines of IR. Its writer keeps the first error until Flush.
type module struct{ *bufio.Writer }

func (m module) printf(format string, args ...any) {
	fmt.Fprintf(m, format+"\n", args...)
}

// list writes n items with commas between them.
func (m module) list(n int, item func(i int) string) {
	for i := range n - 1 {
		m.printf("%s,", item(i))
	}
	m.printf("%s", item(n-1))
}
