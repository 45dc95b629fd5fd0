package safefile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/rogpeppe/go-internal/robustio"
)

const (
	maxLinks         = 40
	tempInfix        = ".lcp-tmp-"
	tempSuffixLength = 10
)

// WriteAtomic replaces a file in one step, and creates missing parents. It
// writes through symbolic links. mode is for a new file; an existing one keeps
// its mode, ACL and extended attributes and, where possible, its owner.
func WriteAtomic(path string, data []byte, mode fs.FileMode) error {
	return writer{flush: (*os.File).Sync}.write(path, data, mode)
}

// WriteCache is WriteAtomic for a private file that can be rebuilt. It does not
// wait for the disk, so a power cut may leave the file damaged. Whatever has
// taken the place of the file or of its folder is replaced.
func WriteCache(path string, data []byte) error {
	if info, err := os.Stat(filepath.Dir(path)); Absent(err) || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		_ = os.Remove(filepath.Dir(path))
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		_ = os.RemoveAll(path)
	}
	return writer{flush: func(*os.File) error { return nil }}.write(path, data, 0o600)
}

type writer struct {
	flush func(*os.File) error
	// tempDir, if set, is where a finished file waits to be renamed, if it can: a kill then leaves nothing beside the target.
	tempDir string
}

func (w writer) write(path string, data []byte, mode fs.FileMode) error {
	target, err := followLinks(path)
	if err != nil {
		return err
	}
	existing, err := os.Stat(target)
	if err == nil {
		if !existing.Mode().IsRegular() {
			return &fs.PathError{Op: "write", Path: path, Err: ErrNotRegular}
		}
		mode = 0o600 // until it has the original's access
	}
	dir := filepath.Dir(target)
	// A folder made for a private file is private too.
	if err := os.MkdirAll(dir, 0o700|mode&0o044|mode&0o044>>2); err != nil {
		return err
	}
	fill := func(file *os.File) error {
		if existing != nil {
			if err := copyAccess(file, target, existing); err != nil {
				return err
			}
		}
		if _, err := file.Write(data); err != nil {
			return err
		}
		return w.flush(file)
	}
	err = w.replaceWithUnnamed(target, mode, fill)
	if errors.Is(err, errNoUnnamedFiles) {
		err = replaceWithNamed(target, mode, fill)
	}
	if err != nil {
		return writeError(path, err)
	}
	if folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil {
		_ = w.flush(folder) // makes the rename durable, on systems that can
		_ = folder.Close()
	}
	return nil
}

var errNoUnnamedFiles = errors.New("the file system has no unnamed files")

func (w writer) replaceWithUnnamed(target string, mode fs.FileMode, fill func(*os.File) error) error {
	file, err := openUnnamed(filepath.Dir(target), mode)
	if err != nil {
		return errNoUnnamedFiles
	}
	defer file.Close()
	if err := fill(file); err != nil {
		return err
	}
	if linkUnnamed(file, target) == nil { // a new file needs no other name
		return nil
	}
	for _, dir := range []string{w.tempDir, filepath.Dir(target)} {
		temp := filepath.Join(dir, tempName(target))
		if dir == "" || linkUnnamed(file, temp) != nil {
			continue
		}
		if os.Rename(temp, target) == nil {
			return nil
		}
		_ = os.Remove(temp)
	}
	return errNoUnnamedFiles
}

func replaceWithNamed(target string, mode fs.FileMode, fill func(*os.File) error) error {
	temp := filepath.Join(filepath.Dir(target), tempName(target))
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = errors.Join(fill(file), file.Close())
	if err == nil {
		err = robustio.Rename(temp, target)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}

func tempName(target string) string {
	return "." + filepath.Base(target) + tempInfix + rand.Text()[:tempSuffixLength]
}

func isTempName(name string) bool {
	_, suffix, _ := strings.Cut(name, tempInfix)
	return strings.HasPrefix(name, ".") && len(suffix) == tempSuffixLength
}

// writeError names the file that was asked for rather than the temporary one.
func writeError(path string, err error) error {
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
		path = link
		if !filepath.IsAbs(link) {
			path = dir + link // not Join, which would fold a ".." that follows a link
		}
	}
	return "", &fs.PathError{Op: "write", Path: path, Err: syscall.ELOOP}
}
