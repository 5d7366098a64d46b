package analysis_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/load"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// list builds a linked list, and walks it with a recursive function that it calls through a pointer.
const list = `
@visitor = internal global ptr @walk
declare ptr @malloc(i64)

define internal void @walk(ptr %node) {
  %next = load ptr, ptr %node
  call void @walk(ptr %next)
  ret void
}

define i32 @main() {
  %head = call ptr @malloc(i64 8)
  %other = call ptr @malloc(i64 8)
  store ptr %head, ptr %head
  %visit = load ptr, ptr @visitor
  call void %visit(ptr %head)
  ret i32 0
}`

func analyzeList() (r *analysis.Result, main *ir.Function) {
	m, err := ir.Parse(context.Background(), ir.Source{Name: "list.ll", Text: list})
	if err != nil {
		log.Fatal(err)
	}
	r, err = analysis.Analyze(context.Background(), m, analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	id, _ := m.Lookup("main")
	return r, m.Globals[id].Body
}

// Load a file, analyse it, and run the type-safety pass.
func Example() {
	ctx := context.Background()
	m, err := load.Files(ctx, "../testdata/example/events.ll")
	if err != nil {
		log.Fatal(err)
	}
	r, err := analysis.Analyze(ctx, m, analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	report := typesafety.NewReport(r)
	for f := range report.Findings() {
		fmt.Printf("%s: %s conflicts with %s\n", report.Names.Locate(f.A.At), f.A.Type, f.B.Type)
	}
	// Output: events.c:25:17: struct alarm conflicts with struct reading
}

// Analyse a module that llir/llvm built.
func Example_llir() {
	built := llir.NewModule()
	block := built.NewFunc("main", types.Float).NewBlock("")
	cell := block.NewAlloca(types.Double)
	block.NewStore(constant.NewFloat(types.Double, 1), cell)
	half := block.NewLoad(types.Float, block.NewBitCast(cell, types.NewPointer(types.Float)))
	block.NewRet(block.NewFAdd(half, half))

	m, err := load.LLIR(context.Background(), "built", built)
	if err != nil {
		log.Fatal(err)
	}
	r, err := analysis.Analyze(context.Background(), m, analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, site := range r.Sites() {
		fmt.Println(site.Class, typesafety.VerdictOf(site.Status))
	}
	// Output: stack unsafe
}

// Bad input and a cancelled context are errors.
func Example_errors() {
	ctx, cancel := context.WithCancel(context.Background())
	_, err := ir.Parse(ctx, ir.Source{Name: "bad.ll", Text: "@g = global ptr @missing"})
	if fault, ok := errors.AsType[*ir.Error](err); ok {
		fmt.Println(fault.File, fault.Line, fault.Column)
	}

	m, err := ir.Parse(ctx, ir.Source{Name: "list.ll", Text: list})
	if err != nil {
		log.Fatal(err)
	}
	cancel()
	_, err = analysis.Analyze(ctx, m, analysis.Options{})
	fmt.Println(errors.Is(err, context.Canceled))
	// Output:
	// bad.ll 1 17
	// true
}

// A result answers queries from many goroutines.
func ExampleResult_MayAlias() {
	r, main := analyzeList()
	pointer := func(name string) analysis.Pointer {
		v, _ := main.ValueNamed(name)
		return r.Pointer(main.ID, v)
	}
	names := []string{"%head", "%other"}
	answers := make([]bool, len(names))
	var queries sync.WaitGroup
	for i, name := range names {
		queries.Go(func() { answers[i] = r.MayAlias(pointer("%head").Load(), pointer(name)) })
	}
	queries.Wait()
	fmt.Println(answers)
	// Output: [true false]
}

// Order the functions with gonum, callees first.
func ExampleResult_CallGraph() {
	r, _ := analyzeList()
	calls := r.CallGraph()
	for _, component := range topo.TarjanSCC(calls) {
		for _, caller := range component {
			for _, callee := range graph.NodesOf(calls.From(caller.ID())) {
				if e := calls.Edge(caller.ID(), callee.ID()).(*analysis.CallEdge); e.Caller != analysis.Outside {
					globals := r.Module().Globals
					fmt.Println(globals[e.Caller].Name, "calls", globals[e.Callee].Name, len(e.Calls), e.Direct)
				}
			}
		}
	}
	// Output:
	// walk calls walk 1 true
	// main calls malloc 2 true
	// main calls walk 1 false
}

// Find the recursive data structures that a function can reach.
func ExampleGraph_Directed() {
	r, main := analyzeList()
	g := r.Graph(main.ID, analysis.TopDown)
	links := g.Directed()
	for _, component := range topo.TarjanSCC(links) {
		if first := component[0].ID(); len(component) > 1 || links.HasEdgeFromTo(first, first) {
			for _, site := range g.Nodes[first].Objects.Sites {
				fmt.Println(r.Module().Text(site))
			}
		}
	}
	// Output: %head = call ptr @malloc(i64 8)
}
