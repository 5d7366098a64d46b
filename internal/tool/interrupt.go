package tool

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/dsa-analysis/dsa/internal/outfile"
)

// An Interruption is the error of work that a signal cut short.
type Interruption struct {
	Signal syscall.Signal
}

func (i *Interruption) Error() string { return "interrupted: " + i.Signal.String() }

// Interruptible runs work. Meanwhile a signal that would end dsa cancels the context instead, so that
// work can end its programs and remove its files. If work then fails, the error is an [*Interruption].
func Interruptible(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, outfile.Interrupts()...)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		if received, ok := (<-signals).(syscall.Signal); ok {
			cancel(&Interruption{Signal: received})
		}
	}()

	err := work(ctx)

	signal.Stop(signals)
	close(signals)
	<-watched
	if interruption, ok := errors.AsType[*Interruption](context.Cause(ctx)); ok && err != nil {
		return interruption
	}
	return err
}

// InTempDir runs work as [Interruptible] does, with a new directory that is removed afterwards.
func InTempDir(ctx context.Context, work func(ctx context.Context, dir string) error) error {
	return Interruptible(ctx, func(ctx context.Context) error {
		parent, err := filepath.Abs(os.TempDir()) // programs may run in other directories
		if err != nil {
			return err
		}
		dir, err := os.MkdirTemp(parent, "dsa-")
		if err != nil {
			return err
		}
		return errors.Join(work(ctx, dir), os.RemoveAll(dir))
	})
}
