package model

import (
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/internal/testenv"
)

// A prototype is a function's type as clang 14 prints it, which still says what pointers point to.
type prototype struct {
	result string
	params []string
}

func prototypes(ir string) map[string]prototype {
	nested := regexp.MustCompile(`"[^"]*"|\([^()]*\)`)
	found := map[string]prototype{}
	for _, m := range regexp.MustCompile(`(?m)^de(?:clare|fine) ([^@\n]*)@(\w+)\((.*)\)`).FindAllStringSubmatch(ir, -1) {
		params, _, _ := strings.Cut(m[3], ") unnamed_addr")
		for range 3 {
			params = nested.ReplaceAllStringFunc(params, strings.NewReplacer(",", "", "(", "[", ")", "]").Replace)
		}
		params, _, _ = strings.Cut(params, ")")
		found[m[2]] = prototype{m[1], strings.Split(params, ",")}
	}
	return found
}

// cPrototypes returns the prototypes of the modelled functions that the system's headers declare.
func cPrototypes(t *testing.T) map[string]prototype {
	t.Helper()
	flags := []string{"-O2", "-D_FORTIFY_SOURCE=2", "-I/usr/lib/x86_64-linux-gnu/openmpi/include"}
	headers := testenv.Run(t, "clang-14", append(flags, "-E", "-P", "testdata/libc.h")...)
	var program strings.Builder
	program.WriteString(headers + "void *all[] = {")
	for _, m := range regexp.MustCompile(`(?m)^ *(?:extern|__attribute__)[^;{]*?\b(\w+) ?\([^("]`).FindAllStringSubmatch(headers, -1) {
		if _, ok := Builtin().Lookup(m[1]); ok {
			program.WriteString(m[1] + ",")
		}
	}
	return prototypes(testenv.Compile(t, "clang-14", testenv.Write(t, "all.c", program.String()+"};")))
}

// libcxxPrototypes needs a newer clang, whose pointers no longer say what they point to.
func libcxxPrototypes(t *testing.T) map[string]prototype {
	t.Helper()
	text := testenv.Compile(t, "clang-19", "testdata/libcxx.cpp", "-stdlib=libc++")
	text = strings.ReplaceAll(text, "ptr noundef nonnull align 1 dereferenceable(1)", "stateless*")
	return prototypes(strings.NewReplacer("(ptr", "(i8*", " ptr", " i8*").Replace(text))
}

// mentions returns the arguments that a model takes as pointers and as counts, and the first of
// its variadic ones.
func mentions(m *Model) (pointers, counts []int, rest int) {
	rest = maxArgument
	for _, e := range m.Effects {
		counts = append(counts, e.N.Args...)
		if e.Kind == Format || e.Kind == VFormat {
			pointers, rest = append(pointers, e.Index), e.Index
		}
		e.walk(func(x *Expr) {
			counts = append(counts, x.N.Args...)
			if x.Kind == Arg {
				pointers = append(pointers, x.Index)
			}
		})
	}
	return pointers, counts, rest
}

// Pointers that a model may leave out.
var (
	// A handle points to the library's memory, and a copy on the stack is the callee's own.
	opaque = regexp.MustCompile(`_IO_FILE|__dirstream|__locale_struct|(ompi|mca_base)_\w+_t\*( |$)|` +
		`std::allocator|nothrow_t|byval|stateless`)
	// These functions take a handle of type void*, or look at an address and not at what is there.
	blind = regexp.MustCompile(`^(m(un)?lock|(posix_)?madvise|mprotect|msync|mincore|shmdt|malloc_usable_size|` +
		`timer_.*|iconv.*|dl(v?sym|close)|free(addrinfo|ifaddrs)|regerror|__cxa_begin_catch|_ZNSolsEDn|` +
		`P?MPI_(Init.*|Win_detach)|_ZN.*basic_string.*(__normal_iterator|_S_copy_chars|_M_construct|` +
		`_M_create|_M_check|_M_disjunct|max_size|get_allocator).*|_ZNSt3__16__sort.*|.*__wrap_iter.*|.*__get_deleter.*)$`)
)

// checkPrototype checks that a model accounts for each pointer that goes in or out.
func checkPrototype(t *testing.T, name string, p prototype, m *Model) {
	t.Helper()
	pointers, counts, rest := mentions(m)
	for i, param := range p.params {
		switch {
		case !strings.Contains(param, "*"):
		case slices.Contains(counts, i):
			t.Errorf("%s: $%d is %s, not a count", name, i, param)
		case i < rest && !slices.Contains(pointers, i) && !opaque.MatchString(param) && !blind.MatchString(name):
			t.Errorf("%s: the model leaves out $%d, %s", name, i, param)
		}
	}
	if strings.Contains(p.result, "*") && !slices.ContainsFunc(m.Effects, func(e Effect) bool { return e.Kind == Return }) {
		t.Errorf("%s: the model does not say what it returns", name)
	}
	for _, e := range m.Effects {
		if e.Type == "" || e.P.Kind != Arg || e.P.Index >= len(p.params) {
			continue
		}
		pointee := scalarPointer.FindStringSubmatch(p.params[e.P.Index])
		if pointee != nil && pointee[1] != strings.Replace(e.Type, "word", "i64", 1) {
			t.Errorf("%s: $%d points to %s, not to %s", name, e.P.Index, pointee[1], e.Type)
		}
	}
}

// scalarPointer leaves out i8*, which is also how clang prints void*.
var scalarPointer = regexp.MustCompile(`^ *(i16|i32|i64|float|double)\*( |$)`)

func TestModelsFitPrototypes(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the test knows the types of glibc and libstdc++ on x86-64")
	}
	found := cPrototypes(t)
	maps.Copy(found, prototypes(testenv.Compile(t, "clang-14", "testdata/libstdc++.cpp", "-std=c++17")))
	maps.Copy(found, libcxxPrototypes(t))
	checked := 0
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if m, ok := Builtin().Lookup(name); ok {
			checkPrototype(t, name, found[name], m)
			checked++
		}
	}
	t.Log(checked, "prototypes")
	if checked < 1000 {
		t.Error("too few prototypes were checked")
	}
}
