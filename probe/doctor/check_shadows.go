package doctor

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"lcp-configure/probe/proof"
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
	installDirs := keep(slices.Concat(e.python.SearchPath, e.launcher.Env.SitePackages()), func(dir string) bool {
		return !e.installed().IsSourceDir(dir)
	})
	entries, _ := os.ReadDir(e.Dir)
	for _, entry := range entries {
		name, isModule := strings.CutSuffix(entry.Name(), ".py")
		if isModule && slices.ContainsFunc(installDirs, func(dir string) bool { return proof.ModuleIn(dir, name) != "" }) {
			message := fmt.Sprintf("%s has the name of an installed module. "+
				"serve keeps it out of reach, so %s means the installed one.", entry.Name(), name)
			found = append(found, shadowsModule.Found(message, nil))
		}
	}
	return found
}
