package report

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
)

// outliving returns notes on the stack objects that can outlive their frame. Correct programs have
// many, since they clear such pointers in time. So without --all it has only those whose address
// is certainly returned.
func (r *Report) outliving() []remark {
	if r.static == nil {
		return nil
	}
	var notes []remark
	returned := map[*ir.Function][]ir.ID{}
	for _, site := range r.static.Outliving {
		f, _ := r.names.Module().Instr(site)
		if _, ok := returned[f]; !ok {
			returned[f] = r.returnedLocals(f)
		}
		predicate := "can outlive its frame"
		if slices.Contains(returned[f], site) {
			predicate = "is returned, and so outlives its frame"
		} else if !r.options.All {
			continue
		}
		name := quoted(r.names.Object(site).Name, "a stack object")
		notes = append(notes, r.remark(site, "the address of "+name+" "+predicate))
	}
	return notes
}

// returnedLocals lists the allocas whose address some return statement of f certainly returns.
func (r *Report) returnedLocals(f *ir.Function) []ir.ID {
	var locals []ir.ID
	for i := range f.Instrs {
		in := &f.Instrs[i]
		if in.Op != ir.OpRet || len(f.Operands(in)) == 0 {
			continue
		}
		result := f.Operands(in)[0]
		if r.names.Module().Type(result.Type).Kind != ir.TypePointer {
			continue
		}
		for _, v := range r.returnedValues(f, result) {
			if local := r.certainLocal(f, v); local != ir.NoID {
				locals = append(locals, local)
			}
		}
	}
	return locals
}

// returnedValues undoes what compilers do to a function with several return statements. They join
// them in a phi or, at -O0, store each result in one variable and jump to the end.
func (r *Report) returnedValues(f *ir.Function, result ir.Value) []ir.Value {
	values := []ir.Value{result}
	if x, _ := r.names.Module().Expr(f, result); x.Op == ir.OpPhi {
		return x.Operands
	}
	for _, store := range r.storesBehind(f, result) {
		if next := &f.Instrs[store+1]; next.Op == ir.OpBr && len(f.Operands(next)) == 1 && endsInReturn(f, next) {
			values = append(values, f.Operands(&f.Instrs[store])[0])
		}
	}
	return values
}

// endsInReturn reports whether a jump leads to a block that only loads a value and returns it.
func endsInReturn(f *ir.Function, jump *ir.Instr) bool {
	first := f.Blocks[f.Operands(jump)[0].N].Start
	return f.Instrs[first].Op == ir.OpLoad && f.Instrs[first+1].Op == ir.OpRet
}

// certainLocal returns the alloca that v points into on every run, or NoID. It looks through the
// variables that are assigned once.
func (r *Report) certainLocal(f *ir.Function, v ir.Value) ir.ID {
	const maxVariables = 4
	for range maxVariables {
		base := r.names.Module().Decompose(f, v).Base
		if base.Kind == ir.InstrValue && f.Instrs[base.N].Op == ir.OpAlloca {
			return f.First + ir.ID(base.N)
		}
		stores := r.storesBehind(f, base)
		if len(stores) != 1 {
			break
		}
		v = f.Operands(&f.Instrs[stores[0]])[0]
	}
	return ir.NoID
}

// storesBehind returns the index of each store to the plain variable that v is loaded from.
func (r *Report) storesBehind(f *ir.Function, v ir.Value) []int {
	load, _ := r.names.Module().Expr(f, v)
	if load.Op != ir.OpLoad || load.Operands[0].Kind != ir.InstrValue {
		return nil
	}
	variable := load.Operands[0]
	if site := r.result.Site(f.First + ir.ID(variable.N)); site == nil || !site.Variable {
		return nil
	}
	var stores []int
	for i := range f.Instrs {
		if in := &f.Instrs[i]; in.Op == ir.OpStore && f.Operands(in)[1] == variable {
			stores = append(stores, i)
		}
	}
	return stores
}

// shownOutliving leaves out the notes that a comment or a pattern suppresses, unless the options say All.
func (r *Report) shownOutliving() []remark {
	return slices.DeleteFunc(r.outliving(), func(note remark) bool { return !r.options.All && r.ignored(note) != nil })
}
