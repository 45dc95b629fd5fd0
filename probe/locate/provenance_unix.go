//go:build unix

package locate

import (
	"os"

	"golang.org/x/sys/unix"
)

func ownedByUser(path string) bool {
	var stat unix.Stat_t
	return unix.Stat(path, &stat) == nil && int(stat.Uid) == os.Getuid()
}
