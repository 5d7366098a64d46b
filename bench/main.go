// Bench times dsa beside LLVM's parser and other analyses, and prints tables in Markdown.
//
// Run it from the root of the repository, on Debian:
//
//	go run ./bench [flags] [TABLE...]
//
// It builds dsa, and those programs of the corpus that are not yet in the corpus directory.
// docs/performance.md describes the tables and the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dsa-analysis/dsa/internal/tool"
)

// A bench is the settings and the state of one run.
type bench struct {
	timer
	out      io.Writer
	corpus   string // the directory of the programs' IR
	scratch  string // a directory that lasts as long as the run
	programs []string
	dsa      string
	seaDSA   string
	svf      string
}

// A section prints one heading and its tables.
type section struct {
	name, title string
	print       func(*bench, context.Context) error
}

func sections() []section {
	return []section{
		{"parse", "Against LLVM's parser", (*bench).parse},
		{"peers", "Against other analyses", (*bench).peers},
		{"commands", "Export and prune", (*bench).commands},
		{"formats", "Other commands and formats", (*bench).formats},
		{"bitcode", "Bitcode", (*bench).bitcode},
		{"scaling", "Generated worst cases", (*bench).scaling},
		{"large", "A large C++ program", (*bench).large},
		{"findings", "Findings and typed callees", (*bench).findings},
		{"checking", "Checking at run time", (*bench).checking},
		{"threads", "Threads", (*bench).threads},
	}
}

func main() {
	log.SetFlags(0)
	b := &bench{out: os.Stdout}
	flag.StringVar(&b.corpus, "corpus", filepath.Join(os.TempDir(), "dsa-corpus"), "keep the corpus in `DIR`")
	flag.StringVar(&b.seaDSA, "sea-dsa", "", "compare with the seadsa program at `PATH`")
	flag.StringVar(&b.svf, "svf", "", "compare with SVF's wpa program at `PATH`")
	flag.IntVar(&b.runs, "runs", 5, "take the median of `N` runs")
	flag.DurationVar(&b.limit, "limit", 20*time.Second,
		"stop a command after this `TIME`, and repeat it only until it has used as much")
	programs := flag.String("programs", "bzip2,lua,ninja,sqlite,redis,cpython", "measure the programs in `LIST`")
	flag.Usage = usage
	flag.Parse()
	b.programs = strings.Split(*programs, ",")
	if err := b.main(flag.Args()); err != nil {
		log.Fatal("bench: ", err)
	}
}

func usage() {
	log.Print("Usage: go run ./bench [flags] [TABLE...]\n\nTables (default: all):")
	for _, s := range sections() {
		log.Printf("  %-9s %s", s.name, s.title)
	}
	log.Print("\nFlags:")
	flag.PrintDefaults()
}

// main prints the named sections.
func (b *bench) main(names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	if b.runs < 1 || b.limit <= 0 {
		return errors.New("-runs and -limit must be positive")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b.scratch, err = os.MkdirTemp("", "dsa-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	// A cached result would time the cache.
	if err := os.Setenv("DSA_CACHE", "off"); err != nil {
		return err
	}
	b.dsa = filepath.Join(b.scratch, "dsa")
	if err := run(ctx, nil, "go", "build", "-o", b.dsa, "./cmd/dsa"); err != nil {
		return err
	}
	for _, s := range chosen {
		fmt.Fprintf(b.out, "## %s\n\n", s.title)
		if err := errors.Join(s.print(b, ctx), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// choose returns the sections with the given names, or all of them if there is none.
func choose(names []string) ([]section, error) {
	all := sections()
	if len(names) == 0 {
		return all, nil
	}
	var chosen []section
	for _, name := range names {
		i := slices.IndexFunc(all, func(s section) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no table is named %q (see -help)", name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

// run runs a command that is not timed.
func run(ctx context.Context, stdout io.Writer, command ...string) error {
	return tool.Run(exec.CommandContext(ctx, command[0], command[1:]...), stdout)
}

// dsaCommand returns the command line of a dsa command that logs its phases.
func (b *bench) dsaCommand(name, input string, flags ...string) []string {
	return append([]string{b.dsa, name, input, "--whole-program", "--log-level=info"}, flags...)
}
