package export

import (
	"encoding/json"
	"io"
	"strconv"
)

// A lineWriter writes JSON objects, one a line. It appends to one buffer by hand: there is a fact for
// every load and store, and encoding/json would take longer than the analysis.
type lineWriter struct {
	w      io.Writer
	err    error // the first one
	line   []byte
	quoted map[string][]byte // each text as a JSON string
}

// begin starts a fact of some kind.
func (w *lineWriter) begin(kind string) {
	w.line = append(w.line[:0], `{"fact": `...)
	w.line = appendWord(w.line, kind)
}

func (w *lineWriter) end() {
	w.line = append(w.line, "}\n"...)
	if w.err == nil {
		_, w.err = w.w.Write(w.line)
	}
}

func (w *lineWriter) key(key string) {
	w.line = append(w.line, ", "...)
	w.line = appendWord(w.line, key)
	w.line = append(w.line, ": "...)
}

// word adds a member whose value is one of our own words, which needs no escapes.
func (w *lineWriter) word(key, value string) {
	w.key(key)
	w.line = appendWord(w.line, value)
}

func (w *lineWriter) number(key string, value int) {
	w.key(key)
	w.line = appendNumber(w.line, value)
}

func (w *lineWriter) boolean(key string, value bool) {
	w.key(key)
	w.line = strconv.AppendBool(w.line, value)
}

// encoded adds a member whose value is JSON already.
func (w *lineWriter) encoded(key string, value []byte) {
	w.key(key)
	w.line = append(w.line, value...)
}

// quote returns a text that came from the user as a JSON string.
func (w *lineWriter) quote(text string) []byte {
	quoted, ok := w.quoted[text]
	if !ok {
		quoted, _ = json.Marshal(text) // a string always encodes
		w.quoted[text] = quoted
	}
	return quoted
}

func appendWord(out []byte, word string) []byte {
	out = append(out, '"')
	out = append(out, word...)
	return append(out, '"')
}

func appendNumber(out []byte, n int) []byte { return strconv.AppendInt(out, int64(n), 10) }

// encodeList returns a JSON array.
func encodeList[T any](items []T, appendItem func([]byte, T) []byte) []byte {
	out := []byte{'['}
	for i, item := range items {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = appendItem(out, item)
	}
	return append(out, ']')
}
