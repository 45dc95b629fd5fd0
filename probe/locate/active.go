package locate

import (
	"path/filepath"
	"slices"
)

// active lists the activated environments: VIRTUAL_ENV, then CONDA_PREFIX.
func (s *search) active() []Env {
	if s.activeEnvs != nil {
		return s.activeEnvs
	}
	envs := []Env{}
	for _, variable := range []string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
		root := s.DirFrom(variable, "")
		if root == "" || variable == "CONDA_PREFIX" && s.isCondaBase(root) {
			continue
		}
		e, found := inspectRoot(s.Host, root)
		if !found {
			s.skip(root, variable+" names it, but it is not an environment")
		} else if !slices.ContainsFunc(envs, e.same) {
			e.Source = "activated (" + variable + ")"
			envs = append(envs, e)
		}
	}
	s.activeEnvs = envs
	return envs
}

// isCondaBase recognises the environment that conda activates in every shell.
func (s *search) isCondaBase(root string) bool {
	return s.Getenv("CONDA_DEFAULT_ENV") == "base" || root == s.DirFrom("MAMBA_ROOT_PREFIX", "") ||
		isDir(filepath.Join(root, "condabin")) && filepath.Base(filepath.Dir(root)) != "envs"
}
