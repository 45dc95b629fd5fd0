package host

import "path/filepath"

// Shorten makes a path relative to the project, or else to the home folder, for display.
func (h Host) Shorten(projectDir, path string) string {
	if rel, err := filepath.Rel(projectDir, path); err == nil && filepath.IsLocal(rel) && rel != "." && h.CanBeProject(projectDir) {
		return rel
	}
	if rel, err := filepath.Rel(h.Home(), path); err == nil && filepath.IsLocal(rel) {
		return filepath.Join("~", rel)
	}
	return path
}
