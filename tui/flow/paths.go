package flow

import (
	"os"
	"path/filepath"
	"strings"

	"lcp-configure/config"
)

// unquote drops the spaces, quotes and escapes that come with a pasted or dragged path.
func unquote(text string) string {
	return strings.ReplaceAll(strings.Trim(strings.TrimSpace(text), `"'`), `\ `, " ")
}

// absolutePath reads a typed path as a file in the project would.
func absolutePath(s *session, text string) string {
	path := unquote(text)
	if path != "~" && filepath.Base(path) == path || path == "" {
		path = "./" + path // a bare name would be looked up on PATH
	}
	return config.Parse(s.Host, filepath.Join(s.Dir, config.ProjectFileName), config.ScopeProject, nil).Resolve(path)
}

// pathCompleter lists the paths that begin as typed. A folder's ends in a separator.
func pathCompleter(s *session, foldersOnly bool) func(string) []string {
	return func(text string) []string {
		if text == "~" {
			return []string{"~" + string(filepath.Separator)}
		}
		typedDir, prefix := filepath.Split(text)
		dir := absolutePath(s, typedDir)
		entries, _ := os.ReadDir(dir) // what cannot be read has no completions
		var paths []string
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), prefix) {
				continue
			}
			if info, err := os.Stat(filepath.Join(dir, entry.Name())); err == nil && info.IsDir() {
				paths = append(paths, typedDir+entry.Name()+string(filepath.Separator))
			} else if !foldersOnly {
				paths = append(paths, typedDir+entry.Name())
			}
		}
		return paths
	}
}
