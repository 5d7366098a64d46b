// Package tracker holds the C runtime that an instrumented program calls, and builds and runs such
// programs.
package tracker

import (
	"bytes"
	"embed"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
)

// The parts of the runtime are one translation unit, in the order of their names.
//
//go:embed runtime/*.c
var parts embed.FS

// RuntimeFile is the usual name of the runtime's source.
const RuntimeFile = "dsa-runtime.c"

// RuntimeHeading is how the runtime's source starts, in every release.
const RuntimeHeading = "// The run-time type tracker of dsa."

// WriteRuntime writes the source of the runtime, as one file.
func WriteRuntime(w io.Writer) error {
	names, err := fs.Glob(parts, "runtime/*.c")
	if err != nil {
		return err
	}
	texts := make([][]byte, len(names))
	for i, name := range names {
		texts[i], err = parts.ReadFile(name)
		if err != nil {
			return err
		}
	}
	source := bytes.Join(texts, []byte("\n"))
	const version = "#define SHARED_VERSION 0x"
	stamped := fmt.Appendf(nil, "%s%x", version, crc32.ChecksumIEEE(source))
	_, err = w.Write(bytes.Replace(source, []byte(version+"0"), stamped, 1))
	return err
}
