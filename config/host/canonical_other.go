//go:build !windows && !darwin

package host

// systemSpelling has nothing to ask where links are the only other spellings.
func systemSpelling(path string) string { return path }
