package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/markers"
	"github.com/dsa-analysis/dsa/passes/source"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check INPUT...",
		Short: "Evaluate the marker calls in a test program",
		Long: `Check evaluates each call of these functions, and exits with status 1 if one does not hold:

  MAYALIAS(p, q)   p and q may be equal in some context; also MUSTALIAS, PARTIALALIAS
  NOALIAS(p, q)    they are proved to differ in every context
  TYPESAFE(p)      every object that p may point to is safe
  TYPEUNSAFE(p)    one of them is not`,
		Example: `  dsa check test.c
  dsa check --whole-program --format json test.ll`,
	}
	p, out := a.programFlags(cmd), outputFlag(cmd)
	format := out.formatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := p.analyze(cmd.Context(), args)
		if err != nil {
			return err
		}
		found, err := markers.Check(r)
		if err != nil {
			return err
		}
		c := newChecked(r.Module(), found)
		err = out.writeAs(format(), c, c.writeText)
		if err == nil && slices.ContainsFunc(found, func(a markers.Assertion) bool { return !a.Holds }) {
			return statusFindings
		}
		return err
	}
	return cmd
}

// checked is the result of dsa check.
type checked struct {
	Assertions []assertion `json:"assertions"`
}

type assertion struct {
	Kind     string          `json:"kind"`
	File     string          `json:"file,omitempty"` // of the IR, if there are several
	Line     int             `json:"line"`           // of the IR
	Holds    bool            `json:"holds"`
	Location source.Location `json:"location"`
}

func newChecked(m *ir.Module, found []markers.Assertion) *checked {
	names := source.New(m)
	c := &checked{Assertions: make([]assertion, len(found))}
	for i, a := range found {
		at := names.LocateIR(a.At)
		c.Assertions[i] = assertion{Kind: a.Kind, Line: at.Line, Holds: a.Holds, Location: names.Locate(a.At)}
		if len(m.Files) > 1 {
			c.Assertions[i].File = at.File
		}
	}
	return c
}

func (c *checked) writeText(w io.Writer) error {
	held := 0
	for _, a := range c.Assertions {
		outcome := "FAILS"
		if a.Holds {
			outcome = "holds"
			held++
		}
		fmt.Fprintf(w, "%s: %s %s\n", source.Printable(a.Location.String()), a.Kind, outcome)
	}
	_, err := fmt.Fprintf(w, "%d of %d markers hold\n", held, len(c.Assertions))
	return err
}
