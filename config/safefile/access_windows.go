package safefile

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// copyAccess gives a replacement the access list of the original, where the file system has one.
func copyAccess(replacement *os.File, path string, _ fs.FileInfo) error {
	descriptor, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		return nil
	}
	access, _, err := descriptor.DACL()
	if err != nil {
		return nil
	}
	parts := windows.SECURITY_INFORMATION(windows.DACL_SECURITY_INFORMATION)
	if control, _, err := descriptor.Control(); err == nil && control&windows.SE_DACL_PROTECTED != 0 {
		parts |= windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	if windows.SetNamedSecurityInfo(replacement.Name(), windows.SE_FILE_OBJECT, parts, nil, nil, access, nil) != nil {
		return ErrAccess
	}
	return nil
}

// hasACL is about POSIX ACLs, which change the meaning of a mode.
func hasACL(string) bool { return false }
