package host

import "path/filepath"

// Canonical returns the one spelling of an absolute path, for use as the identity
// of a folder. It resolves links, junctions and 8.3 names, and takes each name's
// case from the disk. The part of the path that does not exist is kept as it is.
func Canonical(path string) string {
	if resolved, err := filepath.EvalSymlinks(systemSpelling(path)); err == nil {
		return resolved
	}
	path = filepath.Clean(path)
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Canonical(parent), filepath.Base(path))
	}
	return path
}

// Abs counts a path from dir. On Windows, a path that starts with a separator
// counts from dir's drive, and one that names a drive never counts from dir.
func Abs(dir, path string) string {
	drive := filepath.VolumeName(path)
	switch {
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case drive != "":
		return filepath.Join(drive+string(filepath.Separator), path[len(drive):])
	case path != "" && (path[0] == '/' || path[0] == filepath.Separator):
		return filepath.Clean(filepath.VolumeName(dir) + path)
	}
	return filepath.Join(dir, path)
}
