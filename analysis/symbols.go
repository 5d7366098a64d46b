package analysis

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// The kinds of site that are looked for in sets.
const (
	codeSite dsgraph.SiteKind = 1 << iota
	// A literal is a private constant array of bytes. Each use gets a node of its own, so that it
	// does not merge its users.
	literalSite
	textSite // a string that the library owns
)

// A symbol is what the analysis makes of a global.
type symbol struct {
	model    *model.Model   // if set, it stands for the function or describes the variable
	function *function      // set if it has a body
	sites    *dsgraph.Sites // the set of it alone
	marker   bool
	replaces bool // the library's own code may use it
	hasParts bool // its model names a part of an argument
}

// A program is a module and what is settled about it before any function is looked at.
type program struct {
	m             *ir.Module
	options       Options
	symbols       []symbol
	statics       map[string]int32 // the anchors of the library's objects
	closed        bool
	hasMain       bool
	replaced      bool // the module defines an allocator that the library calls
	hasContainers bool // it uses libstdc++
	ownStreams    bool // it has a stream buffer class, which gets what the library's streams are given
	vaList        vaList
	text          *dsgraph.Sites
}

var markerName = regexp.MustCompile(`^(?:_ZL?\d+|\?)?(MAYALIAS|MUSTALIAS|PARTIALALIAS|NOALIAS|TYPESAFE|TYPEUNSAFE)(?:$|P[KVv]|@@|\.\d+$)`)

// Marker returns the marker that a symbol names, mangled or not.
func Marker(symbol string) (string, bool) {
	if !strings.Contains(symbol, "ALIAS") && !strings.Contains(symbol, "SAFE") {
		return "", false
	}
	if match := markerName.FindStringSubmatch(symbol); match != nil {
		return match[1], true
	}
	return "", false
}

func newProgram(m *ir.Module, options Options) *program {
	p := &program{
		m: m, options: options, symbols: make([]symbol, len(m.Globals)), statics: map[string]int32{},
		vaList: vaListOf(m), text: dsgraph.Site(dsgraph.NoOrigin, textSite),
	}
	known := !slices.ContainsFunc(m.Files, func(f *ir.File) bool { return f.Asm })
	for i := range m.Globals {
		g, s := &m.Globals[i], &p.symbols[i]
		s.sites = dsgraph.Site(dsgraph.Origin(i), p.kindOf(g))
		if g.Body != nil {
			s.function = &function{id: ir.ID(i), body: g.Body}
		}
		if _, s.marker = Marker(g.Name); s.marker {
			continue
		}
		if !g.Defined || g.Linkage == ir.AvailableExternally || options.Models.Overrides(g.Name) {
			s.model, _ = options.Models.Lookup(g.Name)
			p.nameStatics(s.model)
			eachExpr(s.model, func(x *model.Expr) { s.hasParts = s.hasParts || x.Kind == model.Within })
		}
		p.hasContainers = p.hasContainers || strings.HasPrefix(g.Name, "_Z")
		p.ownStreams = p.ownStreams || isOwnStreamBuffer(m, ir.ID(i))
		p.hasMain = p.hasMain || isMain(g)
		known = known && (g.Defined || isIntrinsic(g) || options.Models.Known(g.Name)) && !has(s.model, model.Load)
		if s.replaces = p.replacesLibrary(g); s.replaces {
			original, _ := options.Models.Lookup(g.Name)
			p.replaced = p.replaced || isAllocator(original) || has(original, model.Free)
		}
	}
	entry, _ := options.Models.Lookup("main")
	p.nameStatics(entry)
	p.closed = options.WholeProgram || p.hasMain && known
	return p
}

func (p *program) kindOf(g *ir.Global) dsgraph.SiteKind {
	if g.Kind == ir.Func {
		return codeSite
	}
	t := p.m.Type(g.Type)
	if g.Kind == ir.Variable && g.Constant && isLocal(g) && g.Section == "" && !g.ExtInit && t.Kind == ir.TypeArray && p.m.Type(t.Elem).Size == 1 &&
		(g.Init.Kind != ir.ConstValue || p.m.Const(g.Init).Op == ir.OpString) {
		return literalSite
	}
	return 0
}

var streamBuffer = regexp.MustCompile(`basic_(stream|file|string)buf`)

// isOwnStreamBuffer reports whether a global is the virtual table of a class that derives from one
// of libstdc++'s stream buffers.
func isOwnStreamBuffer(m *ir.Module, id ir.ID) bool {
	g := &m.Globals[id]
	return g.Defined && strings.HasPrefix(g.Name, "_ZTV") && !streamBuffer.MatchString(g.Name) && streamBuffer.MatchString(m.Text(id))
}

func isMain(g *ir.Global) bool      { return g.Name == "main" && g.Body != nil && !isLocal(g) }
func isIntrinsic(g *ir.Global) bool { return strings.HasPrefix(g.Name, "llvm.") }
func isLocal(g *ir.Global) bool     { return g.Linkage == ir.Private || g.Linkage == ir.Internal }

// replacesLibrary reports whether the library's own code may use a definition in place of its own.
// One under the one-definition rule does what the library's does.
func (p *program) replacesLibrary(g *ir.Global) bool {
	switch g.Linkage {
	case ir.Private, ir.Internal, ir.AvailableExternally, ir.LinkOnceODR, ir.WeakODR, ir.Appending:
		return false
	default:
		return g.Defined && !isMain(g) && p.options.Models.Known(g.Name) && !p.options.Models.Overrides(g.Name)
	}
}

// exported reports whether code outside the module may use a definition by its name. A whole
// program without main can only start in its exported functions.
func (p *program) exported(id ir.ID) bool {
	g := &p.m.Globals[id]
	if g.Kind == ir.Variable && (g.ExtInit || g.Section != "" && g.Section != "llvm.metadata") {
		return true
	}
	return g.Defined && !isLocal(g) && !isIntrinsic(g) && !isMain(g) && (!p.closed || !p.hasMain && g.Kind != ir.Variable || p.symbols[id].replaces)
}

// replaceable reports whether the linker may pick another definition.
func (p *program) replaceable(g *ir.Global) bool {
	return !p.closed && (g.Linkage == ir.Weak || g.Linkage == ir.LinkOnce)
}

// global returns the symbol that a constant is the address of, through casts and aliases, or NoID.
func (p *program) global(v ir.Value) ir.ID {
	for range maxAliases {
		switch v.Kind {
		case ir.GlobalValue:
			g := &p.m.Globals[v.N]
			if g.Kind != ir.Alias || p.replaceable(g) {
				return ir.ID(v.N)
			}
			v = g.Init
		case ir.ConstValue:
			c := p.m.Const(v)
			if c.Op != ir.OpBitCast && c.Op != ir.OpAddrSpaceCast && (c.Op != ir.OpGEP || slices.ContainsFunc(c.Operands[1:], isNotZero)) {
				return ir.NoID
			}
			v = c.Operands[0]
		default:
			return ir.NoID
		}
	}
	return ir.NoID
}

// maxAliases ends a cycle of aliases.
const maxAliases = 64

func isNotZero(v ir.Value) bool { return v.Kind != ir.ZeroValue && (v.Kind != ir.IntValue || v.N != 0) }

// callee returns the function that a constant names, or NoID.
func (p *program) callee(v ir.Value) ir.ID {
	if id := p.global(v); id != ir.NoID && p.m.Globals[id].Kind == ir.Func {
		return id
	}
	return ir.NoID
}

// bodyOf returns the function whose body a call of a symbol runs, or nil.
func (p *program) bodyOf(id ir.ID) *function {
	if id == ir.NoID || p.symbols[id].model != nil || p.symbols[id].marker {
		return nil
	}
	return p.symbols[id].function
}

func (p *program) nameStatics(m *model.Model) {
	eachExpr(m, func(x *model.Expr) {
		if _, named := p.statics[x.Name]; x.Kind == model.Static && !named {
			p.statics[x.Name] = int32(len(p.m.Globals) + len(p.statics))
		}
	})
}

func eachExpr(m *model.Model, visit func(*model.Expr)) {
	var walk func(x *model.Expr)
	walk = func(x *model.Expr) {
		if x != nil {
			visit(x)
			walk(x.X)
			for _, arg := range x.Args {
				walk(arg)
			}
		}
	}
	for i := 0; m != nil && i < len(m.Effects); i++ {
		walk(m.Effects[i].P)
		walk(m.Effects[i].Q)
	}
}

func has(m *model.Model, kind model.EffectKind) bool {
	return m != nil && slices.ContainsFunc(m.Effects, func(e model.Effect) bool { return e.Kind == kind })
}

// allocation returns the fresh memory that a model returns, if it returns nothing else.
func allocation(m *model.Model) (fresh *model.Expr) {
	for i := 0; m != nil && i < len(m.Effects); i++ {
		if m.Effects[i].Kind != model.Return {
			continue
		}
		x := m.Effects[i].P
		for j := i - 1; j >= 0 && x.Kind == model.Local; j-- {
			if e := &m.Effects[j]; e.Kind == model.Bind && e.Index == x.Index {
				x = e.P
			}
		}
		if x.Kind != model.New || fresh != nil {
			return nil
		}
		fresh = x
	}
	return fresh
}

func isAllocator(m *model.Model) bool { return allocation(m) != nil }

// cause returns the graph's form of a cause.
func cause(kind CauseKind, at ir.ID) dsgraph.Cause {
	return dsgraph.Cause{At: dsgraph.Origin(at), Kind: dsgraph.FirstCause + dsgraph.CauseKind(kind)}
}
