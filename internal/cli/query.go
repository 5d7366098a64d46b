package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/internal/describe"
	"github.com/dsa-analysis/dsa/internal/query"
)

// valueHelp is the part of the help that all commands that take names share.
const valueHelp = `A VALUE is named as in the source or as in the IR:

  main:p   main:list->next   main:&box.count   a variable of a function, with C's operators
  table[2].handler                             a global
  prog.c:42   prog.c:42:p                      what a line allocates or accesses; a variable there
  main:%5   @table   prog.ll:340               a value, a global or a line of the IR
  main:%5:8:0                                  the pointer at offset 8, then that at offset 0 of it`

func (a *app) queryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "query INPUT... [-q QUERY]...",
		Short: "Ask what a value points to, aliases, calls or holds",
		Long: `Query analyses the program once and answers each query. Without -q or --queries it reads
them from standard input, one a line, and answers each as it comes.

  points-to VALUE         the objects that it may point into
  alias VALUE VALUE       whether they may be equal
  same-node VALUE VALUE   whether they may point into one object
  callees CODE            the functions that it may call, and which of them are typed callees
  callers FUNCTION        the functions that may call it, likewise
  modref CODE VALUE       whether the code may write or read those objects
  flags VALUE             stack, heap, global, read, modified, array, folded, ...
  types VALUE             the scalar types that the memory is used as
  fields VALUE            each field, with its type and verdict
  verdict VALUE           safe, unsafe or unknown

CODE is a line (prog.c:42), a function (main) or an instruction (main:%5).
` + valueHelp,
		Example: `  dsa query prog.c -q 'points-to main:p' -q 'alias main:p main:q'
  dsa query prog.c -q 'callees prog.c:42' --format json
  dsa query -p build --queries questions.txt`,
	}
	p := a.programFlags(cmd)
	out := outputFlag(cmd)
	format := out.formatFlag(cmd, "text", "json")
	given := cmd.Flags().StringArrayP("query", "q", nil, "answer `QUERY`; may be repeated")
	file := cmd.Flags().String("queries", "", "answer the queries in `FILE`, one a line; - is standard input")
	complete(cmd, "query", query.Verbs()...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, text := range *given {
			if _, err := query.Parse(text); err != nil {
				return usageError(cmd, err)
			}
		}
		if len(*given) == 0 && *file == "" {
			*file = "-"
		}
		if *file == "-" && slices.Contains(args, "-") {
			return usageError(cmd, errors.New("standard input is the program, so give the queries with -q or --queries"))
		}
		more, err := openQueries(*file)
		if err != nil {
			return err
		}
		defer more.Close()
		s, err := p.session(cmd, args)
		if err != nil {
			return err
		}
		return out.write(func(w io.Writer) error {
			return (&asker{session: s, w: w, json: format() == "json"}).askAll(*given, more)
		})
	}
	return cmd
}

// session analyses the inputs for a command that takes names.
func (p *program) session(cmd *cobra.Command, inputs []string) (*query.Session, error) {
	r, err := p.analyze(cmd.Context(), inputs)
	if err != nil {
		return nil, err
	}
	return query.NewSession(describe.New(r)), nil
}

func openQueries(path string) (io.ReadCloser, error) {
	switch path {
	case "":
		return io.NopCloser(strings.NewReader("")), nil
	case "-":
		return io.NopCloser(os.Stdin), nil
	default:
		return os.Open(path)
	}
}

// An asker writes answers as they come. A query that fails does not stop the others.
type asker struct {
	session *query.Session
	w       io.Writer
	json    bool
	failed  bool
}

func (a *asker) askAll(given []string, more io.Reader) error {
	for _, text := range given {
		if err := a.ask(text); err != nil {
			return err
		}
	}
	lines := bufio.NewScanner(more)
	for lines.Scan() {
		if text := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff")); text != "" && text[0] != '#' {
			if err := a.ask(text); err != nil {
				return err
			}
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("cannot read the queries: %w", err)
	}
	if a.failed {
		return statusBadInput
	}
	return nil
}

func (a *asker) ask(text string) (err error) {
	answer := a.session.Ask(text)
	switch {
	case a.json:
		err = writeJSON(a.w, answer, "")
	case answer.Error == "":
		err = answer.WriteText(a.w)
	}
	if answer.Error != "" {
		a.failed = true
		fmt.Fprintln(os.Stderr, message(fmt.Errorf("query '%s': %s", answer.Query, answer.Error)))
	}
	if buffer, ok := a.w.(*bufio.Writer); ok && err == nil {
		err = buffer.Flush()
	}
	return err
}
