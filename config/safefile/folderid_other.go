//go:build !linux && !darwin

package safefile

// FolderID identifies a folder across renames; it is empty if the system cannot.
func FolderID(string) string { return "" }
