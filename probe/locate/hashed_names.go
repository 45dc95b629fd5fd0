package locate

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"
)

// shortHash is how Poetry, pipenv, PDM and Hatch all put a path into a name.
func shortHash(sum []byte) string { return base64.URLEncoding.EncodeToString(sum[:6]) }

func shortSHA256(path string) string {
	sum := sha256.Sum256([]byte(path))
	return shortHash(sum[:])
}

// hashedNames lists the entries of dir that hold "-HASH" for either form of the
// folder's path. The rest of the name differs between a manager's releases.
func (f *folder) hashedNames(dir string, hash func(path string) string) (matches []string) {
	names := f.names(dir)
	if len(names) == 0 {
		return nil
	}
	for _, path := range f.pathForms() {
		part := "-" + hash(path)
		for _, name := range names {
			if strings.Contains(name, part) {
				matches = append(matches, name)
			}
		}
	}
	return matches
}

// sortByPython orders one project's environments for several Pythons. Their
// managers use the Python on PATH; otherwise the newest comes first.
func (f *folder) sortByPython(claims []claim) []claim {
	if len(claims) < 2 {
		return claims
	}
	var preferred string
	if pythons := PathPythons(f.Host); len(pythons) > 0 && !pythons[0].Shim {
		preferred = pythons[0].Version
	} else if f.has(".python-version") {
		preferred = leadingVersion(firstLine(f.text(f.path(".python-version"))))
	}
	unlikely := func(c claim) int {
		if minorOf(c.Version) == minorOf(preferred) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(claims, func(a, b claim) int {
		return cmp.Or(unlikely(a)-unlikely(b), newestFirst(a.Version, b.Version))
	})
	return claims
}
