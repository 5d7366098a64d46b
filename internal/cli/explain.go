package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/query"
	"github.com/dsa-analysis/dsa/internal/report"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain INPUT... -v VALUE [-v VALUE]",
		Short: "Show why memory is unsafe, unknown or folded, or why two values alias",
		Long: `Explain shows the chain of source lines that gave a value's memory its verdict, and what can
be done about it. With two values it shows what may make them alias.

` + valueHelp,
		Example: `  dsa explain prog.c -v prog.c:42
  dsa explain prog.c -v 'main:list->next'
  dsa explain prog.c -v main:p -v main:q`,
	}
	p, out := a.programFlags(cmd), outputFlag(cmd)
	format := out.formatFlag(cmd, "text", "json")
	names := cmd.Flags().StringArrayP("value", "v", nil, "explain `VALUE`; give two for an alias")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(*names) != 1 && len(*names) != 2 {
			return usageError(cmd, errors.New("name one value with -v, or two for an alias"))
		}
		s, err := p.session(cmd, args)
		if err != nil {
			return err
		}
		values := make([]*query.Value, len(*names))
		for i, name := range *names {
			if values[i], err = s.Value(name); err != nil {
				return err
			}
			if values[i].Partial {
				a.log.Warn().Str("value", name).Msg(query.PartialNote)
			}
		}
		e := explain(s, values)
		return out.writeAs(format(), e, func(w io.Writer) error { return e.WriteText(w, out.color()) })
	}
	return cmd
}

func explain(s *query.Session, values []*query.Value) *report.Explanation {
	v := values[0]
	if len(values) == 1 {
		subject := report.Subject{Name: v.Name, Status: v.Status(), Objects: v.Objects(), Folded: v.Flags()&analysis.Folded != 0}
		return report.Explain(s.Result, s.Names, subject)
	}
	o := report.Overlap{Names: [2]string{v.Name, values[1].Name}}
	if o.P, o.Q, o.Alias = v.Witness(values[1], s.MayAlias); !o.Alias {
		o.P, o.Q, o.SameNode = v.Witness(values[1], s.SameNode)
	}
	return report.ExplainAlias(s.Result, s.Names, o)
}
