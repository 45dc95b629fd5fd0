//go:build linux

package safefile

import (
	"encoding/binary"
	"errors"
	"os"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

// acl encodes "user::rw-, user:1234:rw-, group::---, mask::rw-, other::---", which shows as mode 0660.
func acl() []byte {
	const anyID = 1<<32 - 1
	encoded := binary.LittleEndian.AppendUint32(nil, 2)
	for _, entry := range [][3]uint32{{0x01, 6, anyID}, {0x02, 6, 1234}, {0x04, 0, anyID}, {0x10, 6, anyID}, {0x20, 0, anyID}} {
		encoded = binary.LittleEndian.AppendUint32(encoded, entry[0]|entry[1]<<16)
		encoded = binary.LittleEndian.AppendUint32(encoded, entry[2])
	}
	return encoded
}

func setAttribute(t *testing.T, path, name string, value []byte) {
	t.Helper()
	err := unix.Setxattr(path, name, value, 0)
	if errors.Is(err, errors.ErrUnsupported) {
		t.Skipf("this file system has no %s", name)
	}
	must(t, err)
}

func wantAttribute(t *testing.T, path, name string, want []byte) {
	t.Helper()
	value := make([]byte, maxAttribute)
	size, _ := unix.Getxattr(path, name, value)
	if got := value[:max(size, 0)]; string(got) != string(want) {
		t.Errorf("%s is %q, want %q", name, got, want)
	}
}

func TestAWriteKeepsTheACLAndOtherAttributes(t *testing.T) {
	t.Parallel()
	store, project, path := scratch(t)
	setAttribute(t, path, posixACL, acl())
	setAttribute(t, path, "user.note", []byte("mine"))
	must(t, store.Apply(project, change(path, "old", "new")))
	must(t, undo(store, project))
	wantAttribute(t, path, posixACL, acl())
	wantAttribute(t, path, "user.note", []byte("mine"))
	wantMode(t, path, 0o660)

	must(t, store.Apply(project, change(path, "old", absent)))
	must(t, undo(store, project))
	wantMode(t, path, 0o600)
}

func TestAWriteDoesNotAddTheFoldersDefaultACL(t *testing.T) {
	t.Parallel()
	_, project, path := scratch(t)
	must(t, os.Chmod(path, 0o640))
	setAttribute(t, project, "system.posix_acl_default", acl())
	must(t, WriteAtomic(path, []byte("new"), 0o644))
	wantAttribute(t, path, posixACL, nil)
	wantMode(t, path, 0o640)
}

func TestAWriteKeepsTheOwnerAndRefusesToChangeTheGroup(t *testing.T) {
	t.Parallel()
	if os.Getuid() != 0 {
		t.Skip("only root can give a file to another user")
	}
	project, err := os.MkdirTemp("", "shared") //nolint:usetesting // another user must reach it
	must(t, err)
	defer os.RemoveAll(project)
	path := project + "/file"
	must(t, errors.Join(os.Chmod(project, 0o777), os.WriteFile(path, nil, 0o640), os.Chown(path, 1234, 5678)))
	must(t, WriteAtomic(path, []byte("by root"), 0o644))
	var stat unix.Stat_t
	must(t, unix.Stat(path, &stat))
	if stat.Uid != 1234 || stat.Gid != 5678 {
		t.Errorf("the file belongs to %d:%d", stat.Uid, stat.Gid)
	}

	result := make(chan error)
	go func() {
		runtime.LockOSThread() // the thread ends with this goroutine
		_ = unix.Setfsuid(1234)
		result <- WriteAtomic(path, []byte("by the owner, who is not in the group"), 0o644)
	}()
	wantError(t, <-result, ErrAccess)
	wantContent(t, path, "by root")
}

// Whenever a writer is killed, it leaves only names that it has created by then.
func TestAWriteCreatesNoOtherNameInTheProject(t *testing.T) {
	t.Parallel()
	store, project, path := scratch(t)
	file, err := openUnnamed(project, 0o600)
	if err != nil {
		t.Skip("this file system has no unnamed files")
	}
	defer file.Close()
	watcher, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	must(t, err)
	defer unix.Close(watcher)
	_, err = unix.InotifyAddWatch(watcher, project, unix.IN_CREATE)
	must(t, err)
	must(t, store.Apply(project, change(path, "old", "new")))
	events := make([]byte, 4096)
	if size, _ := unix.Read(watcher, events); size > 0 {
		t.Errorf("created %q", events[unix.SizeofInotifyEvent:size])
	}
}
