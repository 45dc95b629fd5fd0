package locate

import (
	"cmp"
	"path/filepath"

	"lcp-configure/config/host"
)

// StandardLibrary is the folder that holds the standard library of the environment's Python.
func (e Env) StandardLibrary(h host.Host) string {
	dir := filepath.Dir(host.RealPath(e.Python))
	if h.OS == host.Windows { // a virtualenv's python.exe is no link to its base
		settings, _ := readPyvenv(e.Root)
		return filepath.Join(cmp.Or(settings["home"], dir), "Lib")
	}
	return filepath.Join(filepath.Dir(dir), "lib", "python"+minorOf(e.Version))
}
