package locate

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Lacks reports whether the files prove that a module is not in the environment.
// They do for a closed virtualenv in which nothing extends the search path.
func (e Env) Lacks(module string) bool {
	sites := e.SitePackages()
	if e.Layout != VirtualEnv || e.Fault != nil || e.SystemRoot != "" || len(sites) == 0 {
		return false
	}
	for _, dir := range sites {
		names, err := listNames(dir)
		if err != nil || slices.ContainsFunc(names, func(name string) bool { return maySupply(name, module) }) {
			return false
		}
	}
	return true
}

func maySupply(entry, module string) bool {
	if entry == "_virtualenv.pth" || entry == "distutils-precedence.pth" { // in most environments, and add no path
		return false
	}
	stem, _, _ := strings.Cut(entry, ".")
	return stem == module || stem == "sitecustomize" || strings.HasSuffix(entry, ".pth")
}

// InstalledStamp is a short hash that changes whenever a package is installed,
// removed, upgraded or reinstalled. The folders' own times will not do: they
// also change when an import leaves a __pycache__.
func InstalledStamp(siteDirs []string) string {
	var record []byte
	for _, dir := range siteDirs {
		for _, name := range stampedNames(dir) {
			record = append(append(record, name...), 0)
			if !marksInstall(name) {
				continue
			}
			if info, err := os.Stat(dir + string(filepath.Separator) + name); err == nil {
				record = binary.AppendVarint(record, info.ModTime().UnixNano())
			}
		}
		record = append(record, '/')
	}
	sum := sha256.Sum256(record)
	return hex.EncodeToString(sum[:6])
}

// stampedNames lists a whole site folder, since a module may be copied in. Any
// other folder on Python's path may be a project's, whose files come and go.
func stampedNames(dir string) (names []string) {
	if strings.HasSuffix(dir, "-packages") {
		names, _ = listNames(dir)
		return slices.DeleteFunc(names, func(name string) bool { return name == "__pycache__" })
	}
	const limit = 8 * maxEntries // room for a large `pip install --target`
	entries, _, _ := listSome(dir, limit)
	for _, entry := range entries {
		if marksInstall(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// marksInstall is true of the entries that an installer writes afresh each time.
func marksInstall(name string) bool {
	switch filepath.Ext(name) {
	case ".dist-info", ".egg-info", ".egg-link", ".egg", ".pth":
		return true
	}
	return false
}
