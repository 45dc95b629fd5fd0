//go:build unix && !linux

package locate

import (
	"time"

	"golang.org/x/sys/unix"
)

// statTimes does not use the creation time, which macOS sets back along with the modification time.
func statTimes(path string) (fileTimes, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	changed := time.Unix(stat.Ctim.Unix())
	const closing = time.Second // closing a file may touch its inode after the last write
	return fileTimes{created: changed.Add(-closing), modified: time.Unix(stat.Mtim.Unix()), changed: changed}, err
}
