package safefile

import (
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// inherit gives a replacement the access list of the original beside it, as far
// as this user and this file system allow.
func inherit(replacement *os.File, original fs.FileInfo) {
	path := filepath.Join(filepath.Dir(replacement.Name()), original.Name())
	descriptor, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		return
	}
	access, _, err := descriptor.DACL()
	if err != nil {
		return
	}
	parts := windows.SECURITY_INFORMATION(windows.DACL_SECURITY_INFORMATION)
	if control, _, err := descriptor.Control(); err == nil && control&windows.SE_DACL_PROTECTED != 0 {
		parts |= windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	_ = windows.SetNamedSecurityInfo(replacement.Name(), windows.SE_FILE_OBJECT, parts, nil, nil, access, nil)
}
