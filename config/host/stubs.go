package host

import (
	"os"
	"path/filepath"
	"slices"
)

// appleStubs are the programs in macOS's /usr/bin that we might run, and that only forward to the developer tools.
var appleStubs = []string{"git", "pip3", "python3"}

// IsStubWithoutTools reports whether program is, or links to, one of Apple's stubs with no
// developer tools behind it. Running one opens an install dialog, so this only reads files.
func (h Host) IsStubWithoutTools(program string) bool { return h.isStubWithoutTools("/", program) }

func (h Host) isStubWithoutTools(root, program string) bool {
	if h.OS != MacOS {
		return false
	}
	target := RealPath(program)
	name := filepath.Base(target) // the stubs are hard links to one file, so only the name tells them apart
	if !slices.Contains(appleStubs, name) || !SameFile(filepath.Dir(target), filepath.Join(root, "usr/bin")) {
		return false
	}
	_, err := os.Stat(filepath.Join(h.developerDir(root), "usr/bin", name))
	return err != nil
}

// developerDir is the folder that the stubs forward to: the one in DEVELOPER_DIR,
// else the choice of xcode-select, else Xcode, else the Command Line Tools.
func (h Host) developerDir(root string) string {
	if dir := h.DirFrom("DEVELOPER_DIR", ""); dir != "" {
		if inApp := filepath.Join(dir, "Contents/Developer"); Exists(inApp) {
			return inApp
		}
		return dir
	}
	for _, place := range []string{"var/select/developer_dir", "var/db/xcode_select_link", "Applications/Xcode.app/Contents/Developer"} {
		if dir := filepath.Join(root, place); Exists(dir) {
			return dir
		}
	}
	return filepath.Join(root, "Library/Developer/CommandLineTools")
}
