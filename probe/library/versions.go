package library

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
	"lcp-configure/probe/library/declared"
)

// InstalledVersions returns every distribution's version by its normal name, going by the names
// in the folders and in the site folders that their .pth files add. An unknown version is "".
func InstalledVersions(dirs []string) map[string]string {
	versions := map[string]string{}
	dirs = slices.Clone(dirs)
	for i := 0; i < len(dirs); i++ {
		for _, entry := range withoutLeftovers(dirs[i], listNames(dirs[i])) {
			name, version, ok := SplitMetadataName(entry)
			switch filepath.Ext(entry) {
			case ".egg-link":
				name, ok = strings.TrimSuffix(entry, ".egg-link"), true
			case ".pth":
				dirs = appendSiteDirs(dirs, filepath.Join(dirs[i], entry))
			}
			if !ok {
				continue
			}
			name = declared.NormalName(name)
			if _, shadowed := versions[name]; !shadowed {
				versions[name] = version
			}
		}
	}
	return versions
}

// withoutLeftovers drops from sorted names each dist-info that an upgrade has emptied but not removed.
func withoutLeftovers(dir string, names []string) (kept []string) {
	project := func(i int) string {
		if i < 0 || i >= len(names) || filepath.Ext(names[i]) != ".dist-info" {
			return ""
		}
		name, _, _ := SplitMetadataName(names[i])
		return name
	}
	for i, entry := range names {
		name := project(i)
		hasTwin := name != "" && (name == project(i-1) || name == project(i+1))
		if !hasTwin || host.Exists(filepath.Join(dir, entry, "METADATA")) || host.Exists(filepath.Join(dir, entry, "RECORD")) {
			kept = append(kept, entry)
		}
	}
	return kept
}

func appendSiteDirs(dirs []string, pathFile string) []string {
	for _, dir := range pathFileEntries(pathFile) {
		if strings.HasSuffix(dir, "-packages") && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// SourceFolders lists the folders that a site folder's editable distributions were installed from,
// and that of the named distribution even if it is not editable.
func SourceFolders(dir, named string) (folders []string) {
	entries := listNames(dir)
	// Every build backend puts the distribution's name into that of its .pth file, which spares opening the rest.
	likely := []string{declared.NormalName(named)}
	for _, entry := range entries {
		switch filepath.Ext(entry) {
		case ".pth":
			likely = append(likely, declared.NormalName(entry))
		case ".egg-link": // the folder with the metadata, then the way from there to setup.py
			text, _ := safefile.Read(filepath.Join(dir, entry), maxMetadataSize)
			base, toProject, _ := strings.Cut(string(text), "\n")
			folders = append(folders, filepath.Join(strings.TrimSpace(base), strings.TrimSpace(toProject)))
		}
	}
	for _, entry := range entries {
		name, _, ok := SplitMetadataName(entry)
		name = declared.NormalName(name)
		if !ok || !slices.ContainsFunc(likely, func(text string) bool { return strings.Contains(text, name) }) {
			continue
		}
		origin := newDistribution(dir, entry).file("direct_url.json")
		if address, err := url.Parse(gjson.GetBytes(origin, "url").Str); err == nil && address.Scheme == "file" {
			folders = append(folders, localPath(address.Path))
		}
	}
	return folders
}
