package model_test

import (
	"path/filepath"
	"runtime"
	"testing"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/markers"
	"github.com/dsa-analysis/dsa/passes/source"
)

// TestPrograms checks the markers of programs that use MPI or libc++, which are only compiled.
func TestPrograms(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the test knows where Debian has the headers on x86-64")
	}
	libraryFlags := map[string]string{".c": "-I/usr/lib/x86_64-linux-gnu/openmpi/include", ".cpp": "-stdlib=libc++"}
	paths, err := filepath.Glob("testdata/programs/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		for _, level := range []string{"-O0", "-O2"} {
			t.Run(filepath.Base(path)+level, func(t *testing.T) {
				t.Parallel()
				checkMarkers(t, testenv.Compile(t, "clang-19", path, "-g", level, libraryFlags[filepath.Ext(path)]))
			})
		}
	}
}

func checkMarkers(t *testing.T, text string) {
	t.Helper()
	m, err := ir.Parse(t.Context(), ir.Source{Name: "program.ll", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	r, err := analysis.Analyze(t.Context(), m, analysis.Options{WholeProgram: true})
	if err != nil {
		t.Fatal(err)
	}
	assertions, err := markers.Check(r)
	if err != nil || len(assertions) == 0 {
		t.Fatalf("%d markers, error %v", len(assertions), err)
	}
	for _, a := range assertions {
		if !a.Holds {
			t.Errorf("%s: %s fails", source.New(m).Locate(a.At), a.Kind)
		}
	}
}
