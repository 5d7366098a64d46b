package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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
	inputs     []*linkArg // one for each of linkerArgs, until separate replaces some
	libraries  []string   // that the checks need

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

func (l *link) run(ctx context.Context) (err error) {
	l.inputs, err = readInputs(l.linkerArgs)
	if err != nil {
		return err
	}
	if err := l.addRuntime(ctx); err != nil {
		return err
	}
	if err := l.separate(ctx); err != nil {
		return err
	}
	merged, err := l.merge(ctx)
	if err != nil {
		return err
	}
	var program generated
	if merged != nil {
		program, err = l.generate(ctx, bitcode.Member{Name: l.output(), Data: merged}, true)
		if err != nil {
			return err
		}
	}
	if err := l.finish(ctx, program); err != nil {
		return err
	}
	if program.writeTypes != nil {
		return l.writeTypeFile(program.writeTypes)
	}
	return nil
}

func (l *link) output() string {
	return cmp.Or(l.linkerArgs.Last("--output"), l.args.Output(), "a.out")
}

func (l *link) isShared() bool { return l.linkerArgs.Has("-shared", "--shared", "-Bshareable") }

// isPartial reports whether the output is an object, for a later link.
func (l *link) isPartial() bool { return l.linkerArgs.Has("-r", "-i", "-Ur", "--relocatable") }

func (l *link) isExecutable() bool { return !l.isShared() && !l.isPartial() }

// merge has the linker choose and merge the bitcode. It returns nil if the link needs none.
func (l *link) merge(ctx context.Context) ([]byte, error) {
	if !slices.ContainsFunc(l.inputs, hasBitcode) {
		return nil, nil
	}
	var words []string
	for _, input := range l.inputs {
		replaced := []string(input.Arg)
		if hasBitcode(input) {
			var err error
			replaced, err = l.writeInput(ctx, input, slices.Concat(input.pending, input.native))
			if err != nil {
				return nil, err
			}
		}
		words = append(words, replaced...)
	}
	output := filepath.Join(l.dir, "merged.bc")
	words = append(words, l.libraries...)
	words = append(words, "-plugin-opt=O0", "-plugin-opt=emit-llvm", "-o", output)
	responseFile, err := l.responseFile(words)
	if err != nil {
		return nil, err
	}
	cmd := tool.Command(ctx, l.linker, responseFile)
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	log, err := tool.RunLogged(cmd, io.Discard)
	if err == nil && strings.Contains(log, "multiple definition of") {
		// GNU ld would fail at its end, which the plug-in does not let it reach.
		err = &tool.Failure{Program: filepath.Base(l.linker), Diagnostics: log}
	}
	if err != nil {
		return nil, errors.New(l.withoutTempDir(err.Error()))
	}
	if !bitcode.Is(startOf(output)) {
		return nil, nil
	}
	return os.ReadFile(output)
}

func hasBitcode(input *linkArg) bool { return len(input.pending) > 0 }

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
	responseFile, err := l.responseFile(withoutPlugin(append(words, l.libraries...)))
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

// writeInput writes files for the linker to read in place of an input, and returns their paths.
// Those that stand for an archive go in a new one, whose index has the symbols of bitcode too.
func (l *link) writeInput(ctx context.Context, input *linkArg, files []bitcode.Member) ([]string, error) {
	paths := make([]string, len(files))
	for i, file := range files {
		var err error
		paths[i], err = l.writeFile(filepath.Base(file.Name), file.Data)
		if err != nil {
			return nil, err
		}
	}
	if !input.archive || len(files) == 0 {
		return paths, nil
	}
	archive, err := l.newPath(filepath.Base(input.path)) // --exclude-libs goes by this name
	if err != nil {
		return nil, err
	}
	members, err := l.responseFile(paths)
	if err != nil {
		return nil, err
	}
	_, err = l.llvm(ctx, "llvm-ar", "qcs", archive, members)
	return []string{archive}, err
}

// newPath returns the path for a temporary file. Each has a directory of its own, so that it can
// keep the name that the user knows from messages.
func (l *link) newPath(name string) (string, error) {
	dir := filepath.Join(l.dir, strconv.FormatInt(l.files.Add(1), 10))
	return filepath.Join(dir, name), os.Mkdir(dir, 0o700)
}

// withoutTempDir shortens the paths of temporary files in a message to their names.
func (l *link) withoutTempDir(message string) string {
	parts := strings.Split(message, l.dir+"/")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimPrefix(strings.TrimLeft(parts[i], "0123456789"), "/")
	}
	return strings.Join(parts, "")
}

func (l *link) writeFile(name string, data []byte) (string, error) {
	path, err := l.newPath(name)
	if err != nil {
		return "", err
	}
	return path, os.WriteFile(path, data, 0o600)
}

// responseFile returns one word that stands for many, which may not fit on a command line.
func (l *link) responseFile(words []string) (string, error) {
	path, err := l.writeFile("arguments", []byte(cmdline.Join(words)))
	return "@" + path, err
}
