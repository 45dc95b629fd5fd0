package locate

import (
	"path/filepath"
	"strings"
)

// Asdf names a Python version in .tool-versions, which mise also reads.
const Asdf Manager = "asdf"

func asdfManager() manager {
	return manager{name: Asdf, claims: asdfClaims, hasShims: true}
}

// asdfClaims claims the first of the versions that is installed.
func asdfClaims(f *folder) []claim {
	const file = ".tool-versions"
	if !f.has(file) {
		return nil
	}
	installs := filepath.Join(f.DirFrom("ASDF_DATA_DIR", filepath.Join(f.Home(), ".asdf")), "installs", "python")
	for _, version := range toolVersions(f.text(f.path(file))) {
		if !isPlainName(version) {
			continue
		}
		if e := Inspect(f.Host, interpreterIn(f.Host, filepath.Join(installs, version))); e.Fault == nil {
			return f.claim(e, claimSpec{manager: Asdf, rank: interpreterOnly, source: "the Python that " + file + " names"})
		}
		if claims := f.misePython(file, version); len(claims) > 0 {
			return claims
		}
	}
	return nil
}

func toolVersions(text string) []string {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) > 0 && words[0] == "python" {
			return words[1:min(len(words), maxPyenvEntries)]
		}
	}
	return nil
}
