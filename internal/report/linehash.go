package report

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

// lineHashes returns, for each line of a file, the primaryLocationLineHash by which GitHub's code
// scanning recognises an alert in a later commit. GitHub's upload action computes the same value,
// and warns if ours differs.
//
// The hash is a polynomial over the 100 UTF-16 code units from the start of the line on, without
// spaces and tabs. A mark and then zeros follow the end of the file. Lines with equal hashes are
// numbered from 1.
func lineHashes(text string) []string {
	const (
		window    = 100
		base      = 37
		endOfFile = 0xffff
	)
	text = strings.NewReplacer(" ", "", "\t", "").Replace(unixLineEnds(text))
	units := append(utf16.Encode([]rune(text)), endOfFile)
	length := len(units)
	units = append(units, make([]uint16, window)...)

	var hashes []string
	seen := map[uint64]int{}
	for start := range length {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for _, unit := range units[start : start+window] {
			hash = hash*base + uint64(unit)
		}
		seen[hash]++
		hashes = append(hashes, fmt.Sprintf("%x:%d", hash, seen[hash]))
	}
	return hashes
}
