package config

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
)

var pythonName = safetext.Pattern(`^(python|pypy)(\d+(\.\d+)?[tdw]?)?$`)

// Resolve returns the absolute path of the program that a setting names. A bare
// name is looked up on PATH, and comes back unchanged if it is not there.
// Symbolic links are left alone: an interpreter's target is another environment.
func (f *File) Resolve(value string) string {
	if value == "" {
		return ""
	}
	if isBareName(value) {
		if program, found := f.host.LookPath(value); found {
			return program
		}
		return value
	}
	written := f.absolute(value)
	if native := nativeLayout(f.host.OS, written); host.Exists(native) || !host.Exists(written) {
		return native
	}
	return written
}

// FlagValues returns a setting as a flag would give it from any folder: a relative path becomes absolute.
func (f *File) FlagValues(key Key) []string {
	values := f.Settings.Values(key)
	if !key.IsPath() || len(values) == 0 {
		return values
	}
	if _, atHome := cutHome(values[0]); atHome || isBareName(values[0]) {
		return values
	}
	return []string{f.Resolve(values[0])}
}

// absolute expands the home folder and counts from the file's folder.
func (f *File) absolute(value string) string { return absolute(f.host, f.dir, value) }

func absolute(h host.Host, dir, value string) string {
	if rest, found := cutHome(value); found {
		dir, value = h.Home(), "."+rest
	}
	if literal := host.Abs(dir, value); !strings.Contains(value, `\`) || host.Exists(literal) {
		return literal
	}
	return host.Abs(dir, toSlash(value)) // written on Windows
}

func cutHome(value string) (rest string, found bool) {
	for _, home := range []string{"~", "$HOME", "${HOME}", "%USERPROFILE%"} {
		if rest, found := strings.CutPrefix(value, home); found && (rest == "" || rest[0] == '/' || rest[0] == '\\') {
			return rest, true
		}
	}
	return "", false
}

func isBareName(value string) bool {
	_, atHome := cutHome(value)
	return !atHome && !strings.ContainsAny(value, `/\`) && value != "." && value != ".."
}

func toSlash(value string) string { return strings.ReplaceAll(value, `\`, "/") }

// programName is a path's last element, the same on every system.
func programName(value string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(toSlash(value))), ".exe")
}

func isPython(value string) bool { return pythonName().MatchString(programName(value)) }

// nativeLayout turns an environment's python or lcp into this system's layout.
func nativeLayout(system host.OS, program string) string {
	folder, name := filepath.Dir(program), programName(program)
	if isPython(program) {
		name = "python"
	} else if name != "lcp" {
		return program
	}
	switch environment, scripts := filepath.Dir(folder), filepath.Base(folder); {
	case system == host.Windows && scripts == "bin":
		return filepath.Join(environment, "Scripts", name+".exe")
	case system == host.Windows && scripts == "Scripts" && filepath.Ext(program) == "":
		return program + ".exe"
	case system != host.Windows && strings.EqualFold(scripts, "Scripts"):
		return filepath.Join(environment, "bin", name)
	}
	return program
}

// programInFolder returns the program that is meant when value names an
// environment, or the environment's folder of scripts.
func (f *File) programInFolder(key Key, value string) (program string, found bool) {
	if isBareName(value) && f.Resolve(value) != value {
		return "", false
	}
	folder := f.absolute(value)
	for _, layout := range []struct{ python, lcp string }{
		{"bin/python", "bin/lcp"},
		{"Scripts/python.exe", "Scripts/lcp.exe"},
		{"bin/python3", "bin/lcp"},
		{"python", "lcp"},
		{"python.exe", "lcp.exe"},
	} {
		if info, err := os.Lstat(filepath.Join(folder, layout.python)); err != nil || info.IsDir() {
			continue
		}
		program = layout.python
		if key == KeyCommand {
			program = layout.lcp
		}
		if program == "lcp.exe" && host.Exists(filepath.Join(folder, "Scripts")) { // conda on Windows
			program = "Scripts/lcp.exe"
		}
		return strings.TrimRight(value, `/\`) + "/" + program, true
	}
	return "", false
}
