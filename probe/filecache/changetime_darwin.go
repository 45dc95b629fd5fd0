package filecache

import (
	"io/fs"
	"syscall"
	"time"
)

// changeTime is ctime, which installers cannot set back as they do mtime.
func changeTime(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctimespec.Unix())
}
