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

// hashedNames lists the entries of dir that hold "-HASH" for some spelling of
// the folder. Going by the hash alone survives changes to the rest of the name.
func (f *folder) hashedNames(dir string, hash func(path string) string) (matches []string) {
	names := f.names(dir)
	if len(names) == 0 {
		return nil
	}
	for _, path := range f.spellings() {
		part := "-" + hash(path)
		for _, name := range names {
			if strings.Contains(name, part) {
				matches = append(matches, name)
			}
		}
	}
	return matches
}

// likeliestFirst orders one project's environments for several Pythons. Their
// managers pick by the Python at hand; failing that, the newest is a stable choice.
func (f *folder) likeliestFirst(claims []claim) []claim {
	if len(claims) < 2 {
		return claims
	}
	var atHand string
	if pythons := PathPythons(f.Host); len(pythons) > 0 && !pythons[0].Shim {
		atHand = pythons[0].Version
	} else if f.has(".python-version") {
		atHand = leadingVersion(firstLine(f.text(f.path(".python-version"))))
	}
	unlikely := func(c claim) int {
		if minorOf(c.Version) == minorOf(atHand) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(claims, func(a, b claim) int {
		return cmp.Or(unlikely(a)-unlikely(b), newestFirst(a.Version, b.Version))
	})
	return claims
}

// toggle is a setting that may be on, off or not given.
type toggle int

const (
	unset toggle = iota
	on
	off
)

// UnmarshalText accepts TOML's booleans and the words that variables use.
func (t *toggle) UnmarshalText(text []byte) error {
	*t = toggleOf(string(text))
	return nil
}

func toggleOf(word string) toggle {
	switch strings.ToLower(word) {
	case "":
		return unset
	case "0", "false", "no", "off":
		return off
	}
	return on
}
