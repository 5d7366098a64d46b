package abi

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"runtime/debug"
	"sync"
)

// An EventKind tells which part of an [Event] applies.
type EventKind uint32

// The kinds of event, as in 03_trace.c.
const (
	Unfinished EventKind = iota // the process was killed while it wrote the event
	CountersEvent
	FindingEvent
	TouchedEvent // an access reached an object, or a call a function
	ClashEvent   // a byte was used as two types
)

// An Event is one record of a trace.
type Event struct {
	Kind        EventKind
	Flags       uint32
	Fingerprint uint64
	Payload     [40]byte // a Counters, a Finding or an Observation
	Frames      [16]uint32
	_           uint64
}

// Counters sum up the runs of one program.
type Counters struct {
	Untyped               uint64
	Starts, Exits, Status uint32
	Failed                uint32
}

// MostCounted is the number at which Counters.Untyped stops.
const MostCounted = 1_000_000

// A Finding is a check that failed.
type Finding struct {
	Check, Rule, Aliases uint32
	Source               Source
	Origin, Type         uint32
	Offset, Size         int64
}

// A Source tells which table Finding.Origin is an index into.
type Source uint32

// The sources.
const (
	NoSource Source = iota
	FromOrigin
	FromCheck
	FromWriter
)

// An Observation is what --verify records. Instructions and sites are numbered from 1.
type Observation struct{ At, Other, Site, Wrapper uint32 }

// PayloadOf returns the payload of an event.
func PayloadOf[T Counters | Finding | Observation](e *Event) T {
	var payload T
	_, _ = binary.Decode(e.Payload[:], binary.LittleEndian, &payload) // each of the types fits
	return payload
}

// Version identifies this build of dsa.
var Version = sync.OnceValue(func() uint64 {
	const format = "2" // change it with the layout of the tables or the trace
	hash := fnv.New64a()
	fmt.Fprint(hash, format)
	if info, ok := debug.ReadBuildInfo(); ok {
		fmt.Fprint(hash, info.Main.Version)
	}
	return hash.Sum64()
})

// The errors of [ReadTrace].
var (
	ErrEmpty        = errors.New("the trace is empty: the program ended before checking began")
	ErrOtherVersion = errors.New("the trace was written by another version of dsa, or is no trace: " +
		"instrument and run the program again")
	ErrFull = errors.New("the trace is full or cut short, so findings may be lost")
)

// ReadTrace returns the events of a trace.
func ReadTrace(r io.Reader) ([]Event, error) {
	var header struct {
		Magic          [8]byte
		Version, Count uint64
		_              [13]uint64
	}
	err := binary.Read(r, binary.LittleEndian, &header)
	switch {
	case errors.Is(err, io.EOF):
		return nil, ErrEmpty
	case err != nil && !errors.Is(err, io.ErrUnexpectedEOF):
		return nil, err
	case err != nil, string(header.Magic[:]) != "dsatrace", header.Version != Version():
		return nil, ErrOtherVersion
	}

	var events []Event
	for range header.Count {
		var e Event
		if err := binary.Read(r, binary.LittleEndian, &e); err != nil {
			return nil, ErrFull
		}
		events = append(events, e)
	}
	return events, nil
}
