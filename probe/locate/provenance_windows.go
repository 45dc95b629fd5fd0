package locate

import (
	"os"
	"syscall"
	"time"
)

// statTimes has no change time to give, so it allows a second for writing the file.
func statTimes(path string) (fileTimes, error) {
	info, err := os.Stat(path)
	if err != nil {
		return fileTimes{}, err
	}
	created := time.Unix(0, info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds())
	return fileTimes{created: created, modified: info.ModTime(), changed: created.Add(time.Second)}, nil
}

// ownedByUser is false, so that only folders in the user's profile count as theirs.
func ownedByUser(string) bool { return false }
