package driver

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/dsa-analysis/dsa/internal/cmdline"
	"github.com/dsa-analysis/dsa/internal/tool"
)

// A plan is what clang would do for a command that links.
type plan struct {
	target   string     // the triple
	banner   []string   // the lines that -v starts with
	warnings []string   // about the command line
	compiles [][]string // for the sources on the command line
	linker   []string
}

// plan asks clang for its jobs, with their temporary files in dir. It returns nil if they do not
// end in a link: the command may be wrong, or a question such as --version.
func (c *command) plan(ctx context.Context, dir string) *plan {
	cmd := tool.Command(ctx, c.Clang, c.clangWords(append(c.bitcodeFlags(), "-###", "-fno-color-diagnostics")...)...)
	cmd.Env = append(os.Environ(), "TMPDIR="+dir)
	listing, err := tool.RunLogged(cmd, io.Discard)
	if err != nil {
		return nil
	}
	p := new(plan)
	var jobs [][]string
	for line := range strings.SplitSeq(listing, "\n") {
		switch {
		case strings.HasPrefix(line, ` "`):
			job, err := shlex.Split(line)
			if err != nil { // a word has a line break
				return nil
			}
			jobs = append(jobs, job)
		case strings.Contains(line, ": error: "): // before release 17, -### succeeds in spite of errors
			return nil
		case strings.Contains(line, ": warning: "):
			p.warnings = append(p.warnings, line)
		default:
			p.banner = append(p.banner, line)
		}
		if target, ok := strings.CutPrefix(line, "Target: "); ok {
			p.target = target
		}
	}
	if len(jobs) == 0 || isCompile(jobs[len(jobs)-1]) {
		return nil
	}
	p.compiles = jobs[:len(jobs)-1]
	p.linker = jobs[len(jobs)-1]
	return p
}

func isCompile(job []string) bool { return len(job) > 1 && strings.HasPrefix(job[1], "-cc1") }

// runCompiles does all that clang would before it links. Under -v it prints what clang would, since
// CMake and libtool read the system's directories and libraries from that.
func (p *plan) runCompiles(ctx context.Context, verbose bool) error {
	lines := p.warnings
	if verbose {
		lines = slices.Concat(p.banner, p.warnings)
	}
	for _, line := range lines {
		fmt.Fprintln(os.Stderr, line)
	}
	show := func(job []string) {
		if verbose {
			fmt.Fprintf(os.Stderr, " %q %s\n", job[0], cmdline.Join(job[1:]))
		}
	}
	for _, job := range p.compiles {
		show(job)
		if err := tool.Attached(ctx, job[0], job[1:]...).Run(); err != nil {
			return err
		}
	}
	show(withoutPlugin(p.linker))
	return nil
}

// withoutPlugin removes the words that set up link-time optimisation from a linker's command.
func withoutPlugin(words []string) []string {
	var kept []string
	for i, word := range words {
		isValue := i > 0 && words[i-1] == "-plugin"
		if word != "-plugin" && !isValue && !strings.HasPrefix(word, "-plugin-opt=") {
			kept = append(kept, word)
		}
	}
	return kept
}
