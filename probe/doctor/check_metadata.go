package doctor

import (
	"context"

	"lcp-configure/config/shell"
	"lcp-configure/probe/library"
)

func init() { register(phaseFull, checkMetadata) }

var metadataConflict = Define(Kind{
	Code: "library-metadata-conflict", Severity: Warning, Topic: TopicLibraries,
	Meaning: "The installed metadata contradicts itself, as after an interrupted upgrade. The agent is told, and gets the files' API.",
})

func checkMetadata(_ context.Context, e *Evidence) (found []Finding) {
	if e.python == nil {
		return nil
	}
	for _, d := range e.installed().Doubtful() {
		if l := e.find(d.Name); l.Conflict != "" {
			found = append(found, conflictFinding(e, l, d))
		}
	}
	return found
}

// conflictFinding removes only metadata that is known to describe no file. Otherwise the person must choose a version.
func conflictFinding(e *Evidence, l library.Library, d *library.Distribution) Finding {
	fix := RunScript{Label: "Reinstall " + d.Name, Script: e.installer().ReinstallExactly(e.scan.Env, d), Manual: true}
	if l.Distribution != nil && len(l.Stale) > 0 {
		fix = RunScript{Label: "Remove the stale metadata", Script: shell.Remove(e.Host.OS, l.Stale...), FullPaths: true}
	}
	return metadataConflict.Found(sentence("The installed metadata contradicts itself: "+l.Conflict), fix)
}
