package layout

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// flexibleTail returns the last member of a struct as a tail, or nil if its elements take no room.
func flexibleTail(t *Type) *Tail {
	last := t.lastMember()
	element, _ := last.Type.Element()
	if element.Extent == 0 {
		return nil
	}
	return &Tail{Offset: last.Offset, Element: element}
}

// addHeaders completes the tail of an allocation.
func (tb *table) addHeaders(a *Allocation) {
	if a.Cookie > 0 {
		a.Tail.Header = tb.cookieType("(array cookie)", a.Cookie)
		a.Tail.Bare = tb.cookieType("(cookie of an empty array)", a.Cookie)
		return
	}
	t := a.Type
	a.Tail.Header = t
	a.Tail.Bare = tb.intern(&Type{
		Kind:    Struct,
		Name:    t.Name,
		Mangled: t.Mangled,
		Extent:  t.Extent,
		Members: slices.Clone(t.Members[:len(t.Members)-1]),
	})
}

func (tb *table) cookieType(name string, size int64) *Type {
	return tb.intern(&Type{Kind: Struct, Name: name, Extent: size, Members: []Member{{Type: tb.bytes(size)}}})
}

// isArrayOf reports whether a site asks for a whole number of t. If it does not, and t ends in an
// array of one element, then that array is meant to be longer:
//
//	malloc(n * sizeof(struct t))                      an array of t
//	malloc(sizeof(struct t) + (n - 1) * sizeof(int))  one t
func (h *heap) isArrayOf(site *analysis.Site, t *Type) bool {
	if site.Size >= 0 {
		return site.Size%t.Extent == 0
	}
	f, call := h.m.Instr(site.At)
	return slices.ContainsFunc(f.Args(call), func(v ir.Value) bool { return h.isMultiple(f, v, t.Extent, maxTerms) })
}

// maxTerms bounds the depth of the sums and products that are looked into.
const maxTerms = 6

// isMultiple reports whether an integer is known to be a multiple of n, and is not just zero.
func (h *heap) isMultiple(f *ir.Function, v ir.Value, n int64, depth int) bool {
	if v.Kind == ir.IntValue {
		return v.N != 0 && v.N%n == 0
	}
	x := h.arithmetic(f, v)
	multiple := func(i int) bool { return depth > 0 && h.isMultiple(f, x.Operands[i], n, depth-1) }
	switch x.Op {
	case ir.OpMul:
		return multiple(0) || multiple(1)
	case ir.OpAdd:
		return multiple(0) && multiple(1)
	case ir.OpZExt, ir.OpSExt:
		return multiple(0)
	case ir.OpShl:
		shift := x.Operands[1]
		return shift.Kind == ir.IntValue && shift.N > 0 && shift.N < 63 && (1<<shift.N)%n == 0
	default:
		return false
	}
}

// arithmetic returns the operation that computes a size, without the tests for overflow that new[]
// puts around it:
//
//	%pair = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %a, i64 8)
//	%sum  = extractvalue {i64, i1} %pair, 0
//	%size = select i1 %overflow, i64 -1, i64 %sum                       ; add %a, 8
func (h *heap) arithmetic(f *ir.Function, size ir.Value) ir.Expr {
	x, _ := h.m.Expr(f, size)
	if x.Op == ir.OpSelect {
		if x.Operands[1].Kind == ir.IntValue {
			x, _ = h.m.Expr(f, x.Operands[2])
		} else {
			x, _ = h.m.Expr(f, x.Operands[1])
		}
	}
	if x.Op != ir.OpExtractValue || x.Operands[0].Kind != ir.InstrValue {
		return x
	}
	pair := &f.Instrs[x.Operands[0].N]
	switch name := h.m.CalleeName(f, pair); {
	case strings.HasPrefix(name, "llvm.uadd.with.overflow."):
		return ir.Expr{Op: ir.OpAdd, Operands: f.Args(pair)}
	case strings.HasPrefix(name, "llvm.umul.with.overflow."):
		return ir.Expr{Op: ir.OpMul, Operands: f.Args(pair)}
	default:
		return x
	}
}

// arrayNew matches the mangled names of operator new[], the global one and those of classes.
var arrayNew = regexp.MustCompile(`^_Z(na|N.*naE)[mj]`)

// cookieReach is how many instructions may come between a new[] and the store of its cookie.
const cookieReach = 32

// cookieOf returns the size of the cookie of a new[], or 0 if it has none. When the elements have a
// destructor, the Itanium ABI puts their number in the word before them, behind any padding:
//
//	%block = call ptr @_Znam(i64 104)
//	store i64 4, ptr %block
//	%array = getelementptr i8, ptr %block, i64 8
//
// The program's own store to the first element differs: it has a TBAA tag, or the size does not fit.
func (h *heap) cookieOf(site *analysis.Site) int64 {
	f, call := h.m.Instr(site.At)
	if !arrayNew.MatchString(h.m.CalleeName(f, call)) || len(f.Args(call)) == 0 {
		return 0
	}
	index := int64(site.At - f.First)
	word := h.m.Layout.PointerSize
	for _, in := range h.following(f, index) {
		if in.Op != ir.OpStore || in.TBAA != 0 {
			continue
		}
		count := f.Operands(&in)[0]
		address := h.m.Decompose(f, f.Operands(&in)[1])
		if t := h.m.Type(count.Type); t.Kind != ir.TypeInt || t.Size != word || !isInstr(address.Base, index) {
			continue
		}
		cookie := address.Offset + word
		if address.Stride == 0 && h.hasRoomFor(f, f.Args(call)[0], cookie, count) && h.stepsInBytes(f, index) {
			return cookie
		}
	}
	return 0
}

func isInstr(v ir.Value, index int64) bool { return v.Kind == ir.InstrValue && v.N == index }

// following returns the instructions that run soon after a call returns.
func (h *heap) following(f *ir.Function, index int64) []ir.Instr {
	start := index + 1
	if call := &f.Instrs[index]; call.Op == ir.OpInvoke {
		operands := f.Operands(call)
		normal := operands[len(operands)-2]
		start = int64(f.Blocks[normal.N].Start)
	}
	return f.Instrs[start:min(start+cookieReach, int64(len(f.Instrs)))]
}

// hasRoomFor reports whether a size is that of a cookie and of count elements.
func (h *heap) hasRoomFor(f *ir.Function, size ir.Value, cookie int64, count ir.Value) bool {
	if size.Kind != ir.IntValue {
		sum := h.arithmetic(f, size)
		adds := sum.Op == ir.OpAdd || sum.Op == ir.OpOr // the optimiser adds to a multiple with or
		return adds && sum.Operands[1].Kind == ir.IntValue && sum.Operands[1].N == cookie
	}
	if count.IsZero() {
		return size.N == cookie
	}
	return count.Kind == ir.IntValue && count.N > 0 && size.N > cookie && (size.N-cookie)%count.N == 0
}

// stepsInBytes reports whether the GEPs soon after a call go over its result in bytes, as the step
// over a cookie does. Those of new long[2]{1, 2}, whose stores have no tags at -O0, go in elements.
func (h *heap) stepsInBytes(f *ir.Function, index int64) bool {
	for _, in := range h.following(f, index) {
		if in.Op == ir.OpGEP && isInstr(h.m.StripCasts(f, f.Operands(&in)[0]), index) {
			return h.m.Type(in.Elem).Size == 1
		}
	}
	return true
}

// behind returns the fields that lie behind a cookie, with offsets that count from its end.
func behind(fields []analysis.Field, cookie int64) []analysis.Field {
	var shifted []analysis.Field
	for _, f := range fields {
		f.Offset -= cookie
		if f.Offset < 0 && f.Stride == 0 {
			continue
		}
		if f.Offset < 0 {
			f.Offset = modulo(f.Offset, f.Stride)
		}
		shifted = append(shifted, f)
	}
	slices.SortStableFunc(shifted, func(a, b analysis.Field) int { return cmp.Compare(a.Offset, b.Offset) })
	return shifted
}
