package tracker

import (
	"context"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/dsa-analysis/dsa/internal/outfile"
	"github.com/dsa-analysis/dsa/internal/tool"
)

// An Ending is how a program ended.
type Ending struct {
	Status int       // as a shell gives it
	Signal os.Signal // that ended the program, or nil
}

// Run runs a program on dsa's own standard streams. Until it ends, signals are the program's:
// those from a terminal reach it anyway, and the others are passed on.
func (w *Workshop) Run(program string, args []string) (Ending, error) {
	// A process that cannot reach the trace says so here. The name is as in the runtime's tell_supervisor.
	alarm, err := net.ListenPacket("unixgram", "@"+filepath.Base(w.dir))
	if err != nil {
		return Ending{}, err
	}
	w.alarm = alarm

	cmd := exec.Command(program, args...)
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr

	signals := make(chan os.Signal, 1)
	defer close(signals)
	defer signal.Stop(signals)
	signal.Notify(signals, outfile.Interrupts()...)
	if err := cmd.Start(); err != nil {
		return Ending{}, err
	}
	go func() {
		for s := range signals {
			if s == syscall.SIGTERM || s == syscall.SIGHUP {
				_ = cmd.Process.Signal(s) // it may have ended
			}
		}
	}()
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return Ending{}, err
	}
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return Ending{Status: 128 + int(status.Signal()), Signal: status.Signal()}, nil
	}
	return Ending{Status: cmd.ProcessState.ExitCode()}, nil
}

// Await waits until no process runs the program any more: one that has forked may outlive its parent,
// and may still find something. It calls slow if that takes a while. It reports false if ctx ends first.
func (w *Workshop) Await(ctx context.Context, program string, slow func()) (bool, error) {
	const patience = 2 * time.Second
	defer time.AfterFunc(patience, slow).Stop()

	ended := make(chan error, 1)
	go func() { ended <- w.awaitProcesses(ctx, program) }()
	select {
	case err := <-ended:
		return ctx.Err() == nil || !isRunning(program), err
	case <-ctx.Done():
		// The signal may be the one that ended the program.
		return !isRunning(program), nil
	}
}

// awaitProcesses asks in two ways, each of which has a gap. A process holds a lock on the trace except
// while it starts the program again, and the list of processes misses one that forks and ends while it
// is read. So both must find nothing several times in a row.
func (w *Workshop) awaitProcesses(ctx context.Context, program string) error {
	const rounds, pause = 3, 10 * time.Millisecond
	for quiet := 0; quiet < rounds && ctx.Err() == nil; {
		if err := w.awaitLock(); err != nil {
			return err
		}
		quiet++
		if isRunning(program) {
			quiet = 0
			time.Sleep(pause)
		}
	}
	return nil
}

// Unchecked reports whether some process of the program gave up because it could not be checked.
func (w *Workshop) Unchecked() bool {
	// Its message would come before this one, for which a full queue has no room.
	const allClear = '.'
	_ = w.alarm.SetDeadline(time.Now().Add(time.Minute)) // a socket takes a deadline
	if _, err := w.alarm.WriteTo([]byte{allClear}, w.alarm.LocalAddr()); err != nil {
		return true
	}
	first := []byte{0}
	_, _, err := w.alarm.ReadFrom(first)
	return err != nil || first[0] != allClear
}

func (w *Workshop) awaitLock() error {
	f, err := lockedfile.OpenFile(w.trace, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	return f.Close()
}

func isRunning(program string) bool {
	links, _ := filepath.Glob("/proc/[0-9]*/exe") // the pattern is well formed
	return slices.ContainsFunc(links, func(link string) bool { return tool.SameFile(link, program) })
}
