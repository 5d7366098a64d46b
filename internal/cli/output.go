package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/internal/outfile"
	"github.com/dsa-analysis/dsa/internal/tool"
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
	return o.write(func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(result)
	})
}

// color reports whether the output may be coloured.
func (o *output) color() bool { return o.path == "-" && hasColor(os.Stdout) }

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

// checkOutput refuses an -o that would replace an input with something of another kind.
func checkOutput(cmd *cobra.Command, args []string) error {
	flag := cmd.Flags().Lookup("output")
	if flag == nil || !flag.Changed {
		return nil
	}
	path := flag.Value.String()
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	_, rewrites := cmd.Annotations[writesIR]
	for _, arg := range args {
		if tool.SameFile(arg, path) && (!rewrites || filepath.Ext(arg) != ".ll") {
			return fmt.Errorf("-o would overwrite the input %s", arg)
		}
	}
	return nil
}
