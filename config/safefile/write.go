package safefile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/rogpeppe/go-internal/robustio"
)

const (
	maxLinks = 40
	tempMark = ".lcp-tmp-"
)

// WriteAtomic replaces a file in one step, and creates missing parents. It
// writes through symbolic links. mode is for a new file; an existing one keeps
// its own.
func WriteAtomic(path string, data []byte, mode fs.FileMode) error {
	return write(path, data, mode, (*os.File).Sync)
}

// WriteCache is WriteAtomic for a private file that can be rebuilt. It does not
// wait for the disk, so a power cut may leave the file damaged.
func WriteCache(path string, data []byte) error {
	return write(path, data, 0o600, func(*os.File) error { return nil })
}

func write(path string, data []byte, mode fs.FileMode, flush func(*os.File) error) error {
	target, err := followLinks(path)
	if err != nil {
		return err
	}
	existing, err := os.Stat(target)
	if err == nil {
		if mode = existing.Mode(); !mode.IsRegular() {
			return &fs.PathError{Op: "write", Path: path, Err: ErrNotRegular}
		}
	}
	// A folder made for a private file is private too.
	if err := os.MkdirAll(filepath.Dir(target), 0o700|mode&0o044|mode&0o044>>2); err != nil {
		return err
	}
	temp, err := os.OpenFile(tempPrefix(target)+rand.Text()[:10], os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return named(path, err)
	}
	if existing != nil {
		inherit(temp, existing)
	}
	if _, err = temp.Write(data); err == nil {
		err = flush(temp)
	}
	if err = errors.Join(err, temp.Close()); err == nil {
		err = robustio.Rename(temp.Name(), target)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
		return named(path, err)
	}
	if dir, err := os.Open(filepath.Dir(target)); err == nil {
		_ = flush(dir) // makes the rename durable, on systems that can
		_ = dir.Close()
	}
	return nil
}

func tempPrefix(target string) string {
	return filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+tempMark)
}

// named blames the file that was asked for rather than the temporary one.
func named(path string, err error) error {
	if cause, ok := errors.AsType[syscall.Errno](err); ok {
		err = cause
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

// followLinks is filepath.EvalSymlinks for a file that may not exist yet.
func followLinks(path string) (string, error) {
	for range maxLinks {
		dir, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil && dir != "" {
			dir, path = resolved+string(filepath.Separator), filepath.Join(resolved, name)
		}
		link, err := os.Readlink(path)
		if err != nil {
			return path, nil
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + link // not Join, which would fold a ".." that follows a link
		}
	}
	return "", &fs.PathError{Op: "write", Path: path, Err: syscall.ELOOP}
}
