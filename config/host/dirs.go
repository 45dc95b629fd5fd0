package host

import "path/filepath"

const product = "lcp-configure"

// UserCacheDir is where programs on this system keep what they can rebuild.
func (h Host) UserCacheDir() string {
	return h.userDir("XDG_CACHE_HOME", ".cache", "Library/Caches", "LOCALAPPDATA", "AppData/Local")
}

// UserConfigDir is where programs on this system keep their settings.
func (h Host) UserConfigDir() string {
	return h.userDir("XDG_CONFIG_HOME", ".config", "Library/Application Support", "APPDATA", "AppData/Roaming")
}

// UserDataDir is where programs on this system keep what they cannot rebuild.
func (h Host) UserDataDir() string {
	return h.userDir("XDG_DATA_HOME", ".local/share", "Library/Application Support", "LOCALAPPDATA", "AppData/Local")
}

// CacheDir holds what lcp-configure can rebuild.
func (h Host) CacheDir() string {
	if h.OS == Windows { // caches and data share a base folder there
		return filepath.Join(h.DataDir(), "cache")
	}
	return filepath.Join(h.UserCacheDir(), product)
}

// DataDir holds backups, approvals and lcp-configure's own installs.
func (h Host) DataDir() string {
	return filepath.Join(h.UserDataDir(), product)
}

func (h Host) userDir(xdgVariable, linux, macOS, windowsVariable, windows string) string {
	switch h.OS {
	case MacOS:
		return filepath.Join(h.Home(), macOS)
	case Windows:
		return h.DirFrom(windowsVariable, filepath.Join(h.Home(), windows))
	default:
		return h.DirFrom(xdgVariable, filepath.Join(h.Home(), linux))
	}
}
