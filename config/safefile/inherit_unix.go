//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// inherit gives a replacement the owner and mode of the original, as far as
// this user and this file system allow. It was created no more open than that.
func inherit(replacement *os.File, original fs.FileInfo) {
	if stat, ok := original.Sys().(*syscall.Stat_t); ok && replacement.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = replacement.Chown(-1, int(stat.Gid))
	}
	_ = replacement.Chmod(original.Mode().Perm())
}
