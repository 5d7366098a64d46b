package query

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// misspelt returns an error that says what is wrong and suggests the candidates closest to name.
func misspelt(problem, name string, candidates []string) error {
	const (
		maxSuggestions = 3
		maxListed      = 12 // if none is close, so many candidates are all listed
	)
	type scored struct {
		name     string
		distance int
	}
	var near []scored
	limit := min(len(name)/3+1, 4)
	for _, c := range candidates {
		distance := limit + 1
		if extra := len(c) - len(name); c != "" && -limit <= extra && extra <= limit {
			distance = levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(c))
		}
		if distance <= limit || len(name) > 2 && strings.Contains(c, name) {
			near = append(near, scored{c, distance})
		}
	}
	slices.SortFunc(near, func(a, b scored) int {
		return cmp.Or(a.distance-b.distance, len(a.name)-len(b.name), strings.Compare(a.name, b.name))
	})
	var names []string
	for _, s := range slices.Compact(near) {
		if len(names) < maxSuggestions && s.distance <= near[0].distance+1 {
			names = append(names, s.name)
		}
	}
	if len(names) > 0 {
		return errors.New(problem + "; did you mean " + strings.Join(names, " or ") + "?")
	}
	names = slices.Compact(slices.Sorted(slices.Values(candidates)))
	if len(names) > 0 && len(names) <= maxListed {
		return errors.New(problem + "; choose from " + strings.Join(names, ", "))
	}
	return errors.New(problem)
}
