package locate

import (
	"path/filepath"
	"strings"

	"lcp-configure/config/host"
)

// Virtualenvwrapper keeps named environments, each of which may name its project in a .project file.
const Virtualenvwrapper Manager = "virtualenvwrapper"

const linkedSource = "the environment whose .project file names this folder"

func virtualenvwrapperManager() manager {
	return manager{name: Virtualenvwrapper, claims: virtualenvwrapperClaims}
}

// projectLink is the .project file of the environment at root.
type projectLink struct{ root, project string }

func virtualenvwrapperClaims(f *folder) (claims []claim) {
	for _, link := range f.projectLinks() {
		// Comparing the names first spares a stat for each folder and each environment.
		if strings.EqualFold(filepath.Base(link.project), filepath.Base(f.dir)) && host.SameFile(link.project, f.dir) {
			claims = append(claims, f.found(link.root, claimSpec{manager: Virtualenvwrapper, rank: byName, source: linkedSource})...)
		}
	}
	return claims
}

func (s *search) projectLinks() []projectLink {
	if s.links != nil {
		return s.links
	}
	s.links = []projectLink{}
	for _, store := range s.workonHomes() {
		for _, name := range s.names(store) {
			root := filepath.Join(store, name)
			if project := linkedProject(root); project != "" {
				s.links = append(s.links, projectLink{root: root, project: project})
			}
		}
	}
	return s.links
}

// workonHomes includes the usual places: a client that a desktop starts has not read the shell's WORKON_HOME.
func (s *search) workonHomes() []string {
	named := resolve(s.Host, s.Home(), s.expandVariables(s.Getenv("WORKON_HOME")))
	homes := []string{filepath.Join(s.Home(), ".virtualenvs"), filepath.Join(s.Home(), "Envs"), filepath.Join(s.Home(), ".venvs")}
	if s.Getenv("WORKON_HOME") != "" {
		homes = append([]string{named}, homes...)
	}
	return distinctDirs(homes)
}

// linkedProject reads the .project file that virtualenvwrapper and pipenv leave in an environment.
func linkedProject(root string) string {
	text, _ := readText(filepath.Join(root, ".project"))
	return firstLine(text)
}

func (f *folder) isLinkedFrom(root string) bool { return host.SameFile(linkedProject(root), f.dir) }
