package safefile

import (
	"fmt"
	"syscall"
)

// FolderID identifies a folder across renames; it is empty if the system cannot.
func FolderID(dir string) string {
	var stat syscall.Stat_t
	if syscall.Stat(dir, &stat) != nil {
		return ""
	}
	return fmt.Sprintf("%d-%d.%d", stat.Ino, stat.Birthtimespec.Sec, stat.Birthtimespec.Nsec)
}
