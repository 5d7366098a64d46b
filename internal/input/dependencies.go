package input

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/internal/cache"
	"github.com/dsa-analysis/dsa/internal/cmdline"
	"github.com/dsa-analysis/dsa/internal/tool"
)

// clangVariables are the environment variables that can change clang's code, or which clang a
// wrapper script runs.
var clangVariables = []string{
	"CCC_OVERRIDE_OPTIONS", "CLANG_NO_DEFAULT_CONFIG", "COMPILER_PATH", "CPATH", "CPLUS_INCLUDE_PATH",
	"C_INCLUDE_PATH", "DEVELOPER_DIR", "INCLUDE", "MACOSX_DEPLOYMENT_TARGET", "PATH", "SDKROOT",
}

// hiddenInputFlags make clang read files, or find headers in ways, that it does not report.
var hiddenInputFlags = []string{
	"-F*", "-M*", "-Wp,-M*", "-fcxx-modules", "-fimplicit-module*", "-fmodule*", "-fpass-plugin*", "-fplugin*",
	"-fprebuilt-*", "-fprofile-*", "-frandomize-layout-seed-file*", "-iframework*", "-include-pch", "-ivfsoverlay*",
	"-load", "-mlink-*", "-working-directory*", "--config*", "--embed-dir*",
}

// commandKey returns the cache's key for the command that compiles a unit, if it may be cached.
func (t *translator) commandKey(u *unit) (key cache.Key, cacheable bool) {
	dir, err := filepath.Abs(u.dir)
	if err != nil || t.cache == nil {
		return key, false
	}
	flags, err := cmdline.Expand(dir, slices.Concat(bestFlags, u.flags, t.CFlags))
	if err != nil {
		return key, false
	}
	parts := []string{"compile", cache.Stamp(t.clang), dir, u.path}
	for _, flag := range flags {
		if (cmdline.Arg{flag}).Matches(hiddenInputFlags...) || cache.UsesClock(flag) || strings.HasSuffix(flag, ".hmap") {
			return key, false
		}
		parts = append(parts, flag)
		if strings.HasSuffix(flag, "=native") { // machines may share a home directory
			host, _ := os.Hostname()
			parts = append(parts, host)
		}
	}
	for _, name := range clangVariables {
		parts = append(parts, name+"="+os.Getenv(name))
	}
	return cache.NewKey(parts...), true
}

// store puts a result in the cache, if clang has said all that it read.
func (t *translator) store(key cache.Key, u *unit, result compiled, dependencyFile string) {
	rule, err := os.ReadFile(dependencyFile)
	if err != nil {
		return
	}
	dir, err := filepath.Abs(u.dir)
	if err != nil {
		return
	}
	inputs, ok := parseInputs(dir, string(rule), result.log)
	if ok {
		inputs.Probed = cache.HeaderNames(strings.Join(slices.Concat(u.flags, t.CFlags), " "))
		t.compiles.Put(key, inputs, result.encode())
	}
}

// endOfSearchList is the last line that clang prints for -v.
const endOfSearchList = "End of search list."

// parseInputs returns what a compile in dir read, from the rule that -MD wrote and the log of -v.
func parseInputs(dir, rule, log string) (inputs cache.Inputs, ok bool) {
	verbose, _, complete := strings.Cut(log, endOfSearchList)
	prerequisites, hasRule := strings.CutPrefix(rule, "out:")
	if !complete || !hasRule {
		return inputs, false
	}
	for _, path := range splitPrerequisites(prerequisites) {
		inputs.Files = append(inputs.Files, cmdline.Resolve(dir, path))
	}

	inputs.SearchDirs = []string{dir} // -include looks there first
	inSearchList := false
	for line := range strings.SplitSeq(verbose, "\n") {
		label, value, _ := strings.Cut(line, ": ")
		_, firstQuoted, _ := strings.Cut(line, `"`)
		firstQuoted, _, _ = strings.Cut(firstQuoted, `"`)
		switch {
		case strings.HasSuffix(line, "search starts here:"):
			inSearchList = true
		case inSearchList:
			inputs.SearchDirs = append(inputs.SearchDirs, cmdline.Resolve(dir, strings.TrimPrefix(line, " ")))
		case strings.HasPrefix(line, "ignoring "): // it is missing, or a link to another, for now
			inputs.SearchDirs = append(inputs.SearchDirs, cmdline.Resolve(dir, firstQuoted))
		case strings.HasPrefix(line, ` "`): // the front end, which a wrapper script may hide
			inputs.Tools = append(inputs.Tools, firstQuoted)
		case label == "InstalledDir", label == "Configuration file":
			inputs.Tools = append(inputs.Tools, value)
		case label == "Found candidate GCC installation": // a newer one beside it would bring other headers
			inputs.Tools = append(inputs.Tools, filepath.Dir(value))
		}
	}
	return inputs, true
}

// splitPrerequisites splits the right side of a rule of make into paths.
func splitPrerequisites(text string) []string {
	const escapedSpace = "\x00"
	text = strings.NewReplacer("\\\n", " ", `\ `, escapedSpace, `\#`, "#", "$$", "$").Replace(text)
	paths := strings.Fields(text)
	for i, path := range paths {
		paths[i] = strings.ReplaceAll(path, escapedSpace, " ")
	}
	return paths
}

// withoutVerboseOutput removes from clang's failure what only the cache asked it to print.
func withoutVerboseOutput(err error) error {
	failure, ok := errors.AsType[*tool.Failure](err)
	if !ok {
		return err
	}
	before, after, _ := strings.Cut(failure.Diagnostics, endOfSearchList)
	if !strings.Contains(before, "InstalledDir: ") {
		return err
	}
	var kept strings.Builder
	for line := range strings.Lines(before) {
		if strings.Contains(line, "error: ") || strings.HasPrefix(line, "note: ") {
			kept.WriteString(line)
		}
	}
	kept.WriteString(strings.TrimSpace(after))
	return &tool.Failure{Program: failure.Program, Diagnostics: strings.TrimSpace(kept.String())}
}
