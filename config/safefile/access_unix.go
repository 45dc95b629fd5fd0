//go:build linux || darwin

package safefile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	posixACL = "system.posix_acl_access"
	// maxAttribute is Linux's limit on a value, and on the list of names.
	maxAttribute = 64 << 10
)

// contentAttributes vouch for the old content, so they do not apply to the new.
var contentAttributes = []string{"security.capability", "security.ima", "security.evm", "com.apple.decmpfs"}

// copyAccess gives a replacement the owner, group, extended attributes, ACL and
// mode of the original. It fails with ErrAccess if anyone would gain access.
func copyAccess(replacement *os.File, path string, original fs.FileInfo) error {
	owner := original.Sys().(*syscall.Stat_t)
	if replacement.Chown(int(owner.Uid), int(owner.Gid)) != nil {
		_ = replacement.Chown(-1, int(owner.Gid))
	}
	if err := copyAttributes(int(replacement.Fd()), path); err != nil {
		return ErrAccess
	}
	mode := original.Mode().Perm()
	_ = replacement.Chmod(mode) // some file systems have one mode for all files
	result, err := replacement.Stat()
	if err != nil {
		return err
	}
	groupMatters := mode>>3&0o7 != mode&0o7 || hasACL(path)
	if result.Mode().Perm()&^mode != 0 || groupMatters && result.Sys().(*syscall.Stat_t).Gid != owner.Gid {
		return ErrAccess
	}
	return nil
}

// copyAttributes fails only over an attribute that controls access.
func copyAttributes(fd int, path string) error {
	_ = unix.Fremovexattr(fd, posixACL) // inherited from the folder's default ACL
	if _, err := unix.Fgetxattr(fd, posixACL, nil); err == nil {
		return ErrAccess
	}
	buffer := make([]byte, maxAttribute)
	size, err := unix.Listxattr(path, buffer)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	if err != nil {
		return err
	}
	for name := range strings.SplitSeq(string(buffer[:size]), "\x00") {
		if name == "" || slices.Contains(contentAttributes, name) {
			continue
		}
		err := copyAttribute(fd, path, name)
		if err != nil && (strings.HasPrefix(name, "system.") || name == "security.selinux") {
			return err
		}
	}
	return nil
}

func copyAttribute(fd int, path, name string) error {
	value, current := make([]byte, maxAttribute), make([]byte, maxAttribute)
	size, err := unix.Getxattr(path, name, value)
	if err != nil {
		return err
	}
	// Setting a label may be forbidden even if it changes nothing.
	if n, err := unix.Fgetxattr(fd, name, current); err == nil && bytes.Equal(current[:n], value[:size]) {
		return nil
	}
	return unix.Fsetxattr(fd, name, value[:size], 0)
}

func hasACL(path string) bool {
	_, err := unix.Getxattr(path, posixACL, nil)
	return err == nil
}
