package locate

import (
	"path/filepath"

	"lcp-configure/config/host"
)

func pyenvRoot(h host.Host) string {
	root := filepath.Join(h.Home(), ".pyenv")
	if h.OS == host.Windows {
		root = h.DirFrom("PYENV", filepath.Join(root, "pyenv-win"))
	}
	return h.DirFrom("PYENV_ROOT", root)
}
