package declared

import (
	"path/filepath"
	"slices"
	"strings"
)

// PipArgs are the arguments with which `pip install` or `uv pip install` gives an
// environment the runtime dependencies. They are empty if pip can install none.
func (p Project) PipArgs(target Target) []string {
	switch {
	case filepath.Ext(p.Lock) == ".txt" || filepath.Base(p.Lock) == "pylock.toml":
		return []string{"-r", p.Lock}
	case p.Lock == "" && len(p.ManifestArgs) > 0:
		return p.ManifestArgs
	}
	// pip cannot read this manager's files, so each package is named.
	var args []string
	for _, requirement := range p.Dependencies {
		constraints := target.constraints(requirement)
		if len(constraints) == 0 || !isAlphanumeric(rune((requirement.NormalName + "-")[0])) {
			continue
		}
		specifier := constraints[0].Specifier
		if versions := target.versions(requirement.Locked); len(versions) > 0 {
			specifier = "==" + versions[len(versions)-1]
		}
		alternatives := strings.Split(specifier, "||")
		args = append(args, requirement.NormalName+alternatives[len(alternatives)-1])
	}
	return args
}

// asArgs returns requirements as pip's arguments, or nil if one is not plain: a URL may hold a password.
func asArgs(requirements []string) []string {
	if slices.ContainsFunc(requirements, func(text string) bool {
		_, ok := parseRequirement(text, "")
		return !ok || strings.Contains(text, "@")
	}) {
		return nil
	}
	return requirements
}
