//go:build !linux && !darwin && !windows

package safefile

// FolderID identifies a folder across renames; it is empty if the system cannot.
func FolderID(string) string { return "" }
