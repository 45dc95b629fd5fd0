package library

import (
	"path/filepath"
	"strings"

	"lcp-configure/config/safefile"
)

// PathEntries lists the folders that the .pth files of site folders add to the search path.
func PathEntries(sites []string) (dirs []string) {
	for _, site := range sites {
		for _, name := range listNames(site) {
			if strings.HasSuffix(name, ".pth") {
				dirs = append(dirs, pathFileEntries(filepath.Join(site, name))...)
			}
		}
	}
	return dirs
}

func pathFileEntries(path string) (dirs []string) {
	text, _ := safefile.Read(path, maxMetadataSize)
	for line := range strings.Lines(string(text)) {
		if dir := strings.TrimSpace(line); filepath.IsAbs(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
