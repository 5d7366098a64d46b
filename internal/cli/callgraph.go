package cli

import (
	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/internal/draw"
	"github.com/dsa-analysis/dsa/ir"
)

func (a *app) callgraphCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "callgraph INPUT... [-f FUNCTION]",
		Short: "Draw the call graph, with indirect calls resolved",
		Long: `Callgraph draws which function may call which. A dashed arrow leads to a typed callee of a call
through a pointer or a library's callback: a function that it can run as long as every guard
holds. JSON also has the callees that rest on no guard. A function is white if it has no body,
and grey if nothing reaches it. SVG needs Graphviz.`,
		Example: `  dsa callgraph prog.c -o calls.svg
  dsa callgraph -p build -f parse --depth 1 --defined -o parse.svg
  dsa callgraph prog.ll --format json`,
	}
	p := a.programFlags(cmd)
	p.needsGuards = true
	out := pictureFlags(cmd, "cut it down with -f, --depth and --defined")
	function := cmd.Flags().StringP("function", "f", "", "draw only the callers and callees of `FUNCTION`")
	depth := cmd.Flags().Uint16("depth", 2, "with -f, follow up to `N` calls in each direction")
	defined := cmd.Flags().Bool("defined", false, "leave out the functions that have no body")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := p.session(cmd, args)
		if err != nil {
			return err
		}
		var ids []ir.ID
		if *function != "" {
			ids, err = s.Functions(*function)
			if err != nil {
				return err
			}
		}
		view := draw.CallView{Cut: draw.Cut{Depth: int(*depth)}, OnlyDefined: *defined, OnlyTyped: out.format() != "json"}
		for _, id := range ids {
			view.Cut.Centre = append(view.Cut.Centre, int64(id))
		}
		return out.write(cmd.Context(), draw.CallGraph(s.Program, view))
	}
	return cmd
}
