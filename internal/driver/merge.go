package driver

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/internal/bitcode"
	"github.com/dsa-analysis/dsa/internal/tool"
)

// program returns the bitcode that the link needs as one module, or nil if it needs none.
func (l *link) program(ctx context.Context) ([]byte, error) {
	inputs := l.inputsWithBitcode()
	if len(inputs) == 0 {
		return nil, nil
	}
	// One object needs no merging. That keeps the probes of configure quick, and keeps their answers:
	// a merge lets the optimiser drop a function that nothing calls, and its undefined symbols with it.
	if first := inputs[0]; len(inputs) == 1 && !first.archive && len(first.pending) == 1 {
		return first.pending[0].Data, nil
	}
	l.merged = true
	return l.merge(ctx)
}

// merge has the linker choose and merge the bitcode. It returns nil if the link needs none.
func (l *link) merge(ctx context.Context) ([]byte, error) {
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
	words = append(words, "--unresolved-symbols=ignore-all") // the second run finds them, with the runtime there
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
