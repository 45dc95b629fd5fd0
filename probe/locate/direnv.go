package locate

import (
	"cmp"
	"path/filepath"
	"strings"
)

// envrc is what can be told from .envrc without running it.
type envrc struct {
	layout     bool   // layout python, python3 or pyenv
	layoutDir  string // direnv_layout_dir
	virtualEnv string // VIRTUAL_ENV, or the environment whose activate script it sources
}

func direnvClaims(f *folder) (claims []claim) {
	if !f.has(".envrc") {
		return nil
	}
	rc := parseEnvrc(f.text(f.path(".envrc")))
	ev := evidence{manager: Direnv, rank: named, ifMissing: missingDeclared}
	if rc.layout {
		ev.rank, ev.marker = managed, ".envrc"
		ev.create = f.sequence(f.command("direnv", "allow", f.dir), f.command("direnv", "exec", f.dir, "true"))
	}
	if root, known := f.envrcPath(rc.virtualEnv); known {
		ev.rank, ev.source, ev.pointer = pointed, "the environment that .envrc names", f.path(".envrc")
		if !rc.layout { // it is only activated here; something else made it
			ev.manager = ""
		}
		return keepOwnFix(f.Host, f.expect(root, ev))
	}
	dir, known := f.envrcPath(cmp.Or(rc.layoutDir, ".direnv"))
	if !known || rc.virtualEnv != "" {
		f.skip(f.path(".envrc"), "only running it would tell where its environment is")
		return nil
	}
	ev.source = ".envrc, and direnv's environment for this folder"
	if rc.layoutDir != "" {
		ev.pointer = f.path(".envrc")
	}
	for _, name := range f.names(dir) {
		if strings.HasPrefix(name, "python-") || name == "virtualenv" {
			claims = append(claims, f.found(filepath.Join(dir, name), ev)...)
		}
	}
	if len(claims) > 0 {
		return keepOwnFix(f.Host, f.likeliestFirst(claims))
	}
	if rc.layout && f.Getenv("DIRENV_DIR") == "-"+f.dir && f.DirFrom("VIRTUAL_ENV", "") != "" {
		// The user's direnvrc keeps layouts elsewhere, and direnv has loaded this one.
		return keepOwnFix(f.Host, f.expect(f.DirFrom("VIRTUAL_ENV", ""), ev))
	}
	return f.absent("", ev)
}

func parseEnvrc(text string) (rc envrc) {
	for line := range strings.Lines(text) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "export ")
		command, rest, _ := strings.Cut(strings.Replace(line, "layout_p", "layout p", 1), " ")
		rest = strings.TrimSpace(rest)
		if value, found := strings.CutPrefix(line, "VIRTUAL_ENV="); found {
			rc.virtualEnv = shellWord(value)
		}
		if value, found := strings.CutPrefix(line, "direnv_layout_dir="); found {
			rc.layoutDir = shellWord(value)
		}
		switch command {
		case "layout":
			rc.layout = rc.layout || strings.HasPrefix(rest, "python") || strings.HasPrefix(rest, "pyenv ")
		case "source", ".", "source_env":
			if root, found := strings.CutSuffix(shellWord(rest), "/bin/activate"); found {
				rc.virtualEnv = root
			}
		}
	}
	return rc
}

// envrcPath resolves a path that uses no more of the shell than ~, $PWD and $HOME.
func (f *folder) envrcPath(word string) (path string, known bool) {
	word = strings.NewReplacer("$PWD", ".", "${PWD}", ".", "$(pwd)", ".", "$HOME", "~", "${HOME}", "~").Replace(word)
	return resolve(f.Host, f.dir, word), word != "" && !strings.ContainsAny(word, "$`")
}
