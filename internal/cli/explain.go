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
	program := a.programFlags(cmd)
	out := outputFlag(cmd)
	format := out.formatFlag(cmd, "text", "json")
	names := cmd.Flags().StringArrayP("value", "v", nil, "explain `VALUE`; give two for an alias")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(*names) != 1 && len(*names) != 2 {
			return usageError(cmd, errors.New("name one value with -v, or two for an alias"))
		}
		session, err := program.session(cmd, args)
		if err != nil {
			return err
		}
		values, err := a.lookUpValues(session, *names)
		if err != nil {
			return err
		}
		var explanation *report.Explanation
		if len(values) == 1 {
			explanation = explainVerdict(session, values[0])
		} else {
			explanation = explainAlias(session, values[0], values[1])
		}
		return out.writeAs(format(), explanation, func(w io.Writer) error { return explanation.WriteText(w, out.color()) })
	}
	return cmd
}

func (a *app) lookUpValues(session *query.Session, names []string) ([]*query.Value, error) {
	var values []*query.Value
	for _, name := range names {
		value, err := session.Value(name)
		if err != nil {
			return nil, err
		}
		if value.Partial {
			a.log.Warn().Str("value", name).Msg(query.PartialNote)
		}
		values = append(values, value)
	}
	return values, nil
}

func explainVerdict(session *query.Session, v *query.Value) *report.Explanation {
	return report.Explain(session.Result, session.Names, report.Subject{
		Name:    v.Name,
		Status:  v.Status(),
		Objects: v.Objects(),
		Folded:  v.Flags()&analysis.Folded != 0,
	})
}

func explainAlias(session *query.Session, v, w *query.Value) *report.Explanation {
	overlap := report.Overlap{Names: [2]string{v.Name, w.Name}}
	overlap.P, overlap.Q, overlap.Alias = v.Witness(w, session.MayAlias)
	if !overlap.Alias {
		overlap.P, overlap.Q, overlap.SameNode = v.Witness(w, session.SameNode)
	}
	return report.ExplainAlias(session.Result, session.Names, overlap)
}
