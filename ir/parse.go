package ir

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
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
	symbols    []*symbol  // of all the units
	undeclared [][]symbol // by symbol: the intrinsics that it calls without a declaration
}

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
		u.types = make(map[name]TypeID, len(u.typeDefs))
		p.open(u, len(u.file.Text))
		p.defineTypes(u.typeDefs)
	}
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

// chooseTarget takes the first triple and the first data layout that a file states. If none states a
// layout, it is that of the triple, as in LLVM's tools.
func (r *reader) chooseTarget() {
	m := r.module
	var hasTriple, hasLayout *unit
	for _, u := range r.units {
		if hasTriple == nil && u.triple != "" {
			hasTriple = u
			m.Triple = u.triple
		}
		if u.layout == "" || hasLayout != nil && u.layout == hasLayout.layout {
			continue
		}
		layout, err := parseLayout(u.layout)
		switch {
		case err != nil:
			u.file.failf(u.layoutAt, "%v", err)
		case hasLayout == nil:
			hasLayout = u
			m.Layout = layout
		case layout.PointerSize != m.Layout.PointerSize || layout.BigEndian != m.Layout.BigEndian:
			u.file.failf(u.layoutAt, "the pointer size or byte order differs from that of %s: "+
				"compile all files for one target", hasLayout.file.Name)
		}
	}
	if hasLayout == nil {
		m.Layout = impliedLayout(hasTriple)
	}
}

// impliedLayout returns the layout of a unit's triple, or LLVM's defaults if the unit is nil.
func impliedLayout(u *unit) Layout {
	text := ""
	if u != nil {
		var known bool
		text, known = layoutOfTriple(u.triple)
		if !known {
			u.file.failf(u.tripleAt, "the sizes of types on '%s' are not known: "+
				"add the 'target datalayout' line that clang writes for it", excerpt(u.triple))
		}
	}
	layout, _ := parseLayout(text) // each text in the table is well formed
	return layout
}

func (r *reader) parseSymbols(ctx context.Context) {
	m := r.module
	m.consts = make([][]Const, len(r.symbols))
	r.undeclared = make([][]symbol, len(r.symbols))
	typed := make([]atomic.Bool, len(r.units))
	inParallel(ctx, len(r.symbols), func() func(int) {
		p := newParser(r, m.types)
		return func(i int) {
			s := r.symbols[i]
			p.symbol(s, i)
			m.consts[i] = p.constArena.keep(p.consts)
			r.undeclared[i] = p.undeclared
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
		next     atomic.Int64
		mu       sync.Mutex
		first    *fault
		firstJob int
	)
	run := func() {
		work := newWorker()
		job := 0
		f := catch(func() {
			for job = int(next.Add(1) - 1); job < n && ctx.Err() == nil; job = int(next.Add(1) - 1) {
				work(job)
			}
		})
		if f == nil {
			return
		}
		next.Store(int64(n)) // every earlier job has been taken
		mu.Lock()
		defer mu.Unlock()
		if first == nil || job < firstJob {
			first, firstJob = f, job
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) - 1 {
		helpers.Go(run)
	}
	run()
	helpers.Wait()
	if first != nil {
		panic(first)
	}
}
