package cache

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"
)

// Inputs are what a compile read, besides its command. All paths are absolute.
type Inputs struct {
	Files      []string // the source and all that it included
	SearchDirs []string // where includes were looked for, whether or not they exist
	Tools      []string // programs and directories of the compiler, known by their [Stamp]
	Probed     []string // the names of headers that may have been looked for in vain
}

// Compiles caches compiled files for one run of dsa. It reads each file only once, however many
// sources include it, so it must not outlive that run.
//
// A compile has two entries. Its command leads to the [Inputs] that it last had. The command
// together with the present state of those inputs leads to the output. That state is more than the
// contents of files: a new header can hide an old one, or change the answer of __has_include.
// So it also says which files exist under any name that the compile may have looked for.
type Compiles struct {
	cache *Cache
	start time.Time

	digests  memo[string]
	listings memo[[]string]
	files    memo[bool]
	dirs     memo[bool]
	scans    memo[scan]
}

// Compiles starts a run.
func (c *Cache) Compiles() *Compiles { return &Compiles{cache: c, start: time.Now()} }

// Get returns the output of a command, if none of its inputs has changed.
func (c *Compiles) Get(command Key) ([]byte, bool) {
	data, ok := c.cache.Get(command)
	var inputs Inputs
	if !ok || json.Unmarshal(data, &inputs) != nil {
		return nil, false
	}
	return c.cache.Get(c.outputKey(command, inputs, c.reachable(inputs)))
}

// Put stores the output of a command that ran since the start. It stores nothing if the inputs
// alone may not decide the output, or if one changed meanwhile and the compiler may have read either text.
func (c *Compiles) Put(command Key, inputs Inputs, output []byte) {
	if c.cache == nil {
		return
	}
	probed := slices.Clone(inputs.Probed)
	for _, path := range inputs.Files {
		found := c.scans.get(path, scanFile)
		if found.volatile {
			return
		}
		probed = append(probed, found.names...)
	}
	slices.Sort(probed)
	inputs.Probed = slices.Compact(probed)

	reachable := c.reachable(inputs)
	key := c.outputKey(command, inputs, reachable)
	if slices.ContainsFunc(slices.Concat(inputs.Files, inputs.Tools, reachable), c.changedSinceStart) {
		return
	}
	if data, err := json.Marshal(inputs); err == nil {
		c.cache.Put(key, output)
		c.cache.Put(command, data)
	}
}

func (c *Compiles) changedSinceStart(path string) bool {
	changed := changeTime(path)
	if changed.Nanosecond() == 0 { // the file system may round down, to an even second at worst
		changed = changed.Add(2 * time.Second)
	}
	return !changed.Before(c.start)
}

func (c *Compiles) outputKey(command Key, inputs Inputs, reachable []string) Key {
	parts := []string{"output", string(command[:])}
	for _, path := range inputs.Files {
		parts = append(parts, path, c.digests.get(path, digestOf))
	}
	for _, path := range inputs.Tools {
		parts = append(parts, Stamp(path))
	}
	return NewKey(append(parts, reachable...)...)
}

func digestOf(path string) string {
	if !isRegular(path) {
		return "missing"
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "unreadable"
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// A memo computes a value once for each path.
type memo[T any] struct {
	values sync.Map
}

func (m *memo[T]) get(path string, compute func(path string) T) T {
	value, ok := m.values.Load(path)
	if !ok {
		value, _ = m.values.LoadOrStore(path, sync.OnceValue(func() T { return compute(path) }))
	}
	return value.(func() T)()
}
