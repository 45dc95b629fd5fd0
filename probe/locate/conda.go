package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
	"lcp-configure/probe/library/declared"
	"lcp-configure/probe/library/document"
)

// Conda also stands for mamba and micromamba.
const Conda Manager = "conda"

func condaManager() manager {
	return manager{name: Conda, claims: condaClaims, ownsFile: declared.IsCondaFile, sync: condaSync}
}

// condaClaims claims the environment of each file. The first file's is the default.
func condaClaims(f *folder) (claims []claim) {
	for i, file := range f.condaFiles() {
		spec := claimSpec{manager: Conda, rank: nonDefault, ifMissing: missingDeclared}
		if i == 0 {
			spec.rank, spec.marker = byName, file
		}
		claims = append(claims, f.condaFileClaims(file, spec)...)
	}
	return claims
}

// condaFiles lists environment.yml, and then its variants such as environment-dev.yml.
func (f *folder) condaFiles() (files []string) {
	usual := f.first("environment.yml", "environment.yaml")
	if usual != "" {
		files = append(files, usual)
	}
	for _, entry := range f.entries {
		if name := entry.Name(); name != usual && declared.IsCondaFile(name) && len(files) < maxCondaFiles {
			files = append(files, name)
		}
	}
	return files
}

const maxCondaFiles = 16

func (f *folder) condaFileClaims(file string, spec claimSpec) (claims []claim) {
	root := f.yaml(f.path(file))
	name, prefix, dependencies := root.Get("name").Text(), root.Get("prefix").Text(), root.Get("dependencies").Items()
	spec.createAt = func(root string) shell.Script { return f.condaCreate(file, root) }
	spec.noUserSite = setsNoUserSite(root.Get("variables"))
	named := name != "" && name != "base"
	switch {
	case named && isPlainName(name):
		spec.source = "the conda environment that " + file + " names"
		for _, root := range f.condaPrefixes(name) {
			each := spec
			if program := condaProgram(f.Host); program != "conda" {
				each.rebuild = shell.Run(program, "create", "--prefix", root, "--file", f.path(file))
			}
			claims = append(claims, f.found(root, each)...)
		}
		if len(claims) > 0 {
			return claims
		}
	case named:
		prefix = name
	}
	if prefix != "" { // `conda env export` writes its author's prefix, which seldom exists here
		spec.source, spec.pointer = "the prefix in "+file, f.path(file)
		claims = f.found(resolve(f.Host, f.dir, prefix), spec)
	}
	// Other tools use these file names too, and conda serves other languages.
	forPython := len(dependencies) > 0 && (slices.ContainsFunc(dependencies, isPythonDependency) || f.isPython())
	if len(claims) > 0 || !named || !forPython {
		return claims
	}
	spec.create = shell.Run(condaProgram(f.Host), "env", "create", "--file", f.path(file))
	return f.absent("", spec)
}

func condaSync(f *folder, e Env) shell.Script {
	manifest := f.declared(f.dir).Manifest
	if e.Layout != CondaPrefix || !declared.IsCondaFile(filepath.Base(manifest)) {
		return nil
	}
	return shell.Run(condaProgram(f.Host), "env", "update", "--prefix", e.Root, "--file", manifest)
}

func (f *folder) condaCreate(file, root string) shell.Script {
	return shell.Run(condaProgram(f.Host), "env", "create", "--prefix", root, "--file", f.path(file))
}

func isPythonDependency(dependency document.Node) bool {
	name := dependency.Text()
	return dependency.Get("pip").Exists() || strings.Contains(name, "py") || strings.HasPrefix(name, "pip")
}

// condaPrefixes lists the environments of that name, in conda's order of search.
func (f *folder) condaPrefixes(name string) (prefixes []string) {
	if active := f.DirFrom("CONDA_PREFIX", ""); filepath.Base(active) == name && !slices.Contains(usualNames, name) {
		prefixes = append(prefixes, active)
	}
	for _, dir := range f.condaEnvDirs() {
		prefixes = append(prefixes, filepath.Join(dir, name))
	}
	// environments.txt also lists other projects' ./env and .pixi/envs/default.
	for line := range strings.Lines(f.text(filepath.Join(f.Home(), ".conda", "environments.txt"))) {
		prefix := strings.TrimSpace(line)
		byName := filepath.Base(filepath.Dir(prefix)) == "envs" || !slices.Contains(usualNames, name)
		if filepath.IsAbs(prefix) && filepath.Base(prefix) == name && byName && !host.Exists(filepath.Join(prefix, "conda-meta", "pixi")) {
			prefixes = append(prefixes, prefix)
		}
	}
	return distinctDirs(prefixes)
}

func (f *folder) condaEnvDirs() []string {
	dirs := slices.Concat(filepath.SplitList(f.Getenv("CONDA_ENVS_PATH")), filepath.SplitList(f.Getenv("CONDA_ENVS_DIRS")))
	roots := f.condaRoots()
	files := []string{
		f.Getenv("CONDARC"), f.Getenv("MAMBARC"), filepath.Join(f.Home(), ".condarc"), filepath.Join(f.Home(), ".mambarc"),
		filepath.Join(xdgDir(f.Host, "XDG_CONFIG_HOME", ".config"), "conda", ".condarc"),
	}
	for _, root := range roots {
		files = append(files, filepath.Join(root, ".condarc"))
	}
	for _, file := range files {
		config := f.yaml(file)
		dirs = append(dirs, config.Get("envs_dirs").Texts()...)
		if root := config.Get("root_prefix").Text(); root != "" {
			dirs = append(dirs, filepath.Join(root, "envs"))
		}
	}
	for _, root := range roots {
		dirs = append(dirs, filepath.Join(root, "envs"))
	}
	for i, dir := range dirs {
		dirs[i] = resolve(f.Host, f.Home(), f.expandVariables(dir))
	}
	return dirs
}

// condaRoots lists the installs that are there: those that the shell names, then the usual places.
func (f *folder) condaRoots() []string {
	roots := []string{f.DirFrom("MAMBA_ROOT_PREFIX", ""), f.DirFrom("CONDA_ROOT", "")}
	if conda := f.DirFrom("CONDA_EXE", ""); conda != "" {
		roots = append(roots, filepath.Dir(filepath.Dir(conda)))
	}
	roots = append(roots, filepath.Join(f.Home(), ".conda"), filepath.Join(xdgDir(f.Host, "XDG_DATA_HOME", ".local/share"), "mamba"))
	parents := []string{f.Home(), "/opt"}
	switch f.OS {
	case host.MacOS:
		parents = append(parents, filepath.Join(f.Home(), "opt"), "/opt/homebrew")
	case host.Windows:
		parents = []string{f.Home(), f.UserDataDir(), f.DirFrom("ProgramData", `C:\ProgramData`)}
	}
	for _, parent := range parents {
		for _, name := range []string{"miniforge3", "miniconda3", "anaconda3", "mambaforge", "micromamba", "conda"} {
			roots = append(roots, filepath.Join(parent, name))
		}
	}
	return distinctDirs(roots)
}

// condaProgram is whichever of conda, mamba and micromamba this user has.
func condaProgram(h host.Host) string {
	for _, program := range []struct{ name, variable string }{
		{"conda", "CONDA_EXE"}, {"mamba", ""}, {"micromamba", "MAMBA_EXE"},
	} {
		if _, onPath := h.LookPath(program.name); onPath || h.Getenv(program.variable) != "" {
			return program.name
		}
	}
	return "conda"
}

// condaRepair puts the same Python back into a prefix. mamba cannot change a prefix
// whose Python is gone, so it makes the prefix again, asking first.
func condaRepair(h host.Host, e Env) repair {
	python := "python"
	if e.Version != "" {
		python += "=" + e.Version
	}
	if program := condaProgram(h); program != "conda" {
		return repair{script: shell.Run(program, "create", "--prefix", e.Root, python), deletes: true}
	}
	return repair{script: shell.Run("conda", "install", "--prefix", e.Root, "--force-reinstall", "--no-deps", python)}
}
