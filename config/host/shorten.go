package host

import "path/filepath"

// Shorten spells a path for reading: from the project, or else from the home folder.
func (h Host) Shorten(projectDir, path string) string {
	if rel, err := filepath.Rel(projectDir, path); err == nil && filepath.IsLocal(rel) && rel != "." && h.CanBeProject(projectDir) {
		return rel
	}
	if rel, err := filepath.Rel(h.Home(), path); err == nil && filepath.IsLocal(rel) {
		return filepath.Join("~", rel)
	}
	return path
}
