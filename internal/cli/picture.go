package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/internal/draw"
)

// A pictureOutput is where a graph goes, and in which format.
type pictureOutput struct {
	out    *output
	format func() string
	advice string // on how to get a smaller picture
}

func pictureFlags(cmd *cobra.Command, advice string) pictureOutput {
	out := outputFlag(cmd)
	return pictureOutput{out: out, format: out.formatFlag(cmd, "dot", "svg", "json"), advice: advice}
}

func (o pictureOutput) write(ctx context.Context, graph draw.Graph) error {
	switch o.format() {
	case "json":
		return o.out.write(graph.WriteJSON)
	case "dot":
		return o.out.write(graph.Picture().WriteDOT)
	}
	svg, err := graph.Picture().SVG(ctx, o.advice)
	if err != nil {
		return err
	}
	return o.out.write(func(w io.Writer) error {
		_, err := w.Write(svg)
		return err
	})
}
