package locate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
)

// Venv stands for any virtualenv that no other manager claims.
const Venv Manager = "venv"

func venvManager() manager {
	return manager{name: Venv, claims: venvClaims}
}

// usualNames are tried first, and even in a folder too large to list.
var usualNames = []string{".venv", "venv", "env", ".env", ".conda"}

// venvClaims finds the environments that lie in the folder, whatever their names.
func venvClaims(f *folder) []claim {
	var usual, working, broken []claim
	for _, name := range usualNames {
		if f.has(name) && (f.inProject || f.isPython() || strings.Contains(name, "venv")) {
			usual = append(usual, f.childClaims(name)...)
		}
	}
	for _, name := range f.otherChildren() {
		e, found := inspectRoot(f.Host, f.path(name))
		if !found {
			continue
		}
		if claims := f.claim(e, inTreeSpec(name)); e.Fault == nil {
			working = append(working, claims...)
		} else {
			broken = append(broken, claims...)
		}
	}
	claims := slices.Concat(usual, working, broken)
	if f.has("pyvenv.cfg") { // python -m venv .
		claims = append(claims, f.found(f.dir, claimSpec{rank: inTree, source: "the project folder is itself a virtualenv"})...)
	}
	if len(claims) == 0 && len(f.entries) == maxEntries && f.inProject {
		f.skip(f.dir, fmt.Sprintf("over %d entries, so only the usual names were sure to be tried", maxEntries))
	}
	return claims
}

func inTreeSpec(name string) claimSpec {
	return claimSpec{rank: inTree, source: name + " in the project"}
}

// childClaims looks at a child with a usual name, where even an incomplete environment counts.
func (f *folder) childClaims(name string) []claim {
	root := f.path(name)
	claims := f.found(root, inTreeSpec(name))
	if len(claims) > 0 || !strings.Contains(name, "venv") {
		return claims
	}
	e := Env{Root: root, Python: interpreterIn(f.Host, root), Manager: Venv, Layout: VirtualEnv}
	spec := inTreeSpec(name)
	var script shell.Script
	switch _, err := os.Stat(root); {
	case err != nil && isLink(root):
		e.Fault = &Fault{Kind: DanglingLink, Path: root, Detail: root + " is a link that leads to no environment"}
		script = append(shell.Remove(f.OS, root), f.createFilled("", root)...)
	case isUnreadable(root): // any environment that works comes first, but never a general one
		e.Fault = &Fault{Kind: NoInterpreter, Path: root, Detail: root + " cannot be read: permission denied"}
		script, spec.rank = shell.Run("chmod", "u+rwx", root), nonDefault
		if f.OS == host.Windows {
			script = shell.Run("icacls", root, "/reset")
		}
	case host.Exists(filepath.Join(root, "pyvenv.cfg")) || host.Exists(filepath.Join(root, "conda-meta")):
		return nil
	case host.Exists(e.Python) || len(distinctDirs(siteDirs(root, versionOfLibrary(root)))) > 0:
		e.Version = versionOfLibrary(root)
		e.Fault = &Fault{Kind: NoInterpreter, Path: root, Detail: root + " has lost its pyvenv.cfg, so no interpreter sees its packages"}
		e.Fault = cmp.Or(e.otherMachineFault(f.Host, nil), e.Fault)
		return f.claim(e, spec)
	default:
		return nil
	}
	e.Fault.withRepair(repair{script: script})
	return f.claimAsIs(e, spec)
}

func isUnreadable(root string) bool {
	_, err := os.Lstat(filepath.Join(root, "pyvenv.cfg"))
	return errors.Is(err, fs.ErrPermission)
}

// otherChildren lists the folders that may be environments under unusual names.
func (f *folder) otherChildren() (names []string) {
	if !f.inProject && !f.hasManifest() {
		return nil
	}
	for _, entry := range f.entries {
		name := entry.Name()
		mayBeDir := entry.IsDir() || entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0
		if mayBeDir && name != ".git" && !slices.Contains(usualNames, name) {
			names = append(names, name)
		}
	}
	return names
}
