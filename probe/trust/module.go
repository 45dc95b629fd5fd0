package trust

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxPackageEntries bounds the walk of a package that git does not list.
const maxPackageEntries = 10_000

// Module returns nil if the config may preload the module, which is a file or a folder.
func (g Gate) Module(ctx context.Context, path string, configFiles ...string) *Pending {
	if configFile := g.firstTracked(ctx, configFiles); configFile != "" && g.repository.Contains(path) {
		files, known := g.repository.tracked(ctx, path)
		if !known || slices.ContainsFunc(files, mayBeCode) {
			reason := g.short(configFile) + ", which git tracks, preloads this module of the repository"
			return g.unlessApproved(path, files, g.repository.unlessGitIsMissing(reason))
		}
	}
	if _, untracked := g.untrackedFolder(ctx, path); !untracked {
		return nil
	}
	files, complete := codeFiles(path)
	if complete && len(files) == 0 {
		return nil
	}
	reason := g.short(configFiles[0]) + " preloads this module of a folder that git does not track"
	if g.inGit && g.repository.Contains(path) {
		reason = g.repository.unlessGitIsMissing(reason)
	}
	return g.unlessApproved(path, files, reason)
}

func hasCodeSuffix(path string) bool {
	return slices.Contains([]string{".py", ".pyw", ".pyc", ".so", ".pyd"}, strings.ToLower(filepath.Ext(path)))
}

// mayBeCode counts a link to a folder, which may lead to any code.
func mayBeCode(path string) bool {
	info, err := os.Stat(path)
	return hasCodeSuffix(path) || err == nil && info.IsDir()
}

// codeFiles leaves out __pycache__, which an import itself changes.
func codeFiles(module string) (files []string, complete bool) {
	if hasCodeSuffix(module) {
		return []string{module}, true
	}
	entries := 0
	_ = fs.WalkDir(os.DirFS(module), ".", func(name string, entry fs.DirEntry, err error) error {
		entries++
		switch path := filepath.Join(module, name); {
		case entries > maxPackageEntries:
			return fs.SkipAll
		case err != nil || entry.IsDir() && entry.Name() == "__pycache__":
			return fs.SkipDir
		case !entry.IsDir() && mayBeCode(path):
			files = append(files, path)
		}
		return nil
	})
	return files, entries <= maxPackageEntries
}

// folderNames opens "dir/.", so that a pipe in a folder's place fails and cannot block.
func folderNames(dir string) (names []string) {
	entries, _ := os.ReadDir(dir + string(filepath.Separator) + ".")
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
