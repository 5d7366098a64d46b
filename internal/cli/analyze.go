package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/internal/report"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

func (a *app) analyzeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze INPUT...",
		Short: "Report the memory that is not used type-safely",
		Long: `Analyze gives each object, field and access a verdict: safe, unsafe or unknown. It reports
a summary, the strongest findings, and the unseen code that costs the most verdicts.

What C and C++ allow, such as unions and character access, and what the compiler made
keep their verdict, but are shown only with --all.`,
		Example: `  dsa analyze prog.c
  dsa analyze --whole-program --limit 30 prog.ll
  dsa analyze -p build -o report.html
  dsa analyze -p build --format sarif --fail-on unsafe > dsa.sarif`,
	}
	p, out := a.programFlags(cmd), outputFlag(cmd)
	style := reportFlags(cmd, out)
	objects := cmd.Flags().Bool("objects", false, "in text, list every object with its verdict")
	failOn := choiceFlag(cmd, "fail-on", "exit with status 1 on a finding without a label; unknown: on an unknown verdict too",
		"", "unsafe", "unknown")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := p.analyze(cmd.Context(), args)
		if err != nil {
			return err
		}
		defer a.phase("report")()
		verdicts, opts := typesafety.NewReport(r), style.options()
		opts.Objects = *objects
		if err := out.write(func(w io.Writer) error { return report.Static(verdicts).Write(w, opts) }); err != nil {
			return err
		}
		if *failOn == "unknown" && len(verdicts.Gaps) > 0 || *failOn != "" && hasFinding(verdicts, opts.All) {
			return statusFindings
		}
		return nil
	}
	return cmd
}

func hasFinding(r *typesafety.Report, labelledToo bool) bool {
	for f := range r.Findings() {
		if labelledToo || f.Label == typesafety.NoLabel {
			return true
		}
	}
	return false
}

// A reportStyle is the flags of the commands that write findings.
type reportStyle struct {
	out    *output
	format func() string
	all    bool
	limit  uint16
}

// reportFlags adds --format, --all and --limit.
func reportFlags(cmd *cobra.Command, out *output) *reportStyle {
	s := &reportStyle{out: out, format: out.formatFlag(cmd, report.Formats()...)}
	cmd.Flags().BoolVar(&s.all, "all", false, "show every finding, also what the language allows or the compiler made")
	cmd.Flags().Uint16Var(&s.limit, "limit", 0, "show the strongest `N` findings in full")
	return s
}

func (s *reportStyle) options() report.Options {
	return report.Options{Format: s.format(), Version: version(), Color: s.out.color(), All: s.all, Limit: int(s.limit)}
}
