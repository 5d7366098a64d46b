package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

const (
	megabyte         = 1 << 20
	defaultSizeLimit = 2048 * megabyte
)

// sizeLimit returns the bound on the cache in bytes. DSA_CACHE_SIZE gives it in megabytes.
func sizeLimit() int64 {
	megabytes, err := strconv.ParseUint(os.Getenv("DSA_CACHE_SIZE"), 10, 32)
	if err != nil {
		return defaultSizeLimit
	}
	return int64(megabytes) * megabyte
}

// trim removes the entries that were used longest ago, until the rest fit in limit bytes.
func (c *Cache) trim(limit int64) {
	files := c.entryFiles()
	slices.SortFunc(files, func(a, b entryFile) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range files {
		total += file.Size()
		if total > limit {
			_ = os.Remove(file.path) // another run may be trimming too
		}
	}
}

type entryFile struct {
	fs.FileInfo
	path string
}

// entryFiles lists the files of all entries, and no other file that the directory may hold.
func (c *Cache) entryFiles() []entryFile {
	entryName := regexp.MustCompile(`^[0-9a-f]{64}-[ad]$`)
	names, _ := fs.Glob(os.DirFS(c.dir), "[0-9a-f][0-9a-f]/*") // the pattern is well formed
	var files []entryFile
	for _, name := range names {
		path := filepath.Join(c.dir, name)
		info, err := os.Lstat(path)
		if err == nil && entryName.MatchString(info.Name()) {
			files = append(files, entryFile{FileInfo: info, path: path})
		}
	}
	return files
}
