package host

import (
	"path/filepath"
	"strings"
)

// NamedProject is the folder that the --project flag or a client's variable
// names, and which of them does; both are empty if none does. A placeholder that
// a client left unexpanded names nothing. The folder may be relative.
func (h Host) NamedProject(flag string) (dir, source string) {
	workspace, _, _ := strings.Cut(h.Getenv("WORKSPACE_FOLDER_PATHS"), ",") // Cursor's
	for _, given := range []struct{ dir, source string }{
		{flag, "--project"},
		{h.Getenv("CLAUDE_PROJECT_DIR"), "CLAUDE_PROJECT_DIR"},
		{workspace, "WORKSPACE_FOLDER_PATHS"},
	} {
		if given.dir == "" || strings.Contains(given.dir, "${") {
			continue
		}
		if rest, found := strings.CutPrefix(given.dir+"/", "~/"); found { // a client does not expand ~
			given.dir = filepath.Join(h.Home(), rest)
		}
		return given.dir, given.source
	}
	return "", ""
}

// CanBeProject is false for the folders that a program starts in when there is
// no project: the home folder, a file system's root and Windows's System32.
func (h Host) CanBeProject(dir string) bool {
	isSystem := filepath.Dir(dir) == dir || h.OS == Windows && strings.EqualFold(filepath.Base(dir), "System32")
	return !isSystem && !SameFile(dir, h.Home())
}

// RepositoryRoot returns the nearest folder, from dir upwards, that holds .git
// (a folder, or a file in a worktree or submodule).
func RepositoryRoot(dir string) (root string, found bool) {
	folders, found := UpToRepository(dir)
	if !found {
		return "", false
	}
	return folders[len(folders)-1], true
}

// UpToRepository lists dir and the folders above it, up to its repository's
// root. Outside a repository that is dir alone. A link into a repository counts
// as its target.
func UpToRepository(dir string) (folders []string, inRepository bool) {
	if folders, found := upToGit(dir); found {
		return folders, true
	}
	if target := RealPath(dir); target != dir {
		if folders, found := upToGit(target); found {
			return folders, true
		}
	}
	return []string{dir}, false
}

func upToGit(dir string) (folders []string, found bool) {
	for ; ; dir = filepath.Dir(dir) {
		folders = append(folders, dir)
		if Exists(filepath.Join(dir, ".git")) {
			return folders, true
		}
		if filepath.Dir(dir) == dir {
			return nil, false
		}
	}
}
