package trust

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/probe/filecache"
)

const approvalFormat = 1

// maxHashedSize keeps a start quick: a larger file is known by its size and time.
const maxHashedSize = 4 << 20

// approval has a file to itself, so that racing approvals need no lock.
type approval struct {
	Format  int    `json:"format"`
	Project string `json:"project"`
	Path    string `json:"path"`
	Digest  string `json:"digest"`
}

// Approve lets the subject run in this project until it changes.
func (g Gate) Approve(request Pending) error {
	granted := g.approvalOf(request)
	data, err := json.MarshalIndent(granted, "", "  ")
	if err != nil {
		return err
	}
	return safefile.WriteAtomic(g.fileOf(granted), append(data, '\n'), 0o600)
}

// naming gives the name under which a file enters a digest.
type naming func(path string) string

// pendingUnlessApproved is nil if the path is approved in the state that digestBy describes.
func (g Gate) pendingUnlessApproved(path, reason string, digestBy func(naming) string) *Pending {
	request := Pending{Path: path, Reason: reason, Digest: digestBy(host.Canonical)}
	if wanted := g.approvalOf(request); g.stored(wanted) == wanted {
		return nil
	}
	// Earlier releases stored paths as they were spelt, apart from links.
	spelt := approval{Format: approvalFormat, Project: g.scope(), Path: path}
	if stored := g.stored(spelt); stored.Digest != "" {
		spelt.Digest = digestBy(host.RealPath)
		if stored == spelt {
			return nil
		}
	}
	return &request
}

// approvalOf is the same however the project's folder is spelt.
func (g Gate) approvalOf(request Pending) approval {
	project := host.Canonical(g.scope())
	path := request.Path
	// Links below the project stay as they are: a Python's path decides its environment.
	for above := filepath.Dir(request.Path); above != filepath.Dir(above); above = filepath.Dir(above) {
		if host.SameFile(above, project) {
			path = filepath.Join(project, strings.TrimPrefix(filepath.Clean(request.Path), above))
		}
	}
	return approval{Format: approvalFormat, Project: project, Path: path, Digest: request.Digest}
}

// stored is the approval on disk for the same project and path; the zero value if there is none.
func (g Gate) stored(like approval) (found approval) {
	data, err := safefile.Read(g.fileOf(like), 1<<16)
	if err != nil || json.Unmarshal(data, &found) != nil {
		return approval{}
	}
	return found
}

func (g Gate) fileOf(a approval) string {
	return filepath.Join(g.host.DataDir(), "approvals", filecache.Hash(a.Project, a.Path)+".json")
}

func digest(name naming, path string, files []string) string {
	sum := sha256.New()
	for _, file := range append([]string{path}, files...) {
		fmt.Fprintf(sum, "%q\n", name(file))
		info, err := os.Stat(file)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		fmt.Fprintln(sum, info.Size())
		if info.Size() > maxHashedSize {
			fmt.Fprintln(sum, info.ModTime().UnixNano())
		} else if content, err := os.Open(file); err == nil {
			_, _ = io.Copy(sum, content)
			_ = content.Close()
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}
