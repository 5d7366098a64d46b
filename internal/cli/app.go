package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/internal/cache"
)

// An app is the state that all commands share: the global flags, the log, the progress line and the cache.
type app struct {
	log      zerolog.Logger
	progress progress
	profiler profiler
	cache    *cache.Cache // nil until a command needs it

	threads  int
	logLevel *string
}

// maxThreads keeps a slip of the finger in --threads from exhausting memory.
const maxThreads = 1024

func (a *app) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.IntVarP(&a.threads, "threads", "j", 0, "use at most `N` threads (default: all cores)")
	a.logLevel = addChoice(root, flags, "log-level", "what to log on standard error; info has phase times",
		"warn", "error", "info", "debug")
	addConfigFlag(flags)
	a.profiler.addFlags(flags)
}

// open applies the global flags before a command runs.
func (a *app) open(cmd *cobra.Command, args []string) error {
	if err := applyConfig(cmd, args); err != nil {
		return err
	}
	if a.threads < 0 || a.threads > maxThreads {
		return usageError(cmd, fmt.Errorf("--threads takes a number from 1 to %d", maxThreads))
	}
	if a.threads > 0 {
		runtime.GOMAXPROCS(a.threads)
	}
	return errors.Join(checkOutput(cmd, args), a.openLog(), a.profiler.start())
}

// openCache returns the cache, which stays open until the command ends.
func (a *app) openCache() *cache.Cache {
	if a.cache == nil {
		a.cache = cache.Open()
	}
	return a.cache
}

func (a *app) openLog() error {
	level, err := zerolog.ParseLevel(*a.logLevel)
	if err != nil {
		return err
	}
	a.log = zerolog.New(&a.progress).Level(level)
	if isTerminal(os.Stderr) {
		a.log = a.log.Output(zerolog.ConsoleWriter{
			Out:          &a.progress,
			NoColor:      !hasColor(os.Stderr),
			PartsExclude: []string{zerolog.TimestampFieldName},
		})
	}
	return nil
}

// phase shows the name of a step on the progress line, and logs its time when it ends:
//
//	defer a.phase("parse")()
func (a *app) phase(name string) (end func()) {
	start := time.Now()
	hide := a.progress.show(name)
	return func() {
		hide()
		a.log.Info().Str("phase", name).Dur("ms", time.Since(start)).Send()
	}
}

func isTerminal(f *os.File) bool { return isatty.IsTerminal(f.Fd()) }

// hasEscapes reports whether f is a terminal that understands escape sequences.
func hasEscapes(f *os.File) bool { return isTerminal(f) && os.Getenv("TERM") != "dumb" }

// hasColor reports whether text written to f may be coloured.
func hasColor(f *os.File) bool { return hasEscapes(f) && os.Getenv("NO_COLOR") == "" }
