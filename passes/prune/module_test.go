package prune_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/prune"
)

const declarations = `
declare void @__typeart_alloc(ptr, i32, i64)
declare void @__typeart_alloc_global(ptr, i32, i64)
declare void @__typeart_free(ptr)
declare ptr @malloc(i64)
`

// TestModules checks the rule of each call, in order.
func TestModules(t *testing.T) {
	const buffers = `
define internal void @_ZN3net3putEPv(ptr %p) {
  ret void
}
declare void @gather(ptr)
define i32 @main() {
  %list = alloca ptr
  %a = call ptr @malloc(i64 8)
  call void @__typeart_alloc(ptr %a, i32 24, i64 1)
  %b = call ptr @malloc(i64 8)
  call void @__typeart_alloc(ptr %b, i32 24, i64 1)
  call void @_ZN3net3putEPv(ptr %a)
  store ptr %b, ptr %list
  call void @gather(ptr %list)
  ret i32 0
}`
	onlyFirst := []prune.Rule{prune.LookedUp, prune.NoLookup}
	onlySecond := []prune.Rule{prune.NoLookup, prune.LookedUp}
	for _, test := range []struct {
		name, text, models string
		sinks              []string
		want               []prune.Rule
	}{
		{name: "one file of a program", text: `
@shared = global i32 0
@own = internal global i32 0
define ptr @exported(ptr %given) {
  call void @__typeart_alloc_global(ptr @shared, i32 13, i64 1)
  call void @__typeart_alloc_global(ptr @own, i32 13, i64 1)
  %result = call ptr @malloc(i64 8)
  call void @__typeart_alloc(ptr %result, i32 24, i64 1)
  %stored = call ptr @malloc(i64 8)
  call void @__typeart_alloc(ptr %stored, i32 24, i64 1)
  store ptr %stored, ptr %given
  %scratch = call ptr @malloc(i64 8)
  call void @__typeart_alloc(ptr %scratch, i32 24, i64 1)
  call void @__typeart_free(ptr %scratch)
  call void @__typeart_free(ptr %given)
  ret ptr %result
}`, want: []prune.Rule{
			prune.Escapes, prune.NoLookup, prune.Escapes, prune.Escapes, prune.NoLookup, prune.NotRegistered, prune.Releases,
		}},
		{name: "one file with main, whose callback another file may set", text: `
@step = internal global ptr null
define void @set_step(ptr %f) {
  store ptr %f, ptr @step
  ret void
}
define i32 @main() {
  %field = call ptr @malloc(i64 8)
  call void @__typeart_alloc(ptr %field, i32 24, i64 1)
  %f = load ptr, ptr @step
  call void %f(ptr %field)
  ret i32 0
}`, want: []prune.Rule{prune.Escapes}},
		{name: "a displacement for another file", text: `
@a = internal global i32 0
@b = internal global i32 0
declare i32 @MPI_Send(ptr, i32, ptr, i32, i32, ptr)
define i64 @exported(ptr %type) {
  call void @__typeart_alloc_global(ptr @b, i32 13, i64 1)
  call i32 @MPI_Send(ptr @a, i32 1, ptr %type, i32 0, i32 0, ptr null)
  %to = ptrtoint ptr @b to i64
  %distance = sub i64 %to, ptrtoint (ptr @a to i64)
  ret i64 %distance
}`, want: []prune.Rule{prune.Datatype}},
		{name: "a registration through a pointer", text: `
@hook = internal global ptr @__typeart_alloc
define i32 @main() {
  %p = call ptr @malloc(i64 8)
  %register = load ptr, ptr @hook
  call void %register(ptr %p, i32 24, i64 1)
  call void @__typeart_free(ptr %p)
  ret i32 0
}`, want: []prune.Rule{prune.Fixed, prune.Releases}},
		{name: "a look-up as a callback", text: `
declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @typeart_get_type_length(ptr, ptr)
define i32 @main() {
  %thread = alloca i64
  %p = call ptr @malloc(i64 8)
  call void @__typeart_alloc(ptr %p, i32 24, i64 1)
  call i32 @pthread_create(ptr %thread, ptr null, ptr @typeart_get_type_length, ptr %p)
  ret i32 0
}`, want: []prune.Rule{prune.LookedUp}},
		{name: "no sink", text: buffers, models: "gather:", want: []prune.Rule{prune.NoLookup, prune.NoLookup}},
		{name: "a mangled sink", text: buffers, models: "gather:", sinks: []string{"*3put*"}, want: onlyFirst},
		{name: "a demangled sink", text: buffers, models: "gather:", sinks: []string{"net::*"}, want: onlyFirst},
		{name: "a buffer in a model", text: buffers, models: "gather: buffer *$0", want: onlySecond},
	} {
		t.Run(test.name, func(t *testing.T) {
			models, err := model.Builtin().Extend("test.models", test.models)
			if err != nil {
				t.Fatal(err)
			}
			r := mustPrune(t, test.text+declarations, prune.Builtin("typeart"), analysis.Options{Models: models}, test.sinks...)
			var got []prune.Rule
			for _, d := range r.plan.Decisions {
				got = append(got, d.Rule)
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

func TestOnlyTheEditsChange(t *testing.T) {
	const call = "\tcall void @__typeart_alloc_global(ptr @g, i32 13, i64 1)\r\n"
	const text = "; a comment\r\n@g = internal global i32 0\r\ndefine void @f() {\r\n" +
		call + "\tret void ; another\r\n}" + declarations
	got := mustPrune(t, text, prune.Builtin("typeart"), analysis.Options{}).output
	if want := strings.Replace(text, call, "", 1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRefusals(t *testing.T) {
	const (
		defined  = "define void @__typeart_free(ptr %p) {\n  ret void\n}"
		mistyped = "declare void @__typeart_free(i64)\ndefine void @f() {\n  call void @__typeart_free(i64 1)\n  ret void\n}"
	)
	for text, want := range map[string]string{
		defined:  "test.ll:1:1: __typeart_free is defined here",
		mistyped: "test.ll:3:3: the tracker's description needs a pointer as argument $0",
	} {
		_, err := pruneText(t, text, prune.Builtin("typeart"), analysis.Options{})
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := pruneText(t, declarations, prune.Builtin("typeart"), analysis.Options{}, "["); err == nil {
		t.Error("a malformed sink was accepted")
	}
}

func TestRecognize(t *testing.T) {
	const safecode = "declare void @poolcheckui(ptr, ptr, i32)\n"
	for text, want := range map[string]string{
		declarations:                  "typeart",
		safecode:                      "safecode",
		declarations + safecode:       "the module calls both typeart and safecode",
		"declare i32 @MPI_Finalize()": "the module calls neither typeart nor safecode",
	} {
		m, err := ir.Parse(t.Context(), ir.Source{Name: "test.ll", Text: text})
		if err != nil {
			t.Fatal(err)
		}
		if tracker, err := prune.Recognize(m); err != nil && err.Error() != want || err == nil && tracker.Name != want {
			t.Errorf("got %v and %v, want %s", tracker, err, want)
		}
	}
}
