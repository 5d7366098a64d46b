package driver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/dsa-analysis/dsa/internal/bitcode"
	"github.com/dsa-analysis/dsa/internal/cache"
	"github.com/dsa-analysis/dsa/internal/cmdline"
	"github.com/dsa-analysis/dsa/internal/tool"
)

// A link is a command that links, while it runs.
type link struct {
	*command
	linker     string
	linkerArgs cmdline.Args
	inputs     []*linkArg // linkerArgs with their bitcode, and with the runtime

	allVisible   bool        // see seesAllCode
	separated    bool        // some bitcode is compiled apart from the program's module
	merged       bool        // the linker made the program's module
	needsRuntime atomic.Bool // some code in the link has checks

	cache *cache.Cache
	dir   string       // for temporary files
	files atomic.Int64 // how many there are
}

// link runs a command without -c.
func (c *command) link(ctx context.Context, dir string) error {
	plan := c.plan(ctx, dir)
	if plan == nil {
		return c.runUnchanged(ctx)
	}
	if !strings.Contains(plan.target, "linux") {
		return fmt.Errorf("checked programs run only on Linux, and the target is %s", plan.target)
	}
	if err := plan.runCompiles(ctx, c.args.Has("-v", "--verbose")); err != nil {
		return err
	}
	words, err := cmdline.Expand("", plan.linker[1:])
	if err != nil {
		return err
	}
	l := &link{command: c, linker: plan.linker[0], linkerArgs: parseLinker(words), cache: cache.Open(), dir: dir}
	defer l.cache.Close()
	return l.run(ctx)
}

func (l *link) run(ctx context.Context) error {
	if err := l.readInputs(ctx); err != nil {
		return err
	}
	if reason := l.whyUnchecked(); reason != "" && len(l.inputsWithBitcode()) > 0 {
		l.Logger.Warn().Str("output", l.output()).Msg("built without checks: " + reason)
	}
	l.allVisible = l.seesAllCode()
	if err := l.separate(ctx); err != nil {
		return err
	}
	module, err := l.program(ctx)
	if err != nil {
		return err
	}
	var program generated
	if module != nil {
		program, err = l.generate(ctx, bitcode.Member{Name: l.output(), Data: module}, true)
		if err != nil {
			return err
		}
	}
	if err := l.addRuntime(ctx); err != nil {
		return err
	}
	if err := l.finish(ctx, program); err != nil {
		return err
	}
	if program.writeTypes != nil {
		return l.writeTypeFile(program.writeTypes)
	}
	return nil
}

func (l *link) output() string { return l.linkerArgs.Output() }

func (l *link) isShared() bool { return l.linkerArgs.Has("-shared", "--shared", "-Bshareable") }

// isPartial reports whether the output is an object, for a later link.
func (l *link) isPartial() bool { return l.linkerArgs.Has("-r", "-i", "-Ur", "--relocatable") }

func (l *link) isExecutable() bool { return !l.isShared() && !l.isPartial() }

// finish links the output. The program's object takes the place of the first input with bitcode.
func (l *link) finish(ctx context.Context, program generated) error {
	var object []string
	if program.object != nil {
		path, err := l.writeFile(filepath.Base(l.output())+".o", program.object)
		if err != nil {
			return err
		}
		object = []string{path}
	}
	var words []string
	for _, input := range l.inputs {
		if !hasBitcode(input) {
			words = append(words, input.Arg...)
			continue
		}
		rest, err := l.writeInput(ctx, input, input.native)
		if err != nil {
			return err
		}
		words = slices.Concat(words, object, program.libraries, rest)
		object = nil
		program.libraries = nil
	}
	responseFile, err := l.responseFile(withoutPlugin(words))
	if err != nil {
		return err
	}
	if err := tool.Attached(ctx, l.linker, responseFile).Run(); err != nil {
		return err
	}
	return l.cleanDependencyFile()
}

// cleanDependencyFile takes the temporary files out of the linker's list of what it read.
// A build would find them missing, and link again each time.
func (l *link) cleanDependencyFile() error {
	path := l.linkerArgs.Last("--dependency-file")
	if startOf(path) == nil {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var kept strings.Builder
	for line := range strings.Lines(string(text)) {
		if !strings.Contains(line, l.dir) {
			kept.WriteString(line)
		}
	}
	return os.WriteFile(path, []byte(kept.String()), 0o666)
}
