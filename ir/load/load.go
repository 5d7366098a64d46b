// Package load makes an [ir.Module] from files or from a module of github.com/llir/llvm.
package load

import (
	"context"
	"fmt"
	"os"
	"strings"
	"unsafe"

	llir "github.com/llir/llvm/ir"

	"github.com/dsa-analysis/dsa/ir"
)

// Files reads files of LLVM text and links them. A fault in one is an [*ir.Error].
func Files(ctx context.Context, paths ...string) (*ir.Module, error) {
	sources := make([]ir.Source, len(paths))
	for i, path := range paths {
		text, err := Text(path)
		if err != nil {
			return nil, err
		}
		sources[i] = ir.Source{Name: path, Text: text}
	}
	return ir.Parse(ctx, sources...)
}

// Text returns the contents of a file. It refuses one of more than [ir.MaxText] bytes without reading it.
func Text(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > ir.MaxText {
		return "", fmt.Errorf("%s is larger than the limit of 4 GiB", path)
	}
	data, err := os.ReadFile(path)
	return unsafe.String(unsafe.SliceData(data), len(data)), err // nothing else holds the bytes
}

// LLIR converts a module that llir/llvm built or parsed. Names are kept, so [ir.Module.Lookup] and
// [ir.Function.ValueNamed] find its values, and lines are those of m.String(). Printing gives
// numbers to the unnamed values of m, so nothing else may use m meanwhile.
func LLIR(ctx context.Context, name string, m *llir.Module) (_ *ir.Module, err error) {
	defer func() {
		if fault := recover(); fault != nil { // how llir/llvm reports an incomplete module
			err = fmt.Errorf("%s: invalid module: %v", name, fault)
		}
	}()
	var text strings.Builder
	if _, err := m.WriteTo(&text); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return ir.Parse(ctx, ir.Source{Name: name, Text: text.String()})
}
