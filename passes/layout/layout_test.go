package layout_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/layout"
	"github.com/dsa-analysis/dsa/passes/source"
)

func database(t *testing.T, text string) (*layout.Database, *source.Names) {
	t.Helper()
	m, err := ir.Parse(t.Context(), ir.Source{Name: "test.ll", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	r, err := analysis.Analyze(t.Context(), m, analysis.Options{WholeProgram: true})
	if err != nil {
		t.Fatal(err)
	}
	names := source.New(m)
	return layout.New(r, names), names
}

// scalars spells the members of a type that are no structs.
func scalars(t *layout.Type, offset int64) (all []string) {
	if t.Kind != layout.Struct {
		return []string{fmt.Sprintf("%d:%s", offset, t.Name)}
	}
	for _, m := range t.Members {
		all = append(all, scalars(m.Type, offset+m.Offset)...)
	}
	return all
}

func spell(a layout.Allocation) string {
	count := strconv.FormatInt(a.Count, 10)
	name := a.Type.Name
	if a.Count < 0 {
		count = "?"
	}
	if a.Type.Kind == layout.Struct {
		name = "{" + strings.Join(scalars(a.Type, 0), " ") + "}"
	}
	return count + " x " + name
}

func TestHeap(t *testing.T) {
	text, err := os.ReadFile("testdata/heap.c")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(text), "\n")
	for _, clang := range []string{"clang-14", "clang"} {
		for _, level := range []string{"-O0", "-O2"} {
			for i, debug := range []string{"-g", "-gline-tables-only"} {
				t.Run(clang+level+debug, func(t *testing.T) {
					t.Parallel()
					db, names := database(t, testenv.Compile(t, clang, "testdata/heap.c", level, debug, "-fno-builtin"))
					met := 0
					for _, a := range db.Allocations {
						if a.Site.Class != analysis.Heap {
							continue
						}
						line := names.Locate(a.Site.At).Line
						if _, mark, ok := strings.Cut(lines[line-1], "// is "); ok {
							met++
							if wants := strings.Split(mark, " | "); spell(a) != wants[min(i, len(wants)-1)] {
								t.Errorf("line %d: got %s (%s), want %s", line, spell(a), a.Evidence, mark)
							}
						}
					}
					if want := strings.Count(string(text), " // is "); met != want {
						t.Errorf("%d allocations were found, want %d", met, want)
					}
				})
			}
		}
	}
}

func TestDeclared(t *testing.T) {
	for target, want := range map[string]map[string]string{
		"x86_64-linux-gnu": {
			"derived": "1 x struct Derived 48 [Base@0:Base extra@12:int32_t rows@16:ptr[2][2]] " +
				"padding [] pointers [0 16 24 32 40]",
			"number": "1 x union Number 8 [f@0:float l@0:int64_t p@0:ptr] padding [] pointers [0]",
			"flags":  "6 x struct Flags 8 [a, b@0:unsigned char[2] after@2:int16_t last@4:bool] padding [{5 3}] pointers []",
			"packed": "1 x struct Packed 5 [c@0:char i@1:int32_t] padding [] pointers []",
			"small":  "1 x builtin uint16_t 2 [] padding [] pointers []",
			"lanes":  "1 x vector <4 x float> 16 [] padding [] pointers []",
			"wave":   "1 x builtin double complex 16 [] padding [] pointers []",
		},
		"i686-linux-gnu": {
			"number": "1 x union Number 4 [f@0:float l@0:int32_t p@0:ptr] padding [] pointers [0]",
			"wide":   "1 x builtin long double 12 [] padding [] pointers []",
		},
	} {
		db, _ := database(t, testenv.Compile(t, "clang", "testdata/declared.cpp", "-g", "-target", target))
		got := map[string]string{}
		for _, a := range db.Allocations {
			var members []string
			for _, m := range a.Type.Members {
				members = append(members, fmt.Sprintf("%s@%d:%s", m.Name, m.Offset, m.Type.Name))
			}
			got[a.Name] = fmt.Sprintf("%d x %s %s %d %v padding %v pointers %v",
				a.Count, a.Type.Kind, a.Type.Name, a.Type.Extent, members, a.Type.Padding(), a.Type.Pointers)
		}
		for name := range want {
			if got[name] != want[name] {
				t.Errorf("%s on %s:\n got %s\nwant %s", name, target, got[name], want[name])
			}
		}
	}
}

func TestIDsDoNotDependOnOtherTypes(t *testing.T) {
	const pair, other = "%struct.pair = type { i32, ptr }\n@pair = global %struct.pair zeroinitializer\n",
		"%struct.a = type { i64, ptr }\n@a = global %struct.a zeroinitializer\n"
	alone, _ := database(t, pair)
	both, _ := database(t, other+pair)
	a, b, c := alone.Allocations[0].Type, both.Allocations[1].Type, both.Allocations[0].Type
	if a.ID != b.ID || a.ID == c.ID || a.ID < 256 {
		t.Errorf("pair has the ids %d and %d, and another type %d", a.ID, b.ID, c.ID)
	}
}

func TestPointersAreBounded(t *testing.T) {
	text := "%t0 = type { i8, [3 x ptr] }\n@g = global %t30 zeroinitializer\n"
	for i := range 30 {
		text += fmt.Sprintf("%%t%d = type { %%t%d, %%t%[2]d }\n", i+1, i)
	}
	db, _ := database(t, text)
	got := db.Allocations[0].Type
	if len(got.Pointers) != layout.MaxPointers || !got.MorePointers || !slices.Equal(got.Pointers[:4], []int64{8, 16, 24, 40}) {
		t.Errorf("got %d pointers from %v on, more: %t", len(got.Pointers), got.Pointers[:4], got.MorePointers)
	}
}

func TestTypeThatContainsItself(t *testing.T) {
	db, _ := database(t, `@g = global i64 0, !dbg !0
!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "g", type: !2)
!2 = distinct !DICompositeType(tag: DW_TAG_union_type, name: "u", size: 64, elements: !{!3, !3})
!3 = !DIDerivedType(tag: DW_TAG_member, name: "self", baseType: !2, size: 64)
`)
	if a := db.Allocations[0]; a.Type.Name != "u" || a.Count != 1 {
		t.Errorf("got %d x %s", a.Count, a.Type.Name)
	}
}
