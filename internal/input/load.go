package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"github.com/dsa-analysis/dsa/internal/bitcode"
	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/load"
)

var errMachineCode = errors.New("it is machine code")

// loadAll reads the files that need no compiler. One file may give many units, as an archive does.
func loadAll(listed []*unit) ([]*unit, error) {
	type loaded struct {
		units []*unit
		err   error
	}
	var all []*unit
	for _, result := range parallel.Map(listed, func(u *unit) loaded {
		units, err := u.load()
		return loaded{units, err}
	}) {
		if result.err != nil {
			return nil, result.err
		}
		all = append(all, result.units...)
	}
	return all, nil
}

func (u *unit) load() ([]*unit, error) {
	if u.language != precompiled {
		return []*unit{u}, nil
	}
	text, err := readFile(u.path)
	if err != nil {
		return nil, err
	}
	name := u.path
	if name == "-" {
		name = "<stdin>"
	}
	data := unsafe.Slice(unsafe.StringData(text), len(text)) // it is only read, and may be gigabytes

	var units []*unit
	switch {
	case strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")) == "":
		return nil, fmt.Errorf("%s is empty: did the command that should write it fail?", name)
	case bitcode.IsArchive(data):
		units, err = archiveUnits(name, data)
	case bitcode.Is(data), bitcode.IsELF(data), bytes.HasPrefix(data, []byte(machOMagic)):
		units, err = binaryUnits(name, data)
	default:
		u.sources = []ir.Source{{Name: name, Text: text}}
		return []*unit{u}, nil
	}
	if errors.Is(err, errMachineCode) {
		return nil, fmt.Errorf("%s has no bitcode: name its sources, or build it with dsa cc or clang -flto", name)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return units, nil
}

const machOMagic = "\xcf\xfa\xed\xfe"

func readFile(path string) (string, error) {
	if path == "-" {
		var text strings.Builder
		_, err := io.Copy(&text, io.LimitReader(os.Stdin, ir.MaxText+1)) // the parser refuses more
		return text.String(), err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() || filepath.Ext(path) == ".json" {
		return "", fmt.Errorf("%s is not a source or LLVM file: for a compilation database, write -p %[1]s", path)
	}
	return load.Text(path)
}

// archiveUnits returns the units of the members of an archive. Those with only machine code are unseen.
func archiveUnits(path string, data []byte) ([]*unit, error) {
	members, err := bitcode.Members(path, data)
	if err != nil {
		return nil, err
	}
	var all []*unit
	for _, member := range members {
		name := fmt.Sprintf("%s(%s)", path, member.Name)
		units, err := binaryUnits(name, member.Data)
		if errors.Is(err, errMachineCode) {
			all = append(all, &unit{path: name, err: err, unseen: true})
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", member.Name, err)
		}
		for _, u := range units {
			u.member = true
		}
		all = append(all, units...)
	}
	if !slices.ContainsFunc(all, func(u *unit) bool { return u.member }) {
		return nil, errMachineCode
	}
	return all, nil
}

// binaryUnits returns a unit for each bitcode file in a file that is not text.
func binaryUnits(name string, data []byte) ([]*unit, error) {
	pending, err := bitcode.Pending(data)
	if err != nil {
		return nil, err
	}
	compiled, err := bitcode.Compiled(data)
	if err != nil {
		return nil, err
	}
	frames := slices.Concat(pending, compiled)
	if len(frames) == 0 {
		return nil, errMachineCode
	}
	whole := slices.ContainsFunc(frames, func(frame bitcode.Frame) bool { return frame.Whole })
	units := make([]*unit, len(frames))
	for i, frame := range frames {
		units[i] = &unit{path: numbered(name, i, len(frames)), whole: whole, part: len(compiled) > 0 && !whole}
		units[i].modules, err = bitcode.Split(frame.Data)
		if err != nil {
			return nil, err
		}
	}
	return units, nil
}

// numbered returns the name of one of the modules in a file.
func numbered(name string, index, count int) string {
	if count == 1 {
		return name
	}
	return fmt.Sprintf("%s#%d", name, index+1)
}
