package instrument

import (
	"hash/crc64"
	"regexp"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/hook"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/verify"
)

// A descriptor is the runtime's struct module, and the zeroed arrays that belong to it. Code refers
// to them before their sizes are known.
type descriptor struct {
	editor                                *hook.Editor
	address, answers, memberAnswers, tags *hook.Later
	aliasing                              llir.Metadata // for accesses to the shadows
}

var tbaaRoot = regexp.MustCompile(`(?m)^(!\d+) = !\{!"Simple C(?:/C\+\+|\+\+) TBAA"\}`)

func newDescriptor(e *hook.Editor) *descriptor {
	d := &descriptor{editor: e, address: e.Later(), answers: e.Later(), memberAnswers: e.Later(), tags: e.Later()}
	// A type beside "omnipotent char" tells the optimiser that no access of the program is to a shadow.
	if root := tbaaRoot.FindStringSubmatch(e.Module.Files[0].Text); root != nil {
		shadow := `!{!"dsa shadow", ` + root[1] + `, i64 0}`
		d.aliasing = llir.Metadata{{Name: "tbaa", Node: hook.Node("!{" + shadow + ", " + shadow + ", i64 0}")}}
	}
	return d
}

// describe completes the descriptor, and adds the constructor that hands it to the runtime.
func (p *Program) describe(globals []constant.Constant, threadLocals constant.Constant, unions *unionPlan) {
	const (
		globalWords  = 3
		initialWords = 3
		runtimeWords = 5 // the fields that are the runtime's own
	)
	e := p.editor
	d := p.descriptor
	t := &p.tables
	d.answers.SetZeros(int(p.typeTable.rows) * abi.Cells)
	d.memberAnswers.SetZeros(len(t.Readers) * abi.Tags)
	d.tags.SetZeros(len(t.Writers) - noWriter)
	imports, exports := p.linkedFunctions()

	fields := []constant.Constant{
		hook.I64(abi.Version()), hook.I64(p.fingerprint), hook.I64(p.flags(unions)),
		e.Data([]byte(p.opts.TracePath + "\x00")),
		e.Data(t.Text),
		e.Data(t.Types), hook.I64(len(t.Types)),
		e.Data(t.Parts), hook.I64(len(t.Parts)),
		e.Data(t.Exceptions), hook.I64(len(t.Exceptions)),
		e.Data(t.Claims), hook.I64(len(t.Claims)),
		e.Data(t.TypeKeys), hook.I64(len(t.TypeKeys)),
		e.Data(t.ClaimKeys), hook.I64(len(t.ClaimKeys)),
		e.Data(t.Checks), hook.I64(len(t.Checks)),
		e.Data(t.Origins), hook.I64(len(t.Origins)),
		e.Data(t.Writers), hook.I64(len(t.Writers)),
		e.Data(t.Readers), hook.I64(len(t.Readers)),
		e.Table(globals), hook.I64(len(globals) / globalWords),
		e.Table(unions.initial), hook.I64(len(unions.initial) / initialWords),
		e.Data(imports), hook.I64(len(imports)),
		e.Data(exports), hook.I64(len(exports)),
		threadLocals,
		d.answers, d.memberAnswers, d.tags,
	}
	for range runtimeWords {
		fields = append(fields, constant.NewInt(types.I64, 0))
	}
	d.address.Set(hook.Words(fields))

	start, _ := e.Procedure(func(c hook.Code) {
		c.Hook("begin", d.address)
		if p.opts.Verify {
			verify.RegisterGlobals(e, c)
		}
	})
	e.Constructor(start, 1)
	if p.opts.Executable {
		e.StartEarly()
	}
}

func (p *Program) flags(unions *unionPlan) uint64 {
	main, hasMain := p.m.Lookup("main")
	var flags uint64
	for flag, set := range map[uint64]bool{
		abi.HasMain:     hasMain && p.m.Globals[main].Defined,
		abi.Quiet:       p.opts.TracePath != "",
		abi.AlwaysTrace: p.opts.AlwaysTrace,
		abi.Verify:      p.opts.Verify,
		abi.NoPrune:     p.opts.NoPrune,
		abi.SmallUnions: unions.small,
	} {
		if set {
			flags |= flag
		}
	}
	return flags
}

// linkedFunctions returns the keys of the functions that the module needs and that belong to no
// library that dsa knows, and of those that it offers. A function that no checked module offers may
// change a union unseen.
func (p *Program) linkedFunctions() (imports []uint64, exports []abi.Key) {
	for i := range p.m.Globals {
		g := &p.m.Globals[i]
		key := crc64.Checksum([]byte(g.Name), crc64.MakeTable(crc64.ECMA))
		switch {
		case g.Kind == ir.Variable, g.IsIntrinsic(), g.IsLocal(), g.Linkage == ir.AvailableExternally:
		case g.Defined:
			exports = append(exports, abi.Key{Key: key, Index: 1})
		case !p.r.Models().Known(g.Name):
			imports = append(imports, key)
		}
	}
	abi.SortKeys(exports)
	return imports, exports
}
