package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/dsa-analysis/dsa/internal/parallel"
)

// A jsonWriter writes one object whose lists have an element on each line, so that grep and diff
// work on it. It keeps the first error.
type jsonWriter struct {
	w   io.Writer
	err error
}

func (j *jsonWriter) write(text []byte) {
	if j.err == nil {
		_, j.err = j.w.Write(text)
	}
}

// open writes the members of a value, and leaves the object open for lists.
func (j *jsonWriter) open(members any) {
	var text []byte
	text, j.err = json.MarshalIndent(members, "", "  ")
	j.write(bytes.TrimSuffix(text, []byte("\n}")))
}

func (j *jsonWriter) close() error {
	j.write([]byte("\n}\n"))
	return j.err
}

// writeList adds a member that lists convert of each item. It converts and encodes on all cores.
func writeList[T, U any](j *jsonWriter, key string, items []T, convert func(T) U) {
	const chunkSize = 256
	chunks := parallel.Map(slices.Collect(slices.Chunk(items, chunkSize)), func(chunk []T) encodedChunk {
		return encodeChunk(chunk, convert)
	})
	j.write([]byte(",\n  \"" + key + "\": ["))
	if len(chunks) > 0 {
		chunks[0].text = bytes.TrimPrefix(chunks[0].text, []byte(","))
		for _, chunk := range chunks {
			j.err = cmp.Or(j.err, chunk.err)
			j.write(chunk.text)
		}
		j.write([]byte("\n  "))
	}
	j.write([]byte("]"))
}

// An encodedChunk is some elements of a list, each on a new line and after a comma.
type encodedChunk struct {
	text []byte
	err  error
}

func encodeChunk[T, U any](items []T, convert func(T) U) encodedChunk {
	var text bytes.Buffer
	var err error
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, item := range items {
		text.WriteString(",\n    ")
		err = errors.Join(err, encoder.Encode(convert(item)))
		text.Truncate(text.Len() - 1) // the encoder ends each value with a newline
	}
	return encodedChunk{text: text.Bytes(), err: err}
}

func identity[T any](v T) T { return v }
