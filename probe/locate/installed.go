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

// Installed returns a distribution's version, going by the names in the site folders.
func Installed(siteDirs []string, dist string) (version string, found bool) {
	dist = normalName(dist)
	firstWord, _, _ := strings.Cut(dist, "-")
	for _, dir := range siteDirs {
		names, _ := listNames(dir)
		for _, entry := range names {
			if len(entry) < len(firstWord) || !strings.EqualFold(entry[:len(firstWord)], firstWord) {
				continue
			}
			if name, version, ok := splitMetadataName(entry); ok && normalName(name) == dist {
				return version, true
			}
		}
	}
	return "", false
}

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

// splitMetadataName splits NAME-VERSION.dist-info and NAME[-VERSION[-pyX.Y]].egg-info.
func splitMetadataName(entry string) (name, version string, ok bool) {
	ext := filepath.Ext(entry)
	if ext != ".dist-info" && ext != ".egg-info" || entry[0] == '~' { // pip leaves ~ame behind when interrupted
		return "", "", false
	}
	name = strings.TrimSuffix(entry, ext)
	for i := 1; i+1 < len(name); i++ {
		if name[i] == '-' && '0' <= name[i+1] && name[i+1] <= '9' {
			version, _, _ = strings.Cut(name[i+1:], "-")
			return name[:i], version, true
		}
	}
	return name, "", name != ""
}

// normalName is a distribution's name as PEP 503 compares it.
func normalName(name string) string {
	isSeparator := func(r rune) bool { return r == '-' || r == '_' || r == '.' }
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), isSeparator), "-")
}
