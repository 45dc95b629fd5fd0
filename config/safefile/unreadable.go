package safefile

import "path/filepath"

// Unreadable lists the backups that Steps leaves out: damaged ones, and those of a newer format.
func (s Store) Unreadable() (paths []string) {
	for _, h := range s.histories() {
		names, err := h.names()
		if err != nil {
			paths = append(paths, h.dir)
		}
		for _, name := range names {
			path := filepath.Join(h.dir, name)
			if _, err := loadRecord(path); err != nil {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
