package ir

import "regexp"

// targetLayouts has the data layouts that LLVM gives to common targets, without the parts that have no
// bearing on sizes. The first entry whose pattern matches a triple counts.
var targetLayouts = []struct{ triple, layout string }{
	{`^(x86_64h?|amd64)-.*x32$`, "e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128"},
	{`^(x86_64h?|amd64)(-|$)`, "e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128"},
	{`^i[3-6]86-.*windows-msvc`, "e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128"},
	{`^i[3-6]86-.*(windows-gnu|mingw)`, "e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:32"},
	{`^i[3-6]86-.*(linux|bsd)`, "e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32"},
	{`^(aarch64|arm64e?)-.*ilp32$`, ""},
	{`^(aarch64|arm64e?)(-|$)`, "e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128"},
	{`^(arm|thumb)(v[0-9][a-z0-9.]*)?eb-`, ""},
	{`^(arm|thumb)(v[0-9][a-z0-9.]*)?-.*eabi`, "e-p:32:32-i64:64-v128:64:128"},
	{`^(powerpc|ppc)64le-.*(linux|bsd)`, "e-i64:64-i128:128"},
	{`^(powerpc|ppc)64-.*(linux|bsd)`, "E-i64:64-i128:128"},
	{`^(powerpc|ppc)-.*(linux|bsd)`, "E-p:32:32-i64:64"},
	{`^s390x-.*linux`, "E-i64:64-f128:64-v128:64"},
	{`^riscv32(-|$)`, "e-p:32:32-i64:64"},
	{`^(riscv64|loongarch64)(-|$)`, "e-i64:64-i128:128"},
	{`^wasm32-.*emscripten`, "e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-f128:64"},
	{`^wasm32(-|$)`, "e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128"},
	{`^unknown(-|$)`, "e"},
}

// layoutOfTriple returns the data layout of a target, for a file that states none.
// It reports false if that is not known.
func layoutOfTriple(triple string) (string, bool) {
	for _, target := range targetLayouts {
		if regexp.MustCompile(target.triple).MatchString(triple) {
			return target.layout, target.layout != ""
		}
	}
	return "", false
}
