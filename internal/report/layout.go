package report

import (
	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// A layout is a picture of the bytes Start to End of an object, in the views that a finding has of them.
type layout struct {
	Start int64       `json:"start"`
	End   int64       `json:"end"`
	Clash [2]int64    `json:"clash"` // the bytes that have two types, or lie outside the object
	Rows  []layoutRow `json:"rows"`
}

type layoutRow struct {
	Title string       `json:"title"`
	Cells []layoutCell `json:"cells"`
}

type layoutCell struct {
	Offset  int64  `json:"offset"`
	Size    int64  `json:"size"`
	Text    string `json:"text"`
	Verdict string `json:"verdict,omitempty"`
}

// layout returns nil if the uses overlap only at offsets that are not known.
func (d *Document) layout(e *entry) *layout {
	const word, most = 8, 32
	a, b := e.Uses[0], e.Uses[len(e.Uses)-1]
	l := &layout{Clash: [2]int64{max(a.Offset, b.Offset), min(a.Offset+a.Size, b.Offset+b.Size)}}
	if l.Clash[0] >= l.Clash[1] {
		return nil
	}
	l.Start = max(l.Clash[0]&-word-word, min(a.Offset, b.Offset, 0), l.Clash[0]-most/2)
	l.End = l.Start + most
	for _, u := range e.Uses {
		l.add(viewRow(u, l))
	}
	if e.Site != nil && d.static != nil {
		l.add(d.fieldRow(e, l))
	}
	end := l.Clash[1]
	for _, row := range l.Rows {
		for _, c := range row.Cells {
			end = max(end, c.Offset+c.Size)
		}
	}
	l.End = min(l.End, end)
	return l
}

func (l *layout) add(row layoutRow) {
	if len(row.Cells) > 0 {
		l.Rows = append(l.Rows, row)
	}
}

func (l *layout) shows(offset, size int64) bool { return offset < l.End && l.Start < offset+size }

// viewRow shows a use among the other members of the struct that it goes through.
func viewRow(u use, l *layout) layoutRow {
	own := layoutCell{Offset: u.Offset, Size: u.Size, Text: u.Type, Verdict: typesafety.Unsafe.String()}
	row := layoutRow{Title: source.Printable(u.Action + " as " + u.Type), Cells: []layoutCell{own}}
	t, within := u.place.Outer()
	if t == nil || !u.place.Exact {
		return row
	}
	row.Title = source.Printable(u.Action + " through " + source.TypeName(t))
	row.Cells[0].Text = memberText(u.place.Field)
	for at, base := l.Start, u.Offset-within; at < l.End; at++ {
		f := source.FieldAt(t, at-base, 0)
		if f.Type == nil {
			continue
		}
		c := layoutCell{Offset: at - f.Within, Size: f.Type.Size, Text: memberText(f)}
		if c.Offset+c.Size <= own.Offset || own.Offset+own.Size <= c.Offset {
			row.Cells = append(row.Cells, c)
		}
		at = c.Offset + c.Size - 1
	}
	return row
}

func memberText(f source.Field) string {
	return source.Printable(f.Member() + ": " + source.TypeName(f.Type))
}

// fieldRow shows the verdicts of the site's fields. It is empty unless the first use is one of
// them, since the offsets of a finding may count from a pointer into the object.
func (d *Document) fieldRow(e *entry, l *layout) layoutRow {
	const most = 24
	row, aligned := layoutRow{Title: "verdicts"}, false
	for _, f := range d.static.Result.Fields(e.finding.Site) {
		if !l.shows(f.Offset, f.Size) || !f.Type.Typed() {
			continue
		}
		aligned = aligned || f.Offset == e.Uses[0].Offset && f.Type.String() == e.Uses[0].Type
		verdict := typesafety.VerdictOf(f.Status).String()
		row.Cells = append(row.Cells, layoutCell{Offset: f.Offset, Size: f.Size, Text: f.Type.String(), Verdict: verdict})
	}
	if !aligned || len(row.Cells) > most {
		return layoutRow{}
	}
	return row
}
