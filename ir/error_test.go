package ir_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
)

// refusal returns the message with which texts are refused.
func refusal(tb testing.TB, texts ...string) string {
	tb.Helper()
	_, err := ir.Parse(tb.Context(), sources(texts...)...)
	if _, ok := errors.AsType[*ir.Error](err); !ok {
		tb.Errorf("%.200q: got %v, want an *ir.Error", texts, err)
		return ""
	}
	return err.Error()
}

// body puts instructions on line 2 of a function.
func body(instrs string) string {
	return "define void @f(ptr %p, i32 %n) {\n" + instrs + "\nret void\n}\n"
}

var faults = []struct{ text, want string }{
	{"BC\xC0\xDE\x35\x14", "1:1: this is LLVM bitcode, not text: convert it with llvm-dis"},
	{"\xFF\xFE;\x00", "1:1: this is UTF-16, not LLVM IR: save it as UTF-8"},
	{"\x7FELF\x02", `1:1: unexpected character "\x7f"`},
	{"int main() {}\n", "1:1: expected LLVM IR: a definition or a declaration, found 'int'"},
	{"DEFINE void @f() {}\n", "1:1: expected LLVM IR: a definition or a declaration, found 'DEFINE'"},
	{"\uFEFF@g = global i8 @\"\x1B[2J\"", `1:16: undefined value @"\x1b[2J"`},
	{"@g = global [1 x i8] c\"a", "1:23: unexpected end of file in a string"},
	{"/* open", "1:1: unexpected end of file in a comment"},
	{"@g = global i8 0, ali", "1:19: unexpected end of file in 'ali'"},
	{"@g = global i8", "1:15: unexpected end of file, expected a value of type i8"},
	{"define void @f() {\n  ret void\n", "1:18: unexpected end of file: this '{' is never closed"},
	{"define void @f()\n", "1:17: unexpected end of file, expected '{'"},
	{"@g = global %t zeroinitializer", "1:13: undefined type %t"},
	{"@g = global i8 0, !dbg !3", "1:24: undefined metadata !3"},
	{"!0 = !{!0, !1}", "1:12: undefined metadata !1"},
	{"!0 = !{}\n!0 = !{}", "2:1: metadata !0 is defined twice"},
	{"@g = global i8 0\n@g = global i8 0", "2:1: @g is defined twice"},
	{"%t = type {}\n%t = type {}", "2:1: type %t is defined twice"},
	{"%t = type { [1 x %u] }\n%u = type { %t }", "1:1: type %t contains itself"},
	{"@a = alias i8, ptr @b\n@b = alias i8, ptr @a", "2:1: alias @b leads back to itself"},
	{"@g = external global [4611686018427387904 x i64]", "1:48: type larger than 2305843009213693952 bytes"},
	{"%h = type [2305843009213693952 x i8]\n@g = external global { %h, %h }", "2:31: type larger than 2305843009213693952 bytes"},
	{"@g = external global i9000000", "1:22: integer width out of range"},
	{"@g = external global <0 x i8>", "1:23: no vector can hold 0 of i8"},
	{"@g = external global [-1 x i8]", "1:23: -1 is out of range"},
	{"@g = global [2 x i8] [i8 1]", "1:22: too few elements for type [2 x i8]"},
	{"@g = global [1 x i8] [i8 1, i8 2]", "1:29: too many elements for type [1 x i8]"},
	{"@g = global [1 x i8] c\"ab\"", "1:22: expected a value of type [1 x i8], found one of type [2 x i8]"},
	{"target datalayout = \"p:64:7\"", "1:21: bad data layout specification 'p:64:7'"},
	{body("load i8, ptr %q"), "2:14: undefined value %q"},
	{body("br label %away"), "2:10: undefined value %away"},
	{body("load i8, ptr %n"), "2:14: %n has type i32, not ptr"},
	{body("store i8 0, i32 %n"), "2:13: expected a pointer, found a value of type i32"},
	{body("%p = load i8, ptr %p"), "2:1: %p is defined twice"},
	{body("%5 = load i8, ptr %p %4 = load i8, ptr %p"), "2:22: %4 is out of order: the next number is 6"},
	{body("%v = store i8 0, ptr %p"), "2:1: an instruction without a result cannot have a name"},
	{body("getelementptr { i8 }, ptr %p, i32 0, i32 1"), "2:1: the index names no member of { i8 }"},
	{body("getelementptr { i8 }, ptr %p, i32 0, i32 %n"), "2:1: the index names no member of { i8 }"},
	{body("extractvalue [1 x i8] undef, 1"), "2:1: the index names no member of [1 x i8]"},
	{body("bitcast ptr %p to i64"), "2:1: bitcast cannot convert ptr to i64"},
	{body("call void (i8) %p()"), "2:6: wrong number of arguments for void (i8)"},
	{body("ret i32 %n"), "2:5: expected a value of type void, found one of type i32"},
	{body("alloca { %t }") + "%t = type opaque", "2:8: type { %t } has no size"},
	{"define void @f() {\nalloca i8\n}", "3:1: expected an instruction, found '}'"},
}

func TestFaults(t *testing.T) {
	for _, fault := range faults {
		expect(t, fault.text, refusal(t, fault.text), "a.ll:"+fault.want)
	}
}

func TestFirstFaultWins(t *testing.T) {
	var text strings.Builder
	for i := range 500 {
		fmt.Fprintf(&text, "define void @f%d() { br label %%gone%[1]d }\n", i)
	}
	for range 20 {
		expect(t, "message", refusal(t, text.String()), "a.ll:1:30: undefined value %gone0")
	}
}

// A file that is cut off is refused, unless what is left is whole.
func TestTruncation(t *testing.T) {
	text := testenv.Read(t, "testdata/debug.ll")
	for end := strings.Index(text, "\n@") + 2; end < len(strings.TrimSpace(text)); end++ {
		if m, err := ir.Parse(t.Context(), sources(text[:end])...); err == nil && len(m.Globals) > 1 {
			t.Errorf("accepted a file that ends in %q", text[end-20:end])
		}
	}
}

func TestNestingLimit(t *testing.T) {
	const million = 1_000_000
	for _, nest := range []struct{ before, bracket string }{
		{"@g = global ", "["},
		{"@g = global ", "<1 x "},
		{"%t = type ", "{"},
		{"declare void @f(", "void ("},
		{"@g = global ptr ", "bitcast (ptr "},
		{"!0 = ", "!{"},
		{"attributes #0 = ", "{"},
		{"define void @f() ", "{"},
	} {
		got := refusal(t, nest.before+strings.Repeat(nest.bracket, million))
		if !strings.HasSuffix(got, "nested more than 1000 deep") {
			t.Errorf("%s%s...: got %s", nest.before, nest.bracket, got)
		}
	}
	if got := refusal(t, chain(1001, "{ %%t%d }")); !strings.HasSuffix(got, "nested more than 1000 deep") {
		t.Errorf("a chain of named types: got %s", got)
	}
	deep := parse(t, "@g = external global "+strings.Repeat("[1 x ", 990)+"i16"+strings.Repeat("]", 990))
	expect(t, "size of a deep type", deep.Type(deep.Globals[0].Type).Size, 2)
}

// chain defines types %t1 to %tN, each made from the one before, and a global of the last.
func chain(n int, format string) string {
	text := fmt.Sprintf("%%t0 = type {}\n@g = external global %%t%d\n", n)
	for i := range n {
		text += fmt.Sprintf("%%t%d = type "+format+"\n", i+1, i)
	}
	return text
}

func TestExponentialSpellingIsCut(t *testing.T) {
	m := parse(t, chain(200, "[1 x { %%t%[2]d, %%t%[2]d }]"))
	expect(t, "length", len(m.TypeString(m.Globals[0].Type)), 1<<16+len("..."))
}
