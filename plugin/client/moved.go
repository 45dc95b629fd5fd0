package client

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
)

// MovedError means that a displaced entry belongs to a folder that is gone, and
// nothing shows whether this project is that folder.
type MovedError struct{ Folders []string }

func (e *MovedError) Error() string {
	return "connect replaced an lcp entry in a project that is no longer at " + strings.Join(e.Folders, " or ")
}

func (c entryChange) sameFolder(other entryChange) bool {
	if c.FolderID != "" && other.FolderID != "" {
		return c.FolderID == other.FolderID
	}
	return samePath(c.folder, other.folder)
}

// folderGone reports whether the project has been moved or deleted since the change.
func (c entryChange) folderGone() bool {
	return !host.Exists(c.folder) || c.FolderID != "" && c.FolderID != safefile.FolderID(c.folder)
}

// ofProject picks this project's changes, those from before it was moved included.
// If it cannot tell, it also returns the folders that it may have been moved from.
func (h entryHistory) ofProject(file []byte, movedFrom string) (own []entryChange, candidates []string) {
	if h.Scope == User {
		return h.changes, nil
	}
	here := entryChange{Step: safefile.Step{Label: h.label()}, folder: h.folder()}
	isOwn := func(c entryChange) bool {
		sharesFile := !samePath(c.folder, here.folder) && host.SameFile(c.file.Path, h.Path)
		return c.sameFolder(here) || sharesFile || movedFrom != "" && samePath(c.folder, movedFrom)
	}
	own = h.where(isOwn)
	if slices.ContainsFunc(own, func(c entryChange) bool { return !c.before.ours(h.host) || !c.after.ours(h.host) }) {
		return own, nil // it was connected or disconnected here
	}
	if writer, found := h.writerOf(file); found {
		return h.where(func(c entryChange) bool { return isOwn(c) || c.sameFolder(writer) }), nil
	}
	for _, c := range h.changes {
		if h.unrestored(c) && c.folderGone() && !slices.Contains(candidates, c.folder) {
			candidates = append(candidates, c.folder)
		}
	}
	return own, candidates
}

// writerOf finds the change that wrote this very file, by its bytes and its modification time, which a move keeps.
func (h entryHistory) writerOf(file []byte) (writer entryChange, found bool) {
	info, err := os.Stat(h.Path)
	if err != nil {
		return writer, false
	}
	distance := func(c entryChange) time.Duration { return info.ModTime().Sub(c.Time).Abs() }
	matches := h.where(func(c entryChange) bool {
		// The time is exact only if the step had a label, and the file system kept the fraction.
		exact := c.Folder != "" && info.ModTime().Nanosecond() != 0
		return bytes.Equal(c.file.After, file) && (distance(c) < time.Microsecond || !exact && distance(c) < 2*time.Second)
	})
	if len(matches) == 0 {
		return writer, false
	}
	return slices.MinFunc(matches, func(a, b entryChange) int { return cmp.Compare(distance(a), distance(b)) }), true
}
