// Package cache keeps the results of compilers between runs of dsa.
//
// It stores them in Go's own build cache format, which is safe under parallel runs and interrupts and
// takes a damaged entry for a miss, and adds a bound on the size. The cache only ever saves time,
// so its failures are not reported: a full or read-only disk gives misses.
package cache

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	gocache "github.com/rogpeppe/go-internal/cache"
	"github.com/rogpeppe/go-internal/lockedfile"
)

// A Cache is a directory of results. A nil Cache is one that is switched off, and always misses.
type Cache struct {
	dir     string
	entries *gocache.Cache
	grown   atomic.Bool
	stores  sync.WaitGroup // of PutLater
}

// Open returns the cache that DSA_CACHE names, or else the one in the user's cache directory.
// It returns nil for DSA_CACHE=off, and if the directory cannot be made.
func Open() *Cache {
	dir := os.Getenv("DSA_CACHE")
	switch dir {
	case "off":
		return nil
	case "":
		parent, err := os.UserCacheDir()
		if err != nil {
			return nil
		}
		dir = filepath.Join(parent, "dsa")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil { // entries show what the user's sources hold
		return nil
	}
	entries, err := gocache.Open(dir)
	if err != nil {
		return nil
	}
	return &Cache{dir: dir, entries: entries}
}

// Close waits until all is stored, and brings the cache back within its size if this run added to it.
func (c *Cache) Close() {
	if c == nil {
		return
	}
	c.stores.Wait()
	if c.grown.Load() {
		c.trim(sizeLimit())
	}
}

// A Key names a result by all that it depends on.
type Key [sha256.Size]byte

// NewKey returns the key of a list of strings. The first should say what kind of result it is.
func NewKey(parts ...string) Key {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return Key(hash.Sum(nil))
}

// Stamp returns a string that changes when the file at path is replaced or written. It stands for a
// program in a key, since reading a whole compiler would take too long.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return path + " is missing"
	}
	return fmt.Sprint(path, " ", info.Size(), info.ModTime().UnixNano(), changeTime(path).UnixNano())
}

// Get returns the result that is stored for a key.
func (c *Cache) Get(key Key) ([]byte, bool) {
	if c == nil {
		return nil, false
	}
	data, _, err := c.entries.GetBytes(gocache.ActionID(key))
	return data, err == nil
}

// Put stores a result.
func (c *Cache) Put(key Key, data []byte) {
	if c != nil && c.entries.PutBytes(gocache.ActionID(key), data) == nil {
		c.grown.Store(true)
	}
}

// PutLater stores a large result while the run goes on. data must not change.
func (c *Cache) PutLater(key Key, data []byte) {
	if c != nil {
		c.stores.Go(func() { c.Put(key, data) })
	}
}

// Make returns the result for a key, and calls produce for it if none is stored. Of several
// processes that want one result, as under make -j, one produces it and the others wait.
// So produce must not call Make itself.
func (c *Cache) Make(key Key, produce func() ([]byte, error)) ([]byte, error) {
	if c == nil {
		return produce()
	}
	if data, ok := c.Get(key); ok {
		return data, nil
	}
	// Keys with the same first byte share a lock, so that lock files do not pile up.
	lock := lockedfile.MutexAt(filepath.Join(c.dir, fmt.Sprintf("%02x", key[0]), "lock"))
	if unlock, err := lock.Lock(); err == nil {
		defer unlock()
	}
	if data, ok := c.Get(key); ok {
		return data, nil
	}
	data, err := produce()
	if err == nil {
		c.Put(key, data)
	}
	return data, err
}
