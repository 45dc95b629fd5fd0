package host

import (
	"errors"
	"path/filepath"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// systemSpelling asks the kernel for a folder's path, which has the case and the Unicode form that are on disk.
func systemSpelling(path string) string {
	folder, err := unix.Open(path, unix.O_EVTONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if errors.Is(err, unix.ENOTDIR) { // a file is not opened: it may have several names, or be a pipe
		return filepath.Join(systemSpelling(filepath.Dir(path)), filepath.Base(path))
	}
	if err != nil {
		return path
	}
	defer unix.Close(folder)
	name := new([unix.PathMax]byte)
	var pinner runtime.Pinner // the address is passed as an integer
	pinner.Pin(name)
	defer pinner.Unpin()
	if _, err := unix.FcntlInt(uintptr(folder), unix.F_GETPATH, int(uintptr(unsafe.Pointer(name)))); err != nil {
		return path
	}
	return unix.ByteSliceToString(name[:])
}
