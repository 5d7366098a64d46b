package driver

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/outfile"
	"github.com/dsa-analysis/dsa/passes/typeart"
)

// addTypeARTCalls returns the text of a module with the registrations that TypeART needs.
func (l *link) addTypeARTCalls(analysed *analysis.Result, result *generated) (string, error) {
	program, err := typeart.Instrument(analysed, typeart.Options{NoPrune: l.NoPrune, Sinks: l.Sinks})
	if err != nil {
		return "", err
	}
	result.writeTypes = program.WriteTypes
	namesRuntime := strings.Contains(strings.Join(l.linkerArgs.Words(), " "), "typeartRuntime")
	if program.Registered+program.Unregistered > 0 && !namesRuntime {
		result.libraries = []string{"-ltypeartRuntime"}
	}
	var text strings.Builder
	err = program.WriteIR(&text)
	return text.String(), err
}

// ownerPrefix starts the first line of a type file, a YAML comment that names its program.
const ownerPrefix = "# Written by dsa cc for "

// writeTypeFile writes the type file beside the program. The runtime's default name goes to the
// first program in a directory: each has its own type ids, so they cannot share the file.
func (l *link) writeTypeFile(writeTypes func(io.Writer) error) error {
	if startOf(l.output()) == nil { // a probe that links to /dev/null
		return nil
	}
	dir, program := filepath.Split(l.output())
	path := dir + typeart.TypesFile
	if !isFreeFor(path, program) {
		path = dir + program + "-" + typeart.TypesFile
		if !isFreeFor(path, program) {
			return fmt.Errorf("%s is not the type file of %s: move it away", path, program)
		}
		l.Logger.Warn().Str("program", program).Msg(typeart.TypesFile + " is taken: run with TYPEART_TYPES=" + path)
	}
	return outfile.Write(path, func(w io.Writer) error {
		if _, err := fmt.Fprintln(w, ownerPrefix+strconv.Quote(program)); err != nil {
			return err
		}
		return writeTypes(w)
	})
}

// isFreeFor reports whether the type file of a program may go at path: there is none, or dsa cc
// wrote it for the same program or for one that is gone, such as a probe of configure.
func isFreeFor(path, program string) bool {
	file, err := os.Open(path)
	if err != nil {
		return os.IsNotExist(err)
	}
	defer file.Close()
	line, _ := bufio.NewReader(file).ReadString('\n') // a file without a line has no owner
	owner, err := strconv.Unquote(strings.TrimPrefix(strings.TrimSpace(line), ownerPrefix))
	if err != nil || !strings.HasPrefix(line, ownerPrefix) {
		return false
	}
	return owner == program || startOf(filepath.Join(filepath.Dir(path), owner)) == nil
}
