package ir_test

import (
	"flag"
	"testing"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/load"
)

var benchmarkFile = flag.String("file", "testdata/opaque.ll", "the IR that BenchmarkParse reads")

func BenchmarkParse(b *testing.B) {
	text, err := load.Text(*benchmarkFile)
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := ir.Parse(b.Context(), ir.Source{Name: *benchmarkFile, Text: text}); err != nil {
			b.Fatal(err)
		}
	}
}
