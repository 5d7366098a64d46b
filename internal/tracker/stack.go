package tracker

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/internal/tool"
)

// A Frame is one call on a stack.
type Frame struct {
	Function string `json:"FunctionName"`
	File     string `json:"FileName"` // as the compiler was given it
	Line     int
}

func (f Frame) String() string { return fmt.Sprintf("%s at %s:%d", f.Function, f.File, f.Line) }

// Symbolize returns the calls that each offset in a program stands for: one, or more where functions
// were inlined. It leaves out those without debug info.
func (w *Workshop) Symbolize(ctx context.Context, program string, offsets []uint64) (map[uint64][]Frame, error) {
	symbolizer, err := tool.Beside(ctx, w.clang, "llvm-symbolizer")
	if err != nil {
		return nil, err
	}
	var addresses strings.Builder
	for _, offset := range offsets {
		fmt.Fprintf(&addresses, "%#x\n", offset)
	}
	cmd := tool.Command(ctx, symbolizer, "--output-style=JSON", "--relativenames", "--obj", program)
	cmd.Env = []string{} // no server is asked for symbols
	cmd.Stdin = strings.NewReader(addresses.String())
	output, err := tool.Output(cmd)
	if err != nil {
		return nil, err
	}

	calls := map[uint64][]Frame{}
	answers := json.NewDecoder(strings.NewReader(output))
	for _, offset := range offsets {
		var answer struct{ Symbol []Frame }
		if err := answers.Decode(&answer); err != nil {
			return nil, err
		}
		calls[offset] = slices.DeleteFunc(answer.Symbol, func(f Frame) bool { return f.Line == 0 })
	}
	return calls, nil
}
