//go:build unix

package cache

import (
	"time"

	"golang.org/x/sys/unix"
)

// changeTime returns when a file was last written or moved. Unlike the time of modification, no
// program can set it back.
func changeTime(path string) time.Time {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return time.Now()
	}
	return time.Unix(stat.Ctim.Unix())
}
