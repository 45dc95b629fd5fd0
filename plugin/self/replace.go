package self

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"lcp-configure/config/safefile"
)

const (
	stagedSuffix  = ".new"
	retiredSuffix = ".old"
	// maxStagedAge tells a file that a killed run left from one that another run is about to rename.
	maxStagedAge = time.Hour
)

// replaceProgram puts a program at path, even while the one that is there runs.
// Windows refuses to replace or delete a running program, but lets it be renamed.
func replaceProgram(path string, program []byte, rename func(from, to string) error) error {
	stem := path + "." + rand.Text()
	staged, retired := stem+stagedSuffix, stem+retiredSuffix
	if err := safefile.WriteAtomic(staged, program, 0o755); err != nil {
		return err
	}
	defer os.Remove(staged)
	err := rename(staged, path)
	if info, statErr := os.Lstat(path); err == nil || statErr != nil || info.IsDir() {
		return err
	}
	if err := rename(path, retired); err != nil {
		return err
	}
	if err := rename(staged, path); err != nil {
		return errors.Join(err, rename(retired, path))
	}
	return nil
}

// removeLeftovers deletes what replaceProgram left beside path. A program that still runs stays until a later call.
func removeLeftovers(path string) {
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !strings.HasPrefix(entry.Name(), filepath.Base(path)+".") {
			continue
		}
		suffix := filepath.Ext(entry.Name())
		if suffix == retiredSuffix || suffix == stagedSuffix && time.Since(info.ModTime()) > maxStagedAge {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
