package library

import (
	"io/fs"
	"os"
	"slices"
	"time"
)

// clockTick is how long after one change a second may leave a file's time as it is.
const clockTick = 50 * time.Millisecond

// Snapshot is the state of some files and folders at one moment.
type Snapshot struct {
	files []fileState
	// unsettled says that a file had changed so recently that its time proves nothing.
	unsettled bool
}

type fileState struct {
	path string
	info fs.FileInfo // nil if there was nothing
}

// add must come before the file is read, so that a change in between shows later.
func (s *Snapshot) add(path string) fs.FileInfo {
	info, _ := os.Stat(path)
	s.record(path, info)
	return info
}

func (s *Snapshot) record(path string, info fs.FileInfo) {
	s.files = append(s.files, fileState{path, info})
	if info != nil && time.Since(info.ModTime()).Abs() < clockTick {
		s.unsettled = true
	}
}

// Changed reports whether any of them may have changed since.
func (s *Snapshot) Changed() bool {
	return s.unsettled || slices.ContainsFunc(s.files, fileState.changed)
}

func (f fileState) changed() bool {
	now, _ := os.Stat(f.path)
	if now == nil || f.info == nil {
		return now != nil || f.info != nil
	}
	return now.Size() != f.info.Size() || !now.ModTime().Equal(f.info.ModTime()) || !os.SameFile(now, f.info)
}
