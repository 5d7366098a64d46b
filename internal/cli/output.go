package cli

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dsa-analysis/dsa/internal/input"
	"github.com/dsa-analysis/dsa/internal/outfile"
)

// An output is where a command's result goes: the file that -o names, or standard output.
type output struct {
	path string // "-" for standard output
}

// writesIR is the annotation of a command whose -o is LLVM text, and so may replace a .ll input.
const writesIR = "writes-ir"

// outputFlag adds -o.
func outputFlag(cmd *cobra.Command) *output {
	o := new(output)
	cmd.Flags().StringVarP(&o.path, "output", "o", "-", "write to `FILE`; - is standard output")
	return o
}

// write gives fill a buffered writer. A file is replaced only if fill succeeds.
func (o *output) write(fill func(io.Writer) error) error { return outfile.Write(o.path, fill) }

// writeAs writes result as JSON if that is the format, and else through text.
func (o *output) writeAs(format string, result any, text func(io.Writer) error) error {
	if format != "json" {
		return o.write(text)
	}
	return o.write(func(w io.Writer) error { return writeJSON(w, result, "  ") })
}

// writeJSON writes v and a newline; all on one line if indent is empty.
func writeJSON(w io.Writer, v any, indent string) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder.Encode(v)
}

// color reports whether the output may be coloured.
func (o *output) color() bool {
	switch o.path {
	case "-":
		return hasColor(os.Stdout)
	case os.Stderr.Name():
		return hasColor(os.Stderr)
	default:
		return false
	}
}

// formatFlag adds --format. The function that it returns gives the format that was asked for,
// or else the one that the extension of the output file names, or else the first.
func (o *output) formatFlag(cmd *cobra.Command, formats ...string) func() string {
	format := choiceFlag(cmd, "format", "output format, unless the extension of -o names one", formats...)
	return func() string {
		ext := strings.ToLower(strings.TrimPrefix(filepath.Ext(o.path), "."))
		if !cmd.Flags().Changed("format") && slices.Contains(formats, ext) {
			return ext
		}
		return *format
	}
}

// outputPath returns what -o names, or "" for a command without it.
func outputPath(cmd *cobra.Command) string {
	if flag := cmd.Flags().Lookup("output"); flag != nil {
		return flag.Value.String()
	}
	return ""
}

// checkOutput refuses an -o that would replace an input with something of another kind.
func checkOutput(cmd *cobra.Command, args []string) error {
	inputs := slices.Clone(args)
	if _, rewrites := cmd.Annotations[writesIR]; rewrites {
		inputs = slices.DeleteFunc(inputs, func(arg string) bool { return arg == "-" || filepath.Ext(arg) == ".ll" })
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { // all, since dsa.yaml may have set them
		switch flag.Name {
		case "models":
			inputs = append(inputs, flag.Value.(pflag.SliceValue).GetSlice()...)
		case "queries", "tracker", "trace", "config":
			inputs = append(inputs, flag.Value.String())
		}
	})
	for _, path := range inputs {
		if err := input.Spare(path, outputPath(cmd)); err != nil {
			return err
		}
	}
	return nil
}
