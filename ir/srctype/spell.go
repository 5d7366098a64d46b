package srctype

import (
	"strconv"
	"strings"
)

// Name returns the name of a scalar, struct, union or enum, without its keyword and scopes. An
// unnamed type has that of its typedef, or else "".
func (t *Type) Name() string {
	switch {
	case t == nil:
		return "void"
	case t.name == "" && t.Debug != nil && t.Debug.Unnamed:
		return t.Debug.TypedefName()
	default:
		return t.name
	}
}

// String spells t as a programmer would, without qualifiers: "struct point *", "ns::Shape",
// "int[4]", "void (*)(double, void *)".
func (t *Type) String() string { return t.Declare("") }

// Declare spells the declaration of a variable of type t: "int counts[4]".
func (t *Type) Declare(variable string) string {
	declarator := variable
	for {
		switch {
		case t.Is(Pointer) && !t.Coarse:
			declarator = "*" + declarator
			if t.elem.Is(Array) || t.elem.Is(Func) {
				declarator = "(" + declarator + ")"
			}
			t = t.elem
		case t.Is(Array):
			declarator += dimension(t.Len)
			t = t.elem
		case t.Is(Func):
			declarator += t.signature.parameters()
			t = t.signature.Result
		case declarator == "" || declarator[0] == '[' || t.Is(Pointer):
			return t.specifier() + declarator
		default:
			return t.specifier() + " " + declarator
		}
	}
}

func dimension(length int64) string {
	if length <= 0 {
		return "[]"
	}
	return "[" + strconv.FormatInt(length, 10) + "]"
}

func (s *Signature) parameters() string {
	var params []string
	for _, param := range s.Params {
		params = append(params, param.String())
	}
	switch {
	case s.Variadic && len(params) > 0:
		params = append(params, "...")
	case !s.Variadic && len(params) == 0:
		params = append(params, "void")
	}
	return "(" + strings.Join(params, ", ") + ")"
}

// specifier spells a type that is not made from another one.
func (t *Type) specifier() string {
	name := t.Name()
	keyword := t.keyword()
	switch {
	case name == "" && keyword == "":
		return strconv.FormatInt(t.Size, 10) + "-byte value"
	case name == "":
		return keyword + " " + t.outline()
	case keyword == "":
		return name
	case t.Debug == nil:
		if strings.Contains(name, "::") {
			return name
		}
		return keyword + " " + name
	}
	scopes := t.Debug.Scopes()
	isC := t.Debug.Identifier == "" && len(scopes) == 0 && !t.IsClass()
	if isC && !t.Debug.Unnamed {
		return keyword + " " + name
	}
	return strings.Join(append(scopes, name), "::")
}

func (t *Type) keyword() string {
	switch {
	case t.Is(Struct):
		return "struct"
	case t.Is(Union):
		return "union"
	case t.IsEnum():
		return "enum"
	default:
		return ""
	}
}

// outline stands in for the name of a type that has none: "{id, state}".
func (t *Type) outline() string {
	const most = 3
	var names []string
	for _, m := range t.Members() {
		if m.Name != "" {
			names = append(names, m.Name)
		}
	}
	if len(names) > most || len(names) == 0 {
		names = append(names[:min(len(names), most)], "...")
	}
	return "{" + strings.Join(names, ", ") + "}"
}
