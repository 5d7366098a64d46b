package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// A build is one way to compile the corpus.
type build struct {
	clang, level string
	debug        bool
}

var (
	optimized   = build{clang: "22", level: "2"}
	debuggable  = build{clang: "22", level: "0", debug: true}
	unoptimized = build{clang: "22", level: "0"}
	forPeers    = build{clang: "14", level: "2"} // sea-dsa reads only LLVM 14
)

// flags returns the options of clang, which build-corpus takes too.
func (how build) flags() []string {
	if how.debug {
		return []string{"-O" + how.level, "-g"}
	}
	return []string{"-O" + how.level}
}

func (how build) String() string {
	return fmt.Sprintf("clang %s `%s`", how.clang, strings.Join(how.flags(), " "))
}

// An input is a program as one file of IR.
type input struct {
	name, path   string
	instructions int
	bytes        float64
}

// inputs builds the programs that the corpus lacks, and returns all that were asked for.
func (b *bench) inputs(ctx context.Context, how build, programs ...string) ([]input, error) {
	var inputs []input
	for _, name := range programs {
		command := append([]string{"bench/build-corpus", "-c", how.clang}, how.flags()...)
		var path strings.Builder
		if err := run(ctx, &path, append(command, b.corpus, name)...); err != nil {
			return nil, err
		}
		in, err := readInput(name, strings.TrimSpace(path.String()))
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, in)
	}
	return inputs, nil
}

// readInput measures a file as LLVM prints it, where only an instruction and the end of a switch
// are indented by exactly two spaces.
func readInput(name, path string) (input, error) {
	in := input{name: name, path: path}
	f, err := os.Open(path)
	if err != nil {
		return in, err
	}
	defer f.Close()
	lines := bufio.NewScanner(f)
	lines.Buffer(nil, math.MaxInt)
	for lines.Scan() {
		line := lines.Bytes()
		in.bytes += float64(len(line) + 1)
		if len(line) > 2 && string(line[:2]) == "  " && line[2] != ' ' && line[2] != ']' {
			in.instructions++
		}
	}
	return in, lines.Err()
}

// provedSafe returns the percentage of a program's memory accesses that dsa proves type-safe, or
// nothing if its timed analysis did not finish.
func (b *bench) provedSafe(ctx context.Context, in input, timed sample) (string, error) {
	if timed.outcome != finished {
		return "", nil
	}
	path := filepath.Join(b.scratch, "facts")
	if err := run(ctx, nil, b.dsaCommand("export", in.path, "-o", path)...); err != nil {
		return "", err
	}
	facts, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer facts.Close()
	share, err := safeShare(facts)
	return percent(share), err
}

// safeShare returns the share of the accesses in the output of dsa export that are safe.
func safeShare(facts io.Reader) (float64, error) {
	var safe, all float64
	for decoder := json.NewDecoder(facts); decoder.More(); {
		var fact struct{ Fact, Verdict string }
		if err := decoder.Decode(&fact); err != nil {
			return 0, err
		}
		if fact.Fact == "access" {
			all++
			if fact.Verdict == "safe" {
				safe++
			}
		}
	}
	return safe / all, nil
}
