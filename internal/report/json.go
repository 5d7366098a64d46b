package report

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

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

// A fixedFinding is a finding of the baseline that is gone. It has no line, since lines have moved.
type fixedFinding struct {
	Rule     string `json:"rule"`
	Message  string `json:"message"`
	File     string `json:"file"`
	Function string `json:"function,omitempty"`
}

func fixedFindingOf(e *entry) fixedFinding {
	l := e.Uses[0].Location.Own()
	return fixedFinding{Rule: e.Rule, Message: e.Message, File: l.File, Function: l.Function}
}

func (r *Report) writeJSON(w io.Writer) error {
	limit := cmp.Or(r.options.Limit, math.MaxInt)
	listed := slices.Concat(head(r.findings, limit), head(r.labelled, limit))
	out := &jsonWriter{w: w}
	out.open(r.header(len(listed)))
	writeList(out, "findings", listed, identity)
	writeList(out, "suppressed", r.suppressed, identity)
	writeList(out, "fixed", r.fixed, fixedFindingOf)
	if r.static != nil {
		r.writeVerdicts(out)
	}
	return out.close()
}

// A numbering gives each witness or cause an index when it is first cited.
type numbering[T comparable] struct {
	index map[T]*int
	items []T
}

func (n *numbering[T]) of(item T) *int {
	if n.index == nil {
		n.index = map[T]*int{}
	}
	if n.index[item] == nil {
		n.index[item] = new(len(n.items))
		n.items = append(n.items, item)
	}
	return n.index[item]
}

// citations are the witnesses and causes that a report cites.
type citations struct {
	witnesses numbering[*analysis.Conflict]
	causes    numbering[analysis.Cause]
}

func (c *citations) judge(s analysis.Status) judgement {
	j := judgement{Verdict: typesafety.VerdictOf(s).String()}
	if s.Conflict != nil {
		j.Witness = c.witnesses.of(s.Conflict)
	} else if s.Cause != nil {
		j.Cause = c.causes.of(*s.Cause)
	}
	return j
}

// A judgedSite is a site with an object that has only its verdicts so far. Verdicts are numbered in
// order, on one core; the slow part, naming, is then done on all.
type judgedSite struct {
	site   analysis.Site
	object *jsonObject
}

func (r *Report) writeVerdicts(out *jsonWriter) {
	var cited citations
	sites := r.judgeSites(&cited)
	accesses := make([]jsonAccess, len(r.result.Accesses()))
	for i, access := range r.result.Accesses() {
		accesses[i] = jsonAccess{r.irPosition(access.At), cited.judge(access.Status)}
	}
	writeList(out, "gaps", r.gaps(math.MaxInt), identity)
	writeList(out, "mergedFunctions", r.result.Merged(), r.names.Symbol)
	writeList(out, "unknownInstructions", r.static.UnknownInstrs, r.irPosition)
	writeList(out, "objects", sites, r.describeSite)
	writeList(out, "accesses", accesses, identity)
	writeList(out, "witnesses", cited.witnesses.items, r.witness)
	writeList(out, "causes", cited.causes.items, func(c analysis.Cause) cause { return r.cause(&c) })
}

func (r *Report) judgeSites(cited *citations) []judgedSite {
	sites := r.result.Sites()
	fields := parallel.Map(sites, func(s analysis.Site) []analysis.Field { return r.result.Fields(s.At) })
	judged := make([]judgedSite, len(sites))
	for i, site := range sites {
		o := &jsonObject{judgement: cited.judge(site.Status)}
		for _, f := range fields[i] {
			o.Fields = append(o.Fields, jsonField{
				Offset:    f.Offset,
				Size:      f.Size,
				Stride:    f.Stride,
				Type:      f.Type.String(),
				judgement: cited.judge(f.Status),
			})
		}
		judged[i] = judgedSite{site: site, object: o}
	}
	return judged
}

// describeSite adds the names and other facts of a site to its verdicts.
func (r *Report) describeSite(s judgedSite) *jsonObject {
	named := r.names.Object(s.site.At)
	o := s.object
	o.irPosition = r.irPosition(s.site.At)
	o.Location = r.locate(s.site.At)
	o.Class = s.site.Class.String()
	o.Name = named.Name
	o.Size = max(s.site.Size, 0)
	o.Escapes = s.site.Escapes
	o.Outlives = s.site.Outlives
	o.Registration = "needed"
	if typesafety.Removable(&s.site) {
		o.Registration = "removable"
	}
	if named.Declared != nil {
		o.Type = bareName(named.Declared)
		for i, f := range o.Fields {
			path := named.Declared.At(f.Offset, srctype.Scalar{Size: f.Size})
			o.Fields[i].Name = strings.TrimPrefix(path.String(), ".")
		}
	}
	return o
}

func (r *Report) witness(c *analysis.Conflict) jsonWitness {
	w := jsonWitness{Rule: ruleConflict, Evidence: meetings[c.Via].name}
	uses := []analysis.Use{c.A, c.B}
	if c.Beyond {
		w.Rule = ruleBeyond
		uses = uses[:1]
	}
	for _, u := range uses {
		w.Uses = append(w.Uses, jsonUse{r.irPosition(u.At), u.Type.String(), u.Offset, u.Size, r.locate(u.At)})
	}
	return w
}
