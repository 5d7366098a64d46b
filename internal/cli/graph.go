package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/draw"
	"github.com/dsa-analysis/dsa/internal/query"
	"github.com/dsa-analysis/dsa/ir"
)

var phases = map[string]analysis.Phase{"top-down": analysis.TopDown, "bottom-up": analysis.BottomUp, "local": analysis.Local}

func (a *app) graphCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph INPUT... [-f FUNCTION] [--around VALUE]",
		Short: "Draw the data-structure graph of a function",
		Long: `Graph draws the objects that a function can reach, with their fields and the pointers between
them: green if safe, red if unsafe and yellow if unknown. SVG needs Graphviz.

The local phase has the function alone, bottom-up adds the effects of its callees, and
top-down adds what its callers pass it.

` + valueHelp,
		Example: `  dsa graph prog.c -o main.svg
  dsa graph prog.c -f insert --phase local | dot -Tpng > insert.png
  dsa graph prog.c --around main:list --depth 1 --format json`,
	}
	p := a.programFlags(cmd)
	out := pictureFlags(cmd, "cut it down with --around and --depth")
	function := cmd.Flags().StringP("function", "f", "", "draw the graph of `FUNCTION` (default: that of --around, or main)")
	phase := choiceFlag(cmd, "phase", "draw the graph after this phase", "top-down", "bottom-up", "local")
	around := cmd.Flags().String("around", "", "draw only the part around `VALUE`")
	depth := cmd.Flags().Uint16("depth", 2, "with --around, follow up to `N` links forwards and backwards")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := p.session(cmd, args)
		if err != nil {
			return err
		}
		var centre *query.Value
		if *around != "" {
			centre, err = s.Value(*around)
			if err != nil {
				return err
			}
		}
		view := draw.View{Phase: *phase, Cut: draw.Cut{Depth: int(*depth)}, Brief: out.format() != "json"}
		view.Function, err = chooseFunction(s, *function, centre)
		if err != nil {
			return err
		}
		view.Graph = s.Graph(view.Function, phases[*phase])
		if centre != nil {
			view.Cut.Centre = centre.Nodes(s.Module(), view.Function, view.Graph)
			if len(view.Cut.Centre) == 0 {
				return fmt.Errorf("%s points to no node of the %s graph of %s", *around, *phase, s.Names.Symbol(view.Function))
			}
		}
		return out.write(cmd.Context(), draw.FunctionGraph(s.Program, view))
	}
	return cmd
}

// chooseFunction returns the function that is named, or else that of the centre, or else main.
func chooseFunction(s *query.Session, name string, centre *query.Value) (ir.ID, error) {
	if name == "" && centre != nil && len(centre.Functions()) > 0 {
		return s.OneBody(centre.Name, centre.Functions())
	}
	ids, err := s.Functions(cmp.Or(name, "main"))
	if err != nil && name == "" {
		err = fmt.Errorf("name a function with -f: %w", err)
	}
	if err != nil {
		return ir.NoID, err
	}
	return s.OneBody(cmp.Or(name, "main"), ids)
}
