package safefile

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// FolderID identifies a folder across renames; it is empty if the system cannot.
// Inode numbers are reused, so the creation time is part of it.
func FolderID(dir string) string {
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, dir, 0, unix.STATX_INO|unix.STATX_BTIME, &stat) != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return ""
	}
	return fmt.Sprintf("%d-%d.%d", stat.Ino, stat.Btime.Sec, stat.Btime.Nsec)
}
