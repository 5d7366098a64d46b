package tracker

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/dsa-analysis/dsa/internal/outfile"
)

// A Run is how a program ended, and what its runtime recorded.
type Run struct {
	Status int       // as a shell gives it
	Signal os.Signal // that ended the program, or nil
	Trace  []byte    // empty if the runtime could not start
}

// Run runs a program on dsa's own standard streams. Until it ends, signals are the program's:
// those from a terminal reach it anyway, and the others are passed on.
func (w *Workshop) Run(program string, args []string) (Run, error) {
	trace := w.path("trace")
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Env = append(os.Environ(), "DSA_TRACE="+trace)

	signals := make(chan os.Signal, 1)
	defer close(signals)
	defer signal.Stop(signals)
	signal.Notify(signals, outfile.Interrupts()...)
	if err := cmd.Start(); err != nil {
		return Run{}, err
	}
	go func() {
		for s := range signals {
			if s == syscall.SIGTERM || s == syscall.SIGHUP {
				_ = cmd.Process.Signal(s) // it may have ended
			}
		}
	}()
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return Run{}, err
	}

	run := Run{Status: cmd.ProcessState.ExitCode()}
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		run.Status, run.Signal = 128+int(status.Signal()), status.Signal()
	}
	var err error
	if run.Trace, err = os.ReadFile(trace); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return run, err
}
