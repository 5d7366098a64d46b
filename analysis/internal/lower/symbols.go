package lower

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

// A Symbol is what the analysis makes of a global.
type Symbol struct {
	Model   *model.Model // if set, it stands for the function or describes the variable
	Body    *Function    // set if it has a body, even if calls run its model
	StandIn *Function    // what a call through a pointer runs, if that is not Body

	AddressTaken bool // it is a function that a pointer may lead to
	IsMarker     bool // it is one of the functions by which a test states its answers
	IsLiteral    bool // it is a private constant array of bytes
	IsConstant   bool // it is a literal or a function: see [Constant]

	printer         *printer
	replacesLibrary bool // the library's own code may use it in place of its own
	computes        bool // it is an intrinsic whose result depends on its arguments alone
	keepsNumbers    bool // the integers that it is passed go nowhere, as a size for malloc
	namesParts      bool // its model names a part of a container
}

var markerName = regexp.MustCompile(`^(?:_ZL?\d+|\?)?(MAYALIAS|MUSTALIAS|PARTIALALIAS|NOALIAS|TYPESAFE|TYPEUNSAFE)(?:$|P[KVv]|@@|\.\d+$)`)

// Marker returns the marker that a symbol names, mangled or not.
func Marker(symbol string) (string, bool) {
	if !strings.Contains(symbol, "ALIAS") && !strings.Contains(symbol, "SAFE") {
		return "", false // far quicker than the regular expression
	}
	if match := markerName.FindStringSubmatch(symbol); match != nil {
		return match[1], true
	}
	return "", false
}

func (p *Program) describeSymbols() {
	p.Symbols = make([]Symbol, len(p.Module.Globals))
	p.statics = map[string]int32{}
	p.Main = ir.NoID
	ownStreams := model.HasOwnStreamBuffer(p.Module)
	for i := range p.Module.Globals {
		g := &p.Module.Globals[i]
		s := &p.Symbols[i]
		if g.Name == "main" && g.Body != nil && !g.IsLocal() {
			p.Main = ir.ID(i)
		}
		s.IsLiteral = p.isLiteral(g)
		s.IsConstant = s.IsLiteral || g.Kind == ir.Func
		s.computes = g.IsIntrinsic() && !strings.HasPrefix(g.Name, "llvm.read_")
		_, s.IsMarker = Marker(g.Name)
		if s.IsMarker {
			s.keepsNumbers = true
			continue
		}
		if !g.Defined || g.Linkage == ir.AvailableExternally || p.Models.Overrides(g.Name) {
			p.adoptModel(s, g, ownStreams)
		}
		if ir.ID(i) != p.Main && p.replacesLibrary(g) {
			s.replacesLibrary = true
			original, _ := p.Models.Lookup(g.Name)
			p.ownAllocator = p.ownAllocator || original.IsAllocator() || original.Has(model.Free)
		}
	}
	entry, _ := p.Models.Lookup("main")
	p.numberStatics(entry)
}

// adoptModel gives a symbol its model, if there is one.
func (p *Program) adoptModel(s *Symbol, g *ir.Global, ownStreams bool) {
	m, ok := p.Models.Lookup(g.Name)
	if !ok {
		return
	}
	if ownStreams {
		m = m.WithOwnStreamBuffers()
	}
	s.Model = m
	s.keepsNumbers = m.IsAllocator() || g.IsIntrinsic() && !m.Has(model.Fill)
	for x := range m.Exprs() {
		s.namesParts = s.namesParts || x.Kind == model.Within
	}
	p.numberStatics(m)
}

func (p *Program) numberStatics(m *model.Model) {
	for x := range m.Exprs() {
		if _, numbered := p.statics[x.Name]; x.Kind == model.Static && !numbered {
			p.statics[x.Name] = int32(len(p.statics))
		}
	}
}

func (p *Program) isLiteral(g *ir.Global) bool {
	if g.Kind != ir.Variable || !g.Constant || !g.IsLocal() || g.Section != "" || g.ExtInit {
		return false
	}
	t := p.Module.Type(g.Type)
	isBytes := t.Kind == ir.TypeArray && p.Module.Type(t.Elem).Size == 1
	return isBytes && (g.Init.Kind != ir.ConstValue || p.Module.Const(g.Init).Op == ir.OpString)
}

// replacesLibrary reports whether the library's own code may use a definition in place of its own,
// as it does a program's malloc. One under the one-definition rule does what the library's does.
func (p *Program) replacesLibrary(g *ir.Global) bool {
	switch g.Linkage {
	case ir.Private, ir.Internal, ir.AvailableExternally, ir.LinkOnceODR, ir.WeakODR, ir.Appending:
		return false
	default:
		return g.Defined && p.Models.Known(g.Name) && !p.Models.Overrides(g.Name)
	}
}

// isClosed reports whether outside code touches only what the module hands it.
func (p *Program) isClosed(options Options) bool {
	if options.Open || options.WholeProgram {
		return !options.Open
	}
	// One translation unit is never a program: others may call it, or replace its weak symbols.
	if !options.Linked && !isLinked(p.Module) {
		return false
	}
	return p.Main != ir.NoID && p.needsOnlyKnownSymbols()
}

// needsOnlyKnownSymbols reports whether all code outside the module belongs to known libraries.
func (p *Program) needsOnlyKnownSymbols() bool {
	if slices.ContainsFunc(p.Module.Files, func(f *ir.File) bool { return f.Asm }) {
		return false
	}
	for i := range p.Module.Globals {
		g := &p.Module.Globals[i]
		s := &p.Symbols[i]
		isKnown := g.Defined || s.IsMarker || g.IsIntrinsic() || p.Models.Known(g.Name)
		if !isKnown || s.Model.Has(model.Load) {
			return false
		}
	}
	return true
}

// isLinked reports whether a module shows that it was linked from several. llvm-link and link-time
// optimisation each give their output a fixed source file name.
func isLinked(m *ir.Module) bool {
	return len(m.Files) > 1 || slices.ContainsFunc(m.Files, func(f *ir.File) bool {
		return f.Source == "llvm-link" || f.Source == "ld-temp.o"
	})
}

// Exported reports whether code outside the module may use a definition by its name.
func (p *Program) Exported(id ir.ID) bool {
	g := &p.Module.Globals[id]
	inNamedSection := g.Section != "" && g.Section != "llvm.metadata"
	if g.Kind == ir.Variable && (g.ExtInit || inNamedSection) {
		return true
	}
	if !g.Defined || g.IsLocal() || g.IsIntrinsic() || id == p.Main {
		return false
	}
	// A whole program without main can only start in its exported functions.
	isEntry := p.Main == ir.NoID && g.Kind != ir.Variable
	return !p.Closed || isEntry || p.Symbols[id].replacesLibrary
}

// replaceable reports whether the linker may pick another definition.
func (p *Program) replaceable(g *ir.Global) bool {
	return !p.Closed && (g.Linkage == ir.Weak || g.Linkage == ir.LinkOnce)
}

// SizeOf returns the size of a global variable, or -1 if another module has the last word on it.
func (p *Program) SizeOf(id ir.ID) int64 {
	g := &p.Module.Globals[id]
	if !g.Defined || g.Linkage == ir.Common && !p.Closed || g.Section != "" || p.replaceable(g) {
		return -1
	}
	return p.Module.Type(g.Type).Size
}

// symbolAt returns the symbol that a constant is the address of, through casts and aliases, or NoID.
func (p *Program) symbolAt(v ir.Value) ir.ID {
	if v.Kind == ir.ConstValue {
		v = p.Module.StripCasts(nil, v)
	}
	if v.Kind != ir.GlobalValue {
		return ir.NoID
	}
	if g := &p.Module.Globals[v.N]; g.Kind == ir.Alias && !p.replaceable(g) {
		return p.symbolAt(g.Init) // the reader refuses a cycle of aliases
	}
	return ir.ID(v.N)
}

// Callee returns the function that a constant names, or NoID.
func (p *Program) Callee(v ir.Value) ir.ID {
	if id := p.symbolAt(v); id != ir.NoID && p.Module.Globals[id].Kind == ir.Func {
		return id
	}
	return ir.NoID
}

// RunsBody reports whether a call of a function runs its body, and not a model. id may be NoID.
func (p *Program) RunsBody(id ir.ID) bool {
	return id != ir.NoID && p.Module.Globals[id].Body != nil && p.Symbols[id].Model == nil && !p.Symbols[id].IsMarker
}
