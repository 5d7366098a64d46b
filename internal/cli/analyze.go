package cli

import (
	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/internal/report"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

func (a *app) analyzeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze INPUT...",
		Short: "Report type errors, and the memory that is not used type-safely",
		Long: `Analyze reports the places where the program uses something as the wrong type. It also gives
each object, field and access a verdict: safe, unsafe or unknown, and lists what is not safe
by its root cause.

A finding with a label, such as what C and C++ allow, is shown only with --all. So is one that is
in the baseline, in a file that --ignore matches, or on or below a comment with "dsa: ignore".`,
		Example: `  dsa analyze prog.c
  dsa analyze --whole-program --limit 30 prog.ll
  dsa analyze -p build -o report.html
  dsa analyze -p build --baseline known.json --update-baseline
  dsa analyze -p build --baseline known.json --fail-on unsafe -o dsa.sarif`,
	}
	program := a.programFlags(cmd)
	program.needsGuards = true
	findings := a.addFindingFlags(cmd, outputFlag(cmd),
		"exit with status 1 on a finding that has no label and is not suppressed; unknown: on an unknown verdict too", "unknown")
	objects := cmd.Flags().Bool("objects", false, "in text, list every object with its verdict")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := findings.options()
		if err != nil {
			return err
		}
		options.Objects = *objects
		result, err := program.analyze(cmd.Context(), args)
		if err != nil {
			return err
		}
		options.Unseen = program.known.Unseen
		defer a.phase("report")()
		verdicts := typesafety.NewReport(result)
		failed, err := findings.write(report.Static(verdicts, options))
		if err != nil {
			return err
		}
		if failed || *findings.failOn == "unknown" && len(verdicts.Gaps) > 0 {
			return statusFindings
		}
		return nil
	}
	return cmd
}
