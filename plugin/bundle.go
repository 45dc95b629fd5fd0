// Package plugin embeds the Claude Code plugin in the binary.
package plugin

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
)

// Paths in a marketplace, which is laid out like the repository.
const (
	Dir          = "plugin/lcp"
	ShimFile     = Dir + "/bin/lcp-configure"
	BinaryRecord = Dir + "/binary.path" // the shim reads it
	manifestFile = Dir + "/.claude-plugin/plugin.json"
)

//go:embed all:lcp
var tree embed.FS

// Embedding cannot reach the repository's root, so a test keeps this copy equal to the file there.
//
//go:embed marketplace.json
var marketplace string

// Source is the marketplace as it is in the repository, by slash-separated path.
func Source() map[string]string {
	files := map[string]string{".claude-plugin/marketplace.json": marketplace}
	_ = fs.WalkDir(tree, ".", func(path string, _ fs.DirEntry, _ error) error {
		if content, err := tree.ReadFile(path); err == nil {
			files["plugin/"+path] = string(content)
		}
		return nil
	})
	return files
}

// Version is the plugin's version in the repository.
func Version() string { return gjson.Get(Source()[manifestFile], "version").Str }

// Bundle is the marketplace as it is installed on one machine.
type Bundle struct {
	// Version changes with the files, since Claude Code refreshes its copy only for a new version.
	Version string
	Files   map[string]string
}

// For makes the bundle that runs the given binary.
func For(system host.OS, binary string) Bundle {
	files := Source()
	files[BinaryRecord] = binary + "\n"
	useBinary(files, system, binary)
	digest := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(digest, "%s\x00%s\x00", name, files[name])
	}
	base := Version()
	version := fmt.Sprintf("%s+%x", base, digest.Sum(nil)[:6])
	files[manifestFile] = strings.Replace(files[manifestFile], `"`+base+`"`, `"`+version+`"`, 1)
	return Bundle{Version: version, Files: files}
}
