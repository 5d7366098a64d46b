package flow

import (
	"strings"
	"sync"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A program is a module with the indexes that the flow needs.
type program struct {
	m      *ir.Module
	types  *srctype.Table
	models *model.Table
	graph  Graph

	symbols   []symbol    // by ID
	functions []*function // those with a body, in order
	globals   *function   // has no instructions, and the initialisers of the globals as its stores

	// declared tells that the module is unoptimised and has debug info, so that each conversion of a
	// pointer shows. Only then do proofs and callees rest on declared types.
	declared bool

	memory
	vtables vtables
	unions  map[*srctype.Type]*unionUses

	searchBudget int
	claimsByType []claimGroup
	variadics    sync.Map // the ID of a va_list to *variadic
	tagUses      sync.Map // tagQuestion to *tagUses
	handles      map[*srctype.Type]bool
	kept         map[string][]keptValue // by the name of the library's object
	freeStorage  map[*srctype.Type]bool // the links that allocators write into free blocks
}

// A symbol is what the flow knows of a global.
type symbol struct {
	function  *function    // set if it has a body
	model     *model.Model // if set, it stands for the function
	formatter *formatter   // set if it takes a format
}

func newProgram(m *ir.Module, models *model.Table, graph Graph) *program {
	p := &program{m: m, types: srctype.For(m), models: models, graph: graph, symbols: make([]symbol, len(m.Globals))}
	for i := range m.Globals {
		g := &m.Globals[i]
		if g.Body != nil {
			p.symbols[i].function = &function{Function: g.Body, p: p}
			p.functions = append(p.functions, p.symbols[i].function)
		}
		if g.Kind == ir.Func && (!g.Defined || g.Linkage == ir.AvailableExternally || models.Overrides(g.Name)) {
			p.symbols[i].model, _ = models.Lookup(g.Name)
		}
	}
	p.eachFunction((*function).index)
	p.declared = p.mostlyDeclared()
	p.indexGlobals()
	p.indexMemory()
	return p
}

// mostlyDeclared allows for the few functions that the compiler generates without variables.
func (p *program) mostlyDeclared() bool {
	all, declared := 0, 0
	for _, fn := range p.functions {
		if len(fn.Params) == 0 && !fn.values.Unoptimized {
			continue
		}
		all += len(fn.Instrs)
		if fn.values.Unoptimized && p.m.Globals[fn.ID].Dbg != 0 {
			declared += len(fn.Instrs)
		}
	}
	return declared*10 >= all*9 && declared > 0
}

func (p *program) indexGlobals() {
	p.globals = &function{Function: &ir.Function{ID: ir.NoID}, p: p, values: p.types.Constants()}
	for i := range p.m.Globals {
		g := &p.m.Globals[i]
		switch {
		case g.Kind != ir.Variable || !g.Defined || isTypeInfo(g.Name) || strings.HasPrefix(g.Name, "llvm."):
		case isVTable(g.Name):
			p.vtables.add(p, g.Init)
		case g.Init.Kind == ir.ConstValue && p.m.Const(g.Init).Op == ir.OpString:
		case g.Constant && g.Linkage == ir.Private && strings.HasPrefix(g.Name, "__const."):
			// It is the image of a local variable, and counts where it is copied there.
		default:
			address := ir.Value{Kind: ir.GlobalValue, N: int64(i)}
			p.globals.initialize(int32(i), address, 0, g.Init)
		}
	}
}

func isVTable(name string) bool {
	return strings.HasPrefix(name, "_ZTV") || strings.HasPrefix(name, "_ZTC")
}

func isTypeInfo(name string) bool {
	return strings.HasPrefix(name, "_ZTI") || strings.HasPrefix(name, "_ZTT")
}

// global returns the symbol that a constant is the address of, through casts and aliases, or NoID.
func (p *program) global(v ir.Value) ir.ID {
	const maxAliases = 64
	for range maxAliases {
		if v.Kind == ir.ConstValue {
			v = p.m.StripCasts(nil, v)
		}
		if v.Kind != ir.GlobalValue {
			break
		}
		if p.m.Globals[v.N].Kind != ir.Alias {
			return ir.ID(v.N)
		}
		v = p.m.Globals[v.N].Init
	}
	return ir.NoID
}

// functionNamed returns the function that a constant is the address of, or NoID.
func (p *program) functionNamed(v ir.Value) ir.ID {
	if id := p.global(v); id != ir.NoID && p.m.Globals[id].Kind == ir.Func {
		return id
	}
	return ir.NoID
}

// bodyOf returns the function whose body a call of a symbol runs, or nil.
func (p *program) bodyOf(id ir.ID) *function {
	if id == ir.NoID || p.symbols[id].model != nil {
		return nil
	}
	return p.symbols[id].function
}

// text returns the string that a constant points to.
func (p *program) text(v ir.Value) (string, bool) {
	id := p.global(v)
	if id == ir.NoID {
		return "", false
	}
	g := &p.m.Globals[id]
	if !g.Constant || g.Init.Kind != ir.ConstValue || p.m.Const(g.Init).Op != ir.OpString {
		return "", g.Constant && g.Init.Kind == ir.ZeroValue
	}
	text, _, _ := strings.Cut(p.m.Const(g.Init).Bytes(), "\x00")
	return text, true
}

func (p *program) isPointer(v ir.Value) bool { return p.m.Type(v.Type).Kind == ir.TypePointer }

func (p *program) isInteger(v ir.Value) bool { return p.m.Type(v.Type).Kind == ir.TypeInt }
