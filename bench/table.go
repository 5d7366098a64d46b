package main

import (
	"fmt"
	"slices"
	"strings"
)

// header starts a Markdown table whose columns, but for the first, are aligned to the right.
func (b *bench) header(titles ...string) {
	b.row(titles...)
	fmt.Fprintf(b.out, "|---|%s\n", strings.Repeat("--:|", len(titles)-1))
}

func (b *bench) row(cells ...string) {
	fmt.Fprintf(b.out, "| %s |\n", strings.Join(cells, " | "))
}

func (b *bench) endTable() { fmt.Fprintln(b.out) }

func (b *bench) paragraph(format string, args ...any) {
	fmt.Fprintf(b.out, format+"\n\n", args...)
}

// phaseTable prints a row for each sample, with a column for each phase that any of them logged.
func (b *bench) phaseTable(names []string, samples []sample) {
	var columns []string
	for _, s := range samples {
		for _, p := range s.phases {
			if !slices.Contains(columns, p.Name) {
				columns = append(columns, p.Name)
			}
		}
	}
	b.header(append([]string{"Phases, in ms"}, columns...)...)
	for i, s := range samples {
		total := map[string]float64{}
		for _, p := range s.phases {
			total[p.Name] += p.Milliseconds
		}
		cells := []string{names[i]}
		for _, name := range columns {
			cells = append(cells, fmt.Sprintf("%.0f", total[name]))
		}
		b.row(cells...)
	}
	b.endTable()
}

func megabytes(bytes float64) string { return fmt.Sprintf("%.0f MB", bytes/1e6) }

func thousands(n int) string { return fmt.Sprintf("%.0fk", float64(n)/1000) }

func times(ratio float64) string { return fmt.Sprintf("%.2f×", ratio) }

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
