package host

import (
	"strings"

	"golang.org/x/sys/windows"
)

// systemSpelling follows junctions and substituted drives, which filepath.EvalSymlinks does not.
func systemSpelling(path string) string {
	wide, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return path
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	file, err := windows.CreateFile(wide, 0, share, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return path
	}
	defer windows.Close(file)
	name := make([]uint16, windows.MAX_LONG_PATH)
	length, err := windows.GetFinalPathNameByHandle(file, &name[0], uint32(len(name)), 0)
	if err != nil || int(length) >= len(name) {
		return path
	}
	final := windows.UTF16ToString(name[:length])
	if share, found := strings.CutPrefix(final, `\\?\UNC\`); found {
		return `\\` + share
	}
	return strings.TrimPrefix(final, `\\?\`)
}
