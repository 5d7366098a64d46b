package ir_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
)

var layouts = map[string]string{
	"default": "",
	"x86-64":  "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
	"i386":    "e-m:e-p:32:32-p270:32:32-i128:128-f64:32:64-f80:32-n8:16:32-S128",
	"ARM":     "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
	"s390x":   "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64",
	"AVR":     "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8-a:8",
	"odd":     "e-p:64:64:64:32-p270:160:256-i24:64-a:64",
}

func TestSizes(t *testing.T) {
	for _, test := range []struct{ layout, typ, want string }{
		{"default", "{ i8, i64 }", "12 4 [0 4]"},
		{"x86-64", "{ i8, x86_fp80, ptr addrspace(270) }", "48 16 [0 16 32]"},
		{"x86-64", "<{ i8, ptr, i24 }>", "13 1 [0 1 9]"},
		{"x86-64", "[3 x <3 x float>]", "48 16 []"},
		{"i386", "{ i8, double, x86_fp80, ptr }", "28 4 [0 4 12 24]"},
		{"AVR", "{ i8, ptr, i64 }", "11 1 [0 1 3]"},
		{"x86-64", `{ i8, target("spirv.Event"), target("dx.Padding", 3) }`, "24 8 [0 8 16]"},
	} {
		m := parse(t, fmt.Sprintf("target datalayout = %q\n@g = external global %s", layouts[test.layout], test.typ))
		typ := m.Type(m.Globals[0].Type)
		expect(t, test.typ+" on "+test.layout, fmt.Sprint(typ.Size, typ.Align, typ.Offsets), test.want)
	}
}

func anyType(depth int) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		scalar := rapid.SampledFrom(strings.Split("i1,i8,i16,i24,i32,i48,i64,i128,i200,"+
			"half,float,double,x86_fp80,fp128,ptr,ptr addrspace(270)", ","))
		switch rapid.IntRange(0, min(2*depth+1, 4)).Draw(t, "kind") {
		case 0:
			return scalar.Draw(t, "scalar")
		case 1:
			return fmt.Sprintf("<%d x %s>", rapid.IntRange(1, 9).Draw(t, "lanes"), scalar.Draw(t, "lane"))
		case 2:
			return fmt.Sprintf("[%d x %s]", rapid.IntRange(0, 3).Draw(t, "length"), anyType(depth-1).Draw(t, "element"))
		default:
			format := rapid.SampledFrom([]string{"{ %s }", "<{ %s }>"}).Draw(t, "packing")
			return fmt.Sprintf(format, strings.Join(rapid.SliceOfN(anyType(depth-1), 0, 4).Draw(t, "fields"), ", "))
		}
	})
}

// LLVM folds a GEP from null into the offset that it gives a member.
func TestOffsetsMatchLLVM(t *testing.T) {
	const types = 200
	var functions strings.Builder
	for i := range types {
		fmt.Fprintf(&functions, `@g%d = external global { i8, %s, i8 }
`, i, anyType(3).Example(i))
		for field := 1; field <= 2; field++ {
			fmt.Fprintf(&functions, `define i16 @f%d.%d() {
  %%p = getelementptr { i8, %s, i8 }, ptr null, i32 0, i32 %[2]d
  %%n = ptrtoint ptr %%p to i16
  ret i16 %%n
}
`, i, field, anyType(3).Example(i))
		}
	}
	for name, layout := range layouts {
		text := fmt.Sprintf("target datalayout = %q\n%s", layout, &functions)
		folded := testenv.Run(t, "opt-22", "-S", "-passes=instsimplify", testenv.Write(t, "a.ll", text))
		offsets := regexp.MustCompile(`ret i16 (\d+)`).FindAllStringSubmatch(folded, -1)
		if len(offsets) != 2*types {
			t.Fatalf("%s: LLVM folded %d offsets", name, len(offsets))
		}
		m := parse(t, text)
		for i := range types {
			id := m.Globals[lookup(t, m, fmt.Sprint("g", i))].Type
			want := fmt.Sprintf("[0 %s %s]", offsets[2*i][1], offsets[2*i+1][1])
			expect(t, m.TypeString(id)+" on "+name, fmt.Sprint(m.Type(id).Offsets), want)
		}
	}
}

// A triple without a data layout gets the one that clang writes for it.
func TestLayoutFollowsTheTriple(t *testing.T) {
	var globals strings.Builder
	for i := range 100 {
		fmt.Fprintf(&globals, "@g%d = external global { i8, %s, i8 }\n", i, anyType(2).Example(i))
	}
	for _, triple := range []string{
		"x86_64-pc-linux-gnu", "x86_64-linux-gnux32", "x86_64-apple-macosx", "i686-linux-gnu", "i686-windows-msvc",
		"i686-windows-gnu", "aarch64-linux-gnu", "arm64-apple-macosx", "armv7-linux-gnueabihf", "thumbv7em-none-eabi",
		"powerpc-linux-gnu", "powerpc64-linux-gnu", "powerpc64le-linux-gnu", "s390x-linux-gnu", "riscv32",
		"riscv64-linux-gnu", "loongarch64-linux-gnu", "wasm32", "wasm32-emscripten",
	} {
		header := testenv.Compile(t, "clang-22", testenv.Write(t, "empty.c", ""), "--target="+triple)
		want := parse(t, regexp.MustCompile(`target datalayout.*\n`).FindString(header)+globals.String())
		got := parse(t, fmt.Sprintf("target triple = %q\n%s", triple, &globals))
		expect(t, "big-endian on "+triple, fmt.Sprint(got.Layout.BigEndian), fmt.Sprint(want.Layout.BigEndian))
		for i, g := range want.Globals {
			offsets := got.Type(got.Globals[i].Type).Offsets
			expect(t, want.TypeString(g.Type)+" on "+triple, fmt.Sprint(offsets), fmt.Sprint(want.Type(g.Type).Offsets))
		}
	}
}

func TestUnknownTripleNeedsALayout(t *testing.T) {
	_, err := ir.Parse(t.Context(), ir.Source{Name: "a.ll", Text: "\ntarget triple = \"avr\"\n"})
	if err == nil || !strings.Contains(err.Error(), "a.ll:2") || !strings.Contains(err.Error(), "target datalayout") {
		t.Errorf("got %v, want an error on line 2 that asks for a data layout", err)
	}
}

func TestSourceFilename(t *testing.T) {
	expect(t, "the source", parse(t, `source_filename = "a\20b.c"`).Files[0].Source, "a b.c")
}
