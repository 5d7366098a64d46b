package tool

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// gracePeriod is how long a program has to remove its files after it is asked to end.
const gracePeriod = 2 * time.Second

// Command is like [exec.CommandContext], but the end of ctx also ends the programs that this one
// started, as a compiler's driver or a wrapper script does. The program cannot read the terminal.
func Command(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.WaitDelay = gracePeriod
	endAsGroup(cmd)
	return cmd
}

// Attached is like [Command] for a program that stands in for dsa: it has dsa's standard streams,
// and may read the terminal.
func Attached(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	cmd.WaitDelay = gracePeriod
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd
}

// A Failure is the error of a program that failed and said why.
type Failure struct {
	Program     string
	Diagnostics string // its standard error
}

func (f *Failure) Error() string { return f.Program + " failed:\n" + f.Diagnostics }

// Run runs cmd with its output going to w. If it fails with diagnostics, the error is a [*Failure].
func Run(cmd *exec.Cmd, w io.Writer) error {
	_, err := RunLogged(cmd, w)
	return err
}

// RunLogged is like [Run], and also returns what the program wrote to standard error.
func RunLogged(cmd *exec.Cmd, w io.Writer) (log string, err error) {
	var stderr bytes.Buffer
	cmd.Stdout = w
	cmd.Stderr = &stderr
	err = cmd.Run()
	log = strings.TrimSpace(stderr.String())
	switch {
	case err == nil:
		return log, nil
	case log != "":
		return log, &Failure{Program: filepath.Base(cmd.Path), Diagnostics: log}
	default:
		return log, fmt.Errorf("cannot run %s: %w", filepath.Base(cmd.Path), err)
	}
}

// Output is like [Run], but returns the output.
func Output(cmd *exec.Cmd) (string, error) {
	var out strings.Builder
	err := Run(cmd, &out)
	return out.String(), err
}

// Spool is like [RunLogged], but collects the output in a temporary file in dir. LLVM writes a few
// kilobytes at a time, and through a pipe each write would cost a switch between the processes.
func Spool(cmd *exec.Cmd, dir string) (output []byte, log string, err error) {
	file, err := os.CreateTemp(dir, "output")
	if err != nil {
		return nil, "", err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	log, err = RunLogged(cmd, file)
	if err != nil {
		return nil, log, err
	}
	output, err = os.ReadFile(file.Name())
	return output, log, err
}

// Operand returns path in a form that no program takes for an option or a response file.
func Operand(path string) string {
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@") {
		return "." + string(filepath.Separator) + path
	}
	return path
}
