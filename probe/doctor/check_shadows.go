package doctor

import (
	"fmt"
	"os"
	"strings"

	"lcp-configure/probe/library"
)

var shadowsModule = Define(Kind{
	Code: "project-file-shadows", Severity: Info, Topic: TopicScan,
	Meaning: "A project file has the name of a library or of one of Python's modules. " +
		"`serve` keeps it out of reach; lcp run by hand would import it.",
})

// checkShadows names the project's files that would replace a module of the scan interpreter or of the launcher.
func checkShadows(e *Evidence) (found []Finding) {
	if e.python == nil || !e.Host.CanBeProject(e.Dir) {
		return nil
	}
	ofLauncher := library.Read(library.Python{SearchPath: e.launcher.Env.SitePackages()})
	entries, _ := os.ReadDir(e.Dir)
	for _, entry := range entries {
		name, isModule := strings.CutSuffix(entry.Name(), ".py")
		if isModule && (isProvided(e.find(name), name) || isProvided(ofLauncher.Find(name, e.Settings.Exposes), name)) {
			message := fmt.Sprintf("%s has the name of an installed module. "+
				"serve keeps it out of reach, so %s means the installed one.", entry.Name(), name)
			found = append(found, shadowsModule.Found(message, nil))
		}
	}
	return found
}

func isProvided(l library.Library, name string) bool {
	return l.Name == name && (l.Kind == library.Installed || l.Kind == library.Standard)
}
