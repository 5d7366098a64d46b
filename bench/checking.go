package main

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/dsa-analysis/dsa/internal/tracker"
)

// A level may go on with more flags for clang.
var (
	// asForRun is what dsa run makes of a source.
	asForRun = build{
		clang: "22", debug: true,
		level: "2 -Xclang -disable-llvm-passes -fno-strict-aliasing -fstandalone-debug",
	}
	sanitized = build{clang: "22", level: "2 -fsanitize=address"}
)

// hasWorkload lists the programs that bench/workload has work for.
var hasWorkload = []string{"bzip2", "lua", "ninja", "sqlite"}

// checking prints what it costs to run a program with its guards checked.
func (b *bench) checking(ctx context.Context) error {
	b.paragraph("Time and peak memory on `bench/workload`, over those of the %s build.", optimized)
	b.header("Program", "Native", "Checked", "`--no-prune`", "`-fsanitize=address`")
	var rows [][]sample
	for _, name := range b.programs {
		if !slices.Contains(hasWorkload, name) {
			continue
		}
		commands, err := b.checkedBuilds(ctx, name)
		if err != nil {
			return err
		}
		samples := b.compare(ctx, commands...)
		native := samples[0]
		cells := []string{name, native.time() + ", " + native.memory()}
		for _, s := range samples[1:] {
			cells = append(cells, s.timeOver(native)+", "+s.memoryOver(native))
		}
		b.row(cells...)
		rows = append(rows, samples)
	}
	if len(rows) > 0 {
		cells := []string{"Geometric mean", ""}
		for column := 1; column < len(rows[0]); column++ {
			cells = append(cells, meanCost(rows, column))
		}
		b.row(cells...)
	}
	b.endTable()
	return nil
}

// meanCost returns the geometric means of a column's time and memory over those of the first column.
func meanCost(rows [][]sample, column int) string {
	mean := sample{seconds: 1, bytes: 1}
	for _, row := range rows {
		if row[0].outcome != finished || row[column].outcome != finished {
			return ""
		}
		mean.seconds *= math.Pow(row[column].seconds/row[0].seconds, 1/float64(len(rows)))
		mean.bytes *= math.Pow(row[column].bytes/row[0].bytes, 1/float64(len(rows)))
	}
	return times(mean.seconds) + ", " + times(mean.bytes)
}

// A variant is one way to build a program.
type variant struct {
	build      build
	instrument []string // the flags of dsa instrument, or nil
	compile    []string
}

var variants = []variant{
	{build: optimized},
	{build: asForRun, instrument: []string{}},
	{build: asForRun, instrument: []string{"--no-prune"}},
	// The checks are in the IR already, and must not be added again.
	{build: sanitized, compile: []string{"-fsanitize=address", "-Xclang", "-disable-llvm-passes"}},
}

// checkedBuilds returns the commands that run the workload on each variant of a program. The variants
// take minutes to build, so they stay in the corpus, under the checksum of dsa.
func (b *bench) checkedBuilds(ctx context.Context, name string) ([][]string, error) {
	dsa, err := os.Open(b.dsa)
	if err != nil {
		return nil, err
	}
	defer dsa.Close()
	checksum := crc32.NewIEEE()
	if _, err := io.Copy(checksum, dsa); err != nil {
		return nil, err
	}

	var commands [][]string
	trace := "DSA_TRACE=" + filepath.Join(b.scratch, "trace")
	for i, v := range variants {
		program := filepath.Join(b.corpus, fmt.Sprintf("%s-%d-%x", name, i, checksum.Sum32()))
		if _, err := os.Stat(program); err != nil {
			if err := b.buildVariant(ctx, name, v, program); err != nil {
				return nil, err
			}
		}
		commands = append(commands, []string{"env", trace, "ASAN_OPTIONS=detect_leaks=0", "bench/workload", name, program})
	}
	return commands, nil
}

func (b *bench) buildVariant(ctx context.Context, name string, v variant, program string) error {
	inputs, err := b.inputs(ctx, v.build, name)
	if err != nil {
		return err
	}
	sources := []string{inputs[0].path}
	if v.instrument != nil {
		module := filepath.Join(b.scratch, "checked.ll")
		command := b.dsaCommand("instrument", sources[0], append(v.instrument, "-o", module)...)
		if err := run(ctx, nil, command...); err != nil {
			return err
		}
		sources = []string{module, filepath.Join(b.scratch, tracker.RuntimeFile)}
	}
	compiler := []string{"clang-" + v.build.clang, "-O2", "-w", "-o", program}
	libraries := []string{"-Wl,--as-needed", "-lstdc++", "-lm"}
	return run(ctx, nil, slices.Concat(compiler, v.compile, sources, libraries)...)
}
