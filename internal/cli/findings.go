package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/internal/glob"
	"github.com/dsa-analysis/dsa/internal/input"
	"github.com/dsa-analysis/dsa/internal/outfile"
	"github.com/dsa-analysis/dsa/internal/report"
)

// findingFlags are the flags of the commands that write findings.
type findingFlags struct {
	app *app
	cmd *cobra.Command
	out *output

	format         func() string
	all            bool
	limit          uint16
	failOn         *string
	baseline       string
	updateBaseline bool
	ignore         []string
}

// addFindingFlags adds them to a command. Besides "unsafe" and "never", --fail-on takes the given words.
func (a *app) addFindingFlags(cmd *cobra.Command, out *output, failOnUsage string, failOnWords ...string) *findingFlags {
	f := &findingFlags{app: a, cmd: cmd, out: out, format: out.formatFlag(cmd, report.Formats()...)}
	flags := cmd.Flags()
	flags.BoolVar(&f.all, "all", false, "cut no list short, and show the findings that have a label or are suppressed")
	flags.Uint16Var(&f.limit, "limit", 0, "show the strongest `N` findings")
	flags.StringVar(&f.baseline, "baseline", "", "suppress the findings that the earlier JSON report `FILE` has")
	flags.BoolVar(&f.updateBaseline, "update-baseline", false, "accept today's findings: write them to the file of --baseline")
	flags.StringArrayVar(&f.ignore, "ignore", nil, "suppress the findings in files that match `GLOB`; they are still analysed")
	words := append([]string{"", "unsafe"}, failOnWords...)
	f.failOn = choiceFlag(cmd, "fail-on", failOnUsage, append(words, "never")...)
	return f
}

// options checks the flags and reads the baseline. Call it before any long work, so that a mistake
// in them costs none.
func (f *findingFlags) options() (report.Options, error) {
	options := report.Options{
		Format:  f.format(),
		Version: version(),
		Color:   f.out.color(),
		All:     f.all,
		Limit:   int(f.limit),
		Ignore:  f.ignore,
	}
	for _, pattern := range f.ignore {
		if err := glob.Check(pattern); err != nil {
			return options, fmt.Errorf("--ignore %s: %w", pattern, err)
		}
	}
	config, err := configPath(f.cmd)
	if err != nil {
		return options, err
	}
	options.ProjectDir = filepath.Dir(config)
	options.Baseline, err = f.readBaseline()
	return options, err
}

// readBaseline returns nil if there is no baseline to compare with.
func (f *findingFlags) readBaseline() (*report.Baseline, error) {
	if f.baseline == "" {
		if f.updateBaseline {
			return nil, usageError(f.cmd, errors.New("--update-baseline needs --baseline FILE"))
		}
		return nil, nil
	}
	if f.format() != "json" && input.Spare(f.baseline, f.out.path) != nil {
		return nil, fmt.Errorf("-o would overwrite the baseline %s", f.baseline)
	}
	// An old baseline is read even to be replaced, so that a slip of the finger replaces no other file.
	info, err := os.Stat(f.baseline)
	isMissing := errors.Is(err, fs.ErrNotExist)
	switch {
	case f.updateBaseline && (isMissing || err == nil && info.Size() == 0):
		return new(report.Baseline), nil
	case isMissing:
		return nil, fmt.Errorf("the baseline %s does not exist: --update-baseline writes it", f.baseline)
	}
	baseline, err := report.ReadBaseline(f.baseline)
	if err == nil && baseline.Truncated {
		f.app.log.Warn().Str("baseline", f.baseline).Msg("the baseline was cut by --limit: what it left out counts as new")
	}
	return baseline, err
}

// write writes a report, and reports whether its findings should fail the command.
func (f *findingFlags) write(r *report.Report) (failed bool, err error) {
	if err := f.out.write(r.Write); err != nil {
		return false, err
	}
	if f.updateBaseline {
		return false, f.writeBaseline(r)
	}
	return *f.failOn != "" && *f.failOn != "never" && r.HasFindings(), nil
}

func (f *findingFlags) writeBaseline(r *report.Report) error {
	var accepted int
	err := outfile.Write(f.baseline, func(w io.Writer) (err error) {
		accepted, err = r.WriteBaseline(w)
		return err
	})
	if err == nil {
		fmt.Fprintf(os.Stderr, "dsa: wrote the baseline %s. Findings in it: %d.\n", f.baseline, accepted)
	}
	return err
}
