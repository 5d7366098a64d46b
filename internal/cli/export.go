package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/internal/describe"
	"github.com/dsa-analysis/dsa/internal/export"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export INPUT...",
		Short: "Write every fact as JSON Lines",
		Long: `Export writes one JSON object a line: each allocation site, each load and store with the
objects that it may touch and its verdict, each indirect call with its callees and its typed
callees, and each guard with its status.`,
		Example: `  dsa export prog.ll > prog.facts
  dsa export prog.ll | jq 'select(.fact == "call")'`,
	}
	p := a.programFlags(cmd)
	out := outputFlag(cmd)
	p.needsGuards = true
	var options export.Options
	cmd.Flags().BoolVar(&options.ShareCallees, "share-callees", false, "write each set of callees once, and its id in each call")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := p.analyze(cmd.Context(), args)
		if err != nil {
			return err
		}
		return out.write(func(w io.Writer) error { return export.Write(w, describe.New(r), options) })
	}
	return cmd
}
