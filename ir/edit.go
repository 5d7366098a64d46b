package ir

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
)

// An Edit replaces the bytes Start:End of a file with Text. It is an insertion if they are equal.
type Edit struct {
	Start, End uint32
	Text       string
}

// Rewrite writes the file with the edits applied. They may come in any order but must not overlap.
// Insertions at one place keep their order, and go before a replacement that starts there.
func (f *File) Rewrite(w io.Writer, edits []Edit) error {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	var done uint32
	for _, e := range edits {
		if e.Start < done || e.End < e.Start || int(e.End) > len(f.Text) {
			return fmt.Errorf("%s: the edit of bytes %d to %d overlaps another or lies outside the file", f.Name, e.Start, e.End)
		}
		done = e.End
	}

	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriterSize(w, 1<<16)
	done = 0
	for _, e := range edits {
		_, _ = out.WriteString(f.Text[done:e.Start])
		_, _ = out.WriteString(e.Text)
		done = e.End
	}
	_, _ = out.WriteString(f.Text[done:])
	return out.Flush()
}
