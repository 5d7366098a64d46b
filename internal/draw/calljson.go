package draw

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/dsa-analysis/dsa/internal/describe"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A function is a node of the call graph in JSON, without its callees. Unseen code has the id -1.
type function struct {
	ID       ir.ID            `json:"id"`
	Name     string           `json:"name"`
	Symbol   string           `json:"symbol,omitempty"`
	Defined  bool             `json:"defined"`
	Reached  bool             `json:"reached"`
	Location *source.Location `json:"location,omitempty"`
}

// WriteJSON writes the functions with their callees.
//
// The format lists the callees of each function in full, which can be millions of numbers. So it
// writes one function at a time, and spells a list that many of them share only once.
func (c *Calls) WriteJSON(w io.Writer) error {
	var out bytes.Buffer
	encoder := newEncoder(&out, "    ")
	lists := calleeLists{c, map[sharedList][]byte{}}

	out.WriteString("{\n  \"functions\": [")
	for i, id := range c.functions {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n    ")
		if err := encoder.Encode(c.describe(id)); err != nil {
			return err
		}
		out.Truncate(out.Len() - len(endOfFunction+"\n")) // to add the lists to it
		caller := c.callers[id]
		if caller == nil {
			caller = &describe.Caller{}
		}
		fmt.Fprintf(&out, ",\n      \"direct\": %s", spellIDs(c.onlyShown(caller.Direct)))
		fmt.Fprintf(&out, ",\n      \"indirect\": %s", lists.spell(caller, caller.Possible))
		fmt.Fprintf(&out, ",\n      \"typed\": %s", lists.spell(caller, caller.Typed))
		out.WriteString(endOfFunction)
		if _, err := out.WriteTo(w); err != nil {
			return err
		}
	}
	out.WriteString("\n  ]\n}\n")
	_, err := out.WriteTo(w)
	return err
}

const endOfFunction = "\n    }"

func (c *Calls) describe(id ir.ID) function {
	f := function{ID: id, Name: c.name(id), Defined: c.isDefined(id), Reached: c.isReached(id)}
	if id != describe.Unseen {
		f.Symbol = c.program.Module().Globals[id].Name
	}
	if f.Defined {
		f.Location = new(c.program.Names.Locate(id))
	}
	return f
}

// calleeLists spells the indirect callees of functions.
type calleeLists struct {
	calls   *Calls
	spelled map[sharedList][]byte
}

// A sharedList is the callees of each function that has one set, and names none of its members.
type sharedList struct {
	set      *describe.FunctionSet
	external bool
}

func (l calleeLists) spell(caller *describe.Caller, sets []*describe.FunctionSet) []byte {
	namesMember := slices.ContainsFunc(caller.Direct, func(id ir.ID) bool { return describe.AnyContains(sets, id) })
	if len(sets) != 1 || namesMember {
		return spellIDs(l.calls.indirect(caller, sets))
	}
	key := sharedList{sets[0], caller.External}
	if l.spelled[key] == nil {
		l.spelled[key] = spellIDs(l.calls.indirect(caller, sets))
	}
	return l.spelled[key]
}

func spellIDs(ids []ir.ID) []byte {
	out := []byte{'['}
	for i, id := range ids {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = strconv.AppendInt(out, int64(id), 10)
	}
	return append(out, ']')
}
