package typeart_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/typeart"
)

const runtime = "../prune/testdata/runtime"

func instrument(t *testing.T, text string, opts typeart.Options) (*typeart.Program, error) {
	t.Helper()
	m, err := ir.Parse(t.Context(), ir.Source{Name: "test.ll", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	r, err := analysis.Analyze(t.Context(), m, analysis.Options{NoBounds: true})
	if err != nil {
		t.Fatal(err)
	}
	return typeart.Instrument(r, opts)
}

// verified returns the path of the instrumented module, which LLVM's verifier has passed.
func verified(t *testing.T, clang, text string, opts typeart.Options) (*typeart.Program, string) {
	t.Helper()
	p, err := instrument(t, text, opts)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := p.WriteIR(&out); err != nil {
		t.Fatal(err)
	}
	file := testenv.Write(t, "out.ll", out.String())
	testenv.Run(t, strings.Replace(clang, "clang", "llvm-as", 1), "-o", os.DevNull, file)
	return p, file
}

// TestAnswers runs programs on a stand-in for the runtime, which prints the answer to each look-up.
func TestAnswers(t *testing.T) {
	standIn := filepath.Join(t.TempDir(), "runtime.o")
	testenv.Run(t, "clang", "-w", "-c", "-o", standIn, runtime+"/typeart.c")
	builds := [][]string{{"clang-14", "-O0", "-g"}, {"clang-14", "-O2", "-g0"}, {"clang", "-O0", "-g0"}, {"clang", "-O2", "-g"}}
	for _, name := range []string{"program.cpp", "tails.cpp"} {
		for _, build := range builds {
			t.Run(name+"/"+strings.Join(build, ""), func(t *testing.T) {
				t.Parallel()
				checkAnswers(t, filepath.Join("testdata", name), build, standIn)
			})
		}
	}
}

func checkAnswers(t *testing.T, path string, build []string, standIn string) {
	t.Helper()
	var want strings.Builder
	for _, match := range regexp.MustCompile(` // prints (.*\n)`).FindAllStringSubmatch(testenv.Read(t, path), -1) {
		want.WriteString(match[1])
	}
	clang := build[0]
	plain := testenv.Compile(t, clang, path, build[1], build[2], "-I"+runtime)
	for _, all := range []bool{false, true} {
		p, file := verified(t, clang, plain, typeart.Options{NoPrune: all})
		if all != (p.Registered == p.Sites && p.Unregistered == p.Frees) {
			t.Errorf("with NoPrune %t: %+v", all, p)
		}
		program := filepath.Join(t.TempDir(), "program")
		testenv.Run(t, clang, "-w", "-o", program, file, standIn, "-lstdc++")
		if got := testenv.Run(t, "env", program); got != want.String() {
			t.Errorf("with NoPrune %t, got:\n%s\nwant:\n%s", all, got, &want)
		}
	}
}

func TestUnusualIR(t *testing.T) {
	p, _ := verified(t, "clang", `target datalayout = "e-p:32:32"
@plain = global i32 0
@local = thread_local global i32 0
@far = addrspace(1) global i32 0
declare ptr @malloc(i32)
define ptr @f(i32 %n) {
  %a = alloca [2 x i16], i32 %n
  %b = call ptr @malloc(i32 %n)
  %c = musttail call ptr @malloc(i32 %n)
  ret ptr %c
}`, typeart.Options{NoPrune: true})
	if p.Registered != 3 {
		t.Errorf("%d allocations are registered, want plain, a and b", p.Registered)
	}
}

func TestInstrumentedTwice(t *testing.T) {
	if _, err := instrument(t, "declare void @__typeart_alloc(ptr, i32, i64)", typeart.Options{}); err == nil {
		t.Error("an instrumented module was accepted")
	}
}
