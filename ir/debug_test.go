package ir_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
)

func TestPosition(t *testing.T) {
	m := parse(t, "!0 = !{}", testenv.Read(t, "testdata/debug.ll"))
	for id, want := range map[ir.ID]string{
		lookup(t, m, "counts"):      "/src/shäpe.c:2:0 ",
		lookup(t, m, "area"):        "/src/shäpe.c:4:0 area",
		named(t, m, "area", "side"): "/inc/side.h:21:9 _Z4side < /src/shäpe.c:5:3 area",
	} {
		p, _ := m.Position(id)
		expect(t, m.Text(id), describePosition(&p), want)
	}
	_, ok := m.Position(named(t, m, "area", "copy"))
	expect(t, "position without !dbg", ok, false)
}

func describeVariables(m *ir.Module, f *ir.Function) string {
	var lines []string
	for _, v := range m.Variables(f) {
		lines = append(lines, describeVariable(m, f, v))
	}
	return strings.Join(lines, "\n")
}

func TestVariables(t *testing.T) {
	m := parse(t, testenv.Read(t, "testdata/debug.ll"))
	expect(t, "locals", describeVariables(m, m.Globals[lookup(t, m, "area")].Body), `area:copy:5 struct Shape/8 at %copy before 1
area:shape:4 pointer/8 arg 1 %shape before 1
area:copy:5 struct Shape/8 part %side before 1`)
	v, _ := m.GlobalVariable(lookup(t, m, "counts"))
	expect(t, "global", describeVariable(m, nil, v), ":counts:2 array [2 3]/24 at @counts before 0")
	_, ok := m.GlobalVariable(lookup(t, m, "area"))
	expect(t, "a function as a variable", ok, false)
}

func TestDebugIntrinsics(t *testing.T) {
	m := parse(t, body(`call void @llvm.dbg.declare(metadata ptr %p, metadata !0, metadata !DIExpression())
		%x = load i8, ptr %p
		tail call void @llvm.dbg.value(metadata i8 %x, metadata !0, metadata !1) #0, !dbg !{}
		call void @llvm.dbg.value(metadata !{}, metadata !0, metadata !1)`)+
		`!0 = !DILocalVariable(name: "x", line: 3) !1 = !DIExpression(DW_OP_deref)`)
	f := m.Globals[0].Body
	expect(t, "instructions", len(f.Instrs), 2)
	expect(t, "variables", describeVariables(m, f), ":x:3 void at %p before 0\n:x:3 void part %x before 1")
}

func TestSignatureAndCasts(t *testing.T) {
	m := parse(t, testenv.Read(t, "testdata/debug.ll"))
	id := lookup(t, m, "area")
	result, params, _ := m.Signature(id)
	if len(params) != 2 || params[1] != nil {
		t.Fatalf("got parameters %v, want one and the mark of a variadic function", params)
	}
	expect(t, "result", result.Encoding, "DW_ATE_signed")
	expect(t, "parameter", describeType(params[0], 2), "pointer/8{struct Shape/8{kind@1 bits basic int/4; side@4 basic int/4; rest@8 array [-1]/0}}")
	expect(t, "cast", m.CastTypes(m.Globals[id].Body)[0], params[0])
	_, _, ok := m.Signature(lookup(t, m, "counts"))
	expect(t, "signature of a variable", ok, false)
}

func TestClassesFromClang(t *testing.T) {
	for _, clang := range []string{"clang-14", "clang-22"} {
		m := parse(t, testenv.Compile(t, clang, "testdata/classes.cpp", "-g", "--target=x86_64-linux-gnu"))
		_, params, _ := m.Signature(lookup(t, m, "_Z8identifyP7Derivedz"))
		expect(t, clang, describeType(params[0].Elem(), 2), "struct Derived/80{@0 base struct Base declared/16; colour@12 enum Colour/1{basic char/1}; "+
			"@16 union/4{whole@0 basic int/4; parts@0 array [2 2]/4}; lanes@32 array [4] vector/16{basic float/4}; outer@48 pointer/8{basic int/4}; member@56 other/8}")
		calls, _ := m.GlobalVariable(lookup(t, m, "_ZZ8identifyP7DerivedzE5calls"))
		expect(t, "function of a static local", calls.Function(), "_Z8identifyP7Derivedz")
	}
}

// withType makes @g a variable of the type !0, which nodes define.
func withType(nodes string) string {
	return `@g = internal global i8 0, !dbg !DIGlobalVariableExpression(var: !DIGlobalVariable(name: "g", type: !0))` + "\n" + nodes
}

func typeOfFirst(m *ir.Module) string {
	v, _ := m.GlobalVariable(0)
	return describeType(v.Type, 3)
}

func TestDeclarationFindsDefinition(t *testing.T) {
	const member = `elements: !{!DIDerivedType(tag: DW_TAG_member, name: "m")}`
	declared := withType(`!0 = !DICompositeType(tag: DW_TAG_class_type, name: "S", flags: DIFlagFwdDecl, identifier: "_ZTS1S")`)
	defined := `!7 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "S", size: 8, ` + member + `, identifier: "_ZTS1S")`
	expect(t, "with a definition", typeOfFirst(parse(t, declared, defined)), "struct S/1{m@0 void}")
	expect(t, "with a namesake", typeOfFirst(parse(t, declared, strings.ReplaceAll(defined, "_ZTS1S", "_ZTSN1n1SE"))), "struct S declared/0")
}

func TestOtherLanguages(t *testing.T) {
	for nodes, want := range map[string]string{
		// A Rust enum.
		`!0 = !DICompositeType(tag: DW_TAG_structure_type, name: "Option", size: 128, elements: !{!1})
		 !1 = !DICompositeType(tag: DW_TAG_variant_part, elements: !{!DIDerivedType(tag: DW_TAG_member, name: "Some", extraData: i128 1)}, discriminator: !2)
		 !2 = !DIDerivedType(tag: DW_TAG_member, offset: 64, flags: DIFlagArtificial)`: "struct Option/16{@0 union/16{@8 void; Some@0 void}}",
		// A Fortran array behind a descriptor.
		`!0 = !DICompositeType(tag: DW_TAG_array_type, elements: !{!DISubrange(count: 3)}, dataLocation: !DIExpression(DW_OP_deref))`: "other/0",
		// An Ada record with a member at a computed offset.
		`!0 = !DICompositeType(tag: DW_TAG_structure_type, elements: !{!DIDerivedType(tag: DW_TAG_member, offset: !DIExpression())})`: "struct/0",
	} {
		expect(t, nodes, typeOfFirst(parse(t, withType(nodes))), want)
	}
}

func TestCircularMetadata(t *testing.T) {
	expect(t, "typedef", typeOfFirst(parse(t, withType(`!0 = !DIDerivedType(tag: DW_TAG_typedef, baseType: !0)`))), "void")
	m := parse(t, body("load i8, ptr %p, !dbg !0, !tbaa !2")+
		`!0 = !DILocation(line: 7, scope: !1, inlinedAt: !0) !1 = !DILexicalBlock(scope: !1) !2 = !{!3, !1, i64 0} !3 = !{!"s", !3, i64 0}`)
	f := m.Globals[0].Body
	p, _ := m.Position(f.First)
	expect(t, "line", p.Line, 7)
	tag, _ := m.TBAA(f.Instrs[0].TBAA)
	expect(t, "base", tag.Base, "s")
}

func TestTBAA(t *testing.T) {
	for nodes, want := range map[string]string{
		`!0 = !{!1, !1, i64 0} !1 = !{!"int", !{!"root"}, i64 0}`: "{int int 0 [int]} true",
		`!0 = !{!"int", !{!"root"}}`:                              "{int int 0 [int]} true",
		`!0 = !{!1, !3, i64 12} !1 = !{!"out", !3, i64 0, !2, i64 8, !3, i64 16} !2 = !{!"in", !3, i64 4} !3 = !{!"int"}`:                                                     "{out int 12 [out in int]} true",
		`!0 = !{!1, !3, i64 8, i64 4} !1 = !{!{}, i64 12, !"out", !3, i64 0, i64 4, !2, i64 8, i64 4} !2 = !{!{}, i64 4, !"in", !3, i64 0, i64 4} !3 = !{!{}, i64 4, !"int"}`: "{out int 8 [out in int]} true",
		`!0 = !{}`: "{  0 []} false",
	} {
		m := parse(t, body("load i32, ptr %p, !tbaa !0")+nodes)
		tag, ok := m.TBAA(m.Globals[0].Body.Instrs[0].TBAA)
		if (tag.Struct != 0) != (tag.Base != tag.Access) {
			t.Errorf("%+v: a tag has a struct if its base is not its access", tag)
		}
		expect(t, nodes, fmt.Sprintf("{%s %s %d %v} %t", tag.Base, tag.Access, tag.Offset, tag.Path, ok), want)
	}
}

func TestConcurrentUse(t *testing.T) {
	text := testenv.Read(t, "testdata/debug.ll")
	want, m := strings.Join(dump(parse(t, text)), "\n"), parse(t, text)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() { expect(t, "module", strings.Join(dump(m), "\n"), want) })
	}
	group.Wait()
}
