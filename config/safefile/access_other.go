//go:build !linux && !darwin && !windows

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// copyAccess gives a replacement the owner, group and mode of the original.
func copyAccess(replacement *os.File, _ string, original fs.FileInfo) error {
	owner := original.Sys().(*syscall.Stat_t)
	if replacement.Chown(int(owner.Uid), int(owner.Gid)) != nil && replacement.Chown(-1, int(owner.Gid)) != nil {
		return ErrAccess
	}
	return replacement.Chmod(original.Mode().Perm())
}

func hasACL(string) bool { return false }
