package project

import "slices"

// A valueKind says how a flag's value is written in the file.
type valueKind uint8

const (
	plainValue    valueKind = iota // text that the flag checks itself
	booleanValue                   // true or false
	pathValue                      // a path, relative to the file
	compilerFlags                  // words for clang, each of which must be known to be harmless
)

// A flagRule says how the file may set one flag.
type flagRule struct {
	kind valueKind
	list bool     // it may have several values
	only []string // the commands that take it from the top level; nil for all that have the flag
}

func (r flagRule) reaches(command string) bool {
	return r.only == nil || slices.Contains(r.only, command)
}

var (
	// commands are the names that a section may have.
	commands = []string{
		"analyze", "run", "query", "explain", "graph", "callgraph", "export", "check", "types", "prune", "instrument",
	}
	// reporting commands write findings. Others have a --format too, with other choices.
	reporting = []string{"analyze", "run"}
	// answering commands change no code. The others are often given one file of many, where a
	// project's "whole-program" would remove checks that are needed.
	answering = []string{"analyze", "run", "query", "explain", "graph", "callgraph", "export", "check", "types"}
)

// allowed lists every flag that the file may set. Add one only if no value of it can run a
// program, load code or write a file.
var allowed = map[string]flagRule{
	"compile-commands": {kind: pathValue, only: answering},
	"program":          {only: answering},
	"exclude":          {list: true, only: answering},
	"whole-program":    {kind: booleanValue, only: answering},
	"open":             {kind: booleanValue},
	"keep-going":       {kind: booleanValue, only: answering},
	"models":           {kind: pathValue, list: true},
	"cflags":           {kind: compilerFlags, list: true},
	"threads":          {},
	"log-level":        {},

	"format":   {only: reporting},
	"all":      {kind: booleanValue, only: reporting},
	"limit":    {only: reporting},
	"objects":  {kind: booleanValue, only: reporting},
	"fail-on":  {only: reporting},
	"baseline": {kind: pathValue, only: reporting},
	"ignore":   {list: true, only: reporting},

	"no-prune": {kind: booleanValue},
	"verify":   {kind: booleanValue},
	"sink":     {list: true},
}

// refused gives the reason for the flags that users are likely to try in vain.
var refused = map[string]string{
	"clang":      "it names a program to run",
	"flang":      "it names a program to run",
	"llvm-dis":   "it names a program to run",
	"ldflags":    "it names code to load",
	"output":     "it names a file to overwrite",
	"support":    "it names a file to overwrite",
	"cpuprofile": "it names a file to overwrite",
	"memprofile": "it names a file to overwrite",
}
