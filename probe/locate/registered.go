package locate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
)

// registration is a Python that its installer recorded in the Windows registry, as PEP 514 describes.
type registration struct {
	company, tag string
	version      string // may be empty
	python       string
}

// registeredPythons lists the Pythons that the py launcher knows, its own choice first.
// Installers leave Python off PATH by default, so these are often the only ones.
func registeredPythons(h host.Host, registrations []registration) (envs []Env) {
	preferred := pyDefault(h)
	rank := func(r registration) int {
		switch {
		case preferred != "" && (r.tag == preferred || strings.HasPrefix(r.tag, preferred+".") || strings.HasPrefix(r.tag, preferred+"-")):
			return 0
		case r.company == "PythonCore":
			return 1
		}
		return 2
	}
	for i, r := range registrations {
		registrations[i].version = cmp.Or(leadingVersion(r.version), leadingVersion(r.tag))
	}
	slices.SortStableFunc(registrations, func(a, b registration) int {
		return cmp.Or(rank(a)-rank(b), newestFirst(a.version, b.version))
	})
	for _, r := range registrations {
		if !filepath.IsAbs(r.python) {
			continue
		}
		// An uninstaller may leave its record behind.
		if e := Inspect(h, filepath.Clean(r.python)); e.Fault == nil {
			e.Version, e.Source = cmp.Or(e.Version, r.version), "in the Windows registry, as py -V:"+r.company+"/"+r.tag
			envs = append(envs, e)
		}
	}
	return envs
}

// pyDefault is the version that py starts when it is given none; "" for the newest.
func pyDefault(h host.Host) string {
	if version := h.Getenv("PY_PYTHON"); version != "" {
		return version
	}
	dirs := []string{h.UserDataDir()}
	if py, found := h.LookPath("py"); found {
		dirs = append(dirs, filepath.Dir(py))
	}
	for _, dir := range dirs {
		text, _ := readText(filepath.Join(dir, "py.ini"))
		section := ""
		for line := range strings.Lines(strings.ToLower(text)) {
			key, value, isSetting := strings.Cut(line, "=")
			if key = strings.TrimSpace(key); strings.HasPrefix(key, "[") {
				section = key
			} else if isSetting && section == "[defaults]" && key == "python" {
				return strings.TrimSpace(value)
			}
		}
	}
	return ""
}
