//go:build unix

package locate

import (
	"os"
	"syscall"
)

func ownedByOtherUser(file os.FileInfo) bool {
	stat, ok := file.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) != os.Geteuid()
}
