package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
)

// commands compares export and prune with analyze. The input of prune is the program with all of
// TypeART's calls, so it is compared with an analysis of that file.
func (b *bench) commands(ctx context.Context) error {
	inputs, err := b.inputs(ctx, optimized, b.programs...)
	if err != nil {
		return err
	}
	tracked, pruned := filepath.Join(b.scratch, "tracked.ll"), filepath.Join(b.scratch, "pruned.ll")
	b.header(optimized.String(), "`analyze`", "`export`", "Ratio", "`analyze`, with tracker calls", "`prune`", "Ratio")
	for _, in := range inputs {
		instrument := b.dsaCommand("instrument", in.path, "--tracker=typeart", "--no-prune", "-o", tracked)
		if err := run(ctx, nil, instrument...); err != nil {
			return err
		}
		s := b.compare(ctx,
			b.dsaCommand("analyze", in.path), b.dsaCommand("export", in.path),
			b.dsaCommand("analyze", tracked), b.dsaCommand("prune", tracked, "-o", pruned))
		b.row(in.name, s[0].time(), s[1].time(), s[1].timeOver(s[0]), s[2].time(), s[3].time(), s[3].timeOver(s[2]))
	}
	b.endTable()
	return nil
}

// formats compares every other command and format with the text report, on a small and a large
// program that have debug info.
func (b *bench) formats(ctx context.Context) error {
	inputs, err := b.inputs(ctx, debuggable, "bzip2", "sqlite")
	if err != nil {
		return err
	}
	variants := [][]string{
		{"analyze"},
		{"analyze", "--format=json"},
		{"analyze", "--format=sarif"},
		{"analyze", "--format=html"},
		{"export"},
		{"query", "-q", "points-to main:argv"},
		{"explain", "-v", "main:argv"},
		{"graph", "-f", "main"},
		{"graph", "-f", "main", "--format=json"},
		{"callgraph"},
		{"callgraph", "--format=json"},
		{"types"},
		{"types", "--format=json"},
		{"types", "--format=yaml"},
	}
	titles := []string{debuggable.String()}
	var columns [][]sample
	for _, in := range inputs {
		var commands [][]string
		for _, v := range variants {
			commands = append(commands, b.dsaCommand(v[0], in.path, v[1:]...))
		}
		titles = append(titles, in.name, "Ratio")
		columns = append(columns, b.compare(ctx, commands...))
	}
	b.header(titles...)
	for i, v := range variants {
		cells := []string{"`" + strings.Join(v, " ") + "`"}
		for _, column := range columns {
			cells = append(cells, column[i].time(), column[i].timeOver(column[0]))
		}
		b.row(cells...)
	}
	b.endTable()
	return nil
}

// threads times analyze at several thread counts, and checks that the output does not depend on them.
func (b *bench) threads(ctx context.Context) error {
	inputs, err := b.inputs(ctx, optimized, b.programs...)
	if err != nil {
		return err
	}
	counts := []string{"--threads=1", "--threads=2", "--threads=16"}
	b.header(optimized.String(), "1 thread", "2 threads", "16 threads", "Output")
	for _, in := range inputs {
		var commands [][]string
		digests := map[string]bool{}
		for _, count := range counts {
			commands = append(commands, b.dsaCommand("analyze", in.path, count))
			digest, err := b.digest(ctx, in, count)
			if err != nil {
				return err
			}
			digests[digest] = true
		}
		output := "identical"
		if len(digests) > 1 {
			output = "**differs**"
		}
		s := b.compare(ctx, commands...)
		b.row(in.name, s[0].time(), s[1].time(), s[2].time(), output)
	}
	b.endTable()
	return nil
}

// digest returns a hash of the JSON report and the exported facts of a program.
func (b *bench) digest(ctx context.Context, in input, flag string) (string, error) {
	hash := sha256.New()
	if err := run(ctx, hash, b.dsaCommand("analyze", in.path, "--format=json", flag)...); err != nil {
		return "", err
	}
	err := run(ctx, hash, b.dsaCommand("export", in.path, flag)...)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}
