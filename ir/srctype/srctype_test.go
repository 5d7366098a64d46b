package srctype_test

import (
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// compile links the files whose texts are given.
func compile(t *testing.T, name string, flags []string, texts ...string) *srctype.Table {
	t.Helper()
	var sources []ir.Source
	for _, text := range texts {
		file := testenv.Write(t, name, text)
		sources = append(sources, ir.Source{Name: file, Text: testenv.Compile(t, "clang", file, flags...)})
	}
	m, err := ir.Parse(t.Context(), sources...)
	if err != nil {
		t.Fatal(err)
	}
	return srctype.For(m)
}

var debug = []string{"-g", "--target=x86_64-linux-gnu"}

func typeOf(t *testing.T, table *srctype.Table, global string) *srctype.Type {
	t.Helper()
	id, ok := table.Module().Lookup(global)
	if !ok {
		t.Fatalf("no global %s", global)
	}
	return table.OfGlobal(id)
}

func TestOneIdentityAcrossFiles(t *testing.T) {
	const header = "struct node { int key; struct node *next; }; typedef struct { int x; } box;\n"
	table := compile(t, "a.c", debug,
		header+"struct node a; box box_a;",
		header+"struct node b; box box_b; struct other { char c; } other_b;",
		"struct node *c; struct other { double d; } other_c;")
	for _, pair := range [][2]string{{"a", "b"}, {"box_a", "box_b"}} {
		if typeOf(t, table, pair[0]) != typeOf(t, table, pair[1]) {
			t.Errorf("%s and %s have two types", pair[0], pair[1])
		}
	}
	if typeOf(t, table, "c").Elem() != typeOf(t, table, "a") {
		t.Error("a declaration did not find its definition")
	}
	if typeOf(t, table, "other_b") == typeOf(t, table, "other_c") {
		t.Error("two structs of one name are one type")
	}
}

func TestSpellingAndMembers(t *testing.T) {
	table := compile(t, "a.c", debug, `
		typedef struct { int x, y; } point;
		struct shape { char kind; point corners[2]; union { int i; float f; }; int tail[]; } shape;
		void (*hook)(double, void *); int grid[2][3]; point *(*rows)[4]; struct { int a, b; } pair;`)
	for global, want := range map[string]string{
		"shape": "struct shape", "hook": "void (*)(double, void *)", "grid": "int[2][3]",
		"rows": "point *(*)[4]", "pair": "struct {a, b}",
	} {
		if got := typeOf(t, table, global).String(); got != want {
			t.Errorf("%s: got %q, want %q", global, got, want)
		}
	}
	shape := typeOf(t, table, "shape")
	for offset, want := range map[int64]string{0: ".kind", 1: "", 16: ".corners[1].y", 20: ".f", 32: ".tail[2]"} {
		if got := shape.At(offset, srctype.Scalar{Kind: srctype.Float}).String(); got != want {
			t.Errorf("offset %d: got %q, want %q", offset, got, want)
		}
	}
}

func TestFits(t *testing.T) {
	table := compile(t, "a.cpp", append(debug, "-fstandalone-debug"), `
		struct Head { int kind; } head; struct Number { Head head; long n; } number;
		struct Flat { int kind; long n; char *s; } flat; struct Twin { int a; long b; char *c; } twin;
		struct Other { int kind; long n; double *d; } other;
		struct Arena { long used; char bytes[64]; } arena;
		struct Base { virtual void f() {} int m; } base;
		struct Row : Base { int w; } row; struct Column : Base { int h; } column;
		struct Shared : virtual Head { long own; } shared;
		union Either { Number number; double d; } either;
		struct Generic { unsigned short family; char data[14]; } generic;
		struct Inet { unsigned short family, port; unsigned address; char zero[8]; } inet;
		long l; long long ll; unsigned long ul; float f; int i; void *any; char *text; double *reals;`)
	for _, c := range []struct {
		object  string
		offset  int64
		claimed string
		want    srctype.Fit
	}{
		{"number", 0, "head", srctype.Exact},
		{"number", 8, "ul", srctype.Exact},
		{"number", 8, "ll", srctype.Aliasing},
		{"number", 8, "i", srctype.Mismatch},
		{"number", 16, "l", srctype.Outside},
		{"head", 0, "number", srctype.Mismatch},
		{"flat", 0, "number", srctype.Prefix},
		{"flat", 0, "twin", srctype.Aliasing},
		{"flat", 0, "other", srctype.Mismatch},
		{"arena", 16, "flat", srctype.Storage},
		{"row", 0, "base", srctype.Exact},
		{"row", 0, "column", srctype.Mismatch},
		{"shared", 16, "head", srctype.Unsure},
		{"either", 0, "head", srctype.Exact},
		{"number", 0, "either", srctype.Exact},
		{"inet", 0, "generic", srctype.Storage},
		{"generic", 0, "inet", srctype.Storage},
		{"i", 0, "f", srctype.Mismatch},
		{"text", 0, "any", srctype.Exact},
		{"text", 0, "reals", srctype.Aliasing},
	} {
		if got := srctype.Fits(typeOf(t, table, c.object), c.offset, typeOf(t, table, c.claimed)); got != c.want {
			t.Errorf("%s+%d as %s: got %v, want %v", c.object, c.offset, c.claimed, got, c.want)
		}
	}
}

func TestViewsOfStores(t *testing.T) {
	const text = `
		struct point { int x, y; }; struct shape { long id; struct point at; struct shape *next; };
		void move(struct shape *s, int i) { s->next->at.y = i; }
		void through(void *p) { struct point *q = p; q->y = 1; }`
	for _, level := range []string{"-O0", "-O2"} {
		table := compile(t, "a.c", append(debug, level), text)
		id, _ := table.Module().Lookup("move")
		f := table.Module().Globals[id].Body
		var stores []string
		for i := range f.Instrs {
			if in := &f.Instrs[i]; in.Op == ir.OpStore {
				view := table.Values(f).View(f.Operands(in)[1])
				stores = append(stores, view.Outer.String()+view.Outer.At(view.Offset, srctype.Scalar{}).String())
			}
		}
		if got := strings.Join(stores, ", "); !strings.HasSuffix(got, "struct shape.at.y") {
			t.Errorf("%s: got stores to %s", level, got)
		}
	}
}
