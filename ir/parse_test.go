package ir_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
)

// samples are the files of testdata, each with the assembler of its LLVM.
var samples = map[string]string{
	"testdata/opaque.ll": "llvm-as-22",
	"testdata/typed.ll":  "llvm-as-14",
	"testdata/debug.ll":  "llvm-as-22",
}

func TestConstructs(t *testing.T) {
	for _, path := range []string{"testdata/opaque.ll", "testdata/typed.ll"} {
		text := testenv.Read(t, path)
		m := parse(t, text)
		lines := strings.Split(text, "\n")
		checked := 0
		for id := range ir.ID(m.NumIDs()) {
			_, span := m.Span(id)
			if m.Text(id) == "@llvm.umax.i32" { // declared by its call
				continue
			}
			want := strings.TrimPrefix(strings.TrimSpace(lines[span.Line]), "; => ")
			expect(t, fmt.Sprintf("%s:%d", path, span.Line), describe(m, id), want)
			checked++
		}
		expect(t, "expectations in "+path, checked, strings.Count(text, "; => "))
		expect(t, "typed pointers in "+path, m.Files[0].Typed, strings.Contains(path, "typed"))
		expect(t, "module assembly in "+path, m.Files[0].Asm, strings.Contains(text, "module asm"))
	}
}

func TestSamplesAreValid(t *testing.T) {
	for path, assembler := range samples {
		testenv.Run(t, assembler, "--disable-output", path)
	}
}

func TestRareSpellings(t *testing.T) {
	for text, want := range map[string]string{
		"@g = global i8 255":                                               "external variable i8 = -1",
		"@g = global i64 -9223372036854775808":                             "external variable i64 = -9223372036854775808",
		"@g = global i64 18446744073709551614":                             "external variable i64 = -2",
		"@g = global i128 -170141183460469231731687303715884105728":        "external variable i128 = -9223372036854775808",
		"@g = global i256 " + strings.Repeat("9", 70):                      "external variable i256 = 9223372036854775807",
		"@g = global i32 s0x0F":                                            "external variable i32 = -1",
		"@g = global x86_fp80 0xK00000000000000000000":                     "external variable x86_fp80 = zero",
		"@g = global half 0xH3C00":                                         "external variable half = float",
		`@g = global [2 x i8] c"\\\5C"`:                                    `external variable [2 x i8] = "\\\\"`,
		`@"\67" = global {} {}`:                                            "external variable {} = aggregate()",
		"@g = global ptr @0 @\"\" = global i8 0":                           "external variable ptr = @0",
		"target datalayout = \"A5\" @g = global ptr addrspace(\"A\") null": "external variable ptr addrspace(5) = zero",
		"declare void @g() ^0 = module: (path: \"\", hash: (0, 0))":        "external function void () declared",
		"declare void @g() local_unnamed_addr":                             "external function void () declared",
		"define void @g() optnone { ret void }":                            "external function void () [{0 1}] optnone",
	} {
		m := parse(t, text)
		expect(t, text, describe(m, lookup(t, m, "g")), want)
	}
}

func TestLaterLLVM(t *testing.T) {
	m := parse(t, `
%pair = type { ptr, ptr }
@g = global i8 0, novel_property(1)
define novelcc novel(a: 1) ptr @f(ptr novel %p) novel {
  %q = teleport fast %pair, ptr %p,
     [ptr @g], !note !{}
  %r = getelementptr novel i8, ptr %q, i64 1
  call void @f(ptr %r) novel
  vanish label %end
end:
  ret ptr %r
}`)
	var got []string
	for id := ir.ID(len(m.Globals)); int(id) < m.NumIDs(); id++ {
		got = append(got, describe(m, id))
	}
	expect(t, "instructions", strings.Join(got, "\n"), `unknown (undef, %p, @g) -> ptr
getelementptr of i8 (%q, 1) -> ptr
call of void (ptr) (@f, %r)
unknown (%end)
ret (%r)`)
}

func TestEmptyInput(t *testing.T) {
	expect(t, "no files", parse(t).NumIDs(), 0)
	expect(t, "an empty file", parse(t, "", "; nothing").NumIDs(), 0)
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ir.Parse(ctx, sources("@g = global i8 0")...); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func TestPrefixData(t *testing.T) {
	m := parse(t, "define void @f() prefix i32 1 { ret void }\ndefine void @g() personality ptr @f { ret void }")
	if !m.Globals[0].Body.HasPrefix || m.Globals[1].Body.HasPrefix {
		t.Error("want a prefix on @f alone")
	}
}
