package main

import (
	"context"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

// parseCommand returns the command with which LLVM reads a file and does nothing else.
func parseCommand(how build, path string) []string {
	return []string{"opt-" + how.clang, "-disable-output", "-disable-verify", path}
}

// parse compares a whole analysis with the time that LLVM takes to read the same file.
func (b *bench) parse(ctx context.Context) error {
	for _, how := range []build{optimized, debuggable} {
		inputs, err := b.inputs(ctx, how, b.programs...)
		if err != nil {
			return err
		}
		ours, theirs, err := b.parseTable(ctx, how, inputs)
		if err != nil {
			return err
		}
		b.meanRatio(inputs, ours, theirs)
		b.phaseTable(b.programs, ours)
	}
	return nil
}

// parseTable prints a row for each input, and returns the samples of dsa and of LLVM.
func (b *bench) parseTable(ctx context.Context, how build, inputs []input) (ours, theirs []sample, err error) {
	b.header(how.String(), "Instructions", "File", "`opt`", "Memory", "`analyze`", "Memory", "`analyze` / `opt`", "Proved safe")
	for _, in := range inputs {
		s := b.compare(ctx, parseCommand(how, in.path), b.dsaCommand("analyze", in.path))
		llvm, dsa := s[0], s[1]
		share, err := b.provedSafe(ctx, in, dsa)
		if err != nil {
			return nil, nil, err
		}
		b.row(in.name, thousands(in.instructions), megabytes(in.bytes),
			llvm.time(), llvm.memory(), dsa.time(), dsa.memory(), dsa.timeOver(llvm), share)
		ours = append(ours, dsa)
		theirs = append(theirs, llvm)
	}
	b.endTable()
	return ours, theirs, nil
}

// meanRatio prints the geometric mean of dsa's time over LLVM's. It leaves out bzip2, where most of
// LLVM's time goes to loading its library.
func (b *bench) meanRatio(inputs []input, ours, theirs []sample) {
	var names []string
	product := 1.0
	for i, in := range inputs {
		if in.name != "bzip2" && ours[i].outcome == finished && theirs[i].outcome == finished {
			names = append(names, in.name)
			product *= ours[i].seconds / theirs[i].seconds
		}
	}
	if len(names) > 0 {
		b.paragraph("Geometric mean of `analyze` / `opt` over %s: **%s**.",
			strings.Join(names, ", "), times(math.Pow(product, 1/float64(len(names)))))
	}
}

// bitcode compares the analysis of bitcode with that of text, and with the time that LLVM takes to load it.
func (b *bench) bitcode(ctx context.Context) error {
	inputs, err := b.inputs(ctx, optimized, b.programs...)
	if err != nil {
		return err
	}
	path := filepath.Join(b.scratch, "program.bc")
	b.header(optimized.String(), "`opt` on bitcode", "`analyze` on bitcode", "Ratio", "`analyze` on text")
	for _, in := range inputs {
		if err := run(ctx, nil, "llvm-as-"+optimized.clang, in.path, "-o", path); err != nil {
			return err
		}
		s := b.compare(ctx, parseCommand(optimized, path), b.dsaCommand("analyze", path), b.dsaCommand("analyze", in.path))
		b.row(in.name, s[0].time(), s[1].time(), s[1].timeOver(s[0]), s[2].time())
	}
	b.endTable()
	return nil
}

// A peer is another points-to analysis.
type peer struct {
	name    string
	command []string // without the input
	bitcode bool     // it is built on an LLVM that cannot read all text of LLVM 14
}

// peers compares dsa with the analyses that were given by path.
func (b *bench) peers(ctx context.Context) error {
	peers := slices.DeleteFunc([]peer{
		// Without an option that asks for output, sea-dsa analyses nothing.
		{name: "sea-dsa", command: []string{b.seaDSA, "--sea-dsa=butd-cs", "--sea-dsa-type-aware", "--sea-dsa-stats"}},
		{name: "SVF Andersen", command: []string{b.svf, "-ander", "-stat=false"}, bitcode: true},
	}, func(p peer) bool { return p.command[0] == "" })
	inputs, err := b.inputs(ctx, forPeers, b.programs...)
	if err != nil {
		return err
	}
	titles := []string{forPeers.String(), "`analyze`", "Memory", "Proved safe"}
	for _, p := range peers {
		titles = append(titles, p.name, "Memory", p.name+" / `analyze`")
	}
	b.header(titles...)
	for _, in := range inputs {
		if err := b.peerRow(ctx, in, peers); err != nil {
			return err
		}
	}
	b.endTable()
	return nil
}

func (b *bench) peerRow(ctx context.Context, in input, peers []peer) error {
	commands := [][]string{b.dsaCommand("analyze", in.path)}
	for _, p := range peers {
		path := in.path
		if p.bitcode {
			path = filepath.Join(b.scratch, "peer.bc")
			if err := run(ctx, nil, "llvm-as-"+forPeers.clang, in.path, "-o", path); err != nil {
				return err
			}
		}
		commands = append(commands, slices.Concat(p.command, []string{path}))
	}
	samples := b.compare(ctx, commands...)
	dsa := samples[0]
	share, err := b.provedSafe(ctx, in, dsa)
	if err != nil {
		return err
	}
	cells := []string{in.name, dsa.time(), dsa.memory(), share}
	for _, s := range samples[1:] {
		cells = append(cells, s.time(), s.memory(), s.timeOver(dsa))
	}
	b.row(cells...)
	return nil
}
