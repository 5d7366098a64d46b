//go:build !unix

package cache

import (
	"os"
	"time"
)

// changeTime returns when a file was last written.
func changeTime(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Now()
	}
	return info.ModTime()
}
