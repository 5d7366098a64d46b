package instrument

import (
	"fmt"
	"math/big"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// The layout of the shadows, as in the runtime's 1_shadow.c and 3_objects.c.
const (
	span  = 1 << 42  // the low bits of an address index each shadow
	skew  = 0x5a3840 // each shadow starts at a multiple of this, so that it does not share cache sets with the data
	grain = 16       // at most one object starts in so many bytes
	word  = 8        // the runtime takes the tags of so many bytes at a time
)

// A support is the IR that is added to a module: declarations of the runtime, tables, and the
// helpers that touch the shadows. Helpers are always inlined, and their accesses are volatile,
// since the attributes of the program's functions know nothing of the shadows.
type support struct {
	*llir.Module
	functions map[string]*llir.Func
}

func newSupport() *support { return &support{llir.NewModule(), map[string]*llir.Func{}} }

func i64(n int64) *constant.Int { return constant.NewInt(types.I64, n) }

// tagsType returns the integer type that holds the tags of size bytes.
func tagsType(size int64) *types.IntType { return types.NewInt(uint64(8 * size)) }

func tagsConstant(p pattern) *constant.Int {
	return &constant.Int{Typ: tagsType(int64(len(p))), X: p.integer()}
}

// function returns the function of a name, which fill completes when it is first asked for.
func (s *support) function(name string, result types.Type, params []types.Type, fill func(*llir.Func)) *llir.Func {
	f := s.functions[name]
	if f == nil {
		var formals []*llir.Param
		for _, t := range params {
			formals = append(formals, llir.NewParam("", t))
		}
		f = s.NewFunc(name, result, formals...)
		f.FuncAttrs = []llir.FuncAttribute{enum.FuncAttrNoUnwind}
		s.functions[name] = f
		fill(f)
	}
	return f
}

// hook returns a function of the runtime, which takes arity integers.
func (s *support) hook(name string, result types.Type, arity int) *llir.Func {
	params := make([]types.Type, arity)
	for i := range params {
		params[i] = types.I64
	}
	return s.function("__dsa_"+name, result, params, func(f *llir.Func) { f.Visibility = enum.VisibilityHidden })
}

// helper returns an inline function whose first two parameters are an address, as a base and a
// constant offset. Accesses with one base then share the work of finding its shadow.
func (s *support) helper(name string, size int64, result types.Type, more []types.Type, body func(*llir.Func, *llir.Block)) *llir.Func {
	params := append([]types.Type{types.I64, types.I64}, more...)
	return s.function(fmt.Sprintf("__dsa.%s.%d", name, size), result, params, func(f *llir.Func) {
		f.Linkage, f.FuncAttrs = enum.LinkageInternal, append(f.FuncAttrs, enum.FuncAttrAlwaysInline)
		body(f, f.NewBlock(""))
	})
}

// shadow returns the place of a helper's address in the shadow of tags (scale 1) or of writers (2).
func shadow(f *llir.Func, b *llir.Block, scale int64, elem types.Type) value.Value {
	base := b.NewMul(b.NewAdd(b.NewAnd(f.Params[0], i64(span-1)), i64(span+skew)), i64(scale))
	return b.NewIntToPtr(b.NewAdd(base, b.NewMul(f.Params[1], i64(scale))), types.NewPointer(elem))
}

func loadTags(f *llir.Func, b *llir.Block, size int64) value.Value {
	load := b.NewLoad(tagsType(size), shadow(f, b, 1, tagsType(size)))
	load.Volatile, load.Align = true, 1
	return load
}

func store(b *llir.Block, v, to value.Value) {
	s := b.NewStore(v, to)
	s.Volatile, s.Align = true, 1
}

// get returns the helper that returns the tags of size bytes.
func (s *support) get(size int64) *llir.Func {
	return s.helper("get", size, tagsType(size), nil, func(f *llir.Func, b *llir.Block) { b.NewRet(loadTags(f, b, size)) })
}

// clear returns the helper that takes the types off size bytes.
func (s *support) clear(size int64) *llir.Func {
	return s.helper("clear", size, types.Void, nil, func(f *llir.Func, b *llir.Block) {
		store(b, constant.NewInt(tagsType(size), 0), shadow(f, b, 1, tagsType(size)))
		b.NewRet(nil)
	})
}

// put returns the helper that gives size bytes its arguments: their tags, and their writer.
func (s *support) put(size int64) *llir.Func {
	return s.helper("put", size, types.Void, []types.Type{tagsType(size), types.I16}, func(f *llir.Func, b *llir.Block) {
		store(b, f.Params[2], shadow(f, b, 1, tagsType(size)))
		lanes := types.NewVector(uint64(size), types.I16)
		first := b.NewInsertElement(constant.NewUndef(lanes), f.Params[3], i64(0))
		var writers value.Value = b.NewShuffleVector(first, first, constant.NewZeroInitializer(types.NewVector(lanes.Len, types.I32)))
		if size < word {
			writers = b.NewBitCast(writers, tagsType(2*size)) // an immediate operand
		}
		store(b, writers, shadow(f, b, 2, writers.Type()))
		b.NewRet(nil)
	})
}

// check returns the helper that tests the tags of size bytes against its first argument, a mask.
// The second is the number of the access.
func (s *support) check(size int64) *llir.Func {
	t := tagsType(size)
	return s.helper("check", size, types.Void, []types.Type{t, types.I64}, func(f *llir.Func, b *llir.Block) {
		mask, slow, done := f.Params[2], f.NewBlock(""), f.NewBlock("")
		branch := b.NewCondBr(b.NewICmp(enum.IPredNE, b.NewAnd(loadTags(f, b, size), mask), constant.NewInt(t, 0)), slow, done)
		branch.Metadata = llir.Metadata{{Name: "prof", Node: &metadata.Tuple{MetadataID: -1, Fields: []metadata.Field{
			&metadata.String{Value: "branch_weights"}, constant.NewInt(types.I32, 1), constant.NewInt(types.I32, 1<<20),
		}}}}
		mismatch := s.hook("mismatch", types.Void, 3)
		mismatch.CallingConv = enum.CallingConvPreserveMost
		for within := int64(0); within < size; within += word {
			var part value.Value = slow.NewLShr(mask, &constant.Int{Typ: t, X: big.NewInt(8 * within)})
			if size < word {
				part = slow.NewZExt(part, types.I64)
			} else if size > word {
				part = slow.NewTrunc(part, types.I64)
			}
			address := slow.NewAdd(f.Params[0], slow.NewAdd(f.Params[1], i64(within)))
			slow.NewCall(mismatch, address, part, slow.NewOr(f.Params[3], i64(within<<32))).CallingConv = mismatch.CallingConv
		}
		slow.NewBr(done)
		done.NewRet(nil)
	})
}

// drop returns the helper that unregisters an object.
func (s *support) drop() *llir.Func {
	return s.helper("drop", grain, types.Void, nil, func(f *llir.Func, b *llir.Block) {
		record := b.NewAdd(b.NewAnd(b.NewAdd(f.Params[0], f.Params[1]), i64(span-grain)), i64(4*span+3*skew))
		store(b, constant.NewInt(types.I32, 0), b.NewIntToPtr(record, types.I32Ptr))
		b.NewRet(nil)
	})
}

// table adds a constant, and returns its address as an integer.
func (s *support) table(contents constant.Constant) constant.Constant {
	g := s.NewGlobalDef(fmt.Sprintf("__dsa.table.%d", len(s.Globals)), contents)
	g.Linkage, g.Immutable = enum.LinkagePrivate, true
	return constant.NewPtrToInt(g, types.I64)
}

// An operand is a value of the module, by its text, which llir can then use.
type operand struct {
	typ  types.Type
	text string
}

func integer(text string) operand { return operand{types.I64, text} }

func (o operand) String() string   { return o.typ.String() + " " + o.text }
func (o operand) Type() types.Type { return o.typ }
func (o operand) Ident() string    { return o.text }
func (operand) IsConstant()        {}
