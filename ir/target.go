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

// chooseTarget takes the first triple and the first data layout that a file states. If none states a
// layout, it is that of the triple, as in LLVM's tools.
func (r *reader) chooseTarget() {
	m := r.module
	var hasTriple, hasLayout *unit
	for _, u := range r.units {
		if hasTriple == nil && u.triple != "" {
			hasTriple = u
			m.Triple = u.triple
		}
		if u.layout == "" || hasLayout != nil && u.layout == hasLayout.layout {
			continue
		}
		layout, err := parseLayout(u.layout)
		switch {
		case err != nil:
			u.file.failf(u.layoutAt, "%v", err)
		case hasLayout == nil:
			hasLayout = u
			m.Layout = layout
		case layout.PointerSize != m.Layout.PointerSize || layout.BigEndian != m.Layout.BigEndian:
			u.file.failf(u.layoutAt, "the pointer size or byte order differs from that of %s: "+
				"compile all files for one target", hasLayout.file.Name)
		}
	}
	if hasLayout == nil {
		m.Layout = impliedLayout(hasTriple)
	}
}

// impliedLayout returns the layout of a unit's triple, or LLVM's defaults if the unit is nil.
func impliedLayout(u *unit) Layout {
	text := ""
	if u != nil {
		var known bool
		text, known = layoutOfTriple(u.triple)
		if !known {
			u.file.failf(u.tripleAt, "the sizes of types on '%s' are not known: "+
				"add the 'target datalayout' line that clang writes for it", excerpt(u.triple))
		}
	}
	layout, _ := parseLayout(text) // each text in the table is well formed
	return layout
}
