package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/bench/worst"
)

// scaling times each worst case at its size, at a tenth of it and at ten times it. The modules stay
// in the corpus directory, for profiling.
func (b *bench) scaling(ctx context.Context) error {
	if err := os.MkdirAll(b.corpus, 0o777); err != nil {
		return err
	}
	b.header("Case", "Size", "Time", "Memory", "Time / row above", "Memory / row above")
	for _, c := range worst.Cases() {
		sizes := []int{c.Size / 10, c.Size, c.Size * 10}
		var paths []string
		for _, n := range sizes {
			path := filepath.Join(b.corpus, fmt.Sprintf("%s-%d.ll", c.Name, n))
			if err := writeCase(path, c, n); err != nil {
				return err
			}
			paths = append(paths, path)
		}
		for _, command := range slices.Concat([][]string{{"analyze"}}, c.Commands) {
			var runs [][]string
			for _, path := range paths {
				runs = append(runs, b.dsaCommand(command[0], path, command[1:]...))
			}
			title := fmt.Sprintf("%s, `%s`", c.Name, strings.Join(command, " "))
			b.growthRows(title, c.Unit, sizes, b.compare(ctx, runs...))
		}
	}
	b.endTable()
	return nil
}

// growthRows prints a row for each size, and compares it with the one before.
func (b *bench) growthRows(title, unit string, sizes []int, samples []sample) {
	above := sample{outcome: failed}
	for i, s := range samples {
		b.row(title, fmt.Sprint(sizes[i], " ", unit), s.time(), s.memory(), s.timeOver(above), s.memoryOver(above))
		title = ""
		above = s
	}
}

func writeCase(path string, c worst.Case, n int) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(c.Write(f, n), f.Close())
}

// large compares a C++ program of millions of instructions with a smaller one.
func (b *bench) large(ctx context.Context) error {
	inputs, err := b.inputs(ctx, unoptimized, "ninja", "doxygen")
	if err != nil {
		return err
	}
	samples, _, err := b.parseTable(ctx, unoptimized, inputs)
	if err != nil {
		return err
	}
	small, large := inputs[0], inputs[1]
	if from, to := samples[0], samples[1]; from.outcome == finished && to.outcome == finished {
		decades := math.Log10(float64(large.instructions) / float64(small.instructions))
		b.paragraph("From %s to %s, ten times the instructions cost %s the time and %s the memory.\n"+
			"%[2]s takes **%.0[5]f bytes** an instruction beyond the size of its file.", small.name, large.name,
			times(math.Pow(to.seconds/from.seconds, 1/decades)), times(math.Pow(to.bytes/from.bytes, 1/decades)),
			(to.bytes-large.bytes)/float64(large.instructions))
	}
	b.phaseTable([]string{small.name, large.name}, samples)
	return nil
}
