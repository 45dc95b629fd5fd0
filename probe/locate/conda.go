package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
)

// Conda also stands for mamba and micromamba.
const Conda Manager = "conda"

func condaManager() manager {
	return manager{name: Conda, claims: condaClaims}
}

type condaFile struct {
	Name, Prefix string
	Dependencies []yaml.Node // names, and a table for pip
}

type condaConfig struct {
	EnvsDirs   []string `yaml:"envs_dirs"`
	RootPrefix string   `yaml:"root_prefix"`
}

func condaClaims(f *folder) (claims []claim) {
	file := f.first("environment.yml", "environment.yaml")
	if file == "" {
		return nil
	}
	declared := readYAML[condaFile](f.search, f.path(file))
	spec := claimSpec{manager: Conda, rank: byName, ifMissing: missingDeclared, usesActivated: true}
	spec.createAt = func(root string) shell.Script {
		return shell.Run(condaProgram(f.Host), "env", "create", "--prefix", root, "--file", f.path(file))
	}
	prefix := declared.Prefix
	switch {
	case isPlainName(declared.Name) && declared.Name != "base":
		spec.source = "the conda environment that " + file + " names"
		for _, root := range f.condaPrefixes(declared.Name) {
			each := spec
			if program := condaProgram(f.Host); program != "conda" {
				each.rebuild = shell.Run(program, "create", "--prefix", root, "--file", f.path(file))
			}
			claims = append(claims, f.found(root, each)...)
		}
		if len(claims) > 0 {
			return claims
		}
	case declared.Name != "" && declared.Name != "base":
		prefix = declared.Name
	}
	if prefix != "" { // `conda env export` writes its author's prefix, which seldom exists here
		spec.source, spec.pointer = "the prefix in "+file, f.path(file)
		claims = f.found(resolve(f.Host, f.dir, prefix), spec)
	}
	// Other tools use this file name too, and conda serves other languages.
	forPython := len(declared.Dependencies) > 0 && (declared.mentionsPython() || f.isPython())
	if len(claims) > 0 || declared.Name == "" || declared.Name == "base" || !forPython {
		return claims
	}
	spec.marker, spec.create = file, shell.Run(condaProgram(f.Host), "env", "create", "--file", f.path(file))
	return f.absent("", spec)
}

func (c condaFile) mentionsPython() bool {
	return slices.ContainsFunc(c.Dependencies, func(dependency yaml.Node) bool {
		name := dependency.Value
		return dependency.Kind != yaml.ScalarNode || strings.Contains(name, "py") || strings.HasPrefix(name, "pip")
	})
}

// condaPrefixes lists the environments of that name, in conda's order of search.
func (f *folder) condaPrefixes(name string) (prefixes []string) {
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
		config := readYAML[condaConfig](f.search, file)
		dirs = append(dirs, config.EnvsDirs...)
		if config.RootPrefix != "" {
			dirs = append(dirs, filepath.Join(config.RootPrefix, "envs"))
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
