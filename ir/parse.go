package ir

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/dsa-analysis/dsa/internal/parallel"
)

// A Source is the text of one input, and the name that messages call it by.
type Source struct {
	Name, Text string
}

// Parse reads the sources and links them into one module, on all cores. The module keeps their text.
// A fault in them is reported as an [*Error], the same one whatever the number of cores.
func Parse(ctx context.Context, sources ...Source) (*Module, error) {
	r := &reader{module: &Module{}}
	if f := catch(func() { r.read(ctx, sources) }); f != nil {
		return nil, f.locate()
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return r.module, nil
}

// A reader is the state of one call of Parse.
type reader struct {
	module     *Module
	units      []*unit
	symbols    []*symbol         // of all the units
	undeclared map[int][]*symbol // by symbol: the intrinsics that it calls without a declaration
}

// read goes in four steps. It scans each file for its top-level entities, defines the named types, links
// the symbols by name, and then parses each symbol. By then every name has its id, so the symbols can be
// parsed in any order.
func (r *reader) read(ctx context.Context, sources []Source) {
	m := r.module
	r.addFiles(sources)
	r.units = make([]*unit, len(m.Files))
	inParallel(ctx, len(r.units), func() func(int) {
		return func(i int) { r.units[i] = scan(m.Files[i], i) }
	})
	if ctx.Err() != nil {
		return
	}
	m.units = r.units
	r.chooseTarget()
	m.types = newTypeTable(&m.Layout)

	p := newParser(r, m.types)
	for _, u := range r.units {
		u.types = newNameMap[TypeID](len(u.typeDefs))
		p.open(u, len(u.file.Text))
		p.defineTypes(u.typeDefs)
	}
	// Declaring an intrinsic changes the ids of the globals, so in that rare case all is read a second time.
	for again := true; again; again = r.declareImplicit() {
		r.link(p)
		r.parseSymbols(ctx)
		if ctx.Err() != nil {
			return
		}
	}
	r.concatenate(newParser(r, m.types))
	r.checkAliases()
	r.finish()
}

func (r *reader) addFiles(sources []Source) {
	var total int64
	for _, source := range sources {
		file := &File{Name: source.Name, Text: source.Text, base: uint32(total)}
		total += int64(len(source.Text))
		if total > MaxText {
			file.failf(0, "the input is larger than the limit of 4 GiB")
		}
		r.module.Files = append(r.module.Files, file)
	}
}

func (r *reader) parseSymbols(ctx context.Context) {
	m := r.module
	m.consts = make([][]Const, len(r.symbols))
	r.undeclared = map[int][]*symbol{}
	var undeclaredLock sync.Mutex
	typed := make([]atomic.Bool, len(r.units))
	inParallel(ctx, len(r.symbols), func() func(int) {
		p := newParser(r, m.types)
		return func(i int) {
			s := r.symbols[i]
			p.symbol(s, i)
			m.consts[i] = p.constArena.keep(p.consts)
			if len(p.undeclared) > 0 {
				undeclaredLock.Lock()
				r.undeclared[i] = p.undeclared
				undeclaredLock.Unlock()
			}
			if s.kept {
				if s.Kind == Func && s.Defined {
					s.Body = p.keepBody()
				}
				m.Globals[s.id] = s.Global
			}
			if p.typed && !typed[s.File].Load() {
				typed[s.File].Store(true)
			}
		}
	})
	for i, file := range m.Files {
		file.Typed = file.Typed || typed[i].Load()
	}
}

// finish numbers the instructions and lets go of what only reading needed.
func (r *reader) finish() {
	m := r.module
	m.numIDs = len(m.Globals)
	for i := range m.Globals {
		if f := m.Globals[i].Body; f != nil {
			f.ID = ID(i)
			f.First = ID(m.numIDs)
			m.numIDs += len(f.Instrs)
			m.bodies = append(m.bodies, f)
		}
	}
	for _, u := range r.units {
		u.symbols = nil
		u.typeDefs = nil
	}
}

// inParallel does the jobs 0 to n-1 on all cores, with one worker from newWorker on each. If jobs
// fail, it panics with the fault of the first. It stops early when ctx ends.
func inParallel(ctx context.Context, n int, newWorker func() func(job int)) {
	var (
		lock     sync.Mutex
		first    *fault
		firstJob atomic.Int64 // the first that failed so far; later ones need not run
	)
	firstJob.Store(int64(n))
	parallel.For(n, func() func(int) {
		work := newWorker()
		return func(job int) {
			if int64(job) > firstJob.Load() || ctx.Err() != nil {
				return
			}
			f := catch(func() { work(job) })
			if f == nil {
				return
			}
			lock.Lock()
			defer lock.Unlock()
			if int64(job) < firstJob.Load() {
				first = f
				firstJob.Store(int64(job))
			}
		}
	})
	if first != nil {
		panic(first)
	}
}
