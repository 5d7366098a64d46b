package model

import (
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// eachBuiltin calls visit for each entry of the embedded files.
func eachBuiltin(tb testing.TB, visit func(names []string, e *entry)) {
	tb.Helper()
	paths, err := fs.Glob(tables, "tables/*")
	if err != nil {
		tb.Fatal(err)
	}
	files := []*source{{"known.list", knownList}}
	for _, path := range paths {
		text, err := tables.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		files = append(files, &source{path, string(text)})
	}
	for _, file := range files {
		err := split(file, func(names []string, e *entry) error {
			visit(names, e)
			return nil
		})
		if err != nil {
			tb.Error(err)
		}
	}
}

func TestBuiltinEntriesParse(t *testing.T) {
	seen := map[string]bool{}
	eachBuiltin(t, func(names []string, e *entry) {
		if _, err := e.parse(Builtin()); err != nil {
			t.Error(err)
		}
		for _, name := range names {
			if seen[name] {
				t.Errorf("%s: %s has a second entry", e.file.name, name)
			}
			seen[name] = true
		}
	})
}

func extend(tb testing.TB, text string) *Table {
	tb.Helper()
	table, err := Builtin().Extend("my.models", text)
	if err != nil {
		tb.Fatal(err)
	}
	return table
}

func TestLookup(t *testing.T) {
	table := extend(t, `
		xmalloc arena_*: return new($0)
		arena_private*: unseen
		arena_private_reset:
		strlen: unseen
		%helper: free $0
		[a_ b_]
		get: return $0
		[]
		get:`)
	for _, test := range []struct {
		symbol                     string
		modelled, overrides, known bool
	}{
		{"malloc", true, false, true},
		{"llvm.memcpy.p0.p0.i64", true, false, true},
		{"PMPI_Send", true, false, true},
		{"_RNvCs1a2B_7___rustc12___rust_alloc", true, false, true},
		{"ioctl", false, false, true},
		{"_ZNSt6locale7classicEv", false, false, true},
		{"_ZTIPKc", false, false, true},
		{"elsewhere", false, false, false},
		{"_ZN3Foo3barEv", false, false, false},
		{"xmalloc", true, true, true},
		{"arena_get", true, true, true},
		{"arena_private_get", false, false, true},
		{"arena_private_reset", true, true, true},
		{"strlen", false, false, true},
		{"%helper", false, false, false},
		{"a_get", true, true, true},
		{"b_get", true, true, true},
		{"get", true, true, true},
	} {
		_, modelled := table.Lookup(test.symbol)
		overrides, known := table.Overrides(test.symbol), table.Known(test.symbol)
		if modelled != test.modelled || overrides != test.overrides || known != test.known {
			t.Errorf("%s: modelled %t, overrides %t, known %t; want %+v", test.symbol, modelled, overrides, known, test)
		}
	}
	if _, ok := Builtin().Lookup("xmalloc"); ok {
		t.Error("Extend changed the table that it extends")
	}
}

func TestMatches(t *testing.T) {
	for pattern, names := range map[string]struct{ yes, no []string }{
		"a*":    {[]string{"a", "ab"}, []string{"", "ba"}},
		"*a":    {[]string{"a", "aba"}, []string{"ab"}},
		"ab*ba": {[]string{"abba", "ab-ba"}, []string{"aba"}},
		"a*b*c": {[]string{"abc", "a-b-b-c"}, []string{"ac", "acb"}},
	} {
		for _, name := range slices.Concat(names.yes, names.no) {
			if got := matches(pattern, name); got != slices.Contains(names.yes, name) {
				t.Errorf("matches(%q, %q) = %t", pattern, name, got)
			}
		}
	}
}

func TestLayoutDoesNotMatter(t *testing.T) {
	const clean = "f g: let n = new(2w); *$0 = n; read $1 as i32\n"
	want, _ := extend(t, clean).Lookup("g")
	for _, text := range []string{
		"\ufeff" + clean,
		strings.TrimSpace(clean),
		"\r\n  # a: comment\r\n\tf \\ # more\r\n\r\n g :\r\nlet n=new(2w) # c: d\r\n\r\n  * $0 = n;\r\nread $1 as i32\r\n",
		"f g: LET n = New(2W); *$0 = n;; Read $1 AS I32;",
	} {
		if got, _ := extend(t, text).Lookup("g"); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, want %+v", text, got, want)
		}
	}
}

func BenchmarkIndex(b *testing.B) {
	for b.Loop() {
		indexBuiltin()
	}
}
