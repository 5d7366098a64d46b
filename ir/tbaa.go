package ir

// A TBAATag is the type that the front end gave an access, for type-based alias analysis.
type TBAATag struct {
	Base   string   // the outermost struct that the access goes through, or else Access
	Access string   // the scalar: "int", "any pointer", "p1 int", "omnipotent char"
	Offset int64    // of the scalar in Base
	Path   []string // the types from Base to Access; the caller must not change it
	Struct MD       // the type node of Base, if that is not Access
}

// TBAA reads an access tag, such as [Instr.TBAA], in any of LLVM's three formats.
func (m *Module) TBAA(md MD) (TBAATag, bool) {
	if md == 0 {
		return TBAATag{}, false
	}
	tag := m.debug.tags.Get(md, m.readTag)
	if tag == nil {
		return TBAATag{}, false
	}
	return *tag, true
}

// readTag reads !{base, access, offset, ...}, or a scalar type that stands for its own tag.
func (m *Module) readTag(md MD) *TBAATag {
	base, access := md, md
	offset := int64(0)
	fields := m.tuple(md)
	switch {
	case len(fields) >= 3 && fields[0].node != 0 && fields[1].node != 0:
		base, access = fields[0].node, fields[1].node
		offset = fields[2].num
	case len(fields) == 0 || fields[0].kind != tokString:
		return nil
	}
	tag := &TBAATag{Offset: offset}
	if base != access {
		tag.Struct = base
	}
	for base != 0 && base != access && len(tag.Path) < maxNesting {
		var name string
		name, base, offset = m.tbaaStep(base, offset)
		tag.Path = append(tag.Path, name)
	}
	tag.Access, _, _ = m.tbaaStep(access, 0)
	tag.Path = append(tag.Path, tag.Access)
	tag.Base = tag.Path[0]
	return tag
}

// tbaaStep returns the name of a type, its member at an offset, and the offset within that member.
func (m *Module) tbaaStep(md MD, offset int64) (name string, member MD, within int64) {
	t := m.TBAAType(md)
	for _, f := range t.Members {
		if f.Offset <= offset {
			member = f.Type
			within = offset - f.Offset
		}
	}
	return t.Name, member, within
}

// A TBAAType is a type node. The one member of a scalar is its parent. A member that is an array or
// a union has the type "omnipotent char".
type TBAAType struct {
	Name    string
	Members []TBAAMember
}

// A TBAAMember is a field of a [TBAAType].
type TBAAMember struct {
	Type   MD
	Offset int64
}

// TBAAType reads !{name, (member, offset)...}, or in the newest format !{parent, size, name,
// (member, offset, size)...}. The caller must not change the result.
func (m *Module) TBAAType(md MD) *TBAAType {
	return m.debug.tbaaTypes.Get(md, func(md MD) *TBAAType {
		t := &TBAAType{}
		fields := m.tuple(md)
		step := 2
		if len(fields) >= 3 && fields[0].node != 0 {
			fields = fields[2:]
			step = 3
		}
		for i := 1; i+1 < len(fields); i += step {
			t.Members = append(t.Members, TBAAMember{fields[i].node, fields[i+1].num})
		}
		if len(fields) > 0 {
			t.Name = fields[0].string()
		}
		return t
	})
}
