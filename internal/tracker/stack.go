package tracker

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dsa-analysis/dsa/internal/tool"
)

// Symbolize returns the calls that each offset in a program stands for: one, or more where functions
// were inlined. It leaves out those without debug info.
func (w *Workshop) Symbolize(ctx context.Context, program string, offsets []uint64) (map[uint64][]string, error) {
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

	calls := map[uint64][]string{}
	answers := json.NewDecoder(strings.NewReader(output))
	for _, offset := range offsets {
		var answer struct {
			Symbol []struct {
				FunctionName, FileName string
				Line                   int
			}
		}
		if err := answers.Decode(&answer); err != nil {
			return nil, err
		}
		calls[offset] = nil
		for _, s := range answer.Symbol {
			if s.Line > 0 {
				calls[offset] = append(calls[offset], fmt.Sprintf("%s at %s:%d", s.FunctionName, s.FileName, s.Line))
			}
		}
	}
	return calls, nil
}
