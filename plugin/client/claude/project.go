package claude

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/config/safefile"
)

// projectIn is the project's own part of .claude.json.
func projectIn(main gjson.Result, dir string) gjson.Result {
	return getKey(main.Get("projects"), filepath.ToSlash(projectKey(dir)))
}

// projectKey is Claude Code's key for a project: the root of its repository, if it has one.
func projectKey(dir string) string {
	dir = host.RealPath(dir)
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
