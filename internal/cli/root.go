// Package cli holds the commands of dsa, one in each file, and the flags that they share.
package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/internal/tool"
	"github.com/dsa-analysis/dsa/passes/source"
)

// An exitStatus ends the command with that status and no message.
type exitStatus int

const (
	statusFindings exitStatus = 1 // findings under --fail-on, or a failed marker
	statusBadInput exitStatus = 2 // bad usage or bad input
)

// statusOfSignal is the status that a shell gives a program that a signal ended.
func statusOfSignal(signal syscall.Signal) int { return 128 + int(signal) }

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs the command that os.Args names and returns its exit status.
func Main() int {
	tuneCollector()
	var a app
	root := a.rootCommand()
	root.SetArgs(arguments())
	err := errors.Join(root.Execute(), a.profiler.stop())
	a.cache.Close()
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if interruption, ok := errors.AsType[*tool.Interruption](err); ok {
		return statusOfSignal(interruption.Signal)
	}
	if errors.Is(err, syscall.EPIPE) {
		return statusOfSignal(syscall.SIGPIPE)
	}
	fmt.Fprintln(os.Stderr, message(err))
	return int(statusBadInput)
}

// arguments returns the command line. Run through a link named dsa-cc or dsa-c++, dsa is that
// command, for the builds that want their compiler as one word.
func arguments() []string {
	name := filepath.Base(os.Args[0])
	if name == "dsa-cc" || name == "dsa-c++" {
		return append([]string{strings.TrimPrefix(name, "dsa-")}, os.Args[1:]...)
	}
	return os.Args[1:]
}

// message returns the text of an error. One with a position starts with it, as editors expect.
func message(err error) string {
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	for i, line := range lines {
		lines[i] = source.Printable(strings.ReplaceAll(line, "\t", "  "))
	}
	text := strings.Join(lines, "\n")
	if regexp.MustCompile(`^[^\n:]+:\d+:\d+: `).MatchString(text) {
		return text
	}
	return "dsa: " + text
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "dsa",
		Short: "Data Structure Analysis for LLVM IR, C and C++",
		Long: `dsa builds field- and context-sensitive points-to graphs of a program, reports the
memory that is not used type-safely, and prunes run-time tracker registrations.

An INPUT is a C or C++ source file, LLVM text (.ll), bitcode (.bc), an archive of it, a
file that dsa cc built, or - for standard input. Several inputs are linked. -p reads a
whole project from compile_commands.json.

The exit status is 0 for success, 1 for findings under --fail-on or a failed marker,
and 2 for bad usage or bad input.`,
		Example: `  dsa analyze prog.c
  dsa analyze -p build --format html -o report.html
  make CC="dsa cc" check
  dsa query prog.c -q 'points-to main:p'
  dsa explain prog.c -v prog.c:42
  dsa graph prog.c -f main -o main.svg`,
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.open,
	}
	root.SetFlagErrorFunc(usageError)
	a.addFlags(root)
	root.AddCommand(
		a.analyzeCommand(),
		a.exportCommand(),
		a.checkCommand(),
		a.queryCommand(),
		a.explainCommand(),
		a.graphCommand(),
		a.callgraphCommand(),
		a.typesCommand(),
		a.pruneCommand(),
		a.instrumentCommand(),
		a.runCommand(),
		a.compilerCommand("cc"),
		a.compilerCommand("c++"),
	)
	return root
}

// usageError adds to err where to read about the command's flags and arguments.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w (see '%s --help')", err, cmd.CommandPath())
}

// version returns the version of the module that the binary was built from, and its commit. Go
// records the commit when it builds in a checkout; otherwise the version of an untagged commit ends in it.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" {
		return "(devel)"
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			return fmt.Sprintf("%s (commit %s)", info.Main.Version, setting.Value)
		}
	}
	return info.Main.Version
}
