package trust

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/probe/locate"
)

// untrackedProgram applies the rule for folders of which git tracks nothing, such as an unpacked archive.
func (g Gate) untrackedProgram(ctx context.Context, subject Subject) *Pending {
	for _, program := range slices.Compact([]string{subject.Path, subject.Env.Python}) {
		if program == "" || len(g.foldersOf(program)) == 0 || g.inLocalEnvironment(program) {
			continue
		}
		if _, untracked := g.untrackedFolder(ctx, program); !untracked {
			continue
		}
		root, inEnvironment := locate.EnvironmentOf(g.host, program)
		if !inEnvironment {
			return g.unlessApproved(subject.Path, nil, g.short(program)+" lies in a folder that git does not track, outside any environment")
		}
		var files []string
		if program == subject.Path && root == subject.Env.Root {
			files = startupFiles(root, subject.Env)
		}
		return g.unlessApproved(subject.Path, files, "nothing shows that "+g.short(root)+" was made on this machine")
	}
	if len(subject.NamedBy) == 0 {
		return nil
	}
	pointer := subject.NamedBy[0]
	if folder, untracked := g.untrackedFolder(ctx, pointer); !untracked || g.isUsersChoice(folder, subject.Path) {
		return nil
	}
	return g.unlessApproved(subject.Path, nil, g.short(pointer)+" names it, and nothing shows that it is your own lcp or Python")
}

// isUsersChoice reports whether a file in the folder may name the program unasked. What
// waits is a program unpacked beside the folder, and a general one such as a shell.
func (g Gate) isUsersChoice(folder, program string) bool {
	if _, inEnvironment := locate.EnvironmentOf(g.host, program); !inEnvironment && locate.IsUsersScript(g.host, folder, program) {
		return true
	}
	if host.Within(folder, resolveFolder(program)) { // the rule for the folder's own programs has passed it
		return true
	}
	return IsPythonOrLCP(program) && (!g.isBeside(folder, program) || g.inLocalEnvironment(program))
}

// isBeside reports whether one archive could have contained both. The hidden folders
// in the home folder belong to the user's tools.
func (g Gate) isBeside(folder, program string) bool {
	program = resolveFolder(program)
	shared, home := folder, host.RealPath(g.host.Home())
	for !host.Within(shared, program) && shared != filepath.Dir(shared) {
		shared = filepath.Dir(shared)
	}
	if shared == home {
		return !strings.HasPrefix(program, home+string(filepath.Separator)+".")
	}
	if host.Within(home, program) && !host.Within(home, shared) {
		return false
	}
	return shared != filepath.Dir(shared)
}

// inLocalEnvironment reports whether the program belongs to an environment made on this machine.
func (g Gate) inLocalEnvironment(program string) bool {
	root, found := locate.EnvironmentOf(g.host, program)
	if !found && len(g.foldersContaining(resolveFolder(program))) == 0 { // the user's own link, as on PATH
		root, found = locate.EnvironmentOf(g.host, host.RealPath(program))
	}
	return found && locate.MadeHere(g.host, g.project, root)
}

// untrackedFolder returns the project folder that contains path, if git tracks nothing of it.
func (g Gate) untrackedFolder(ctx context.Context, path string) (folder string, found bool) {
	for _, folder := range g.foldersOf(path) {
		repository, inGit := FindRepository(g.host, folder)
		if !inGit || !repository.tracksAnyOf(ctx, folder) {
			return folder, true
		}
	}
	return "", false
}

// foldersOf lists the project folders that contain path, a link on the way to it, or its target.
func (g Gate) foldersOf(path string) []string {
	return g.foldersContaining(path, resolveFolder(path), host.RealPath(path))
}

func (g Gate) foldersContaining(paths ...string) (folders []string) {
	for _, folder := range g.folders {
		resolved := host.RealPath(folder)
		if slices.ContainsFunc(paths, func(path string) bool { return host.Within(folder, path) || host.Within(resolved, path) }) {
			folders = append(folders, resolved)
		}
	}
	return folders
}

// startupFiles are the files of an environment that choose its Python or run whenever that starts.
func startupFiles(root string, env locate.Env) []string {
	files := []string{filepath.Join(root, "pyvenv.cfg")}
	for _, site := range env.SitePackages() {
		for _, name := range folderNames(site) {
			if host.Within(root, site) && (filepath.Ext(name) == ".pth" || name == "sitecustomize.py") {
				files = append(files, filepath.Join(site, name))
			}
		}
	}
	return files
}

// IsPythonOrLCP goes by the program's name.
func IsPythonOrLCP(program string) bool {
	name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(program), ".exe"), "t") // python3.13t is free-threaded
	return slices.Contains([]string{"lcp", "python", "pypy"}, strings.TrimRight(name, "0123456789."))
}
