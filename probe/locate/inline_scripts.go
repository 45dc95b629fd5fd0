package locate

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"lcp-configure/config/shell"
	"lcp-configure/probe/library/declared"
)

const (
	// maxScripts bounds the Python files of one folder that are opened.
	maxScripts = 64
	// metadataHeadSize is the part of a file in which its metadata is looked for.
	metadataHeadSize = 8 << 10
)

// inlineScripts lists the folder's scripts that declare dependencies inline (PEP 723).
func (f *folder) inlineScripts() (paths []string) {
	opened := 0
	for _, entry := range f.entries {
		if filepath.Ext(entry.Name()) != ".py" || opened == maxScripts {
			continue
		}
		opened++
		path := f.path(entry.Name())
		if head, _, _ := readHead(path, metadataHeadSize); !bytes.Contains(head, []byte("# /// script")) {
			continue
		}
		if script, found := declared.InlineScript(path); found && len(script.Dependencies) > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

// scriptEnvs lists the environments that uv keeps under the scripts' names. Another script may have the same name.
func (s *search) scriptEnvs(n needs) (envs []Env) {
	cache := filepath.Join(xdgDir(s.Host, "XDG_CACHE_HOME", ".cache"), "uv")
	if local := s.DirFrom("LOCALAPPDATA", ""); local != "" {
		cache = filepath.Join(local, "uv", "cache")
	}
	store := filepath.Join(s.DirFrom("UV_CACHE_DIR", cache), "environments-v2")
	for _, script := range n.scripts {
		stem := declared.NormalName(strings.TrimSuffix(filepath.Base(script), ".py"))
		for _, name := range s.names(store) {
			if name[:max(0, strings.LastIndexByte(name, '-'))] != stem {
				continue
			}
			if e, found := inspectRoot(s.Host, filepath.Join(store, name)); found {
				e.Source = "uv's environment for a script named " + filepath.Base(script)
				envs = append(envs, e)
			}
		}
	}
	return envs
}

func (f *folder) scriptAbsence(claims []claim, scripts []string) *Fault {
	detail := fmt.Sprintf("%s in %s declares its dependencies inline, and no environment holds them", filepath.Base(scripts[0]), f.dir)
	if len(scripts) > 1 {
		detail += fmt.Sprintf(", or those of any of the %d other such scripts", len(scripts)-1)
	}
	fault := &Fault{Kind: NotCreated, Path: f.unusedPath(".venv", "venv"), Detail: detail}
	create, like := f.createOnPinned(claims, fault.Path)
	script, _ := declared.InlineScript(scripts[0])
	e, pip := f.newVenv(like, fault.Path)
	install := f.pipInstall(script, e, pip)
	if like.MadeByUV { // uv reads the script itself, with its sources and URLs
		install = shell.Run(append(pip, "-r", scripts[0])...)
	}
	return fault.withRepair(repair{script: append(create, install...)})
}
