// Package safefile reads and writes the user's files. A write leaves the
// old file or the new one, whole; a Store adds a lock, a backup and undo.
package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Why a file is refused. Each comes wrapped in an *fs.PathError.
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("too large")
	ErrReadOnly   = errors.New("the file is read-only; make it writable and try again")
	ErrAccess     = errors.New("its group or access list cannot be kept, so it was left as it is")
	ErrChanged    = errors.New("the file has changed in the meantime, so it was left as it is")
)

// Read returns a regular file of at most limit bytes; an empty one is not nil.
// It refuses anything else at once, where os.ReadFile could block for ever.
func Read(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	}
	tooLarge := &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("%w (over %d bytes)", ErrTooLarge, limit)}
	if info.Size() > limit {
		return nil, tooLarge
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it may have become a pipe since
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	return data, nil
}

// Absent reports whether err means that there is no such file, which is also so
// when one of its parents is not a folder.
func Absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
