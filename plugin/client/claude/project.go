package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
)

// projectIn is the project's own part of .claude.json.
func projectIn(main gjson.Result, dir string) gjson.Result {
	return getKey(main.Get("projects"), filepath.ToSlash(ProjectKey(dir)))
}

// workingDir is the folder as a Claude Code that is started in dir names it. Windows
// keeps a working directory as it was typed, so there one folder has several names.
func workingDir(dir string) string {
	if keepsSpelling(dir) {
		return dir
	}
	return host.Canonical(dir)
}

func keepsSpelling(dir string) bool { return filepath.VolumeName(dir) != "" }

// OtherSpellings lists the other keys that Claude Code has for the project in dir. Each has its own local scope.
func OtherSpellings(h host.Host, dir string) (spellings []string) {
	if !keepsSpelling(dir) {
		return nil
	}
	own := ProjectKey(dir)
	identity := host.Canonical(own)
	for key := range readJSON(StateFile(h)).Get("projects").ForEach {
		other := filepath.Clean(key.Str)
		// The name comes first, since the disk of an unrelated project may be out of reach.
		alike := strings.EqualFold(filepath.Base(other), filepath.Base(identity)) || strings.Contains(filepath.Base(other), "~")
		if alike && other != own && !slices.Contains(spellings, other) && host.Canonical(other) == identity {
			spellings = append(spellings, other)
		}
	}
	return spellings
}

// ProjectKey is the folder under which Claude Code stores the local scope of
// the project in dir: the root of its repository, if it has one.
func ProjectKey(dir string) string {
	dir = workingDir(dir)
	if root, found := host.RepositoryRoot(dir); found {
		return mainCheckout(root)
	}
	return dir
}

// mainCheckout is the checkout that a worktree was made from, or the bare repository.
func mainCheckout(root string) string {
	readPath := func(dir, file, prefix string) string {
		data, _ := safefile.Read(filepath.Join(dir, file), maxFileSize)
		target := strings.TrimSpace(strings.TrimPrefix(string(data), prefix))
		if target == "" || filepath.IsAbs(target) {
			return target
		}
		return filepath.Join(dir, target)
	}
	gitDir := readPath(root, ".git", "gitdir:")
	if gitDir == "" {
		return root
	}
	common := readPath(gitDir, "commondir", "")
	if common == "" { // a submodule
		return root
	}
	return strings.TrimSuffix(host.RealPath(common), string(filepath.Separator)+".git")
}
