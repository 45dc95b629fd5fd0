package locate

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// leadingVersion returns the "3.12.4" or "3.12" that text starts with, or "".
func leadingVersion(text string) string {
	rest := strings.TrimLeft(text, "0123456789.")
	parts := strings.Split(strings.TrimRight(text[:len(text)-len(rest)], "."), ".")
	if len(parts) < 2 || slices.Contains(parts, "") {
		return ""
	}
	return strings.Join(parts[:min(len(parts), 3)], ".")
}

// minorOf cuts "3.12.4" to "3.12".
func minorOf(version string) string {
	if strings.Count(version, ".") < 2 {
		return version
	}
	return version[:strings.LastIndexByte(version, '.')]
}

// versionInName reads "3.12" from python3.12, python3.12t or pypy3.12.
func versionInName(name string) string {
	for _, prefix := range []string{"python", "pypy"} {
		if rest, found := strings.CutPrefix(name, prefix); found {
			return leadingVersion(rest)
		}
	}
	return ""
}

// newestFirst orders versions by number, so that 3.12 comes before 3.9.
func newestFirst(a, b string) int {
	numbers := func(version string) (parts []int) {
		for part := range strings.SplitSeq(leadingVersion(version), ".") {
			number, _ := strconv.Atoi(part)
			parts = append(parts, number)
		}
		return parts
	}
	return slices.Compare(numbers(b), numbers(a))
}

// versionOfLibrary reads the version from the name of a prefix's standard
// library (lib/python3.12) or, on Windows, its python312.dll.
func versionOfLibrary(prefix string) string {
	var versions []string
	names, _ := listNames(filepath.Join(prefix, "lib"))
	for _, name := range names {
		if version := versionInName(name); version != "" {
			versions = append(versions, version)
		}
	}
	if len(versions) == 0 {
		names, _ = listNames(prefix)
		for _, name := range names {
			if ok, _ := filepath.Match("python3[0-9]*.dll", name); ok {
				versions = append(versions, leadingVersion("3."+name[len("python3"):]))
			}
		}
	}
	if versions = slices.Compact(versions); len(versions) != 1 {
		return ""
	}
	return versions[0]
}

// versionOfConda reads the version from conda-meta/python-3.12.4-BUILD.json.
func versionOfConda(prefix string) string {
	names, _ := listNames(filepath.Join(prefix, "conda-meta"))
	for _, name := range names {
		if rest, found := strings.CutPrefix(name, "python-"); found && leadingVersion(rest) != "" {
			return leadingVersion(rest)
		}
	}
	return ""
}
