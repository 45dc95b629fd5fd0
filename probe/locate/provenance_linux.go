package locate

import (
	"time"

	"golang.org/x/sys/unix"
)

func statTimes(path string) (fileTimes, error) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return fileTimes{}, err
	}
	changed := time.Unix(stat.Ctim.Unix())
	times := fileTimes{created: changed, modified: time.Unix(stat.Mtim.Unix()), changed: changed}
	var extended unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_BTIME, &extended)
	if err == nil && extended.Mask&unix.STATX_BTIME != 0 && extended.Btime.Sec != 0 {
		times.created = time.Unix(extended.Btime.Sec, int64(extended.Btime.Nsec))
	}
	return times, nil
}
