package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// A header is the part of a report that JSON and HTML share.
type header struct {
	Version   string   `json:"version"`
	Inputs    []string `json:"inputs"`
	Summary   *summary `json:"summary,omitempty"`
	Counts    []Count  `json:"counts,omitempty"`
	Truncated bool     `json:"findingsTruncated"`
}

func (d *Document) header(opts Options, s selection) header {
	return header{Version: opts.Version, Inputs: d.inputs(), Summary: d.summary(), Counts: d.counts, Truncated: s.more || s.folded > 0}
}

// A judgement is a verdict with its witness or cause, as an index into the report's lists.
type judgement struct {
	Verdict string `json:"verdict"`
	Witness *int   `json:"witness,omitempty"`
	Cause   *int   `json:"cause,omitempty"`
}

type jsonObject struct {
	irPosition
	Class        string          `json:"class"`
	Name         string          `json:"name,omitempty"`
	Type         string          `json:"type,omitempty"`
	Size         int64           `json:"size,omitempty"`
	Location     source.Location `json:"location"`
	Registration string          `json:"registration"`
	Escapes      bool            `json:"escapes,omitempty"`
	Outlives     bool            `json:"outlives,omitempty"`
	judgement
	Fields []jsonField `json:"fields,omitempty"`
}

type jsonField struct {
	Offset int64  `json:"offset"`
	Size   int64  `json:"size"`
	Stride int64  `json:"stride,omitempty"`
	Type   string `json:"type"`
	Name   string `json:"name,omitempty"`
	judgement
}

type jsonAccess struct {
	irPosition
	judgement
}

type jsonWitness struct {
	Rule     string    `json:"rule"`
	Evidence string    `json:"evidence"`
	Uses     []jsonUse `json:"uses"`
}

type jsonUse struct {
	irPosition
	Type     string          `json:"type"`
	Offset   int64           `json:"offset"`
	Size     int64           `json:"size"`
	Location source.Location `json:"location"`
}

// A numbering gives each witness or cause an index when it is first cited.
type numbering[T comparable] struct {
	index map[T]*int
	items []T
}

func (n *numbering[T]) of(item T) *int {
	i, ok := n.index[item]
	if !ok {
		if n.index == nil {
			n.index = map[T]*int{}
		}
		i = new(len(n.items))
		n.index[item], n.items = i, append(n.items, item)
	}
	return i
}

// reasons are the witnesses and causes that a report cites.
type reasons struct {
	witnesses numbering[*analysis.Conflict]
	causes    numbering[analysis.Cause]
}

func (r *reasons) judge(s analysis.Status) judgement {
	j := judgement{Verdict: typesafety.VerdictOf(s).String()}
	if s.Conflict != nil {
		j.Witness = r.witnesses.of(s.Conflict)
	} else if s.Cause != nil {
		j.Cause = r.causes.of(*s.Cause)
	}
	return j
}

func (d *Document) writeJSON(w io.Writer, opts Options) error {
	limit := cmp.Or(opts.Limit, math.MaxInt)
	s := d.choose(limit, limit)
	out := &jsonWriter{w: w}
	out.open(d.header(opts, s))
	writeList(out, "findings", s.entries, identity)
	if d.static != nil {
		d.writeVerdicts(out)
	}
	out.write([]byte("\n}\n"))
	return out.err
}

func (d *Document) writeVerdicts(out *jsonWriter) {
	r := d.static.Result
	var cited reasons
	type siteFields struct {
		site   *analysis.Site
		object *jsonObject
	}
	var sites []siteFields
	for i, fields := range parallelMap(r.Sites(), func(s analysis.Site) []analysis.Field { return r.Fields(s.At) }) {
		site := &r.Sites()[i]
		o := &jsonObject{judgement: cited.judge(site.Status), Fields: make([]jsonField, len(fields))}
		for k, f := range fields {
			o.Fields[k] = jsonField{Offset: f.Offset, Size: f.Size, Stride: f.Stride, Type: f.Type.String(), judgement: cited.judge(f.Status)}
		}
		sites = append(sites, siteFields{site, o})
	}
	accesses := make([]jsonAccess, len(r.Accesses()))
	for i, a := range r.Accesses() {
		accesses[i] = jsonAccess{d.irPosition(a.At), cited.judge(a.Status)}
	}
	writeList(out, "gaps", d.gaps(math.MaxInt), identity)
	writeList(out, "mergedFunctions", r.Merged(), d.names.Symbol)
	writeList(out, "unknownInstructions", d.static.UnknownInstrs, d.irPosition)
	writeList(out, "objects", sites, func(s siteFields) *jsonObject { return d.describe(s.site, s.object) })
	writeList(out, "accesses", accesses, identity)
	writeList(out, "witnesses", cited.witnesses.items, d.witness)
	writeList(out, "causes", cited.causes.items, func(c analysis.Cause) cause { return d.cause(&c) })
}

// describe adds to o, which has its verdicts, the names and other facts of its site.
func (d *Document) describe(site *analysis.Site, o *jsonObject) *jsonObject {
	named := d.names.Object(site.At)
	o.irPosition, o.Location = d.irPosition(site.At), d.names.Locate(site.At)
	o.Class, o.Name, o.Size = site.Class.String(), named.Name, max(site.Size, 0)
	o.Registration, o.Escapes, o.Outlives = "needed", site.Escapes, site.Outlives
	if typesafety.Removable(site) {
		o.Registration = "removable"
	}
	if named.Type != nil {
		o.Type = source.TypeName(named.Type)
		for i, f := range o.Fields {
			o.Fields[i].Name = source.FieldAt(named.Type, f.Offset, f.Size).Member()
		}
	}
	return o
}

func (d *Document) witness(c *analysis.Conflict) jsonWitness {
	w := jsonWitness{Rule: ruleConflict, Evidence: evidence[c.Via].name}
	uses := []analysis.Use{c.A, c.B}
	if c.Beyond {
		w.Rule, uses = ruleBeyond, uses[:1]
	}
	for _, u := range uses {
		w.Uses = append(w.Uses, jsonUse{d.irPosition(u.At), u.Type.String(), u.Offset, u.Size, d.names.Locate(u.At)})
	}
	return w
}

func identity[T any](v T) T { return v }

// A jsonWriter writes one object whose lists have an element on each line, and keeps the first error.
type jsonWriter struct {
	w   io.Writer
	err error
}

func (j *jsonWriter) write(text []byte) {
	if j.err == nil {
		_, j.err = j.w.Write(text)
	}
}

// open writes the members of head, and leaves the object open.
func (j *jsonWriter) open(head any) {
	var text []byte
	text, j.err = json.MarshalIndent(head, "", "  ")
	j.write(bytes.TrimSuffix(text, []byte("\n}")))
}

// writeList adds a member that lists convert of each item. It converts and encodes on all cores.
func writeList[T, U any](j *jsonWriter, key string, items []T, convert func(T) U) {
	const chunkSize = 256
	type encoded struct {
		text []byte
		err  error
	}
	j.write([]byte(",\n  \"" + key + "\": ["))
	chunks := parallelMap(slices.Collect(slices.Chunk(items, chunkSize)), func(chunk []T) encoded {
		var b bytes.Buffer
		var err error
		encoder := json.NewEncoder(&b)
		encoder.SetEscapeHTML(false)
		for _, item := range chunk {
			b.WriteString(",\n    ")
			err = errors.Join(err, encoder.Encode(convert(item)))
			b.Truncate(b.Len() - 1)
		}
		return encoded{b.Bytes(), err}
	})
	for i, chunk := range chunks {
		if j.err = cmp.Or(j.err, chunk.err); i == 0 {
			chunk.text = chunk.text[len(","):]
		}
		j.write(chunk.text)
	}
	if len(chunks) > 0 {
		j.write([]byte("\n  "))
	}
	j.write([]byte("]"))
}
