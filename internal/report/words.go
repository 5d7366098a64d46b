package report

import (
	"fmt"
	"strings"
)

// quoted returns a name in quotes, or a stand-in if there is no name.
func quoted(name, otherwise string) string {
	if name == "" {
		return otherwise
	}
	return "'" + name + "'"
}

// plural returns a number with its noun.
func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// listOf joins the first items of a list that has total in all, and says how many it leaves out.
func listOf(items []string, total int) string {
	list := strings.Join(items, ", ")
	if more := total - len(items); more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}

// head returns at most limit items from the start of a list.
func head[T any](all []T, limit int) []T { return all[:min(len(all), limit)] }
