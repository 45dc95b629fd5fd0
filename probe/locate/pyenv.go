package locate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
)

// Pyenv includes pyenv-virtualenv.
const Pyenv Manager = "pyenv"

func pyenvManager() manager {
	return manager{name: Pyenv, claims: pyenvClaims, versionsDir: pyenvVersions, hasShims: true}
}

func pyenvRoot(h host.Host) string {
	root := filepath.Join(h.Home(), ".pyenv")
	if h.OS == host.Windows {
		root = h.DirFrom("PYENV", filepath.Join(root, "pyenv-win"))
	}
	return h.DirFrom("PYENV_ROOT", root)
}

func pyenvVersions(h host.Host) string { return filepath.Join(pyenvRoot(h), "versions") }

// pyenvClaims reads .python-version, which uv and PDM also write: without
// pyenv it means nothing here.
func pyenvClaims(f *folder) (claims []claim) {
	versions := pyenvVersions(f.Host)
	if !f.has(".python-version") || !isDir(versions) {
		return nil
	}
	spec := claimSpec{manager: Pyenv, source: "the pyenv version in PYENV_VERSION"}
	shell, _, _ := strings.Cut(f.Getenv("PYENV_VERSION"), ":")
	if claims = f.pyenvEntry(versions, shell, spec); len(claims) > 0 {
		claims[0].rank = interpreterOnly // like an activated environment, it may be left over
	}
	spec.source = "the pyenv version that .python-version names"
	entries := pyenvEntries(f.text(f.path(".python-version")))
	for _, entry := range entries { // pyenv runs the first that is installed
		if entry == "system" {
			return claims
		}
		if found := f.pyenvEntry(versions, entry, spec); len(found) > 0 {
			if found[0].rank == interpreterOnly && len(claims) > 0 {
				return claims
			}
			return append(found, claims...)
		}
	}
	if len(entries) == 0 || len(claims) > 0 {
		return claims
	}
	return f.pyenvAbsent(versions, entries[0], spec)
}

// maxPyenvEntries bounds the versions that are tried from one file.
const maxPyenvEntries = 64

func pyenvEntries(text string) (entries []string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 && words[0][0] != '#' && len(entries) < maxPyenvEntries {
			entries = append(entries, words[0])
		}
	}
	return entries
}

// pyenvEntry claims a version or a pyenv-virtualenv. "3.12" means the newest 3.12.x.
func (f *folder) pyenvEntry(versions, entry string, spec claimSpec) []claim {
	if entry == "" {
		return nil
	}
	root := resolve(f.Host, versions, entry)
	if !host.Within(versions, root) {
		spec.pointer = f.path(".python-version")
	}
	if !isDir(root) {
		prefix := strings.TrimPrefix(strings.TrimPrefix(entry, "python"), "-")
		matches := slices.DeleteFunc(slices.Clone(f.names(versions)), func(name string) bool {
			return name != leadingVersion(name) || !strings.HasPrefix(name+".", prefix+".")
		})
		if len(matches) == 0 {
			return nil
		}
		root = filepath.Join(versions, slices.MinFunc(matches, newestFirst))
	}
	e := Inspect(f.Host, interpreterIn(f.Host, root))
	spec.rank, spec.rebuild = interpreterOnly, f.pyenv("install", "--force", filepath.Base(root))
	if e.Layout == VirtualEnv || filepath.Base(filepath.Dir(host.RealPath(root))) == "envs" {
		spec.rank, spec.rebuild, spec.source = byName, nil, strings.Replace(spec.source, "version", "virtualenv", 1)
	}
	return f.claim(e, spec)
}

// isPyenvBuild recognises the Pythons, other than CPython, that pyenv installs.
func isPyenvBuild(entry string) bool {
	prefixes := []string{"pypy", "graalpy-", "anaconda3-", "miniconda3-", "miniforge3-", "mambaforge-"}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
}

// isUVRequest recognises the ways of asking for a version that only uv reads: >=3.11, python3.12, cpython@3.12.
func isUVRequest(entry string) bool {
	version, isCommand := strings.CutPrefix(entry, "python")
	return strings.ContainsAny(entry, "<>=~!@+,") || strings.HasPrefix(entry, "cpython") ||
		isCommand && strings.Trim(version, "-0123456789.t") == ""
}

// pyenvGlobal is the Python that pyenv's shims run outside any project, or the zero Env.
func (s *search) pyenvGlobal() Env {
	root := &folder{search: s, dir: pyenvRoot(s.Host), complete: true}
	shell, _, _ := strings.Cut(s.Getenv("PYENV_VERSION"), ":")
	entry := cmp.Or(shell, firstLine(s.text(root.path("version"))))
	for _, c := range root.pyenvEntry(pyenvVersions(s.Host), entry, claimSpec{manager: Pyenv, source: "pyenv's Python on PATH"}) {
		return c.Env
	}
	return Env{}
}

func (f *folder) pyenvAbsent(versions, entry string, spec claimSpec) []claim {
	spec.marker = ".python-version"
	switch {
	case !isPlainName(entry) || entry[0] == '-':
		return nil
	case isUVRequest(entry):
		return nil
	case '0' <= entry[0] && entry[0] <= '9' || isPyenvBuild(entry):
		spec.ifMissing, spec.create = interpreterOnly, f.pyenv("install", entry)
	default:
		spec.ifMissing = missingDeclared
		bases := slices.DeleteFunc(slices.Clone(f.names(versions)), func(name string) bool { return name != leadingVersion(name) })
		slices.SortFunc(bases, newestFirst)
		spec.create = f.pyenv("virtualenv", cmp.Or(append(bases, "system")...), entry)
		spec.create = append(spec.create, f.fill(Env{}, filepath.Join(versions, entry))...)
	}
	return f.absent(filepath.Join(versions, entry), spec)
}

// pyenv runs outside the project, where `pyenv install 3.12` would run a file named 3.12 as its build script.
func (f *folder) pyenv(args ...string) shell.Script {
	return shell.Script{{Argv: append([]string{"pyenv"}, args...), Dir: pyenvRoot(f.Host)}}
}
