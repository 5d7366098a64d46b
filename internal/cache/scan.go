package cache

import (
	"os"
	"regexp"
	"strings"
)

// A scan is what the text of a source or header means for the cache.
type scan struct {
	names    []string // see [HeaderNames]
	volatile bool     // its code may differ although no file does
}

var (
	// condition starts a directive that may hold the argument of __has_include, or a macro that does.
	condition  = regexp.MustCompile(`^\s*#\s*(if|elif|define)\b`)
	headerName = regexp.MustCompile(`<([^<>\s"]+)>|"([^"\s]+)"`)
	probe      = regexp.MustCompile(`__has_(?:include|include_next|embed)\s*\(\s*[<"]([^>"]+)`)
	// computedProbe is a name that a macro puts together, as in __has_include(STRING(x.h)).
	computedProbe = regexp.MustCompile(`__has_(include|include_next|embed)\s*\(\s*\w+\s*\(`)
)

func scanFile(path string) scan {
	if !isRegular(path) { // such as a pipe, which the compiler has emptied
		return scan{volatile: true}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return scan{volatile: true}
	}
	text := strings.NewReplacer("\\\r\n", "", "\\\n", "").Replace(string(data))
	found := scan{volatile: UsesClock(text)}
	for line := range strings.Lines(text) {
		if strings.Contains(line, "__has_") {
			found.volatile = found.volatile || computedProbe.MatchString(line)
			for _, match := range probe.FindAllStringSubmatch(line, -1) {
				found.names = append(found.names, match[1])
			}
		}
		if strings.Contains(line, "#") && strings.ContainsAny(line, `<"`) && condition.MatchString(line) {
			found.names = append(found.names, HeaderNames(line)...)
		}
	}
	return found
}

// HeaderNames returns each <name> and "name" in the definition of a macro or in a condition.
// Any of them may reach __has_include, as in #if HAS_INCLUDE(<config.h>).
func HeaderNames(text string) []string {
	var names []string
	for _, match := range headerName.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1]+match[2])
	}
	return names
}

// UsesClock reports whether C text may hold the time at which it is compiled.
func UsesClock(text string) bool {
	return strings.Contains(text, "__DATE__") || strings.Contains(text, "__TIME__") || strings.Contains(text, "__TIMESTAMP__")
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
