package trust

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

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
func (g Gate) Approve(request Hold) error {
	data, err := json.MarshalIndent(g.approvalOf(request), "", "  ")
	if err != nil {
		return err
	}
	return safefile.WriteAtomic(g.approvalPath(request), append(data, '\n'), 0o600)
}

func (g Gate) isApproved(request Hold) bool {
	var stored approval
	data, err := safefile.Read(g.approvalPath(request), 1<<16)
	return err == nil && json.Unmarshal(data, &stored) == nil && stored == g.approvalOf(request)
}

func (g Gate) approvalOf(request Hold) approval {
	return approval{Format: approvalFormat, Project: g.scope(), Path: request.Path, Digest: request.Digest}
}

func (g Gate) approvalPath(request Hold) string {
	return filepath.Join(g.host.DataDir(), "approvals", filecache.Hash(g.scope(), request.Path)+".json")
}

func digest(path string, files []string) string {
	sum := sha256.New()
	for _, file := range append([]string{path}, files...) {
		fmt.Fprintf(sum, "%q\n", host.RealPath(file))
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
