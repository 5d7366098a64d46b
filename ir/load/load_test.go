package load_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/llir/llvm/asm"
	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/load"
)

func TestFiles(t *testing.T) {
	user, owner := testenv.Write(t, "a.ll", "@g = external global i8"), testenv.Write(t, "b.ll", "@g = global i8 1")
	m, err := load.Files(t.Context(), user, owner)
	if err != nil {
		t.Fatal(err)
	}
	if file, _ := m.Span(0); len(m.Globals) != 1 || file.Name != owner {
		t.Errorf("got %d globals, the first from %s", len(m.Globals), file.Name)
	}
	if _, err := load.Files(t.Context(), filepath.Join(t.TempDir(), "missing.ll")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestHugeFile(t *testing.T) {
	path := testenv.Write(t, "huge.ll", "")
	if err := os.Truncate(path, ir.MaxText+1); err != nil { // a hole takes no space
		t.Fatal(err)
	}
	if _, err := load.Files(t.Context(), path); err == nil || err.Error() != path+" is larger than the limit of 4 GiB" {
		t.Errorf("got %v", err)
	}
}

func TestLLIR(t *testing.T) {
	built := llir.NewModule()
	entry := built.NewFunc("f", types.I32).NewBlock("")
	slot := entry.NewAlloca(types.I32)
	slot.SetName("slot")
	if _, err := load.LLIR(t.Context(), "built", built); err == nil {
		t.Error("a block without a terminator was accepted")
	}

	entry.NewRet(constant.NewInt(types.I32, 0))
	m, err := load.LLIR(t.Context(), "built", built)
	if err != nil {
		t.Fatal(err)
	}
	id, _ := m.Lookup("f")
	f := m.Globals[id].Body
	if v, ok := f.ValueNamed("slot"); !ok || m.Type(f.Instrs[v.N].Elem).Size != 4 {
		t.Errorf("%%slot is %v", v)
	}
}

// opaque spells a type of llir/llvm as package ir does.
func opaque(t types.Type) string {
	switch t := t.(type) {
	case *types.PointerType:
		return "ptr"
	case *types.ArrayType:
		return types.NewArray(t.Len, spelled(t.ElemType)).String()
	case *types.VectorType:
		return types.NewVector(t.Len, spelled(t.ElemType)).String()
	default:
		return t.String()
	}
}

// spelled returns a type that prints as the opaque spelling of t.
func spelled(t types.Type) types.Type { return spelling{t, opaque(t)} }

type spelling struct {
	types.Type
	text string
}

func (s spelling) String() string { return s.text }

// An instruction is what both readers know of one: its opcode, its type and the locals that it uses.
type instruction struct{ op, typ, locals string }

func sorted(names []string) string { return strings.Join(slices.Sorted(slices.Values(names)), " ") }

func theirs(f *llir.Func) (list []instruction) {
	add := func(text string, in value.User) {
		if _, rest, ok := strings.Cut(text, " = "); ok && text[0] == '%' {
			text = rest
		}
		described := instruction{op: strings.Fields(strings.TrimPrefix(text, "tail "))[0], typ: "void"}
		if v, ok := in.(value.Value); ok {
			described.typ = opaque(v.Type())
		}
		if described.op == "cmpxchg" { // llir/llvm v0.3.6 gives its flag the type i8
			described.typ = strings.Replace(described.typ, ", i8 }", ", i1 }", 1)
		}
		var locals []string
		for _, operand := range in.Operands() {
			if name := (*operand).Ident(); name[0] == '%' {
				locals = append(locals, name)
			}
		}
		described.locals = sorted(locals)
		list = append(list, described)
	}
	for _, block := range f.Blocks {
		for _, in := range block.Insts {
			add(in.LLString(), in)
		}
		add(block.Term.LLString(), block.Term)
	}
	return list
}

func ours(m *ir.Module, f *ir.Function) (list []instruction) {
	for i := range f.Instrs {
		in := &f.Instrs[i]
		var locals []string
		for _, operand := range f.Operands(in) {
			if name := f.ValueName(operand); name != "" {
				locals = append(locals, name)
			}
		}
		list = append(list, instruction{in.Op.String(), m.TypeString(in.Type), sorted(locals)})
	}
	return list
}

func TestAgreesWithLLIR(t *testing.T) {
	for _, level := range []string{"-O0", "-O2"} {
		path := testenv.Write(t, "sample.ll", testenv.Compile(t, "clang-14", "testdata/sample.c", level))
		want, err := asm.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		m, err := load.Files(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		if len(m.Globals) != len(want.Globals)+len(want.Funcs) {
			t.Errorf("%s: got %d globals, want %d", level, len(m.Globals), len(want.Globals)+len(want.Funcs))
		}
		for _, g := range want.Globals {
			if id, _ := m.Lookup(g.Name()); m.TypeText(id) != g.ContentType.String() {
				t.Errorf("%s: @%s has type %s, want %s", level, g.Name(), m.TypeText(id), g.ContentType)
			}
		}
		for _, f := range want.Funcs {
			id, _ := m.Lookup(f.Name())
			if m.TypeText(id) != f.Sig.String() {
				t.Errorf("%s: @%s has type %s, want %s", level, f.Name(), m.TypeText(id), f.Sig)
			}
			if body := m.Globals[id].Body; len(f.Blocks) > 0 && !slices.Equal(ours(m, body), theirs(f)) {
				t.Errorf("%s: @%s\n got %v\nwant %v", level, f.Name(), ours(m, body), theirs(f))
			}
		}
	}
}
