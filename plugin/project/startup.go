package project

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
)

// StartFailure says why lcp cannot start, in a line of cause and a line of fix. It runs nothing: it
// goes by the files, and then by the record of the last start. It is empty if neither shows a failure.
func StartFailure(survey *probe.Survey) string {
	if cause, found := doctor.CauseFromFiles(survey); found {
		fix := cause.FixLine
		if fix == "" {
			fix = doctor.Command(survey, "doctor")
		}
		return "lcp cannot start.\nCause: " + cause.Message + "\nFix: " + fix
	}
	start, found := probe.LoadLastStart(survey.Host, survey.Dir)
	if !found || start.Failure == "" || changedSince(survey, start.Time) {
		return ""
	}
	return "lcp could not start last time.\n" + start.Failure
}

// changedSince reports whether something that a repair would touch is newer than a failed start.
func changedSince(survey *probe.Survey, when time.Time) bool {
	paths := []string{survey.Dir, filepath.Join(survey.Host.DataDir(), "approvals")} // a folder shows that a file was deleted
	if file := survey.Config.Active; file != nil {
		paths = append(paths, file.Path)
	}
	if scan := survey.Scan; scan != nil {
		paths = append(append(paths, scan.Python), scan.SitePackages()...)
	}
	for _, l := range survey.Launchers {
		paths = append(append(paths, l.Argv[0], filepath.Dir(l.Argv[0])), l.Env.SitePackages()...)
	}
	return slices.ContainsFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.ModTime().After(when)
	})
}
