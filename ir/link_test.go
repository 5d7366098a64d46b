package ir_test

import (
	"strings"
	"testing"
)

func TestLinkChoosesOneDefinition(t *testing.T) {
	for _, test := range []struct{ first, second, want string }{
		{"external global i8", "global i8 2", "external variable i8 = 2"},
		{"extern_weak global i8", "external global i8", "external variable i8 declared"},
		{"weak global i8 1", "global i8 2", "external variable i8 = 2"},
		{"global i8 1", "weak global i8 2", "external variable i8 = 1"},
		{"weak global i8 1", "weak global i8 2", "weak variable i8 = 1"},
		{"linkonce_odr global i8 1", "weak_odr global i8 2", "weak_odr variable i8 = 2"},
		{"available_externally global i8 1", "linkonce global i8 2", "linkonce variable i8 = 2"},
		{"common global i8 0", "common global i64 0", "common variable i64 = 0"},
		{"common global i64 0", "global i8 2", "external variable i8 = 2"},
		{"global i8 1, comdat\n$g = comdat any", "global i8 2, comdat\n$g = comdat any", "external variable i8 = 1"},
		{
			"appending global [1 x i8] [i8 1]",
			`appending global [2 x i8] c"\02\03"`,
			"appending variable [3 x i8] = aggregate(1, 2, 3)",
		},
		{
			"appending global [1 x ptr] zeroinitializer",
			"appending global [1 x ptr] [ptr @g]",
			"appending variable [2 x ptr] = aggregate(zero, @g)",
		},
	} {
		m := parse(t, "@g = "+test.first, "@g = "+test.second)
		expect(t, test.first+" and "+test.second, strings.Join(dump(m), "\n"), test.want)
	}
}

func TestLinkKeepsFilesApart(t *testing.T) {
	m := parse(t,
		"%t = type { i8 }\n@own = internal global %t zeroinitializer\n@a = global ptr @own\n"+
			"define linkonce_odr i8 @f() { ret i8 1 }",
		"%t = type { i64 }\n@own = global %t zeroinitializer\n@b = global ptr @own\n"+
			"define linkonce_odr i8 @f() { ret i8 2 }\n@c = global ptr @f")
	first, second := m.Globals[m.Globals[lookup(t, m, "a")].Init.N], m.Globals[m.Globals[lookup(t, m, "b")].Init.N]
	expect(t, "size in a.ll", m.Type(first.Type).Size, 1)
	expect(t, "size in b.ll", m.Type(second.Type).Size, 8)
	expect(t, "file of the exported @own", m.Globals[lookup(t, m, "own")].File, 1)
	expect(t, "target of @c", m.Globals[lookup(t, m, "c")].Init.N, int64(lookup(t, m, "f")))
	expect(t, "instructions", m.NumIDs()-len(m.Globals), 1)
	expect(t, "body", m.Text(m.Globals[lookup(t, m, "f")].Body.First), "ret i8 1")
}

func TestLinkFaults(t *testing.T) {
	for _, test := range []struct{ first, second, want string }{
		{
			"@g = global i8 1",
			"\n@g = global i8 2",
			"b.ll:2:1: @g is also defined at a.ll:1; if these files belong to different programs, name only the files of one",
		},
		{"@g = global i8 1", "@h = global ptr @g", "b.ll:1:17: undefined value @g"},
		{
			"@g = appending global [0 x i8] []",
			"@g = appending global [0 x ptr] []",
			"b.ll:1:1: @g cannot be appended to the one in a.ll: their types differ",
		},
		{
			`target datalayout = "e"`,
			`target datalayout = "E"`,
			"b.ll:1:21: the pointer size or byte order differs from that of a.ll: compile all files for one target",
		},
	} {
		expect(t, test.second, refusal(t, test.first, test.second), test.want)
	}
}
