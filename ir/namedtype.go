package ir

// A typeDef is a top-level "%name = type ...".
type typeDef struct {
	name     name
	at, body int // the offsets of the name and of what follows "type"
	end      int
	isStruct bool
}

// A typeResolver turns a file's type definitions into types of the module.
//
// Definitions come in any order, and with typed pointers they refer to each other in cycles. So they
// are first read into a table of drafts, in which a name is an opaque struct, and then copied into
// the module's table from the leaves up.
type typeResolver struct {
	draft, final *parser
	bodies       map[TypeID]TypeID   // of the named drafts
	defs         map[TypeID]*typeDef // likewise
	copies       map[TypeID]TypeID   // NoType while the copy is under way
}

// defineTypes fills p.namedTypes, for the file that p is in.
func (p *parser) defineTypes(defs []typeDef) {
	draft := newParser(p.reader, newTypeTable(p.table.layout))
	draft.unit = p.unit
	draft.namedTypes = new(newNameMap[TypeID](len(defs)))
	r := &typeResolver{draft, p, map[TypeID]TypeID{}, map[TypeID]*typeDef{}, map[TypeID]TypeID{}}
	r.readDrafts(defs)
	for i := range defs {
		def := &defs[i]
		p.prevEnd = def.at + 1 // a fault in a type is reported at the last byte that was read
		p.namedTypes.set(def.name, r.copy(draft.namedTypes.at(def.name)))
	}
	p.file.Typed = draft.typed
}

func (r *typeResolver) readDrafts(defs []typeDef) {
	p, file := r.draft, r.final.file
	define := func(def *typeDef, id TypeID) {
		isNew := p.namedTypes.set(def.name, id)
		if !isNew {
			file.failf(def.at, "type %s is defined twice", def.name.describe('%'))
		}
	}
	for i := range defs {
		if def := &defs[i]; def.isStruct {
			// The length keeps %1 and %"1" apart.
			id := p.intern(&Type{Kind: TypeStruct, Opaque: true, Name: def.name.plain(), Len: def.name.num + 1}, nil)
			define(def, id)
			r.defs[id] = def
		}
	}
	for i := range defs {
		def := &defs[i]
		p.seek(file, def.body)
		switch {
		case !def.isStruct:
			define(def, p.anyType())
		case !p.acceptWord("opaque"):
			r.bodies[p.namedTypes.at(def.name)] = p.structType()
		}
		p.expectEnd(def.end)
	}
}

// copy returns the type of the module for a draft.
func (r *typeResolver) copy(id TypeID) TypeID {
	if id < firstDerivedType {
		return id
	}
	p, def := r.final, r.defs[id]
	if done, ok := r.copies[id]; ok {
		if done == NoType {
			p.file.failf(def.at, "type %s contains itself", r.draft.describe(id))
		}
		return done
	}
	if def != nil {
		r.copies[id] = NoType
		p.prevEnd = def.at + 1
	}
	at := p.prevEnd
	p.depth++
	if p.depth > maxNesting {
		p.tooDeep(at - 1)
	}

	t := r.draft.types[id]
	shape := Type{Kind: t.Kind, Name: t.Name}
	if body, ok := r.bodies[id]; ok {
		t = r.draft.types[body]
	}
	shape.Packed = t.Packed
	shape.Variadic = t.Variadic
	shape.Opaque = t.Opaque
	shape.AddrSpace = t.AddrSpace
	switch t.Kind {
	case TypeInt:
		shape.Bits = t.Bits
	case TypeArray, TypeVector:
		shape.Len = t.Len
		shape.Scalable = t.Scalable && t.Kind == TypeVector
	default:
	}
	shape.Elem = r.copy(t.Elem)
	mark := len(p.typeStack)
	for _, field := range t.Fields {
		p.pushType(r.copy(field))
	}
	p.leave()
	p.prevEnd = at
	r.copies[id] = p.internFields(&shape, mark)
	return r.copies[id]
}
