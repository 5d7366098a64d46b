package input

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"github.com/dsa-analysis/dsa/ir"
)

const goodDatabase = `[
 {"directory": "/b", "file": "../a.c", "command": "cc -DA=\\\"a\\\" '-DB=b c' -o CMakeFiles/app.dir/a.c.o -c ../a.c"},
 {"directory": "/b", "file": "/s/b.cc", "arguments": ["ccache", "g++", "-I", "x y", "b.cc"], "output": "sub/libb.so.p/b.cc.o"}
]`

func TestDatabase(t *testing.T) {
	want := []unit{
		{path: "/a.c", target: "app", flags: []string{`-DA="a"`, "-DB=b c"}},
		{path: "/s/b.cc", target: "libb.so", flags: []string{"--driver-mode=g++", "-I", "x y"}},
	}
	for _, text := range []string{goodDatabase, "\ufeff" + strings.ReplaceAll(goodDatabase, "\n", "\r\n")} {
		entries, err := parseDatabase("db", []byte(text))
		if err != nil || len(entries) != len(want) {
			t.Fatalf("got %v, %v", entries, err)
		}
		for i, e := range entries {
			u := e.unit(t.Context(), "/", newCommandReader(zerolog.Nop()))
			if u.err != nil || u.path != want[i].path || u.target != want[i].target || !slices.Equal(u.flags, want[i].flags) {
				t.Errorf("got %+v, want %+v", u, want[i])
			}
		}
	}
}

var badDatabases = map[string]string{
	"":                         "1:1: bad compilation database: unexpected end",
	"{}":                       "1:1: bad compilation database: expected an array",
	"[\n  {]":                  "2:4: bad compilation database: invalid character ']'",
	"[] x":                     "1:4: bad compilation database: invalid character 'x'",
	"[\n 7]":                   "2:2: bad compilation database: an entry must be an object",
	"[null]":                   "1:2: bad compilation database: an entry needs",
	`[{"arguments": "cc"}]`:    `1:2: bad compilation database: unexpected string in "arguments"`,
	`[{"command": "cc 'a.c"}]`: `1:2: bad compilation database: "command" ends inside quotes`,
	strings.Repeat("[", 1e6):   "1:10001: bad compilation database: invalid character '[' exceeded max depth",
}

func TestBadDatabase(t *testing.T) {
	for text, want := range badDatabases {
		if _, err := parseDatabase("db", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), "db:"+want) {
			t.Errorf("%.30q: got %v, want db:%s", text, err, want)
		}
	}
}

func FuzzDatabase(f *testing.F) {
	f.Add([]byte(goodDatabase))
	for text := range badDatabases {
		f.Add([]byte(text[:min(len(text), 100)]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, err := parseDatabase("db", data)
		if fault, ok := errors.AsType[*ir.Error](err); err != nil && (!ok || fault.Line < 1 || fault.Column < 1) {
			t.Fatalf("error without a position: %v", err)
		}
		for _, e := range entries {
			for _, flag := range newCommandReader(zerolog.Nop()).read(t.Context(), e.File, e.Arguments).flags {
				if strings.HasPrefix(flag, "@") {
					t.Fatalf("passed on the response file %q", flag)
				}
			}
		}
	})
}
